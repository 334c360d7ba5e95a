package goal

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// This file decides the kind of project and its stack.

// needProject stands for the need of whichever kind the project turns out to be.
const needProject blueprint.NeedKind = "project"

var kindNeeds = map[string]blueprint.NeedKind{
	blueprint.KindService: blueprint.NeedService, blueprint.KindWebApp: blueprint.NeedPages, blueprint.KindCLI: blueprint.NeedCLI,
}

// target is what the caller named of the project as a whole.
type target struct {
	// kind and stack are the first that were named, except that pages make a web app of a service.
	kind, stack string
	// saysTypeScript alone names Node, unless it may be about the pages.
	saysTypeScript bool
	storage        blueprint.Storage
	service        blueprint.Service
}

// note takes in one need, as the vocabulary writes it, and returns it as a claim has it, or with no kind.
func (m *model) note(kind, name string) blueprint.Need {
	switch kind {
	case "kind", string(blueprint.NeedService):
		if name = cmp.Or(name, blueprint.KindService); m.kind == "" || m.kind == blueprint.KindService && name == blueprint.KindWebApp {
			m.kind = name
		}
		return blueprint.Need{Kind: kindNeeds[name]}
	case string(blueprint.NeedTechnology):
		stack, _ := lookup("stack of", strings.Fields(name)[0])
		m.stack, m.saysTypeScript = cmp.Or(m.stack, stack), m.saysTypeScript || name == "typescript"
		if name == "sqlite" {
			m.storage = cmp.Or(m.storage, blueprint.SQLite)
		}
	case string(blueprint.NeedStorage):
		m.storage = cmp.Or(m.storage, blueprint.Storage(name))
	case string(blueprint.NeedLogin):
		m.access.askers = append(m.access.askers, m.clause)
	case "handle":
		m.access.handle = name
		return blueprint.Need{}
	}
	return blueprint.Need{Kind: blueprint.NeedKind(kind), Name: name}
}

// settleTarget fills in what was not named, once every clause has said its part.
func (m *model) settleTarget(b *blueprint.Blueprint, asked string) {
	b.Kind = cmp.Or(m.kind, blueprint.KindService)
	b.Stack = cmp.Or(strings.ToLower(strings.TrimSpace(asked)), m.stack)
	if b.Stack == "" && m.saysTypeScript && b.Kind != blueprint.KindWebApp {
		b.Stack = blueprint.Node
	}
	b.Stack = cmp.Or(b.Stack, blueprint.Python)
	if m.title == "" || m.isTitleMadeUp {
		b.Title = strings.TrimSuffix(b.Title, " API") + map[bool]string{true: " API"}[b.Kind == blueprint.KindService && strings.HasSuffix(b.Title, " API")]
	}
	for _, c := range m.clauses {
		for i, need := range c.needs {
			switch {
			case need.Kind == needProject:
				c.needs[i].Kind = kindNeeds[b.Kind]
			case need.Kind == blueprint.NeedCORS && b.Origins == nil:
				b.Origins = []string{"*"}
				m.assume("Pages from any origin may call the service, unless CORS_ORIGINS names some.")
			case need.Kind == blueprint.NeedDocker:
				m.assume("The Dockerfile is written, but no image is built from it here.")
			}
		}
	}
}

// isTechnology reports whether the provable phrase here is one, if it is also an ordinary word such as "go". It is so
// beside another technology or a word for a project, and after "in" or "using".
func (p *parser) isTechnology() bool {
	if !is("stack word", p.Peek(0)) || p.Span("provable") > 1 {
		return true
	}
	technical := func(word string) bool {
		return is("provable", word) && !is("field", word) || is("service", word) || is("app", word) || is("cli", word)
	}
	before, after := p.Peek(-1), p.Peek(1)
	joins := func(word string) bool { return word == "and" || word == "," || word == "/" }
	switch {
	case technical(after) || after == "command" || joins(after) && technical(p.Peek(2)) && before != "to" && !is("field", p.Peek(-2)):
		return true
	case before == "," && (p.Token(1).EndsLine || is("courtesy", after) || after == "please"):
		return true
	case joins(before):
		return technical(p.Peek(-2))
	}
	return slices.Contains([]string{"in", "using", "use", "with", "on", "(", ":", stop}, before) && p.Ahead(func() bool {
		p.Pos++
		return p.atBoundary() && (p.Peek(-1) == "express" && p.At("and") && is("filler", p.Peek(1)) || before != "with" && before != "(" && before != ":" || p.At(stop, ")", "for", "to", "with") || p.At(":") && technical(p.Peek(-3)))
	})
}

var origin = regexp.MustCompile(`(?i)^(https?://)?(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?`)

// origins accepts "CORS for http://localhost:3000".
func (p *parser) origins() bool {
	var named []string
	if needs, _ := p.Value("provable"); needs != string(blueprint.NeedCORS) {
		return false
	}
	p.Accept("copula")
	p.Skip("provable noun")
	p.Word("allowed", "allowing")
	p.Word("requests")
	return p.Word("for", "from", "to") && p.List(func() bool {
		if p.Done() {
			return false
		}
		match := origin.FindStringSubmatch(p.Text[p.Token(0).Start:])
		if match == nil {
			return false
		}
		for end := p.Token(0).Start + len(match[0]); p.Token(0).Start < end && !p.Done(); {
			p.Pos++
		}
		scheme := map[bool]string{true: "http://", false: "https://"}[strings.EqualFold(match[2], "localhost")]
		named = append(named, strings.ToLower(cmp.Or(match[1], scheme)+match[2]+match[4]))
		return true
	}) && p.do(phaseWishes, func(m *model) error {
		m.service.Origins = append(m.service.Origins, named...)
		m.need(blueprint.Need{Kind: blueprint.NeedCORS})
		return nil
	})
}

// without accepts a part of a project that is not wanted.
func (p *parser) without() bool {
	needs := longestProvable(p)
	switch {
	case needs == string(blueprint.NeedDocker):
		p.Accept("provable")
		return p.do(phaseWishes, func(m *model) error { m.service.NoDockerfile = true; return nil })
	case p.Accept("database"):
		return p.do(phaseWishes, func(m *model) error {
			if len(m.entities) > 0 && (m.kind != blueprint.KindCLI || m.storage == blueprint.SQLite) {
				return errors.New("a service keeps its records in SQLite")
			}
			return nil
		})
	case p.Accept("front end"):
		return p.do(phaseWishes, func(m *model) error {
			if m.kind == blueprint.KindWebApp && needs != "" {
				return errors.New("a web app's pages are React, TypeScript and Vite")
			}
			return nil
		})
	}
	return false
}

func longestProvable(p *parser) (needs string) {
	p.Ahead(func() bool { needs, _ = p.Value("provable"); return true })
	return needs
}
