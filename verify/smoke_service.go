package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/verify/internal/probe"
	"forge/verify/internal/survey"
)

// tryService boots a service and calls its operations.
func (r *Run) tryService(ctx context.Context, entry toolchain.Entry) (got result, _ error) {
	var routes []survey.Route
	for _, source := range r.scan().sources {
		routes = append(routes, source.routes...)
	}
	documents := r.documents()
	var seen probe.Result
	ended, err := r.withService(ctx, entry, func(target probe.Target) {
		target.Documents = append(slices.Clone(documents), documentOf(routes))
		seen = probe.Service(ctx, target)
	})
	if err != nil {
		return got, err
	}
	got.Commands = []task.CommandRun{{Command: entry.Shown}}
	if seen.Exited { // otherwise the code tells only of the signal that Forge stopped it with
		got.Commands[0].ExitCode = ended.ExitCode
	}
	if seen.Exited && !seen.Booted && explainsItself(ended) && !r.options.IsNew && r.options.Verify.Kind == "" {
		got.summary = entry.Shown + " runs"
		got.Notes = []string{entry.Shown + " can serve HTTP, but asks for arguments; commands.run in " + toolchain.ConfigFile + " can give them"}
		return got, nil
	}
	if ended.LimitHit != "" {
		seen.Failures = append(seen.Failures, probe.Failure{Rule: "limit", Message: "the service reached the sandbox's limit on " + ended.LimitHit})
	}
	log := ended.Stdout + "\n" + ended.Stderr
	for _, failure := range seen.Failures {
		finding := task.Fault(failure.Rule, entry.File, 1, failure.Message)
		// With several failures, the log does not tell which trace is whose.
		file, line, isLogged := entry.Locate(log)
		if route := declaration(routes, failure.Route); route != nil && (!isLogged || len(seen.Failures) > 1) {
			finding.File, finding.Line = route.File, route.Line
		} else if isLogged {
			finding.File, finding.Line = file, line
		}
		finding.Message += "\nThe service's log:\n" + r.project().WithoutCopies(toolchain.LogExcerpt(log))
		got.Findings = append(got.Findings, finding)
	}
	for _, route := range seen.Answered {
		got.evidence = append(got.evidence, task.RouteAnswered(route.Method, route.Path))
	}
	if len(seen.Refused) > 0 {
		got.Notes = append(got.Notes, "answered the probe's made-up input only with refusals: "+probe.Describe(seen.Refused))
	}
	if seen.Booted && !seen.Described && len(documents) == 0 {
		got.Notes = append(got.Notes, "there is no OpenAPI document, so only the routes that the source spells out were called, with made-up bodies")
	}
	got.summary = fmt.Sprintf("booted; %s to %s, no 5xx", text.Count(seen.Calls, "call"), text.Count(len(seen.Answered)+len(seen.Refused), "operation"))
	return got, nil
}

var (
	documentName = regexp.MustCompile(`(?i)^(openapi|swagger)\.(json|ya?ml)$`)
	placeholder  = regexp.MustCompile(`\{[^}]*\}`)
)

// documents returns the OpenAPI documents among the project's files.
func (r *Run) documents() (documents [][]byte) {
	for _, file := range r.files.judged(func(name string) bool { return documentName.MatchString(path.Base(name)) && !r.isForeign(name) }) {
		if source, err := r.files.Folder.Text(file.Path); err == nil {
			documents = append(documents, []byte(source))
		}
	}
	return documents
}

// documentOf describes the routes that the source declares, for a service that has no description.
func documentOf(routes []survey.Route) []byte {
	const withBody = `{"requestBody": {"content": {"application/json": {"schema":
		{"required": ["name", "title"], "properties": {"name": {}, "title": {}}}}}}}`
	paths := map[string]map[string]json.RawMessage{}
	for _, route := range routes {
		if paths[route.Path] == nil {
			paths[route.Path] = map[string]json.RawMessage{}
		}
		if paths[route.Path][route.Method] = json.RawMessage("{}"); strings.HasPrefix(route.Method, "P") {
			paths[route.Path][route.Method] = json.RawMessage(withBody)
		}
	}
	document, _ := json.Marshal(map[string]any{"paths": paths}) // its parts are valid
	return document
}

// declaration returns the route of the source that best ends an operation's path, since a router may add a prefix.
func declaration(routes []survey.Route, operation probe.Route) (best *survey.Route) {
	shape := func(path string) string { return strings.TrimSuffix(placeholder.ReplaceAllString(path, "{}"), "/") }
	for i, route := range routes {
		fits := route.Method == operation.Method && strings.HasSuffix(shape(operation.Path), shape(route.Path))
		if fits && (best == nil || len(shape(route.Path)) > len(shape(best.Path))) {
			best = &routes[i]
		}
	}
	return best
}
