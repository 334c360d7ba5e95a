package sample

import (
	"maps"
	"slices"

	"forge/synth/internal/blueprint"
)

// writer finds variations of a table's last sample that a request can ask for, while the other samples are stored.
type writer struct {
	*Table
	last   Row
	others []Row
	// creates is true for a request that makes the row, and false for one that changes it.
	creates bool
}

func (t *Table) writer(creates bool) writer {
	at := len(t.Rows) - 1
	return writer{Table: t, last: t.Rows[at], others: t.Rows[:at], creates: creates}
}

// sends reports whether the request has the field.
func (w writer) sends(f *blueprint.Field) bool {
	return f.Auto == "" && (w.creates || !slices.Contains(w.Key, f.Name))
}

// varies reports whether the request may give the field another value.
func (w writer) varies(f *blueprint.Field) bool {
	return w.sends(f) && (w.creates || !w.isReferredTo(f))
}

func (w writer) sent() []*blueprint.Field {
	return slices.DeleteFunc(w.stored(), func(f *blueprint.Field) bool { return !w.sends(f) })
}

// valid returns the fixed values, with whatever else must change for the row to stay valid, or nil if it cannot.
func (w writer) valid(fixed Row) Row { return w.vary(fixed, w.rules(w.others)) }

// vary returns the fixed values, with whatever else must change for the rules to hold, or nil if they cannot.
func (w writer) vary(fixed Row, rules []rule) Row {
	pinned := Row{}
	for _, f := range w.stored() {
		if value, isFixed := fixed[f.Name]; isFixed && (value == nil && !w.admitsNull(f) || !Admits(f, value)) {
			return nil
		} else if !w.varies(f) {
			pinned[f.Name] = w.last[f.Name]
		}
	}
	slots := w.slots(w.others)
	for i := range slots {
		s := &slots[i]
		s.options = slices.Insert(s.options, 0, w.last.only(s.fields))
		if value, isFixed := fixed[s.fields[0]]; isFixed && w.Field(s.fields[0]).Reference == nil {
			s.options = []Row{{s.fields[0]: value}}
		}
		s.options = slices.DeleteFunc(s.options, func(option Row) bool { return !option.agrees(fixed) || !option.agrees(pinned) })
	}
	changes := solve(slots, rules)
	maps.DeleteFunc(changes, func(name string, value any) bool {
		_, isFixed := fixed[name]
		return !isFixed && value == w.last[name]
	})
	return changes
}

// together returns a valid variation with as many of the wanted values as fit in one row, or nil if none does.
func (w writer) together(wanted func(*blueprint.Field) (any, bool)) Row {
	var changes Row
	fixed := Row{}
	for _, f := range w.sent() {
		if value, ok := wanted(f); ok {
			fixed[f.Name] = value
			if found := w.valid(fixed); found != nil {
				changes = found
			} else {
				delete(fixed, f.Name)
			}
		}
	}
	return changes
}
