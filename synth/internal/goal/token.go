package goal

import (
	"regexp"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// stop is the word of every token that ends a sentence: a full stop, a semicolon, the end of a line.
const stop = "."

type token struct {
	// word is in lower case. Punctuation is a word too.
	word string
	// parts are the ASCII words that the token gives to a name: two for "dueDate", none for punctuation and numbers.
	parts      []string
	start, end int
	// quote is the same positive number on all the tokens between one pair of double quotes.
	quote int
	// endsLine is set on the stop at the end of a line.
	endsLine bool
}

var (
	typography = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\u00a0", " ", "‘", "'", "’", "'",
		"“", `"`, "”", `"`, "–", "-", "—", " - ", "‑", "-", "…", "...", "**", "", "__", "", "`", "", "，", ",", "：", ":")
	lineMarker = regexp.MustCompile(`^(?:[-*+>]\s+|[•◦▪‣·●]\s*|#+\s*|\(?\d{1,3}[.)]\s+|\[[ xX]\]\s*|[-=*_]{3,}$)+`)
	tightDash  = regexp.MustCompile(`^[-*]\pL`)
	emphasis   = regexp.MustCompile(`(^|[\s(])[*_](\pL[^*\n]*?)[*_]($|[\s).,:;])`)
	lexeme     = regexp.MustCompile(`(?i)\bw/o\b|\bw/|\be\.g\.?|\bi\.e\.?|\bc(?:\+\+|#)|\B\.net\b|` +
		`[\pL\pN]+\.(?:js|net|txt|md|sql|x)\b|\d{1,3}(?:,000)+\b|v?\d+(?:\.\d+)+|\.{2,}|` +
		`[\pL\pN][\pL\pN\pM_]*(?:'(?:t|d|m|re|ve|ll|s)\b)?|\S`)
	spellings = map[string]string{"w/": "with", "w/o": "without", "&": "and", "+": "and", "|": "/", "[": "(", "]": ")",
		"{": "(", "}": ")", ";": stop, "!": stop, "e.g.": "e.g", "i.e.": "i.e"}
)

// tidy removes what changes how a text looks and not what it says, and rejoins lines that were wrapped in mid-sentence.
func tidy(text string) string {
	var out strings.Builder
	continues := false
	for line := range strings.Lines(typography.Replace(strings.ToValidUTF8(text, " "))) {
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
			if strings.HasSuffix(bare, line) && (continues || is("wraps", words[0])) {
				separator = " "
			}
			out.WriteString(separator)
		}
		out.WriteString(bare)
		continues = strings.HasSuffix(bare, ",") || is("wraps", words[len(words)-1]) || is("article", words[len(words)-1])
	}
	return out.String()
}

// tokenize splits tidy text. The last token is always a stop.
func tokenize(text string) []token {
	var tokens []token
	quotes, quote := 0, 0
	for offset := 0; offset <= len(text); {
		line, _, _ := strings.Cut(text[offset:], "\n")
		for _, span := range lexeme.FindAllStringIndex(line, -1) {
			switch {
			case line[span[0]:span[1]] != `"`:
				tokens = appendLexeme(tokens, text, token{start: offset + span[0], end: offset + span[1], quote: quote})
			case quote == 0 && strings.Contains(line[span[1]:], `"`):
				quotes++
				quote = quotes
			default:
				quote = 0
			}
		}
		offset += len(line) + 1
		if n := len(tokens); n == 0 || tokens[n-1].word != stop {
			tokens = append(tokens, token{word: stop, start: offset - 1, end: offset - 1})
		}
		tokens[len(tokens)-1].endsLine = true
	}
	return tokens
}

func appendLexeme(tokens []token, text string, t token) []token {
	raw := text[t.start:t.end]
	t.word = strings.ToLower(raw)
	first := []rune(raw)[0]
	switch {
	case t.word == "!" && strings.HasPrefix(text[t.end:], "="):
	case spellings[t.word] != "":
		t.word = spellings[t.word]
	case t.word == "?" && !marksOptional(text, t), strings.HasPrefix(t.word, "...") || t.word == ".." && !digitAt(text, t.end):
		t.word = stop
	case t.word == "'", unicode.In(first, unicode.So, unicode.Sk, unicode.Mn, unicode.Cf) && first != '^', joinsWords(text, t):
		return tokens
	case strings.HasSuffix(t.word, "'s") && lexicon().next[t.word] == nil:
		possessive := token{word: "'s", start: t.end - 2, end: t.end, quote: t.quote}
		t.end -= 2
		return append(appendLexeme(tokens, text, t), possessive)
	case unicode.IsLetter(first) || unicode.IsDigit(first) && strings.ContainsFunc(raw, unicode.IsLetter):
		t.parts = nameParts(raw, t.word)
	}
	if n := len(tokens); n > 0 && t.word == tokens[n-1].word && (t.word == stop || t.word == ",") {
		return tokens
	}
	return append(tokens, t)
}

// nameParts splits an identifier, but not a word that the vocabulary knows whole, such as "FastAPI".
func nameParts(raw, word string) []string {
	plain := !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	if plain && len(word) < blueprint.MaxNameLength/2 && (raw[1:] == word[1:] || lexicon().next[word] != nil) {
		return []string{word}
	}
	if plain && !camelCase.MatchString(raw) {
		raw = word
	}
	return strings.FieldsFunc(blueprint.Snake(raw), func(r rune) bool { return r == '_' })
}

var camelCase = regexp.MustCompile(`^[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,}$)+$`)

// joinsWords reports whether the token is the hyphen of "read-only", and not that of "1-5" or "a - b".
func joinsWords(text string, t token) bool {
	if t.word != "-" || t.start == 0 || t.end == len(text) || digitAt(text, t.start-1) && digitAt(text, t.end) {
		return false
	}
	return !strings.ContainsAny(text[t.start-1:t.start]+text[t.end:t.end+1], " \n(>:=")
}

// marksOptional reports whether a question mark is that of "note?, date".
func marksOptional(text string, t token) bool {
	return t.end < len(text) && strings.ContainsRune(",):", rune(text[t.end]))
}

func digitAt(text string, i int) bool { return i < len(text) && text[i] >= '0' && text[i] <= '9' }
