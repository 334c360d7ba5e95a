// Package survey tells what a source file is for: a program, a server, a web application, and with which routes.
package survey

import (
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
