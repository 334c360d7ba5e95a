package scriptgoal

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
)

//go:embed signs.txt
var signsText string

// signs gives the kind of each word that hints at what a goal is for. It is apart from the lexicon, which takes longer
// to load than a glance may.
var signs = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for line := range strings.Lines(signsText) {
		if kind, words, found := strings.Cut(line, ":"); found && line[0] != '#' {
			for word := range strings.FieldsSeq(words) {
				kinds[word] = kind
			}
		}
	}
	return kinds
})

// glance is what the bare words of a goal show, before it is parsed.
type glance struct{ namesScript, namesData, namesOther, opensAsOther bool }

func glanceAt(text string) (g glance) {
	position := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch signs()[word] {
		case "script":
			g.namesScript = true
		case "data":
			g.namesData = true
		case "other":
			g.namesOther = true
		case "product":
			g.namesOther, g.opensAsOther = true, g.opensAsOther || !g.namesData && !g.namesScript && position < 8
		case "origin":
			position = 8 // "our API dumps JSON" tells of a source
		}
		position++
	}
	return g
}

func (g glance) rulesOutScript() bool {
	return !g.namesScript && (g.opensAsOther || g.namesOther && !g.namesData)
}

// isHopeless reports whether the clause just given up shows that the goal is for no script, whatever follows.
func (p *parser) isHopeless() bool {
	if p.glance.namesScript || p.Memory.isAnchored {
		return false
	}
	return !p.glance.namesData || says("other kind", p.clauses[len(p.clauses)-1].words)
}
