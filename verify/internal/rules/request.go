package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// This file has the rules on where a request's data may go.

var (
	requestWords = []string{"req.|= req|request|ctx|app.|router|route(|api.|bp.|location.|document.|searchparams|gin.|echo.|fiber."}
	requestData  = regexp.MustCompile(`(?:^|[$.])(?:req|request|Request\(\)|ctx)\.` +
		`(?:args|form|values|files|json|get_json|data|cookies|headers|GET|POST|FILES|query_params|path_params|match_info|query|params|body|url|originalUrl|path` +
		`|URL\.(?:Path|RawQuery|Query)|FormValue|PostFormValue|PathValue|Form|PostForm|Header|RequestURI)(?:\(\))?$` +
		`|(?:gin\.Context|echo\.Context|fiber\.Ctx)\(\)\.(?:Param|Params|Query|QueryParam|DefaultQuery|PostForm|FormValue)\(\)$` +
		`|/(?:mux\.Vars|chi\.URLParam)\(\)$|^(?:document\.)?location\.(?:hash|search|href)$|^document\.(?:URL|referrer)$|^URLSearchParams\(\)$|\.searchParams$`)
	routeDecorator = regexp.MustCompile(`^@[\w.]+\.(route|api_route|get|post|put|patch|delete)\(\s*(path=)?["'](/|["'])`)
)

// fromRequest reports whether an expression holds a request's data that was not escaped, and that no test matching
// guard has seen.
func (s Source) fromRequest(expression *syntax.Node, guard *regexp.Regexp) (found bool) {
	variables := s.origins(expression, func(n *syntax.Node, _ bool) bool {
		if s.isTame(n) {
			return false
		}
		found = found || s.isRequestData(n)
		return true
	})
	return found && !slices.ContainsFunc(variables, func(variable *syntax.Node) bool {
		use := *variable
		use.Start = max(use.Start, expression.Start) // a test of the variable counts up to the place of its harm
		return guard != nil && s.isChecked(&use, guard)
	})
}

func (s Source) isRequestData(n *syntax.Node) bool {
	if class := n.Class(); class != syntax.Name && class != syntax.Member && class != syntax.Invocation {
		return false
	}
	if requestData.MatchString(s.Resolve(n)) {
		return true
	}
	// Flask and FastAPI hand the request's data to a route as its parameters.
	return slices.ContainsFunc(s.Bindings(n), func(b syntax.Binding) bool {
		isText := b.Type == nil || holdsAny(b.Type.Text, "str", "UploadFile")
		return b.Way == syntax.Parameter && isText && !holdsAny(b.Site.Text, "Depends", "self", "request") && isRoute(b.Site.Within(syntax.Function), n.Text)
	})
}

// isRoute reports whether a function is a Python route that takes the named parameter as text.
func isRoute(function *syntax.Node, parameter string) bool {
	return function != nil && function.Parent.Is("decorated_definition") && slices.ContainsFunc(function.Parent.Children, func(n *syntax.Node) bool {
		return n.Is("decorator") && routeDecorator.MatchString(n.Text) && !holdsAny(n.Text, "<int:"+parameter+">", "<uuid:"+parameter+">")
	})
}

var (
	// pathSinks gives the position of the path among a function's arguments.
	pathSinks = func() map[string]int {
		sinks := map[string]int{"net/http.ServeFile": 2}
		for name := range text.Words(`open io.open os.remove os.unlink os.rmdir os.listdir os.makedirs shutil.rmtree shutil.copy shutil.move
			aiofiles.open flask.send_file fastapi.responses.FileResponse starlette.responses.FileResponse
			os.Open os.OpenFile os.ReadFile os.WriteFile os.Create os.Remove os.RemoveAll os.ReadDir os.MkdirAll io/ioutil.ReadFile io/ioutil.WriteFile`) {
			sinks[name] = 0
		}
		return sinks
	}()
	pathMethods = text.Words(`read_text read_bytes write_text write_bytes unlink open`)
	nodeFiles   = regexp.MustCompile(`^fs(-extra|[./]promises)?\.(readFile|writeFile|appendFile|create(Read|Write)Stream|unlink|rm|readdir|open|mkdir)(Sync)?$`)
	pathGuard   = regexp.MustCompile(`(?i)starts_?with|HasPrefix|relative|IsLocal|ValidPath|commonpath|parents?\b|["']\.\.|valid|safe|allow|inside|within`)
)

var pathFromRequest = Rule{
	ID: "path-from-request", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "a request's data chooses a file's path",
	Fix:     "Keep only the base name, or resolve the path and check that it stays inside its folder",
	needs:   requestWords,
	find: calls(func(s Source, call syntax.Call) bool {
		position, isSink := pathSinks[call.Name]
		switch {
		case isSink:
		case s.Language == syntax.Python && pathMethods[call.Method]:
			return !s.isModule(call.Receiver()) && s.fromRequest(call.Receiver(), pathGuard)
		case call.Method == "save" && s.Language == syntax.Python:
			isSink = strings.Contains(call.Argument(0, "").Source(), "filename") || strings.Contains(call.Name, "files")
		case call.Method == "sendFile" || call.Method == "download":
			isSink = call.Argument(-1, "root") == nil
		default:
			isSink = strings.HasPrefix(call.Name, "fs") && nodeFiles.MatchString(call.Name)
		}
		return isSink && s.fromRequest(call.Argument(position, "path"), pathGuard)
	}),
}

var (
	// htmlSinks take whatever they get as HTML.
	htmlSinks = text.Words(`HTMLResponse render_template_string Markup mark_safe insertAdjacentHTML`)
	// writers give HTML only if the text looks like it.
	writers = text.Words(`send write end html make_response Response HttpResponse Fprintf Fprint Fprintln Write WriteString HTML`)
	markup  = regexp.MustCompile(`(?i)</?(html|body|h[1-6]|p|div|span|a|b|i|li|ul|td|tr|br|em|strong|script|img|input|title|pre|form)[\s>/]`)
)

var htmlFromRequest = Rule{
	ID: "html-from-request", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "a request's data goes into HTML unescaped",
	Fix:     "Escape it, render it through a template, or set it as text",
	needs:   requestWords,
	find: either(calls(writesRequestAsHTML), returnsRequestAsHTML, nodes(syntax.Assignment, func(s Source, n *syntax.Node) bool {
		property := lastWord(n.At(0))
		return (property == "innerHTML" || property == "outerHTML") && s.fromRequest(n.At(-1), nil)
	}), nodes(syntax.Pair, func(s Source, n *syntax.Node) bool {
		return n.At(0).Source() == "__html" && s.fromRequest(n.At(-1), nil)
	})),
}

func writesRequestAsHTML(s Source, call syntax.Call) bool {
	always := htmlSinks[call.Method] || call.Name == "document.write" || call.Name == "html/template.HTML"
	if !always && !writers[call.Method] {
		return false
	}
	arguments := call.Arguments()
	if call.Method == "render_template_string" { // the further ones are escaped by the template
		arguments = arguments[:min(1, len(arguments))]
	}
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(n *syntax.Node) bool { return n.Class() == syntax.List })
	isHTML := func(n *syntax.Node) bool { return markup.MatchString(s.literals(n)) }
	return slices.ContainsFunc(arguments, func(n *syntax.Node) bool { return s.fromRequest(n, nil) }) && (always || slices.ContainsFunc(arguments, isHTML))
}

func returnsRequestAsHTML(s Source) (found []*syntax.Node) {
	for _, function := range s.All(syntax.Function) {
		if !isRoute(function, "") {
			continue
		}
		for statement := range function.Find("return_statement") {
			if value := statement.At(0); value.Class() != syntax.List && markup.MatchString(s.literals(value)) && s.fromRequest(value, nil) {
				found = append(found, statement)
			}
		}
	}
	return found
}
