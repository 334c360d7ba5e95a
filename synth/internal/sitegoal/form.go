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
