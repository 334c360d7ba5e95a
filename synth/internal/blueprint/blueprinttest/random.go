// Package blueprinttest makes random blueprints, for the tests of every stack.
package blueprinttest

import (
	"math/rand/v2"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// The names are mostly keywords, or identifiers that some stack or library uses itself.
var (
	entityNames = strings.Fields(`book order class type base model list path query field test change other person series
		service text none index group response todo status_code session`)
	fieldNames = strings.Fields(`name title price class from import type order limit sort q offset json schema metadata
		str int date time status body db row session l dt self model_config model_dump_id copy nothing returning select
		api_key secret_code todo router`)
	texts = []string{"open", "in progress", `it's "so"`, `back\slash`, "ünï 字", "50% {off}", "a:b", "<b>|*x*", "line\nbreak"}
	types = []blueprint.Type{
		blueprint.String, blueprint.String, blueprint.Email, blueprint.URL, blueprint.UUID, blueprint.Enum, blueprint.Integer,
		blueprint.Integer, blueprint.Number, blueprint.Decimal, blueprint.Boolean, blueprint.Date, blueprint.DateTime,
		blueprint.Time, blueprint.JSON, blueprint.Binary,
	}
	defaults = map[blueprint.Type]any{
		blueprint.Email: "a@example.com", blueprint.URL: "https://example.com", blueprint.Boolean: true,
		blueprint.UUID: "00000000-0000-4000-8000-00000000abcd", blueprint.Date: "2020-02-29", blueprint.Time: "08:30:00",
		blueprint.DateTime: "2020-02-29T08:30:00Z", blueprint.JSON: `{"a": [true, null]}`, blueprint.Binary: "AP8=",
	}
)

type generator struct {
	*rand.Rand
	bp *blueprint.Blueprint
}

// Random returns a valid blueprint with this many entities. The same arguments give the same blueprint.
func Random(seed uint64, entities int) *blueprint.Blueprint {
	g := generator{rand.New(rand.NewPCG(seed, 0)), &blueprint.Blueprint{Kind: blueprint.KindService}} //nolint:gosec // it must repeat
	g.bp.Title = pick(g, texts)
	for range entities {
		g.addEntity()
	}
	for i := range g.bp.Entities {
		for range g.IntN(3) {
			g.addReference(i, g.IntN(entities))
		}
		g.addRules(&g.bp.Entities[i])
	}
	return g.bp
}

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// raw returns a name as a caller's schema might spell it.
func (g generator) raw(name string) string {
	return pick(g, []string{"", "", "", "", "My ", "a.", `"`, "%", ":"}) + name
}

func (g generator) addEntity() {
	name := blueprint.Distinct(pick(g, entityNames), func(name string) bool { return g.bp.Entity(name) != nil })
	e := blueprint.Entity{Name: name, Plural: blueprint.Plural(name), Table: g.raw(blueprint.Plural(name))}
	if g.oneIn(3) {
		for range 1 + g.IntN(2) {
			key := g.newField(&e, pick(g, []blueprint.Type{blueprint.String, blueprint.Integer, blueprint.Date, blueprint.UUID}))
			e.Fields, e.Key = append(e.Fields, key), slices.Insert(e.Key, 0, key.Name)
		}
	} else {
		e.Fields, e.Key = []blueprint.Field{blueprint.ID()}, []string{"id"}
	}
	for range g.IntN(7) {
		f := g.newField(&e, pick(g, types))
		g.addTraits(&f)
		e.Fields = append(e.Fields, f)
	}
	if g.oneIn(4) {
		e.Without = filterRandomly(g, []blueprint.Operation{blueprint.Create, blueprint.List, blueprint.Read, blueprint.Update, blueprint.Delete})
	}
	g.bp.Entities = append(g.bp.Entities, e)
}

func filterRandomly[T any](g generator, from []T) []T {
	return slices.DeleteFunc(from, func(T) bool { return g.oneIn(2) })
}

func (g generator) newField(e *blueprint.Entity, t blueprint.Type) blueprint.Field {
	name := blueprint.Distinct(pick(g, fieldNames), func(name string) bool { return e.Field(name) != nil })
	return blueprint.Field{Name: name, Column: g.raw(name), Type: t}
}

func (g generator) addTraits(f *blueprint.Field) {
	fallback := defaults[f.Type]
	switch f.Type {
	case blueprint.String:
		f.MinLength, f.MaxLength, f.IgnoreCase = pick(g, []int{0, 0, 1, 2}), pick(g, []int{0, 0, 12, 300}), g.oneIn(4)
		fallback = pick(g, texts)
	case blueprint.Email, blueprint.URL:
		f.MaxLength = pick(g, []int{0, 60})
	case blueprint.Enum:
		f.Values = append(filterRandomly(g, slices.Clone(texts)), "last")
		fallback = pick(g, f.Values)
	case blueprint.Integer, blueprint.Number, blueprint.Decimal:
		low := pick(g, []float64{-10, 0, 1, 100})
		if g.oneIn(2) {
			f.Min = &blueprint.Bound{Value: low, Exclusive: g.oneIn(2)}
		}
		if g.oneIn(2) {
			f.Max = &blueprint.Bound{Value: low + pick(g, []float64{2, 4.5, 1000}), Exclusive: g.oneIn(2)}
		}
		fallback = map[bool]any{true: int64(low + 1), false: low + 1}[f.Type == blueprint.Integer]
		if f.Type == blueprint.Decimal {
			f.Scale = pick(g, []int{0, 2, 2, 4})
		}
	case blueprint.DateTime:
		if f.Auto = pick(g, []blueprint.Auto{"", "", blueprint.AutoCreated, blueprint.AutoUpdated}); f.Auto != "" {
			return
		}
	}
	f.Optional = g.oneIn(3)
	f.Unique = g.oneIn(5) && !f.Is(blueprint.Boolean, blueprint.JSON)
	if f.Is(blueprint.Date, blueprint.DateTime, blueprint.Time) && g.oneIn(4) {
		f.DefaultNow = true
	} else if g.oneIn(3) {
		f.Default = fallback
	}
}

// addReference makes one entity refer to the key of another. Only a reference to an earlier entity may be required.
func (g generator) addReference(from, to int) {
	e, target := &g.bp.Entities[from], &g.bp.Entities[to]
	optional := to >= from || g.oneIn(3)
	actions := []blueprint.OnDelete{blueprint.Restrict, blueprint.Cascade}
	if optional {
		actions = append(actions, blueprint.SetNull)
	}
	onDelete, group := pick(g, actions), (len(target.Key)-1)*len(e.Fields)
	for _, key := range target.Key {
		f := g.newField(e, target.Field(key).Type)
		f.Optional, f.Unique = optional, group == 0 && g.oneIn(6)
		f.Reference = &blueprint.Reference{Entity: target.Name, Field: key, OnDelete: onDelete, Group: group}
		e.Fields = append(e.Fields, f)
	}
}

func (g generator) addRules(e *blueprint.Entity) {
	if a, b := pick(g, e.Fields), pick(g, e.Fields); a.Name != b.Name && g.oneIn(2) {
		e.Unique = [][]string{{a.Name, b.Name}}
	}
	if g.oneIn(2) {
		t := pick(g, []blueprint.Type{blueprint.Integer, blueprint.Number, blueprint.Date, blueprint.DateTime, blueprint.Time})
		for range 2 {
			f := g.newField(e, t)
			f.Optional = g.oneIn(3)
			e.Fields = append(e.Fields, f)
		}
		pair := e.Fields[len(e.Fields)-2:]
		e.Comparisons = []blueprint.Comparison{{Left: pair[1].Name, Op: pick(g, []string{"<", "<=", "!="}), Right: pair[0].Name}}
	}
}
