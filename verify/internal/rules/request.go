package rules

import (
	"regexp"
	"slices"

	"forge/internal/syntax"
)

// This file tells what is a request's data.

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
		if s.isTame(n) || n.Class() == syntax.Invocation && escaper.MatchString(s.Call(n).Method) {
			return false
		}
		found = found || s.isRequestData(n)
		return true
	})
	return found && (guard == nil || !slices.ContainsFunc(variables, func(variable *syntax.Node) bool {
		return s.isChecked(variable, expression, func(test, occurrence *syntax.Node) bool { return guard.MatchString(test.Text) || isListed(occurrence) })
	}))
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
		function := b.Site.Within(syntax.Function)
		if s.Language == syntax.Go { // a body is decoded into a variable
			return holdsAny(function.Source(), ".Body).Decode(&"+n.Text+")", "BindJSON(&"+n.Text+")", ".Bind(&"+n.Text+")")
		}
		return b.Way == syntax.Parameter && !holdsAny(b.Site.Text, "Dep", "self", "equest", "Session", "Settings") && isRoute(function, n.Text)
	})
}

// isRoute reports whether a function is a Python route that takes the named parameter as text.
func isRoute(function *syntax.Node, parameter string) bool {
	return function != nil && function.Parent.Is("decorated_definition") && slices.ContainsFunc(function.Parent.Children, func(n *syntax.Node) bool {
		return n.Is("decorator") && routeDecorator.MatchString(n.Text) && !holdsAny(n.Text, "<int:"+parameter+">", "<uuid:"+parameter+">")
	})
}
