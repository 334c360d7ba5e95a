// Package survey tells what a source file is for: a program, a server, a web application, and with which routes.
package survey

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
)

var (
	asgiMakers = text.Words(`fastapi.FastAPI starlette.applications.Starlette litestar.Litestar quart.Quart`)
	wsgiMakers = text.Words(`flask.Flask`)
	servers    = text.Words(`uvicorn.run aiohttp.web.run_app wsgiref.simple_server.make_server bottle.run socketserver.TCPServer
		socketserver.ThreadingTCPServer http.server.HTTPServer http.server.ThreadingHTTPServer django.core.management.execute_from_command_line
		net/http.Serve @hono/node-server.serve`)
	goServer = regexp.MustCompile(`(gin|echo|fiber)\b.*\.(Run|Start|Listen)$|^net/http\.Server\(\)\.Serve$`)
)

// Describe fills in what a file's tree tells of it, and returns the routes that it declares.
func Describe(file *syntax.File, source *toolchain.Source) []Route {
	source.IsProgram = isProgram(file)
	for _, imported := range file.Imports {
		imported.Module = strings.Clone(imported.Module) // or it would keep the whole text in memory
		source.Imports = append(source.Imports, imported)
	}
	for _, call := range file.Calls {
		if asgiMakers[call.Name] && source.ASGI == "" {
			source.ASGI = application(call)
		} else if wsgiMakers[call.Name] && source.WSGI == "" {
			source.WSGI = application(call)
		}
		source.Serves = source.Serves || source.ASGI+source.WSGI != "" || listens(file, call)
	}
	if source.IsTest {
		return nil
	}
	return routes(file)
}

func isProgram(file *syntax.File) bool {
	switch file.Language {
	case syntax.Go:
		return file.Root.At(0).At(0).Source() == "main"
	case syntax.Python:
		return slices.ContainsFunc(file.Root.Children, func(n *syntax.Node) bool { return strings.HasPrefix(n.Child("condition").Source(), "__name__") })
	}
	return strings.HasPrefix(file.Source, "#!") || strings.Contains(file.Source, "process.argv")
}

func listens(file *syntax.File, call syntax.Call) bool {
	switch {
	case file.Language == syntax.JavaScript && call.Method == "listen":
		return call.Receiver() != nil
	case file.Language == syntax.Go && (call.Method == "Run" || call.Method == "Start" || call.Method == "Listen" || call.Method == "Serve"):
		return servers[call.Name] || goServer.MatchString(call.Name)
	}
	return servers[call.Name] || call.Method == "ListenAndServe"
}

// application returns the module's variable that holds a new application, or the function that makes one, or "".
func application(maker syntax.Call) string {
	function := maker.Within(syntax.Function)
	if function == nil {
		return strings.Clone(maker.Parent.Child("left").Source())
	}
	for _, parameter := range function.Child("parameters").Parts() {
		if parameter.Child("value") == nil {
			return ""
		}
	}
	if function.Within(syntax.Block).Is("module") && strings.Contains(function.Child("name").Source(), "app") {
		return function.Child("name").Source() + "()"
	}
	return ""
}

// Route is an operation that the source declares, with its path as OpenAPI writes it.
type Route struct {
	Method, Path string
	File         string
	Line         int
}

var (
	routePattern = regexp.MustCompile(`^(?:(GET|POST|PUT|PATCH|DELETE) +)?(/[\w./:<>{}$-]*)$`)
	parameter    = regexp.MustCompile(`<(?:\w+:)?(\w+)>|\{(\w+)[^}]*\}|:(\w+)`)
	verbs        = text.Words(`GET POST PUT PATCH DELETE`)
	registrars   = text.Words(`route Handle HandleFunc`)
)

func routes(file *syntax.File) (found []Route) {
	for _, call := range file.Calls {
		method := strings.ToUpper(call.Method)
		isDeclared := call.Parent.Is("decorator") || file.Language != syntax.Python && len(call.Arguments()) > 1 && call.Argument(1, "").Class() != syntax.List
		if !isDeclared || !verbs[method] && !registrars[call.Method] {
			continue
		}
		match := routePattern.FindStringSubmatch(syntax.Unquoted(call.Argument(0, "path")))
		if match == nil {
			continue
		}
		methods := []string{method}
		if listed := call.Argument(-1, "methods"); listed != nil {
			methods = strings.FieldsFunc(strings.ToUpper(listed.Text), func(r rune) bool { return r < 'A' || r > 'Z' })
		} else if match[1] != "" {
			methods[0] = strings.Clone(match[1])
		} else if !verbs[method] {
			methods[0] = http.MethodGet
		}
		for _, method := range methods {
			found = append(found, Route{method, parameter.ReplaceAllString(strings.TrimSuffix(match[2], "{$}"), "{$1$2$3}"), file.Path, call.Line})
		}
	}
	return found
}
