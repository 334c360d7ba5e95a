package twins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
)

// This file reads a command line as a shell does.

// commandLine is the text for a shell.
type commandLine struct {
	*pieces.String
	// words are without their quotes.
	words [][]pieces.Piece
	// needsShell tells that it has pipes, patterns, variables or the like.
	needsShell bool
	// open are the slots that are not harmless.
	open []openSlot
	// doubt says why its slots cannot be taken for one word each.
	doubt string
}

// openSlot is the position of a slot, and the quotation mark that it is inside.
type openSlot struct {
	at    int
	quote string
}

var (
	builtins = text.Words(`cd export source . exit set unset ulimit umask alias type command exec eval read wait trap time if for while case
		cls dir copy del move start pause title color md rd ren`)
	// interpreters hand an argument to a shell again, or run it.
	interpreters = regexp.MustCompile(`(^|[\s/|;&(])((ba|z|da)?sh|ssh|su|eval|watch|osascript|awk|powershell|cmd|(python[\d.]*|node|perl|ruby) +-[ce])\s`)
	severalWords = regexp.MustCompile(`(?i)(^|_|\b)(args|arguments|argv|flags|opts|options|params|cmd|command|glob|wildcard|files|paths|packages|extra)$|[a-z](Args|Flags|Options|Cmd|Command)$`)
	assignment   = regexp.MustCompile(`^\w+=`)
	quoters      = text.Words(`shlex.quote pipes.quote`)
)

func (s source) readCommand(n *syntax.Node) *commandLine {
	c := &commandLine{String: pieces.Read(s.File, n)}
	quote, isInWord := "", false
	for i, piece := range c.Pieces {
		if quote == "" && (piece.Text == " " || piece.Text == "\t") {
			isInWord = false
			continue
		} else if !isInWord {
			c.words, isInWord = append(c.words, nil), true
		}
		switch {
		case piece.Slot != nil:
			s.noteSlot(c, i, quote)
		case piece.Text == quote && quote != "":
			quote = ""
			continue
		case quote == "" && (piece.Text == "'" || piece.Text == `"`):
			quote = piece.Text
			continue
		case quote == "" && strings.ContainsAny(piece.Text, "|&;<>()$`\\*?[]{}~#!\r\n"), quote == `"` && strings.ContainsAny(piece.Text, "$`\\"):
			c.needsShell = true
		}
		c.words[len(c.words)-1] = append(c.words[len(c.words)-1], piece)
	}
	all := pieces.Text(c.Pieces)
	if len(c.words) == 0 || quote != "" || builtins[pieces.Text(c.words[0])] || assignment.MatchString(all) {
		c.needsShell = true
	}
	if len(c.open) > 0 && (quote != "" || interpreters.MatchString(all) || strings.ContainsAny(all, "`\\") || strings.Contains(all, "<<") || strings.Contains(all, "$(")) {
		c.doubt = "what is put into it may be read as a command again"
	}
	return c
}

var commandStart = regexp.MustCompile(`(^|[|&;(\n]|\bsudo)\s*["']?$`)

func (s source) noteSlot(c *commandLine, at int, quote string) {
	n := c.Pieces[at].Slot.Value
	isQuoted := n.Class() == syntax.Invocation && quoters[s.Call(n).Name]
	isTame := s.isHarmless(n) || c.Pieces[at].Slot.Format == "%d"
	if !isTame {
		c.open = append(c.open, openSlot{at, quote})
	}
	mayBeSeveral := severalWords.MatchString(origins.LastWord(n)) || origins.Any(s.File, n, func(part *syntax.Node) bool {
		isPrompt := part.Parent.Parent.Child("function").Source() == "input"
		return part.Class() == syntax.String && strings.ContainsAny(syntax.Unquoted(part), " *?|>~$'\"") && !isPrompt ||
			part.Class() == syntax.Invocation && (quoter.MatchString(s.Call(part).Name) || s.Call(part).Name == "shlex.join")
	})
	mayBeEmpty := origins.Value(s.File, n).Class() == syntax.Choice || isTame && len(origins.Reaching(s.File, n)) > 1
	switch {
	case isQuoted && quote == "":
	case !isTame && commandStart.MatchString(pieces.Text(c.Pieces[:at])):
		c.doubt = "the program itself comes from a value"
	case quote == "" && (mayBeSeveral || mayBeEmpty) && isTame:
		c.needsShell = true
	case quote == "" && mayBeSeveral, c.Pieces[at].Slot.Format == "!r", c.Pieces[at].Slot.Format == "%q", c.Pieces[at].Slot.Format == "%r":
		c.doubt = "`" + c.Pieces[at].Slot.Code + "` may hold several words, or quotes of its own"
	}
}

var quoter = regexp.MustCompile(`(?i)quote|escape|stringify`)

// isHarmless reports whether a value can add no command of its own.
func (s source) isHarmless(n *syntax.Node) bool {
	return origins.IsTame(s.File, n, func(call syntax.Call) bool { return quoters[call.Name] || call.Name == "shlex.join" })
}

// arguments returns the code for each word of a command that needs no shell.
func (s source) arguments(c *commandLine) (codes []string) {
	for _, word := range c.words {
		word = slices.Clone(word)
		for i, piece := range word {
			if slot := piece.Slot; slot != nil && slot.Value.Class() == syntax.Invocation && quoters[s.Call(slot.Value).Name] && s.Call(slot.Value).Argument(0, "") != nil {
				inner := s.Call(slot.Value).Argument(0, "")
				word[i].Slot = &pieces.Slot{Code: inner.Text, Value: inner, IsOperand: true}
			}
		}
		codes = append(codes, s.textOf(word))
	}
	return codes
}

// textOf returns code for the text of some pieces.
func (s source) textOf(word []pieces.Piece) string {
	if len(word) != 1 || word[0].Slot == nil {
		return pieces.Compose(s.File, word)
	}
	switch slot := word[0].Slot; {
	case slot.IsOperand && s.Language != syntax.JavaScript, slot.Code == "sys.executable",
		(slot.Format == "" || slot.Format == "%v") && origins.TypeOf(s.File, slot.Value) == origins.Text:
		return slot.Code
	case s.Language == syntax.Go && slot.Format == "":
		return "fmt.Sprint(" + slot.Code + ")"
	}
	return pieces.Compose(s.File, word)
}

// withOpenSlots returns a command's pieces with each open slot replaced. Quotes around nothing but a slot go with it. It
// fails for a slot that shares its quotes, unless the replacement can stand inside them.
func (c *commandLine) withOpenSlots(replace func(piece pieces.Piece, quote string) []pieces.Piece) (changed []pieces.Piece, ok bool) {
	changed = slices.Clone(c.Pieces)
	for _, slot := range slices.Backward(c.open) {
		from, to, quote := slot.at, slot.at+1, slot.quote
		if quote != "" && c.Pieces[from-1].Text == quote && c.Pieces[to].Text == quote {
			from, to, quote = from-1, to+1, ""
		}
		replacement := replace(c.Pieces[slot.at], quote)
		if replacement == nil {
			return nil, false
		}
		changed = slices.Replace(changed, from, to, replacement...)
	}
	return changed, true
}
