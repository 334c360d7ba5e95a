package verify

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/verify/internal/probe"
	"forge/verify/internal/survey"
)

// This file has what the project's files say of a service's operations.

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

// routes returns the operations that the source declares, at each path where they may be mounted.
func (r *Run) routes() []survey.Route {
	var declared []survey.Route
	for _, source := range r.scan().sources {
		declared = append(declared, source.routes...)
	}
	return survey.Mounted(declared)
}

// unreached returns the declared operations that were absent at each of their paths.
func unreached(routes []survey.Route, seen probe.Result) (absent []probe.Route) {
	isAbsent := func(route survey.Route) bool {
		return slices.Contains(seen.Absent, probe.Route{Method: route.Method, Path: route.Path})
	}
	settled := map[survey.Route]bool{}
	place := func(route survey.Route) survey.Route {
		return survey.Route{Method: route.Method, File: route.File, Line: route.Line}
	}
	for _, route := range routes {
		settled[place(route)] = settled[place(route)] || !isAbsent(route)
	}
	for _, route := range routes {
		if !settled[place(route)] {
			absent, settled[place(route)] = append(absent, probe.Route{Method: route.Method, Path: route.Path}), true
		}
	}
	return absent
}
