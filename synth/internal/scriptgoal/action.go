package scriptgoal

import (
	"path"
	"strings"

	"forge/synth/internal/blueprint"
)

// action accepts a verb and the files that it works on.
func (p *parser) action() bool {
	var verb string
	m, start := &p.Memory, p.Pos
	if p.Accept("keep one") {
		return p.has(blueprint.StepTwins) && m.sink.Medium.Acts() && p.need(blueprint.NeedSink)
	}
	if p.Accept("by content") {
		return p.has(blueprint.StepTwins) && p.need(blueprint.NeedSink)
	}
	if p.Accept("originals stay") {
		if says("structure", p.Words(start, p.Pos)) {
			m.source.Recursive, m.depthIsSaid = true, true
		}
		return !m.sink.Flat && !m.sink.Medium.Destroys() && (m.sink.Medium != "" || m.backsUp) && p.need(blueprint.NeedSink)
	}
	if p.Span("action") < p.Span("organize") || !p.into(&verb, "action") {
		return false
	}
	// A second verb must be about the files that the first chose.
	hadChosen := m.sink.Medium.Acts() && m.hasFiles && verb != string(m.sink.Medium) || p.has(blueprint.StepKeep)
	switch verb {
	case "list":
		m.lists = true
	case "scan":
	case "backup":
		m.backsUp = true
	default:
		if !settle(&m.sink.Medium, blueprint.Medium(verb)) {
			return false
		}
	}
	steps := len(m.steps)
	p.maybe(p.depth)
	isOnly := p.Sees("only")
	hasObject := p.Try(p.files)
	if hadChosen && len(m.steps) > steps && !isOnly {
		return false
	}
	return (hasObject || p.AtPause() && verb != "list" || verb == "backup" || p.Sees("to", "by") && verb != "list") && p.need(blueprint.NeedSink)
}

// passive accepts a verb that follows its files: "should be deleted".
func (p *parser) passive() bool {
	var verb string
	return p.Memory.hasFiles && lexicon().Is("passive lead", p.Peek(-1)) && p.into(&verb, "passive action") &&
		settle(&p.Memory.sink.Medium, blueprint.Medium(verb)) && p.need(blueprint.NeedSink)
}

// flattening accepts words that take files out of their subfolders.
func (p *parser) flattening() bool {
	m := &p.Memory
	isVerb := p.Accept("flatten folder")
	if isVerb {
		p.maybe(p.wholeFolder)
	} else if !p.Accept("to the top") {
		return false
	}
	m.sink.Flat, m.source.Recursive, m.depthIsSaid = true, true, true
	return (m.isAnchored || !isVerb) && m.sink.Folders == "" && (isVerb || m.sink.Medium == blueprint.ToMove) && p.moves() && p.need(blueprint.NeedSink)
}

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
	if isHome && (isSource || isMine || home == "Desktop" || home == "Downloads") {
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

// destination accepts the folder or the archive that gets the files.
func (p *parser) destination() bool {
	m := &p.Memory
	if p.into(&m.sink.Stamp, "dated archive") {
		return (m.sink.Medium.Archives() || m.backsUp && settle(&m.sink.Medium, blueprint.ToZip)) && p.need(blueprint.NeedSink)
	}
	if p.Try(p.archive) {
		return true
	}
	var folder string
	if !p.Accept("into") && !(p.Word("in") && (p.Sees("elsewhere") || m.backsUp && len(m.source.Paths) > 0)) && !p.At("somewhere", "elsewhere") {
		return false
	}
	m.sink.Flat = m.sink.Flat || p.Sees("one")
	if !p.Try(func() bool { return p.folder(&folder, false) }) && !p.Accept("elsewhere") {
		return false
	}
	// To archive files in a folder is to move them there.
	if m.sink.Medium == blueprint.ToZip && m.sink.Path == "" && says("put away", p.Words(0, p.Pos)) && !says("archive", p.Words(0, len(p.Tokens))) {
		m.sink.Medium = blueprint.ToMove
		p.assume("To archive a file in a folder is to move it there.")
	}
	if m.backsUp && m.sink.Medium == "" {
		m.sink.Medium = blueprint.ToCopy
	}
	return (m.sink.Medium == blueprint.ToCopy || m.sink.Medium == blueprint.ToMove) && settle(&m.sink.Path, folder) && p.need(blueprint.NeedSink)
}

func (p *parser) archive() bool {
	m := &p.Memory
	hasLead := p.Try(func() bool { return p.skip("store") && p.Accept("to", "called") }) || p.Word("in") && m.sink.Medium != blueprint.ToDelete
	p.Skip("one", "determiner", "plain")
	p.into(&m.sink.Stamp, "dated adjective")
	var format string
	isArchive := func(l literal) bool {
		name := strings.ToLower(l.text)
		for suffix, medium := range map[string]blueprint.Medium{".zip": blueprint.ToZip, ".tar.gz": blueprint.ToTar, ".tgz": blueprint.ToTar} {
			if strings.HasSuffix(name, suffix) || name == suffix[1:] {
				format = string(medium)
				return !strings.ContainsAny(name, "*{<") && !strings.Contains(name, "yy")
			}
		}
		return false
	}
	name := ""
	isNamed := func() bool {
		text, found := p.literal(isArchive)
		return found && settle(&name, text)
	}
	hasNoun := p.Try(isNamed) || p.into(&format, "archive")
	hasNoun = p.Accept("archive noun") || hasNoun
	p.maybe(func() bool { return p.skip("called") && isNamed() })
	if !hasNoun || p.Sees("folder", "files") || !hasLead && (m.hasFiles && !m.backsUp && !lexicon().Is("pronoun", p.Peek(1)) || !p.At("of", "from", "with", "containing", "backup")) {
		return false
	}
	if !hasLead {
		p.Word("backup")
		p.Word("of", "from", "with", "containing")
		if !p.files() {
			return false
		}
	}
	// "compress" and "copy" leave the format open. "move" would lose the originals.
	if m.sink.Medium == blueprint.ToCopy || m.sink.Medium == blueprint.ToZip && format != "" {
		m.sink.Medium = ""
	}
	if format == "" && !m.sink.Medium.Archives() {
		format = string(blueprint.ToZip)
	}
	if strings.HasPrefix(name, ".") && !strings.Contains(name, "/") || strings.EqualFold(name, format) {
		name = ""
	}
	return settle(&m.sink.Medium, blueprint.Medium(format)) && settle(&m.sink.Path, name) && p.need(blueprint.NeedSink)
}

// organizing accepts "sort the files into folders by month".
func (p *parser) organizing() bool {
	m := &p.Memory
	if !p.ofFiles {
		return false
	}
	isVerb := p.Accept("organize")
	isLoose := !isVerb && p.Word("sort", "sorts", "group", "groups", "put", "puts", "sorted", "grouped", "sorting", "grouping", "putting", "separate", "separates", "split", "file")
	if isVerb || isLoose {
		p.maybe(p.files)
	}
	var key string
	if p.Try(p.kindFolders) {
		return p.moves() && settle(&m.sink.Folders, "kind") && p.need(blueprint.NeedSink)
	}
	hasFolders := p.Try(func() bool {
		return p.Accept("into", "in") && (p.Sees("folders") || p.skip("determiner")) && p.into(&key, "folders")
	})
	keyed := func() bool { return p.Accept("folders by") && p.skip("owner") && p.into(&key, "folder key") }
	if key != "" {
		p.maybe(func() bool { return p.Accept("folders by") && p.skip("owner") && p.Accept("date of change") })
	} else if !p.Try(keyed) {
		return isVerb && !hasFolders && p.moves() && p.need(blueprint.NeedSink)
	}
	hasFolders = p.Try(func() bool {
		return p.Accept("into", "in") && (p.Sees("folders") || p.skip("determiner")) && p.Accept("folders")
	}) || hasFolders
	p.maybe(func() bool {
		return key != "extension" && p.Accept("folders by", "of text") && p.skip("owner") && p.Accept("date of change")
	})
	isMoving := m.sink.Medium == blueprint.ToMove || m.sink.Medium == blueprint.ToCopy
	if !isVerb && !hasFolders && !isMoving && (!isLoose || m.lists || key != "extension" || says("counting", p.Words(0, min(len(p.Tokens), p.Pos+20)))) {
		return false
	}
	return p.moves() && settle(&m.sink.Folders, key) && p.need(blueprint.NeedSink)
}

// kindFolders accepts "into folders like Images and Documents", and "into their own folders" after several kinds.
func (p *parser) kindFolders() bool {
	if !p.Accept("into", "in") {
		return false
	}
	if !p.Sees("folders") {
		p.Skip("determiner")
	}
	hasFolders := p.Accept("folders")
	if hasFolders && (p.Peek(-2) == "own" || p.Peek(-2) == "separate") && p.has(blueprint.StepKeep) && !p.Sees("folders by") {
		return says("file kind", p.Words(0, p.Pos))
	}
	p.Skip("by kind")
	isBracketed := p.Word("(", ":")
	p.Skip("such as")
	start := p.Pos
	isListed := p.List(func() bool { return p.Accept("kind folder") }) && p.Pos > start+2
	p.listEnd()
	p.maybe(func() bool { return isBracketed && p.Word(")") })
	return isListed && (p.Accept("folders") || hasFolders) && p.skip("by kind") && p.assume("The folders are Images, Videos, Audio, Documents, Archives and Other.")
}

func (p *parser) moves() bool {
	if p.Memory.backsUp {
		settle(&p.Memory.sink.Medium, blueprint.ToCopy)
	}
	return p.Memory.sink.Medium == blueprint.ToCopy || settle(&p.Memory.sink.Medium, blueprint.ToMove)
}
