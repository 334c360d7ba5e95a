package origins

import (
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

var pureCalls = text.Words(`get Get getlist split Split map keys values replace replaceAll bool abs min max list sorted repr`)

// IsPure reports whether evaluating an expression again, or later, has no effect of its own.
func IsPure(file *syntax.File, n *syntax.Node) bool {
	for range n.Find("await", "await_expression", "update_expression", "named_expression", "assignment_expression", "yield") {
		return false
	}
	return !slices.ContainsFunc(file.CallsIn(n), func(call syntax.Call) bool { return !isPureCall(call) })
}

func isPureCall(call syntax.Call) bool {
	return call.Method != "input" && (pureCalls[call.Method] || numberCalls[call.Method] || textCalls[call.Method])
}

// IsStable reports whether nothing between two offsets may change a variable that an expression reads, or hide its name.
func IsStable(file *syntax.File, expression *syntax.Node, from, to int) bool {
	if from >= to {
		return true
	}
	var names []string
	for _, n := range file.Inside(expression, syntax.Name) {
		if !isLabel(n) {
			names = append(names, n.Text)
		}
	}
	isSimple := TypeOf(file, expression) != Unknown && expression.Class() == syntax.Name
	for _, n := range file.Inside(&syntax.Node{Start: from, Text: file.Source[from:to]}, syntax.Name) {
		if slices.Contains(names, n.Text) && n.Role != "attribute" && mayChange(file, n, isSimple) {
			return false
		}
	}
	return true
}

// mayChange reports whether an occurrence of a name binds it or, unless its value is simple, lets it be changed in place.
func mayChange(file *syntax.File, n *syntax.Node, isSimple bool) bool {
	for n.Parent.Is("expression_list", "pattern_list", "tuple_pattern", "array_pattern", "pair_pattern") ||
		(n.Parent.Class() == syntax.Member || n.Parent.Class() == syntax.Index) && n.Parent.At(0) == n {
		n = n.Parent
	}
	switch parent := n.Parent; n.Role {
	case "function":
		return !isSimple && n.Class() == syntax.Member && !isPureCall(file.Call(parent))
	case "left":
		return parent.Class() != syntax.Binary
	case "name":
		return !parent.Is("keyword_argument")
	default:
		return n.Role == "parameter" || strings.Contains(parent.Kind, "parameter") || strings.HasPrefix(parent.Text, "&") ||
			parent.Is("update_expression", "inc_statement", "dec_statement", "delete_statement", "as_pattern_target")
	}
}
