package webapp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

const journeyName = "make a record"

// walk is the browser check's way through the pages, in the making.
type walk struct {
	*app
	steps []string
	// made holds the row that the walk has made of each table.
	made map[*sample.Table]sample.Row
}

func (w *walk) step(pairs ...string) {
	var members []string
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, pair[0]+" = "+render.JSON(pair[1]))
	}
	w.steps = append(w.steps, "  { "+strings.Join(members, ", ")+" },\n")
}

// journey returns the part of forge.toml that has the browser sign up, and make a record and those that it refers to.
func (a *app) journey() string {
	w := &walk{app: a, made: map[*sample.Table]sample.Row{}}
	w.step("open", "/")
	if accounts := a.Accounts(); accounts != nil {
		w.step("click", "Create an account")
		w.fill(accounts)
		w.step("fill", "Password", "with", "correct horse")
		w.step("click", "Sign up")
		w.step("see", "Log out")
	}
	// The shortest way that passes a picker, or else the shortest.
	var best []*sample.Table
	for _, t := range a.pages {
		if way := a.wayTo(t, nil); way != nil && (best == nil || len(way) > 1 && (len(best) == 1 || len(way) < len(best))) {
			best = way
		}
	}
	for _, t := range best {
		w.create(t)
	}
	if best == nil {
		w.step("see", a.Title)
	}
	return fmt.Sprintf("\n[[verify.journeys]]\nname = %q\nsteps = [\n%s]\n", journeyName, strings.Join(w.steps, ""))
}

// wayTo adds a table to a way, after those that it must refer to. It is nil if the pages cannot make them all.
func (a *app) wayTo(t *sample.Table, way []*sample.Table) []*sample.Table {
	if !t.Serves(blueprint.Create) || !t.Serves(blueprint.List) || len(t.Rows) == 0 {
		return nil
	}
	for _, f := range t.Fields {
		if f.Reference == nil || f.Optional || f.Auto != "" {
			continue
		}
		if parent := a.Table(f.Reference.Entity); !a.IsAccount(parent.Entity) && !slices.Contains(way, parent) {
			if way = a.wayTo(parent, way); way == nil {
				return nil
			}
		}
	}
	return append(way, t)
}

func (w *walk) create(t *sample.Table) {
	name := render.Words(t.Name)
	w.step("click", render.Label(t.Plural))
	w.step("see", "No "+render.Words(t.Plural)+" yet.")
	w.step("click", "New "+name)
	if slices.ContainsFunc(t.Fields, func(f blueprint.Field) bool { return f.Required() && f.Type != blueprint.Boolean }) {
		w.step("click", "Save")
		w.step("see", "This is required.")
	}
	w.fill(t)
	w.step("click", "Save")
	w.step("see", "The "+name+" was added.")
	if f := t.Field(naming(t)); f.IsText() && f.Auto == "" && w.made[t][f.Name] != nil {
		w.step("see", oneLine(w.made[t][f.Name]))
	}
}

// fill enters the table's first sample, with references to what the walk has made.
func (w *walk) fill(t *sample.Table) {
	row := maps.Clone(t.Rows[0])
	w.made[t] = row
	for _, f := range w.shown(t) {
		label, value := w.label(t, f), row[f.Name]
		if to := f.Reference; to != nil {
			if value = nil; to.Entity != t.Name {
				value = w.made[w.Table(to.Entity)][to.Field]
			}
			row[f.Name] = value
		}
		switch source := w.source(t, f); {
		case f.Auto != "" || value == nil:
		case source != nil:
			w.step("choose", label, "option", oneLine(cmp.Or(w.made[source][naming(source)], value)))
		case f.Type == blueprint.Enum:
			w.step("choose", label, "option", oneLine(value))
		case f.Type == blueprint.Boolean && value == true:
			w.step("check", label)
		case f.Is(blueprint.DateTime, blueprint.Time):
			w.step("fill", label, "with", strings.TrimSuffix(strings.TrimSuffix(oneLine(value), "Z"), ":00"))
		case f.Type != blueprint.Boolean:
			w.step("fill", label, "with", oneLine(value))
		}
	}
}

func oneLine(value any) string { return strings.Join(strings.Fields(fmt.Sprint(value)), " ") }
