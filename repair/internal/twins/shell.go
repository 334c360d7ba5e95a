package twins

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// shellCall is a call that hands a line to a shell.
type shellCall struct {
	line *syntax.Node
	// direct makes the call run a program, given the code of its words. It is nil if there is no such form.
	direct func(f *sweep.Finding, words []string)
	// scripted gives the call's shell some further arguments, for where the language has no way to quote.
	scripted func(f *sweep.Finding, values []string)
	// takesList tells that the line's place can hold the list, so that a variable for it can stay.
	takesList bool
}

func (s source) shellCall(call syntax.Call) *shellCall {
	switch s.Language {
	case syntax.Python:
		return s.pythonShell(call)
	case syntax.Go:
		return s.goShell(call)
	}
	return s.nodeShell(call)
}

func runShell(s source, call syntax.Call) *sweep.Finding {
	k := s.shellCall(call)
	if k == nil || k.line == nil {
		return nil
	}
	value, isOwn := s.soleValue(k.line)
	c := s.readCommand(value)
	f := sweep.Change(call.Node, "commands run without a shell")
	f.Unused = map[syntax.Language][]string{syntax.Python: {"shlex"}, syntax.Go: {"fmt"}}[s.Language]
	isReadable := c.doubt == "" && c.HasLiteral()
	switch {
	case isReadable && !c.needsShell && k.direct != nil && s.goDirect(f, k, c, isOwn):
	case s.isHarmless(k.line) || len(c.open) == 0 && c.HasLiteral():
		if s.isNamed {
			return sweep.Leave(call.Node, "the command cannot be run without its shell as it is written, though nothing unquoted goes into it")
		}
		return nil
	case isReadable && isOwn && s.quoteSlots(f, k, c):
		f.Label = "values are quoted for a shell that is needed"
	case c.doubt != "" && c.HasLiteral():
		return sweep.Leave(call.Node, "the shell command stays: %s; pass a list of arguments", c.doubt)
	default:
		return sweep.Leave(call.Node, "a shell runs a command that cannot be split into words here; pass a list of arguments")
	}
	return f
}

// soleValue returns the expression that a variable was given, and whether nothing else reads the variable.
func (s source) soleValue(n *syntax.Node) (value *syntax.Node, isOwn bool) {
	bindings := origins.Reaching(s.File, n)
	if n.Class() != syntax.Name || len(bindings) != 1 || bindings[0].Way != syntax.Assigned || bindings[0].Value == nil {
		return n, true
	}
	site := bindings[0].Site
	return bindings[0].Value, len(origins.Uses(s.File, n.Text, site)) == 1 && origins.Scope(s.File, site) == origins.Scope(s.File, n) && bindings[0].Type == nil
}

// goDirect rewrites a call to run without a shell. A variable that held the line holds the words, or else goes.
func (s source) goDirect(f *sweep.Finding, k *shellCall, c *commandLine, isOwn bool) bool {
	words := s.arguments(c)
	switch {
	case len(s.CommentsIn(c.Node)) > 0 && c.Node.Holds(s.CommentsIn(c.Node)[0]), len(c.Templates()) > 0:
		return false
	case k.line.Holds(c.Node):
		k.direct(f, words)
	case !isOwn: // it stays for its other readers
		if origins.Scope(s.File, c.Node) != origins.Scope(s.File, k.line) || !s.lasts(c, k.line) || !s.hasOtherReaders(k.line) {
			return false
		}
		k.direct(f, words)
	case k.takesList:
		k.direct(f, nil)
		f.Edits = append(f.Edits, rewrite.Replace(c.Node, "["+strings.Join(words, ", ")+"]"))
	default:
		return s.inline(f, k, c, func() { k.direct(f, words) })
	}
	return true
}

// hasOtherReaders reports whether a variable is read by something that is no call of a shell, and so is not left unused.
func (s source) hasOtherReaders(variable *syntax.Node) bool {
	return slices.ContainsFunc(origins.Uses(s.File, variable.Text, origins.Reaching(s.File, variable)[0].Site), func(use *syntax.Node) bool {
		call := use.Within(syntax.Invocation)
		return call == nil || s.shellCall(s.Call(call)) == nil
	})
}

// inline removes the statement that gave a variable its line, if the line's values can be read at the call instead.
func (s source) inline(f *sweep.Finding, k *shellCall, c *commandLine, rewriteCall func()) bool {
	statement := origins.Statement(c.Node)
	start, end := rewrite.LineStart(s.Source, statement.Start), rewrite.LineEnd(s.Source, statement.End()-1)
	if strings.TrimSpace(s.Source[start:end]) != statement.Text || len(s.Inside(statement, syntax.Assignment)) != 1 || !s.lasts(c, k.line) ||
		statement.Is("export_statement") || !statement.Parent.Holds(k.line) {
		return false
	}
	rewriteCall()
	f.Edits = append(f.Edits, rewrite.Edit{Start: start, End: end})
	return true
}

func (s source) lasts(c *commandLine, until *syntax.Node) bool {
	return until.Holds(c.Node) || !slices.ContainsFunc(pieces.Slots(c.Pieces), func(slot *pieces.Slot) bool {
		return !origins.IsPure(s.File, slot.Value) || !origins.IsStable(s.File, slot.Value, c.Node.End(), until.Start)
	})
}

// quoteSlots keeps the shell, and makes each value one word to it.
func (s source) quoteSlots(f *sweep.Finding, k *shellCall, c *commandLine) bool {
	var values []string
	changed, ok := c.withOpenSlots(func(piece pieces.Piece, quote string) []pieces.Piece {
		code := s.textOf([]pieces.Piece{piece})
		if s.Language == syntax.Python {
			if quote != "" || piece.Slot.Format != "" || strings.Contains(code, `"`) && piece.Quote() == "'" {
				return nil
			}
			return []pieces.Piece{piece.WithCode(f.Module(s.File, c.Node, "shlex") + ".quote(" + code + ")")}
		}
		values = slices.Insert(values, 0, code)
		number := "${" + strconv.Itoa(len(c.open)-len(values)+1) + "}"
		return piece.WithText(map[string]string{"": `"` + number + `"`, `"`: number, "'": `'"` + number + `"'`}[quote])
	})
	switch {
	case !ok || len(c.Templates()) > 0:
		return false
	case s.Language == syntax.Python:
		f.Edits, ok = c.Edits(changed)
		return ok
	case k.scripted == nil || !s.lasts(c, k.line) || strings.Contains(pieces.Text(c.Pieces), "$"):
		return false
	}
	f.Edits = append(f.Edits, rewrite.Replace(c.Node, pieces.Compose(s.File, changed)))
	k.scripted(f, values)
	return true
}

var shells = text.Words(`sh bash zsh dash cmd cmd.exe powershell`)

// scriptAt returns the position of the line among the words of `sh -c line`, and whether the call is no more than that.
func scriptAt(words []*syntax.Node) (at int, isPlain bool) {
	i := slices.IndexFunc(words, func(word *syntax.Node) bool { return shells[path.Base(syntax.Unquoted(word))] })
	if i < 0 || i+2 >= len(words) || !slices.Contains([]string{"-c", "-lc", "-ec", "/c", "/C", "-Command"}, syntax.Unquoted(words[i+1])) {
		return -1, false
	}
	return i + 2, i == 0 && len(words) == 3 && syntax.Unquoted(words[1]) == "-c"
}

func (s source) goShell(call syntax.Call) *shellCall {
	words := call.Arguments()
	if call.Name == "os/exec.CommandContext" && len(words) > 0 {
		words = words[1:]
	} else if call.Name != "os/exec.Command" {
		return nil
	}
	at, isPlain := scriptAt(words)
	if at < 0 {
		return nil
	}
	k := &shellCall{line: words[at]}
	if isPlain {
		k.direct = func(f *sweep.Finding, codes []string) {
			f.Edits = append(f.Edits, rewrite.Edit{Start: words[0].Start, End: k.line.End(), Text: strings.Join(codes, ", ")})
		}
		k.scripted = func(f *sweep.Finding, values []string) {
			f.Edits = append(f.Edits, rewrite.Insert(k.line.End(), `, "sh", `+strings.Join(values, ", ")))
		}
	}
	return k
}
