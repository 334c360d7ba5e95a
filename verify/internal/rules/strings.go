package rules

import (
	"regexp"
	"slices"

	"forge/internal/syntax"
)

// origins returns the expression itself, or for a variable each value that its function assigns or appends to it.
func origins(expression *syntax.Node) []*syntax.Node {
	if !expression.Is("identifier") {
		return []*syntax.Node{expression}
	}
	var values []*syntax.Node
	scope := expression.Enclosing("function_definition", "module")
	for assignment := range scope.Find("assignment", "augmented_assignment") {
		if assignment.Child("left").Source() != expression.Text || assignment.Enclosing("function_definition", "module") != scope {
			continue
		}
		if assignment.Is("assignment") {
			values = append(values, assignment.Child("right"))
		} else {
			values = append(values, assignment)
		}
	}
	return values
}

// isBuilt reports whether an expression makes a string from values that are not fixed in the source.
func isBuilt(expression *syntax.Node) bool {
	switch {
	case expression.Is("string", "concatenated_string"):
		return !isFixed(expression)
	case expression.Is("parenthesized_expression"):
		return slices.ContainsFunc(expression.Children, isBuilt)
	case expression.Is("binary_operator", "augmented_assignment"):
		return oneOf(expression.Child("operator").Source(), "+", "%", "+=") && !isFixed(expression)
	case expression.Is("call"):
		return expression.Child("function").Child("attribute").Source() == "format" && !isFixed(expression.Child("arguments"))
	}
	return false
}

// isFixed reports whether an expression is made of literals and CONSTANTS alone.
func isFixed(expression *syntax.Node) bool {
	switch {
	case expression.Is("string"):
		for interpolation := range expression.Find("interpolation") {
			if !isFixed(interpolation.Child("expression")) {
				return false
			}
		}
		return true
	case expression.Is("identifier"):
		return constantName.MatchString(expression.Text)
	case expression.Is("augmented_assignment"):
		return isFixed(expression.Child("right"))
	case expression.Is("binary_operator"):
		return isFixed(expression.Child("left")) && isFixed(expression.Child("right"))
	case expression.Is("concatenated_string", "parenthesized_expression", "tuple", "argument_list"):
		return !slices.ContainsFunc(expression.Children, func(part *syntax.Node) bool { return !isFixed(part) })
	}
	return expression.Is("integer", "float")
}

var constantName = regexp.MustCompile(`^_?[A-Z][A-Z0-9_]+$`)

// alwaysFixed reports whether an expression is fixed, or is a variable that is only ever given fixed values.
func alwaysFixed(expression *syntax.Node) bool {
	values := origins(expression)
	if len(values) == 0 {
		return isFixed(expression)
	}
	return !slices.ContainsFunc(values, func(value *syntax.Node) bool { return !isFixed(value) })
}
