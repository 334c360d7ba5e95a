package sitegoal

import (
	"cmp"
	"slices"

	"forge/synth/internal/blueprint"
)

// days accepts "Mon-Fri", "sat and sun" and "daily".
func (p *parser) days() string {
	start := p.Pos
	if !p.Accept("day") {
		return ""
	}
	for n := 0; n < 7 && p.Try(func() bool { p.Accept("until"); p.Word("-", "and", ",", "/"); return p.Accept("day") }); {
		n++
	}
	return p.since(start)
}

// times accepts "9-5", "8am to 2pm and 5pm to 10pm" and "closed".
func (p *parser) times() string {
	start := p.Pos
	moment := func() bool {
		if p.atDigit() && len(p.Peek(0)) <= len("10.30") {
			p.Pos++
			return true
		}
		return p.Word(clock) || p.Accept("moment")
	}
	span := func() bool {
		p.Word("from")
		isClock := p.At(clock)
		return moment() && (p.Try(func() bool {
			return (p.Word("-") || p.Accept("until") || p.Text[min(p.Token(-1).End, p.Token(0).Start):p.Token(0).Start] == "-") && moment()
		}) || isClock)
	}
	if !p.Accept("all day") && p.Try(span) {
		p.Try(func() bool { return p.Word("and") && span() && !p.Sees("day") })
	}
	return p.since(start)
}

// hours accepts "open Mon-Fri 9-5, closed Sundays".
func (p *parser) hours() bool {
	if !p.Accept("opening") && !p.At("closed") && !p.Sees("day") {
		return false
	}
	p.Word(":")
	p.Memory.imply(p.Memory.ofKind("hours:Opening hours"))
	return p.hourRows() && p.about("fact")
}

func (p *parser) hourRows() bool {
	rows := 0
	for rows < 14 && p.Try(func() bool {
		if !p.Separator() && (p.Token(0).EndsLine || p.raw(0) == ";") {
			p.Word(stop)
		}
		return p.hourRow()
	}) {
		rows++
	}
	return rows > 0
}

func (p *parser) hourRow() bool {
	p.Word("open")
	p.Word("on")
	days := p.days()
	p.Word(":", "-", ",")
	times := p.times()
	if days == "" {
		p.Try(func() bool {
			p.Word("on", ",")
			days = p.days()
			return days != "" && (p.Peek(-2) != "," || p.AtPause())
		})
	}
	if times == "" {
		if p.Peek(-1) == "," {
			p.Pos--
		}
		if days == "" || len(p.focused().Items) > 0 || !p.AtPause() {
			return false
		}
	}
	section := p.focused()
	section.Items = append(slices.Clip(section.Items), blueprint.SiteItem{Name: cmp.Or(days, "Open"), Detail: cmp.Or(times, "Open")})
	return len(section.Items) <= blueprint.MaxSiteItems && p.need(blueprint.NeedSiteText, cmp.Or(times, days))
}

// calendar accepts "June 14, 2031", "14th of June" and "3-5 May".
func (p *parser) calendar() bool {
	start, hasMonth, end := p.Pos, false, p.Pos
	for p.Pos-start < 10 {
		if isMonth := p.Accept("month"); isMonth || p.atDigit() && p.Word(p.Peek(0)) {
			hasMonth, end = hasMonth || isMonth, p.Pos
		} else if (p.Pos == start || !p.Word(",", "-", "of", "to")) && (hasMonth || !p.Accept("day")) {
			break
		}
	}
	p.Pos = end
	return hasMonth && end-start > 1
}

// date accepts the day of an event: "on 14 June 2031".
func (p *parser) date() bool {
	m := &p.Memory
	if p.Try(p.launch) {
		return true
	}
	isOccasion := (m.site.Trade == "wedding" || m.site.Trade == "event") && !slices.Contains(blueprint.SiteKinds, m.last)
	if !p.Accept("dated") && m.last != "subject" && m.last != "head" && !isOccasion {
		return false
	}
	isBracketed := p.Word("(")
	p.Word("on", ":", "in")
	start := p.Pos
	isMonth := p.Peek(-1) == "in" && p.Peek(1) == stop && p.Accept("month")
	if !isMonth && !p.Try(p.calendar) && (!p.At(phone) || len(p.raw(0)) != len("2031-06-14") || p.raw(0)[4] != '-' || !p.Word(phone)) {
		return false
	}
	p.Try(func() bool { p.Word("at", ","); return p.At(clock, "from") && p.times() != "" })
	return p.show(&m.site.Date, p.since(start)) && (!isBracketed || p.Word(")")) && p.about("subject")
}

// launch accepts "opening in March" and "coming this spring".
func (p *parser) launch() bool {
	start := p.Pos
	if !p.Accept("launching") || p.Peek(-1) != "soon" && !lexicon().Is("season", p.Peek(-1)) && !p.Try(p.calendar) && !p.Accept("month", "season") && !p.atDigit() {
		return false
	}
	p.Try(func() bool { return p.atDigit() && p.Word(p.Peek(0)) })
	return p.show(&p.Memory.site.Date, p.since(start)) && p.about("subject")
}

// when accepts the time of an entry in a schedule or a timeline.
func (p *parser) when(item *blueprint.SiteItem) bool {
	start := p.Pos
	if !p.Try(p.calendar) && p.days() == "" && len(p.Peek(0)) == len("2031") && p.atDigit() {
		p.Pos++
		p.Try(func() bool { return p.Word("-", "to") && p.Word("now", "present", "today") })
	}
	p.Try(func() bool { p.Word("at"); return p.times() != "" })
	item.Group = p.since(start)
	return item.Group != ""
}

// founded accepts "since 1987" and "established in 2004".
func (p *parser) founded() bool {
	start := p.Pos
	if !p.Accept("since") || len(p.Peek(0)) != len("1987") || !p.atDigit() {
		return false
	}
	p.Pos++
	return p.show(&p.Memory.site.Date, p.since(start)) && p.about("subject")
}
