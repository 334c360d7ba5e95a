package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// This file follows values: what an expression is made from, and whether any of that is open to the outside.

// maxSteps bounds the nodes visited for one expression.
const maxSteps = 400

var (
	// composers give a string or a path that holds their receiver and arguments.
	composers = text.Words(`format format_map join Join Sprintf Sprint Sprintln Repeat repeat concat replace replaceAll Replace ReplaceAll
		str String toString string strip lstrip rstrip trim trimStart trimEnd TrimSpace TrimPrefix TrimSuffix Trim dedent
		lower upper title capitalize toLowerCase toUpperCase ToLower ToUpper split Split slice substring encode decode
		get Get getlist keys values items entries append list tuple sorted fill Array filter text
		unquote unquote_plus decodeURIComponent decodeURI QueryUnescape PathUnescape
		Path PurePath joinpath resolve normalize normpath abspath realpath expanduser Clean Abs FromSlash`)
	// choosers are those whose arguments only choose or count.
	choosers     = text.Words(`get Get getlist repeat filter slice substring`)
	numbers      = text.Words(`int float len bool round abs Number parseInt parseFloat Itoa Atoi FormatInt FormatUint ParseInt range enumerate`)
	escaper      = regexp.MustCompile(`(?i)(^|[^n])(quote|escape)|saniti[sz]|placeholder|identifier|^shlex\.join$`)
	constantName = regexp.MustCompile(`^_*[A-Z][A-Z0-9_]+$|^__\w+`)
	numericType  = regexp.MustCompile(`^[:\s]*(Annotated\[|Optional\[)?(u?int\d*|float\d*|bool|boolean|number|(uuid\.)?UUID|Literal\[.*)\b|^[:\s]*["']\w+["']\s*\|`)
	textVerb     = regexp.MustCompile(`%[^a-zA-Z%]*[svqr]`)
)

// trace is one walk from an expression back to what it is made from.
type trace struct {
	Source
	seen map[*syntax.Node]bool
	// through holds the variables that the walk has followed.
	through []*syntax.Node
}

// origins calls visit with each literal, parameter, outside name and unknown call that an expression is made from.
// It also offers visit every other node on the way, and leaves one for which visit returns false.
func (s Source) origins(n *syntax.Node, visit func(n *syntax.Node, isOrigin bool) bool) (variables []*syntax.Node) {
	t := trace{Source: s, seen: map[*syntax.Node]bool{}}
	t.walk(n, visit)
	return t.through
}

func (t *trace) walk(n *syntax.Node, visit func(*syntax.Node, bool) bool) {
	if n = n.Bare(); n == nil || t.seen[n] || len(t.seen) > maxSteps {
		return
	}
	t.seen[n] = true
	parts, isOrigin := t.partsOf(n)
	if n.Class() == syntax.Name {
		t.through = append(t.through, n)
	}
	if visit(n, isOrigin) {
		for _, part := range parts {
			t.walk(part, visit)
		}
	}
}

// partsOf returns what a value is made from, and whether some of it comes from nothing that can be followed.
func (t *trace) partsOf(n *syntax.Node) (parts []*syntax.Node, isOrigin bool) {
	switch n.Class() {
	case syntax.String:
		for _, part := range n.Children {
			// In `$${i}` it numbers a parameter.
			if part.Is("interpolation", "template_substitution") && !strings.HasSuffix(t.File.Source[:part.Start], "$") {
				parts = append(parts, part.At(0))
			}
		}
		return parts, true
	case syntax.Binary:
		if operator := n.Child("operator").Source(); operator == "*" || operator == "%" && onlyNumbers(n.Child("left")) {
			return slices.DeleteFunc([]*syntax.Node{n.Child("left"), n.Child("right")}, func(side *syntax.Node) bool {
				return side.Class() != syntax.String && side.Class() != syntax.List
			}), false
		}
		return []*syntax.Node{n.Child("left"), n.Child("right")}, false
	case syntax.Choice:
		if t.Language == syntax.Python {
			return []*syntax.Node{n.At(0), n.At(2)}, false
		}
		return n.Children[min(1, len(n.Children)):], false
	case syntax.List:
		return n.Children, false
	case syntax.Pair:
		return []*syntax.Node{n.At(-1)}, false
	case syntax.Index:
		return []*syntax.Node{n.At(0)}, false
	case syntax.Loop, syntax.Function:
		return []*syntax.Node{n.Child("body")}, false
	case syntax.Name, syntax.Member:
		return t.valuesOf(n)
	case syntax.Invocation:
		return t.inputsOf(t.Call(n))
	}
	if n.Is("composite_literal", "type_conversion_expression", "list_splat", "spread_element", "variadic_argument") {
		return []*syntax.Node{n.At(-1)}, false
	}
	return nil, true
}

func (t *trace) valuesOf(n *syntax.Node) (values []*syntax.Node, isOrigin bool) {
	bindings := t.Bindings(n)
	if len(bindings) == 0 && n.Class() == syntax.Member && !t.isConstant(n) {
		return []*syntax.Node{n.At(0)}, false
	}
	for _, binding := range bindings {
		if binding.Value != nil {
			values = append(values, binding.Value)
		} else if binding.Way != syntax.Declared {
			isOrigin = true
		}
	}
	return values, isOrigin || len(bindings) == 0
}

func (t *trace) inputsOf(call syntax.Call) (inputs []*syntax.Node, isOrigin bool) {
	switch {
	case call.Method == "map" && call.Argument(0, "").Class() == syntax.Function:
		return call.Arguments(), false
	case call.Method == "make", call.Method == "Array", call.Method == "Sprintf" && onlyNumbers(call.Argument(0, "")):
		return nil, false
	case !composers[call.Method] || call.Name == "shlex.join":
		return nil, true
	}
	inputs = call.Arguments()
	if call.Name == "strings.Repeat" {
		inputs = inputs[:min(len(inputs), 1)]
	} else if choosers[call.Method] {
		inputs = nil
	}
	if receiver := call.Receiver(); receiver != nil && !t.isModule(receiver) {
		return append([]*syntax.Node{receiver}, inputs...), false
	}
	return inputs, strings.EqualFold(call.Method, "get")
}

// isModule reports whether an expression is an imported name, or a lower-case part of one such as os.path.
func (s Source) isModule(n *syntax.Node) bool {
	for n.Class() == syntax.Member && n.At(-1).Source() == "path" {
		n = n.At(0)
	}
	bindings := s.Bindings(n)
	return n.Source() == "Object" || len(bindings) > 0 && n.Source() != "request" &&
		(bindings[0].Way == syntax.Imported || strings.HasPrefix(bindings[0].Value.Source(), "require("))
}

func onlyNumbers(format *syntax.Node) bool {
	return format.Class() == syntax.String && !textVerb.MatchString(format.Text)
}

// isOpen reports whether an expression may hold text that is neither fixed in the source, nor a number, nor escaped,
// nor checked against a list or a pattern.
func (s Source) isOpen(expression *syntax.Node) (open bool) {
	s.origins(expression, func(n *syntax.Node, isOrigin bool) bool {
		if s.isTame(n) {
			return false
		}
		open = open || isOrigin && n.Class() != syntax.String && n.Class() != syntax.Literal && !s.isConstant(n)
		return !open
	})
	return open
}

// isConstant goes by the name: TABLE, settings.TABLE and self.TABLE are, and request.GET and user.ID are not. In Go, a
// name from another file is one of the package's own.
func (s Source) isConstant(n *syntax.Node) bool {
	if n.Class() != syntax.Member {
		return n.Class() == syntax.Name && (constantName.MatchString(n.Text) || s.Language == syntax.Go && len(s.Bindings(n)) == 0)
	}
	owner := n.At(0)
	for owner.Class() == syntax.Member {
		owner = owner.At(0)
	}
	isOwn := slices.Contains([]string{"self", "cls", "this", "process"}, owner.Source()) || s.isModule(owner) || owner.Source() != strings.ToLower(owner.Source()) && s.Language != syntax.Go
	return isOwn && constantName.MatchString(n.At(-1).Source()) || n.Text == "sys.executable" || n.Text == "process.execPath"
}

// isTame reports whether a value is harmless whatever it was made from.
func (s Source) isTame(n *syntax.Node) bool {
	switch n.Class() {
	case syntax.Invocation:
		call := s.Call(n)
		return numbers[call.Method] || strings.HasPrefix(call.Name, "Math.") || call.Name == "map" && call.Argument(1, "") != nil && s.mapsToNumbers(call) ||
			call.Name == "shlex.join" || escaper.MatchString(call.Method) && !holdsAny(call.Name, "html", "Html", "HTML", "markupsafe")
	case syntax.Name:
		if bindings := s.Bindings(n); len(bindings) == 1 && numericType.MatchString(bindings[0].Type.Source()) {
			return true
		}
	case syntax.Member, syntax.Index:
	default:
		return n.Is("update_expression") || n.Is("unary_expression") && s.Language == syntax.JavaScript
	}
	return lastWord(n) == "length" || s.isChecked(n, n, func(_, occurrence *syntax.Node) bool { return isListed(occurrence) })
}

func (s Source) mapsToNumbers(call syntax.Call) bool {
	function, items := call.Argument(0, "").Source(), call.Argument(1, "")
	return numbers[function] || function == "str" && items.Class() == syntax.Invocation && s.isTame(items)
}

// literals returns the fixed text of an expression, its strings joined by spaces.
func (s Source) literals(expression *syntax.Node) string {
	var all strings.Builder
	s.origins(expression, func(n *syntax.Node, _ bool) bool {
		if n.Class() == syntax.String {
			all.WriteString(syntax.Unquoted(n) + " ")
		}
		return true
	})
	return all.String()
}
