package rules

import (
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var evaluators = map[syntax.Language]text.Set{
	syntax.Python:     text.Words(`eval exec`),
	syntax.JavaScript: text.Words(`eval Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script`),
}

var dynamicCode = Rule{
	ID: "eval", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "text that is not fixed in the source is run as code",
	Fix:     "Parse it as data, for example as JSON, or look the action up in a table",
	needs:   []string{"eval(|eval (|exec(|exec (|= eval|= exec|eval as|exec as|function(|function (|vm\"|vm'"},
	find: calls(func(s Source, call syntax.Call) bool {
		if !evaluators[s.Language][call.Name] {
			return false
		}
		if call.Name == "Function" {
			return s.isOpen(call.Child("arguments").At(-1))
		}
		return s.isOpen(call.Argument(0, "source"))
	}),
}
