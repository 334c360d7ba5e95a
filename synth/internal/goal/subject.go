package goal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// subject is a mention of an entity. Which entity it is becomes known when its step runs.
type subject struct {
	noun   noun
	entity *entity
	// topic marks a noun from the project's name, which may be a setting ("vet clinic") and not an entity.
	topic bool
	// kept marks a topic that is said to be records, as in "telescope tracker".
	kept bool
	// described is set if fields are given for it.
	described bool
	// late marks a topic that comes after the entities, where it may ask for something more.
	late bool
	// heads marks one that is named once and alone, and isLabel one that has a colon after it too.
	heads, isLabel bool
	// holds marks a topic that is followed by a list of entities.
	holds bool
}

var errNoOwner = errors.New("it is not clear which records this is about")

// setting reports whether the subject is a place or a business, whose parts are entities in their own right.
func (s *subject) setting() bool {
	return s.topic && (s.holds || is("domain", s.noun...) || !s.kept && !s.noun.plural() && (s.noun.endsIn("domain") || !s.noun.endsIn("thing")))
}

// isSingle reports whether the subject speaks of one record, as "each book" does.
func (s *subject) isSingle() bool { return s != nil && !s.noun.plural() && !s.noun.uncounted() }

// objection says why a noun cannot name an entity, or is nil.
func objection(n noun, described, kept bool) error {
	known := is("thing", n.singular()...)
	switch {
	case namesNoRecords(n, described):
		return fmt.Errorf("%q was not understood as records to keep", n.String())
	case known, described && n.plural() && n.endsIn("thing") && !doing(n[0]) && !n.holds("dynamic") && !n.holds("stack") && !n.verbal(), described && n.endsIn("keepable feature", "keepable alone") && !n[:len(n)-1].behaviour():
		return nil
	case n.behaviour() && (!described || n.holds("stack") || n.holds("dynamic") || !n.endsIn("thing") && (n.endsIn("feature", "front end", "kind") || !n.plural())):
		return errors.New(explain(n))
	case n.verbal() || len(n) > 1 && opensWithWish(n, described):
		return fmt.Errorf("%q was not understood", n.String())
	case participle(n.head()) && !n.endsIn("thing"), len(n) > 1 && doing(n[0]):
		return fmt.Errorf("%q was not understood as records to keep", n.String())
	case described:
		return nil
	case n.endsIn("effect") && (!kept && len(n) == 1 || !n.endsIn("keepable")), n.endsIn("deed") && !kept:
		return fmt.Errorf("%q may ask for behaviour, which needs a model; to keep them as records, list their fields", n.String())
	case !kept && !n.endsIn("thing") && (n.process() && !n.plural() || n.endsIn("field") && !n.endsIn("classifier", "shared") && (!n.plural() || len(n) == 1 && (numeric(n.singular()) || is("field", n...) || n.endsIn("naming")))):
		return fmt.Errorf("%q was not understood as records to keep; list their fields", n.String())
	}
	return nil
}

// opensWithWish reports whether the first word of a noun chooses among records, or does something to them.
func opensWithWish(n noun, described bool) bool {
	return is("selective", n[0]) && (!described && (!is("regular", n[0]) || !n.endsIn("thing")) || n[0] == "private") ||
		is("operation", n[0]) && !is("pastime", n[0]) || participle(n[0]) && !n.endsIn("thing") && !described
}

// namesNoRecords reports whether a noun only speaks of the records ("the former"), or is a sentence ("form shows").
func namesNoRecords(n noun, described bool) bool {
	last := n.singular().head()
	return is("no records", n...) || len(last) == 1 || len(n) == 2 && !described && is("page part", n[0]) && is("command", last)
}

// adopt makes the subject an entity, unless its name is unfit.
func (m *model) adopt(s *subject, kept bool) error {
	s.entity = m.named(s.noun)
	if longer := m.shortened(s.noun); s.entity == nil && longer != nil && s.described && !longer.described {
		s.entity = longer // "fundraising campaigns. Campaign: name"
	}
	if s.entity == nil {
		if err := objection(s.noun, s.described || m.described[s.noun.singular().head()] && !s.noun.behaviour(), kept); err != nil && m.spec == nil {
			return err
		}
		if len(m.entities) > 0 && s.noun.endsIn("keepable alone") && !is("thing", s.noun.singular()...) && m.spec == nil {
			return errors.New(explain(s.noun))
		}
		var err error
		if s.entity, err = m.declareShort(s); err != nil {
			return err
		}
		if s.noun.endsIn("keepable feature", "keepable alone") {
			m.assume("%q are only kept as records; the project does nothing else with them.", s.entity.Plural)
		}
	}
	s.entity.described = s.entity.described || s.described
	m.needOf(blueprint.NeedEntity, s.entity, "")
	return nil
}

// declareShort declares "anime studios" as studios, if the goal goes on to call them so.
func (m *model) declareShort(s *subject) (*entity, error) {
	n := s.noun
	last := n[len(n)-1:]
	isShortened := m.short[n.singular().name()]
	if ending := m.describedEnding(n.singular()); s.heads && ending != "" {
		last, isShortened = noun{ending}, true
	}
	if m.spec != nil || !isShortened || m.named(last) != nil || !m.described[last.singular().head()] ||
		blueprint.ReservedPath(blueprint.Plural(last.head())) || is("account holder", last...) {
		return m.declare(n)
	}
	e, err := m.declare(last)
	if err == nil {
		e.long = n.singular().name()
	}
	return e, err
}

// describedEnding returns the "plant" of "houseplant", if the goal gives fields to that alone.
func (m *model) describedEnding(n noun) string {
	const shortest = 4
	word := n.head()
	for i := shortest; i <= len(word)-shortest && !m.described[word]; i++ {
		meaning, _ := lookup("synonym", word[i:])
		if whole, _ := lookup("synonym", word); m.described[word[i:]] && (!is("thing", word) || meaning != "" && meaning == whole) {
			return word[i:]
		}
	}
	return ""
}

// mention finds the entity that a sentence is about, or else makes it.
func (m *model) mention(s *subject) error {
	if s.entity = m.find(s.noun); s.entity == nil {
		if n := s.noun; len(n) > 1 && is("page part", n.singular().head()) && m.find(n[:len(n)-1]) != nil {
			return fmt.Errorf("%q was not understood as records to keep", n.String())
		}
		err := m.adopt(s, true)
		if err == nil && s.noun.plural() {
			s.entity.listed = true
		}
		return err
	}
	m.needOf(blueprint.NeedEntity, s.entity, "")
	return nil
}

// losePurpose notes that the present clause says what the project is for, and was not understood.
func (m *model) losePurpose(err error) error {
	m.clause.purpose = true
	return err
}

// resolveTopic decides what the project's name adds to the entities that are named elsewhere.
func (m *model) resolveTopic(s *subject) error {
	n := s.noun
	if n.behaviour() && !is("thing", n.singular()...) && m.matching(n) == nil && !m.opensWithEntity(n) || n.verbal() && !n.endsIn("domain") {
		return m.losePurpose(errors.New(explain(n)))
	}
	if !s.described && m.named(n) == nil && n.promises() || len(n) > 1 && (n.promisesByEnding() || hasSuffix(n.head(), "ing") && n.promises()) {
		return m.losePurpose(fmt.Errorf("%q says what the project does, which needs a model", n.String()))
	}
	m.titleAfter(n)
	m.keepsRecords = m.keepsRecords || s.kept || n.endsIn("thing", "domain")
	m.need(blueprint.Need{Kind: needProject})
	if s.entity = m.matching(n); s.entity != nil {
		m.needOf(blueprint.NeedEntity, s.entity, "")
		return m.adoptModifier(n)
	}
	if m.opensWithEntity(n) && !s.described {
		return nil
	}
	if s.late && !n.endsIn("domain", "thing") {
		return fmt.Errorf("%q was not understood as records to keep", n.String())
	}
	if m.spec != nil && (s.setting() || !n.plural()) && !n.process() && !n.endsIn("effect", "deed") {
		return nil
	}
	if s.setting() {
		return m.resolveSetting(s)
	}
	if m.onlyHeads(s) {
		m.assume("%q is taken as the project's name, and asks for nothing else.", n.String())
		return nil
	}
	if !s.described && !n.endsIn("thing") && !n.plural() && len(m.independent()) > 0 && objection(n, false, true) == nil {
		return m.resolveSetting(s)
	}
	err := m.adopt(s, s.kept)
	if err != nil {
		return m.losePurpose(err)
	}
	m.putFirst(s.entity)
	return nil
}

// titleAfter makes up a title from a topic, unless the project has one.
func (m *model) titleAfter(n noun) {
	if m.title == "" {
		m.title, m.isTitleMadeUp = titleOf(n), true
	}
}

// opensWithEntity reports whether a topic such as "benchmark results" only speaks of an entity whose fields are given.
func (m *model) opensWithEntity(n noun) bool {
	return len(n) == 2 && m.described[n[0]] && m.named(n[:1]) != nil && is("about records", n.singular().head())
}

// onlyHeads reports whether a topic is only the heading of entities that the goal describes: "Homework CLI: assignments
// with a subject". It is more than that if they are what its rows are usually filed under, or hang on.
func (m *model) onlyHeads(s *subject) bool {
	if !s.heads || s.described || s.noun.endsIn("link name") || objection(s.noun, false, true) != nil {
		return false
	}
	topic := &entity{Entity: blueprint.Entity{Name: s.noun.singular().name()}}
	fields, parents := usual(topic)
	described := slices.DeleteFunc(m.independent(), func(e *entity) bool { return !m.described[nounOf(e.Name).head()] })
	isMain := func(e *entity) bool {
		return !nounOf(e.Name).endsIn("classifier", "person") && !slices.Contains(append(fields, parents...), e.Name)
	}
	return (len(described) > 1 || s.isLabel) && slices.ContainsFunc(described, isMain) &&
		m.first(func(e *entity) bool { return slices.Contains(usualParents(e), s.noun.singular().head()) }) == nil
}

// adoptModifier makes "recipe" an entity in "recipe review API", when reviews are one and may refer to it.
func (m *model) adoptModifier(n noun) error {
	if len(n) != 2 || m.spec != nil || !is("dependent", n.singular().head()) || !is("thing", n[0]) || m.named(n) != nil {
		return nil
	}
	return m.mention(&subject{noun: n[:1]})
}

// matching returns the entity that a topic stands for: "reviews" for "product reviews", "task" for "todo".
func (m *model) matching(n noun) *entity {
	for i := range n {
		if e := m.find(n[i:]); e != nil {
			return e
		}
	}
	if len(n) == 2 && n.singular().head() == "idea" && m.described[n[0]] && !m.described["idea"] {
		return m.named(n[:1]) // "gift ideas, where each gift has..."
	}
	meaning, found := lookupEnding("synonym", n.singular())
	return m.first(func(e *entity) bool {
		other, _ := lookup("synonym", nounOf(e.Name)...)
		return found && other == meaning
	})
}

// independent returns the entities that can be what a project is about.
func (m *model) independent() []*entity {
	return slices.DeleteFunc(m.resources(), func(e *entity) bool {
		return nounOf(e.Name).endsIn("dependent", "shared") || e.Name == "category" || m.isAccounts(e)
	})
}

// resolveSetting gives a setting its usual entities, unless the goal names its own.
func (m *model) resolveSetting(s *subject) error {
	usual, known := lookupEnding("domain", s.noun.singular())
	if !known {
		usual, known = lookupEnding("domain", s.noun)
	}
	names := strings.Fields(usual)
	if about := s.noun[:len(s.noun)-1]; len(names) == 0 && len(about) > 0 && is("outlet", s.noun.head()) && about.endsIn("thing") {
		names = []string{about.name()}
	}
	if !known && s.noun.process() && !s.noun.endsIn("pastime") && !m.hasFields || !known && s.noun.endsIn("effect") {
		return m.losePurpose(fmt.Errorf("%q was not understood as records to keep", s.noun.String()))
	}
	if len(names) > 0 {
		s.entity = m.matching(nounOf(names[0]))
	}
	switch {
	case s.entity != nil:
		return nil
	case len(m.independent()) > 0 && !s.described:
		if !known {
			m.assume("%q is taken as the project's name, and asks for nothing else.", s.noun.String())
		}
		return nil
	case len(names) == 0 && (s.described || s.noun.endsIn("thing") && (s.holds && !s.noun.endsIn("domain") || s.noun.endsIn("kept too"))):
		return m.adopt(s, true)
	case len(names) == 0:
		return m.losePurpose(fmt.Errorf("it is not known what records %q keeps: %s", s.noun.String(), example))
	}
	return m.adoptUsual(s, names)
}

func (m *model) adoptUsual(s *subject, names []string) error {
	if modifier := s.noun[:len(s.noun)-1]; len(modifier) > 0 && !is("domain", s.noun...) && is("goods", names[0]) && modifier.endsIn("thing") {
		names = []string{modifier.name()}
	}
	var plurals []string
	for _, name := range slices.Backward(names) {
		e, err := m.declare(nounOf(name))
		if err != nil {
			return err
		}
		s.entity, plurals = e, append(plurals, e.Plural)
		m.putFirst(e)
		m.needOf(blueprint.NeedEntity, e, "")
	}
	slices.Reverse(plurals)
	m.assume("%q is taken to mean records of %s.", s.noun.String(), strings.Join(plurals, " and "))
	return nil
}

// putFirst makes an entity the project's main one.
func (m *model) putFirst(e *entity) {
	if m.spec == nil {
		e.listed = true
		m.entities = slices.Insert(slices.DeleteFunc(m.entities, func(other *entity) bool { return other == e }), 0, e)
	}
}

// owner returns the entity that a subject stands for. No subject, or a setting, stands for the only entity.
func (m *model) owner(s *subject) (*entity, error) {
	if s != nil && s.entity != nil {
		return s.entity, nil
	}
	if len(m.entities) == 0 && m.antecedent != nil && s == nil {
		spoken := &subject{noun: m.antecedent, described: true}
		err := m.adopt(spoken, true)
		return spoken.entity, err
	}
	if main := m.independent(); len(main) == 1 && (s == nil || s.topic) {
		return main[0], nil
	}
	return nil, errNoOwner
}

// targets returns the entities that the nouns name, or all of them if there are no nouns.
func (m *model) targets(nouns []noun) ([]*entity, error) {
	if len(nouns) == 0 && len(m.entities) == 0 {
		return nil, errors.New("there are no records for this: " + example)
	}
	var found []*entity
	for _, n := range nouns {
		e := m.find(n)
		switch {
		case e != nil:
			found = append(found, e)
		case is("generic", n.singular()...) && len(m.entities) > 0:
			found = append(found, m.resources()...)
		default:
			return nil, fmt.Errorf("%q is not one of the entities", n.String())
		}
	}
	if len(nouns) == 0 {
		return m.resources(), nil
	}
	return found, nil
}

// each runs an action on the entities that the nouns name.
func (m *model) each(nouns []noun, action func(*entity) error) error {
	targets, err := m.targets(nouns)
	for _, e := range targets {
		if failure := action(e); err == nil {
			err = failure
		}
	}
	return err
}
