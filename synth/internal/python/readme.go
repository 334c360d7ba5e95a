package python

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

// This file writes what the project's README says of an entity.

// Routes lists the entity's paths with their methods.
func (e *entity) Routes() []string {
	var routes []string
	for _, item := range e.PathItems() {
		routes = append(routes, fmt.Sprintf("`%s` (%s)", item.Path, strings.Join(e.methods(item.Path), ", ")))
	}
	return routes
}

// CurlBody is a shell word that holds a valid new row.
func (e *entity) CurlBody() string {
	var members []string
	for _, f := range filter(e.Writable(), func(f *field) bool { return f.Reference == nil }) {
		value := e.Samples[0][f.Name]
		if raw, isJSON := value.(sample.JSON); isJSON {
			members = append(members, jsonText(f.Name)+": "+string(raw))
		} else {
			members = append(members, jsonText(f.Name)+": "+jsonText(value))
		}
	}
	return shellescape.Quote("{" + strings.Join(members, ", ") + "}")
}

// Describe lists the rules of a field.
func (f *field) Describe() string {
	automatic := map[blueprint.Auto]string{
		blueprint.AutoID: "automatic", blueprint.AutoCreated: "set when the row is made",
		blueprint.AutoUpdated: "set on every write", blueprint.AutoComputed: "computed: " + markdown(f.Expression),
	}
	rules := []string{
		when(f.IsKey, "key"), automatic[f.Auto], when(f.Required(), "required"), when(f.Optional, "optional"),
		when(f.Unique, "unique"), when(f.IgnoreCase, "letter case is ignored"),
		when(len(f.Values) > 0, "one of "+markdown(strings.Join(f.Values, ", "))),
	}
	for _, b := range f.bounds() {
		rules = append(rules, b.words+" "+b.value)
	}
	rules = append(rules,
		when(f.MinLength == 1, "not empty"),
		when(f.MinLength > 1, fmt.Sprintf("at least %d characters", f.MinLength)),
		when(f.MaxLength > 0, fmt.Sprintf("at most %d characters", f.MaxLength)),
		when(f.Type == blueprint.Decimal, fmt.Sprintf("at most %d digits before the point and %d after", f.Digits()-f.Scale, f.Scale)),
		when(f.DefaultNow, "default: now"),
		when(f.Default != nil, "default: "+markdown(jsonText(f.Default))),
		when(f.Filter != f.Name, "filter with `"+f.Filter+"`"),
	)
	if f.Target != nil {
		outcome := map[blueprint.OnDelete]string{
			blueprint.Restrict: "cannot be deleted meanwhile", blueprint.Cascade: "takes this row with it when deleted",
			blueprint.SetNull: "leaves null here when deleted",
		}
		rules = append(rules, fmt.Sprintf("the `%s` of a row in `%s`, which %s", f.Target.Name, f.Target.Owner.Path(), outcome[f.Reference.OnDelete]))
	}
	return strings.Join(present(rules), "; ")
}

// Rules lists what holds across the entity's fields.
func (e *entity) Rules() []string {
	var rules []string
	for _, set := range e.Unique {
		rules = append(rules, "No two rows have the same `"+strings.Join(set, "` and `")+"`.")
	}
	for _, c := range e.Comparisons {
		rules = append(rules, markdown(e.comparisonName(c))+".")
	}
	return rules
}
