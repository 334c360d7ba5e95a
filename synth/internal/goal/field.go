package goal

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"forge/synth/internal/blueprint"
)

var errNoSchema = errors.New("no schema was supplied")

// imply makes an entity of a member that can be nothing else: "many comments", "items (sku, quantity)".
func (m *model) imply(owner *subject, mem *member) error {
	n := mem.noun
	if owner != nil {
		if mem.entity = m.named(append(slices.Clone(owner.noun.singular()), n...)); mem.entity != nil && n.plural() {
			return nil
		}
		mem.entity = nil
	}
	inSetting := owner != nil && owner.setting()
	if !mem.described && !mem.peer && (!mem.many || hasAspect(mem.traits, aspectValues)) && !mem.namesRecords(owner) {
		return nil
	}
	if mem.entity = m.shortened(n); mem.entity != nil {
		return nil
	}
	if is("generic", n.singular()...) && owner != nil && owner.noun.endsIn("has lines") {
		mem.entity, _ = m.declare(append(slices.Clone(owner.noun.singular()), n...))
		if mem.entity != nil {
			mem.entity.listed = true
			return nil
		}
	}
	err := m.adopt(&mem.subject, mem.many || inSetting && !n.endsIn("movement"))
	if err == nil && mem.peer {
		mem.entity.listed = true
	}
	return err
}

// namesRecords reports whether a member that nothing marks as an entity is one by its name.
func (mem *member) namesRecords(owner *subject) bool {
	n, inSetting := mem.noun, owner != nil && owner.setting()
	switch {
	case mem.isCount(), len(n) > 1 && !is("thing", n.singular()...) && (is("command", n[0]) || mem.suspect || mem.doubtful && n.endsIn("dependent") && !familiar(n)):
		return false
	case !n.plural() && (!n.uncounted() || knownField(n) || !inSetting) || hasAspect(mem.traits, aspectType) || hasAspect(mem.traits, aspectValues):
		return false
	case numeric(n) && is("field", n...) && !mem.repeated && !n.endsIn("thing"), mem.flat && !n.endsIn("shared", "dependent"):
		return false
	case n.String() == "comments" && owner != nil && !inSetting:
		return owner.noun.endsIn("commented")
	case n.endsIn("shared", "dependent"), inSetting && (n.endsIn("thing") || !knownField(n.singular()) || mem.repeated && !is("field", n...)):
		return true
	}
	return n.endsIn("thing") && !is("field", n...) && (len(n) == 1 || !knownField(n))
}

// attach gives a member to its owner, as a field or as a relation.
func (m *model) attach(s *subject, mem *member) error {
	other := mem.entity
	if other == nil && !hasAspect(mem.traits, aspectReference) && !hasAspect(mem.traits, aspectValues) && !hasAspect(mem.traits, aspectType) {
		if other = m.named(mem.noun); other == nil && !mem.noun.plural() && (mem.noun.endsIn("thing") && !is("naming", mem.noun...) && !is("omissible", mem.noun...) || !knownField(mem.noun)) {
			other = m.shortened(mem.noun)
		}
	}
	if other != nil && s != nil && s.topic && (s.setting() || s.entity == nil || s.entity == other) && mem.noun.plural() {
		m.needOf(blueprint.NeedEntity, other, "")
		return nil
	}
	if other != nil && s == nil && mem.described {
		other.listed = true
		m.needOf(blueprint.NeedEntity, other, "")
		return nil
	}
	owner, err := m.owner(s)
	if err == nil {
		owner.extended, owner.partial = owner.extended || mem.loose, owner.partial || mem.possessed
	}
	switch {
	case err != nil:
		return err
	case other == nil && (mem.many || mem.described || mem.peer):
		return fmt.Errorf("%q was not understood as records to keep", mem.noun.String())
	case other == nil, other == owner && !mem.many:
		return m.addMember(owner, mem)
	case !mem.noun.plural() && !mem.many:
		return m.refer(owner, other, other.Name, mem.traits)
	}
	m.needOf(blueprint.NeedEntity, other, "")
	return m.addMany(s, owner, other, mem)
}

func (m *model) addMany(s *subject, owner, other *entity, mem *member) error {
	name := nounOf(other.Name)
	switch {
	case slices.ContainsFunc(mem.traits, func(t trait) bool { return t.aspect != aspectPresence || t.text != "optional" }):
		return fmt.Errorf("limits on the %s of one %s cannot be built without a model", other.Plural, owner.Name)
	case mem.shared || name.endsIn("shared") && (other.Name != "topic" || !mem.repeated) || (mem.many || mem.several) && other.Name == "category":
		return m.join(owner, other)
	case !mem.many && !mem.several && !slices.Contains(usualParents(other), owner.Name) && (name.endsIn("classifier") || slices.Contains(usualParents(owner), other.Name)):
		return m.refer(owner, other, other.Name, optionalIf(owner.Field(other.Name+"_id") == nil))
	case s != nil && s.topic && !name.endsIn("dependent") && !slices.Contains(usualParents(other), owner.Name):
		return nil
	}
	return m.hasMany(owner, other)
}

// addMember adds a member that is not itself an entity.
func (m *model) addMember(e *entity, mem *member) error {
	n := mem.noun
	if n.plural() && !knownField(n) && knownField(n.singular()) && !n.endsIn("effect") && !mem.keepsPlural() {
		n = n.singular()
	}
	if is("password", n...) && m.isAccounts(e) && len(mem.traits) == 0 {
		m.need(blueprint.Need{Kind: blueprint.NeedLogin})
		return nil
	}
	if is("timestamps", n...) {
		return m.addTimestamps(e)
	}
	if target, role, err := m.referenceIn(e, n, mem.traits); target != nil || err != nil {
		if err != nil {
			return err
		}
		return m.refer(e, target, role, mem.traits)
	}
	if m.kind == blueprint.KindCLI && is("control", n...) && !mem.keyword && len(mem.traits) == 0 {
		return fmt.Errorf("the command %q cannot be built without a model", n.String())
	}
	if err := fieldObjection(n, mem); err != nil {
		return err
	}
	if kind, _ := fieldKind(n); kind == "picture" {
		m.assume("The %s of %s is text, such as a URL; no file is stored.", n, e.Plural)
	} else if kind == "" && len(mem.traits) == 0 && m.spec == nil {
		m.assume("%q is taken to be a text field of %s.", n.String(), e.Plural)
	} else if len(n) > 1 && !familiar(n) && m.spec == nil {
		m.assume("%q is taken to be only the name of a field of %s, and no rule.", n.String(), e.Plural)
	}
	return m.setField(e, n.name(), mem.traits)
}

func fieldObjection(n noun, mem *member) error {
	exact := is("field", n...) || is("field name", n...) || len(n) == 2 && is("supply", n[0]) && n[1] == "remaining"
	switch {
	case mem.isThreshold():
		return fmt.Errorf("%q past a threshold is a rule, which cannot be built without a model", n.String())
	case exact && !mem.doubtful, mem.keyword:
		return nil
	case is("no field", n...):
		return fmt.Errorf("%q was not understood as a field", n.String())
	case n.worked(), n.holds("dynamic") || n.holds("guarded") || n.behaviour() && !describesData(n):
		return fmt.Errorf("%q: %s", n.String(), explain(n))
	case len(n) > 1 && is("rule word", n[0]) && !is("particle", n.head()) && (n.head() != "date" || !pastForm(n[0]) && n[0] != "frozen" || n[0] == "fixed"):
		return fmt.Errorf("%q: the rule that it is %s cannot be built without a model", n.String(), n[0])
	case mem.doubtful, len(n) > 1 && len(mem.traits) == 0 && (n.endsIn("machinery") || is("command", n[0]) && !knownField(n) && (!mem.sure || n.plural() || !is("noun too", n[0]))), n.verbal() && (!knownField(n) || participle(n.head()) && len(mem.traits) == 0 && (!mem.sure || !mem.known()) && !is("measure", n[0]) && !is("boolean prefix", n[0])), n.endsIn("effect", "deed") && !knownField(n) && len(mem.traits) == 0,
		n.plural() && n.endsIn("effect", "deed") && !knownField(n) && !hasAspect(mem.traits, aspectType):
		return fmt.Errorf("%q was not understood as a field", n.String())
	}
	return nil
}

// describesData reports whether a name with a feature's word in it is plain data all the same, as "upload date" is.
func describesData(n noun) bool {
	kind, known := fieldKind(n)
	return known && !is("feature", n...) && !n.endsIn("not data") && (kind != "string" || n.endsIn("naming"))
}

// familiar reports whether the vocabulary knows every word of a field's name.
func familiar(n noun) bool {
	return is("field", n...) || is("field name", n...) || !slices.ContainsFunc(n, func(word string) bool {
		return !lexicon().Begins(word) && !lexicon().Begins(blueprint.Singular(word)) && !participle(word)
	})
}

// referenceIn returns the entity that a field's name or traits point at, and the role that it plays.
func (m *model) referenceIn(e *entity, n noun, traits []trait) (target *entity, role string, err error) {
	if len(n) > 1 && n.head() == "id" {
		n = n[:len(n)-1]
		if target = m.named(n); target == e {
			return nil, "", nil
		}
	} else if !hasAspect(traits, aspectReference) && (hasAspect(traits, aspectType) || hasAspect(traits, aspectValues)) {
		return nil, "", nil
	}
	if i := slices.IndexFunc(traits, func(t trait) bool { return t.aspect == aspectReference }); i >= 0 && target == nil {
		if target = m.find(nounOf(cmp.Or(traits[i].text, n.name()))); target == nil {
			return nil, "", fmt.Errorf("%q refers to something that is not one of the entities", n.String())
		}
	}
	switch {
	case target != nil:
	case n.name() == "parent":
		target = e
	case len(n) == 2 && is("role", n[0]):
		target = m.named(n[1:])
	}
	return target, n.name(), nil
}

// setField adds a field, or adds traits to the field with this name.
func (m *model) setField(e *entity, name string, traits []trait) error {
	existing := e.Field(name)
	if m.spec != nil {
		return m.confirmField(e, e.field(nounOf(name)), name, traits)
	}
	all := slices.Concat(e.traits[name], traits)
	if existing != nil && (existing.Reference != nil || existing.Auto == blueprint.AutoID) {
		return m.limitKey(e, existing, all)
	}
	f, err := shape(name, all)
	switch {
	case err != nil && existing == nil && len(traits) > 0:
		return errors.Join(err, m.setField(e, name, nil))
	case err != nil:
		return err
	case existing != nil:
		*existing = f
	case len(e.Fields) == blueprint.MaxFields:
		return fmt.Errorf("an entity holds at most %d fields", blueprint.MaxFields)
	default:
		e.Fields = append(e.Fields, f)
	}
	e.traits[name] = all
	m.needOf(blueprint.NeedField, e, name)
	return nil
}

// limitKey applies traits to an id or a reference, whose type is fixed.
func (m *model) limitKey(e *entity, f *blueprint.Field, traits []trait) error {
	s, err := collect(f.Name, traits)
	optional := s[aspectPresence].text == "optional"
	switch {
	case err != nil:
		return err
	case s.has(aspectValues, aspectDefault, aspectMax, aspectMinLength, aspectMaxLength, aspectScale) || s[aspectMin].number != 0,
		s.has(aspectType) && s[aspectType].text != "integer", optional && f.Reference == nil:
		return fmt.Errorf("%s is an integer key, and cannot be given another type or limits", f.Name)
	case f.Reference != nil:
		f.Unique = s.has(aspectUnique)
		f.Optional = optional || f.Optional && !s.has(aspectPresence)
		if !f.Optional && m.blueprint().RequiredCycle() != nil {
			f.Optional = true
			if s.has(aspectPresence) {
				return fmt.Errorf("%s cannot be required: no first row could be made", f.Name)
			}
			m.assume("%s of %s is optional, so that a first row can be made.", f.Name, e.Plural)
		}
		e.traits[f.Name] = traits
	}
	m.needOf(blueprint.NeedField, e, f.Name)
	return nil
}

// confirmField accepts only what the caller's schema already says.
func (m *model) confirmField(e *entity, f *blueprint.Field, name string, traits []trait) error {
	if f == nil {
		return fmt.Errorf("the schema's %s have no %s", e.Plural, name)
	}
	s, err := collect(f.Name, traits)
	changed := *f
	if err != nil || s.apply(&changed) != nil || !reflect.DeepEqual(changed, *f) || s.has(aspectType) && s[aspectType].text != string(f.Type) {
		return fmt.Errorf("the schema does not say this of %s.%s; change it there", e.Plural, f.Name)
	}
	m.needOf(blueprint.NeedField, e, f.Name)
	return nil
}

func (m *model) addTimestamps(e *entity) error {
	if err := m.setField(e, "created_at", nil); err != nil {
		return err
	}
	return m.setField(e, "updated_at", nil)
}
