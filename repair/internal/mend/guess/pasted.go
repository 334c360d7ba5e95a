package guess

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"forge/repair/internal/mend/lex"
)

var (
	fenceLine = regexp.MustCompile("^\\s*(```+|~~~+)[\\w+#.-]*\\s*$")
	// The prompts of Python and IPython, and the marks of a quotation.
	promptStart       = regexp.MustCompile(`^[ \t]*(>>>|In ?\[[\d ]*\]:|Out ?\[\d+\]:|\(Pdb\))( |\t)?`)
	continuationStart = regexp.MustCompile(`^[ \t]*\.\.\.+:?( |$)`)
	quotationStart    = regexp.MustCompile(`^[ \t]*>+ ?`)
	// What a web page or its editor leaves in code.
	markupPiece = regexp.MustCompile("(?i)</?(br|pre|code) ?/?>|`?enter code here`? ?")
	entity      = regexp.MustCompile(`&(gt|lt|amp|quot|#39);`)
	entityText  = strings.NewReplacer("&gt;", ">", "&lt;", "<", "&amp;", "&", "&quot;", `"`, "&#39;", "'")
)

// lines yields each line of a text, without its end, with its offset.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			if !yield(offset, strings.TrimSuffix(line, "\n")) {
				return
			}
			offset += len(line)
		}
	}
}

// startsToken tells an offset in the code from one within a string or a comment.
func startsToken(code *lex.Code, offset int) bool { return code.At(code.Index(offset)).Start == offset }

func oneChange(what string, splices []Splice) []Change {
	if len(splices) == 0 {
		return nil
	}
	return []Change{{Splices: splices, what: what}}
}

// fences takes out the lines that mark code in Markdown, but not those in a string or a comment.
func fences(code *lex.Code) []Change {
	var changes []Change
	// Backticks quote in Go and JavaScript, so what follows a fence is scanned afresh.
	rest, base := code, 0
	for offset, line := range lines(code.Text) {
		if len(changes) > maxSpan || !strings.ContainsAny(line, "`~") || !fenceLine.MatchString(line) {
			continue
		}
		if startsToken(rest, offset+strings.IndexAny(line, "`~")-base) {
			base = min(len(code.Text), offset+len(line)+1)
			changes = append(changes, Change{Splices: []Splice{{offset, base, ""}}, what: "removed a code fence"})
			rest = code.Language.Read(code.Text[base:])
		}
	}
	return changes
}

// prompts takes out those of a pasted session, and the marks of a quotation that takes in the first line.
func prompts(code *lex.Code) []Change {
	var splices []Splice
	isQuoted, inSession := code.At(0).Is(">", ">>"), false
	for offset, line := range lines(code.Text) {
		i := code.Index(offset)
		if t := code.At(i); t.Start < offset && !inSession || code.At(t.Parent).Mate >= 0 && !inSession {
			continue
		}
		prompt := ""
		if code.Language == lex.Python {
			prompt = promptStart.FindString(line)
		}
		if prompt == "" && inSession {
			prompt = continuationStart.FindString(line)
		}
		if prompt == "" && (isQuoted || code.Language == lex.Python && code.At(i).First && code.At(i).Parent < 0) {
			prompt = quotationStart.FindString(line)
		}
		if inSession = prompt != ""; inSession {
			splices = append(splices, Splice{offset, offset + len(prompt), ""})
		}
	}
	return oneChange("removed the prompts", splices)
}

func markup(code *lex.Code) []Change {
	var changes []Change
	for _, span := range markupPiece.FindAllStringIndex(code.Text, -1) {
		t := code.At(code.Index(span[0]))
		isComparison := code.Text[span[0]] == '<' && lex.IsWordByte((code.Text + " ")[span[1]]) && strings.Contains(code.Text[span[0]:span[1]], "<code")
		if t.Start > span[0] || t.Kind == lex.String || isComparison && !t.First {
			continue
		}
		splice := Splice{span[0], span[1], ""}
		if rest := code.Text[span[1]:lex.LineEnd(code.Text, span[1])]; !t.First && strings.TrimSpace(rest) != "" && t.Parent < 0 {
			splice.Text = "\n" + code.Margin(code.Index(span[0]))
		}
		changes = append(changes, Change{Splices: []Splice{splice}, what: fmt.Sprintf("removed the markup %q", strings.TrimSpace(code.Text[span[0]:span[1]]))})
	}
	return changes
}

// entities turns the HTML entities of the fault's line, outside its strings, into their characters.
func entities(s *site) {
	start := lex.LineStart(s.Text, s.fault.Start)
	var splices []Splice
	for _, span := range entity.FindAllStringIndex(s.Text[start:lex.LineEnd(s.Text, s.fault.Start)], -1) {
		from, to := start+span[0], start+span[1]
		if t := s.At(s.Index(from)); t.Kind == lex.Sign || len(splices) > 0 && t.Start > from {
			splices = append(splices, Splice{from, to, entityText.Replace(s.Text[from:to])})
		}
	}
	s.propose(s.price(0, -10), "decoded HTML entities", splices...)
}

var lookalikes = map[rune]string{
	'“': `"`, '”': `"`, '„': `"`, '″': `"`, '‘': "'", '’': "'", '´': "'", '′': "'",
	'–': "-", '—': "-", '−': "-", '×': "*", '÷': "/", '…': "...", '≤': "<=", '≥': ">=", '≠': "!=", '、': ",", '【': "[", '】': "]",
}

// plain returns what a character that no language has was meant to be.
func plain(r rune) (string, bool) {
	const fullWidthOffset = '！' - '!'
	switch {
	case r >= '！' && r <= '～':
		return string(r - fullWidthOffset), true
	case unicode.Is(unicode.Zs, r):
		return " ", true
	case unicode.In(r, unicode.Cf, unicode.Cc):
		return "", true
	}
	text, known := lookalikes[r]
	return text, known
}

// strangeCharacters replaces the typographic and invisible characters outside strings, from the fault to its line's end.
func strangeCharacters(s *site) {
	var splices []Splice
	quote := "" // of the string that a typographic quote has opened
	start := lex.LineStart(s.Text, s.fault.Start)
	for offset, r := range s.Text[start:lex.LineEnd(s.Text, s.fault.Start)] {
		offset += start
		text, known := plain(r)
		if !known || r == ' ' || r == '\t' {
			continue
		}
		t := s.At(s.Index(offset))
		isQuote := text == `"` || text == "'"
		switch {
		case quote != "":
			if text != quote || text == "'" && fuses(s.Text[:offset], s.Text[offset+utf8.RuneLen(r):]) {
				continue
			}
			quote = ""
		case t.Kind == lex.Sign && t.Start == offset:
			if isQuote {
				quote = text
			}
		case t.Kind != lex.Unclosed || !isQuote:
			continue
		}
		splices = append(splices, Splice{offset, offset + utf8.RuneLen(r), text})
	}
	s.propose(s.price(0, -10), "replaced typographic or invisible characters", splices...)
}
