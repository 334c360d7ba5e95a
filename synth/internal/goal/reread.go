package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// Read accounts for every word of the input. The blueprint that it returns is valid, or nil.
//
// If some words are not understood, the input is read again with looser idioms for those words, which may rely on the
// entities and fields of the first reading. The second reading counts only if it leaves less unmet.
func Read(in blueprint.Request) blueprint.Reading {
	if IsForLibrary(in.Goal) {
		return blueprint.Reading{Claims: refused(in.Goal, nil, "a library of code cannot be built without a model")}
	}
	m := newModel(in.Spec)
	first := m.read(in)
	if unmetLength(first) == 0 {
		return first
	}
	again := newModel(in.Spec)
	again.earlier = &firstReading{model: m, counts: map[string]int{}}
	for _, t := range prose.NewCursor[memory](lexicon(), in.Goal+"\n"+strings.Join(in.Requirements, "\n")).Tokens {
		again.earlier.counts[blueprint.Singular(t.Word)]++
	}
	if second := again.read(in); second.Blueprint != nil && unmetLength(second) < unmetLength(first) {
		return second
	}
	return first
}

// firstReading is what a second one may rely on. When it is nil, it knows nothing.
type firstReading struct {
	*model
	// counts says how often each word occurs in the whole input, in the singular or the plural.
	counts map[string]int
}

// doubts marks the bytes of a text that are in clauses at fault.
func (r *firstReading) doubts(text string) []bool {
	if r == nil {
		return nil
	}
	doubted, flat, from := make([]bool, len(text)), strings.ReplaceAll(text, "\n", " "), 0
	for _, c := range r.clauses {
		start := strings.Index(flat[from:], c.text)
		if start < 0 {
			continue // it is from another text
		}
		from += start
		for i := 0; i < len(c.text) && len(c.faults) > 0; i++ {
			doubted[from+i] = true
		}
	}
	return doubted
}

// hasRecords reports whether a noun names an entity, and does so elsewhere too: an idiom may then drop it.
func (r *firstReading) hasRecords(n noun) bool {
	return r != nil && r.counts[n.singular().head()] > 1 && r.find(n) != nil
}

// isOnlyActor reports whether a word for people can mean whoever logs in: they are not records, and the input speaks of
// no other kind.
func (r *firstReading) isOnlyActor(n noun) bool {
	isActor := func(n noun) bool {
		e := r.find(n)
		return (e == nil || len(e.traits) == 0) && !is("account holder", n...) && !is("generic people", n.singular()...)
	}
	if r == nil || !isActor(n) || n.endsIn("privileged") || !n.endsIn("person") && (n.endsIn("thing", "field") || !hasSuffix(n.singular().head(), "er", "ist")) {
		return false
	}
	for word := range r.counts {
		if word != n.singular().head() && is("person", word) && isActor(noun{word}) && !r.hasAnyField(noun{word}) {
			return false
		}
	}
	return true
}

func (r *firstReading) hasAnyField(n noun) bool {
	return r.first(func(e *entity) bool { return e.field(n) != nil }) != nil
}

// hasField is as hasRecords, for a field, which must pass the test if there is one.
func (r *firstReading) hasField(n noun, passes func(blueprint.Field) bool) bool {
	return r != nil && r.counts[n.singular().head()] > 1 && r.first(func(e *entity) bool {
		f := e.field(n)
		return f != nil && (passes == nil || passes(*f))
	}) != nil
}

// isPicked reports whether a form offers the field's values in a list.
func isPicked(f blueprint.Field) bool {
	return f.Reference != nil && f.Auto == "" || f.Type == blueprint.Enum
}

func (r *firstReading) hasPicker() bool {
	return r != nil && r.first(func(e *entity) bool { return slices.ContainsFunc(e.Fields, isPicked) }) != nil
}

func unmetLength(reading blueprint.Reading) (length int) {
	for _, claim := range reading.Claims {
		if claim.Unmet != "" {
			length += len(claim.Text) + 1
		}
	}
	return length
}
