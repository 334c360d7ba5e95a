package suite

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

// entity writes the tests of one table. Most are about its last sample, while the others are stored.
type entity struct {
	*File
	service *rest.Service
	table   *sample.Table
	last    sample.Row
	others  []sample.Row
	cases   sample.Cases
	// writes is cases, as they would be if the table served a create.
	writes sample.Cases
}

func newEntity(s *rest.Service, t *sample.Table, name string) *entity {
	e := &entity{File: &File{Name: name, Entity: t.Name, About: "The routes under " + t.Path() + ", and the table behind them."}, service: s, table: t}
	if n := len(t.Rows); n > 0 {
		e.last, e.others, e.cases = t.Rows[n-1], t.Rows[:n-1], t.Cases()
		e.body = slices.DeleteFunc(e.members(e.last), func(m member) bool { return t.Field(m.name).Auto != "" })
	}
	if s.IsAccount(t.Entity) {
		open, served := *t, *t.Entity
		open.Entity, served.Without = &served, nil
		e.writes = open.Cases()
	}
	return e
}

func entityFile(s *rest.Service, t *sample.Table, name string) *File {
	e := newEntity(s, t, name)
	e.addDeclarations()
	if e.last != nil {
		e.addCreate()
		e.addList()
		e.addRead()
		e.addUpdate()
		e.addDelete()
		e.addMissing()
		e.addFields()
		e.addBodyRules()
		e.addRules()
		e.addReferences()
		e.addAccess()
	}
	return e.File
}

func (e *entity) need(kind blueprint.NeedKind, field string) blueprint.Need {
	return blueprint.Need{Kind: kind, Entity: e.table.Name, Field: field}
}

// fieldNeeds returns a need of this kind for each of the fields.
func (e *entity) fieldNeeds(kind blueprint.NeedKind, fields []string) (needs []blueprint.Need) {
	for _, name := range fields {
		needs = append(needs, e.need(kind, name))
	}
	return needs
}

// routeNeeds returns what a route that works goes to show.
func (e *entity) routeNeeds(r blueprint.Route) []blueprint.Need {
	return []blueprint.Need{
		e.need(blueprint.NeedEntity, ""),
		{Kind: blueprint.NeedOperation, Entity: e.table.Name, Name: string(r.Operation)},
		{Kind: blueprint.NeedRoute, Entity: e.table.Name, Name: r.Method + " " + r.Path},
	}
}

func (e *entity) fieldNames() (names []string) {
	for _, f := range e.table.Fields {
		names = append(names, f.Name)
	}
	return names
}

func (o object) names() (names []string) {
	for _, m := range o {
		names = append(names, m.name)
	}
	return names
}

func (e *entity) members(row sample.Row) object { return ordered(e.fieldNames(), row) }

// shown returns values as a reply has them. In a row that the service has just made, it fills the automatic fields.
func (e *entity) shown(row sample.Row, isNew bool) object {
	members := e.members(row)
	for i, m := range members {
		switch f := e.table.Field(m.name); {
		case isNew && f.IsTimestamp():
			members[i].value = now
		case isNew && f.Auto == blueprint.AutoUUID:
			members[i].value = anyText
		case m.value == nil && f.OmitsNull:
			members[i].value = absent
		}
	}
	return members
}

func spelled(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return render.JSON(value)
}

func rowPath(t *sample.Table, row sample.Row) string {
	segments := []string{t.Path()}
	for _, name := range t.Key {
		segments = append(segments, url.PathEscape(spelled(row[name])))
	}
	return strings.Join(segments, "/") + render.When(strings.HasSuffix(t.AllRoutes()[2].Path, "/"), "/")
}

// request calls a route about a row, with the content if the route takes any.
func (e *entity) request(r blueprint.Route, row sample.Row, content any) call {
	switch r.Operation {
	case blueprint.Create:
		return send(r.Method, r.Path, content)
	case blueprint.List:
		return send(r.Method, r.Path)
	case blueprint.Update:
		return send(r.Method, rowPath(e.table, row), content)
	}
	return send(r.Method, rowPath(e.table, row))
}

// succeeds asserts a route's own status, and the row unless that status has no content.
func succeeds(r blueprint.Route, request call, row any) call {
	if r.Status == http.StatusNoContent {
		return answers(request, r.Status)
	}
	return answers(request, r.Status, row)
}

// seed stores samples by their places. Foreign keys are off meanwhile, so a test adds only the rows that it is about.
func seed(t *sample.Table, places ...any) call {
	return api("seed", append([]any{t.Plural}, places...)...)
}

func (e *entity) seedAll() []call { return steps(seed(e.table)) }

func (e *entity) seedParents() (calls []call) {
	for _, t := range e.service.Tables {
		isParent := slices.ContainsFunc(e.table.Links(), func(l blueprint.Link) bool { return l.To().Entity == t.Name })
		if isParent && t != e.table && !e.service.IsAccount(t.Entity) && len(t.Rows) > 0 {
			calls = append(calls, seed(t))
		}
	}
	return calls
}

func (e *entity) seedOthers() []call {
	if len(e.others) == 0 {
		return nil
	}
	return steps(seed(e.table, []any{0, 1}[:len(e.others)]...))
}

// keys returns the rows' keys, in the order given.
func (e *entity) keys(rows []sample.Row) []any {
	keys := []any{}
	for _, row := range rows {
		keys = append(keys, ordered(e.table.Key, row))
	}
	return keys
}

// holds asserts that the table has these rows and no others.
func (e *entity) holds(rows []sample.Row) call {
	return matches(api("stored", e.table.Plural), e.keys(e.table.Sorted(rows, "")))
}

// has asserts that one stored row has these values.
func (e *entity) has(values any) call {
	return call{"assert_among", []any{api("stored", e.table.Plural), values}}
}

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
