package scriptgoal

import (
	"cmp"
	"path"
	"strings"

	"forge/synth/internal/blueprint"
)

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
	start := p.Pos
	isStored := p.Accept("store")
	hasLead := p.Accept("into") || p.Word("in") && (isStored || p.Sees("elsewhere") || m.backsUp && len(m.source.Paths) > 0) || p.At("somewhere", "elsewhere")
	if !hasLead {
		return false
	}
	m.sink.Flat = m.sink.Flat || p.Sees("one")
	if !p.Try(func() bool { return p.folder(&folder, false) }) && !p.Accept("elsewhere") {
		return false
	}
	// To archive files in a folder is to move them there.
	if m.sink.Medium == blueprint.ToZip && m.sink.Path == "" && says("put away", p.Words(0, start)) && !says("packing", p.Words(0, len(p.Tokens))) {
		m.sink.Medium = blueprint.ToMove
		p.assume("To archive a file in a folder is to move it there.")
	}
	if m.sink.Medium.Archives() {
		m.sink.Flat, m.sink.Path = false, path.Join(folder, cmp.Or(m.sink.Path, "backup."+string(m.sink.Medium)))
		return p.need(blueprint.NeedSink)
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
	format, name, hasNoun := p.archiveNoun()
	if !hasNoun || p.Sees("folder", "files") || !hasLead && (m.hasFiles && !m.backsUp && !lexicon().Is("pronoun", p.Peek(1)) || !p.At("of", "from", "with", "containing", "backup")) {
		return false
	}
	if format == "" && p.Peek(-1) == "backup" && (m.sink.Medium == blueprint.ToCopy || m.sink.Medium == blueprint.ToMove) {
		return false // "copy them to backup" names a folder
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
	return settle(&m.sink.Medium, blueprint.Medium(format)) && settle(&m.sink.Path, name) && p.need(blueprint.NeedSink)
}

// archiveNoun accepts "a zip file called old.zip", or any part of that.
func (p *parser) archiveNoun() (format, name string, hasNoun bool) {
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
	isNamed := func() bool {
		text, found := p.literal(isArchive)
		return found && settle(&name, text)
	}
	hasNoun = p.Try(isNamed) || p.into(&format, "archive")
	hasNoun = p.Accept("archive noun") || hasNoun
	p.maybe(func() bool { return p.skip("called") && isNamed() })
	if strings.HasPrefix(name, ".") && !strings.Contains(name, "/") || strings.EqualFold(name, format) {
		name = ""
	}
	return format, name, hasNoun
}
