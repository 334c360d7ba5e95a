package scope

import (
	"slices"

	"forge/internal/syntax"
)

// Families groups the bindings of a name into those that must be spelt alike: a definition with its imports and exports,
// a method with those that it overrides or stands in for, a fixture with the parameters that ask for it.
func (p *Program) Families(name string) (families [][]*Binding) {
	links := map[*Binding][]*Binding{}
	join := func(a *Binding, others ...*Binding) {
		for _, b := range others {
			if b != nil && b != a && b.Name == name {
				links[a], links[b] = append(links[a], b), append(links[b], a)
			}
		}
	}
	for _, m := range p.named[name] {
		if m.tied != nil && len(m.Targets) > 0 {
			join(m.Targets[0], slices.Concat(m.Targets, m.tied.Targets)...)
		} else if len(m.Targets) > 1 && ownReceivers[m.Node.Parent.At(0).Source()] { // a base class asks it of each subclass
			join(m.Targets[0], m.Targets...)
		}
	}
	all := p.Bindings(name)
	for _, b := range all {
		join(b, p.counterparts(b, all)...)
	}
	if slices.ContainsFunc(all, (*Binding).IsMember) {
		p.joinStandIns(name, join)
	}
	seen := map[*Binding]bool{}
	for _, b := range all {
		if seen[b] {
			continue
		}
		family := closure([]*Binding{b}, func(b *Binding) []*Binding { return links[b] })
		for _, b := range family {
			seen[b] = true
		}
		families = append(families, family)
	}
	return families
}

func (p *Program) counterparts(b *Binding, namesakes []*Binding) (all []*Binding) {
	switch site := b.Sites[0].Node; {
	case b.Kind == Parameter:
		return append(p.overridden(b), p.fixture(b))
	case b.Kind == Import && !b.Scope.Module.isPython():
		if source := p.Locate(b.Scope.Module, b.Source()); source != nil && site.Parent.Is("import_clause", "import_require_clause", "variable_declarator") {
			return []*Binding{source.Main()}
		}
	case b.IsMember():
		for _, holder := range p.Relatives(b.Scope) {
			all = append(all, holder.Member(b.Name))
		}
		for _, other := range namesakes {
			if other.IsMember() && (satisfies(p.Lineage(other.Scope), b) || p.isMerged(b.Scope, other.Scope)) {
				all = append(all, other)
			}
		}
	case b.Scope.Form == OfBlock && b.Scope.Node.Parent.Is("variable_declarator"): // const f = function f() {}
		if outer := p.written[b.Scope.Node.Parent.At(0)]; outer != nil && site.Parent == b.Scope.Node {
			return outer.Targets
		}
	}
	return all
}

// isMerged reports whether two shapes are parts of one type.
func (p *Program) isMerged(a, b *Scope) bool {
	return a.Form == OfShape && b.Form == OfShape && a.Parent == b.Parent && (a.Name() != "" && a.Name() == b.Name() || a.Node.Parent.Is("union_type"))
}

// overridden returns the parameters of the same name in the methods that a Python method overrides.
func (p *Program) overridden(parameter *Binding) (all []*Binding) {
	method := parameter.Scope
	if !method.Module.isPython() {
		return nil
	}
	holders := []*Scope{method.Parent}
	if method.Parent.Form == OfClass && method.Name() != "__init__" && parameter.Name != "self" {
		holders = p.Lineage(method.Parent)
	}
	for _, holder := range holders {
		if holder.Names[method.Name()] == nil {
			continue
		}
		for _, site := range holder.Names[method.Name()].Sites { // more than one if overloaded
			if other := p.opened[site.Node.Parent]; other != nil && other.Names[parameter.Name] != nil && other.Names[parameter.Name].Kind == Parameter {
				all = append(all, other.Names[parameter.Name])
			}
		}
	}
	return all
}

// satisfies reports whether a class has every member of the Protocol that declares one.
func satisfies(lineage []*Scope, member *Binding) bool {
	shape := member.Scope
	isProtocol := slices.ContainsFunc(shape.bases, func(base *syntax.Node) bool {
		return LastName(base) == "Protocol" || base.Is("subscript") && LastName(base.At(0)) == "Protocol"
	})
	if !isProtocol || !lineage[0].Module.isPython() {
		return false
	}
	for name := range shape.Names {
		if !slices.ContainsFunc(lineage, func(s *Scope) bool { return s.Member(name) != nil }) {
			return false
		}
	}
	return true
}

// joinStandIns joins the member of each object or argument to that of the type which is declared for it.
func (p *Program) joinStandIns(name string, join func(*Binding, ...*Binding)) {
	flow := func(n *syntax.Node) {
		for _, t := range p.eval(n) {
			for _, own := range p.member(t, name) {
				for _, declared := range p.expected(n) {
					join(own, p.member(declared, name)...)
				}
			}
		}
	}
	for _, module := range p.Modules {
		for n := range module.Root.Find("object", "arguments", "argument_list", "array", "list", "return_statement", "variable_declarator", "assignment") {
			if n.Is("object") {
				flow(n)
				continue
			}
			for _, child := range n.Children {
				if child.Role == "" || child.Role == "value" || child.Role == "right" {
					flow(child)
				}
			}
		}
	}
}

// IsUntyped reports whether a binding is the key of an object literal for which no type of the project is declared.
func (p *Program) IsUntyped(b *Binding) bool {
	return b.Scope.Form == OfObject && !slices.ContainsFunc(p.expected(b.Scope.Node), func(t thing) bool { return t.sort > someData && t.sort != aList })
}
