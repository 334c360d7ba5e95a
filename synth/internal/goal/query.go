package goal

import (
	"cmp"
	"fmt"
	"slices"

	"forge/synth/internal/blueprint"
)

// query accepts wishes about lists: "search", "filter and sort books by author or year", "list pets by owner".
func (p *parser) query() bool {
	var kinds []blueprint.NeedKind
	var nouns, fields []noun
	if !p.Try(func() bool {
		return !p.Sees("query") && (p.Accept("the list") || p.objects(&nouns)) && p.Accept("copula") && p.Sees("query")
	}) {
		nouns = nil
	}
	p.Skip("article", "plain")
	listing := p.queryKinds(&kinds)
	if len(kinds) == 0 {
		return false
	}
	p.Accept("query noun")
	if !p.Accept("everywhere", "the list") && !p.Try(func() bool { return p.Accept("one of them") && (p.atBoundary() || p.Sees("query link", "in order of")) }) {
		p.Try(func() bool { p.Word("for", "of"); return p.objects(&nouns) })
	}
	p.Accept("the list")
	by := !p.Sees("by id") && (!listing || p.At("by")) && p.After("query link", func() bool { return p.queryFields(&fields) }) ||
		len(nouns) == 1 && p.After("of one", func() bool {
			p.Skip("particular")
			return !p.Sees("domain") && p.queryFields(&fields) || p.Sees("thing") && p.queryFields(&fields)
		})
	if listing && !by && p.Accept("in order of") && p.queryFields(&fields) {
		kinds = []blueprint.NeedKind{blueprint.NeedSort}
		p.do(phaseWishes, func(m *model) error {
			m.assume("A list is sorted when its sort option asks for that, and else is in the order of ids.")
			return nil
		})
	} else if listing && !by {
		return false
	}
	p.Accept("query manner", "everywhere")
	for _, kind := range kinds {
		p.do(phaseWishes, func(m *model) error { return m.query(kind, nouns, fields) })
	}
	return true
}

// queryKinds accepts the verbs of a query. It reports whether the verb is "list", which filters only if "by" follows.
func (p *parser) queryKinds(kinds *[]blueprint.NeedKind) bool {
	if p.Accept("listing") {
		*kinds = append(*kinds, blueprint.NeedFilter)
		return true
	}
	p.List(func() bool {
		isAble := p.Peek(-1) == "be" || p.Peek(-1) == "and" && p.Peek(-3) == "be"
		kind, found := p.Value("query")
		if kind == "sorted" && isAble {
			kind = string(blueprint.NeedSort)
		}
		if found = found && kind != "sorted"; found {
			*kinds = append(*kinds, blueprint.NeedKind(kind))
		}
		if found && p.Peek(-1) == "by" {
			p.Pos--
		}
		return found
	})
	return false
}

func (p *parser) queryFields(fields *[]noun) bool {
	return p.List(func() bool {
		if len(*fields) > 0 && (p.Sees("query", "provable", "no", "with", "filler") || p.Ahead(p.sentenceStart) || p.Sees("operation") && !p.Sees("field")) {
			return false
		}
		p.Word("by")
		p.Accept("determiner")
		n, found := p.memberName(&member{})
		if found = found && (!n.behaviour() || len(*fields) == 0); found {
			*fields = append(*fields, n)
		}
		return found
	})
}

func (m *model) query(kind blueprint.NeedKind, nouns, fields []noun) error {
	if len(nouns) > 0 && len(fields) == 0 && m.find(nouns[0]) == nil && !is("generic", nouns[0].singular()...) {
		nouns, fields = nil, nouns
	}
	if len(fields) == 1 && len(nouns) == 0 && kind == blueprint.NeedSearch && m.find(fields[0]) != nil && fields[0].plural() {
		nouns, fields = fields, nil
	}
	targets, err := m.targets(nouns)
	if err != nil {
		return err
	}
	targets = slices.DeleteFunc(targets, func(e *entity) bool { return !e.Serves(blueprint.List) })
	if len(fields) == 0 {
		return m.queryAny(kind, targets)
	}
	for _, name := range fields {
		err = cmp.Or(err, m.queryField(kind, targets, name))
	}
	return err
}

func (m *model) queryAny(kind blueprint.NeedKind, targets []*entity) error {
	err := fmt.Errorf("no list has a field to %s by", kind)
	for _, e := range targets {
		if slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return f.Auto == "" && queryable(kind, &f) }) {
			m.needOf(kind, e, "")
			err = nil
		}
	}
	return err
}

func queryable(kind blueprint.NeedKind, f *blueprint.Field) bool {
	if kind == blueprint.NeedSearch {
		return f.Type.IsFreeText()
	}
	return f.Type != blueprint.JSON && f.Type != blueprint.Binary
}

func (m *model) queryField(kind blueprint.NeedKind, targets []*entity, name noun) error {
	if kind == blueprint.NeedSearch && is("any text", name...) && !slices.ContainsFunc(targets, func(e *entity) bool { return e.field(name) != nil }) {
		return m.queryAny(kind, targets)
	}
	err := fmt.Errorf("there is no field %q to %s by", name.String(), kind)
	for _, e := range targets {
		f := m.queried(e, name, len(targets) == 1)
		switch {
		case f != nil && queryable(kind, f):
			m.needOf(kind, e, f.Name)
		case f != nil && queryable(blueprint.NeedFilter, f):
			m.needOf(blueprint.NeedFilter, e, f.Name)
		default:
			continue
		}
		err = nil
	}
	return err
}

// queried finds the field that a query names. The only entity gets it, if the goal left its fields open.
func (m *model) queried(e *entity, name noun, only bool) *blueprint.Field {
	if f := e.field(name); f != nil {
		return f
	}
	if other := m.find(name); other != nil && e.reference(other) != nil {
		return e.reference(other)
	}
	if len(name) > 1 && is("state noun", name.head()) {
		if f := e.field(name[:len(name)-1]); f != nil && f.Type == blueprint.Boolean {
			return f
		}
	}
	if f := e.Field("title"); f != nil && name.name() == "name" && e.invented && e.traits["title"] == nil {
		m.assume("The name of %s is their title.", e.Plural)
		return f
	}
	name = name.singular()
	if !only || !e.invented || !knownField(name) || name.behaviour() || m.find(name) != nil || m.setField(e, name.name(), optionalIf(true)) != nil {
		return nil
	}
	m.assume("%s have an optional %s, since their list is queried by it.", e.Plural, name.name())
	return e.Field(name.name())
}
