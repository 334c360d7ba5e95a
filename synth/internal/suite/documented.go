package suite

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

// This file shows what only an OpenAPI document asks of a service.

// filled returns what is expected of a reply with these parts.
func filled(parts []blueprint.Part, facts map[blueprint.Fact]any) (members object) {
	for _, part := range parts {
		if part.Fact == "" {
			members = append(members, member{part.Name, filled(part.Parts, facts)})
		} else {
			members = append(members, member{part.Name, facts[part.Fact]})
		}
	}
	return members
}

// failure returns what is expected of an error with this status, besides its detail.
func failure(s blueprint.Service, status int) object {
	facts := map[blueprint.Fact]any{
		blueprint.FactStatus: status, blueprint.FactMessage: anyText, blueprint.FactFailed: false,
		blueprint.FactPhrase: http.StatusText(status), blueprint.FactCode: blueprint.Snake(http.StatusText(status)),
	}
	if status == http.StatusUnprocessableEntity { // it has two names
		facts[blueprint.FactPhrase], facts[blueprint.FactCode] = anyText, anyText
	}
	return filled(s.Errors, facts)
}

// page returns what is expected of a list in which these rows match, when so many are asked for after skipping some.
func (e *entity) page(rows []sample.Row, limit, skipped int) any {
	l := e.table.Lists()
	keys := e.keys(rows[min(skipped, len(rows)):min(skipped+limit, len(rows))])
	if l.Envelope == nil {
		return keys
	}
	start := skipped
	if l.ByPage {
		start = l.First + skipped/limit
	}
	return filled(l.Envelope, map[blueprint.Fact]any{
		blueprint.FactRows: keys, blueprint.FactTotal: len(rows), blueprint.FactLimit: limit, blueprint.FactStart: start,
		blueprint.FactPages: (len(rows) + limit - 1) / limit, blueprint.FactMore: skipped+limit < len(rows), blueprint.FactSucceeded: true,
	})
}

// completed returns changes with the further fields that a route requires.
func (e *entity) completed(r blueprint.Route, changes object) object {
	missing := slices.DeleteFunc(slices.Clone(r.Requires), func(name string) bool { return slices.Contains(changes.names(), name) })
	return slices.Concat(changes, ordered(missing, e.last))
}

// addBodyRules shows what a document asks of each route's body.
func (e *entity) addBodyRules() {
	for _, r := range e.table.Routes() {
		if !r.HasBody() {
			continue
		}
		var calls []call
		for _, name := range r.Requires {
			calls = append(calls, refuses(e.request(r, e.last, call{"without", []any{valid(nil), name}}), name))
		}
		if e.table.RefusesUnknown {
			calls = append(calls, refuses(e.request(r, e.last, valid(object{{"no such field", 1}})), "no such field"))
		}
		if len(e.service.Errors) > 0 {
			calls = append(calls, answers(e.request(r, e.last, []any{}), e.service.Invalid(), failure(e.service.Service, e.service.Invalid())))
		}
		e.add(strings.ToLower(r.Method)+"_refuses_bad_bodies", nil, calls, e.routeNeeds(r)...)
	}
}

// addOmissions shows what becomes of the optional fields that a new row is not given.
func (e *entity) addOmissions(r blueprint.Route, setup []call) {
	omitted := sample.Row{}
	for _, f := range e.table.Fields {
		if (f.OmitsNull || f.RefusesNull) && f.Default == nil && !f.DefaultNow && !slices.Contains(r.Requires, f.Name) {
			omitted[f.Name] = nil
		}
	}
	if len(omitted) > 0 {
		content := slices.DeleteFunc(slices.Clone(e.body), func(m member) bool { _, isOmitted := omitted[m.name]; return isOmitted })
		want := e.shown(omitted, false)
		e.add("optional_fields_may_be_left_out", setup, steps(succeeds(r, e.request(r, e.last, content), want), e.has(want)), e.fieldNeeds(blueprint.NeedField, want.names())...)
	}
}

// addLocation shows that a create says where its row is, by reading it there if that is served.
func (e *entity) addLocation(r blueprint.Route, setup []call, made any) {
	if !r.Locates {
		return
	}
	location := api("location", r.Path, valid(nil))
	step := matches(location, anyText)
	if read := e.table.Route(blueprint.Read, ""); read != nil {
		step = answers(api("send", read.Method, location), read.Status, made)
	}
	e.add("create_gives_the_location", setup, steps(step), e.routeNeeds(r)...)
}

// itemFilter returns a query for an item of the last sample's list, and the rows that have it.
func (e *entity) itemFilter(f *blueprint.Field, rows []sample.Row) (query string, found []sample.Row) {
	items := func(row sample.Row) (values []any) {
		text, _ := row[f.Name].(sample.JSON)
		_ = json.Unmarshal([]byte(text), &values) // a null has none
		return values
	}
	wanted := items(e.last)
	if len(wanted) == 0 {
		return "", nil
	}
	return url.Values{f.Parameter: {spelled(wanted[0])}}.Encode(),
		slices.DeleteFunc(slices.Clone(rows), func(row sample.Row) bool { return !slices.Contains(items(row), wanted[0]) })
}
