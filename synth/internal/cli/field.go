package cli

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// field is a field with its flag. An automatic one has none.
type field struct {
	*blueprint.Field
	Flag string
	// target is the entity that it refers to, or nil.
	target *blueprint.Entity
}

func newField(bp *blueprint.Blueprint, e *entity, declared *blueprint.Field) *field {
	f := &field{Field: declared}
	if f.Reference != nil {
		f.target = bp.Entity(f.Reference.Entity)
	}
	if name := f.Name; f.Auto == "" {
		if slices.Contains(reservedFlags, name) {
			name = blueprint.Distinct(name+"_field", func(taken string) bool { return e.Field(taken) != nil })
		}
		f.Flag = hyphenated(name)
	}
	return f
}

// forms says what the text of each type must be, in help and in errors.
var forms = map[blueprint.Type]string{
	blueprint.String: "text", blueprint.Email: "an email address", blueprint.URL: "an http or https URL", blueprint.UUID: "a UUID",
	blueprint.Integer: "a whole number", blueprint.Number: "a number such as 1234.5", blueprint.Boolean: "true or false",
	blueprint.Date: "a date such as 2026-01-31", blueprint.DateTime: "a date and time such as 2026-01-31T09:30",
	blueprint.Time: "a time such as 09:30",
}

// Help describes the field's values in one line.
func (f *field) Help() string {
	form := forms[f.Type]
	switch {
	case f.Auto != "":
		return map[blueprint.Auto]string{
			blueprint.AutoID: "Given automatically", blueprint.AutoCreated: "When it was added", blueprint.AutoUpdated: "When it was last changed",
		}[f.Auto]
	case f.target != nil:
		form = "the id of one of the " + render.Words(f.target.Plural)
	case f.Type == blueprint.Enum:
		form = "one of " + strings.Join(f.Values, ", ")
	case f.Type == blueprint.Decimal:
		form = fmt.Sprintf("a number with up to %d decimal places", f.Scale)
	}
	for _, limit := range f.limits().items {
		form += fmt.Sprintf(", %s %s%s", limit[0], text(limit[1]), render.When(!f.IsNumeric(), " characters"))
	}
	help := strings.Join(render.Present(
		render.Capitalized(form), render.When(f.Unique, "unique"), render.When(f.Required(), "required"),
		render.When(f.DefaultNow, "default: now"), render.When(f.Default != nil, "default: "+text(f.fallback())),
	), "; ")
	return strings.Join(strings.Fields(help), " ")
}

// fallback returns the constant default as the tool stores it, or nil.
func (f *field) fallback() any {
	value, isText := sample.Default(f.Field).(string)
	if !isText {
		return sample.Default(f.Field)
	}
	if whole, _, hasFraction := strings.Cut(value, "."); hasFraction && f.Is(blueprint.DateTime, blueprint.Time) {
		return whole + render.When(f.Type == blueprint.DateTime, "Z")
	}
	return strings.TrimSpace(value)
}

// limits returns the bounds on a number's value or a text's length, each as a relation and a number.
func (f *field) limits() tuples {
	all := tuples{goType: "Limit", goKeys: []string{"Relation", "Bound"}}
	add := func(bound *blueprint.Bound, inclusive, exclusive string) {
		if bound != nil {
			all.items = append(all.items, []any{map[bool]string{false: inclusive, true: exclusive}[bound.Exclusive], bound.Value})
		}
	}
	add(f.Min, "at least", "more than")
	add(f.Max, "at most", "less than")
	if f.MinLength > 1 {
		all.items = append(all.items, []any{"at least", f.MinLength})
	}
	if f.MaxLength > 0 {
		all.items = append(all.items, []any{"at most", f.MaxLength})
	}
	return all
}

// Settings returns what the field's declaration says besides its name and type.
func (f *field) Settings() []setting {
	if f.Auto != "" {
		return []setting{{"auto", string(f.Auto)}}
	}
	settings := []setting{
		{"flag", f.Flag}, {"optional", f.Optional}, {"default", text(f.fallback())}, {"default_now", f.DefaultNow},
		{"ignore_case", f.IgnoreCase}, {"choices", f.Values}, {"limits", f.limits()}, {"scale", f.Scale},
	}
	if f.target != nil {
		settings = append(settings, setting{"refers_to", f.target.Plural}, setting{"on_delete", string(f.onDelete())})
	}
	return given(append(settings, setting{"help", f.Help()})...)
}

func (f *field) onDelete() blueprint.OnDelete {
	if action := f.Reference.OnDelete; action == blueprint.Cascade || action == blueprint.SetNull && f.Optional {
		return action
	}
	return blueprint.Restrict
}

// choicesOf returns all the values of a field that a transition can set.
func choicesOf(f *blueprint.Field) (choices []any) {
	if f.Type == blueprint.Boolean {
		return []any{false, true}
	}
	for _, value := range f.Values {
		choices = append(choices, value)
	}
	return choices
}
