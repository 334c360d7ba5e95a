package sample

import (
	"maps"
	"slices"
	"strings"
	"time"

	"forge/synth/internal/blueprint"
)

// enumValuesTried caps the values of one enum that tests send.
const enumValuesTried = 8

// Case is a value of one field, and what else must change in the last sample to go with it.
type Case struct {
	Field   string
	Value   any
	Changes Row
}

// Conversion is a moment that is sent with an offset, and comes back in UTC.
type Conversion struct{ Field, Sent, Stored string }

// Cases are the requests that show a table's rules. Each Row is a set of changes to the last sample, which is written
// whole, beside the other samples: by a create if the entity serves one, else by an update.
type Cases struct {
	// Required fields must be sent.
	Required []string
	// Refused rows hold only values that break the type or the limits of their field.
	Refused []Row
	// Accepted values are at the limits.
	Accepted  []Row
	Converted []Conversion
	// Defaults and DefaultsNow are what a field gets when it is left out. Declared are the defaults that no valid row
	// was found for, such as a reference to a row that the samples lack.
	Defaults, DefaultsNow, Declared []Case
	Duplicates                      []Row
	// Violations break one comparison each. PatchViolations do so by changing a stored row.
	Violations, PatchViolations []Row
	// UndrivenSets and UndrivenComparisons are the rules that no request was found to break.
	UndrivenSets        [][]string
	UndrivenComparisons []blueprint.Comparison
	// Dangling fields refer to other rows.
	Dangling []string
	// Changes is a valid update, and is empty if no field can take another value.
	Changes Row
	// Cleared is a field that a whole update may leave out, making it null, or empty.
	Cleared string
}

// Cases returns the cases of a table that has rows.
func (t *Table) Cases() Cases {
	var c Cases
	w := t.writer(t.Serves(blueprint.Create))
	if t.Serves(blueprint.Create) || t.Serves(blueprint.Update) {
		c.addValues(w)
		c.addLimits(w)
		c.addDefaults(w)
		for _, link := range t.Links() {
			if link[0].Auto == "" && !w.last.only(Names(link)).hasNull() {
				c.Dangling = append(c.Dangling, Names(link)...)
			}
		}
	}
	c.addDuplicates(w)
	c.addViolations(w)
	if t.Serves(blueprint.Update) {
		c.addUpdates(t.writer(false))
	}
	return c
}

func (c *Cases) addValues(w writer) {
	seen := map[blueprint.Type]bool{}
	for _, f := range w.sent() {
		if f.Required() {
			c.Required = append(c.Required, f.Name)
		}
		for i, value := range refused(f, !seen[f.Type]) {
			if i == len(c.Refused) {
				c.Refused = append(c.Refused, Row{})
			}
			c.Refused[i][f.Name] = value
		}
		seen[f.Type] = true
		if stored, isSet := w.last[f.Name].(string); isSet && f.Is(blueprint.DateTime, blueprint.Time) {
			layout := map[blueprint.Type]string{blueprint.DateTime: time.RFC3339, blueprint.Time: time.TimeOnly}[f.Type]
			at, _ := time.Parse(layout, stored) // moment wrote it
			sent := at.In(time.FixedZone("", 2*60*60)).Format(strings.TrimSuffix(layout, "Z07:00") + "Z07:00")
			c.Converted = append(c.Converted, Conversion{f.Name, sent, stored})
		}
	}
}

func (c *Cases) addLimits(w writer) {
	wants := []func(*blueprint.Field) (any, bool){
		func(f *blueprint.Field) (any, bool) { inside, _ := edge(f, false); return inside, inside != nil },
		func(f *blueprint.Field) (any, bool) { inside, _ := edge(f, true); return inside, inside != nil },
		func(f *blueprint.Field) (any, bool) { return nil, f.Optional && !f.RefusesNull },
		func(f *blueprint.Field) (any, bool) {
			return "é/%2F '", f.Type == blueprint.String && slices.Contains(w.Key, f.Name)
		},
	}
	for n := range enumValuesTried {
		wants = append(wants, func(f *blueprint.Field) (any, bool) {
			if n >= len(f.Values) {
				return nil, false
			}
			return f.Values[n], true
		})
	}
	for _, want := range wants {
		if changes := w.together(want); changes != nil {
			c.Accepted = append(c.Accepted, changes)
		}
	}
}

func (c *Cases) addDefaults(w writer) {
	for _, f := range w.sent() {
		value := Default(f)
		if f.DefaultNow {
			value = moment(f, stamped.AddDate(0, 1, 0)) // it stands for the clock
		}
		if value == nil {
			continue
		}
		changes := w.valid(Row{f.Name: value})
		delete(changes, f.Name)
		switch found := (Case{f.Name, value, changes}); {
		case !f.DefaultNow && changes != nil:
			c.Defaults = append(c.Defaults, found)
		case !f.DefaultNow:
			c.Declared = append(c.Declared, found)
		case changes != nil && (f.Type != blueprint.Time || !w.Compares(f.Name)): // no time of day is always after the present one
			c.DefaultsNow = append(c.DefaultsNow, found)
		}
	}
}

func (c *Cases) addDuplicates(w writer) {
	sets := w.UniqueSets()
	if w.creates && w.Field(w.Key[0]).Auto == "" {
		sets = append([][]string{w.Key}, sets...)
	}
	for _, set := range sets {
		if changes := w.duplicate(set); changes != nil {
			c.Duplicates = append(c.Duplicates, changes)
		} else if !slices.Equal(set, w.Key) {
			c.UndrivenSets = append(c.UndrivenSets, set)
		}
	}
}

// duplicate returns changes that repeat another sample in these fields and break no other rule, or nil. A sole sample
// repeats itself.
func (w writer) duplicate(set []string) Row {
	if !w.creates && !w.Serves(blueprint.Update) || slices.ContainsFunc(set, func(name string) bool { return !w.varies(w.Field(name)) && w.Field(name).Auto != blueprint.AutoOwner }) {
		return nil
	}
	if len(w.others) == 0 && w.creates && !w.last.only(set).hasNull() {
		return w.withoutOwner(w.last.only(set))
	}
	rules := w.rules(w.others)
	rules = slices.DeleteFunc(rules, func(r rule) bool { return slices.Equal(r.fields, set) && r.unique })
	for _, other := range w.others {
		if same := other.only(set); !same.hasNull() {
			if changes := w.vary(same, rules); changes != nil {
				for _, name := range set {
					if f := w.Field(name); f.IgnoreCase && f.Type == blueprint.String && f.Reference == nil {
						changes[name] = strings.ToUpper(changes[name].(string))
					}
				}
				return w.withoutOwner(changes)
			}
		}
	}
	return nil
}

// withoutOwner drops what no request sends.
func (w writer) withoutOwner(row Row) Row {
	if owner := w.Owner(); owner != nil {
		delete(row, owner.Name)
	}
	return row
}

func (c *Cases) addViolations(w writer) {
	for _, comparison := range w.Comparisons {
		fields := []string{comparison.Left, comparison.Right}
		var whole, patch Row
		if !w.isComputed(fields) {
			broken := []rule{comparisonRule(w.Entity, comparison).negated()}
			if w.Serves(blueprint.Update) {
				patch = w.writer(false).vary(nil, broken)
			}
			if w.creates || w.Serves(blueprint.Update) {
				whole = w.vary(nil, broken)
			}
		}
		if patch != nil {
			c.PatchViolations = append(c.PatchViolations, patch)
		}
		if whole != nil {
			c.Violations = append(c.Violations, whole)
		} else {
			c.UndrivenComparisons = append(c.UndrivenComparisons, comparison)
		}
	}
}

func (c *Cases) addUpdates(w writer) {
	c.Changes = Row{}
	for _, f := range w.sent() {
		if len(c.Changes) == 0 {
			differs := rule{fields: []string{f.Name}, holds: func(row Row) bool { return row[f.Name] != w.last[f.Name] }}
			maps.Copy(c.Changes, w.vary(nil, append(w.rules(w.others), differs)))
		}
		if c.Cleared == "" && f.Default == nil && !f.DefaultNow && w.last[f.Name] != nil && len(w.valid(Row{f.Name: nil})) == 1 {
			c.Cleared = f.Name
		}
	}
}

// Deletion is a parent and a child, by their places among the samples, that show what a reference does when the
// parent is deleted.
type Deletion struct{ ParentRow, ChildRow int }

// Deletion returns a pair of samples that only this reference ties together, or nil.
func (t *Table) Deletion(link blueprint.Link) *Deletion {
	parents := t.tables[link.To().Entity]
	if !parents.Serves(blueprint.Delete) {
		return nil
	}
	for i, parent := range parents.Rows {
		for j, child := range t.Rows {
			ties := slices.Concat(t.linksBetween(child, parents, parent), parents.linksBetween(parent, t, child))
			// When it changes a row, SQLite checks all its references to its own table, whose targets are not stored here.
			dangles := link.To().OnDelete == blueprint.SetNull && slices.ContainsFunc(t.Links(), func(other blueprint.Link) bool {
				return other[0] != link[0] && other.To().Entity == t.Name && !child.only(Names(other)).hasNull()
			})
			if len(ties) == 1 && ties[0][0] == link[0] && refers(link, child, parent) && !dangles {
				return &Deletion{i, j}
			}
		}
	}
	return nil
}

func (t *Table) linksBetween(row Row, target *Table, targetRow Row) []blueprint.Link {
	return slices.DeleteFunc(t.Links(), func(l blueprint.Link) bool { return l.To().Entity != target.Name || !refers(l, row, targetRow) })
}

func refers(link blueprint.Link, row, target Row) bool {
	return !slices.ContainsFunc(link, func(f *blueprint.Field) bool { return row[f.Name] == nil || row[f.Name] != target[f.Reference.Field] })
}
