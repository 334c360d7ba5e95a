package scope

import (
	"maps"
	"slices"
	"strings"

	"forge/internal/syntax"
)

// Escaped returns the modules that some code takes as a value, whose members it may then reach by any name.
func (p *Program) Escaped() map[*Module]bool {
	if p.escaped == nil {
		p.escaped = p.findEscaped()
	}
	return maps.Clone(p.escaped)
}

func (p *Program) findEscaped() map[*Module]bool {
	escaped := map[*Module]bool{}
	note := func(n *syntax.Node) {
		for _, t := range p.eval(n) {
			if t.scope != nil && (t.sort == aModule || slices.Contains(t.scope.Module.whole, t.scope.Node)) && !p.isOnlyOpened(n) {
				escaped[t.scope.Module] = true
			}
		}
	}
	for _, module := range p.Modules {
		for _, m := range module.Mentions {
			if m.Way == Bare && !m.isWrite && m.Node.Is("identifier", "shorthand_property_identifier") {
				note(m.Node)
			} else if m.Way == Dotted && m.Node.Parent.Class() == syntax.Member {
				note(m.Node.Parent)
			}
		}
		for _, call := range module.All(syntax.Invocation) {
			if Required(call) != "" || strings.HasSuffix(call.At(0).Text, "import_module") {
				note(call)
			}
		}
	}
	return escaped
}

// isOnlyOpened reports whether an expression is only named, or has members taken from it by name.
func (p *Program) isOnlyOpened(n *syntax.Node) bool {
	for n.Parent.Class() == syntax.Wrapper {
		n = n.Parent
	}
	if n.Parent.Is("arguments", "argument_list", "subscript_expression") {
		named := p.written[n.Parent.At(1)]
		return named != nil && named.Way == Dotted
	}
	return n.Role == "left" || n.Parent.Class() == syntax.Member || n.Parent.Is("variable_declarator", "nested_type_identifier", "expression_statement")
}

// Lookup is a place that takes a member by a name that is computed.
type Lookup struct {
	Key *syntax.Node
	// Targets are what it would find under the name that was asked about.
	Targets []*Binding
}

// Computed returns a module's lookups such as getattr(a, key), globals()[key] and a[key], and the objects that
// it declares to be records.
func (p *Program) Computed(module *Module, name string) (all []Lookup) {
	for n := range module.Root.Find("call", "subscript", "subscript_expression", "variable_declarator") {
		var holder value
		var key *syntax.Node
		switch first := n.At(0); {
		case n.Is("variable_declarator"):
			if slices.ContainsFunc(p.typed(n.Child("type")), func(t thing) bool { return t.sort == aMap }) {
				holder, key = p.eval(n.Child("value")), first
			}
		case n.Is("subscript_expression"):
			holder, key = p.eval(first), n.Child("index")
		case n.Is("subscript") && first.Text == "globals()":
			holder, key = value{module.thing()}, n.At(1)
		case first.Text == "getattr" || first.Text == "setattr" || first.Text == "hasattr":
			holder, key = p.eval(n.At(1).At(0)), n.At(1).At(1)
		}
		if key == nil || key.Is("string") && p.written[key] != nil {
			continue
		}
		lookup := Lookup{Key: key}
		for _, t := range holder {
			lookup.Targets = append(lookup.Targets, p.member(t, name)...)
		}
		all = append(all, lookup)
	}
	return all
}
