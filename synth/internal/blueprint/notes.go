package blueprint

import (
	"fmt"
	"slices"
)

// Notes collects, for the reader of a spec, what was chosen for the caller and what the project will not honour.
type Notes struct {
	Assumptions []string
	Unmet       []Claim
}

// Assume adds a sentence, once.
func (n *Notes) Assume(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(n.Assumptions, sentence) {
		n.Assumptions = append(n.Assumptions, sentence)
	}
}

// LeaveOut adds an unmet claim, with the first reason that it is given.
func (n *Notes) LeaveOut(what, format string, args ...any) {
	if !slices.ContainsFunc(n.Unmet, func(claim Claim) bool { return claim.Text == what }) {
		n.Unmet = append(n.Unmet, Claim{Text: what, Unmet: fmt.Sprintf(format, args...)})
	}
}
