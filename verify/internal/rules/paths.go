package rules

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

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
