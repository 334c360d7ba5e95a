package python

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

// cases are what the templates of an entity's tests fill in.
type cases struct {
	sample.Cases
	// ReadOnly fields are in a sample and not in a body. Derived ones may change with any update.
	ReadOnly, Timestamps, Touched, Derived []*field
	Filtered, Caseless, Sorted             []*field
	// Terms are texts to search for, at least one from each searchable field that the samples fill.
	Terms     []string
	Deletions []deletion
	// Computed holds queries that give true for each row whose computed column follows its expression.
	Computed []string
	// Constraints names those that no request can be shown to break, which are looked for in the table instead.
	Constraints []string
	// BadKey is a key field that has values of the wrong form, or nil.
	BadKey *field
	// Leads is true for the one entity whose tests also cover what all entities share.
	Leads bool
}

// deletion is the test of what a reference does when its target is deleted. Without a Pair, it reads the declaration.
type deletion struct {
	Test, Action string
	Field        *field
	Pair         *sample.Deletion
}

func (e *entity) newCases() cases {
	last := e.Samples[len(e.Samples)-1]
	c := cases{
		Cases:      e.table.Cases(),
		ReadOnly:   filter(e.Fields, func(f *field) bool { return f.Auto != "" && f.Auto != blueprint.AutoComputed }),
		Timestamps: filter(e.Fields, (*field).isTimestamp),
		Touched:    filter(e.Fields, func(f *field) bool { return f.Auto == blueprint.AutoUpdated }),
		Derived:    filter(e.Fields, func(f *field) bool { return f.Auto == blueprint.AutoUpdated || f.Auto == blueprint.AutoComputed }),
		Filtered:   filter(e.Sortable(), func(f *field) bool { return last[f.Name] != nil }),
		Sorted:     filter(e.Sortable(), func(f *field) bool { return !f.IgnoreCase || f.Type != blueprint.Enum }),
		BadKey:     first(e.Keys, func(f *field) bool { return !f.IsText() }),
		Leads:      e == first(e.service.Entities, func(other *entity) bool { return other.Serves(blueprint.Create) && len(other.Samples) > 0 }),
	}
	c.Caseless = filter(c.Filtered, func(f *field) bool { return f.IgnoreCase && f.IsText() && f.Type != blueprint.Enum })
	for _, f := range e.Searchable() {
		if value, isSet := last[f.Name].(string); isSet && isPlainASCII(value) {
			if term := strings.ToUpper(value[max(0, len(value)-40):]); !slices.Contains(c.Terms, term) {
				c.Terms = append(c.Terms, term)
			}
		}
	}
	for _, link := range e.Links() {
		f := e.field(link[0].Name)
		outcome := map[blueprint.OnDelete]string{blueprint.Restrict: "keeps_its_target", blueprint.Cascade: "cascades", blueprint.SetNull: "is_cleared"}
		test := "reference_" + f.Name + "_" + outcome[f.Reference.OnDelete]
		c.Deletions = append(c.Deletions, deletion{test, onDelete[f.Reference.OnDelete], f, e.table.Deletion(link)})
	}
	for _, f := range e.Fields {
		if f.Auto == blueprint.AutoComputed {
			c.Computed = append(c.Computed, fmt.Sprintf("SELECT %s IS (%s) FROM %s", quoteSQL(f.Column), f.Expression, quoteSQL(e.Table)))
		}
	}
	for _, set := range c.UndrivenSets {
		c.Constraints = append(c.Constraints, uniqueName(set))
	}
	for _, comparison := range c.UndrivenComparisons {
		c.Constraints = append(c.Constraints, e.comparisonName(comparison))
	}
	return c
}

// isPlainASCII reports whether SQLite and Python agree on the text's letter case.
func isPlainASCII(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func quoteSQL(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Malformed returns a value of the wrong form for the field.
func (f *field) Malformed() any { return sample.Malformed(f.Field) }

// DefaultsNeedChanges reports whether some default is valid only if another field changes with it.
func (c cases) DefaultsNeedChanges() bool {
	return slices.ContainsFunc(c.Defaults, func(found sample.Case) bool { return len(found.Changes) > 0 })
}
