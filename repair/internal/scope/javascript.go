package scope

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"forge/internal/syntax"
	"forge/internal/text"
)

// javaScript reads the scopes and mentions of JavaScript and TypeScript, from within one scope.
type javaScript struct {
	*Program
	in *Scope
}

func (r javaScript) open(form Form, n *syntax.Node) javaScript {
	return javaScript{r.Program, r.in.open(form, n)}
}

// children reads a node's children, but for those in some roles.
func (r javaScript) children(n *syntax.Node, except ...string) {
	for _, child := range n.Parts() {
		if !slices.Contains(except, child.Role) {
			r.read(child)
		}
	}
}

func (r javaScript) read(n *syntax.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case "identifier", "type_identifier":
		if isTag := n.Role == "name" && strings.HasPrefix(n.Parent.Kind, "jsx_"); !isTag || !unicode.IsLower(rune(n.Text[0])) {
			r.in.mention(Bare, n)
		}
	case "member_expression", "nested_type_identifier", "nested_identifier":
		r.read(n.At(0))
		r.in.dotted(n.At(-1), func() value { return r.eval(n.At(0)) })
	case "string":
		r.quoted(n)
	case "jsx_attribute":
		r.in.dotted(n.At(0), func() value { return r.props(n.Parent.Child("name")) })
		r.read(n.At(1))
	case "function_declaration", "generator_function_declaration", "function_signature":
		r.declare(n.Child("name"), Function)
		r.function(n)
	case "function_expression", "generator_function", "arrow_function", "function_type", "constructor_type", "call_signature", "construct_signature":
		r.function(n)
	case "class_declaration", "abstract_class_declaration", "class", "interface_declaration":
		r.class(n)
	case "object", "object_type":
		r.object(n)
	case "type_alias_declaration":
		r.declare(n.Child("name"), Type)
		r.open(OfBlock, n).children(n, "name")
	case "enum_declaration":
		r.declare(n.Child("name"), Type)
		r.open(OfClass, n).members(n.Child("body"))
	case "internal_module", "module":
		r.declare(n.Child("name"), Type)
		r.open(OfFunction, n).children(n.Child("body"))
	case "type_parameter", "mapped_type_clause", "infer_type":
		r.declare(n.At(0), Type)
		for _, child := range n.Children[1:] {
			r.read(child)
		}
	case "required_parameter", "optional_parameter": // a label in a tuple type
		r.children(n, "name")
	case "statement_block", "for_statement", "switch_body", "conditional_type", "index_signature":
		r.open(OfBlock, n).children(n, "name")
	case "for_in_statement", "catch_clause":
		r.open(OfBlock, n).header(n)
	case "variable_declarator":
		r.variable(n)
	case "assignment_expression":
		r.assignment(n)
	case "import_statement":
		r.importStatement(n)
	case "export_statement":
		r.exportStatement(n)
	default:
		r.children(n)
	}
}

func (r javaScript) declare(name *syntax.Node, kind Kind) {
	if name.Is("identifier", "type_identifier") {
		r.in.define(r.in.mention(Defining, name), kind)
	}
}

// pattern reads a target, and passes each variable in it to bind.
func (r javaScript) pattern(n *syntax.Node, bind func(*Mention)) {
	switch {
	case n.Is("identifier"):
		bind(r.in.mention(Bare, n))
	case n.Is("shorthand_property_identifier_pattern"):
		key := r.in.dotted(n, func() value { return r.given(n.Enclosing("object_pattern")) })
		local := r.in.mention(Bare, n)
		key.Local, key.Joint, local.given = local, ": ", func() value { return r.valueOf(key) }
		bind(local)
	case n.Is("pair_pattern"):
		if key := n.Child("key"); key.Is("computed_property_name") {
			r.read(key)
		} else {
			r.in.dotted(key, func() value { return r.given(n.Parent) })
		}
		r.pattern(n.Child("value"), bind)
	case n.Is("assignment_pattern", "object_assignment_pattern"):
		r.pattern(n.Child("left"), bind)
		r.read(n.Child("right"))
	case n.Is("object_pattern", "array_pattern", "rest_pattern"):
		for _, child := range n.Children {
			r.pattern(child, bind)
		}
	case n.Is("required_parameter", "optional_parameter"):
		r.pattern(n.Child("pattern"), bind)
		r.children(n, "pattern")
	default:
		r.read(n)
	}
}

func written(m *Mention) { m.isWrite = true }

// binder returns what defines the variables of a var, let or const.
func (r javaScript) binder(keyword string, kind Kind) func(*Mention) {
	holder := r.in
	if keyword == "var" {
		holder = r.in.nearest(OfFunction, OfModule)
	}
	return func(m *Mention) { holder.define(m, kind) }
}

func (r javaScript) variable(n *syntax.Node) {
	keyword, kind, initial := cmp.Or(n.Parent.Child("kind").Source(), "var"), Variable, n.Child("value")
	switch {
	case Required(initial) != "":
		kind = Import
	case initial.Class() == syntax.Function:
		kind = Function
	case initial.Is("class"):
		kind = Class
	case keyword == "const":
		kind = Constant
	}
	first := len(r.in.Module.Mentions)
	r.pattern(n.Child("name"), r.binder(keyword, kind))
	r.children(n, "name")
	if kind == Import {
		r.tieRequired(n, r.in.Module.Mentions[first:])
	}
}

// header reads a for-in loop or a catch clause.
func (r javaScript) header(n *syntax.Node) {
	bind := written
	if keyword := n.Child("kind"); keyword != nil || n.Is("catch_clause") {
		bind = r.binder(keyword.Source(), Variable)
	}
	r.pattern(cmp.Or(n.Child("left"), n.Child("parameter")), bind)
	r.children(n, "left", "parameter")
}

func (r javaScript) function(n *syntax.Node) {
	if name := n.Child("name"); name != nil && n.Is("function_expression", "generator_function") {
		r = r.open(OfBlock, n)
		r.declare(name, Function)
	}
	inner := r.open(OfFunction, n)
	bind := inner.binder("let", Parameter)
	inner.pattern(n.Child("parameter"), bind)
	for _, parameter := range n.Child("parameters").Parts() {
		inner.pattern(parameter, bind)
		isProperty := parameter.At(0).Is("accessibility_modifier") || strings.HasPrefix(parameter.Text, "readonly ")
		if local := r.written[parameter.Child("pattern")]; isProperty && local != nil {
			r.in.defineField(r.in.mentionIn(Defining, local.Node, local.Name, local.Start), Field).tied = local
		}
	}
	inner.children(n, "name", "parameter", "parameters", "body")
	if body := n.Child("body"); body.Is("statement_block") {
		inner.children(body)
	} else {
		inner.read(body)
	}
}

func (r javaScript) class(n *syntax.Node) {
	form, kind := OfClass, Class
	if n.Is("interface_declaration") {
		form, kind = OfShape, Type
	} else if n.Is("class") {
		r = r.open(OfBlock, n)
	}
	r.declare(n.Child("name"), kind)
	inner := r.open(form, n)
	inner.children(n, "name", "body")
	for _, child := range n.Children {
		if !child.Is("class_heritage", "extends_type_clause") {
			continue
		}
		for _, base := range child.Children {
			switch base.Kind {
			case "extends_clause":
				inner.in.bases = append(inner.in.bases, base.At(0))
			case "implements_clause":
				inner.in.bases = append(inner.in.bases, base.Children...)
			default:
				inner.in.bases = append(inner.in.bases, base)
			}
		}
	}
	inner.members(n.Child("body"))
}

func (r javaScript) object(n *syntax.Node) {
	if n.Is("object") {
		r.open(OfObject, n).members(n)
	} else {
		r.open(OfShape, n).members(n)
	}
}

func (r javaScript) members(body *syntax.Node) {
	for _, n := range body.Parts() {
		key := cmp.Or(n.Child("name"), n.Child("key"), n.Child("property"))
		switch n.Kind {
		case "method_definition", "method_signature", "abstract_method_signature":
			r.key(key, Method)
			r.function(n)
		case "pair", "field_definition", "public_field_definition", "property_signature", "enum_assignment":
			if n.Child("value").Class() == syntax.Function {
				r.key(key, Method)
			} else {
				r.key(key, Field)
			}
			r.children(n, key.Role)
		case "property_identifier":
			r.key(n, Field)
		case "shorthand_property_identifier":
			key := r.in.defineField(r.in.mention(Defining, n), Field)
			local := r.in.mention(Bare, n)
			key.Local, key.Joint, key.given = local, ": ", func() value { return r.valueOf(local) }
		case "spread_element":
			r.in.bases = append(r.in.bases, n.At(0))
			r.children(n)
		default:
			r.read(n)
		}
	}
}

func (r javaScript) key(n *syntax.Node, kind Kind) {
	if n.Is("computed_property_name") {
		r.read(n)
	} else if n != nil {
		r.in.defineField(r.in.dotted(n, nil), kind)
	}
}

func (r javaScript) assignment(n *syntax.Node) {
	left, right := n.Child("left"), n.Child("right")
	r.pattern(left, written)
	r.read(right)
	if !left.Is("member_expression") || r.commonExport(left, right) {
		return
	}
	kind := Field
	if right.Class() == syntax.Function {
		kind = Method
	}
	r.deferred = append(r.deferred, func() {
		holder := r.prototypeOf(left.At(0))
		if left.At(0).Is("this") {
			holder = r.this(left).scope
		}
		if holder != nil {
			holder.defineField(r.written[left.At(-1)], kind)
		}
	})
}

// prototypeOf returns the function or class F of the expression F.prototype, or nil.
func (p *Program) prototypeOf(n *syntax.Node) *Scope {
	if m := p.written[n.At(0)]; n.Is("member_expression") && LastName(n) == "prototype" && m != nil && m.Way == Bare && m.lookup() != nil {
		definition := m.lookup().Sites[0].Node.Parent
		return cmp.Or(p.opened[definition], p.opened[definition.Child("value")])
	}
	return nil
}

// this returns what the keyword means at a node.
func (p *Program) this(n *syntax.Node) thing {
	at := n.Enclosing("class_body", "method_definition", "function_declaration", "function_expression", "generator_function", "generator_function_declaration")
	var holder *Scope
	switch {
	case at == nil:
	case at.Is("class_body") || at.Parent.Is("object"):
		holder = p.opened[at.Parent]
	case at.Parent.Is("class_body", "pair"):
		holder = p.opened[at.Parent.Parent]
	case at.Parent.Is("assignment_expression"):
		holder = p.prototypeOf(at.Parent.At(0).At(0))
	case isCapital(at.Child("name").Source()):
		holder = p.opened[at]
	}
	if holder == nil {
		return thing{}
	}
	return thing{sort: anInstance, scope: holder}
}

func isCapital(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

var takesMember = text.Words(`spyOn stub spy method replaceProperty hasOwn`)

// quoted records a string that names a member.
func (r javaScript) quoted(n *syntax.Node) {
	switch generic := n.Enclosing("generic_type"); {
	case n.Role == "index":
		r.in.dotted(n, func() value { return r.eval(n.Parent.At(0)) })
	case n.Role == "left" && n.Parent.Child("operator").Source() == "in":
		r.in.dotted(n, func() value { return r.eval(n.Parent.Child("right")) })
	case n.Parent.Is("arguments") && n == n.Parent.At(1) && takesMember[LastName(n.Parent.Parent.At(0))]:
		r.in.dotted(n, func() value { return r.eval(n.Parent.At(0)) })
	case !n.Parent.Is("literal_type"):
	case n.Parent.Parent.Is("lookup_type"):
		r.in.dotted(n, func() value { return r.typed(n.Parent.Parent.At(0)) })
	case generic.At(0).Source() == "Pick" || generic.At(0).Source() == "Omit":
		r.in.dotted(n, func() value { return r.typed(generic.At(1).At(0)) })
	}
}
