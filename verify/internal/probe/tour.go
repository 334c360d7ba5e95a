package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// hugeNumber is past 64 bits, which a database driver may not take.
const hugeNumber = "99999999999999999999999"

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// row is a JSON object that the service returned.
type row = map[string]any

// tour visits every operation: it creates rows, those referred to first, then reads, changes and deletes them.
type tour struct {
	*session
	doc    document
	rows   map[string]row // by collection path; nil where none could be made
	order  []string       // collections, in the order that their rows were made
	serial int
}

func newTour(s *session, doc document) *tour {
	return &tour{session: s, doc: doc, rows: map[string]row{}}
}

func (t *tour) run(ctx context.Context) {
	paths := slices.Sorted(maps.Keys(t.doc.Paths))
	t.logIn(ctx, paths)
	for _, path := range paths {
		if logoutPath.MatchString(path) {
			defer t.create(ctx, path)
		} else {
			t.create(ctx, path)
		}
	}
	for _, path := range paths {
		item := t.doc.Paths[path]
		t.visit(ctx, Route{http.MethodGet, path}, item.Get)
		t.visit(ctx, Route{http.MethodPut, path}, item.Put)
		t.visit(ctx, Route{http.MethodPatch, path}, item.Patch)
	}
	// A row goes before those that it refers to.
	slices.SortStableFunc(paths, func(a, b string) int {
		return slices.Index(t.order, collectionOf(b)) - slices.Index(t.order, collectionOf(a))
	})
	for _, path := range paths {
		t.visit(ctx, Route{http.MethodDelete, path}, t.doc.Paths[path].Delete)
	}
}

// create posts to a path once, and returns the row that came back.
func (t *tour) create(ctx context.Context, path string) row {
	post := t.doc.Paths[path].Post
	if made, tried := t.rows[path]; tried || post == nil {
		return made
	}
	t.rows[path] = nil // a cycle of references ends here
	decoder := json.NewDecoder(bytes.NewReader(t.visit(ctx, Route{http.MethodPost, path}, post)))
	decoder.UseNumber()
	var made row
	_ = decoder.Decode(&made) // a reply that is no object leaves no row
	t.rows[path], t.order = made, append(t.order, path)
	return made
}

// visit calls an operation with good input and then with bad, and returns the reply to the good.
func (t *tour) visit(ctx context.Context, route Route, op *operation) []byte {
	if op == nil {
		return nil
	}
	parameters := t.doc.parameters(route, op)
	existing := t.rows[collectionOf(route.Path)]
	address := t.doc.prefix() + t.fillPath(route.Path, parameters, existing)
	required := t.query(parameters, func(p parameter) (any, bool) { return t.doc.sample(p.Schema, 0, 0), p.Required })

	var body row
	var good []byte
	if s := t.doc.body(op); s != nil {
		body = t.body(ctx, s, existing)
		if good = encode(body); t.doc.concrete(s).typeName() == "array" {
			good, _ = json.Marshal(t.doc.sample(s, 0, 0)) // it holds only what JSON gave, and finite numbers
		}
	}
	reply, _ := t.call(ctx, route, address+required, good)

	for _, bad := range badBodies(body) {
		t.call(ctx, route, address+required, bad)
	}
	if placeholder.MatchString(route.Path) {
		for _, absent := range []string{hugeNumber, "987654", "none"} {
			t.call(ctx, route, t.doc.prefix()+placeholder.ReplaceAllString(route.Path, absent)+required, good)
		}
	}
	if all := t.query(parameters, func(p parameter) (any, bool) { return t.doc.sample(p.Schema, 0, 0), true }); all != "" {
		t.call(ctx, route, address+all, good)
		for _, extreme := range []string{hugeNumber, "0"} {
			t.call(ctx, route, address+t.query(parameters, func(parameter) (any, bool) { return extreme, true }), good)
		}
	}
	return reply
}

// body makes a valid request body: the required properties, taken from the existing row if there is one.
func (t *tour) body(ctx context.Context, s *schema, existing row) row {
	s = t.doc.concrete(s)
	body := row{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		property := s.Properties[name]
		if value, known := existing[name]; known {
			body[name] = value
		} else if slices.Contains(s.Required, name) {
			body[name] = t.value(ctx, property)
		}
	}
	return body
}

func (t *tour) value(ctx context.Context, s *schema) any {
	for _, candidate := range []*schema{s, t.doc.concrete(s)} {
		if candidate != nil && candidate.References != nil {
			if value, ok := t.create(ctx, candidate.References.Path)[candidate.References.Field]; ok {
				return value
			}
		}
	}
	t.serial++
	return t.doc.sample(s, t.serial, 0)
}

// badBodies returns bodies that a service must refuse, or bear, without a 5xx.
func badBodies(good row) [][]byte {
	if good == nil {
		return nil
	}
	bad := [][]byte{[]byte(`{"broken`), []byte(`[]`), []byte(`{}`)}
	for _, value := range []any{nil, []any{row{}}, "", 0, -1} {
		body := row{}
		for name := range good {
			body[name] = value
		}
		bad = append(bad, encode(body))
	}
	huge := maps.Clone(good)
	for name, value := range good {
		switch value.(type) {
		case int64, float64, json.Number:
			huge[name] = json.Number(hugeNumber)
		}
	}
	if encoded := encode(huge); !bytes.Equal(encoded, encode(good)) {
		bad = append(bad, encoded)
	}
	return bad
}

// fillPath replaces each {name} with the row's value of that name, else with its id, else with a sample.
func (t *tour) fillPath(path string, parameters []parameter, existing row) string {
	return placeholder.ReplaceAllStringFunc(path, func(match string) string {
		name := strings.Trim(match, "{}")
		for _, key := range []string{name, "id"} {
			if value, known := existing[key]; known {
				return url.PathEscape(fmt.Sprint(value))
			}
		}
		s := &schema{Type: "integer"} // which is also a valid text
		if i := slices.IndexFunc(parameters, func(p parameter) bool { return p.In == "path" && p.Name == name }); i >= 0 && parameters[i].Schema != nil {
			s = parameters[i].Schema
		}
		return url.PathEscape(fmt.Sprint(t.doc.sample(s, 0, 0)))
	})
}

// query returns "?..." for the query parameters that choose gives a value, or "" if there are none.
func (t *tour) query(parameters []parameter, choose func(parameter) (any, bool)) string {
	values := url.Values{}
	for _, p := range parameters {
		if value, chosen := choose(p); chosen && p.In == "query" {
			values.Set(p.Name, fmt.Sprint(value))
		}
	}
	return strings.TrimSuffix("?"+values.Encode(), "?")
}

// collectionOf returns the part of a path before its first parameter.
func collectionOf(path string) string {
	collection, _, _ := strings.Cut(path, "/{")
	return collection
}

func encode(body row) []byte {
	if body == nil {
		return nil
	}
	data, _ := json.Marshal(body) // it holds only what JSON gave, and finite numbers
	return data
}
