package rules

import (
	"regexp"
	"slices"

	"forge/internal/syntax"
)

var (
	sqlCall = regexp.MustCompile(`\.(execute|executemany|executescript|exec_driver_sql|execute_fetchall|raw|read_sql|read_sql_query)$|^sqlalchemy\.(sql\.)?text$`)
	sqlText = regexp.MustCompile(`(?i)["'\s](select|insert|update|delete|replace|create|alter|drop|where|order by|pragma)\s`)
)

var sqlFromStrings = Rule{
	ID:      "sql-from-strings",
	Message: "SQL is built from strings; pass the values as parameters",
	find: calls(func(call syntax.Call) bool {
		if !sqlCall.MatchString(call.Name) {
			return false
		}
		values := origins(call.Argument(0, "sql"))
		return slices.ContainsFunc(values, isBuilt) &&
			slices.ContainsFunc(values, func(value *syntax.Node) bool { return sqlText.MatchString(value.Source()) })
	}),
}

var (
	alwaysShell = []string{"os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell"}
	maybeShell  = []string{"subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen"}
)

var shellFromStrings = Rule{
	ID:      "shell-from-strings",
	Message: "a shell command is built from values; pass a list of arguments, with no shell",
	find: calls(func(call syntax.Call) bool {
		usesShell := oneOf(call.Name, alwaysShell...) || oneOf(call.Name, maybeShell...) && call.Argument(-1, "shell").Is("true")
		return usesShell && !alwaysFixed(call.Argument(0, "args"))
	}),
}

var dynamicCode = Rule{
	ID:      "eval",
	Message: "text is run as code; parse it instead, for example with json or ast.literal_eval",
	find: calls(func(call syntax.Call) bool {
		return oneOf(call.Name, "eval", "exec") && !alwaysFixed(call.Argument(0, "source"))
	}),
}
