package scriptgoal

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// literal is text that must reach the script as it was typed: a quotation, a path, a pattern, a date.
type literal struct {
	text, typed string
	isQuoted    bool
}

var (
	bold       = regexp.MustCompile(`\*\*(\pL[^*\n]*)\*\*`)
	conversion = regexp.MustCompile(`(?i)\b([ct]sv|jsonl?)2([ct]sv|jsonl?)(\s|$)`)
	chunk      = regexp.MustCompile("\"[^\"\n]*\"|“[^”\n]*”|`[^`\n]+`|‘[^’\n]*’|\\B'[^'\n]*'\\B|\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?\\b|" +
		`[$€£]|[A-Za-z]:\\[^\s,;()]*|[^\s\p{Z},;:()\[\]<>=!"“，]+`)
	exact       = regexp.MustCompile(`(?i)^(?:~|\.{0,2})/.|./$|./.*[/._]|\\|.\*|\*.|@|^\.\w|[\pL_]\.[\pL\d]|\d\.\pL|^\d+-\d+-\d+$|^0\d|^\d+,\d|^_.|[^-][_-]$|__|zq\d+zq`)
	ordinary    = regexp.MustCompile(`(?i)^(?:e\.g|i\.e|node\.js|w/o?|n/a|python3\.\d+)$`)
	placeholder = regexp.MustCompile(`zq(\d+)zq`)
	arrows      = strings.NewReplacer("->", " to ", "→", " to ", "=>", " to ", "≥", ">=", "≤", "<=", "≠", "!=", "\ufeff", "")
)

// mask puts one plain word in the place of each literal, so that the tokenizer leaves it whole.
func mask(text string) (string, []literal) {
	var literals []literal
	text = conversion.ReplaceAllString(text, "$1 to $2$3")
	text = bold.ReplaceAllString(strings.ToValidUTF8(text, " "), "$1")
	var out strings.Builder
	end := 0
	for _, span := range chunk.FindAllStringIndex(text, -1) {
		typed := text[span[0]:span[1]]
		l, letters := literal{text: strings.TrimRight(typed, ".?")}, []rune(typed)
		l.typed = l.text
		if len(letters) > 1 && strings.ContainsRune("\"“`‘'", letters[0]) && strings.ContainsRune("\"”`’'", letters[len(letters)-1]) {
			l = literal{string(letters[1 : len(letters)-1]), typed, true}
		} else if !exact.MatchString(l.text) || ordinary.MatchString(l.text) || strings.HasPrefix(text[span[1]:], ">") && strings.HasSuffix(typed, "-") {
			continue
		}
		out.WriteString(arrows.Replace(text[end:span[0]]) + "zq" + strconv.Itoa(len(literals)) + "zq")
		end, literals = span[0]+len(l.typed), append(literals, l)
	}
	return out.String() + arrows.Replace(text[end:]), literals
}

// unmask returns masked text as it was typed.
func (p *parser) unmask(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(word string) string {
		if l, found := p.literalOf(word); found {
			return l.typed
		}
		return word
	})
}

func (p *parser) literalOf(word string) (literal, bool) {
	digits, found := strings.CutPrefix(word, "zq")
	if !found {
		return literal{}, false
	}
	i, err := strconv.Atoi(strings.TrimSuffix(digits, "zq"))
	if err != nil || i < 0 || i >= len(p.literals) {
		return literal{}, false
	}
	return p.literals[i], true
}

const longestLiteral = 100

// literal accepts one that a script can hold, and that the test likes.
func (p *parser) literal(likes func(literal) bool) (string, bool) {
	l, found := p.literalOf(p.Peek(0))
	if !found || len(l.text) > longestLiteral || strings.ContainsFunc(l.text, func(r rune) bool { return !unicode.IsPrint(r) }) || !likes(l) {
		return "", false
	}
	p.Pos++
	return l.text, true
}

func hasText(l literal) bool { return strings.TrimSpace(l.text) != "" }

// typedWord accepts a word in its own letter case, with any others that hyphens join to it.
func (p *parser) typedWord() string {
	start := p.Pos
	for p.Pos++; p.Pos-start < 4 && p.Token(0).Start == p.Token(-1).End+1 && p.Text[p.Token(-1).End] == '-'; {
		p.Pos++
	}
	return p.unmask(p.Source(start, p.Pos))
}
