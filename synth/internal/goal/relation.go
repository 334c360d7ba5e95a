package goal

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// reference returns the field by which the entity refers to another, or nil.
func (e *entity) reference(to *entity) *blueprint.Field {
	i := slices.IndexFunc(e.Fields, func(f blueprint.Field) bool { return f.Reference != nil && f.Reference.Entity == to.Name })
	if i < 0 {
		return nil
	}
	return &e.Fields[i]
}

// between returns an entity that refers to both of the others, or nil.
func (m *model) between(a, b *entity) *entity {
	return m.first(func(e *entity) bool { return e != a && e != b && e.reference(a) != nil && e.reference(b) != nil })
}

func (m *model) related(a, b *entity) bool {
	link := m.between(a, b)
	return a.reference(b) != nil || b.reference(a) != nil || link != nil && link.link
}

// refer makes each row of one entity refer to a row of another, by the field <role>_id.
func (m *model) refer(from, to *entity, role string, traits []trait) error {
	if m.spec != nil {
		f := from.reference(to)
		if f == nil {
			return fmt.Errorf("in the schema, %s do not refer to %s", from.Plural, to.Plural)
		}
		return m.confirmField(from, f, f.Name, traits)
	}
	if from == to && role == to.Name {
		role = "parent"
	}
	name := role + "_id"
	switch f := from.Field(name); {
	case f == nil && len(from.Fields) == blueprint.MaxFields:
		return fmt.Errorf("an entity holds at most %d fields", blueprint.MaxFields)
	case f == nil:
		from.Fields = append(from.Fields, blueprint.Field{
			Name: name, Column: name, Type: blueprint.Integer, Optional: from == to,
			Reference: &blueprint.Reference{Entity: to.Name, Field: "id", OnDelete: blueprint.Restrict},
		})
	case f.Reference == nil || f.Reference.Entity != to.Name:
		return fmt.Errorf("%s of %s is given in two ways", name, from.Plural)
	}
	return m.setField(from, name, traits)
}

// hasMany makes the rows of one entity refer to their owner. Two entities that each have many of the other are joined.
func (m *model) hasMany(owner, other *entity) error {
	if m.spec != nil && other.reference(owner) == nil {
		return m.join(owner, other)
	}
	m.needOf(blueprint.NeedEntity, other, "")
	m.owned = append(m.owned, ownership{owner: owner, other: other, clause: m.clause})
	return nil
}

// possesses relates "buses and their drivers", which yields to a reference that is stated the other way.
func (m *model) possesses(owner, other *entity) error {
	if is("above", nounOf(other.Name).head()) {
		owner, other = other, owner // "oxen and their owners"
	}
	err := m.hasMany(owner, other)
	if last := len(m.owned) - 1; last >= 0 && m.owned[last].owner == owner && m.owned[last].other == other {
		m.owned[last].loose = true
	}
	return err
}

// ownership is a "has many" whose meaning waits until all the others are known.
type ownership struct {
	owner, other *entity
	clause       *clause
	loose        bool
}

func (m *model) settleOwnerships() {
	for _, o := range m.owned {
		m.clause = o.clause
		mutual := o.owner != o.other && slices.ContainsFunc(m.owned, func(back ownership) bool { return back.owner == o.other && back.other == o.owner })
		link := m.between(o.owner, o.other)
		var err error
		switch existing := o.other.reference(o.owner); {
		case existing != nil:
			m.needOf(blueprint.NeedField, o.other, existing.Name)
		case o.owner != o.other && o.owner.reference(o.other) != nil && o.loose:
			m.needOf(blueprint.NeedField, o.owner, o.owner.reference(o.other).Name)
		case mutual || o.owner != o.other && nounOf(o.other.Name).endsIn("common") || link != nil && link.link || nounOf(o.owner.Name).endsIn("gathers") && nounOf(o.other.Name).endsIn("gathered"):
			err = m.join(o.owner, o.other)
		default:
			err = m.refer(o.other, o.owner, o.owner.Name, nil)
		}
		o.clause.blame(err)
	}
}

// join relates two entities many to many, through a third.
func (m *model) join(a, b *entity) error {
	if a == b {
		return fmt.Errorf("a many-to-many relation of %s with themselves cannot be built without a model", a.Plural)
	}
	link := m.between(a, b)
	if link == nil || !link.link && m.spec == nil {
		var err error
		if link, err = m.newLink(a, b); err != nil {
			return err
		}
	}
	m.needOf(blueprint.NeedEntity, link, "")
	m.needOf(blueprint.NeedField, link, link.reference(a).Name)
	m.needOf(blueprint.NeedField, link, link.reference(b).Name)
	return nil
}

func (m *model) newLink(a, b *entity) (*entity, error) {
	if m.spec != nil {
		return nil, fmt.Errorf("the schema does not relate %s and %s", a.Plural, b.Plural)
	}
	link := m.first(func(e *entity) bool { return e != a && e != b && nounOf(e.Name).endsIn("link name") })
	if link == nil || link.link {
		var err error
		if link, err = m.declare(slices.Concat(nounOf(a.Name), nounOf(b.Name))); err != nil {
			return nil, err
		}
	}
	for _, end := range []*entity{a, b} {
		if link == end {
			return nil, fmt.Errorf("the names of %s and %s are too long to join", a.Plural, b.Plural)
		}
		if err := m.refer(link, end, end.Name, nil); err != nil {
			return nil, err
		}
		link.reference(end).Reference.OnDelete, link.reference(end).Optional = blueprint.Cascade, false
	}
	link.link = true
	link.addUnique([]string{link.reference(a).Name, link.reference(b).Name})
	m.assume("%s and %s are related many to many, through /%s.", a.Plural, b.Plural, link.Plural)
	return link, nil
}

func (e *entity) addUnique(names []string) {
	if !e.uniqueBy(names) {
		e.Unique = append(slices.Clone(e.Unique), names)
	}
}

func (e *entity) uniqueBy(names []string) bool {
	return slices.ContainsFunc(append([][]string{e.Key}, e.Unique...), func(set []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(set)), slices.Sorted(slices.Values(names)))
	})
}

// relationship accepts "many-to-many between posts and tags" and "posts and tags are many-to-many".
func (p *parser) relationship() bool {
	var ends []noun
	var kind string
	start := p.Pos
	relation := func() bool { p.Word("a"); return p.cardinality(&kind) }
	if p.Try(relation) {
		if !p.Accept("of the two") && p.Word("between", ":", "from") && !p.objects(&ends) {
			return false
		}
		if len(ends) == 0 {
			return p.relateLastTwo(kind, p.lastPlurals(start))
		}
	} else if !p.objects(&ends) || !p.Word("are", "have", "is", ":", "(") || !relation() {
		return false
	}
	if len(ends) != 2 {
		return false
	}
	return p.relate([]*subject{p.relative(ends[0])}, p.relative(ends[1]), drawn(kind, false))
}

// relateLastTwo relates the entities that were named just before, or else the only two.
func (p *parser) relateLastTwo(kind string, named []noun) bool {
	return p.do(phaseMembers, func(m *model) error {
		ends, err := m.targets(named)
		if err != nil || len(ends) != 2 {
			ends = m.resources()
		}
		if len(ends) != 2 {
			return errNoOwner
		}
		return drawn(kind, false)(m, ends[0], ends[1])
	})
}

// lastPlurals returns the last two plurals outside brackets in the sentence before a position.
func (p *parser) lastPlurals(before int) (ends []noun) {
	depth := 0
	for i := before - 1; i >= max(0, before-lookahead) && len(ends) < 2 && p.Tokens[i].Word != stop; i-- {
		switch t := p.Tokens[i]; {
		case t.Word == ")":
			depth++
		case t.Word == "(":
			depth = max(0, depth-1)
		case depth == 0 && len(t.Parts) > 0 && noun(t.Parts).plural() && !is("function", t.Word) && !is("verb", t.Word):
			ends = slices.Insert(ends, 0, noun(t.Parts))
		}
	}
	return ends
}

// placing accepts "add songs to playlists" and "assign a task to a member", which need the two to be related.
func (p *parser) placing() bool {
	var things, places []noun
	verb := p.Peek(0)
	if !p.Accept("place verb") {
		return false
	}
	focus := p.Memory.focus
	if p.Accept("one of them") && len(focus) == 1 {
		things = []noun{focus[0].noun}
	} else if !p.objects(&things) {
		return false
	}
	if !p.Word("to", "in", "into", "on", "from", "under") && (verb == "add" || verb == "adding" || !p.Word("with")) {
		return false
	}
	if len(focus) == 1 && p.Word("them", "it") {
		places = []noun{focus[0].noun}
	} else if !p.objects(&places) {
		return false
	}
	if len(things) != 1 || len(places) != 1 {
		return false
	}
	if is("generic place", places[0].singular().head()) && !places[0].plural() {
		p.introduce(things)
	}
	return p.do(phaseRules, func(m *model) error {
		thing, place := m.find(things[0]), m.find(places[0])
		if n := things[0]; thing == nil && place != nil && place.field(n) == nil && n.plural() && is("thing", n.singular()...) && m.spec == nil {
			return m.addPart(place, n)
		}
		switch {
		case thing == nil && place != nil && place.field(things[0]) != nil:
			return m.serve(place, []string{string(blueprint.Update)})
		case thing != nil && is("generic place", places[0].singular().head()) && place == nil:
			return m.serve(thing, []string{string(blueprint.Create)})
		case thing == nil || place == nil || thing == place:
			return fmt.Errorf("%q and %q are not two of the entities", things[0].String(), places[0].String())
		case place.reference(thing) != nil:
			return m.refer(place, thing, strings.TrimSuffix(place.reference(thing).Name, "_id"), nil)
		case thing.reference(place) != nil:
			return m.refer(thing, place, strings.TrimSuffix(thing.reference(place).Name, "_id"), nil)
		case m.between(thing, place) != nil && !m.between(thing, place).link:
			m.needOf(blueprint.NeedEntity, m.between(thing, place), "")
			return nil
		case m.related(thing, place) || nounOf(thing.Name).endsIn("shared") || nounOf(place.Name).endsIn("gathers") && nounOf(thing.Name).endsIn("gathered"):
			return m.join(thing, place)
		}
		return m.refer(thing, place, place.Name, optionalIf(true))
	})
}

// addPart makes an entity of what is only said to be added to another: "add notes to an applicant".
func (m *model) addPart(whole *entity, n noun) error {
	part, err := m.declare(n)
	if err != nil {
		return err
	}
	m.inventFields(part)
	if n.endsIn("shared") {
		return m.join(whole, part)
	}
	return m.refer(part, whole, whole.Name, nil)
}

// cascade accepts "deleting a post deletes its comments" and "cascade deletes".
func (p *parser) cascade() bool {
	var parents, children []noun
	active := func() bool {
		return p.Accept("deleting") && p.objects(&parents) && (p.Word(",") || true) && p.Accept("deletes") && p.objects(&children)
	}
	passive := func() bool {
		parents, children = nil, nil
		return p.Word("when", "if") && p.objects(&parents) && p.Accept("deleted") && (p.Word(",") || true) &&
			(p.After("deletes", func() bool { return p.objects(&children) }) || p.objects(&children) && p.Accept("deleted"))
	}
	if !p.Try(active) && !p.Try(passive) {
		if parents, children = nil, nil; !p.Accept("cascade") {
			return false
		}
	}
	return p.do(phaseRules, func(m *model) error { return m.cascade(parents, children) })
}

func (m *model) cascade(parents, children []noun) error {
	found := false
	err := m.each(parents, func(parent *entity) error {
		return m.each(children, func(child *entity) error {
			if len(parents) > 0 && len(children) > 0 && !m.related(child, parent) {
				if err := m.refer(child, parent, parent.Name, nil); err != nil {
					return err
				}
			}
			f := child.reference(parent)
			switch {
			case f == nil && len(children) == 0:
				return nil
			case f == nil:
				return fmt.Errorf("%s do not refer to %s", child.Plural, parent.Plural)
			case m.spec == nil:
				f.Reference.OnDelete, f.Optional = blueprint.Cascade, f.Optional && (len(parents) == 0 || child.guessed != f.Name)
			case f.Reference.OnDelete != blueprint.Cascade:
				return fmt.Errorf("the schema does not say this of %s.%s; change it there", child.Plural, f.Name)
			}
			found = true
			m.needOf(blueprint.NeedField, child, f.Name)
			return nil
		})
	})
	if err == nil && !found {
		return errNoOwner
	}
	return err
}

// forEach accepts the end of "journal entries for each trip".
func (p *parser) forEach() bool {
	start := p.Pos
	if p.Peek(-1) != "for" || len(p.Token(-2).Parts) == 0 || !noun(p.Token(-2).Parts).plural() || !p.Word("each", "every") {
		return false
	}
	parts := noun(p.Tokens[start-2].Parts)
	whole, found := p.entityName()
	return found && p.AtPause() && p.do(phaseMembers, func(m *model) error {
		owner, other := m.find(whole), m.first(func(e *entity) bool { return nounOf(e.Plural).head() == parts.head() })
		if owner == nil || other == nil || owner == other {
			return fmt.Errorf("%q and %q are not two of the entities", parts.String(), whole.String())
		}
		return m.hasMany(owner, other)
	})
}
