package python

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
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
			members = append(members, render.JSON(f.Name)+": "+string(raw))
		} else {
			members = append(members, render.JSON(f.Name)+": "+render.JSON(value))
		}
	}
	return shellescape.Quote("{" + strings.Join(members, ", ") + "}")
}

// Describe lists the rules of a field.
func (f *field) Describe() string {
	automatic := map[blueprint.Auto]string{
		blueprint.AutoID: "automatic", blueprint.AutoCreated: "set when the row is made",
		blueprint.AutoUpdated: "set on every write", blueprint.AutoComputed: "computed: " + render.Markdown(f.Expression),
	}
	rules := []string{
		render.When(f.IsKey, "key"), automatic[f.Auto], render.When(f.Required(), "required"), render.When(f.Optional, "optional"),
		render.When(f.Unique, "unique"), render.When(f.IgnoreCase, "letter case is ignored"),
		render.When(len(f.Values) > 0, "one of "+render.Markdown(strings.Join(f.Values, ", "))),
	}
	for _, b := range f.bounds() {
		rules = append(rules, b.words+" "+b.value)
	}
	rules = append(rules,
		render.When(f.MinLength == 1, "not empty"),
		render.When(f.MinLength > 1, fmt.Sprintf("at least %d characters", f.MinLength)),
		render.When(f.MaxLength > 0, fmt.Sprintf("at most %d characters", f.MaxLength)),
		render.When(f.Type == blueprint.Decimal, fmt.Sprintf("at most %d digits before the point and %d after", f.Digits()-f.Scale, f.Scale)),
		render.When(f.DefaultNow, "default: now"),
		render.When(f.Default != nil, "default: "+render.Markdown(render.JSON(f.Default))),
		render.When(f.Filter != f.Name, "filter with `"+f.Filter+"`"),
	)
	if f.Target != nil {
		outcome := map[blueprint.OnDelete]string{
			blueprint.Restrict: "cannot be deleted meanwhile", blueprint.Cascade: "takes this row with it when deleted",
			blueprint.SetNull: "leaves null here when deleted",
		}
		rules = append(rules, fmt.Sprintf("the `%s` of a row in `%s`, which %s", f.Target.Name, f.Target.Owner.Path(), outcome[f.Reference.OnDelete]))
	}
	return strings.Join(render.Present(rules...), "; ")
}

// Rules lists what holds across the entity's fields.
func (e *entity) Rules() []string {
	var rules []string
	for _, set := range e.Unique {
		rules = append(rules, "No two rows have the same `"+strings.Join(set, "` and `")+"`.")
	}
	for _, c := range e.Comparisons {
		rules = append(rules, render.Markdown(e.comparisonName(c))+".")
	}
	return rules
}
