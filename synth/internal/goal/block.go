package goal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds where a list of fields begins, and whose it is.

// focusMembers accepts fields after "with", for the entities last spoken of.
func (p *parser) focusMembers() bool {
	isAsked := (p.Peek(-1) == "and" || p.Peek(-1) == "," || p.hasFields && (p.lead == leadKeep || p.lead == leadRecord)) && (p.Sees("who", "whether", "when", "question") || p.At("which") && p.nameAhead() || p.wasQuestion() || p.theirField())
	if isAsked && len(p.Memory.focus) == 1 {
		s := p.Memory.focus[0]
		p.do(phaseMembers, func(*model) error {
			if s.entity != nil {
				s.entity.partial = true
			}
			return nil
		})
	}
	if p.lead == leadWith && len(p.Memory.focus) == 0 && p.antecedent != nil {
		return p.members([]*subject{nil}, styleLoose)
	}
	return (p.lead == leadWith || isAsked) && len(p.Memory.focus) > 0 && p.members(p.Memory.focus, styleLoose)
}

// wasQuestion reports whether the name at the cursor was typed as a question, such as "how often to water".
func (p *parser) wasQuestion() bool {
	first, _, _ := strings.Cut(strings.ToLower(p.Source(p.Pos, p.Pos+1)), " ")
	return is("question", first) || first == "when"
}

// fieldHeading accepts "fields: title, author", with the entity's name before it or without.
func (p *parser) fieldHeading() bool {
	owners := p.Memory.focus
	if !p.Sees("fields") {
		n, found := p.noun("fields")
		isLine := found && p.Token(-len(n)-1).EndsLine && p.Token(0).EndsLine && !n.holds("service") && !n.holds("app") && !n.holds("heading") && !n.endsIn("keeper")
		if _ = p.Word(",", "-") || isLine && p.Word(stop); !found || n.behaviour() || p.At("field") && p.Peek(1) != ":" {
			return false
		}
		owners = []*subject{p.subjectFor(n)}
	}
	if len(owners) == 0 {
		owners = []*subject{nil}
	}
	return p.Accept("fields") && (p.Try(func() bool { return p.fieldBlock(owners, styleList) }) || p.members(owners, styleList))
}

// fieldBlock accepts fields in brackets, after a colon or a dash, or on the lines below.
func (p *parser) fieldBlock(owners []*subject, how style) bool {
	p.Try(func() bool { p.Word("with"); return p.Accept("fields") && p.At(":", "(") })
	if p.Word("(") {
		p.After("fields", func() bool { return p.Word(":") })
		p.Try(func() bool { p.Word("each"); return p.Word("with", "has", "have") })
		if !p.members(owners, how) {
			return false
		}
		p.morePredicates(owners)
		return p.Word(")")
	}
	colon := p.Word(":", "-", "=")
	if !p.Token(0).EndsLine {
		return colon && p.members(owners, how)
	}
	if !colon && (p.Token(0).Start != p.Token(0).End || !is("field", p.Peek(1)) && !p.Ahead(func() bool { return p.Word(stop) && p.typedLine() })) {
		return false
	}
	lines := 0
	for lines < maxMembers && p.Try(func() bool { return p.fieldLine(owners, how) }) {
		lines++
	}
	return lines > 0
}

// fieldLine accepts a line break and a whole line of fields.
func (p *parser) fieldLine(owners []*subject, how style) bool {
	if !p.Token(0).EndsLine || !p.Word(stop) || p.Done() || p.Ahead(p.opensBlock) {
		return false
	}
	if !p.Try(func() bool { return p.Sees("belongs", "has") && !p.Sees("field", "thing") && p.predicate(owners) }) {
		start := p.Pos
		if !p.members(owners, how) || noun(p.Words(start, start+1)).holds("front end") {
			return false
		}
	}
	p.morePredicates(owners)
	return p.At(stop)
}

// opensBlock reports whether a line begins another entity or section.
func (p *parser) opensBlock() bool {
	isField := p.typedLine()
	isTitled := p.repeated(noun{p.Peek(0)}) || p.capital(0) && !p.capital(2) // it stands out from the lines of fields
	n, found := p.entityName()
	switch {
	case !found || isField || p.items[n.String()] && p.Token(0).EndsLine && !n.plural() && !n.behaviour() && !p.repeated(n):
		return false
	case p.Word(":", "(", "-"):
		return p.Token(0).EndsLine || p.mostlyFields() || is("heading", n...) && !is("field", n...)
	}
	return p.Token(0).EndsLine && (n.behaviour() || !knownField(n) && !n.plural() && isTitled && p.Ahead(p.fieldBelow) || !knownField(n) && n.endsIn("thing") && is("field", p.Peek(1)) || is("heading", n...) && !knownField(n))
}

func (p *parser) capital(offset int) bool {
	first, _ := utf8.DecodeRuneInString(p.Text[p.Token(offset).Start:])
	return unicode.IsUpper(first)
}

func (p *parser) fieldBelow() bool {
	if !p.Word(stop) {
		return false
	}
	n, found := p.fieldName()
	return found && knownField(n)
}

// blocksBelow reports whether the line ends here, and the next gives the fields of an entity.
func (p *parser) blocksBelow() bool {
	return p.Ahead(func() bool {
		if p.Word(":"); !p.Token(0).EndsLine || !p.Word(stop) || p.Sees("fields", "heading") && !p.Sees("thing") {
			return false
		}
		_, found := p.entityName()
		return found && p.Word(":", "(") && p.mostlyFields()
	})
}

// mostlyFields reports whether a list of fields is ahead, and not a list of values or traits.
func (p *parser) mostlyFields() bool {
	known, degrees, all := 0, 0, 0
	p.Ahead(func() bool {
		return !p.Ahead(p.onlyTraits) && p.List(func() bool {
			p.Skip("article", "trait")
			isKeyword := p.atKeyword()
			n, found := p.fieldName()
			if found {
				all++
			}
			if is("scale value", n...) {
				degrees++
			}
			if kind, _ := fieldKind(n); found && (kind != "" && kind != "boolean" || p.Ahead(p.bracketedType)) || isKeyword {
				known++
			}
			p.skipBrackets()
			return found
		})
	})
	return known*2 > all && degrees < all
}

// onlyTraits accepts a whole list of traits that one field could have. "Date, minutes" are two fields.
func (p *parser) onlyTraits() bool {
	var traits []trait
	if !p.traitList(&traits) || !p.At(")", stop) {
		return false
	}
	isDay := traits[0].aspect == aspectType && traits[0].text == "date"
	return !isDay || !hasAspect(traits[1:], aspectUnit) && !slices.ContainsFunc(traits[1:], func(t trait) bool { return t.aspect == aspectType && t.text != "date" })
}

func (p *parser) bracketedType() bool { return p.Word("(") && p.Accept("type") && p.Word(")") }

func (p *parser) skipBrackets() bool {
	return p.Try(func() bool {
		if !p.Word("(") {
			return false
		}
		for n := 0; n < lookahead && !p.At(")", stop); n++ {
			p.Pos++
		}
		return p.Word(")")
	})
}

// looseFields accepts a list of fields that nothing ties to its entity: "Artist, title, year.", "Record date and cost".
func (p *parser) looseFields() bool {
	before := p.Peek(-1)
	opened := before == "(" || before == ":" || before == "-"
	if !opened && before != stop && before != "," && before != "just" && (p.hasFields || before != "need" && before != "want") && p.lead != leadRecord && p.lead != leadKeep || len(p.Memory.focus) == 0 && !p.projectNamed() {
		return false
	}
	isHeader := p.Ahead(func() bool {
		p.Accept("determiner")
		n, found := p.noun()
		return found && !is("field", n...) && p.Word(":", "(", "=") && (n.plural() || n.uncounted() || p.mostlyFields())
	})
	if isHeader || (before == stop || before == "just") && p.Sees("keep") || !p.Sees("field") && (noun{p.Peek(0)}).plural() || p.At("my", "our") {
		return false
	}
	fields, things, all := p.countItems()
	if all < 2 || fields == 0 || fields < things || fields < 2 && (fields+things)*3 < all && !opened && p.hasFields {
		return false
	}
	owners, how := p.Memory.focus, styleList
	if before == "," {
		how = styleLoose
	}
	var named noun
	p.Ahead(func() bool { return p.members([]*subject{nil}, how) && p.ownerAfter(&named) })
	if named != nil {
		owners = []*subject{p.subjectFor(named)}
		p.Memory.focus = owners
	} else if len(owners) == 0 {
		owners = []*subject{nil}
	}
	p.do(phaseDescribed, func(m *model) error { m.keepsRecords = true; return nil })
	return p.members(owners, how) && (p.Try(func() bool { return p.ownerAfter(&named) }) || true)
}

// ownerAfter accepts the "for each customer" that follows a list of fields. It leaves "for each one" unnamed.
func (p *parser) ownerAfter(named *noun) bool {
	if !p.Word("for", "of", "about", "on") || !p.Word("each", "every") {
		return false
	}
	if p.Word("one", "pair") || p.AtPause() {
		return true
	}
	n, found := p.entityName()
	if focus := p.Memory.focus; !found || p.repeated(n) || len(focus) != 1 || focus[0].topic || p.hasFields {
		*named = n // else it is another word for what was just named: "cows. Note the tag of every animal"
	}
	return found && p.atBoundary()
}

// fieldsAhead reports whether a list of two or more fields begins at the cursor.
func (p *parser) fieldsAhead() bool {
	fields, things, all := p.countItems()
	return fields > 1 && fields > things || fields == 1 && things == 0 && all > 1 && !p.Ahead(func() bool {
		mem, _ := p.item(styleList, false, true)
		return mem.noun.plural() || mem.noun.behaviour()
	})
}

// countItems counts the items of the list ahead that are surely fields, those that are surely entities, and all.
func (p *parser) countItems() (fields, things, all int) {
	p.Ahead(func() bool {
		return p.List(func() bool {
			mem, found := p.item(styleList, false, true)
			switch {
			case !found:
				return false
			case mem.isCount():
				fields++
			case mem.described || mem.noun.plural() && mem.noun.endsIn("thing") && !is("omissible", mem.noun.singular()...):
				things++
			case mem.known() && !mem.noun.endsIn("thing"):
				fields++
			}
			all++
			return true
		})
	})
	return fields, things, all
}
