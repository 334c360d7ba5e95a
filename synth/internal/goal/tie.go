package goal

import (
	"fmt"
	"slices"
)

// tie is a sentence that has only entities and the words of relations in it. Their order and number say which it is.
type tie struct {
	ends []noun
	// isMany says for each end whether several of it are meant.
	isMany []bool
	// kind is the cardinality, if the words give it.
	kind string
	// senses holds the values of its other words.
	senses []string
}

// looseTie accepts a relation in words that no other rule can parse: "mice are grouped by cage", "link each mouse to its
// cage", "the relationship is one-to-many".
func (p *parser) looseTie() bool {
	const most = 20
	var t tie
	if p.At("or", "also") {
		return false
	}
	for start := p.Pos; !p.At(stop, ",", ")") && (!p.At("and") || len(t.ends) == 1 && p.Word("and")); {
		if p.Pos-start > most || !p.tieWord(&t) {
			return false
		}
	}
	kind, found := t.cardinality()
	if len(t.ends) < 2 {
		return t.kind != "" && len(t.ends) == 0 && p.relateLastTwo(t.kind, nil)
	}
	return found && len(t.ends) == 2 && p.do(phaseMembers, func(m *model) error {
		a, b := m.find(t.ends[0]), m.find(t.ends[1])
		if a == nil || b == nil || a == b {
			return fmt.Errorf("%q and %q are not two of the entities", t.ends[0].String(), t.ends[1].String())
		}
		if kind == "back" && slices.Contains(t.senses, "optional") {
			return referTo(true)(m, a, b)
		}
		return drawn(kind, false)(m, a, b)
	})
}

func (p *parser) tieWord(t *tie) bool {
	if p.cardinality(&t.kind) {
		return true
	}
	if p.Accept("many") {
		t.senses = append(t.senses, "many")
		return true
	}
	isEntity := p.atOpenWord() && p.repeated(p.Token(0).Parts) && p.Sees("thing")
	if !isEntity && p.Sees("tie") {
		sense, _ := p.Value("tie")
		if t.senses = append(t.senses, sense); sense == "shared" {
			t.kind = "many"
		}
		return true
	}
	n, found := p.noun("tie", "many", "relation")
	if !found || !p.repeated(n) {
		return false
	}
	if !slices.ContainsFunc(t.ends, func(end noun) bool { return end.singular().head() == n.singular().head() }) {
		t.ends, t.isMany = append(t.ends, n), append(t.isMany, n.plural())
	} else if n.plural() && len(t.ends) == 2 {
		t.isMany[slices.IndexFunc(t.ends, func(end noun) bool { return end.singular().head() == n.singular().head() })] = true
	}
	return true
}

// cardinality returns the kind of relation from the first end to the second, unless the words leave it open.
func (t *tie) cardinality() (string, bool) {
	has := func(sense string) bool { return slices.Contains(t.senses, sense) }
	switch isPart, isWhole := has("part") || has("child"), has("whole"); {
	case len(t.ends) != 2:
		return "", false
	case t.kind != "":
		return t.kind, !has("only")
	case isWhole && t.isMany[1] && !t.isMany[0]:
		return "one", !has("only") && !has("child")
	case isWhole && t.isMany[1]:
		return "many", !has("only") && has("many") && !t.ends[0].plural()
	case isPart && !isWhole && (!t.isMany[1] || has("child")):
		return "back", !has("many")
	case isPart && !isWhole && has("many"):
		return "many", !has("only")
	}
	return "", false
}
