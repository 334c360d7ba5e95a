package twins

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var evaluators = map[syntax.Language]text.Set{
	syntax.Python:     text.Words(`eval exec`),
	syntax.JavaScript: text.Words(`eval Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script`),
}

var (
	codeWord = regexp.MustCompile(`(?i)expr|formula|code|calc|script|equation|comput|eval|math|command|cmd|condition|rule|annotation|source|statement`)
	dataWord = regexp.MustCompile(`(?i)json|literal|data|payload|config|setting|option|prefs|record|dict|list|tuple|array|items|tags|coord|responseText|^_?(parse|deseriali[sz]e)`)
)

func evaluate(s source, call syntax.Call) *sweep.Finding {
	if !evaluators[s.Language][call.Name] || len(call.Arguments()) == 0 {
		return nil
	}
	code := call.Arguments()[0]
	if call.Name == "Function" {
		code = call.Child("arguments").At(-1)
	}
	if !s.isNamed && origins.IsFixed(s.File, code) {
		return nil
	}
	data := s.dataIn(code)
	if call.Name != "eval" || len(call.Arguments()) > 1 || data == nil || !s.parsesData(call, data) {
		return sweep.Leave(call.Node, "%s runs code, and is not seen to be only reading data; parse the text, or look the action up in a table", call.Name)
	}
	if s.Language == syntax.JavaScript {
		return sweep.Change(call.Node, "eval became JSON.parse", rewrite.Replace(call.At(0), "JSON.parse"), rewrite.Replace(code, data.Text))
	}
	f := sweep.Change(call.Node, "eval became ast.literal_eval")
	s.redirect(f, call, "ast", "literal_eval")
	return f
}

// dataIn returns what is evaluated, without the brackets that JavaScript needs around an object. It returns nil if the source
// adds other code.
func (s source) dataIn(code *syntax.Node) *syntax.Node {
	read := pieces.Read(s.File, origins.Value(s.File, code))
	switch shape := pieces.Text(read.Pieces); {
	case shape == pieces.Hole && !read.HasLiteral():
		return code
	case shape == "("+pieces.Hole+")" && s.Language == syntax.JavaScript && code.Holds(read.Node):
		return pieces.Slots(read.Pieces)[0].Value
	}
	return nil
}

// parsesData reports whether the names around a call, or the use of its result, show that it reads a value.
func (s source) parsesData(call syntax.Call, data *syntax.Node) bool {
	target, function := purpose(call.Node)
	argument := strings.NewReplacer("decode", "", "encod", "").Replace(data.Text + " " + origins.Value(s.File, data).Text)
	if codeWord.MatchString(argument + " " + target + " " + strings.ReplaceAll(function, "decode", "")) {
		return false
	}
	result := call.Parent
	isCollection := result.Class() == syntax.Index && result.At(0) == call.Node || call.Role == "right" && (result.Class() == syntax.Loop || result.Is("for_in_clause"))
	declared := result.Child("type").Source()
	if result.Is("return_statement") {
		declared = call.Within(syntax.Function).Child("return_type").Source()
	}
	isWrapped := data != call.Arguments()[0]
	return !result.Is("expression_statement") && call.Role != "function" && (isCollection || isWrapped ||
		dataWord.MatchString(origins.LastWord(data)+" "+data.Text[:strings.IndexAny(data.Text+".", ".[(")]+" "+target+" "+declared) || dataWord.MatchString(function))
}
