package ngram

import (
	"math"

	"forge/repair/internal/mend/lex"
)

// callAt returns the name called by a bracket and how many arguments it has, or false if that is no whole call.
func callAt(code *lex.Code, opener int) (callee uint64, arguments uint64, ok bool) {
	t, name := code.At(opener), code.At(opener-1)
	if t.Mate < opener || name.Kind != lex.Name || t.Text != "(" {
		return 0, 0, false
	}
	for i := opener + 1; i < t.Mate; i = max(i, code.At(i).Mate) + 1 {
		if code.At(i-1).Is(",", "(") {
			arguments++
		}
	}
	return mix(callEvent, hash(name.Text)), arguments, true
}

// learnCalls counts the arguments of the calls that lie clear of a range of bytes.
func (m *Model) learnCalls(code *lex.Code, from, to int) {
	for i := range code.Tokens {
		if callee, arguments, ok := callAt(code, i); ok && (code.At(code.At(i).Mate).Start < from || code.At(i).Start > to) {
			m.count(callee, arguments, 1)
		}
	}
}

// OddCall returns how surprising a call's number of arguments is, in nats: 0 if it has been seen, or the name has not.
func (m *Model) OddCall(code *lex.Code, opener int) float64 {
	callee, arguments, ok := callAt(code, opener)
	if !ok || m.counts[mix(callee, arguments)].seen > 0 {
		return 0
	}
	all := m.counts[callee]
	return math.Log1p(2 * float64(all.seen) / float64(max(1, all.outcomes*all.outcomes)))
}
