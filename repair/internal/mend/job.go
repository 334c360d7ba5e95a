package mend

import (
	"context"
	"strings"

	"forge/repair/internal/mend/guess"
	"forge/repair/internal/mend/lex"
	"forge/repair/internal/mend/ngram"
)

// Work is counted, so that a result never depends on the clock. A unit is about a microsecond.
const (
	searchWork = 500_000
	// A file gets firstWork, and errorWork more for each error that is overcome, up to mostWork.
	firstWork, errorWork, mostWork = 1_500_000, 250_000, 12_000_000
	// widestExcerpt is in bytes.
	widestExcerpt = 250_000
	mostErrors    = 300
)

// job is the repair of one file.
type job struct {
	name  string
	style *guess.Style
	judge judge
	doc   *document
	work  int
}

// parse gives attempts their verdicts.
func (j *job) parse(ctx context.Context, attempts ...*attempt) error {
	texts := make([]string, len(attempts))
	for i, a := range attempts {
		texts[i] = a.code.Text
		j.work += j.judge.perText + j.judge.perKilobyte*len(texts[i])>>10
	}
	verdicts, err := j.judge.rule(ctx, texts)
	for i, v := range verdicts {
		attempts[i].verdict = v
	}
	return err
}

func (j *job) read(ctx context.Context, text string) (*attempt, error) {
	a := &attempt{code: j.style.Language.Read(text)}
	return a, j.parse(ctx, a)
}

// repair changes the document, an error at a time, and reports whether it came to parse.
func (j *job) repair(ctx context.Context) (bool, error) {
	j.style.Sweep(j.doc.text, j.doc.apply)
	seen := map[string]bool{}
	// A text with an error in every few tokens is not code.
	for overcome := range min(mostErrors, 6+len(j.doc.text)/j.style.Sparseness) {
		file, err := j.read(ctx, j.doc.text)
		if err != nil || file.parses {
			return file.parses, err
		}
		limit := min(mostWork, firstWork+overcome*errorWork)
		if seen[j.doc.text] || isBeyondTokens(file.fault) && len(file.code.Loose) == 0 {
			break
		}
		seen[j.doc.text] = true
		if ok, err := j.overcome(ctx, file, limit); !ok {
			return false, err
		}
	}
	return false, nil
}

// overcome repairs the error that the parser reports, in ever wider excerpts of the file.
func (j *job) overcome(ctx context.Context, file *attempt, limit int) (bool, error) {
	const small, long, evidence = 600, 2000, 30_000 // bytes
	text, fault := file.code.Text, file.fault
	start := file.code.At(file.code.Index(lex.LineStart(text, max(0, fault.Start-evidence)))).Start
	start = min(start, fault.Start)
	model := ngram.New(j.style.Language, text[start:min(len(text), fault.Start+evidence)], fault.Start-start)
	j.work += min(len(text), 2*evidence) / 4
	tried := -1
	for _, reach := range []int{120, 2000, len(text)} {
		if len(text) < small {
			reach = len(text)
		}
		after := reach
		if strings.Contains(fault.Message, "indent") {
			after = max(reach, 6000) // a block must be seen whole to be moved
		}
		part := newExcerpt(file.code, fault.Start-reach, fault.End+after)
		shown := part.cuts.Apply(text)
		if len(shown) == tried || len(shown) > widestExcerpt || j.work > limit {
			continue
		}
		tried = len(shown)
		if ok, err := j.searchIn(ctx, file, part, &search{job: j, model: model, isGreedy: len(text) > long, limit: j.work + searchWork}); ok || err != nil {
			return ok, err
		}
	}
	return false, nil
}

func (j *job) searchIn(ctx context.Context, file *attempt, part *excerpt, s *search) (bool, error) {
	root, isWhole := file, len(part.cuts.Splices) == 0
	if !isWhole {
		var err error
		if root, err = j.read(ctx, part.cuts.Apply(file.code.Text)); err != nil || root.parses {
			return false, err
		}
	}
	// How far a parser gets past a loose bracket depends on what was cut, so for that alone the faults may differ.
	isSameFault := root.code.Index(part.cuts.Moved(file.fault.Start)) == root.code.Index(root.fault.Start)
	if !isSameFault && (len(file.code.Loose) == 0 || len(root.code.Loose) == 0) {
		return false, nil
	}
	s.seen = map[string]bool{root.code.Text: true}
	best, err := s.run(ctx, root)
	if best == nil || !isSameFault && len(best.path()[0].code.Loose) >= len(root.code.Loose) {
		return false, err
	}
	for n, step := range best.path() {
		change, ok := part.restore(step.change)
		if !ok {
			return n > 0, nil
		}
		j.doc.apply([]guess.Change{change})
		// A further fault in an excerpt may come from the cuts, so it is left for the parser to find in the file.
		if step.pending == 0 && (!isWhole || !best.parses) {
			break
		}
	}
	return true, nil
}
