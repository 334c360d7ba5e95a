package rules

import (
	"cmp"

	"forge/internal/syntax"
	"forge/internal/task"
)

const defaultMaxComplexity = 15

var highComplexity = Rule{
	ID: "high-complexity", Check: task.Lint, Severity: task.SeverityWarning, Confidence: high,
	Message: "the function has too many branches to follow or to test",
	Fix:     "Move a part into a function of its own, or replace branches with a table",
	find: nodes(syntax.Function, func(s Source, function *syntax.Node) bool {
		return 1+decisions(function.Child("body")) > cmp.Or(s.MaxComplexity, defaultMaxComplexity)
	}),
}

// decisions counts branches, loops and handlers, and each switch once. An inner function has its own count.
func decisions(n *syntax.Node) (count int) {
	switch n.Class() {
	case syntax.Function:
		return 0
	case syntax.Branch, syntax.Loop, syntax.Choice:
		count++
	default:
		if n.Is("except_clause", "catch_clause", "match_statement", "switch_statement", "expression_switch_statement", "type_switch_statement", "select_statement") {
			count++
		}
	}
	for _, part := range n.Parts() {
		count += decisions(part)
	}
	return count
}
