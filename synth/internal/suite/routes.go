package suite

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

func (e *entity) addCreate() {
	r := e.table.Route(blueprint.Create, "")
	if r == nil {
		return
	}
	automatic := slices.DeleteFunc(e.shown(e.last, true), func(m member) bool { return m.value != absent && e.table.Field(m.name).Auto == "" })
	var forged object
	for _, f := range e.table.Fields {
		if f.Auto == blueprint.AutoID || f.Auto == blueprint.AutoOwner {
			forged = append(forged, member{f.Name, 2}) // what the service fills, it does not take from a caller
		}
	}
	setup, made := slices.Concat(e.seedParents(), e.seedOthers()), valid(automatic)
	e.add("create", setup, steps(succeeds(*r, send("POST", r.Path, valid(forged)), made), e.has(made)),
		slices.Concat(e.routeNeeds(*r), e.fieldNeeds(blueprint.NeedField, e.fieldNames()))...)
	e.addLocation(*r, setup, made)
	e.add("survives_restart", setup, steps(answers(send("POST", r.Path, valid(nil)), r.Status), api("restart"), e.has(made)), need(blueprint.NeedPersistence))

	var malformed []call
	for _, text := range []string{`{"unfinished`, `[]`, `NaN`} {
		malformed = append(malformed, answers(api("send_text", "POST", r.Path, text), e.service.Invalid()))
	}
	e.add("malformed_body", nil, malformed, e.need(blueprint.NeedValidation, ""))
}

func (e *entity) addRead() {
	if r := e.table.Route(blueprint.Read, ""); r != nil {
		e.add("read", e.seedAll(), steps(answers(e.request(*r, e.last, nil), r.Status, e.shown(e.last, false))),
			slices.Concat(e.routeNeeds(*r), e.fieldNeeds(blueprint.NeedField, e.fieldNames()))...)
	}
}

func (e *entity) addUpdate() {
	changed := maps.Clone(e.last)
	maps.Copy(changed, e.cases.Changes)
	var touched []string
	for _, f := range e.table.Fields {
		if f.Auto == blueprint.AutoUpdated && len(e.cases.Changes) > 0 {
			changed[f.Name], touched = now, append(touched, f.Name)
		} else if f.Auto == blueprint.AutoUpdated {
			delete(changed, f.Name)
		}
	}
	setup, changes, want := slices.Concat(e.seedParents(), e.seedAll()), e.members(e.cases.Changes), e.shown(changed, false)
	for _, r := range e.table.Routes() {
		switch {
		case r.Operation != blueprint.Update:
		case r.IsPartial():
			unchanged := e.last
			if len(r.Requires) > 0 { // the same values again are still a write
				unchanged = maps.Clone(e.last)
				maps.DeleteFunc(unchanged, func(name string, _ any) bool { return e.table.Field(name).Auto == blueprint.AutoUpdated })
			}
			e.add(r.Verb(), setup, steps(succeeds(r, e.request(r, e.last, e.completed(r, object{})), e.shown(unchanged, false)),
				succeeds(r, e.request(r, e.last, e.completed(r, changes)), want), e.has(want)), slices.Concat(e.routeNeeds(r), e.fieldNeeds(blueprint.NeedField, touched))...)
		default:
			calls := steps(succeeds(r, e.request(r, e.last, valid(changes)), want), e.has(want))
			if name := e.cases.Cleared; name != "" && !slices.Contains(r.Requires, name) {
				cleared := e.shown(sample.Row{name: nil}, false)
				calls = append(calls, succeeds(r, e.request(r, e.last, call{"without", []any{valid(nil), name}}), cleared))
			}
			e.add("replace", setup, calls, e.routeNeeds(r)...)
		}
	}
}

func (e *entity) addDelete() {
	if r := e.table.Route(blueprint.Delete, ""); r != nil {
		request := e.request(*r, e.last, nil)
		e.add("delete", e.seedAll(), steps(succeeds(*r, request, e.keys([]sample.Row{e.last})[0]), e.holds(e.others), answers(request, http.StatusNotFound)), e.routeNeeds(*r)...)
	}
}

func (e *entity) addMissing() {
	var calls []call
	for _, r := range e.table.Routes() {
		if !r.IsOnRow() {
			continue
		}
		calls = append(calls, answers(e.request(r, e.last, valid(nil)), http.StatusNotFound))
		if i := slices.IndexFunc(e.table.Key, func(name string) bool { return !e.table.Field(name).IsText() }); i >= 0 && len(calls) == 1 {
			row := maps.Clone(e.last)
			row[e.table.Key[i]] = "not-a-key!"
			calls = append(calls, refuses(e.request(r, row, valid(nil)), e.table.Parameters()[i]))
		}
	}
	e.add("missing_row", e.seedOthers(), calls, e.need(blueprint.NeedValidation, ""))
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// addDeclarations shows what needs no row, and what no request was found to show.
func (e *entity) addDeclarations() {
	var columns []string
	table := rest.Text(e.table.Table)
	for _, f := range e.table.Fields {
		columns = append(columns, rest.Text(f.Column))
	}
	shows := append(e.fieldNeeds(blueprint.NeedField, e.fieldNames()), e.need(blueprint.NeedEntity, ""))
	query := fmt.Sprintf("SELECT count(*) FROM pragma_table_xinfo(%s) WHERE name IN (%s)", table, strings.Join(columns, ", "))
	e.add("table_has_its_columns", nil, steps(counts(query, len(columns))), shows...)

	var unserved []call
	shows = nil
	for _, r := range e.table.AllRoutes() {
		if e.table.Route(r.Operation, r.Method) != nil {
			continue
		}
		status := http.StatusNotFound
		if slices.ContainsFunc(e.table.Routes(), func(served blueprint.Route) bool { return served.Path == r.Path }) {
			status = http.StatusMethodNotAllowed
		}
		path := placeholder.ReplaceAllString(r.Path, "1")
		unserved = append(unserved, answers(send(r.Method, path), status, object{{e.service.Detail(), http.StatusText(status)}}))
		if !e.table.Serves(r.Operation) {
			shows = append(shows, blueprint.Need{Kind: blueprint.NeedNoOperation, Entity: e.table.Name, Name: string(r.Operation)})
		}
	}
	e.add("operation_is_not_served", nil, unserved, shows...)

	for _, f := range e.table.Fields {
		if f.Auto == blueprint.AutoComputed && e.last != nil {
			query := fmt.Sprintf("SELECT count(*) FROM %s WHERE %s IS (%s)", rest.Name(e.table.Table), rest.Name(f.Column), f.Expression)
			e.add("computes_"+strings.ToLower(f.Name), e.seedAll(), steps(counts(query, len(e.table.Rows))), e.need(blueprint.NeedField, f.Name))
		}
	}
}
