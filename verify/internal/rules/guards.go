package rules

import (
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
)

// This file tells whether a value has been checked before it is used.

var (
	testers  = text.Words(`includes indexOf has hasOwn Contains test match fullmatch MatchString isInteger`)
	shapes   = text.Words(`isdigit isalnum isalpha isidentifier isdecimal match`)
	negation = regexp.MustCompile(`\bnot\s|![^=]|\bis None|==+ *-1|< *0`)
)

// isListed reports whether an occurrence of a value is the subject of a test against a list, a table or a pattern.
func isListed(value *syntax.Node) bool {
	switch parent := value.Parent; {
	case parent.Is("comparison_operator", "binary_expression"):
		return value == parent.At(0) && (parent.At(1).Source() == "in" || parent.At(1).Source() == "not in")
	case parent.Is("arguments", "argument_list"):
		return testers[lastWord(parent.Parent.At(0))]
	case parent.Class() == syntax.Index:
		return value != parent.At(0)
	default:
		return parent.Class() == syntax.Member && shapes[lastWord(parent)]
	}
}

// isChecked reports whether a value reaches a place only if it passed a test: the place is inside the test's branch, or
// the branch for failing it leaves or gives another value. A look-up in a cache has the opposite form.
func (s Source) isChecked(value, place *syntax.Node, isTest func(test, occurrence *syntax.Node) bool) bool {
	function := place.Within(syntax.Function)
	tests := func(test *syntax.Node) bool {
		return slices.ContainsFunc(s.Inside(test, value.Class()), func(n *syntax.Node) bool { return n.Text == value.Text && isTest(test, n) })
	}
	for _, branch := range s.Inside(function, syntax.Branch) {
		condition, body := branch.Child("condition"), branch.Child("consequence")
		if condition == nil || condition.End() > place.Start || !tests(condition) && !tests(branch.Child("initializer")) {
			continue
		}
		if fails := negation.MatchString(condition.Text) || holdsAny(condition.Text, `".."`, `'..'`); fails != body.Holds(place) && (!fails || leaves(body, value)) {
			return true
		}
	}
	if choice := place.Within(syntax.Choice); choice != nil && (tests(choice.Child("condition")) || s.Language == syntax.Python && tests(choice.At(1))) {
		return true
	}
	return slices.ContainsFunc(function.Child("body").Parts(), func(n *syntax.Node) bool {
		return n.Is("assert_statement") && n.End() <= place.Start && tests(n)
	})
}

var refusal = regexp.MustCompile(`^(return|raise|throw|continue|break|panic|[\w.]*(abort|exit|Exit|Fatal\w*)\()`)

func leaves(body, value *syntax.Node) bool {
	last := body
	if body.Class() == syntax.Block {
		last = body.At(-1)
	}
	return refusal.MatchString(last.Source()) || slices.Contains([]string{last.At(0).Source(), last.At(0).At(0).Source()}, value.Text)
}
