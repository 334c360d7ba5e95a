package rest

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// This file writes what a project's README says of an entity.

// Showcase returns a table whose row can be made in an empty database, or nil.
func (s *Service) Showcase() *sample.Table {
	for _, t := range s.Tables {
		needsOther := slices.ContainsFunc(t.Fields, func(f blueprint.Field) bool { return f.Reference != nil && f.Required() })
		if t.Serves(blueprint.Create) && len(t.Rows) > 0 && !needsOther {
			return t
		}
	}
	return nil
}

// paths lists the entity's paths with their methods.
func paths(t *sample.Table) []string {
	var all []string
	for _, path := range []string{t.AllRoutes()[0].Path, t.AllRoutes()[2].Path} {
		var methods []string
		for _, r := range t.Routes() {
			methods = append(methods, render.When(r.Path == path, r.Method))
		}
		if methods = render.Present(methods...); len(methods) > 0 {
			all = append(all, fmt.Sprintf("`%s` (%s)", path, strings.Join(methods, ", ")))
		}
	}
	return all
}

// curlBody is a shell word that holds a valid new row, and further members.
func curlBody(t *sample.Table, members ...string) string {
	for i, f := range slices.Backward(t.Fields) {
		if f.Auto == "" && f.Reference == nil {
			members = slices.Insert(members, 0, render.JSON(f.Name)+": "+render.JSON(t.Rows[0][t.Fields[i].Name]))
		}
	}
	return shellescape.Quote("{" + strings.Join(members, ", ") + "}")
}

// Bound is one end of a range.
type Bound struct {
	// Keyword is "ge", "gt", "le" or "lt".
	Keyword, Operator, Words, Value string
}

// Bounds returns the ends of a field's range.
func Bounds(f *blueprint.Field) []Bound {
	var bounds []Bound
	add := func(b *blueprint.Bound, inclusive, exclusive Bound) {
		if b == nil {
			return
		}
		if b.Exclusive {
			inclusive = exclusive
		}
		inclusive.Value = render.JSON(b.Value)
		bounds = append(bounds, inclusive)
	}
	add(f.Min, Bound{"ge", ">=", "at least", ""}, Bound{"gt", ">", "more than", ""})
	add(f.Max, Bound{"le", "<=", "at most", ""}, Bound{"lt", "<", "less than", ""})
	return bounds
}

// describe lists the rules of a field.
func describe(s *Service, t *sample.Table, f blueprint.Field) string {
	when := render.When
	automatic := map[blueprint.Auto]string{
		blueprint.AutoID: "automatic", blueprint.AutoUUID: "automatic", blueprint.AutoCreated: "set when the row is made",
		blueprint.AutoUpdated: "set on every write", blueprint.AutoComputed: "computed: " + render.Markdown(f.Expression),
		blueprint.AutoOwner: "the account that made the row",
	}
	said := []string{
		when(slices.Contains(t.Key, f.Name), "key"), automatic[f.Auto], when(f.Required(), "required"), when(f.Optional, "optional"),
		when(f.Unique, "unique"), when(f.IgnoreCase, "letter case is ignored"),
		when(len(f.Values) > 0, "one of "+render.Markdown(strings.Join(f.Values, ", "))),
	}
	for _, b := range Bounds(&f) {
		said = append(said, b.Words+" "+b.Value)
	}
	filter, unit := t.Filter(&f), "characters"
	if f.Items != nil {
		said, unit = append(said, "a list of "+when(f.DistinctItems, "different ")+string(f.Items.Type)+" values"), "items"
	}
	var members []string
	for _, member := range f.Members {
		members = append(members, member.Name)
	}
	said = append(said,
		when(f.IsObject, "an object"+when(members != nil, " with "+render.Markdown(strings.Join(members, ", ")))),
		when(f.Pattern != "", "matches "+render.Markdown(f.Pattern)), when(f.RefusesNull, "not null"), when(f.OmitsNull, "left out of a reply unless set"),
		when(f.MinLength == 1, "not empty"),
		when(f.MinLength > 1, fmt.Sprintf("at least %d %s", f.MinLength, unit)),
		when(f.MaxLength > 0, fmt.Sprintf("at most %d %s", f.MaxLength, unit)),
		when(f.Type == blueprint.Decimal, fmt.Sprintf("at most %d digits before the point and %d after", f.Digits()-f.Scale, f.Scale)),
		when(f.DefaultNow, "default: now"),
		when(f.Default != nil, "default: "+render.Markdown(render.JSON(f.Default))),
		when(filter != "" && filter != f.Name, "filter with `"+filter+"`"), when(f.Repeats, "its filter may be repeated"),
	)
	if to := f.Reference; to != nil && f.Auto == "" {
		outcome := map[blueprint.OnDelete]string{
			blueprint.Restrict: "cannot be deleted meanwhile", blueprint.Cascade: "takes this row with it when deleted",
			blueprint.SetNull: "leaves null here when deleted",
		}
		said = append(said, fmt.Sprintf("the `%s` of a row of %s, which %s", to.Field, render.Words(s.Entity(to.Entity).Plural), outcome[to.OnDelete]))
	}
	return strings.Join(render.Present(said...), "; ")
}

// rules lists what holds across the entity's fields.
func rules(t *sample.Table) []string {
	said := render.Present(
		render.When(t.Public, "Anyone can read its rows, with no token."),
		render.When(t.Private, "Each account sees and changes only its own rows."),
		render.When(t.Owner() != nil && !t.Private, "Only the account that made a row can change it; others get 403."),
	)
	for _, set := range t.Unique {
		said = append(said, "No two rows have the same `"+strings.Join(set, "` and `")+"`.")
	}
	for _, c := range t.Comparisons {
		said = append(said, render.Markdown(RuleName(t.Entity, c))+".")
	}
	for _, r := range t.Routes() {
		said = append(said, render.Present(
			render.When(r.Merges, "`PUT` keeps the fields that it is not given."),
			render.When(len(r.Requires) > 0, "`"+r.Method+"` requires `"+strings.Join(r.Requires, "`, `")+"`."),
			render.When(r.Operation == blueprint.List && t.Listing != nil, listing(t.Lists())),
		)...)
	}
	return append(said, render.Present(render.When(t.RefusesUnknown, "A body with any other member is refused."))...)
}

// listing describes a list that is not the usual one.
func listing(l blueprint.Listing) string {
	size, start := fmt.Sprintf("%d rows", l.Usual), "skips rows"
	if l.Usual == blueprint.NoLimit {
		size = "every row"
	}
	if l.ByPage {
		start = fmt.Sprint("counts pages from ", l.First)
	}
	return fmt.Sprintf("Its list%s has %s unless `%s` says otherwise%s. `%s` %s, `%s` sorts and `%s` searches.",
		render.When(l.Envelope != nil, " comes inside an object, and"), size, l.Limit,
		render.When(l.Most < blueprint.NoLimit, fmt.Sprintf(", and %d at most", l.Most)), l.Start, start, l.Sort, l.Search)
}
