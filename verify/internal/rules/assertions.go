package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var (
	asserts = regexp.MustCompile(`(?i:assert|expect|should|raises|warns|require\.|snapshot|equal|panic)|` +
		`(\b|_)([fF]ail|[vV]erify|[cC]heck|[mM]ust|[cC]ompare|[sS]kip)(f?$|[_A-Z.])|(get|find)(All)?By[A-Z]\w*(Text|Role|Id)|waitFor`)
	// reporters are the methods of a test's own handle that cannot fail it.
	reporters   = text.Words(`Log Logf Parallel Helper Cleanup TempDir Setenv Chdir Context Name Run addCleanup subTest diagnostic comment`)
	testDefiner = regexp.MustCompile(`^(it|test)(\.(only|concurrent|serial))?$`)
)

var testWithoutAssertion = Rule{
	ID: "test-without-assertion", Check: task.Lint, Severity: task.SeverityWarning, Confidence: medium,
	Message: "the test asserts nothing, so only a crash can fail it",
	Fix:     "Assert on the result, or on the effect",
	inTests: true,
	find: nodes(syntax.Function, func(s Source, function *syntax.Node) bool {
		return s.isTestCase(function) && !s.canFail(function, 2)
	}),
}

func (s Source) isTestCase(function *syntax.Node) bool {
	name := function.Child("name").Source()
	switch s.Language {
	case syntax.Python:
		isMarked := function.Parent.Is("decorated_definition") && holdsAny(function.Parent.Text[:function.Start-function.Parent.Start], "fixture", "skip", "fail", "raises")
		return strings.HasPrefix(name, "test") && function.Within(syntax.Function) == nil && !isMarked
	case syntax.Go:
		return strings.HasPrefix(name, "Test") && strings.Contains(function.Child("parameters").Source(), "testing.T")
	}
	return function.Parent.Is("arguments") && testDefiner.MatchString(function.Parent.Parent.Child("function").Source())
}

// canFail reports whether a function asserts, or calls something that may. It looks into helpers down to a depth.
func (s Source) canFail(function *syntax.Node, depth int) bool {
	body := function.Child("body")
	if body.Has("assert_statement", "raise_statement", "throw_statement") {
		return true
	}
	handle := ""
	if first := function.Child("parameters").At(0); s.Language != syntax.Python || first.Source() == "self" {
		handle = firstWord.FindString(first.Source() + function.Child("parameter").Source())
	}
	return holdsAny(body.Source(), ".should", ">>> ") || slices.ContainsFunc(s.CallsIn(body), func(call syntax.Call) bool {
		callee := call.At(0)
		if helper := s.Bindings(callee); len(helper) > 0 && helper[0].Value.Class() == syntax.Function && depth > 0 && s.canFail(helper[0].Value, depth-1) {
			return true
		}
		usesHandle := call.Receiver().Source() == handle && !reporters[call.Method] || callee.Source() == handle ||
			slices.ContainsFunc(call.Arguments(), func(argument *syntax.Node) bool { return argument.Text == handle })
		// A subtest's body is in sight, unless it is given by name.
		delegates := call.Method == "Run" && call.Argument(1, "").Class() != syntax.Function
		return handle != "" && usesHandle || delegates || asserts.MatchString(call.Name) || asserts.MatchString(lastWord(callee))
	})
}

var firstWord = regexp.MustCompile(`^\w+`)
