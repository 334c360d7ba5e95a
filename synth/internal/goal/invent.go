package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// usual returns the fields and the parents that the vocabulary gives an entity.
func usual(e *entity) (fields, parents []string) {
	entry, _ := lookupEnding("thing", nounOf(e.Name))
	own, others, _ := strings.Cut(entry, ">")
	more, _ := lookupEnding("parents", nounOf(e.Name))
	return strings.Fields(own), strings.Fields(others + " " + more)
}

func usualParents(e *entity) []string {
	_, parents := usual(e)
	return parents
}

// fillFromVocabulary completes the entities that the goal left bare, and says so.
func (m *model) fillFromVocabulary() {
	m.clause = &clause{}
	for _, e := range m.resources() {
		m.settleTypes(e)
		if e.bare() && !m.isAccounts(e) {
			m.inventFields(e)
		}
		m.inventParent(e)
		m.inventName(e)
	}
	m.inventCategory()
	m.inventLinks()
}

// bare reports whether the goal gave the entity nothing to tell its rows apart by.
func (e *entity) bare() bool {
	references, own := 0, 0
	for _, f := range e.Fields {
		if f.Reference != nil {
			references++
		} else if f.Auto == "" {
			own++
		}
	}
	fields, _ := usual(e)
	if e.extended || own == 1 && len(fields) > 0 && is("label", fields[0]) {
		return len(fields) > 0 && !slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool {
			return f.Name == fields[0] || nounOf(f.Name).endsIn("naming") && (f.Name != "name" || fields[0] != "body")
		}) || own == 0
	}
	return own == 0 && (references < 2 || len(fields) > 0 && !nounOf(e.Name).endsIn("link name") && e.Field(nounOf(e.Name).head()+"_id") == nil)
}

func (m *model) inventFields(e *entity) {
	e.invented = true
	names, _ := usual(e)
	if len(names) == 0 {
		names = []string{"name", "description"}
	} else if len(e.Links()) > 1 && names[0] == "name" && slices.Contains(names, "date") {
		names = names[1:] // an appointment of a doctor with a patient needs no name
	}
	if len(e.traits) > 3 {
		names = names[:1] // so long a list lacks only what tells its rows apart
	}
	var invented []blueprint.Field
	var added []string
	anyRequired := slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return f.Required() && f.Reference == nil })
	for i, name := range names {
		if e.field(nounOf(name)) != nil || m.named(nounOf(name)) != nil && m.named(nounOf(name)) != e || len(e.Fields)+len(invented) >= blueprint.MaxFields {
			continue
		}
		f, _ := shape(name, nil) // a field with no traits has no conflict
		f.Optional = (i > 0 || anyRequired) && f.Default == nil
		f.Unique = i == 0 && nounOf(e.Name).endsIn("shared")
		invented, added = append(invented, f), append(added, name)
	}
	if e.Fields = slices.Insert(e.Fields, 1, invented...); len(added) > 0 {
		m.assume("The goal leaves the fields of %s open, so they have: %s.", e.Plural, strings.Join(added, ", "))
	}
}

// inventName gives a name to an entity whose fields would not say which thing a row is: "games with hours played".
func (m *model) inventName(e *entity) {
	head := nounOf(e.Name).head()
	if is("own value", head) && len(e.Fields) < blueprint.MaxFields && e.Name != head && !slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool {
		return slices.Contains(nounOf(e.Name), nounOf(f.Name).head()) || slices.Contains(nounOf(e.Name), nounOf(f.Name)[0])
	}) {
		m.addOptional(e, map[bool]string{true: nounOf(e.Name)[len(nounOf(e.Name))-2:].name(), false: head}[head == "number"]) // phone numbers have a phone number
		return
	}
	if fields, _ := usual(e); len(fields) > 0 && (fields[0] == "text" || fields[0] == "title" && !nounOf(e.Name).endsIn("nameless") && !slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return f.Type.IsFreeText() || f.Reference != nil })) && len(e.Fields) < blueprint.MaxFields && !e.invented &&
		!slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return nounOf(f.Name).endsIn("naming", "wording") }) {
		m.addOptional(e, fields[0])
		return
	}
	if m.isAccounts(e) || len(e.Fields) == blueprint.MaxFields || slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool {
		n := nounOf(f.Name)
		return f.Auto == "" && (f.Unique || f.Reference != nil || f.Is(blueprint.Date, blueprint.DateTime, blueprint.Time) && (len(e.Fields) > 2 || !e.extended && !e.partial && !is("thing", head)) || n.endsIn("identifying") ||
			f.Type.IsFreeText() && !n.endsIn("omissible") && (!e.partial && !nounOf(e.Name).endsIn("always named") || n.endsIn("naming")))
	}) || e.invented || nounOf(e.Name).endsIn("dependent", "nameless") {
		return
	}
	if fields, _ := usual(e); len(fields) > 0 && fields[0] == "title" {
		m.addOptional(e, "title")
	} else {
		m.addOptional(e, "name")
	}
}

func (m *model) addOptional(e *entity, name string) {
	if e.Field(name) != nil {
		return
	}
	f, _ := shape(name, optionalIf(true)) // one trait has no conflict
	e.Fields = slices.Insert(e.Fields, 1, f)
	m.assume("No field of %s says which one a row is, so they have an optional %s.", e.Plural, name)
}

// inventParent ties comments to posts, when the goal names both and does not say how they are related.
func (m *model) inventParent(e *entity) {
	parents := usualParents(e)
	if n := nounOf(e.Name); len(n) > 1 && len(e.Links()) == 0 {
		parents = append(parents, n[:len(n)-1].name()) // dog walks are of dogs
	}
	for _, name := range parents {
		parent := m.shortened(nounOf(name))
		if parent == nil || parent == e || m.related(e, parent) || e.Field(name+"_name") != nil || e.Field(name) != nil ||
			len(e.traits) > 0 && len(e.Links()) > 0 && !nounOf(e.Name).endsIn("dependent") && m.first(func(other *entity) bool { return m.related(other, parent) }) != nil {
			continue
		}
		if m.refer(e, parent, parent.Name, optionalIf(!nounOf(e.Name).endsIn("dependent"))) == nil {
			e.guessed = parent.Name + "_id"
			m.assume("Each %s refers to its %s by %s_id.", e.Name, parent.Name, parent.Name)
		}
		if nounOf(e.Name).endsIn("dependent") {
			return
		}
	}
}

// inventLinks relates the tags or the enrolments that the goal names and ties to nothing.
func (m *model) inventLinks() {
	for _, e := range m.resources() {
		main := slices.DeleteFunc(m.independent(), func(other *entity) bool { return other == e })
		if len(main) == 0 || m.first(func(other *entity) bool { return other != e && m.related(e, other) }) != nil {
			continue
		}
		if name := nounOf(e.Name); name.head() == "tag" || name.head() == "label" {
			_ = m.join(main[0], e) // nothing was asked for, so nothing is lost if it fails
		} else if name.endsIn("link name") && len(main) == 2 && m.refer(e, main[0], main[0].Name, nil) == nil && m.refer(e, main[1], main[1].Name, nil) == nil {
			m.assume("Each %s refers to its %s and its %s.", e.Name, main[0].Name, main[1].Name)
		}
	}
}

// inventCategory files the main entity under categories, when the goal names both and nothing refers to a category.
func (m *model) inventCategory() {
	category, main := m.named(noun{"category"}), m.independent()
	if category == nil || len(main) == 0 || m.first(func(e *entity) bool { return m.related(e, category) }) != nil {
		return
	}
	if main[0].Field("category") == nil && m.refer(main[0], category, "category", optionalIf(true)) == nil {
		m.assume("Each %s refers to its category by category_id.", main[0].Name)
	}
}

// settleTypes reads types from the fields beside them: "time" beside a date is a time of day, and "value" beside a key is text.
func (m *model) settleTypes(e *entity) {
	for _, f := range e.Fields {
		entry, _ := lookup("type beside", f.Name)
		words := strings.Fields(entry)
		if len(words) > 0 && len(e.traits[f.Name]) == 0 && slices.ContainsFunc(words[1:], func(name string) bool { return e.Field(name) != nil || nounOf(e.Name).head() == name }) {
			_ = m.setField(e, f.Name, []trait{{aspect: aspectType, text: words[0]}}) // it has no traits to conflict with
		}
	}
	dated := slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return is("day", nounOf(f.Name)...) })
	for _, f := range e.Fields {
		if kind, _ := fieldKind(nounOf(f.Name)); kind == "moment" && dated && f.Type == blueprint.DateTime && !hasAspect(e.traits[f.Name], aspectType) {
			_ = m.setField(e, f.Name, []trait{{aspect: aspectType, text: "time"}}) // if this conflicts, the field stays as it was
		}
	}
}

// refuseEmptyText makes "required" mean what people mean by it for text.
func (m *model) refuseEmptyText() {
	for _, e := range m.entities {
		for i := range e.Fields {
			if f := &e.Fields[i]; m.spec == nil && f.Type == blueprint.String && f.Required() {
				f.MinLength = max(f.MinLength, 1)
			}
		}
	}
}
