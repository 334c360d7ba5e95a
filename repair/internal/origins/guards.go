package origins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
)

var (
	caseChange = regexp.MustCompile(`^strings\.To(?:Lower|Upper)\((.*)\)$|^(.*)\.(?:lower|upper|toLowerCase|toUpperCase)\(\)$`)
	refusal    = regexp.MustCompile(`^((return|raise|throw|continue|break)\b|[\w.]*(panic|abort|exit|Exit|Fatal\w*)\()`)
)

// isChecked reports whether a value gets to where it is used only if a test, made after an offset, found it in a fixed list.
func (j *judge) isChecked(value *syntax.Node, since int) bool {
	if class := value.Class(); class != syntax.Name && class != syntax.Member && class != syntax.Index {
		return false
	}
	for inner := value; inner.Parent != nil && inner.Parent.Class() != syntax.Function; inner = inner.Parent {
		if outer := inner.Parent; outer.Start >= since && j.admits(outer, inner, value) {
			return true
		} else if outer.Class() == syntax.Block && slices.ContainsFunc(outer.Children, func(earlier *syntax.Node) bool {
			return earlier.Start >= since && earlier.End() <= inner.Start && j.refuses(earlier, value)
		}) {
			return true
		}
	}
	return false
}

// admits reports whether a part of a branching construct runs only for a listed value.
func (j *judge) admits(outer, inner, value *syntax.Node) bool {
	switch {
	case outer.Class() == syntax.Choice:
		condition, yes, _ := Branches(outer)
		return inner != condition && j.implies(condition, inner == yes, value)
	case outer.Class() == syntax.Branch && (inner.Role == "consequence" || inner.Role == "alternative"):
		return j.implies(outer.Child("condition"), inner.Role == "consequence", value)
	case outer.Class() == syntax.Loop && inner.Role == "body":
		return slices.ContainsFunc(outer.Children, func(n *syntax.Node) bool { return n.Is("if_clause") && j.implies(n.At(0), true, value) })
	case outer.Is("expression_switch_statement") && inner.Is("expression_case"):
		return outer.Child("value").Source() == value.Text && j.all(inner.Child("value").Parts()...)
	}
	return false
}

// refuses reports whether a statement lets only a listed value past.
func (j *judge) refuses(statement, value *syntax.Node) bool {
	switch {
	case statement.Is("assert_statement"):
		return j.implies(statement.At(0), true, value)
	case statement.Is("if_statement"):
		return leaves(statement.Child("consequence"), value) && j.implies(statement.Child("condition"), false, value)
	case statement.Is("expression_switch_statement") && statement.Child("value").Source() == value.Text:
		return statement.At(-1).Is("default_case") && leaves(statement.At(-1), value) &&
			!slices.ContainsFunc(statement.Children, func(n *syntax.Node) bool { return !j.all(n.Child("value").Parts()...) })
	}
	return false
}

// leaves reports whether a branch ends by leaving, or by giving a variable another value, which is judged in its turn.
func leaves(body, value *syntax.Node) bool {
	if body.Class() == syntax.Block {
		body = body.At(-1)
	}
	return refusal.MatchString(body.Source()) || value.Class() == syntax.Name && strings.HasPrefix(body.Source(), value.Text+" = ")
}

// implies reports whether a value is listed whenever a condition has some outcome.
func (j *judge) implies(condition *syntax.Node, outcome bool, value *syntax.Node) bool {
	n := condition.Bare()
	if n.Class() == syntax.Name && j.file.Language == syntax.Go { // _, ok := allowed[value]
		if bindings := Reaching(j.file, n); len(bindings) > 0 {
			n = bindings[len(bindings)-1].Site.Child("right").Bare()
		}
	}
	isValue := func(other *syntax.Node) bool {
		return other.Source() == value.Text || caseChange.ReplaceAllString(other.Source(), "$1$2") == value.Text
	}
	left, operator, right := n.At(0), n.At(1).Source(), n.At(2)
	switch {
	case n.Is("not_operator"), n.Is("unary_expression") && left.Source() == "!":
		return j.implies(n.At(-1), !outcome, value)
	case n.Class() == syntax.Index:
		return outcome && isValue(n.At(-1)) && IsFixed(j.file, left)
	case n.Class() == syntax.Invocation:
		call := j.file.Call(n)
		list := call.Receiver()
		if call.Name == "slices.Contains" {
			list = call.Argument(0, "")
		}
		return outcome && slices.Contains([]string{"includes", "has", "Contains"}, call.Method) && isValue(n.Child("arguments").At(-1)) && IsFixed(j.file, list)
	case len(n.Parts()) != 3:
		return false
	}
	switch operator {
	case "and", "&&", "or", "||":
		first, second := j.implies(left, outcome, value), j.implies(right, outcome, value)
		return first && second || (first || second) && outcome == (operator == "and" || operator == "&&")
	case "in", "==", "===":
		return outcome && isValue(left) && IsFixed(j.file, right)
	case "not in", "!=", "!==":
		return !outcome && isValue(left) && IsFixed(j.file, right)
	}
	return false
}
