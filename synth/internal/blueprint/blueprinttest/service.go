package blueprinttest

import (
	"math/rand/v2"
	"net/http"
	"slices"

	"forge/synth/internal/blueprint"
)

// RandomService is Random with what only a service has. One seed in three has login, and one a document's own routes.
func RandomService(seed uint64, entities int) *blueprint.Blueprint {
	g := generator{rand.New(rand.NewPCG(seed, 1)), Random(seed, entities)} //nolint:gosec // it must repeat
	g.bp.Origins = pick(g, [][]string{nil, nil, {"*"}, {"http://localhost:3000", "https://example.org"}})
	switch seed % 3 {
	case 0:
		g.addLogin()
	case 1:
		parts := []blueprint.Part{{Name: "code", Fact: blueprint.FactStatus}, {Name: "error-text", Fact: blueprint.FactMessage}}
		g.bp.InvalidStatus, g.bp.Errors = pick(g, []int{0, 400}), pick(g, [][]blueprint.Part{nil, parts, {{Name: "error", Parts: parts}}})
		for i := range g.bp.Entities {
			g.document(&g.bp.Entities[i])
		}
	}
	return g.bp
}

func (g generator) addLogin() {
	entities := len(g.bp.Entities)
	g.bp.AddAccounts("user")
	somePublic := g.oneIn(3)
	accounts := g.bp.Entity("user")
	profile := g.newField(accounts, pick(g, types))
	g.addTraits(&profile)
	accounts.Fields = append(accounts.Fields, profile)
	// Only private rows may refer to private ones, and a key that callers choose would tell of others' rows.
	arePrivate := !slices.ContainsFunc(g.bp.Entities, func(e blueprint.Entity) bool { return e.Key[0] != "id" }) && !g.oneIn(4)
	for i := range entities {
		e := &g.bp.Entities[i]
		isReferredTo := slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return len(g.bp.Referrers(e, &f)) > 0 })
		switch {
		case arePrivate || !isReferredTo && e.Key[0] == "id" && g.oneIn(2):
			e.Own("user", "owner_id")
			e.Hide()
		case g.oneIn(2):
			e.Own("user", "author_id")
		}
		e.Public = somePublic && !e.Private && i%2 == 0
	}
}

func (g generator) document(e *blueprint.Entity) {
	if len(e.Key) > 1 {
		return
	}
	if key := e.Field(e.Key[0]); key.Type == blueprint.UUID {
		key.Auto = blueprint.AutoUUID
	}
	var routes []blueprint.Route
	path := "/v1/my-" + e.Name
	for _, r := range e.AllRoutes() {
		r.Path = path + map[bool]string{true: "/{rowId}"}[r.Path != e.Path()]
		if r.Method != http.MethodGet {
			r.Status = pick(g, []int{r.Status, http.StatusOK, http.StatusNoContent})
		}
		r.Merges = r.Method == http.MethodPut && g.oneIn(3)
		r.Locates = r.Operation == blueprint.Create && e.Field(e.Key[0]).Auto != "" && g.oneIn(3)
		if r.Operation != blueprint.Update || !g.oneIn(3) {
			routes = append(routes, r)
		}
	}
	if !slices.ContainsFunc(routes, func(r blueprint.Route) bool { return r.Operation == blueprint.Update }) {
		e.Without = append(e.Without, blueprint.Update)
	}
	e.Documented, e.Listing, e.RefusesUnknown = routes, g.listing(), g.oneIn(3)
	if g.oneIn(2) {
		e.Fields = slices.Insert(e.Fields, 1, g.shaped(blueprint.Distinct("inner", func(name string) bool { return e.Field(name) != nil })))
	}
	for i := range e.Fields {
		f := &e.Fields[i]
		isFree := f.Optional && f.Reference == nil && !e.Compares(f.Name) && len(e.UniqueSets()) == 0
		f.OmitsNull, f.RefusesNull = isFree && g.oneIn(2), isFree && f.Default == nil && !f.DefaultNow && g.oneIn(3)
	}
	if f := &e.Fields[len(e.Fields)-1]; !f.Is(blueprint.JSON, blueprint.Binary) {
		f.Parameter, f.Repeats = "anyOf", g.oneIn(2)
	}
}

func (g generator) listing() *blueprint.Listing {
	rows, total := blueprint.Part{Name: "items", Fact: blueprint.FactRows}, blueprint.Part{Name: "total-count", Fact: blueprint.FactTotal}
	l := &blueprint.Listing{
		Limit: "per-page", Start: "from-here", Search: pick(g, []string{"q", "look-for"}), Sort: pick(g, []string{"sort", "order-by"}),
		Least: 1, Usual: 20, Most: pick(g, []int{20, blueprint.NoLimit}), ByPage: g.oneIn(2),
		Envelope: pick(g, [][]blueprint.Part{nil, {rows}, {rows, {Name: "meta", Parts: []blueprint.Part{total}}}}),
	}
	return pick(g, []*blueprint.Listing{nil, l, l})
}

// shaped returns a field that holds a list, an object or a text with a pattern.
func (g generator) shaped(name string) blueprint.Field {
	scalar := blueprint.Field{Name: "value", Type: pick(g, []blueprint.Type{
		blueprint.String, blueprint.URL, blueprint.UUID, blueprint.Integer, blueprint.Number, blueprint.Boolean, blueprint.Time, blueprint.JSON,
	})}
	f := pick(g, []blueprint.Field{
		{Type: blueprint.JSON, Items: &scalar, MaxLength: 4}, {Type: blueprint.JSON, IsObject: true},
		{Type: blueprint.JSON, IsObject: true, Members: []blueprint.Field{scalar}}, {Type: blueprint.String, Pattern: `^[\w-.]{2,255}"/\d$`},
	})
	f.Name, f.Column, f.Optional = name, name, g.oneIn(2)
	return f
}
