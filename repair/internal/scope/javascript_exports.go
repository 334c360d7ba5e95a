package scope

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"forge/internal/syntax"
)

// Required returns the module that an expression such as require("a").b or await import("a") takes from, or "".
func Required(n *syntax.Node) string {
	if n = n.Bare(); n.Is("member_expression") {
		n = n.At(0).Bare()
	}
	if callee := n.Child("function").Source(); callee == "require" || callee == "import" {
		return syntax.Unquoted(n.Child("arguments").At(0))
	}
	return ""
}

// tieRequired treats the mentions of a declaration such as const { a } = require("b") as an import.
func (r javaScript) tieRequired(declarator *syntax.Node, mentions []*Mention) {
	for _, m := range mentions {
		if m.Way != Dotted {
			continue
		}
		m.Way, m.tied = Imported, m.Local
		if local := r.written[declarator.At(0)]; local != nil {
			m.pair(local, "")
		}
	}
}

func (r javaScript) importStatement(n *syntax.Node) {
	module, from := r.in.Module, syntax.Unquoted(cmp.Or(n.Child("source"), n.At(0).Child("source")))
	whole := func() value { return r.exported(r.locate(module, from)) }
	for name := range n.Find("identifier") {
		specifier := name.Parent
		if specifier.Is("import_specifier") && name != specifier.At(-1) {
			continue
		}
		local := r.in.define(r.in.mention(Defining, name), Import)
		switch {
		case specifier.Is("import_clause") || specifier.At(0).Source() == "default":
			local.given = func() value { return r.defaultOf(r.locate(module, from)) }
		case specifier.Is("import_specifier"):
			key := r.in.dotted(specifier.At(0), whole)
			key.Way, local.given = Imported, func() value { return r.valueOf(key) }
			key.pair(local, " as ")
		default:
			local.given = whole
		}
	}
}

func (r javaScript) exportStatement(n *syntax.Node) {
	module, from := r.in.Module, syntax.Unquoted(n.Child("source"))
	whole := func() value { return r.exported(r.locate(module, from)) }
	switch first := n.At(0); {
	case first.Is("export_clause"):
		for _, specifier := range first.Children {
			r.exportSpecifier(specifier, from, whole)
		}
	case first.Is("namespace_export") && first.At(0) != nil:
		r.in.defineField(r.in.dotted(first.At(0), nil), Export).given = whole
	case from != "":
		module.stars = append(module.stars, from)
	default:
		start := len(module.Mentions)
		r.children(n)
		r.exportDeclared(n, module.Mentions[start:])
	}
}

func (r javaScript) exportSpecifier(n *syntax.Node, from string, whole func() value) {
	if n.At(0) == nil {
		return
	}
	inner := r.in.mention(Bare, n.At(0))
	if from != "" {
		inner.Way, inner.receiver = Imported, whole
	}
	outer := r.in.defineField(r.in.dotted(n.At(-1), nil), Export)
	outer.given = func() value { return r.valueOf(inner) }
	if inner.Name == outer.Name {
		outer.tied = inner
	}
}

// exportDeclared exports what an export statement declares or evaluates.
func (r javaScript) exportDeclared(n *syntax.Node, mentions []*Mention) {
	declaration := n.Child("declaration")
	if declaration == nil && n.Child("value") == nil { // export = value
		r.in.Module.whole = append(r.in.Module.whole, n.At(-1))
		return
	} else if IsDefaultExport(n) {
		site := r.in.defineField(r.in.mentionIn(Defining, n, "default", n.Start), Export)
		site.given = func() value { return r.eval(cmp.Or(declaration.Child("name"), n.Child("value"))) }
		return
	}
	for _, m := range mentions {
		if m.Way == Defining && r.in.Names[m.Name] == m.Targets[0] {
			if r.in.Fields == nil {
				r.in.Fields = map[string]*Binding{}
			}
			r.in.Fields[m.Name] = m.Targets[0]
		}
	}
}

// IsDefaultExport reports whether a statement starts with "export default".
func IsDefaultExport(n *syntax.Node) bool {
	return n.Is("export_statement") && (n.Child("value") != nil || n.Child("declaration") != nil && defaultKeyword.MatchString(n.Text[:n.Child("declaration").Start-n.Start]))
}

func isExports(n *syntax.Node) bool { return n.Source() == "module.exports" || n.Source() == "exports" }

// commonExport records an assignment to module.exports or to one of its members, and reports whether this is one.
func (r javaScript) commonExport(left, right *syntax.Node) bool {
	module := r.in.Module
	tie := func(key *Mention, to *syntax.Node) {
		if Required(to) != "" {
			to = to.Child("property")
		}
		if local := r.written[cmp.Or(to.Child("name"), to)]; local != nil && local.Name == key.Name {
			key.tied = local
		}
	}
	switch {
	case isExports(left.At(0)):
		tie(module.Top.defineField(r.written[left.At(-1)], Export), right)
	case isExports(left):
		module.whole = append(module.whole, right)
		if !right.Is("object") {
			break
		}
		for _, field := range r.opened[right].Fields {
			key := field.Sites[0]
			field.Kind = Export
			tie(key, cmp.Or(key.Node.Parent.Child("value"), key.Node))
		}
	default:
		return false
	}
	return true
}

// exported returns what require gives for a module.
func (p *Program) exported(located value) value {
	module := located[0].scope
	if module == nil || len(module.Module.whole) == 0 {
		return located
	}
	var all value
	if len(module.Fields) > 0 {
		all = located
	}
	for _, n := range module.Module.whole {
		all = all.or(p.eval(n))
	}
	return all
}

func (p *Program) defaultOf(located value) value {
	if module := located[0].scope; module != nil && module.Fields["default"] != nil {
		return p.valueOfBinding(module.Fields["default"])
	}
	return p.exported(located)
}

// Exports returns what a JavaScript module itself exports by name.
func (m *Module) Exports() map[string]*Binding {
	all := map[string]*Binding{}
	holders := []*Scope{m.Top}
	for _, n := range m.whole {
		if n.Is("object") {
			holders = append(holders, m.program.opened[n])
		}
	}
	for _, holder := range holders {
		maps.Copy(all, holder.Fields)
	}
	return all
}

// Main returns the definition that a JavaScript module exports as its default, or as all of itself, or nil.
func (m *Module) Main() *Binding {
	nodes := slices.Clone(m.whole)
	if b := m.Top.Fields["default"]; b != nil {
		statement := b.Sites[0].Node
		nodes = append(nodes, statement.Child("value"), statement.Child("declaration"))
	}
	for _, n := range nodes {
		if named := m.program.written[cmp.Or(n.Child("name"), n)]; named != nil && len(named.Targets) == 1 {
			return named.Targets[0]
		}
	}
	return nil
}

// Source returns the module that a JavaScript import or require takes a binding from, as it is written, or "".
func (b *Binding) Source() string {
	site := b.Sites[0].Node
	if statement := site.Enclosing("import_statement"); statement != nil {
		return syntax.Unquoted(cmp.Or(statement.Child("source"), statement.At(0).Child("source")))
	}
	return Required(site.Enclosing("variable_declarator").Child("value"))
}

var defaultKeyword = regexp.MustCompile(`\bexport\s+default\b`)
