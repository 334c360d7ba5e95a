package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

type sort uint8

const (
	unknown  sort = iota
	someData      // parsed input, whose keys are not the project's to rename
	aLibrary      // something that the language or a library defines
	aBuiltin      // an instance of such a class
	aModule       // with no scope if it is a plain folder
	aClass
	anInstance // also an object, or a value of an interface
	aParent    // super, in the class that is its scope
	aFunction
	aList
	aMap
)

// thing is one kind of value that an expression may have.
type thing struct {
	sort  sort
	scope *Scope
	// name is a Python module's stem, or the last name of a library's thing.
	name string
	// element is what a list or a map holds.
	element *value
}

// value is all that an expression may be. Null and None add nothing to it.
type value []thing

var (
	anything = value{{}}
	builtin  = value{{sort: aBuiltin}}
)

// maxThings bounds a value, beyond which it is unknown.
const maxThings = 12

func (v value) or(other value) value {
	v = slices.Clip(v)
	for _, t := range other {
		if !slices.Contains(v, t) {
			v = append(v, t)
		}
	}
	if len(v) > maxThings {
		return anything
	}
	return v
}

func (v value) each(change func(thing) value) (all value) {
	for _, t := range v {
		all = all.or(change(t))
	}
	return all
}

func collection(of sort, element value) value {
	if len(element) == 0 {
		element = anything
	}
	return value{{sort: of, element: &element}}
}

// elements returns what indexing gives, or with only aList, what iterating gives.
func (v value) elements(of ...sort) value {
	return v.each(func(t thing) value {
		if slices.Contains(of, t.sort) {
			return *t.element
		} else if t.sort == someData {
			return value{t}
		}
		return anything
	})
}

func instances(classes value) value {
	return classes.each(func(t thing) value {
		switch {
		case t.sort == aClass || t.sort == aFunction:
			return value{{sort: anInstance, scope: t.scope}}
		case t.sort == aLibrary && !standIns[t.name]:
			return builtin
		case t.sort == aLibrary:
			return anything
		}
		return value{t}
	})
}

// remember computes a value once. One that depends on itself adds nothing to itself.
func remember[K comparable](known map[K]value, key K, compute func() value) value {
	if _, isKnown := known[key]; !isKnown {
		known[key] = nil
		known[key] = compute()
	}
	return known[key]
}

func (p *Program) eval(n *syntax.Node) value {
	if n == nil {
		return nil
	}
	return remember(p.values, n, func() value { return p.evalOnce(n) })
}

func (p *Program) evalOnce(n *syntax.Node) value {
	switch n.Kind {
	case "none", "null", "undefined":
		return nil
	case "identifier", "type_identifier", "shorthand_property_identifier", "string_content":
		return p.valueOf(p.written[n])
	case "attribute", "member_expression", "nested_type_identifier", "nested_identifier", "member_type":
		return p.valueOf(p.written[n.At(-1)])
	case "this", "this_type":
		return value{p.this(n)}
	case "super":
		return value{{sort: aParent, scope: p.this(n).scope}}
	case "call", "call_expression":
		return p.call(n)
	case "new_expression":
		return p.construct(n)
	case "as_expression":
		if len(n.Children) > 1 {
			return p.typed(n.At(1))
		}
		return p.eval(n.At(0))
	case "parenthesized_expression", "await", "await_expression", "non_null_expression", "satisfies_expression", "type":
		return p.eval(n.At(0))
	case "assignment", "assignment_expression", "named_expression":
		return p.eval(n.At(-1))
	case "conditional_expression":
		return p.eval(n.At(0)).or(p.eval(n.At(-1)))
	case "ternary_expression":
		return p.eval(n.At(1)).or(p.eval(n.At(-1)))
	case "boolean_operator", "binary_expression":
		return p.eval(n.Child("left")).or(p.eval(n.Child("right")))
	case "subscript", "subscript_expression":
		return p.index(n)
	case "list", "tuple", "set", "array":
		return p.list(n)
	case "list_comprehension", "set_comprehension", "generator_expression":
		return collection(aList, p.eval(n.At(0)))
	case "dictionary", "dictionary_comprehension":
		return collection(aMap, nil)
	case "string", "template_string", "concatenated_string", "integer", "float", "number", "true", "false", "regex":
		return builtin
	}
	return p.definition(n)
}

func (p *Program) definition(n *syntax.Node) value {
	switch s := p.opened[n]; {
	case s == nil || s.Form == OfBlock:
		return anything
	case n.Is("internal_module", "module", "object"):
		return value{{sort: anInstance, scope: s}}
	case s.Form == OfFunction && (IsDecorated(n, "property") || strings.HasPrefix(n.Text, "get ")):
		return p.result(s)
	case s.Form == OfFunction:
		return value{{sort: aFunction, scope: s}}
	default:
		return value{{sort: aClass, scope: s}}
	}
}

func (p *Program) list(n *syntax.Node) value {
	var all value
	for _, child := range n.Children {
		if child.Is("spread_element", "list_splat") {
			all = all.or(p.eval(child.At(0)).elements(aList))
		} else {
			all = all.or(p.eval(child))
		}
	}
	return collection(aList, all)
}

func (p *Program) index(n *syntax.Node) value {
	container := p.eval(n.At(0))
	if m := p.written[n.At(-1)]; m != nil && m.Way == Dotted {
		return p.valueOf(m)
	} else if n.At(-1).Is("slice") || len(container) == 1 && container[0].sort == aClass {
		return container
	}
	return container.elements(aList, aMap)
}

func (p *Program) construct(n *syntax.Node) value {
	if name := n.At(0).Source(); mapTypes[name] {
		return collection(aMap, p.typed(n.Child("type_arguments").At(-1)))
	} else if listTypes[name] {
		return collection(aList, p.typed(n.Child("type_arguments").At(0)))
	}
	return instances(p.eval(n.At(0)))
}

// What the built-in functions and methods of collections give.
var (
	keepsArgument = text.Words(`sorted reversed list tuple set iter copy deepcopy replace freeze structuredClone`)
	picksArgument = text.Words(`next min max choice`)
	keepsElements = text.Words(`filter slice sort toSorted reverse toReversed concat values`)
	picksElement  = text.Words(`find findLast at pop popleft shift get`)
)

func (p *Program) call(n *syntax.Node) value {
	callee, first := n.Child("function"), n.Child("arguments").At(0)
	name, at := LastName(callee), p.written[cmp.Or(callee.Child("attribute"), callee.Child("property"), callee)]
	switch {
	case Required(n) != "" || (name == "import_module" || name == "importorskip" || name == "requireActual") && first.Is("string"):
		return p.exported(p.locate(p.moduleAt(n), syntax.Unquoted(first)))
	case name == "super" && at != nil:
		return value{{sort: aParent, scope: at.Scope.nearest(OfClass)}}
	case name == "parse_args":
		return builtin
	case callee.Source() == "JSON.parse" || name == "json" && first == nil:
		return value{{sort: someData}}
	}
	if object := callee.Child("object"); object != nil {
		if held := p.eval(object); len(held) > 0 && !slices.ContainsFunc(held, func(t thing) bool { return t.element == nil }) {
			return fromCollection(held, name)
		}
	}
	return p.eval(callee).each(func(t thing) value { return p.called(t, first) })
}

func fromCollection(held value, method string) value {
	if keepsElements[method] {
		return collection(aList, held.elements(aList, aMap))
	} else if picksElement[method] {
		return held.elements(aList, aMap)
	}
	return anything
}

func (p *Program) called(callee thing, first *syntax.Node) value {
	switch {
	case callee.sort == aFunction:
		return p.result(callee.scope)
	case callee.sort == aClass || callee.sort == aLibrary && isCapital(callee.name):
		return instances(value{callee})
	case callee.sort == aLibrary && keepsArgument[callee.name] && first != nil:
		return p.eval(first)
	case callee.sort == aLibrary && picksArgument[callee.name]:
		return p.eval(first).elements(aList)
	case callee.sort == aLibrary && (callee.name == "open" || callee.name == "str"):
		return builtin
	}
	return anything
}

func (p *Program) moduleAt(n *syntax.Node) *Module {
	for n.Parent != nil {
		n = n.Parent
	}
	return p.opened[n].Module
}

// result returns what calling a function gives.
func (p *Program) result(function *Scope) value {
	return remember(p.results, function, func() (all value) {
		n := function.Node
		isWrapped := IsDecorated(n, "fixture") || IsDecorated(n, "contextmanager")
		if declared := n.Child("return_type"); declared.At(0).Source() == "Self" && function.nearest(OfClass) != nil {
			return value{{sort: anInstance, scope: function.nearest(OfClass)}}
		} else if declared != nil && !isWrapped {
			return p.typed(declared)
		} else if !n.Child("body").Is("block", "statement_block") {
			return p.eval(n.Child("body"))
		}
		for exit := range n.Find("return_statement", "yield", "yield_expression") {
			if exit.Within(syntax.Function) != n {
				continue
			} else if !exit.Is("return_statement") && !isWrapped {
				return anything
			}
			all = all.or(p.eval(exit.At(0)))
		}
		return all
	})
}

func (p *Program) valueOfBinding(b *Binding) value {
	return remember(p.bound, b, func() (all value) {
		if fixture := p.fixture(b); fixture != nil {
			return p.valueOfBinding(fixture).each(func(t thing) value { return p.called(t, nil) })
		}
		for _, site := range b.Sites {
			if site.given != nil {
				all = all.or(site.given())
			} else if declared := annotationOf(site.Node); declared != nil {
				return p.typed(declared)
			} else {
				all = all.or(p.given(site.Node))
			}
		}
		return all
	})
}

// valueOf returns what a mention may stand for.
func (p *Program) valueOf(m *Mention) (all value) {
	if m == nil {
		return anything
	}
	p.resolve(m)
	for _, b := range m.Targets {
		all = all.or(p.valueOfBinding(b))
	}
	switch module := m.Scope.Module; {
	case !module.isPython() && m.Name == "exports" && len(m.Targets) == 0:
		return p.exported(value{module.thing()})
	case m.isExample && m.Way == Bare && len(m.Targets) == 0:
		if p.Locate(module, m.Name) != nil || PythonModules[m.Name] {
			return p.locate(module, m.Name)
		}
		return anything
	case m.IsFree():
		return value{{sort: aLibrary, name: m.Name}}
	case m.receiver == nil || m.Way == Defining:
		return all
	}
	return all.or(m.receiver().each(func(t thing) value { return p.beyond(t, m) }))
}

// beyond returns the value of a member, as far as no binding holds it.
func (p *Program) beyond(receiver thing, m *Mention) value {
	switch {
	case receiver.sort == aLibrary:
		return value{{sort: aLibrary, name: m.Name}}
	case receiver.sort == aModule && m.Scope.Module.isPython() && p.stems[path.Join(receiver.name, m.Name)]:
		return p.atStem(path.Join(receiver.name, m.Name))
	case receiver.scope != nil && (m.Name == "prototype" || m.Name == "__class__" || m.Name == "constructor"):
		return value{{sort: aClass, scope: receiver.scope}}
	case receiver.scope != nil && len(m.Targets) > 0:
		return nil
	case receiver.sort == aModule && m.Name == "default":
		return value{receiver}
	case receiver.sort == someData || !m.Scope.Module.isPython() && (m.Name == "body" || m.Name == "query" || m.Name == "params"):
		return value{{sort: someData}}
	}
	return anything
}
