package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

const (
	notUnderstood = "these words were not understood"
	otherKind     = "this kind of project cannot be built without a model"
	otherStack    = "without a model, only FastAPI, Express with TypeScript, net/http and React can be built on"
	example       = `name the records to keep, as in "REST API for books (title, author, price)"`
)

// explain says why words that were not accepted cannot be built.
func explain(words []string) string {
	n := noun(words)
	feature, found := lookupWithin("feature", words)
	if !found {
		feature, found = lookupWithin("feature", n.singular())
	}
	switch {
	case n.holds("kind"):
		return otherKind
	case n.holds("front end"):
		return "this user interface cannot be built without a model"
	case namesOtherStack(words):
		return otherStack
	case found:
		return feature + " cannot be built without a model"
	}
	return notUnderstood
}

// namesOtherStack reports whether the words name a language or a framework. A name that is an ordinary word too counts
// only alone, or before a word for a service.
func namesOtherStack(words []string) bool {
	for i, word := range words {
		if !is("stack word", word) || is("provable", word) {
			continue
		}
		if i == len(words)-1 && (i == 0 || is("with", words[i-1]) || is("via", words[i-1])) {
			return true
		}
		if i < len(words)-1 && (is("service", words[i+1]) || is("app", words[i+1]) || is("stack word", words[i+1])) {
			return true
		}
	}
	return noun(words).holds("stack")
}

// refusal says why nothing can be built, or is empty.
func (m *model) refusal(clauses []*clause) string {
	isNamed := m.kind != ""
	if len(clauses) > 0 && len(clauses[0].faults) > 0 && noun(clauses[0].words[:min(len(clauses[0].words), maxNounWords)]).behaviour() {
		clauses[0].purpose = true // a goal opens with what it is for
	}
	if refusal := m.otherTarget(clauses); refusal != "" {
		return refusal
	}
	understood := slices.ContainsFunc(clauses, func(c *clause) bool { return len(c.needs) > 0 })
	switch {
	case m.spec != nil && (understood || len(clauses) == 0):
		return ""
	case m.spec != nil:
		return `nothing asks for a service; say "REST API for this schema"`
	case len(m.entities) > 0 && (isNamed || !clauses[0].purpose):
		return ""
	case !isNamed || slices.ContainsFunc(clauses, func(c *clause) bool { return c.purpose }):
		return "nothing to build was understood: " + example
	}
	return ""
}

// otherTarget refuses a goal that is chiefly about another kind of project, or another stack.
func (m *model) otherTarget(clauses []*clause) string {
	serviceSeen := false
	for _, c := range clauses {
		words := noun(c.words)
		switch {
		case len(c.faults) == 0 || !c.skipped && !c.purpose && !slices.Contains(c.faults, otherStack):
			serviceSeen = serviceSeen || words.holds("service") || words.holds("provable") && m.kind != ""
		case words.holds("kind") && !serviceSeen, words.holds("front end") && m.kind == "":
			return otherKind
		case namesOtherStack(c.words) && m.stack == "":
			return otherStack
		}
	}
	return ""
}

// assumeDefaults says what was chosen for the project as a whole.
func (m *model) assumeDefaults(clauses []*clause) {
	if len(m.resources()) == 0 && m.spec == nil {
		m.assume("No domain was named, so the service is minimal: it keeps no records.")
	}
	for _, e := range m.entities {
		for _, f := range e.Fields {
			if f.Type == blueprint.Enum && f.Default != nil && m.spec == nil && !hasAspect(e.traits[f.Name], aspectDefault) {
				m.assume("The %s of %s is %q unless it is given.", f.Name, e.Plural, f.Default)
			}
		}
	}
	if m.kind == "" && len(clauses) > 0 {
		m.assume("No kind of project was named, so it is a REST service.")
	}
}

// RefusesStack reports whether the reason for an unmet claim is that it names another language or framework.
func RefusesStack(reason string) bool { return strings.Contains(reason, otherStack) }

// AsksForBehaviour reports whether words, in lower case, name something that stored records alone do not give.
func AsksForBehaviour(words []string) bool {
	n := noun(words)
	return slices.ContainsFunc(words, func(word string) bool { return noun{word}.holds("feature") }) ||
		len(n) > 0 && (n.holds("feature") || n.holds("dynamic") || n.worked())
}
