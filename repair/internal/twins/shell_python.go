package twins

import (
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var runners = text.Words(`subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen`)

func (s source) pythonShell(call syntax.Call) *shellCall {
	k := &shellCall{line: call.Argument(0, "args"), takesList: true}
	list := func(words []string) string {
		if words == nil {
			return k.line.Text
		}
		return "[" + strings.Join(words, ", ") + "]"
	}
	// rewriteAs writes a node anew. In the text, the module is $m and the list $l.
	rewriteAs := func(n *syntax.Node, code string) {
		if len(call.Arguments()) != 1 {
			return
		}
		k.direct = func(f *sweep.Finding, words []string) {
			f.Edits = append(f.Edits, rewrite.Replace(n, strings.NewReplacer("$m", f.Module(s.File, n, "subprocess"), "$l", list(words)).Replace(code)))
			release(f, call.At(0))
		}
	}
	switch shell := call.Argument(-1, "shell"); {
	case call.Name == "os.system":
		rewriteAs(call.Node, systemTwin(call.Node))
	case call.Name == "os.popen":
		if read := call.Parent.Parent; call.Parent.At(-1).Source() == "read" && read.Child("arguments").Source() == "()" {
			rewriteAs(read, "$m.run($l, stdout=$m.PIPE, text=True, check=False).stdout")
		}
	case call.Name == "subprocess.getoutput":
		rewriteAs(call.Node, `$m.run($l, stdout=$m.PIPE, stderr=$m.STDOUT, text=True, check=False).stdout.removesuffix("\n")`)
	case call.Name == "subprocess.getstatusoutput", call.Name == "asyncio.create_subprocess_shell":
	case runners[call.Name] && shell.Is("true"):
		if shell.Parent != call.Arguments()[0] && call.Argument(-1, "executable") == nil {
			k.direct = func(f *sweep.Finding, words []string) {
				f.Edits = append(f.Edits, rewrite.Replace(k.line, list(words)), without(shell.Parent))
			}
		}
	case runners[call.Name] && k.line.Is("list", "tuple"):
		whole := k.line
		at, isPlain := scriptAt(whole.Children)
		if at < 0 {
			return nil
		} else if k.line = whole.At(at); isPlain {
			k.direct = func(f *sweep.Finding, words []string) { f.Edits = append(f.Edits, rewrite.Replace(whole, list(words))) }
		}
	default:
		return nil
	}
	return k
}

// systemTwin returns what gives as much of os.system's result as is used. That is a wait status, with the exit code in its
// second byte.
func systemTwin(call *syntax.Node) string {
	parent := call.Parent
	switch {
	case parent.Is("expression_statement"):
		return "$m.run($l, check=False)"
	case call.Role == "condition", parent.Is("not_operator"), parent.Is("comparison_operator") && parent.At(-1).Text == "0":
		return "$m.call($l)"
	case parent.Class() == syntax.Binary, parent.Class() == syntax.Member, parent.Is("unary_operator"):
		return "($m.call($l) << 8)"
	}
	return "$m.call($l) << 8"
}
