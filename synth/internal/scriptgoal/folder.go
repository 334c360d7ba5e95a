package scriptgoal

import (
	"path"
	"strings"

	"forge/synth/internal/blueprint"
)

// folder accepts one, and stores its path if the goal names it.
func (p *parser) folder(name *string, isSource bool) bool {
	*name = ""
	if p.into(name, "this folder") {
		return true
	}
	isMine := p.At("my")
	p.Skip("one", "determiner", "given", "folder adjective")
	isPath := func(l literal) bool {
		return hasText(l) && !strings.Contains(l.text, "*") && !strings.Contains(l.text, "YYYY") && (path.Ext(l.text) == "" || strings.HasSuffix(l.text, "/")) &&
			(l.isQuoted || strings.ContainsAny(l.text, `/\`))
	}
	named := func() (found bool) {
		if *name, found = p.literal(isPath); !found && p.atFolderName() {
			*name, found = p.typedWord(), true
		}
		return found
	}
	switch isLiteral := p.atLiteral(); {
	case p.Accept("folder"):
		p.Word("folder", "directory")
		p.maybe(func() bool { return (p.Accept("called") || p.atLiteral()) && named() })
		p.Accept("given after")
		return true
	case !named():
		return false
	case isLiteral:
		p.Accept("folder")
		return true
	}
	isFolder := p.Accept("folder")
	home, isHome := lexicon().Lookup("home folder", strings.ToLower(*name))
	if isHome && (isSource || isMine || strings.HasPrefix(strings.Join(p.Memory.source.Paths, ""), "~/") && *name == home || home == "Desktop" || home == "Downloads") {
		*name = "~/" + home
	}
	// "photos" alone are files, unless they are a place.
	isPlace := lexicon().Is("in", p.Peek(-2)) || lexicon().Is("to", p.Peek(-2)) || lexicon().Is("in", p.Peek(-3)) && isMine
	isProper := isPlace && p.AtPause() && *name != strings.ToLower(*name) && *name != strings.ToUpper(*name) && !lexicon().Is("extension", p.Peek(-1))
	return isFolder || isProper || isHome && (isPlace || home == "Desktop" || home == "Downloads") || isPlace && lexicon().Is("folder name", p.Peek(-1))
}

// atFolderName is false for an adjective that asks for something, as in "a dated folder".
func (p *parser) atFolderName() bool {
	isAdjective := !lexicon().Is("called", p.Peek(-1)) && (participle.MatchString(p.Peek(0)) || p.Sees("judgement", "folder wish"))
	return (p.atOpenWord() && !isAdjective || p.Sees("folder name")) && !p.Sees("folder", "files")
}

func (p *parser) looksIn(folder string) bool {
	m := &p.Memory
	m.isAnchored = true
	if folder != "" && len(m.source.Paths) == 0 {
		m.source.Paths = []string{folder}
	}
	return (folder == "" || m.source.Paths[0] == folder) && p.need(blueprint.NeedSource)
}

// place accepts the folder to look in.
func (p *parser) place() bool {
	var folder string
	if !p.Accept("in") || p.Sees("elsewhere") || !p.folder(&folder, true) {
		return false
	}
	if p.Peek(-1) == "tree" {
		p.Memory.source.Recursive, p.Memory.depthIsSaid = true, true
	}
	return p.looksIn(folder)
}

func (p *parser) depth() bool {
	var depth string
	isFound := p.into(&depth, "depth")
	p.Memory.source.Recursive, p.Memory.depthIsSaid = depth == "deep", true
	return isFound && p.need(blueprint.NeedSource)
}
