package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
)

var (
	declarationOnly = regexp.MustCompile(`@[\w.]*(abstract\w+|overload|singledispatch\w*|hookspec)\b`)
	interfaceClass  = regexp.MustCompile(`\b(Protocol|ABC|ABCMeta)\b`)
	// elision is what a model writes for code that it leaves out.
	elision = regexp.MustCompile(`(?i)^\W*(todo\W+)?(((add|put|write|insert) )?your (code|implementation|logic) (goes )?here|(implementation|code|logic) goes here|` +
		`(the )?(rest|remainder) of (the )?(code|file|function|class|implementation|methods)( (is|are|remains?|stays?|goes))? (unchanged|the same|as before|here|omitted)|` +
		`(\.\.\.|…) ?\(?(existing|previous|rest of (the )?)\s?code)\W*$`)
	toBeWritten = regexp.MustCompile(`(?i)^\W*(todo|fixme)\W*(implement( (this|me|it|later|the \w+))*|fill in|write (this|me|it))?\W*$|^\W*todo\W+implement\b`)
	saysToWrite = regexp.MustCompile(`(?i)^\W*(todo|fixme)\W*($|(implement|fill|write|add|finish|complete)\b)`)
	unwritten   = regexp.MustCompile(`(?i)^(raise NotImplementedError\b|(throw new \w*Error|panic)\(\s*["'\x60](todo|not (yet )?implemented|unimplemented|implement me))`)
	saysTodo    = regexp.MustCompile(`(?i)\btodo\b|implement me|not yet impl|implemented yet`)
)

var placeholder = Rule{
	ID: "placeholder", Check: task.Syntax, Severity: task.SeverityError, Confidence: high,
	Message: "a placeholder stands where code should be",
	Fix:     "Write the code, or remove what is not needed",
	find: either(nodes(syntax.Function, isStub), func(s Source) []*syntax.Node {
		return slices.DeleteFunc(slices.Clone(s.Comments), func(comment *syntax.Node) bool {
			return len(comment.Text) > 120 || !elision.MatchString(comment.Text) && (!s.IsNew || !toBeWritten.MatchString(comment.Text))
		})
	}),
}

// isStub reports whether a function has only a placeholder for a body. In code that people wrote, hooks, base classes
// and fall-backs for other systems are empty on purpose, so there it takes more to tell.
func isStub(s Source, function *syntax.Node) bool {
	body := function.Child("body")
	if body.Class() != syntax.Block || isDeclaration(function) {
		return false
	}
	statements := slices.DeleteFunc(slices.Clone(body.Children), isDocstring)
	only := ""
	if len(statements) == 1 {
		only = statements[0].Text
	}
	refuses := unwritten.MatchString(only)
	isEmpty := only == "pass" || only == "..." || len(statements) == 0
	if !refuses && !isEmpty {
		return false
	}
	isMarked := slices.ContainsFunc(slices.Concat(s.CommentsIn(function), body.Children), func(n *syntax.Node) bool { return saysToWrite.MatchString(n.Text) })
	if s.IsNew {
		return refuses || isMarked || s.Language == syntax.Python && only != ""
	}
	isFree := function.Is("function_definition", "function_declaration") && function.Within(syntax.Block) == s.Root
	name := function.Child("name").Source()
	isPublic := !strings.HasPrefix(name, "_") && !s.IsForSomeSystems()
	return isPublic && (isMarked || refuses && (saysTodo.MatchString(only) || isFree))
}

// isDeclaration reports whether the function is meant to have no body.
func isDeclaration(function *syntax.Node) bool {
	if function.Parent.Is("decorated_definition") && declarationOnly.MatchString(function.Parent.Text[:function.Start-function.Parent.Start]) {
		return true
	}
	return interfaceClass.MatchString(function.Enclosing("class_definition").Child("superclasses").Source())
}

func isDocstring(statement *syntax.Node) bool {
	return statement.Is("expression_statement") && statement.At(0).Class() == syntax.String
}
