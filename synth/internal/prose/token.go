package prose

import (
	"regexp"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// Stop is the word of every token that ends a sentence: a full stop, a semicolon, the end of a line.
const Stop = "."

// Token is a word, a number or a mark.
type Token struct {
	// Word is in lower case. Punctuation is a word too.
	Word string
	// Parts are the ASCII words that the token gives to a name: two for "dueDate", none for punctuation and numbers.
	Parts      []string
	Start, End int
	// Quote is the same positive number on all the tokens between one pair of double quotes.
	Quote int
	// EndsLine is set on the stop at the end of a line.
	EndsLine bool
}

var (
	typography = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\u00a0", " ", "‘", "'", "’", "'",
		"“", `"`, "”", `"`, "–", "-", "—", " - ", "‑", "-", "…", "...", "，", ",", "：", ":")
	// markup matches Markdown's marks for bold and code, or else a quotation, in which they are text.
	markup     = regexp.MustCompile("(\"[^\"\n]*\")|\\*\\*|__|`")
	lineMarker = regexp.MustCompile(`^(?:[-*+>]\s+|[•◦▪‣·●]\s*|#+\s*|\(?\d{1,3}[.)]\s+|\[[ xX]\]\s*|[-=*_]{3,}$)+`)
	tightDash  = regexp.MustCompile(`^[-*]\pL`)
	emphasis   = regexp.MustCompile(`(^|[\s(])[*_](\pL[^*\n]*?)[*_]($|[\s).,:;])`)
	lexeme     = regexp.MustCompile(`(?i)\bw/o\b|\bw/|\be\.g\.?|\bi\.e\.?|\bc(?:\+\+|#)|\B\.net\b|` +
		`[\pL\pN]+\.(?:js|net|txt|md|sql|x)\b|\d{1,3}(?:,000)+\b|v?\d+(?:\.\d+)+|\.{2,}|` +
		`[\pL\pN][\pL\pN\pM_]*(?:'(?:t|d|m|re|ve|ll|s)\b)?|\S`)
	spellings = map[string]string{"w/": "with", "w/o": "without", "&": "and", "+": "and", "|": "/", "[": "(", "]": ")",
		"{": "(", "}": ")", ";": Stop, "!": Stop, "e.g.": "e.g", "i.e.": "i.e"}
)

// tidy removes what changes how a text looks and not what it says, and rejoins lines that were wrapped in mid-sentence.
func (l *Lexicon) tidy(text string) string {
	var out strings.Builder
	continues := false
	for line := range strings.Lines(markup.ReplaceAllString(typography.Replace(strings.ToValidUTF8(text, " ")), "$1")) {
		line = strings.Join(strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
		bare := emphasis.ReplaceAllString(lineMarker.ReplaceAllString(line, ""), "$1$2$3")
		if tightDash.MatchString(bare) {
			bare = bare[1:]
		}
		if bare == "" {
			continue
		}
		words := strings.Fields(strings.ToLower(bare))
		if out.Len() > 0 {
			separator := "\n"
			if strings.HasSuffix(bare, line) && (continues || l.Is("wraps", words[0])) {
				separator = " "
			}
			out.WriteString(separator)
		}
		out.WriteString(bare)
		continues = strings.HasSuffix(bare, ",") || l.Is("wraps", words[len(words)-1]) || l.Is("article", words[len(words)-1])
	}
	return out.String()
}

// tokenize splits tidy text. The last Token is always a stop.
func (l *Lexicon) tokenize(text string) []Token {
	var tokens []Token
	quotes, quote := 0, 0
	for offset := 0; offset <= len(text); {
		line, _, _ := strings.Cut(text[offset:], "\n")
		for _, span := range lexeme.FindAllStringIndex(line, -1) {
			switch {
			case line[span[0]:span[1]] != `"`:
				tokens = l.appendLexeme(tokens, text, Token{Start: offset + span[0], End: offset + span[1], Quote: quote})
			case quote == 0 && strings.Contains(line[span[1]:], `"`):
				quotes++
				quote = quotes
			default:
				quote = 0
			}
		}
		offset += len(line) + 1
		if n := len(tokens); n == 0 || tokens[n-1].Word != Stop {
			tokens = append(tokens, Token{Word: Stop, Start: offset - 1, End: offset - 1})
		}
		tokens[len(tokens)-1].EndsLine = true
	}
	return tokens
}

func (l *Lexicon) appendLexeme(tokens []Token, text string, t Token) []Token {
	raw := text[t.Start:t.End]
	t.Word = strings.ToLower(raw)
	first := []rune(raw)[0]
	switch {
	case t.Word == "!" && strings.HasPrefix(text[t.End:], "="):
	case spellings[t.Word] != "":
		t.Word = spellings[t.Word]
	case t.Word == "?" && !marksOptional(text, t), strings.HasPrefix(t.Word, "...") || t.Word == ".." && !DigitAt(text, t.End):
		t.Word = Stop
	case t.Word == "'", unicode.In(first, unicode.So, unicode.Sk, unicode.Mn, unicode.Cf) && first != '^', joinsWords(text, t):
		return tokens
	case strings.HasSuffix(t.Word, "'s") && !l.Begins(t.Word):
		possessive := Token{Word: "'s", Start: t.End - 2, End: t.End, Quote: t.Quote}
		t.End -= 2
		return append(l.appendLexeme(tokens, text, t), possessive)
	case unicode.IsLetter(first) || unicode.IsDigit(first) && strings.ContainsFunc(raw, unicode.IsLetter):
		t.Parts = l.nameParts(raw, t.Word)
	}
	if n := len(tokens); n > 0 && t.Word == tokens[n-1].Word && (t.Word == Stop || t.Word == ",") {
		return tokens
	}
	return append(tokens, t)
}

// nameParts splits an identifier, but not a word that the vocabulary knows whole, such as "FastAPI".
func (l *Lexicon) nameParts(raw, word string) []string {
	plain := !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	if plain && len(word) < blueprint.MaxNameLength/2 && (raw[1:] == word[1:] || l.Begins(word)) {
		return []string{word}
	}
	if plain && !camelCase.MatchString(raw) {
		raw = word
	}
	return strings.FieldsFunc(blueprint.Snake(raw), func(r rune) bool { return r == '_' })
}

var camelCase = regexp.MustCompile(`^[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,}$)+$`)

// joinsWords reports whether the token is the hyphen of "read-only", and not that of "1-5" or "a - b".
func joinsWords(text string, t Token) bool {
	if t.Word != "-" || t.Start == 0 || t.End == len(text) || DigitAt(text, t.Start-1) && DigitAt(text, t.End) {
		return false
	}
	return !strings.ContainsAny(text[t.Start-1:t.Start]+text[t.End:t.End+1], " \n(>:=")
}

// marksOptional reports whether a question mark is that of "note?, date".
func marksOptional(text string, t Token) bool {
	return t.End < len(text) && strings.ContainsRune(",):", rune(text[t.End]))
}

// DigitAt reports whether the text has a digit at this offset.
func DigitAt(text string, i int) bool { return i < len(text) && text[i] >= '0' && text[i] <= '9' }

// OneLine returns a text as a claim shows it.
func (l *Lexicon) OneLine(text string) string { return strings.Join(strings.Fields(l.tidy(text)), " ") }
