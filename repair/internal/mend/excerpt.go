package mend

import (
	"slices"
	"strings"

	"forge/repair/internal/mend/guess"
	"forge/repair/internal/mend/lex"
)

// excerpt is a file without the statements that have no bearing on a fault, so that each guess is cheap to parse.
type excerpt struct {
	// cuts takes those statements out of the file.
	cuts guess.Change
	code *lex.Code
	// from and to bound the bytes around the fault that stay.
	from, to int
}

// statement is a range of tokens: a line, the deeper lines under it, and the closers and clauses that go with them.
type statement struct{ from, to int }

func newExcerpt(code *lex.Code, from, to int) *excerpt {
	e := &excerpt{code: code, from: from, to: to}
	e.fold(0, len(code.Tokens), 0)
	return e
}

// fold cuts what it can from a range of tokens. It keeps the first statement, which a block or a Go file needs, those
// near the fault, the last few before it whose brackets are amiss, and the last in a block before it that is not closed.
func (e *excerpt) fold(from, to, depth int) {
	const maxDepth, mostSuspects = 20, 2
	statements := e.split(from, to)
	keep, suspects := make([]bool, len(statements)), 0
	for n, s := range slices.Backward(statements) {
		start, end := e.code.At(s.from).Start, e.code.At(s.to).Start
		amiss, shared := e.brackets(s)
		isSuspect := amiss && start < e.from && suspects < mostSuspects
		if isSuspect {
			suspects++
			keep[min(n+1, len(keep)-1)] = true // a lost closer belongs just before it
		}
		before := e.code.At(from - 1)
		endsOpen := n == len(statements)-1 && before.Opens() && before.Mate != to && from-1 < e.code.Index(e.to)
		keep[n] = n == 0 || endsOpen || isSuspect || shared || start <= e.to && end >= e.from || !e.canCut(s)
	}
	for n, s := range statements {
		if !keep[n] {
			e.cut(lex.LineEnd(e.code.Text, e.code.At(s.from-1).End()), lex.LineEnd(e.code.Text, e.code.At(s.to-1).End()))
			continue
		}
		if e.cutProse(s.from); depth < maxDepth {
			e.foldBodies(s, depth+1)
		}
	}
}

func (e *excerpt) split(from, to int) []statement {
	var statements []statement
	indent := e.code.At(from).Indent
	for i := from; i < to; i++ {
		t := e.code.At(i)
		if i == from || t.First && t.Indent <= indent && !e.goesOn(i) {
			statements, indent = append(statements, statement{i, to}), t.Indent
			if n := len(statements); n > 1 {
				statements[n-2].to = i
			}
		}
	}
	return statements
}

// goesOn reports whether a line belongs to the statement before it, however it is indented.
func (e *excerpt) goesOn(i int) bool {
	t := e.code.At(i)
	line, _ := e.code.Line(i - 1)
	return t.Closes() || t.Is(">", "/") || t.Is("else", "elif", "except", "catch", "finally", "{") && !e.code.At(i-1).Is(",") || e.code.At(line).Is("@")
}

// foldBodies folds each run of deeper lines in a statement.
func (e *excerpt) foldBodies(s statement, depth int) {
	indent, body := e.code.At(s.from).Indent, -1
	for i := s.from + 1; i <= s.to; i++ {
		switch t := e.code.At(i); {
		case body >= 0 && (i == s.to || t.First && t.Indent <= indent):
			e.fold(body, i, depth)
			body = -1
		case body < 0 && t.First && t.Indent > indent:
			body = i
		}
	}
}

// brackets reports whether a statement has a bracket that is amiss, and whether it has one that is rightly paired with
// another statement's, as the last case of a Go switch has.
func (e *excerpt) brackets(s statement) (amiss, shared bool) {
	for i := s.from; i < s.to; i++ {
		if mate := e.code.At(i).Mate; mate >= 0 && (mate < s.from || mate >= s.to) {
			agrees := e.code.At(e.code.Head(min(i, mate))).Indent == e.code.At(max(i, mate)).Indent
			amiss, shared = amiss || !agrees, shared || agrees
		}
	}
	return amiss || e.code.HasLoose(s.from, s.to), shared
}

// canCut reports whether a statement stands alone, and is not part of an expression that spans lines.
func (e *excerpt) canCut(s statement) bool {
	ends := func(t *lex.Token) bool {
		return t.EndsValue() || t.Kind == lex.Keyword || t.Is(";", ",", "++", "--", "...", ">")
	}
	first, before, last := e.code.At(s.from), e.code.At(s.from-1), e.code.At(s.to-1)
	return (first.Kind != lex.Sign || first.Opens() || first.Is("@", "*")) && ends(before) && ends(last) && before.Is(",") == last.Is(",") &&
		strings.TrimSpace(e.code.Text[lex.LineStart(e.code.Text, first.Start):first.Start]) == ""
}

// cutProse takes out the comment lines before a token that is far from the fault, and the inner lines of a docstring.
func (e *excerpt) cutProse(i int) {
	t, text := e.code.At(i), e.code.Text
	start := lex.LineEnd(text, e.code.At(i-1).End())
	if t.End() >= e.from && start <= e.to {
		return
	}
	if end := lex.LineStart(text, t.Start) - 1; i > 0 && end > start && strings.Count(text[start:end], "\n") > 2 && isWhole(text[e.code.At(i-1).End():start]) && isWhole(text[end:t.Start]) {
		e.cut(start, end)
	}
	if t.Kind == lex.String && e.code.Language == lex.Python && strings.Count(t.Text, "\n") > 1 {
		e.cut(lex.LineEnd(text, t.Start), lex.LineStart(text, t.End())-1)
	}
}

// isWhole reports whether a piece of a gap neither opens nor closes a block comment.
func isWhole(gap string) bool { return !strings.Contains(gap, "/*") && !strings.Contains(gap, "*/") }

func (e *excerpt) cut(start, end int) {
	if n := len(e.cuts.Splices); n > 0 && e.cuts.Splices[n-1].End >= start {
		e.cuts.Splices[n-1].End = max(end, e.cuts.Splices[n-1].End)
	} else {
		e.cuts.Splices = append(e.cuts.Splices, guess.Splice{Start: start, End: end})
	}
}

// restore returns a change to the excerpt as one to the file, and moves the cuts to where they are after it. It fails
// for a change that spans a cut.
func (e *excerpt) restore(change guess.Change) (guess.Change, bool) {
	change.Splices = slices.Clone(change.Splices)
	for i := range change.Splices {
		s := &change.Splices[i]
		for _, cut := range e.cuts.Splices {
			if cut.Start >= s.End {
				break
			}
			if cut.Start >= s.Start {
				return change, false
			}
			s.Start, s.End = s.Start+cut.End-cut.Start, s.End+cut.End-cut.Start
		}
	}
	for i, cut := range e.cuts.Splices {
		start := change.Moved(cut.Start)
		e.cuts.Splices[i].Start, e.cuts.Splices[i].End = start, start+cut.End-cut.Start
	}
	return change, true
}
