package rules

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
)

var (
	declarationOnly = regexp.MustCompile(`@[\w.]*(abstract\w+|overload)\b`)
	interfaceClass  = regexp.MustCompile(`\b(Protocol|ABC|ABCMeta)\b`)
	notWrittenYet   = regexp.MustCompile(`(?i)\b(todo|fixme)\b\W*(implement|add code|fill in)|your code (goes )?here|` +
		`\b(rest|remainder) of (the )?(code|file|function|class)\b.*\b(unchanged|same|here|omitted)|\.\.\. ?existing code`)
)

var emptyFunction = Rule{
	ID:      "placeholder",
	Message: "the function has a placeholder for a body; write it or remove it",
	find: func(file *syntax.Python) (found []*syntax.Node) {
		for function := range file.Root.Find("function_definition") {
			if isPlaceholder(function.Child("body")) && !isDeclaration(function) {
				found = append(found, function)
			}
		}
		return found
	},
}

func isPlaceholder(body *syntax.Node) bool {
	if body == nil {
		return false
	}
	placeholders := 0
	for _, statement := range body.Children {
		switch {
		case statement.Is("pass_statement"), statement.Text == "...", strings.HasPrefix(statement.Text, "raise NotImplementedError"):
			placeholders++
		case !statement.Is("expression_statement") || len(statement.Children) != 1 || !statement.Children[0].Is("string"):
			return false
		}
	}
	return placeholders > 0
}

// isDeclaration reports whether the function is meant to have no body.
func isDeclaration(function *syntax.Node) bool {
	if function.Parent.Is("decorated_definition") && declarationOnly.MatchString(function.Parent.Text) {
		return true
	}
	return interfaceClass.MatchString(function.Enclosing("class_definition").Child("superclasses").Source())
}

var placeholderComment = Rule{
	ID:      "placeholder",
	Message: "a comment stands where code should be",
	find: func(file *syntax.Python) (found []*syntax.Node) {
		for _, comment := range file.Comments {
			if notWrittenYet.MatchString(comment.Text) {
				found = append(found, comment)
			}
		}
		return found
	},
}
