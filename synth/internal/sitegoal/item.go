package sitegoal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

var pricedKinds = strings.Fields("menu catalogue pricing services")

// pricedItem accepts "fish and chips $12", "Pro at $9/month (10 seats)" and "Team (contact us)".
func (p *parser) pricedItem(l *list, item *blueprint.SiteItem) bool {
	if !slices.Contains(pricedKinds, l.kind) {
		return false
	}
	if p.At(price) {
		return p.priceFirst(l, item)
	}
	atPrice := func() bool { return p.Ahead(func() bool { return p.priceAfterName(l, &blueprint.SiteItem{}) }) }
	var isQuoted bool
	if item.Name, isQuoted = p.atom(quoted); !isQuoted {
		p.Word("a", "an")
		start := p.Pos
		for p.Pos-start < 8 && p.atWord() && (p.Pos == start || !atPrice()) && (!p.Sees("function word") || p.Pos > start && (p.isGlued() || p.Sees("inside item")) || p.atCapital() && p.At("the", "plus")) {
			p.Pos++
		}
		words := p.Words(start, p.Pos)
		if item.Name = p.since(start); len(words) == 0 || holds("not for sale", words) || asksForMore(words) && l.needsPrice || l.kind != "pricing" && lexicon().Is("major", words...) ||
			l.needsPrice && (holds("we charge", words) || lexicon().Is("major", words[0]) && len(words) > 2) {
			return false
		}
	}
	p.Try(func() bool { return !atPrice() && p.At("(") && p.detail(l, item) })
	if !p.priceAfterName(l, item) {
		return false
	}
	p.Try(func() bool { return item.Detail == "" && p.detail(l, item) })
	return true
}

// priceFirst accepts "$5 tacos", and each of the tiers in "$0, $12 and $29".
func (p *parser) priceFirst(l *list, item *blueprint.SiteItem) bool {
	if !p.price(l, item) {
		return false
	} else if l.kind != "pricing" || !p.AtPause() {
		return p.itemName(l, item)
	}
	had := len(p.focused().Items)
	if item.Name = fmt.Sprint("Plan ", had+1); had == 0 && p.Peek(1) != price {
		item.Name = "Price"
	}
	return true
}

func (p *parser) priceAfterName(l *list, item *blueprint.SiteItem) bool {
	isBracketed := p.Word("(")
	if !p.Word(":", "-", "=", "@") {
		p.Accept("costs")
	}
	if !p.price(l, item) {
		return false
	}
	if isBracketed && p.Word(",") {
		return p.detailText(l, item, ")") && p.Word(")")
	}
	return !isBracketed || p.Word(")")
}

func (p *parser) price(l *list, item *blueprint.SiteItem) bool {
	start := p.Pos
	p.Accept("from")
	_, notNumber := strconv.ParseFloat(p.Peek(0), 64)
	isBare := notNumber == nil && p.atDigit() && (!l.needsPrice || strings.Contains(p.Peek(0), ".") || l.kind == "menu")
	switch {
	case p.Word(price):
		p.Try(func() bool { return p.Word("-", "to") && p.Word(price) })
	case isBare:
		p.Pos++
	case l.kind == "menu" || l.needsPrice && l.kind != "pricing" || !p.Accept("price word"):
		return false
	}
	hasFigure := isBare || p.Peek(-1) == price
	text := p.since(start)
	start = p.Pos
	p.Skip("period")
	if !hasFigure && !p.AtPause() || isBare && !p.AtPause() && !p.At("with") {
		return false
	}
	item.Price, item.Period = text, p.since(start)
	return true
}

// plainItem accepts a few words that ask for nothing, with any detail after them.
func (p *parser) plainItem(l *list, item *blueprint.SiteItem) bool {
	if l.needsSign && !p.At(quoted) && !p.atCapital() && (l.kind != "menu" || !p.Sees("menu group")) && (l.kind != "pricing" || !p.Sees("tier")) {
		return false
	}
	if p.leavesList(l) {
		return false
	}
	isDated := l.kind == "schedule" || l.kind == "timeline"
	if isDated && p.when(item) {
		p.Word(":", "-")
	}
	if isDated && item.Group != "" && p.AtPause() { // "service times (Sundays 10am)"
		item.Name, item.Group = item.Group, ""
		return true
	}
	if !p.itemName(l, item) {
		return false
	}
	if isDated && item.Group == "" {
		p.Try(func() bool {
			isBracketed := p.Word("(")
			p.Word("at", "on", "-", ":")
			if found := p.when(item) && (!isBracketed || p.Word(")")); found {
				return true
			}
			item.Group = ""
			return false
		})
	}
	p.Try(func() bool { return p.detail(l, item) })
	if l.kind == "menu" && item.Group == "" && item.Detail == "" && lexicon().Is("menu group", strings.Fields(strings.ToLower(item.Name))...) {
		item.Name, item.Group = "", item.Name
	}
	return true
}

// leavesList reports whether the words here are a clause of their own, and no item.
func (p *parser) leavesList(l *list) bool {
	if l.kind == "pricing" && p.Ahead(func() bool {
		isSection := p.Sees("section") && (len(p.focused().Items) == 0 || !p.atCapital())
		return p.Accept("tier") && (p.Sees("tier word") || !isSection && p.AtPause())
	}) {
		return false // "Basic" and "Team" are tiers here, and no style or section
	}
	length, about := p.closedClause()
	if about == "style" && p.Ahead(func() bool {
		return p.Accept("mood") && (p.Peek(-2) == ":" && p.AtPause() || p.Word(",") && !p.Sees("mood", "look", "theme", "color", "trait"))
	}) {
		return false // the "classic" of "menu: classic, spicy"
	}
	if had := len(p.focused().Items); had > 0 && had < p.focused().Count && slices.Contains(blueprint.SiteKinds, about) && !p.Sees("determiner", "section") {
		return false // the "fair prices" of "three features: ..."
	}
	isClause := length > 0 && (!slices.Contains(minorKinds, about) || p.Sees("major", "determiner") || holds("section word", p.Words(p.Pos, p.Pos+length)))
	return isClause && !p.At(quoted) && (!l.isFenced || l.onLines && !l.isLiteral || !l.isLiteral && about == "") && (l.kind != "skills" || about != "")
}

func (p *parser) itemName(l *list, item *blueprint.SiteItem) bool {
	var isQuoted bool
	if item.Name, isQuoted = p.atom(quoted); isQuoted {
		return true
	}
	start := p.Pos
	if l.kind == "pricing" && p.Try(func() bool {
		isTier := p.Accept("tier")
		item.Name = p.since(start)
		return isTier && (p.Accept("tier word") || p.AtPause())
	}) {
		return true
	}
	p.itemWords(l)
	words := p.Words(start, p.Pos)
	item.Name = p.since(start)
	isCount := len(words) == 2 && holds("item word", words[1:]) && (prose.DigitAt(words[0], 0) || holds("number", words[:1]))
	if len(words) == 0 || len(words) > 6 || isCount || lexicon().Is("function word", words[len(words)-1]) || !l.isLiteral && holds("layout word", words) {
		return false
	}
	if l.readsAsWish(words) {
		return false
	}
	return !asksForMore(words) || l.isLiteral && (l.isFenced || p.isFollowedByItem(l) || l.kind == "skills" && holds("technology", words)) && !holds("effect", words) ||
		l.kind == "services" && lexicon().Is("service", words...)
}

// readsAsWish reports whether an item asks for behaviour, though none of its words is known to.
func (l *list) readsAsWish(words []string) bool {
	if l.isLiteral {
		return false
	}
	takesVerbs := l.kind == "steps" || l.kind == "schedule" || l.kind == "faq"
	return namesWorkings(words) || !takesVerbs && isOrder(words) || l.mayWish && !namesContent(words) && !holds("selling point", words) && !lexicon().Is("topic", words[len(words)-1])
}

// itemWords accepts all that an item's name could hold.
func (p *parser) itemWords(l *list) {
	start := p.Pos
	if p.Sees("determiner") && (l.isFenced || p.atCapital() && p.At("the") || l.kind == "projects" && p.Peek(-1) != "and") {
		p.Accept("determiner")
	}
	for p.Pos-start < 8 && (p.Pos == start || l.kind != "schedule" || !p.At(clock) && !p.Sees("day")) {
		joins := p.Pos > start && (p.isGlued() || p.raw(0) == "&" && !p.clauseFollows() || p.At("of") || l.onLines && p.Sees("inside item") || l.kind == "timeline" && p.At("at"))
		if joins {
			p.Pos++
		} else if len(p.run(1)) == 0 {
			break
		}
	}
}

// isFollowedByItem reports whether the list goes on. Its last item may be a wish that only looks like one.
func (p *parser) isFollowedByItem(l *list) bool {
	return p.Ahead(func() bool {
		return (l.onLines || p.At(",", "and") && !p.wishFollows()) && p.Separator() && len(p.run(1)) > 0
	})
}

// detail accepts what describes an item: in brackets, after a dash, or after "with" in a tier.
func (p *parser) detail(l *list, item *blueprint.SiteItem) bool {
	switch {
	case p.Word("("):
		return p.detailText(l, item, ")") && p.Word(")")
	case l.onLines && (p.Word("-", ":") || (item.Price != "" || l.kind == "team") && p.Word(",", "with")):
		return p.detailText(l, item)
	case p.Word("-") || item.Price != "" && l.kind == "pricing" && p.At("with") && !p.wishFollows() && p.Word("with"):
		return p.detailText(l, item, ",", ")")
	}
	return false
}

func (p *parser) detailText(l *list, item *blueprint.SiteItem, ends ...string) bool {
	start := p.Pos
	for p.Pos-start < lookahead && !p.At(stop) && !p.At(ends...) && (l.isFenced || len(ends) < 2 || !p.At("and") || !p.wishFollows()) {
		p.Pos++
	}
	words := p.Words(start, p.Pos)
	if len(words) == 0 || holds("instruction", words) || holds("effect", words) || holds("layout word", words) || asksForMore(words) && (!l.isLiteral || !l.isFenced && len(ends) != 1) {
		return false
	}
	item.Detail = strings.Trim(p.since(start), `"`)
	return true
}

// question accepts a question of an FAQ, and its answer if the text shows that one follows.
func (p *parser) question(l *list, item *blueprint.SiteItem) bool {
	if l.kind != "faq" {
		return false
	}
	p.Try(func() bool { return p.Word("q") && p.Word(":") })
	var isQuoted bool
	if item.Name, isQuoted = p.atom(quoted); !isQuoted {
		start := p.Pos
		if !p.Sees("question word") || p.Sees("request") {
			return false
		}
		for p.Pos-start < 25 && !p.At(stop, "?") {
			p.Pos++
		}
		if p.raw(0) != "?" {
			return false
		}
		p.Pos++
		item.Name = p.since(start)
	}
	p.Try(func() bool { return p.answer(l, item) })
	return true
}

func (p *parser) answer(l *list, item *blueprint.SiteItem) bool {
	isMarked := p.Try(func() bool { p.Word(stop); return p.Word("a", "answer") && p.Word(":") }) || p.Word("-", ":")
	if !isMarked && (p.atLineEnd() || !l.onLines && !p.At("yes", "no", quoted) || p.At(quoted) && strings.Contains(p.raw(0), "?")) {
		return false
	}
	start := p.Pos
	for p.Pos-start < lookahead && !p.Token(0).EndsLine && (l.onLines || !p.At(stop, ")")) {
		p.Pos++
	}
	if words := p.Words(start, p.Pos); len(words) == 0 || !l.onLines && (asksForMore(words) || holds("instruction", words)) {
		return false
	}
	if !l.onLines && !p.Token(0).EndsLine {
		p.Word(stop)
	}
	item.Detail = strings.Trim(p.since(start), `";`)
	return true
}
