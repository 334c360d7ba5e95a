package goal

import (
	"regexp"

	"forge/synth/internal/prose"
)

// This file reads the many ways to say "build what the supplied spec describes".

var specFileName = regexp.MustCompile(`(?i)^([./\w-]{0,200}\w\.(ya?ml|sql)|[./\w-]{0,200}(api|swagger|spec|schema)[\w-]{0,50}\.json)\b`)

// specTalk rewrites "described in the attached openapi.yaml" as a clause of its own, "this schema". The words around it
// must still be understood.
func (p *parser) specTalk() ([]prose.Token, bool) {
	from, end, isSure := p.Pos, p.Pos, false
	for range lookahead {
		sureness, found := "sure", p.specFile()
		if !found {
			sureness, found = p.Value("spec talk")
		}
		if !found && (!isSure || p.Peek(1) != "please" || !p.Word(",")) {
			break
		}
		if isSure = isSure || sureness != ""; !is("function", p.Peek(-1)) || p.Peek(-1) == "into" || p.Peek(-1) == "it" {
			end = p.Pos
		}
	}
	if p.Pos = end; !isSure || end == from {
		return nil, false
	}
	if is("hands out", p.Peek(from-end-1)) {
		return p.Tokens[from:end], true
	}
	return p.spelled(from, ",", "this", "schema", ",")
}

// specFile accepts the name of a spec's file, which is then no place to keep records.
func (p *parser) specFile() bool {
	start := p.Token(0).Start
	name := specFileName.FindString(p.Text[start:])
	if name == "" || p.At(stop) {
		return false
	}
	for !p.Done() && p.Token(0).Start < start+len(name) {
		p.Pos++
	}
	delete(p.files, start)
	return true
}
