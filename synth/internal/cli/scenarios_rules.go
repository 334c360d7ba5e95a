package cli

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

var rulePlays = []play{
	{"bad_values", playBadValues}, {"limits", playLimits}, {"defaults", playDefaults}, {"duplicates", playDuplicates},
	{"comparisons", playComparisons}, {"references", playReferences},
}

func (s *scenario) add(changes sample.Row) *step {
	return s.run("add", s.flags(with(s.last(), changes))...)
}

func (s *scenario) update(changes sample.Row) *step {
	return s.run("update", append([]string{s.lastID()}, s.flags(changes)...)...)
}

// covers records that the scenario shows something about the row's fields.
func (s *scenario) covers(row sample.Row) {
	for name := range row {
		s.fields = append(s.fields, name)
	}
}

// typed returns a refused value as text, or "" if a command line cannot carry what is wrong with it.
func typed(f *field, value any) string {
	if written := text(value); written == "1" && f.IsNumeric() || (written == "1" || written == "true") && f.Type == blueprint.Boolean {
		return "" // only its JSON type may be wrong
	}
	switch v := value.(type) {
	case sample.Huge:
		return "18446744073709551616"
	case sample.LoneSurrogate:
		return ""
	case string:
		return render.When(v != "\x00", v)
	}
	return render.When(f.Type != blueprint.String, text(value))
}

func playBadValues(s *scenario) {
	s.loadAll()
	for _, f := range s.flagged() {
		s.fields = append(s.fields, f.Name)
		if f.Required() {
			s.run("add", s.flags(without(s.last(), f.Name))...).fails(1, f.Name+" is required")
		}
		if !f.Optional {
			s.update(sample.Row{f.Name: nil}).fails(1, f.Name+" is required")
		}
		isFirst := true
		for _, row := range s.cases.Refused {
			if value := typed(f, row[f.Name]); value != "" {
				if s.update(sample.Row{f.Name: value}).fails(1, f.Name+" must be"); isFirst {
					s.add(sample.Row{f.Name: value}).fails(1, f.Name+" must be")
				}
				isFirst = false
			}
		}
	}
	s.run("list").shows(s.Rows...)
}

func playLimits(s *scenario) {
	if len(s.cases.Accepted) > 0 {
		s.loadParents()
		s.loadAll()
	}
	for _, changes := range s.cases.Accepted {
		s.covers(changes)
		s.update(with(s.last(), changes)).shows(changes)
	}
}

func playDefaults(s *scenario) {
	for _, c := range slices.Concat(s.cases.Defaults, s.cases.DefaultsNow) {
		var value any = present
		if f := (field{Field: s.Field(c.Field)}); !f.DefaultNow {
			value = f.fallback()
		}
		s.fields = append(s.fields, c.Field)
		s.afresh()
		s.loadParents()
		s.loadOthers()
		s.run("add", s.flags(without(with(s.last(), c.Changes), c.Field))...).shows(sample.Row{c.Field: value})
	}
	for _, f := range s.flagged() {
		if (f.Default != nil || f.DefaultNow) && !slices.Contains(s.fields, f.Name) {
			s.Suite.untested[f.Name] = "the default of " + f.Name
		}
	}
}

func playDuplicates(s *scenario) {
	for _, set := range s.cases.UndrivenSets {
		s.Suite.untested[render.When(len(set) == 1, set[0])] = "the uniqueness of " + strings.Join(set, " and ")
	}
	if len(s.cases.Duplicates) > 0 {
		s.loadParents()
		s.loadAll()
	}
	for _, changes := range s.cases.Duplicates {
		s.covers(changes)
		if len(s.Rows) == 1 {
			s.add(changes).fails(1, "already has this")
		} else {
			s.update(changes).fails(1, "already has this")
			s.add(changes).fails(1, "already has this")
		}
	}
}

func playComparisons(s *scenario) {
	for _, c := range s.cases.UndrivenComparisons {
		s.Suite.untested[""] = "the comparison of " + c.Left + " with " + c.Right
	}
	if len(s.cases.Violations) > 0 {
		s.loadParents()
		s.loadAll()
	}
	for _, changes := range s.cases.Violations {
		s.add(changes).fails(1, " must be ")
		s.update(changes).fails(1, " must be ")
	}
}

// detached returns a row whose references point at no sample, each at another id above a base.
func (e *entity) detached(row sample.Row, base int) sample.Row {
	for i, f := range e.Columns {
		if f.target != nil {
			row = with(row, sample.Row{f.Name: base + i})
		}
	}
	return row
}

func playReferences(s *scenario) {
	for _, f := range s.columnsThat(func(f *field) bool { return f.target != nil }) {
		parent := s.tool.entity(f.target.Name)
		if len(parent.Rows) == 0 || parent == s.entity && len(s.Rows) < 2 {
			s.Suite.untested[f.Name] = "the reference " + f.Name
			continue
		}
		child := with(s.detached(s.last(), 1000), sample.Row{f.Name: 1})
		s.fields = append(s.fields, f.Name)
		s.afresh()
		s.run("import", s.file("child-by-"+f.Name+".json", []sample.Row{child})).fails(1, "which does not exist")
		s.load(parent, "parent-by-"+f.Name, parent.detached(parent.Rows[0], 2000))
		s.load(s.entity, "child-by-"+f.Name, child)
		s.update(sample.Row{f.Name: 99}).fails(1, f.Name+" refers to "+render.Words(parent.Name)+" 99")
		switch deletion := s.runOn(parent, "delete", "1"); f.onDelete() {
		case blueprint.Cascade:
			deletion.says("and 1 related record.")
			s.run("show", s.lastID()).fails(1, "there is no")
		case blueprint.SetNull:
			s.run("show", s.lastID()).shows(sample.Row{f.Name: nil})
		default:
			deletion.fails(1, s.lastLabel()+" still refers to")
			s.runOn(parent, "show", "1").shows(sample.Row{"id": 1})
		}
	}
}
