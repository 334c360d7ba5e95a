// Package guess proposes the edits that may repair a syntax error, each with a cost. It runs no parser.
package guess

import (
	"cmp"
	"slices"

	"forge/repair/internal/mend/lex"
	"forge/repair/internal/mend/ngram"
)

// Fault is a parser's complaint about the bytes from Start to End.
type Fault struct {
	Start, End int
	Message    string
}

// A kind proposes the changes of one sort that suit a site.
type kind func(*site)

// A sweep returns the changes of one sort that are right wherever in a broken file they apply, so need no search.
type sweep func(*lex.Code) []Change

// Style is how the errors of a language are guessed at.
type Style struct {
	Language *lex.Language
	// Step is what any edit adds to the cost of a repair.
	Step float64
	// Rest is the least that a fault which is left will cost.
	Rest float64
	// Most is what the edits for one error may cost. Past that, they are more likely nonsense than what was meant.
	Most float64

	sweeps []sweep
	kinds  []kind
	// reach is how many tokens from a clue an edit may be, and perToken what each of them costs.
	reach    int
	perToken float64
	// trust weighs the n-grams against the costs that the kinds set.
	trust float64
	// loose and misfit are the strain of a bracket without a mate, and of a line whose indentation denies its brackets.
	loose, misfit float64
	oddities      []oddity
}

var (
	pastedSweeps = []sweep{fences, prompts}
	bracedKinds  = []kind{
		insertedTokens, replacedTokens, deletedTokens, exchangedTokens, fusedWords, lostNames, misspeltKeywords,
		farBrackets, closedBrackets, quotes, longStrings, strangeCharacters, entities,
	}
)

// The styles.
var (
	Python = &Style{
		Language: lex.Python, Step: 3, Rest: 4, Most: 13, reach: 14, perToken: 0.06, trust: 0.22, loose: 6, misfit: 2, oddities: pythonOddities,
		sweeps: []sweep{fences, prompts, markup, printStatements},
		kinds: []kind{
			indentation, missingBodies, lineBreaks, python2, foreignForms, headers, separators, pythonReplacements,
			strayTokens, pythonKeywords, spacedNames, keywordNames, misspeltKeywords, pythonFusedWords, exchangedTokens,
			farBrackets, closedBrackets, bracketPairs, bareItems, quotes, longStrings, strangeCharacters, entities,
		},
	}
	Go         = braced(lex.Go, idleStatement, idleParentheses, idleInitializer)
	JavaScript = braced(lex.JavaScript, idleStatement, idleParentheses, looseAngle)
)

func braced(language *lex.Language, oddities ...oddity) *Style {
	return &Style{
		Language: language, Step: 22, Rest: 12, Most: 45, reach: 30, perToken: 0.08, trust: 1, loose: 14, misfit: 5,
		sweeps: pastedSweeps, kinds: bracedKinds, oddities: oddities,
	}
}

// Sweep passes apply the changes of each sweep, in order and not overlapping. It returns the text with those made.
func (s *Style) Sweep(text string, apply func([]Change) string) string {
	code := s.Language.Read(text)
	for _, find := range s.sweeps {
		if changes := find(code); len(changes) > 0 {
			code = s.Language.Read(apply(changes))
		}
	}
	return code.Text
}

// Propose returns the changes that may repair a fault, the cheapest first. Hints are further offsets to look at.
func (s *Style) Propose(code *lex.Code, fault Fault, hints []int, model *ngram.Model) []Change {
	here := newSite(s, code, fault, hints, model)
	for _, propose := range s.kinds {
		propose(here)
	}
	here.weigh()
	slices.SortStableFunc(here.changes, func(a, b Change) int { return cmp.Compare(a.Cost, b.Cost) })
	return here.changes
}

// Strain says how unlike working code a text is, on the scale of a change's cost.
func (s *Style) Strain(code *lex.Code, model *ngram.Model) float64 {
	strain := s.loose*float64(len(code.Loose)) + s.misfit*float64(len(code.Misfits()))
	for i := range code.Tokens {
		strain += s.trust * model.OddCall(code, i)
		for _, odd := range s.oddities {
			strain += odd(code, i)
		}
	}
	return strain
}
