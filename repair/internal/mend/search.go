package mend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"forge/internal/syntax"
	"forge/repair/internal/mend/guess"
	"forge/repair/internal/mend/lex"
	"forge/repair/internal/mend/ngram"
)

const (
	// maxEdits is the most that one error may take.
	maxEdits = 3
	// lookahead is how many edits one search chains. Those for later errors only confirm the ones for the first.
	lookahead = 4
	// beamWidth is how many unfinished repairs go on to a further edit.
	beamWidth = 4
	// Of the changes proposed for a text, the cheapest are read for their brackets and layout, and the best of those parsed.
	mostRead, mostParsed = 250, 96
	// uncompiled is the cost of Python that parses but does not compile.
	uncompiled = 2.5
)

// attempt is a text that some changes lead to.
type attempt struct {
	verdict
	parent *attempt
	change guess.Change
	code   *lex.Code
	// spent is the cost of the changes, and score adds the text's strain and what its fault is likely to cost.
	spent, score float64
	// pending counts the changes since an error was last overcome, and owed is their cost.
	pending int
	owed    float64
}

// path returns the attempts that lead to this one, itself included and the unchanged text not.
func (a *attempt) path() []*attempt {
	if a.parent == nil {
		return nil
	}
	return append(a.parent.path(), a)
}

// search is a beam search for the cheapest changes that make a text parse.
type search struct {
	*job
	model *ngram.Model
	seen  map[string]bool
	// done is the best attempt that parses.
	done *attempt
	// isGreedy stops the search once its best attempt has overcome an error: in a long file the next is unrelated.
	isGreedy bool
	// limit is the work at which the search stops.
	limit int
}

// run returns the best attempt that parses, or else the best that overcomes an error, or nil.
func (s *search) run(ctx context.Context, root *attempt) (*attempt, error) {
	var partial *attempt
	beam := []*attempt{root}
	for range lookahead {
		var next []*attempt
		for _, a := range beam {
			if s.work > s.limit || s.done != nil && a.score >= s.done.score {
				break
			}
			children, err := s.expand(ctx, a)
			if err != nil {
				return nil, err
			}
			next = append(next, children...)
		}
		slices.SortStableFunc(next, byScore)
		if i := slices.IndexFunc(next, func(a *attempt) bool { return a.pending == 0 }); i >= 0 {
			partial = next[i]
		}
		if s.isGreedy && s.done == nil && len(next) > 0 && next[0] == partial {
			break
		}
		next = slices.DeleteFunc(next, func(a *attempt) bool { return a.pending >= maxEdits })
		beam = next[:min(len(next), beamWidth)]
	}
	return cmp.Or(s.done, partial), nil
}

func byScore(a, b *attempt) int { return cmp.Compare(a.score, b.score) }

// expand parses the likeliest changes to an attempt, and returns those that leave a fault.
func (s *search) expand(ctx context.Context, parent *attempt) ([]*attempt, error) {
	var unfinished []*attempt
	// Nothing is parsed that is bound to score worse than a repair, or far worse than a step towards one.
	bound := math.Inf(1)
	queue := s.candidates(parent)
	for size := 2; s.work <= s.limit; size *= 2 {
		if s.done != nil {
			bound = min(bound, s.done.score)
		}
		queue = slices.DeleteFunc(queue, func(a *attempt) bool { return a.score >= bound })
		batch := queue[:min(len(queue), size, s.judge.batch)]
		if len(batch) == 0 {
			break
		}
		if err := s.parse(ctx, batch...); err != nil {
			return nil, err
		}
		for _, a := range batch {
			if s.settle(a); a.parses || a.missesFault() {
				continue
			}
			if unfinished = append(unfinished, a); a.pending == 0 {
				bound = min(bound, a.score+s.style.Step)
			}
		}
		queue, size = queue[len(batch):], min(size, s.judge.batch)
	}
	return unfinished, nil
}

// candidates returns the new texts that one change leads to, the best first.
func (s *search) candidates(parent *attempt) []*attempt {
	const perChange, perKilobyte, perHint, hintedSize = 15, 70, 1000, 8 << 10
	text := parent.code.Text
	var hints []int
	if parent.parent == nil && len(text) < hintedSize {
		hints = syntax.Damage(s.name, []byte(text))
		s.work += perHint
	}
	changes := s.style.Propose(parent.code, *parent.fault, hints, s.model)
	s.work += perChange * len(changes)
	var found []*attempt
	readUntil := (s.work + s.limit) / 2 // the rest is for parsing
	for _, change := range changes[:min(len(changes), mostRead)] {
		changed := change.Apply(text)
		if s.work > readUntil && len(found) > 0 {
			break
		}
		if s.seen[changed] {
			continue
		}
		s.seen[changed] = true
		s.work += perKilobyte * len(changed) >> 10
		a := &attempt{parent: parent, change: change, code: s.style.Language.Read(changed), spent: parent.spent + s.style.Step + change.Cost}
		if a.owed = s.style.Step + change.Cost; parent.pending > 0 {
			a.owed += parent.owed
		}
		if a.owed > s.style.Most {
			break
		}
		if change.Hides(parent.code, a.code) {
			continue
		}
		a.score = a.spent + s.style.Strain(a.code, s.model)
		found = append(found, a)
	}
	slices.SortStableFunc(found, byScore)
	for _, a := range found[min(len(found), mostParsed):] {
		delete(s.seen, a.code.Text)
	}
	return found[:min(len(found), mostParsed)]
}

// settle completes the score of an attempt that has been parsed.
func (s *search) settle(a *attempt) {
	switch {
	case a.parses:
		if a.fault != nil {
			a.score += uncompiled
		}
		if s.done == nil || a.score < s.done.score {
			s.done = a
		}
	case a.overcomes():
		a.score += s.style.Rest * (1 - 0.3*float64(a.fault.Start)/float64(len(a.code.Text)+1))
	default:
		a.pending = a.parent.pending + 1
		a.score += s.style.Rest + s.style.Step
	}
}

// missesFault reports whether the last change lies past a fault that it left alone. CPython may report a fault at a bracket
// whose end is far below, but the other parsers stop where they fail.
func (a *attempt) missesFault() bool {
	was := a.parent.fault.Start
	return a.code.Language != lex.Python && a.fault.Start == was && a.change.Splices[0].Start > lex.LineEnd(a.parent.code.Text, was)
}

// overcomes reports whether the last change got past an error: fewer brackets are loose, or the fault is well away from
// both the change and the fault before. It may be earlier, since CPython reports its tokenizer's errors first.
func (a *attempt) overcomes() bool {
	const margin = 2 // tokens
	if before, after := len(a.parent.code.Loose), len(a.code.Loose); before != after {
		return after < before
	}
	splice := a.change.Splices[0]
	edited, was := a.code.Index(a.change.Moved(splice.End)), a.code.Index(a.change.Moved(a.parent.fault.Start))
	now := a.code.Index(a.fault.Start)
	start, _ := a.code.Statement(min(edited, was))
	_, nextLine := a.code.Line(was)
	isLater := now >= max(edited, was)+margin || now >= nextLine && now >= edited && now < len(a.code.Tokens)
	return isLater || now < start-1 && a.code.Language == lex.Python
}
