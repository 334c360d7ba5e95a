package scope

import (
	"cmp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
)

var (
	listTypes = text.Words(`list List set Set frozenset FrozenSet tuple Tuple Sequence Iterable Iterator Collection deque Array ReadonlyArray`)
	mapTypes  = text.Words(`dict Dict Mapping MutableMapping defaultdict OrderedDict Map ReadonlyMap WeakMap Record`)
	// sameTypes have the members of their first argument.
	sameTypes = text.Words(`Optional Annotated Final ClassVar Type type Mapped Awaitable Promise Partial Required Readonly Pick Omit NonNullable Awaited`)
	// standIns are the library's types whose values may have any member.
	standIns = text.Words(`Any object Object Self Mock MagicMock AsyncMock SimpleNamespace Proxy TypeVar NewType`)
	// takesElement are the methods that call a function with each element.
	takesElement = text.Words(`map flatMap forEach filter find findLast findIndex some every sort toSorted`)
)

// typed returns the values of a type.
func (p *Program) typed(n *syntax.Node) value {
	switch {
	case n == nil:
		return nil
	case n.Is("type", "type_annotation", "parenthesized_type", "readonly_type", "literal_type"):
		return p.typed(n.At(0))
	case n.Is("string") && n.At(1).Is("string_content"):
		return instances(p.eval(n.At(1)))
	case n.Is("union_type", "intersection_type", "binary_operator"):
		return p.typed(n.At(0)).or(p.typed(n.At(-1)))
	case n.Is("array_type"):
		return collection(aList, p.typed(n.At(0)))
	case n.Is("predefined_type") && n.Text != "any" && n.Text != "unknown" && n.Text != "object":
		return builtin
	case n.Is("generic_type"):
		return p.generic(n.At(0), n.At(1).Parts())
	case n.Is("subscript"):
		return p.generic(n.At(0), n.Children[1:])
	case n.Is("type_query"):
		return p.eval(n.At(0))
	case n.Is("function_type"):
		return p.eval(n)
	}
	return instances(p.eval(n))
}

func (p *Program) generic(base *syntax.Node, arguments []*syntax.Node) (all value) {
	named := p.eval(base)
	if len(named) != 1 || named[0].sort != aLibrary || len(arguments) == 0 {
		return instances(named)
	}
	for _, argument := range arguments {
		all = all.or(p.typed(argument))
	}
	switch name := named[0].name; {
	case name == "Union":
		return all
	case listTypes[name]:
		return collection(aList, all)
	case mapTypes[name]:
		return collection(aMap, p.typed(arguments[len(arguments)-1]))
	case sameTypes[name]:
		return p.typed(arguments[0])
	}
	return anything
}

// annotationOf returns the declared type of a target, or nil.
func annotationOf(target *syntax.Node) *syntax.Node {
	if target.Parent.Class() == syntax.Member {
		target = target.Parent
	}
	if declared := target.Parent.Child("type"); declared.Source() != "TypeAlias" && declared.Source() != "Final" {
		return declared
	}
	return nil
}

// given returns what is assigned or passed to a name or a pattern.
func (p *Program) given(target *syntax.Node) value {
	if declared := annotationOf(target); declared != nil {
		return p.typed(declared)
	}
	switch holder := target.Parent; holder.Kind {
	case "attribute", "member_expression", "assignment_pattern":
		return p.given(holder)
	case "variable_declarator", "assignment", "assignment_expression", "named_expression", "pair", "field_definition", "public_field_definition":
		return p.eval(cmp.Or(holder.Child("value"), holder.Child("right")))
	case "augmented_assignment":
		return nil
	case "type_alias_declaration":
		return p.typed(holder.Child("value"))
	case "for_statement", "for_in_clause", "for_in_statement":
		return p.eval(holder.Child("right")).elements(aList)
	case "as_pattern_target":
		return p.entered(holder.Parent)
	case "pair_pattern":
		return p.valueOf(p.written[holder.Child("key")])
	case "parameters":
		if class := selfOf(p.written[target]); class != nil && target.Text == "cls" {
			return value{{sort: aClass, scope: class}}
		} else if class != nil {
			return value{{sort: anInstance, scope: class}}
		}
	case "formal_parameters":
		return p.passed(holder.Parent, target)
	case "required_parameter":
		return p.passed(holder.Parent.Parent, holder)
	case "arrow_function":
		return p.passed(holder, target)
	default:
		if target.Role == "name" {
			return p.definition(holder)
		}
	}
	return anything
}

// entered returns what the "as" of a with statement or an except clause binds.
func (p *Program) entered(clause *syntax.Node) value {
	if clause.Parent.Is("except_clause") {
		return instances(p.eval(clause.At(0)))
	}
	return p.eval(clause.At(0)).each(func(t thing) value {
		if t.sort == anInstance {
			for _, enter := range append(p.member(t, "__enter__"), p.member(t, "__aenter__")...) {
				return p.valueOfBinding(enter).each(func(t thing) value { return p.called(t, nil) })
			}
		}
		return value{t}
	})
}

// passed returns what a JavaScript callback gets for a parameter.
func (p *Program) passed(function, parameter *syntax.Node) value {
	if !function.Parent.Is("arguments") {
		return anything
	}
	callee := function.Parent.Parent.Child("function")
	isFirst := parameter.Role == "parameter" || parameter == parameter.Parent.At(0)
	switch method := callee.Child("property").Source(); {
	case method == "then" && isFirst && function == function.Parent.At(0):
		return p.eval(callee.At(0))
	case takesElement[method] && isFirst, method == "sort", method == "reduce" && parameter == parameter.Parent.At(1):
		return p.eval(callee.At(0)).elements(aList, aMap)
	}
	return anything
}

// parameterType returns the declared type of the parameter at a position, for each function or class that may be called.
func (p *Program) parameterType(callee value, position int) value {
	return callee.each(func(t thing) value {
		function := p.runs(t)
		if function == nil {
			return nil
		}
		skipped := 0
		if first := function.Node.Child("parameters").At(0).Source(); first == "self" || first == "cls" {
			skipped = 1
		}
		parameters := function.Node.Child("parameters")
		if last := parameters.At(-1); last.Child("pattern").Is("rest_pattern") && position >= len(parameters.Children)-1 {
			return p.typed(last.Child("type")).elements(aList)
		}
		return p.typed(parameters.At(position + skipped).Child("type"))
	})
}

// props returns the type of a JSX component's attributes.
func (p *Program) props(tag *syntax.Node) value {
	if p.written[tag] == nil && tag.Is("identifier") {
		return builtin
	} else if declared := p.parameterType(p.eval(tag), 0); len(declared) > 0 {
		return declared
	}
	return value{{sort: someData}}
}

// expected returns the type that the code around an expression declares for it, or nothing.
func (p *Program) expected(n *syntax.Node) value {
	switch holder := n.Parent; holder.Kind {
	case "parenthesized_expression", "ternary_expression", "await_expression", "binary_expression":
		return p.expected(holder)
	case "as_expression", "satisfies_expression":
		return p.typed(holder.At(1))
	case "variable_declarator", "public_field_definition", "required_parameter", "assignment":
		return p.typed(holder.Child("type"))
	case "assignment_expression":
		return p.eval(holder.Child("left"))
	case "return_statement", "arrow_function":
		return p.typed(n.Within(syntax.Function).Child("return_type"))
	case "array", "list":
		return p.expected(holder).elements(aList)
	case "pair":
		return p.expected(holder.Parent).each(func(t thing) (all value) {
			for _, b := range p.member(t, holder.At(0).Text) {
				all = all.or(p.valueOfBinding(b))
			}
			if t.sort == aMap {
				return *t.element
			}
			return all
		})
	case "arguments", "argument_list":
		callee := holder.Parent.At(0)
		if method := LastName(callee); method == "push" || method == "unshift" || method == "set" {
			return p.eval(callee.At(0)).elements(aList, aMap).or(p.parameterType(p.eval(callee), slices.Index(holder.Children, n)))
		}
		return p.parameterType(p.eval(callee), slices.Index(holder.Children, n))
	}
	return nil
}
