package rules

import (
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
)

var (
	catchesAll = regexp.MustCompile(`^except\s*(:|\(?\s*(Base)?Exception\b)`)
	failedCall = regexp.MustCompile(`^\w*(err|Err) != nil$`)
	cleansUp   = regexp.MustCompile(`(?i)^_*(a?close|clean_?up|unlink|remove|rm(tree|dir)?|kill|terminate|destroy|dispose|abort|cancel|shutdown|stop|disconnect|rollback|flush|release|tear_?down|del|a?exit)(sync)?_*$`)
)

var swallowedError = Rule{
	ID: "swallowed-error", Check: task.Lint, Severity: task.SeverityError, Confidence: high,
	Message: "every error here is dropped without a word",
	Fix:     "Handle it, log it, catch a narrower one, or say in a comment why it does not matter",
	find: func(s Source) (found []*syntax.Node) {
		for handler := range s.Root.Find("except_clause", "catch_clause", "if_statement", "call_expression") {
			attempt, dropped := s.dropsErrors(handler)
			if dropped && !s.isCleanUp(attempt) && !s.isExplained(handler) {
				found = append(found, handler)
			}
		}
		return found
	},
}

// isCleanUp reports whether code only lets go of things. Nothing more can be done about a failure in that.
func (s Source) isCleanUp(attempt *syntax.Node) bool {
	calls := slices.DeleteFunc(slices.Clone(s.CallsIn(attempt)), func(call syntax.Call) bool {
		return !attempt.Holds(call.Node) || call.Parent.Is("arguments", "argument_list")
	})
	return cleansUp.MatchString(attempt.Within(syntax.Function).Child("name").Source()) ||
		len(calls) > 0 && !slices.ContainsFunc(calls, func(call syntax.Call) bool { return !cleansUp.MatchString(call.Method) })
}

// dropsErrors reports whether a node takes any error and does nothing, and returns the code whose error it takes.
func (s Source) dropsErrors(n *syntax.Node) (attempt *syntax.Node, dropped bool) {
	switch n.Kind {
	case "except_clause":
		hasElse := slices.ContainsFunc(n.Parent.Children, func(clause *syntax.Node) bool { return clause.Is("else_clause") })
		return n.Parent.Child("body"), doesNothing(n.At(-1)) && catchesAll.MatchString(n.Text) && !hasElse && !isAttempt(n.Parent)
	case "catch_clause":
		return n.Parent.Child("body"), doesNothing(n.Child("body")) && !isAttempt(n.Parent)
	case "if_statement":
		isCheck := s.Language == syntax.Go && n.Child("alternative") == nil && len(n.Child("consequence").Parts()) == 0
		return n.Child("initializer"), isCheck && failedCall.MatchString(n.Child("condition").Source())
	}
	callee := n.Child("function")
	isUnused := n.Parent.Is("expression_statement") || n.Parent.Is("await_expression") && n.Parent.Parent.Is("expression_statement")
	return callee, isUnused && lastWord(callee) == "catch" && callee.At(0).Class() == syntax.Invocation &&
		doesNothing(n.Child("arguments").At(0).Child("body"))
}

func doesNothing(block *syntax.Node) bool {
	return block.Class() == syntax.Block && !slices.ContainsFunc(block.Children, func(statement *syntax.Node) bool {
		return !statement.Is("pass_statement", "continue_statement") && statement.Text != "..."
	})
}

// isAttempt reports whether a try block returns on success and has code after it, which is then what handles the error.
func isAttempt(try *syntax.Node) bool {
	return try.Child("body").At(-1).Is("return_statement") && try.Parent.At(-1) != try
}

// dismissal tells a comment on the error from one on the code.
var dismissal = regexp.MustCompile(`(?i)ignor|best.effort|optional|fail|error|might|may `)

var toolComment = regexp.MustCompile(`^\W*(noqa|nosec|pylint|type:|pragma|eslint|nolint|forge:|TODO|FIXME)`)

// isExplained reports whether a comment in a handler, at the end of it, or just above its statement, gives a reason.
func (s Source) isExplained(handler *syntax.Node) bool {
	statement := handler
	if handler.Is("except_clause", "catch_clause") {
		statement = handler.Parent
	}
	above := slices.DeleteFunc(slices.Clone(s.Comments), func(comment *syntax.Node) bool {
		return comment.Line != statement.Line-1 || !dismissal.MatchString(comment.Text)
	})
	return slices.ContainsFunc(append(above, s.CommentsIn(handler)...), func(comment *syntax.Node) bool { return !toolComment.MatchString(comment.Text) })
}
