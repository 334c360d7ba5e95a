package suite

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

// writer returns the route by which a whole row is written, and what must be stored first; or nil.
func (e *entity) writer() (*blueprint.Route, []call) {
	if r := e.table.Route(blueprint.Create, ""); r != nil {
		return r, slices.Concat(e.seedParents(), e.seedOthers())
	}
	r := e.table.Route(blueprint.Update, http.MethodPut)
	if r == nil {
		r = e.table.Route(blueprint.Update, "")
	}
	return r, slices.Concat(e.seedParents(), e.seedAll())
}

// sendable leaves out what JSON cannot spell.
func (e *entity) sendable(row sample.Row) object {
	return slices.DeleteFunc(e.members(row), func(m member) bool { v, _ := m.value.(float64); return math.IsNaN(v) })
}

// addFields shows each field's type, limits and default.
func (e *entity) addFields() {
	r, setup := e.writer()
	if r == nil {
		return
	}
	write := func(content any) call { return e.request(*r, e.last, content) }
	shows := func(names ...string) []blueprint.Need {
		return append(e.fieldNeeds(blueprint.NeedField, names), e.need(blueprint.NeedValidation, ""))
	}
	var refusals []call
	var tried []string
	for i, row := range e.cases.Refused {
		changes := e.sendable(row)
		if len(changes) == 0 {
			continue
		}
		refusals, tried = append(refusals, refuses(write(valid(changes)), changes.names()...)), append(tried, changes.names()...)
		changes = slices.DeleteFunc(slices.Clone(changes), func(m member) bool { return slices.Contains(e.table.Key, m.name) })
		if patch := e.table.Route(blueprint.Update, http.MethodPatch); patch != nil && i < 2 && len(changes) > 0 {
			refusals = append(refusals, refuses(e.request(*patch, e.last, e.completed(*patch, changes)), changes.names()...))
		}
	}
	e.add("refuses_bad_values", nil, refusals, shows(tried...)...)

	// A row that is accepted is stored, so each has a test of its own.
	accepts := func(name string, content any, want object, fields ...string) {
		e.add(name, setup, steps(succeeds(*r, write(content), want), e.has(want)), e.fieldNeeds(blueprint.NeedField, fields)...)
	}
	for i, row := range e.cases.Accepted {
		accepts(fmt.Sprint("accepts_values_at_the_limits_", i+1), valid(e.members(row)), e.shown(row, false), e.members(row).names()...)
		e.readBack(*r, row)
	}
	for _, c := range e.cases.Converted {
		accepts("converts_"+strings.ToLower(c.Field)+"_to_utc", valid(object{{c.Field, c.Sent}}), object{{c.Field, c.Stored}}, c.Field)
	}
	if r.IsPartial() {
		return
	}
	e.addOmissions(*r, setup)
	if len(e.cases.Required) > 0 {
		e.add("requires_fields", nil, steps(refuses(write(e.completed(*r, object{})), e.cases.Required...)), shows(e.cases.Required...)...)
	}
	for i, c := range slices.Concat(e.cases.Defaults, e.cases.DefaultsNow) {
		if i >= len(e.cases.Defaults) {
			c.Value = now
		}
		if slices.Contains(r.Requires, c.Field) {
			continue
		}
		accepts("default_of_"+strings.ToLower(c.Field), call{"without", []any{valid(e.members(c.Changes)), c.Field}}, object{{c.Field, c.Value}}, c.Field)
	}
	for _, c := range e.cases.Declared {
		query := fmt.Sprintf("SELECT count(dflt_value) FROM pragma_table_info(%s) WHERE name = %s", rest.Text(e.table.Table), rest.Text(e.table.Field(c.Field).Column))
		e.add("declares_default_of_"+strings.ToLower(c.Field), nil, steps(counts(query, 1)), e.need(blueprint.NeedField, c.Field))
	}
}

// readBack adds to the last test a read of the row that it made, if that has a key of the caller's choosing.
func (e *entity) readBack(write blueprint.Route, changes sample.Row) {
	read := e.table.Route(blueprint.Read, "")
	if read == nil || write.Operation != blueprint.Create || len(ordered(e.table.Key, changes)) == 0 {
		return
	}
	row := maps.Clone(e.last)
	maps.Copy(row, changes)
	test := &e.Tests[len(e.Tests)-1]
	test.steps = append(test.steps, answers(e.request(*read, row, nil), read.Status, ordered(e.table.Key, row)))
}

// addRules shows uniqueness and comparisons.
func (e *entity) addRules() {
	shows := append(e.fieldNeeds(blueprint.NeedField, slices.Concat(append(e.table.UniqueSets(), e.table.Key)...)), e.need(blueprint.NeedRules, ""))
	var declared []call
	var names []string
	for _, set := range e.cases.UndrivenSets {
		names = append(names, rest.UniqueName(set))
	}
	for _, c := range e.cases.UndrivenComparisons {
		names = append(names, rest.RuleName(e.table.Entity, c))
	}
	for _, name := range names {
		declared = append(declared, counts(fmt.Sprintf("SELECT count(*) FROM sqlite_master WHERE name = %s AND instr(sql, %s)", rest.Text(e.table.Table), rest.Text(name)), 1))
	}
	e.add("table_declares_its_rules", nil, declared, shows...)

	r, setup := e.writer()
	if r == nil {
		return
	}
	var duplicates, violations, patches []call
	for _, row := range e.cases.Duplicates {
		duplicates = append(duplicates, answers(e.request(*r, e.last, valid(e.members(row))), http.StatusConflict))
	}
	for _, row := range e.cases.Violations {
		violations = append(violations, answers(e.request(*r, e.last, valid(e.members(row))), e.service.Invalid(), e.brokenRule()))
	}
	if patch := e.table.Route(blueprint.Update, http.MethodPatch); patch != nil {
		for _, row := range e.cases.PatchViolations {
			patches = append(patches, answers(e.request(*patch, e.last, e.members(row)), e.service.Invalid(), e.brokenRule()))
		}
	}
	e.add("refuses_a_broken_rule", setup, violations, e.need(blueprint.NeedRules, ""))
	e.add("update_refuses_a_broken_rule", slices.Concat(e.seedParents(), e.seedAll()), patches, e.need(blueprint.NeedRules, ""))
	if len(e.others) == 0 { // a sole sample repeats itself
		setup = slices.Concat(e.seedParents(), e.seedAll())
	}
	e.add("refuses_a_duplicate", setup, duplicates, shows...)
}

func (e *entity) brokenRule() object {
	return object{{e.service.Detail(), []any{object{{"type", "rule"}}}}}
}

// addReferences shows that a reference needs its target, and what it does when that is deleted.
func (e *entity) addReferences() {
	dangling := slices.DeleteFunc(slices.Clone(e.cases.Dangling), func(name string) bool {
		return e.service.IsAccount(e.service.Entity(e.table.Field(name).Reference.Entity)) // those are always stored
	})
	var refusals []call
	if r := e.table.Route(blueprint.Create, ""); r != nil && len(dangling) > 0 {
		refusals = steps(refuses(e.request(*r, e.last, valid(nil)), dangling...))
	}
	if r := e.table.Route(blueprint.Update, ""); r != nil && len(dangling) > 0 && len(e.body) > len(e.table.Key) {
		refusals = append(refusals, seed(e.table, len(e.others)), refuses(e.request(*r, e.last, valid(nil)), dangling...))
	}
	e.add("refuses_references_to_missing_rows", nil, refusals, e.fieldNeeds(blueprint.NeedField, dangling)...)

	for _, link := range e.table.Links() {
		to, f := link.To(), link[0]
		outcome := map[blueprint.OnDelete]string{blueprint.Restrict: "keeps_its_target", blueprint.Cascade: "cascades", blueprint.SetNull: "is_cleared"}
		e.add("reference_"+strings.ToLower(f.Name)+"_"+outcome[to.OnDelete], nil, e.deletion(link), e.need(blueprint.NeedField, f.Name))
	}
}

func (e *entity) deletion(link blueprint.Link) []call {
	to, parents, pair := link.To(), e.service.Table(link.To().Entity), e.table.Deletion(link)
	if pair == nil {
		query := fmt.Sprintf(`SELECT count(DISTINCT "from") FROM pragma_foreign_key_list(%s) WHERE "from" = %s AND "table" = %s AND on_delete = '%s'`,
			rest.Text(e.table.Table), rest.Text(link[0].Column), rest.Text(parents.Table), rest.OnDelete[to.OnDelete])
		return steps(counts(query, 1))
	}
	calls := steps(seed(parents, pair.ParentRow), seed(e.table, pair.ChildRow))
	request, status := send("DELETE", rowPath(parents, parents.Rows[pair.ParentRow])), parents.Route(blueprint.Delete, "").Status
	switch to.OnDelete {
	case blueprint.Restrict:
		return append(calls, answers(request, http.StatusConflict), e.has(ordered(e.table.Key, e.table.Rows[pair.ChildRow])))
	case blueprint.Cascade:
		return append(calls, answers(request, status), e.holds(nil))
	}
	return append(calls, answers(request, status), e.has(e.shown(sample.Row{link[0].Name: nil}, false)))
}

// Title returns a test's name in words.
func (t Test) Title() string { return render.Words(t.Name) }
