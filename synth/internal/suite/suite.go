// Package suite is the one set of tests that every service is given. They speak HTTP, so the same requests must get the
// same answers from each stack, which only supplies a Dialect and the helpers that the tests call.
package suite

import (
	"bytes"
	"encoding/json"
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
)

// Expected values that stand for others.
const (
	now     = "<now>"
	absent  = "<absent>"
	anyText = "<text>"
)

// Suite is a service's tests.
type Suite struct {
	service *rest.Service
	Files   []*File
}

// File is the tests of an entity, of login, or of the service as a whole.
type File struct {
	// Name is in snake_case, and differs from the others'. Entity is empty for the whole service.
	Name, Entity, About string
	Tests               []Test
	body                object
}

// Test is one of a file's.
type Test struct {
	// Name is in snake_case.
	Name  string
	steps []call
	shows []blueprint.Need
}

// New works out the tests of a service.
func New(s *rest.Service) *Suite {
	all := &Suite{service: s, Files: []*File{serviceFile(s)}}
	names := render.Scope{}
	for _, t := range s.Tables {
		if s.IsAccount(t.Entity) {
			all.Files = append(all.Files, loginFile(s))
		} else {
			all.Files = append(all.Files, entityFile(s, t, names.Take(t.Plural, "service auth stack support", "_rows")))
		}
	}
	return all
}

// add keeps a test if it has any step but those that set it up.
func (f *File) add(name string, setup []call, steps []call, shows ...blueprint.Need) {
	if len(steps) > 0 {
		f.Tests = append(f.Tests, Test{name, slices.Concat(setup, steps), shows})
	}
}

// Samples returns, as JSON, the rows that the tests store, by their entities' plurals.
func (s *Suite) Samples() []byte {
	rows := map[string]any{}
	for _, t := range s.service.Tables {
		rows[t.Plural] = t.Rows
	}
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(render.JSON(rows)), "", "  ") // it was just encoded
	return append(text.Bytes(), '\n')
}

// Origin is the one that the tests' service admits, unless it has some by default.
func (*Suite) Origin() string { return allowedOrigin }

func send(method, path string, content ...any) call {
	return call{"api.send", append([]any{method, path}, content...)}
}

// answers asserts a status and, if one is given, that the reply has all that is in the expected value.
func answers(request call, status int, expected ...any) call {
	return call{"assert_reply", append([]any{request, status}, expected...)}
}

// refuses asserts that a request is refused as bad input, for exactly these fields or parameters.
func refuses(request call, names ...string) call {
	arguments := []any{request}
	for _, name := range slices.Sorted(slices.Values(names)) {
		arguments = append(arguments, name)
	}
	return call{"assert_refused", arguments}
}

func matches(actual, expected any) call { return call{"assert_match", []any{actual, expected}} }

func counts(query string, expected int) call {
	return matches(call{"api.count", []any{query}}, expected)
}

func api(name string, arguments ...any) call { return call{"api." + name, arguments} }

func steps(calls ...call) []call { return calls }

// valid returns the file's valid body, with changes.
func valid(changes object) body { return body{changes} }
