package scope

import (
	"cmp"
	"strings"

	"forge/internal/syntax"
)

// python reads the scopes and mentions of Python, from within one scope.
type python struct {
	*Program
	in *Scope
}

func (r python) within(s *Scope) python { return python{r.Program, s} }

func (r python) children(n *syntax.Node) {
	for _, child := range n.Parts() {
		r.read(child)
	}
}

func (r python) read(n *syntax.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case "identifier":
		r.in.mention(Bare, n)
	case "attribute", "member_type":
		r.read(n.At(0))
		r.in.dotted(n.At(-1), func() value { return r.eval(n.At(0)) })
	case "keyword_argument":
		r.in.mention(Keyword, n.At(0))
		r.read(n.Child("value"))
	case "function_definition", "lambda":
		r.function(n)
	case "class_definition":
		r.class(n)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		r.comprehension(n)
	case "assignment", "augmented_assignment", "for_statement":
		r.assignment(n)
	case "named_expression":
		r.within(r.in.nearest(OfFunction, OfClass, OfModule)).target(n.Child("name"))
		r.read(n.Child("value"))
	case "as_pattern_target":
		r.target(n)
	case "global_statement", "nonlocal_statement":
		r.redirect(n)
	case "import_statement", "import_from_statement":
		r.importStatement(n)
	case "future_import_statement":
	case "case_pattern":
		r.pattern(n)
	case "type_alias_statement":
		r.within(r.typeParameters(n, n.At(0).At(0).At(1))).read(n.At(1))
		for name := range n.Find("identifier") {
			r.bind(name, Type)
			break
		}
	case "string":
		r.quoted(n)
		r.children(n)
	default:
		r.children(n)
	}
}

func (r python) bind(n *syntax.Node, kind Kind) *Mention {
	m := r.in.mention(Bare, n)
	switch isGlobal, isOuter := r.in.outer[n.Text]; {
	case isGlobal:
		r.in.Module.Top.define(m, kind)
	case isOuter:
		m.isWrite = true
	default:
		r.in.define(m, kind)
	}
	return m
}

func (r python) redirect(n *syntax.Node) {
	if r.in.outer == nil {
		r.in.outer = map[string]bool{}
	}
	for _, name := range n.Children {
		r.in.outer[name.Text] = n.Is("global_statement")
	}
	r.children(n)
}

func (r python) assignment(n *syntax.Node) {
	for _, child := range n.Children {
		if child.Role == "left" {
			r.target(child)
		} else {
			r.read(child)
		}
	}
}

func (r python) target(n *syntax.Node) {
	switch {
	case n.Is("identifier") && r.in.Form == OfClass:
		r.bind(n, Field)
	case n.Is("identifier") && n.Text == strings.ToUpper(n.Text):
		r.bind(n, Constant)
	case n.Is("identifier"):
		r.bind(n, Variable)
	case n.Is("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "list_splat_pattern", "list_splat", "as_pattern_target", "parenthesized_expression"):
		for _, child := range n.Children {
			r.target(child)
		}
	case n.Is("attribute"):
		r.read(n)
		r.deferred = append(r.deferred, func() { r.ownAttribute(n) })
	default:
		r.read(n)
	}
}

// ownAttribute makes an assignment to self.name a definition in the class.
func (r python) ownAttribute(n *syntax.Node) {
	if object := r.written[n.At(0)]; object != nil && object.Way == Bare {
		if b := object.lookup(); b != nil && selfOf(b.Sites[0]) != nil {
			selfOf(b.Sites[0]).defineField(r.written[n.At(-1)], Field)
		}
	}
}

// selfOf returns the class whose method has this site as its first parameter, or nil.
func selfOf(site *Mention) *Scope {
	function := site.Scope
	if function.Form != OfFunction || !function.Node.Child("parameters").At(0).Holds(site.Node) || IsDecorated(function.Node, "staticmethod") {
		return nil
	} else if holder := function.Parent.nearest(OfClass, OfFunction); holder != nil && holder.Form == OfClass && function.Node.Is("function_definition") {
		return holder
	}
	return nil
}

// IsDecorated reports whether a Python definition has a decorator whose name holds a word.
func IsDecorated(definition *syntax.Node, word string) bool {
	if !definition.Parent.Is("decorated_definition") {
		return false
	}
	for _, decorator := range definition.Parent.Children {
		if name, _, _ := strings.Cut(decorator.Text, "("); decorator.Is("decorator") && strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// typeParameters returns the scope of a definition's signature.
func (r python) typeParameters(definition, list *syntax.Node) *Scope {
	if list == nil {
		return r.in
	}
	inner := r.within(r.in.open(OfBlock, definition))
	for _, parameter := range list.Children {
		bind := func(n *syntax.Node) { inner.bind(n, Type) }
		for name := range parameter.Find("identifier") {
			bind(name)
			bind = inner.read
		}
	}
	return inner.in
}

func (r python) function(n *syntax.Node) {
	if name := n.Child("name"); name != nil && r.in.Form == OfClass {
		r.bind(name, Method)
	} else if name != nil {
		r.bind(name, Function)
	}
	signature := r.within(r.typeParameters(n, n.Child("type_parameters")))
	body := r.within(signature.in.open(OfFunction, n))
	for _, parameter := range n.Child("parameters").Parts() {
		for name := range parameter.Find("identifier") {
			body.bind(name, Parameter)
			break
		}
		signature.read(parameter.Child("type"))
		r.read(parameter.Child("value"))
	}
	signature.read(n.Child("return_type"))
	body.read(n.Child("body"))
}

func (r python) class(n *syntax.Node) {
	r.bind(n.Child("name"), Class)
	signature := r.within(r.typeParameters(n, n.Child("type_parameters")))
	signature.read(n.Child("superclasses"))
	body := signature.in.open(OfClass, n)
	for _, base := range n.Child("superclasses").Parts() {
		if !base.Is("keyword_argument") {
			body.bases = append(body.bases, base)
		}
	}
	r.within(body).read(n.Child("body"))
}

func (r python) comprehension(n *syntax.Node) {
	inner := r.within(r.in.open(OfBlock, n))
	iterable := r // the first is evaluated outside
	for _, child := range n.Children {
		if !child.Is("for_in_clause") {
			inner.read(child)
			continue
		}
		inner.target(child.At(0))
		for _, right := range child.Children[1:] {
			iterable.read(right)
		}
		iterable = inner
	}
}

func (r python) pattern(n *syntax.Node) {
	switch {
	case n.Is("identifier"):
		r.target(n)
	case n.Is("dotted_name") && len(n.Children) == 1 && !n.Parent.Is("class_pattern"):
		r.target(n.At(0))
	case n.Is("dotted_name"):
		r.read(n.At(0))
		for i, name := range n.Children[1:] {
			r.in.dotted(name, func() value { return r.eval(n.At(i)) })
		}
	case n.Is("keyword_pattern"):
		r.in.dotted(n.At(0), func() value { return instances(r.eval(n.Enclosing("class_pattern").At(0).At(-1))) })
		r.pattern(n.At(1))
	default:
		for _, child := range n.Parts() {
			r.pattern(child)
		}
	}
}

func (r python) importStatement(n *syntax.Node) {
	module, from := r.in.Module, n.Child("module_name").Source()
	for _, child := range n.Children {
		name, alias := cmp.Or(child.Child("name"), child), child.Child("alias")
		switch {
		case child.Is("wildcard_import"):
			module.stars = append(module.stars, from)
		case child.Role != "name" || name.At(0) == nil:
		case from != "":
			key := r.in.dotted(name.At(0), func() value { return r.locate(module, from) })
			local := r.bind(cmp.Or(alias, name.At(0)), Import)
			key.Way, local.given = Imported, func() value { return r.valueOf(key) }
			key.pair(local, " as ")
		case alias != nil:
			r.bind(alias, Import).given = func() value { return r.locate(module, name.Text) }
		default:
			r.bind(name.At(0), Import).given = func() value { return r.locateTop(module, name.Text) }
		}
	}
}

// pair ties a key to the variable of the same name that it is read into or from.
func (m *Mention) pair(local *Mention, joint string) {
	if local.Name == m.Name {
		m.tied = local
	}
	if local.Node == m.Node {
		m.Local, m.Joint = local, joint
	}
}
