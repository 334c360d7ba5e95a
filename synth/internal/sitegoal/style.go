package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// trait accepts what holds for every site: "responsive", "plain HTML and CSS".
func (p *parser) trait() bool {
	p.Skip("determiner", "degree")
	if !p.Memory.hasHead && p.Sees("site") {
		return false // "a one-pager" names the site
	}
	return (p.Try(p.pageCount) || p.traitWord()) && (p.Accept("style noun") || true)
}

func (p *parser) traitWord() bool {
	needs, found := p.Value("trait")
	return found && p.needAll(needs)
}

// needAll adds needs that are written "kind" or "kind:name", with spaces between them.
func (p *parser) needAll(needs string) bool {
	for need := range strings.FieldsSeq(needs) {
		kind, name, _ := strings.Cut(need, ":")
		p.need(blueprint.NeedKind(kind), name)
	}
	return true
}

// style accepts words about the theme, the colours and the look: "a warm feel", "navy and gold", "accent: #0a7".
func (p *parser) style() bool {
	m := &p.Memory
	isOfPart := m.last != "" && !slices.Contains([]string{"head", "subject", "fact", "style"}, m.last) && !p.followsSeparator()
	p.Word("in")
	p.Skip("determiner")
	start := p.Pos
	isAnnounced := p.Try(func() bool {
		p.Accept("color role")
		return p.Accept("whole style noun", "style noun") && (p.Word(":", "=", "-") || p.Accept("copula") || true)
	})
	words := 0
	for words < 12 && p.Try(func() bool {
		if words > 0 {
			p.Separator()
			p.Word("on")
		}
		p.Skip("degree")
		return p.Span("section") <= 1 && (p.Try(p.styleWord) || p.Accept("mood") || words > 0 && p.Try(p.traitWord))
	}) {
		words++
	}
	p.Try(func() bool {
		return p.Accept("as") && (p.Accept("determiner") || true) && p.Sees("color role", "whole style noun", "style noun")
	})
	p.Try(func() bool { return p.Accept("color role") && p.Sees("whole style noun", "style noun") })
	p.Skip("whole style noun", "style noun")
	if isOfPart && !holds("whole style noun", p.Words(start, p.Pos)) || isAnnounced && words == 0 {
		return false // "the footer should be blue" is not about the whole site
	}
	return words > 0 && p.about("style")
}

func (p *parser) followsSeparator() bool {
	for back := -1; back > -6; back-- {
		if word := p.Peek(back); slices.Contains([]string{",", "/", "and", stop, ")", "followed", "then"}, word) {
			return true
		} else if (lexicon().Is("section", word) || lexicon().Is("section word", word)) && !lexicon().Is("idle", word) || lexicon().Is("frame", word) {
			break
		}
	}
	return false
}

func (p *parser) styleWord() bool {
	site := &p.Memory.site
	if p.Span("theme") > 0 && p.Span("theme") >= max(p.Span("color"), p.Span("look")) {
		return p.theme()
	}
	if font, found := p.Value("font"); found {
		return settle(&site.Font, font) && p.need(blueprint.NeedSiteStyle, "")
	}
	if look, found := p.Value("look"); found {
		if site.Look == "" { // of two moods, the first leads
			site.Look = look
		}
		return p.need(blueprint.NeedSiteStyle, "")
	}
	color, found := p.Value("color")
	if code, isCode := p.atom(hex); isCode {
		color, found = strings.ToLower(code), true
	} else if p.Ahead(func() bool { p.Word("("); return found && p.At(hex) }) { // "teal (#0a7)"
		isBracketed := p.Word("(")
		return p.styleWord() && (!isBracketed || p.Word(")"))
	}
	if len(color) == len("#rgb") {
		color = string([]byte{'#', color[1], color[1], color[2], color[2], color[3], color[3]})
	}
	if color != "" && !slices.Contains(site.Colors, color) {
		site.Colors = append(site.Colors, color)
	}
	return found && len(site.Colors) <= 2 && p.need(blueprint.NeedSiteStyle, "")
}

func (p *parser) theme() bool {
	site := &p.Memory.site
	switch theme, _ := p.Value("theme"); theme {
	case "both":
		p.Accept("in the header")
		return p.need(blueprint.NeedSitePart, "toggle")
	case "paper": // "blue and white" names the page's own colour, unless it is "white on black"
		return p.need(blueprint.NeedSiteStyle, "")
	case "dark only", "light only":
		site.Without = append(site.Without, "toggle")
		theme = strings.TrimSuffix(theme, " only")
		fallthrough
	default:
		if p.Try(func() bool { return p.Word("with") && p.Word("a") && p.Word("toggle", "switch") && p.AtPause() }) {
			p.need(blueprint.NeedSitePart, "toggle")
		}
		if site.Theme != "" && site.Theme != theme && !slices.Contains(site.Without, "toggle") && (p.Peek(-1) == "mode" || p.Sees("second theme")) {
			p.Accept("second theme")
			return p.need(blueprint.NeedSitePart, "toggle") // "light, with a dark mode too"
		}
		return settle(&site.Theme, theme) && p.need(blueprint.NeedSiteTheme, theme)
	}
}
