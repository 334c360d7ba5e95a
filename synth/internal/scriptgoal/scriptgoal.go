// Package scriptgoal reads a goal for a script into a blueprint and a list of claims, with no model.
//
// The text is read twice, as a goal about the rows of a data file and as one about the files of a folder, and the
// reading that leaves less unmet wins. All the words that the parser knows are in the vocabulary folder.
package scriptgoal

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/brief"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

var lexicon = brief.Value(func() *prose.Lexicon { return prose.NewLexicon(vocabularyFiles) })

// Read accounts for every word of a request for a script, and gives no claims for any other. The blueprint that it
// returns is valid, or nil.
func Read(in blueprint.Request) blueprint.Reading {
	if in.Spec != nil {
		return blueprint.Reading{}
	}
	typed := strings.Join(append([]string{in.Goal}, in.Requirements...), "\n.\n")
	seen := glanceAt(typed)
	if seen.rulesOutScript() {
		return blueprint.Reading{}
	}
	text, literals := mask(typed)
	cursor := prose.NewCursor[memory](lexicon(), text)
	respell(cursor.Tokens)
	cursor.Tokens = withoutColons(withoutNumbers(cursor.Tokens))
	p, files := parse(cursor, literals, seen, false), parse(cursor, literals, seen, true)
	if files.Memory.isAnchored && (files.unmetLength() <= p.unmetLength() || !p.Memory.isAnchored && p.unmetLength() > 0) {
		p = files
	}
	p.summarize()
	if !p.isForScript() {
		return blueprint.Reading{}
	}
	script := p.script()
	if refusal := p.refusal(script, in.Stack); refusal != "" {
		return blueprint.Reading{Claims: p.claims(refusal)}
	}
	return blueprint.Reading{
		Blueprint:   &blueprint.Blueprint{Title: title(script), Kind: blueprint.KindScript, Stack: blueprint.Python, Entities: []blueprint.Entity{}, Script: script},
		Claims:      p.claims(""),
		Assumptions: p.assumptions(script),
	}
}

func (p *parser) unmetLength() (length int) {
	for _, c := range p.clauses {
		if c.fault != "" {
			length += len(c.text)
		}
	}
	return length
}

// unmetSays reports whether a clause that was not understood has a phrase of the class.
func (p *parser) unmetSays(class prose.Class) bool {
	return slices.ContainsFunc(p.clauses, func(c *clause) bool { return c.fault != "" && says(class, c.words) })
}

func says(class prose.Class, words []string) bool {
	_, found := lexicon().LookupWithin(class, words)
	return found
}

func (p *parser) isForScript() bool {
	isScript := says("surely script", p.Words(0, len(p.Tokens)))
	if isScript && p.Memory.isAnchored {
		return true
	}
	// Figures, or columns, need no word for the data to show that they are a script's.
	if !p.Memory.isAnchored && p.unmetLength() == 0 && len(p.Memory.steps) > 0 {
		return isScript || p.has(blueprint.StepKeep) || p.has(blueprint.StepDiscard) || p.has(blueprint.StepGroup) || p.has(blueprint.StepDescribe) || says("of columns", p.Words(0, len(p.Tokens)))
	}
	return p.Memory.isAnchored && !p.unmetSays("other kind") && (p.unmetLength() == 0 || p.doesSomething())
}

func (p *parser) doesSomething() bool {
	m := p.Memory
	return len(m.steps) > 0 || m.isReworked || m.source.Merges || m.lists || m.backsUp || m.sink.Medium.Acts() ||
		m.sink.Medium != "" && m.source.Medium != "" && m.sink.Medium != m.source.Medium
}

// refusal says why nothing is built, or is empty.
func (p *parser) refusal(script *blueprint.Script, stack string) string {
	isPartial := p.unmetLength() > 0
	switch {
	case stack != "" && stack != blueprint.Python, p.unmetSays("language"):
		return "scripts are built only in Python"
	case !p.doesSomething():
		return "nothing that the script should do was understood"
	case isPartial && script.Sink.Medium.Destroys():
		return "a script that " + string(script.Sink.Medium) + "s files is built only if the whole goal is understood, lest it act on too many"
	case isPartial && (p.Memory.source.Medium == "" || p.ofFiles && !p.Memory.lists && !script.Sink.Medium.Acts()):
		return "what the script reads, or what it does with it, was not understood"
	}
	if err := script.Validate(); err != nil {
		return err.Error()
	}
	return ""
}

// claims gives one for each clause that asks for something. With a refusal, all are unmet.
func (p *parser) claims(refusal string) (claims []blueprint.Claim) {
	for _, c := range p.clauses {
		if unmet := cmp.Or(c.fault, refusal); unmet != "" {
			claims = append(claims, blueprint.Claim{Text: c.text, Unmet: unmet})
		} else {
			claims = append(claims, blueprint.Claim{Text: c.text, Needs: c.needs})
		}
	}
	if refusal != "" && len(claims) > 0 && !slices.ContainsFunc(claims, func(c blueprint.Claim) bool { return c.Unmet == refusal }) {
		claims[0].Unmet += "; " + refusal
	}
	return claims
}

func title(script *blueprint.Script) string {
	name := func(medium blueprint.Medium) string {
		text, _ := lexicon().Lookup("title", strings.TrimSuffix(string(medium), ".gz"))
		return text
	}
	switch source, sink := script.Source.Medium, script.Sink.Medium; {
	case sink.Acts():
		return name(sink)
	case source == blueprint.FromFolder || sink == blueprint.AsTable:
		return name(source) + " report"
	case source == sink:
		return name(source) + " pipeline"
	default:
		return name(source) + " to " + name(sink)
	}
}
