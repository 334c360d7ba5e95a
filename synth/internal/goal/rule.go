package goal

import (
	"cmp"
	"fmt"
	"slices"

	"forge/synth/internal/blueprint"
)

// fieldMention is a field named in a sentence of its own, with its entity if that is named too.
type fieldMention struct {
	name, of noun
	focus    []*subject
	// listed marks one of a list under "Optional:", which is a field even if it is new and unknown.
	listed bool
}

// fieldMention accepts "the ISBN", "a book's ISBN" and "the ISBN of a book".
func (p *parser) fieldMention() (fieldMention, bool) {
	f := fieldMention{focus: p.Memory.focus}
	p.Accept("each", "determiner")
	name := func() (found bool) {
		if p.Sees("field name") {
			f.name, found = p.fieldName()
		} else {
			f.name, found = p.noun("trait", "default", "copula", "comparison", "bound", "field noun", "together", "range")
			if found && (pastForm(f.name.head()) || f.name.plural()) && p.Word("on", "at") {
				f.name = append(f.name, p.Peek(-1))
			}
		}
		return found
	}
	if !name() {
		return f, false
	}
	if p.Word("'s") {
		if f.of = f.name; !name() {
			return f, false
		}
	}
	p.Accept("field noun")
	p.Try(func() bool {
		if !p.Word("of") || !p.Accept("each", "determiner") {
			return false
		}
		of, found := p.entityName()
		f.of = of
		return found
	})
	return f, true
}

func (p *parser) fieldMentions(fields *[]fieldMention) bool {
	closed := false // a list ends with the item after its "and"
	return p.List(func() bool {
		if closed && p.Peek(-1) != "and" {
			return false
		}
		closed = len(*fields) > 0 && p.Peek(-1) == "and"
		f, found := p.fieldMention()
		if found {
			*fields = append(*fields, f)
		}
		return found
	})
}

// ruleSubject accepts the fields of "title and price are required", up to the verb.
func (p *parser) ruleSubject() bool {
	return p.fieldMentions(new([]fieldMention)) && p.Sees("copula", "modal", "cannot")
}

// holders returns the entities whose field is meant: the one named, else all that have it.
func (m *model) holders(f fieldMention) ([]*entity, error) {
	if f.of != nil {
		return m.targets([]noun{f.of})
	}
	if len(f.name) > 1 {
		if e := m.find(f.name[:1]); e != nil && e.field(f.name) != nil {
			return []*entity{e}, nil
		}
	}
	holders := slices.DeleteFunc(m.resources(), func(e *entity) bool { return e.field(f.name) == nil })
	exact := slices.DeleteFunc(slices.Clone(holders), func(e *entity) bool { return e.Field(f.name.singular().name()) == nil })
	if len(exact) > 0 {
		return exact, nil
	}
	if len(holders) > 0 {
		return holders, nil
	}
	if kind, _ := fieldKind(f.name.singular()); kind == "" && !f.listed || m.find(f.name) != nil || f.name.behaviour() || f.name.holds("guarded") {
		return nil, fmt.Errorf("no entity has the field %q", f.name.String())
	}
	var last *subject
	if len(f.focus) == 1 {
		last = f.focus[0]
	}
	e, err := m.owner(last)
	return []*entity{e}, err
}

// limit gives traits to a field. A field that the vocabulary knows is added if it is missing.
func (m *model) limit(f fieldMention, traits []trait) error {
	holders, err := m.holders(f)
	if err != nil {
		return err
	}
	for _, e := range holders {
		name := f.name.singular().name()
		if is("field", f.name...) || f.listed {
			name = f.name.name()
		}
		if field := e.field(f.name); field != nil {
			name = field.Name
		} else if objection := fieldObjection(f.name, &member{doubtful: !knownField(f.name.singular()) && !f.listed}); objection != nil {
			return objection
		}
		err = cmp.Or(err, m.setField(e, name, traits))
	}
	return err
}

// fieldRule accepts a sentence about fields: "ISBN must be unique", "the end date is after the start date".
func (p *parser) fieldRule() bool {
	var fields []fieldMention
	var traits []trait
	if p.tryTraits(&traits, p.namedTrait) {
		if p.lead == leadWith && !p.At(":") && len(p.Memory.focus) > 0 && len(p.clauses) > 0 {
			return false
		}
		p.Word("fields", "field")
		listed := p.Word(":")
		found := p.fieldMentions(&fields)
		for i := range fields {
			fields[i].listed = listed && hasAspect(traits, aspectPresence)
		}
		return found && p.limit(fields, traits)
	}
	if !p.fieldMentions(&fields) {
		return false
	}
	if len(fields) > 1 && (p.lead == leadWith || !p.Sees("copula", "trait")) {
		return false // a list of what an entity has, of which the rule concerns only the last
	}
	if p.lead == leadFor && !p.hasFields && fields[0].name.plural() && p.At("(") {
		return false // "API for berths (number)"
	}
	if last := fields[len(fields)-1].name; p.Sees("belongs") && p.Sees("foreign key") && p.repeated(last) && !knownField(last) {
		return false // it is said of an entity
	}
	if len(fields) == 1 && p.Try(func() bool { return p.comparison(fields[0]) }) {
		return true
	}
	return p.ruleTraits(fields[len(fields)-1].name, &traits) && p.limit(fields, traits)
}

func (p *parser) ruleTraits(name noun, traits *[]trait) bool {
	if p.At("(", ":", "-", "=") && (!knownField(name) && !choice(name) || p.lead == leadWith || p.Ahead(func() bool { p.Pos++; return p.mostlyFields() }) && (!choice(name) || !name.plural()) || !choice(name) && name.endsIn("thing")) {
		return false
	}
	if p.lead == leadWith && !p.Sees("copula") {
		return false
	}
	found := p.tryTraits(traits, p.bracketTraits) || p.tryTraits(traits, func(t *[]trait) bool { return p.colonTraits(name, t) }) ||
		p.tryTraits(traits, func(t *[]trait) bool { return !p.Sees("type", "unit") && p.trailingTrait(t) && p.Peek(-1) != "," }) ||
		p.tryTraits(traits, func(t *[]trait) bool {
			return p.Accept("copula") && (p.Word(":") || true) && choice(name) && p.values(t, 2)
		})
	for n := 0; found && n < lookahead && (p.tryTraits(traits, p.trailingTrait) || p.tryTraits(traits, p.bracketTraits)); {
		n++
	}
	return found
}

func (p *parser) limit(fields []fieldMention, traits []trait) bool {
	for _, f := range fields {
		p.do(phaseRules, func(m *model) error { return m.limit(f, traits) })
	}
	return true
}

func (p *parser) comparison(left fieldMention) bool {
	if !p.Sees("comparison") && !p.Accept("copula") {
		p.Accept("modal")
	}
	op, found := p.Value("comparison")
	if !found || p.Sees("number") {
		return false
	}
	right, found := p.fieldMention()
	return found && p.do(phaseRules, func(m *model) error { return m.compare(left, op, right) })
}

func (m *model) compare(left fieldMention, op string, right fieldMention) error {
	e := m.holderOfAll([]fieldMention{left, right})
	if e == nil {
		return fmt.Errorf("no entity has both %q and %q", left.name.String(), right.name.String())
	}
	a, b := e.field(left.name), e.field(right.name)
	ordered := a.IsNumeric() || a.Is(blueprint.Date, blueprint.DateTime, blueprint.Time)
	if a == b || a.Type != b.Type || a.Auto != "" || b.Auto != "" || !ordered && op != "!=" {
		return fmt.Errorf("%s and %s cannot be compared", a.Name, b.Name)
	}
	rule := blueprint.Comparison{Left: a.Name, Op: op, Right: b.Name}
	if op[0] == '>' {
		rule = blueprint.Comparison{Left: b.Name, Op: "<" + op[1:], Right: a.Name}
	}
	if !slices.Contains(e.Comparisons, rule) {
		if m.spec != nil {
			return fmt.Errorf("the schema does not say this of %s; change it there", e.Plural)
		}
		if slices.ContainsFunc(e.Comparisons, func(c blueprint.Comparison) bool { return c.Left == rule.Right && c.Right == rule.Left }) {
			return fmt.Errorf("the order of %s and %s is given in two ways", a.Name, b.Name)
		}
		e.Comparisons = append(e.Comparisons, rule)
	}
	m.needOf(blueprint.NeedRules, e, "")
	return nil
}

func (m *model) holderOfAll(fields []fieldMention) *entity {
	return m.first(func(e *entity) bool {
		return !slices.ContainsFunc(fields, func(f fieldMention) bool { return e.field(f.name) == nil || f.of != nil && m.find(f.of) != e })
	})
}

// uniqueTogether accepts "name is unique per project" and "row and number are unique together".
func (p *parser) uniqueTogether() bool {
	var fields []fieldMention
	combined := p.Accept("combination")
	if !p.fieldMentions(&fields) {
		return false
	}
	combined = p.Accept("together") || combined
	if p.Accept("copula"); !p.Word("unique") {
		return false
	}
	combined = p.Accept("together") || p.After("per", func() bool { return p.fieldMentions(&fields) }) || combined
	return combined && len(fields) > 1 && p.do(phaseRules, func(m *model) error { return m.uniqueTogether(fields) })
}

func (m *model) uniqueTogether(fields []fieldMention) error {
	e := m.holderOfAll(fields)
	if e == nil {
		return errNoOwner
	}
	var names []string
	for _, f := range fields {
		if name := e.field(f.name).Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 || m.spec != nil && !e.uniqueBy(names) {
		return fmt.Errorf("these fields of %s cannot be made unique together", e.Plural)
	}
	e.addUnique(names)
	m.needOf(blueprint.NeedRules, e, "")
	return nil
}

// allFields accepts "all fields are required", and "everything but the name is optional".
func (p *parser) allFields() bool {
	var traits []trait
	if !p.Accept("all fields") {
		return false
	}
	var others []fieldMention
	except := func() bool { p.Word(","); return p.Accept("except") && p.fieldMentions(&others) }
	isEarly := p.Try(except)
	if p.Accept("copula"); !p.namedTrait(&traits) || !hasAspect(traits, aspectPresence) {
		return false
	}
	if !isEarly && !p.Try(except) {
		others = nil
	}
	opposite := map[string]string{"optional": "required", "required": "optional"}[traits[0].text]
	return p.limit(others, namedTraits[opposite]) && p.do(phaseWishes, func(m *model) error {
		return m.each(nil, func(e *entity) (err error) {
			for _, f := range e.Fields {
				if f.Auto == "" && !hasAspect(e.traits[f.Name], aspectPresence) && !hasAspect(e.traits[f.Name], aspectDefault) {
					err = cmp.Or(err, m.setField(e, f.Name, traits))
				}
			}
			return err
		})
	})
}

// timestamps accepts a wish for created_at and updated_at on every entity.
func (p *parser) timestamps() bool {
	if !p.Accept("timestamps") {
		return false
	}
	p.Accept("everywhere")
	return p.do(phaseRules, func(m *model) error { return m.each(nil, m.addTimestamps) })
}
