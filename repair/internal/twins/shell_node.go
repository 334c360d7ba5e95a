package twins

import (
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var (
	withoutShell = map[string]string{"child_process.exec": "execFile", "child_process.execSync": "execFileSync"}
	spawners     = text.Words(`child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync`)
)

func (s source) nodeShell(call syntax.Call) *shellCall {
	if len(call.Arguments()) == 0 {
		return nil
	}
	k := &shellCall{line: call.Arguments()[0]}
	program := func(words []string) string { return words[0] + ", [" + strings.Join(words[1:], ", ") + "]" }
	switch list, shell := call.Argument(1, ""), call.Argument(-1, "shell"); {
	case call.Name == "shelljs.exec", withoutShell[call.Name] != "" && shell != nil:
	case withoutShell[call.Name] != "":
		k.direct = func(f *sweep.Finding, words []string) {
			f.Edits = append(f.Edits, rewrite.Replace(k.line, program(words)))
			s.callWithoutShell(f, call)
		}
		k.scripted = func(f *sweep.Finding, values []string) {
			sh := pieces.Quoted(s.File, "sh")
			f.Edits = append(f.Edits, rewrite.Insert(k.line.Start, sh+", ["+pieces.Quoted(s.File, "-c")+", "),
				rewrite.Insert(k.line.End(), ", "+sh+", "+strings.Join(values, ", ")+"]"))
			s.callWithoutShell(f, call)
		}
	case !spawners[call.Name]:
		return nil
	case shell.Is("true") && !list.Is("object"):
		k.line = call.Child("arguments") // a shell joins them all
		if s.isHarmless(call.Arguments()[0]) && s.isHarmless(list) {
			k.line = call.Arguments()[0]
		}
	case shell.Is("true"):
		k.direct = func(f *sweep.Finding, words []string) {
			f.Edits = append(f.Edits, rewrite.Replace(k.line, program(words)), rewrite.Replace(shell, "false"))
		}
	default:
		at, isPlain := scriptAt(append(call.Arguments()[:1:1], list.Parts()...))
		if at < 0 || !list.Is("array") {
			return nil
		} else if k.line = list.At(at - 1); isPlain {
			k.direct = func(f *sweep.Finding, words []string) {
				f.Edits = append(f.Edits, rewrite.Edit{Start: call.Arguments()[0].Start, End: list.End(), Text: program(words)})
			}
		}
	}
	return k
}

// callWithoutShell turns a call of exec into one of execFile, by way of promisify if that is how it went.
func (s source) callWithoutShell(f *sweep.Finding, call syntax.Call) {
	twin := func(callee *syntax.Node) string {
		if callee.Class() == syntax.Member {
			return callee.At(0).Text + "." + withoutShell[call.Name]
		}
		f.Orphans = append(f.Orphans, callee.Text)
		return f.Named(s.File, "child_process", withoutShell[call.Name])
	}
	callee := call.At(0)
	var code string
	if made := origins.Value(s.File, callee); made.Class() == syntax.Invocation && s.Call(made).Name == "util.promisify" {
		f.Orphans = append(f.Orphans, callee.Text)
		code = made.At(0).Text + "(" + twin(made.Child("arguments").At(0)) + ")"
	} else {
		code = twin(callee)
	}
	f.Edits = append(f.Edits, rewrite.Replace(callee, code))
}
