package suite

import (
	"net/http"
	"net/url"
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
