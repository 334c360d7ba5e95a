package prose

import (
	"embed"
	"slices"
	"strings"

	"forge/synth/internal/brief"
)

//go:embed vocabulary/*.txt
var talkFiles embed.FS

var talkLexicon = brief.Value(func() *Lexicon { return NewLexicon(talkFiles) })

// Talk is a text without its small talk.
type Talk struct {
	Text string
	// Stories are the clauses that were left out as background.
	Stories []string
	// Praised are the last words of what was only said to be welcome: the "fines" of "fines would be a real help".
	Praised []string
}

// talker finds small talk. Its tokens point into the text as it was typed, so that the rest keeps its layout.
type talker struct {
	Cursor[struct{}]
	talk Talk
	// doubted marks the tokens that a reader did not understand.
	doubted []bool
	// cuts gives, for each token that is left out, the text in its place.
	cuts map[int]string
	asks func(words string) bool
	// storyEnd is where the last clause of a story ended.
	storyEnd int
}

// WithoutSmallTalk leaves out of a goal what people say around a request of any kind: thanks, praise for what they ask
// for, and how they came to ask. It touches only clauses with some of the doubted words in them, and takes nothing for
// background if asks says that it could ask for something.
func WithoutSmallTalk(text string, doubted []string, asks func(words string) bool) Talk {
	t := &talker{cuts: map[int]string{}, asks: asks}
	t.Cursor = Cursor[struct{}]{Text: text, Tokens: typedTokens(text), lexicon: talkLexicon()}
	t.doubt(doubted)
	t.stories()
	rules := []func() bool{t.pleasantry, t.waiver, t.outlook, t.benefit, t.praise, t.leadIn}
	for t.Pos = 0; !t.Done(); {
		if !slices.ContainsFunc(rules, t.Try) {
			t.Pos++
		}
	}
	var out strings.Builder
	end := 0
	for i, token := range t.Tokens {
		if words, isCut := t.cuts[i]; isCut {
			out.WriteString(text[end:token.Start] + words)
			end = token.End
		}
	}
	t.talk.Text = out.String() + text[end:]
	return t.talk
}

// cut puts words in the place of the tokens from a position up to the cursor, if there is doubt about them.
func (t *talker) cut(from int, words string) bool {
	_, isCut := t.cuts[from]
	isDoubted := slices.Contains(t.doubted[from:t.Pos], true) || words != "" && t.doubted[t.Pos]
	if isCut || !isDoubted || slices.ContainsFunc(t.Tokens[from:t.Pos], func(token Token) bool { return token.Quote > 0 }) {
		return false
	}
	for words == "" && t.At(Stop) && from > 0 && (slices.Contains([]string{",", "-"}, t.Tokens[from-1].Word) || t.lexicon.Is("joint", t.Tokens[from-1].Word)) {
		from-- // nothing is left for it to join
	}
	for i := from; i < t.Pos; i++ {
		t.cuts[i], words = words, ""
	}
	return true
}

func (t *talker) atClause() bool { return t.lexicon.Is("joint", t.Peek(-1)) || t.isAfterMark() }

func (t *talker) isAfterMark() bool { return !isWord(t.Peek(-1)) && t.Peek(-1) != ":" }

// chat accepts small words and cues up to the last place where they could end, if there is a cue among them.
func (t *talker) chat(cue Class, ends func() bool) bool {
	end := 0
	for start, isCued := t.Pos, false; t.Pos-start < Lookahead/2; {
		length := max(t.Span(cue), t.Span("chat"))
		if length == 0 {
			break
		}
		isCued = isCued || t.Span(cue) == length
		if t.Pos += length; isCued && ends() {
			end = t.Pos
		}
	}
	t.Pos = end
	return end > 0
}

// pleasantry leaves out a clause such as "thanks ever so much", or "that would save me hours". Within a sentence it
// must be the last, and look like no item of a list.
func (t *talker) pleasantry() bool {
	start, isFirst := t.Pos, t.Peek(-1) == Stop
	isOpened := isFirst || t.Sees("pleasantry opener")
	return t.atClause() && t.chat("pleasantry", func() bool { return t.At(Stop) || isFirst && t.At(",", "-", "but", "so") }) &&
		(isOpened || t.Pos-start > 2) && t.cut(start, "")
}

// waiver leaves out a clause that gives a free hand: "we're not fussy about colours".
func (t *talker) waiver() bool {
	start := t.Pos
	if !t.atClause() || !t.Accept("waiver") {
		return false
	}
	t.Skip("indifferent")
	return t.At(Stop, ",", "-", "but", "so") && t.cut(start, "")
}

// outlook leaves out a sentence on how much data there is, or on what may come later.
func (t *talker) outlook() bool {
	const most = 6
	start := t.Pos
	switch {
	case t.Peek(-1) != Stop:
		return false
	case t.Accept("later"):
		for from := t.Pos; !t.Accept("some day"); t.Pos++ {
			if t.Pos-from == most || !isWord(t.Peek(0)) || t.Sees("joint", "condition") {
				return false
			}
		}
	case !t.Accept("how many") || !t.Sees("roughly") || !t.roughCount() || !t.Accept("counted things"):
		return false
	}
	return t.At(Stop) && t.setAside(start)
}

// benefit leaves out "so that I can find them later".
func (t *talker) benefit() bool {
	start := t.Pos
	if !t.Word("so") {
		return false
	}
	t.Word("that")
	return t.Accept("beneficiary") && t.Accept("benefit") && t.At(Stop) && t.setAside(start)
}

// praise leaves out the end of "searching is all I need". What is praised stays, and must be understood as a wish.
func (t *talker) praise() bool {
	start, praised := t.Pos, t.Peek(-1)
	if !isWord(praised) && praised != ")" || !t.Sees("praise opener") || !t.chat("praise", func() bool { return t.At(Stop, ",", "-", "but") }) || !t.cut(start, "") {
		return false
	}
	if isWord(praised) && !t.lexicon.Is("chat", praised) {
		t.talk.Praised = append(t.talk.Praised, praised)
	}
	return true
}

// leadIn makes "I need" of "the only thing I care about is", and of "the sales team needs".
func (t *talker) leadIn() bool {
	start := t.Pos
	if !t.atClause() {
		return false
	}
	if t.Try(func() bool { return t.ourOwn() && t.Accept("asking") && t.Sees("article") }) {
		return t.cut(start, "I need")
	}
	words, found := t.Value("lead in")
	return found && !t.At(Stop) && t.cut(start, words)
}
