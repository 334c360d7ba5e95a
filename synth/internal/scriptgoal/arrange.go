package scriptgoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// The places of steps in a pipeline.
const (
	cleans = iota
	filters
	thins
	groups
	filtersGroups
	sorts
	limits
	shapes
	renames
)

var places = map[blueprint.StepKind]int{
	blueprint.StepKeep: filters, blueprint.StepDiscard: filters, blueprint.StepComplete: filters, blueprint.StepGaps: filters,
	blueprint.StepSkip: limits, blueprint.StepRound: limits, blueprint.StepHeadings: renames, blueprint.StepUnique: thins,
	blueprint.StepRepeated: thins, blueprint.StepTwins: thins, blueprint.StepGroup: groups, blueprint.StepDescribe: groups,
	blueprint.StepSort: sorts, blueprint.StepFirst: limits, blueprint.StepLast: limits, blueprint.StepSelect: shapes,
	blueprint.StepDrop: shapes, blueprint.StepRename: renames, blueprint.StepNumbers: renames,
}

// arranged puts steps in the order that makes sense of them, except where a "then" has given one.
func arranged(mentions []mention) []mention {
	type placed struct {
		mention
		place int
	}
	var all []placed
	at := slices.IndexFunc(mentions, func(m mention) bool { return m.Kind == blueprint.StepGroup })
	for i, m := range mentions {
		one := placed{m, places[m.Kind]}
		before := func(test func(mention) bool) bool { return slices.ContainsFunc(mentions[i+1:], test) }
		for _, rename := range mentions[:i] {
			if rename.Kind == blueprint.StepRename {
				one.ScriptStep = respelled(one.ScriptStep, func(name string) string { return oldName(rename.ScriptStep, name) })
			}
		}
		isOfGroups := false
		if at >= 0 && i != at && one.place != cleans && one.place != thins {
			one.ScriptStep, isOfGroups = ofGroups(one.ScriptStep, mentions[at].ScriptStep, i > at)
		}
		switch {
		case one.place == filters && isOfGroups:
			one.place, one.phase = filtersGroups, max(m.phase, mentions[at].phase)
		case one.place <= filters && at >= 0:
			one.phase = min(m.phase, mentions[at].phase)
		case one.place == sorts && at < 0 && before(func(m mention) bool { return m.Kind == blueprint.StepUnique }),
			one.place == shapes && !isOfGroups && before(func(m mention) bool {
				return places[m.Kind] == groups || places[m.Kind] == thins && len(m.Columns) == 0
			}):
			one.place = thins
		case one.place >= shapes:
			one.phase = len(mentions) + mentions[len(mentions)-1].phase
		}
		all = append(all, one)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.phase-b.phase, a.place-b.place) })
	result := make([]mention, len(all))
	for i, one := range all {
		result[i] = one.mention
	}
	return result
}

func oldName(rename step, name string) string {
	if at := blueprint.ColumnIndex(rename.Names, name); at >= 0 {
		return rename.Columns[at].Text
	}
	return name
}

// ofGroups respells the columns of a step that speaks of the figures of groups, and reports whether it does. To a
// filter, "amount" is that of each row; to a later sorting, it is the one figure that was made of it.
func ofGroups(s, group step, isLater bool) (step, bool) {
	isOfGroups := false
	s = respelled(s, func(name string) string {
		var found []string
		for _, f := range group.Figures {
			words := strings.Split(blueprint.Snake(name), "_")
			function, _ := lexicon().Lookup("figure", words[0])
			rest := blueprint.ColumnKey(strings.Join(words[1:], ""))
			if function == f.Func && (rest == "" || rest == blueprint.ColumnKey(f.Column.Text)) || blueprint.ColumnKey(name) == blueprint.ColumnKey(f.Name()) ||
				isLater && f.Func == "count" && (words[len(words)-1] == "count" || lexicon().Is("topic", name) || lexicon().Is("frequency", name)) ||
				isLater && len(s.Where) == 0 && blueprint.ColumnKey(name) == blueprint.ColumnKey(f.Column.Text) {
				found = append(found, f.Name())
			}
		}
		if len(found) != 1 || !isLater && blueprint.ColumnIndex(group.Reads(), name) >= 0 {
			return name
		}
		isOfGroups = true
		return found[0]
	})
	return s, isOfGroups
}
