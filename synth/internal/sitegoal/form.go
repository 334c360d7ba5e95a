package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// usualFields returns the fields of a form whose own were not named.
func usualFields(section *blueprint.SiteSection) []string {
	fields, found := lexicon().Lookup("usual fields", strings.Fields(strings.ToLower(section.Title))...)
	if !found {
		fields, _ = lexicon().Lookup("usual fields", section.Kind)
	}
	return strings.Split(fields, ", ")
}

func (p *parser) giveForm() {
	if section := p.focused(); section.Fields == nil {
		section.Fields = usualFields(section)
	}
	p.need(blueprint.NeedSiteForm, "")
}

// formFields accepts "with name, email and message".
func (p *parser) formFields() bool {
	isBracketed := p.Word("(")
	isForm := p.Peek(-1) == "form" || p.Peek(-2) == "form"
	if !isBracketed && !p.Word(":") && !p.Accept("asking for", "with") {
		return false
	}
	p.Accept("field word")
	p.Word("for", ":")
	var fields []string
	found := p.List(func() bool {
		p.Accept("determiner")
		label, found := p.Value("field")
		p.Accept("field word")
		if found = found && (p.AtPause() || p.Sees("idle", "sent to")) && !p.At(":"); found && !slices.Contains(fields, label) {
			fields = append(fields, label)
		}
		return found
	})
	if !found || isBracketed && !p.Word(")") || !isForm && !slices.Contains(fields, "Name") && !slices.Contains(fields, "Message") {
		return false
	}
	section := p.focused()
	if !slices.Contains(fields, "Name") && len(fields) < 3 && section.Kind != "newsletter" { // "with a phone field" adds one
		usual := slices.DeleteFunc(usualFields(section), func(f string) bool { return slices.Contains(fields, f) })
		fields = slices.Insert(usual, max(0, len(usual)-1), fields...)
	}
	section.Fields = fields
	for _, label := range fields {
		p.need(blueprint.NeedSiteText, label)
	}
	return true
}

// formTarget accepts "that sends to a@b.example", and "posting to https://...".
func (p *parser) formTarget() bool {
	site := &p.Memory.site
	p.Accept("relative")
	if p.Accept("mails me") && !p.At("at", "to", email) {
		return p.need(blueprint.NeedSiteForm, "")
	}
	p.Accept("sent to")
	p.Word("at", "to")
	if address, found := p.atom(email); found {
		return p.show(&site.Email, address) && p.need(blueprint.NeedSiteForm, "")
	}
	endpoint, found := p.atom(link)
	return found && settle(&site.Endpoint, webAddress(endpoint)) && p.need(blueprint.NeedSiteForm, "")
}

func webAddress(text string) string {
	if scheme, rest, found := strings.Cut(text, "://"); found && strings.HasPrefix(strings.ToLower(scheme), "http") && len(scheme) <= len("https") {
		return strings.ToLower(scheme) + "://" + rest
	}
	return "https://" + text
}

// formTitle accepts a form named for its purpose: "a trade account form", "a form to book a tasting". It sends a
// request, so booking is no more than it can do.
func (p *parser) formTitle() string {
	var from, to int
	isLeading := p.Try(func() bool {
		if !p.Accept("form for") {
			return false
		}
		p.Try(p.visitorsCan)
		for from = p.Pos; p.Pos-from < 6 && p.atWord() && !p.Sees("ends title", "with", "sent to"); {
			p.Pos++
		}
		to = p.Pos
		return lexicon().Is("requests", p.Peek(from-to)) || !lexicon().Is("verb", p.Peek(from-to)) && to-from < 4 && p.Peek(from-to-1) == "for"
	})
	if !isLeading {
		from = p.Pos
		if !p.Sees("idle") && len(p.runUntil(3, "form")) > 0 && p.Word("a", "an", "to") {
			p.runUntil(2, "form")
		}
		if to = p.Pos; !p.Word("form") {
			return ""
		}
	}
	words := slices.DeleteFunc(p.Words(from, to), func(w string) bool { return lexicon().Is("requests", w) })
	if to == from || !isPlainTopic(words) || holds("of a form", words) || holds("major", words) {
		return ""
	}
	p.Memory.note("A form sends a request as a message. It checks no availability, stores nothing and confirms nothing.")
	return "request:" + capitalised(p.Text[p.Tokens[from].Start:p.Tokens[to-1].End])
}
