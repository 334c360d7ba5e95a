package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// background accepts an opening sentence that tells where the input comes from and asks for nothing: "My bank gives
// me a CSV every month". It must name the input, and may hold no word that could be a wish or a warning.
func (p *parser) background() bool {
	m, start := &p.Memory, p.Pos
	if p.Peek(-1) != prose.Stop && (p.Peek(-1) != "and" && p.Peek(-1) != ":" || len(p.clauses) > 0) || p.doesSomething() {
		return false
	}
	if p.Try(p.introduction) {
		return true
	}
	if !p.narrator() {
		return false
	}
	// What follows a comma or an "and" could be a wish, unless it goes on with the tale.
	ends := func() bool {
		return p.At(prose.Stop, ":", "so") || p.Ahead(func() bool {
			return p.Separator() && (p.Ahead(p.consumer) || !p.Sees("topic", "file kind", "clutter", "habit") && !p.Ahead(p.narrator))
		})
	}
	isAbout := false
	for p.Pos = start; !ends(); {
		var folder string
		switch {
		case p.ofFiles && p.Try(func() bool { return p.folder(&folder, true) && p.looksIn(folder) }), p.ofFiles && p.Accept("clutter"),
			!p.ofFiles && (p.Try(p.source) || isAbout && p.Sees("has") && p.Try(p.layout)):
			isAbout = true
		case p.Accept("doublet"), p.Try(p.remark):
		case p.Sees("caveat", "request") || !p.ofFiles && p.Sees("format") || p.atLiteral() || p.Pos-start > prose.Lookahead/2:
			return false
		default:
			p.Pos++
		}
	}
	// "Them" may then mean all the folder's files, but only if the sentence singled out none.
	m.hasFiles = p.ofFiles && m.isAnchored && lexicon().Is("clutter", p.Peek(-1))
	return isAbout && p.assume("“"+p.unmask(p.Source(start, p.Pos))+"” only describes the input.")
}

// introduction accepts "I'm a teacher" and "I am new to Python".
func (p *parser) introduction() bool {
	if !p.Accept("introduction") {
		return false
	}
	for n := 0; !p.AtPause() && !p.At("so"); n++ {
		if n > 4 || p.Sees("request", "caveat", "where", "unbuildable") || p.atLiteral() {
			return false
		}
		p.Pos++
	}
	return true
}

// narrator accepts the subject and the verb of such a sentence.
func (p *parser) narrator() bool {
	p.maybe(func() bool { return p.Accept("habit") && p.maybe(func() bool { return p.Word(",") }) })
	if p.Word("i", "we") {
		return p.skip("habit") && p.Accept("narration")
	}
	if p.Try(p.thirdPerson) {
		return true
	}
	if !p.Word("my", "our") {
		return p.Accept("complaint")
	}
	for range 3 {
		if p.Pos++; p.Accept("narration of others") {
			return true
		}
	}
	return false
}

// purpose accepts what the user will do with the result: "so I can open it in Excel".
func (p *parser) purpose() bool {
	if p.Accept("motive") {
		return true
	}
	if !p.Accept("purpose") {
		return false
	}
	for n := 0; !p.AtPause(); n++ {
		if p.Accept("with someone") {
			p.Accept("someone")
			return p.AtPause()
		}
		if p.Sees("request", "where", "unless") || p.At("in") && p.Peek(1) == "place" || n > 6 {
			return false
		}
		p.Pos++
	}
	return true
}

// promise is a clause that adds nothing to the script, but holds only if the rest makes a script of some sort.
type promise struct {
	sort   string
	clause int
}

func (p *parser) promises(sort string) bool {
	p.Memory.promised = append(p.Memory.promised, promise{sort, len(p.clauses)})
	return p.need(blueprint.NeedSource) && p.need(blueprint.NeedSink)
}

// granted accepts what every script of some sort does: "use the keys as the header".
func (p *parser) granted() bool {
	var sort string
	return p.any(func() bool { return p.into(&sort, "granted") }, func() bool { return p.skip("wish lead") && p.into(&sort, "granted") }) && p.promises(sort)
}

// intent accepts a verb that other clauses must spell out: "clean up the CSV".
func (p *parser) intent() bool {
	var sort, folder string
	if !p.into(&sort, "intent") {
		return false
	}
	if p.ofFiles {
		return sort == "cleaning" && p.folder(&folder, true) && p.looksIn(folder) && p.promises("action")
	}
	return p.plainObject() && p.promises(sort)
}

// isOfSort reports whether a script keeps a promise.
func isOfSort(script *blueprint.Script, sort string) bool {
	has := func(test func(blueprint.StepKind) bool) bool {
		return slices.ContainsFunc(script.Steps, func(s step) bool { return test(s.Kind) })
	}
	source, sink := string(script.Source.Medium), string(script.Sink.Medium)
	switch sort {
	case "cleaning":
		return has(func(kind blueprint.StepKind) bool { return places[kind] <= thins || places[kind] >= shapes })
	case "summary":
		return has(func(kind blueprint.StepKind) bool { return places[kind] == groups })
	case "duplicates":
		return has(func(kind blueprint.StepKind) bool { return places[kind] == thins || kind == blueprint.StepSpares })
	case "fewer columns":
		return has(func(kind blueprint.StepKind) bool { return places[kind] == shapes })
	case "harmless":
		return !script.Sink.Medium.Destroys()
	case "analysis":
		return len(script.Steps) > 0
	case "same order":
		return !has(func(kind blueprint.StepKind) bool { return kind == blueprint.StepSort })
	case "statistics":
		return has(func(kind blueprint.StepKind) bool { return kind == blueprint.StepDescribe })
	}
	return map[string]bool{
		"rows": script.Source.Medium.IsData(), "several": script.Source.IsSeveral(), "action": script.Sink.Medium.Acts(),
		"csv": strings.HasSuffix(source, "sv") || strings.HasSuffix(sink, "sv"), "csv output": sink == "csv", "csv input": strings.HasSuffix(source, "sv"),
		"json input": strings.HasPrefix(source, "json"), "json output": sink == "json", "rename": script.Sink.Medium == blueprint.ToRename, "zip": script.Sink.Medium == blueprint.ToZip,
		"transfer": script.Sink.Medium == blueprint.ToCopy || script.Sink.Medium == blueprint.ToMove,
	}[sort]
}

// keepPromises makes unmet each promise that the script does not keep.
func (p *parser) keepPromises(script *blueprint.Script) {
	for _, promised := range p.Memory.promised {
		if !isOfSort(script, promised.sort) {
			p.clauses[promised.clause].fault = "the rest of the goal does not say how, or does not fit this"
		}
	}
}

// tally accepts "tell me how many rows were removed". A script that acts on files always says so.
func (p *parser) tally() bool {
	if !p.skip("show", "compute", "tally lead", "determiner") || !p.Accept("count") {
		return false
	}
	p.Skip("duplicate", "row", "files", "topic", "tally link")
	if !p.Accept("outcome") {
		return false
	}
	p.maybe(func() bool {
		return p.Word("and", "vs", "/") && p.skip("count", "row", "tally link") && p.Accept("outcome")
	})
	if p.ofFiles {
		return p.promises("action")
	}
	p.Memory.sink.Counts = true
	return p.need(blueprint.NeedSink)
}

// showing accepts a verb such as "tell me", whose object is the next clause.
func (p *parser) showing() bool {
	return p.Accept("question") && !p.AtPause() && !p.At("rid")
}
