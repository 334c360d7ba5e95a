// Package guess proposes the edits that may repair a syntax error, each with a cost. It runs no parser.
package guess

import (
	"cmp"
	"slices"

	"forge/internal/syntax"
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
	// Sparseness is how many bytes a file has, at the least, for each error.
	Sparseness int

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
	// tokenKinds try every token everywhere, and need the n-grams to choose.
	tokenKinds  = []kind{insertedTokens, replacedTokens, deletedTokens, exchangedTokens, fusedWords, lostNames}
	commonKinds = []kind{misspeltKeywords, farBrackets, closedBrackets, quotes, longStrings, strangeCharacters, entities}
	pythonKinds = []kind{
		indentation, missingBodies, lineBreaks, python2, foreignForms, headers, separators, pythonReplacements,
		strayTokens, pythonKeywords, spacedNames, keywordNames, pythonFusedWords, bracketPairs, bareItems,
	}

	pythonSnippet = python(0.22, 3, exchangedSigns)
	pythonModule  = python(0.5, 8, surcharged(3, tokenKinds))
	golang        = braced(lex.Go, idleStatement, idleParentheses, idleInitializer)
	javaScript    = braced(lex.JavaScript, idleStatement, idleParentheses, looseAngle)
)

// StyleOf returns the style for a file of a size in bytes.
func StyleOf(language syntax.Language, size int) *Style {
	// Shorter Python has too few n-grams to tell a lost token from prose, which some token would make parse too.
	const moduleSize = 1000
	switch {
	case language == syntax.Go:
		return golang
	case language == syntax.JavaScript:
		return javaScript
	case size < moduleSize:
		return pythonSnippet
	}
	return pythonModule
}

func python(trust, step float64, more kind) *Style {
	return &Style{
		Language: lex.Python, Step: step, Rest: 4, Sparseness: 25, Most: 10 + step, reach: 14, perToken: 0.06, trust: trust, loose: 6, misfit: 2,
		sweeps: []sweep{fences, insideOutStrings, prompts, markup, printStatements},
		kinds:  slices.Concat(pythonKinds, commonKinds, []kind{more}), oddities: pythonOddities,
	}
}

// surcharged returns a kind that proposes what some others do, at a further cost, unless only indentation is amiss.
func surcharged(cost float64, kinds []kind) kind {
	return func(s *site) {
		if s.says("indent") && len(s.Loose) == 0 {
			return
		}
		known := len(s.changes)
		for _, propose := range kinds {
			propose(s)
		}
		for i := known; i < len(s.changes); i++ {
			s.changes[i].Cost = s.changes[i].Cost*s.style.trust + cost
		}
	}
}

func braced(language *lex.Language, oddities ...oddity) *Style {
	return &Style{
		Language: language, Step: 22, Rest: 12, Sparseness: 60, Most: 45, reach: 30, perToken: 0.08, trust: 1, loose: 14, misfit: 5,
		sweeps: []sweep{fences, prompts}, kinds: slices.Concat(tokenKinds, commonKinds), oddities: oddities,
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
