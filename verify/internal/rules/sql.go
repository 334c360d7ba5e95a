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
	sqlMethods = text.Words(`execute executemany executescript exec_driver_sql execute_fetchall raw text read_sql read_sql_query
		fetch fetchrow fetchval fetch_all fetch_one query exec run all get each prepare queryRawUnsafe executeRawUnsafe unsafe
		Query QueryRow QueryContext QueryRowContext Exec ExecContext Prepare PrepareContext Queryx QueryRowx MustExec Raw Get Select
		GetContext SelectContext any one many none oneOrNone manyOrNone`)
	// fragmentMethods take a part of a statement.
	fragmentMethods = text.Words(`whereRaw andWhereRaw orWhereRaw havingRaw orderByRaw joinRaw RawSQL Where Having`)
	sqlCondition    = regexp.MustCompile(`(?i)\w\s*([=<>]|like\b|in\s*\()`)
	sqlStatement    = regexp.MustCompile(`(?is)^([\s(]|--.*?(\n|\\n)|/\*.*?\*/)*(call\s+\w+\s*\(\W*|select\s.*\bfrom|with\s.*\bselect|(insert|replace)\s.*\binto|update\s.*\bset|delete\s+from|` +
		`(create|drop|alter|truncate)\s+(\w+\s+){0,3}(table|index|view|database|user))`)
	starColumns = regexp.MustCompile(`(?i)(exists\s*\(\s*)?\bselect\s+(distinct\s+)?(\w+\.)?\*(\s|\\n)+from\s+[^\s(]`)
)

// statement returns the argument that holds a call's SQL, or nil.
func (s Source) statement(call syntax.Call) *syntax.Node {
	if sqlMethods[call.Method] && (call.Name != "$"+call.Method || call.Method == "query" || call.Method == "execute") { // not the file's own run or get
		for _, argument := range call.Arguments()[:min(3, len(call.Arguments()))] {
			if sqlStatement.MatchString(s.literals(argument)) {
				return argument
			}
		}
	}
	return nil
}

var sqlFromStrings = Rule{
	ID: "sql-from-strings", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "SQL is built from strings",
	Fix:     "Pass the values as parameters, and take names of tables and columns from a fixed list",
	needs: []string{
		"where(|having(|raw(|rawsql|text(|call |select |select\n|insert |replace into|update |update\n|delete from|delete\n|create |drop |alter |truncate ",
		"where(|having(|raw(|execute(|executem|executes|query|.exec(|execcontext|mustexec|.raw(|sql|unsafe(|prepare|db.|database.|conn.|pool.|client.|tx.",
	},
	find: calls(func(s Source, call syntax.Call) bool {
		sql := s.statement(call)
		if first := call.Argument(0, ""); sql == nil && first.Class() != syntax.List && (fragmentMethods[call.Method] || strings.HasPrefix(call.Name, "sqlalchemy.") && call.Method == "text") {
			if words := s.literals(first); sqlCondition.MatchString(words) || words != "" && strings.HasSuffix(call.Method, "Raw") {
				sql = first
			}
		}
		if sql.Is("object") { // {text, values}
			sql = sql.At(0)
		}
		return sql != nil && s.isOpen(sql)
	}),
}

var selectStar = Rule{
	ID: "select-star", Check: task.Lint, Severity: task.SeverityWarning, Confidence: high,
	Message: "SELECT * fetches every column, and changes its meaning when the table does",
	Fix:     "Name the columns that are needed",
	find: nodes(syntax.String, func(_ Source, n *syntax.Node) bool {
		if !holdsAny(n.Text, "*") || n.Parent.Is("expression_statement") { // that is a docstring
			return false
		}
		return slices.ContainsFunc(starColumns.FindAllStringSubmatch(n.Text, -1), func(match []string) bool { return match[1] == "" })
	}),
}
