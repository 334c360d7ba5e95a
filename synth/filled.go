package synth

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/outline"
	"forge/synth/internal/render"
)

// Filled returns a buildable reading: this one, completed by a model's answer to Question. An error says what the model
// must correct. With no outline, it keeps what was understood, or else starts a project of the likeliest kind.
func (r *Reading) Filled(answer []byte) (*Reading, error) {
	c := r.choice()
	if c.isSettled && r.blueprint != nil {
		return r, nil
	} else if c.isSettled {
		return r.overSpec(c), nil
	}
	o := outline.Outline{Kind: c.likeliest()}
	if answer != nil {
		var err error
		if o, err = c.Parse(answer); err != nil {
			return nil, task.Errorf(task.InvalidRequest, "%v", err)
		}
	}
	filled := &Reading{request: r.request, isFilled: true, claims: c.claims}
	if c.Base != nil && c.Base.Kind == o.Kind {
		filled.blueprint, filled.Assumptions = c.Base, slices.Clone(r.Assumptions)
	} else {
		filled.start(o.Kind, c.target, answer != nil)
	}
	if blueprint.IsBare(o.Kind) {
		return filled, nil
	}
	if err := filled.add(o, c); err != nil {
		return nil, task.Errorf(task.InvalidRequest, "%v", err)
	}
	return filled, nil
}

// likeliest returns the first kind that can be built with no further entities.
func (c choice) likeliest() string {
	for _, kind := range c.Kinds {
		if blueprint.IsBare(kind) || kind == blueprint.KindService || c.Base != nil && c.Base.Kind == kind {
			return kind
		}
	}
	return blueprint.KindProgram
}

// overSpec makes a service of the spec, for a goal of which nothing was understood.
func (r *Reading) overSpec(c choice) *Reading {
	bp := new(*r.request.Spec)
	bp.Kind, bp.Stack = blueprint.KindService, cmp.Or(c.target.Stack, blueprint.Python)
	assumptions := append([]string{"The project is a REST service over the spec."}, r.spec.Assumptions...)
	return &Reading{request: r.request, isFilled: true, blueprint: bp, claims: slices.Concat(c.claims, r.spec.Claims), Assumptions: assumptions}
}

const maxTitleLength = 60

var kindNames = map[string]string{
	blueprint.KindService: "REST service", blueprint.KindWebApp: "web app", blueprint.KindCLI: "command-line tool that keeps records",
	blueprint.KindLibrary: "library", blueprint.KindProgram: "command-line program", blueprint.KindPage: "browser page",
}

// start gives the reading a blueprint with nothing in it, and a ledger that is cut by sentence.
func (r *Reading) start(kind string, t baregoal.Target, isOutlined bool) {
	bp := &blueprint.Blueprint{Kind: kind, Stack: cmp.Or(t.Stack, blueprint.Python), Entities: []blueprint.Entity{}}
	r.blueprint, r.claims = bp, baregoal.Claims(r.request)
	if isOutlined {
		r.assume("The model took the goal for a %s.", kindNames[kind])
	} else {
		r.assume("The goal was taken for a %s.", kindNames[kind])
	}
	switch {
	case kind == blueprint.KindPage:
		bp.Stack = blueprint.Node
		r.assume("Tests show the page's logic. Of its interface, only that it renders with no error is checked.")
	case t.Stack == "":
		r.assume("None of Python, Node and Go was named, so the project is in Python.")
	}
	switch {
	case blueprint.IsBare(kind):
		bp.Bare = &blueprint.Bare{
			Module: baregoal.Module(r.request), IsJavaScript: t.IsJavaScript, StandsAlone: r.needs(blueprint.NeedNoDependencies),
			Purpose: append([]string{r.request.Goal}, r.request.Requirements...),
		}
		if first := strings.TrimSuffix(r.claims[0].Text, "."); kind == blueprint.KindPage && len(first) <= maxTitleLength {
			bp.Title = first
		} else if bp.Bare.Module != "" {
			bp.Title = path.Base(bp.Bare.Module)
		}
	case kind == blueprint.KindCLI && t.NamesSQLite:
		bp.CLI = &blueprint.CLI{Storage: blueprint.SQLite}
	case kind == blueprint.KindCLI:
		bp.CLI = &blueprint.CLI{Storage: blueprint.JSONFile}
		r.assume("The records are kept in a JSON file.")
	}
}

func (r *Reading) assume(format string, args ...any) {
	r.Assumptions = append(r.Assumptions, fmt.Sprintf(format, args...))
}

// add puts an outline's entities in the blueprint, and keeps the one without them.
func (r *Reading) add(o outline.Outline, c choice) error {
	base := r.blueprint
	bp, added, err := o.AddTo(base)
	switch {
	case err != nil:
		return err
	case !hasRecords(bp) && base != c.Base && bp.Kind != blueprint.KindService:
		return fmt.Errorf(`a %q needs "entities": give at least one, or choose another kind`, bp.Kind)
	case len(added) == 0:
		return nil
	}
	if r.blueprint, r.before = bp, base; !hasRecords(base) && hasRecords(bp) {
		if first := bp.Entities[slices.IndexFunc(bp.Entities, func(e blueprint.Entity) bool { return !bp.IsAccount(&e) })]; bp.Title == "" || bp.Title == "Service" {
			bp.Title = render.Label(first.Plural)
		}
		r.before = withPlaceholder(base, bp)
		r.Assumptions = slices.DeleteFunc(r.Assumptions, func(sentence string) bool { return strings.HasPrefix(sentence, "No domain was named") })
	}
	r.Assumptions = append(r.Assumptions, added...)
	for i, claim := range r.claims {
		if slices.Contains(o.Covers, i+1) && isCoverable(claim, bp.Login != nil && base.Login == nil) {
			r.covered = append(r.covered, i)
		}
	}
	if _, err := r.Render(); err != nil {
		return fmt.Errorf("the outline cannot be built: %w", err)
	}
	return nil
}

// withPlaceholder gives a blueprint with no records an entity that the filled one lacks, so that both have the same
// modules and test helpers.
func withPlaceholder(base, filled *blueprint.Blueprint) *blueprint.Blueprint {
	name := blueprint.Distinct("placeholder", func(name string) bool { return filled.Entity(name) != nil })
	bp, plural := new(*base), blueprint.Plural(name)
	bp.Title, bp.Entities = filled.Title, append(slices.Clone(base.Entities), blueprint.Entity{
		Name: name, Plural: plural, Table: plural, Key: []string{"id"},
		Fields: []blueprint.Field{blueprint.ID(), {Name: "placeholder_text", Column: "placeholder_text", Type: blueprint.String, MinLength: 1}},
	})
	return bp
}
