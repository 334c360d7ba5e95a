package scriptgoal

import (
	"forge/synth/internal/blueprint"
)

// action accepts a verb and the files that it works on.
func (p *parser) action() bool {
	var verb string
	m := &p.Memory
	if p.Sees("keep one", "by content", "originals stay") {
		return p.manner()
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
	p.Word("which")
	p.maybe(p.depth)
	isOnly := p.Sees("only")
	hasObject := p.Try(p.files)
	if hadChosen && len(m.steps) > steps && !isOnly {
		return false
	}
	return (hasObject || p.AtPause() && verb != "list" || verb == "backup" || p.Sees("to", "by") && verb != "list") && p.need(blueprint.NeedSink)
}

// manner accepts how an action is done: "keeping one copy", "by content", "preserving the folder structure".
func (p *parser) manner() bool {
	m, start := &p.Memory, p.Pos
	if p.Accept("keep one") {
		return p.has(blueprint.StepTwins) && m.sink.Medium.Acts() && p.need(blueprint.NeedSink)
	}
	if p.Accept("by content") {
		if m.hasFiles && !p.has(blueprint.StepTwins) && says("alike", p.Words(start, p.Pos)) {
			return p.add(step{Kind: blueprint.StepTwins})
		}
		return p.has(blueprint.StepTwins) && p.need(blueprint.NeedSink)
	}
	if p.Accept("originals stay") {
		if says("structure", p.Words(start, p.Pos)) {
			m.source.Recursive, m.depthIsSaid = true, true
		}
		return !m.sink.Flat && !m.sink.Medium.Destroys() && (m.sink.Medium != "" || m.backsUp) && p.need(blueprint.NeedSink)
	}
	return false
}

// passive accepts a verb that follows its files: "should be deleted".
func (p *parser) passive() bool {
	var verb string
	isLed := lexicon().Is("passive lead", p.Peek(-1))
	return p.Memory.hasFiles && !p.Memory.lists && p.into(&verb, "passive action") && (isLed && p.AtPause() || p.Sees("into", "edit lead")) &&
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
