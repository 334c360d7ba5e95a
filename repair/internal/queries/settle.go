package queries

import (
	"fmt"
	"slices"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// settle makes a file's plans, and gives up each one that would change a variable under something else that reads it.
func settle(file *syntax.File, plans []*plan) {
	for _, p := range plans {
		if err := p.make(); err != nil {
			p.giveUp(err.Error())
		}
	}
	for again := true; again; {
		live := slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.Reason != "" })
		again = false
		for _, p := range live {
			if reason := p.conflict(file, live); reason != "" {
				p.giveUp(reason)
				again = true
			}
		}
	}
}

func (p *plan) giveUp(reason string) {
	p.Finding = sweep.Finding{Line: p.Line, Reason: "the query stays as it is: " + reason}
}

func (p *plan) conflict(file *syntax.File, live []*plan) string {
	for _, c := range p.carriers {
		for _, s := range c.steps {
			for _, use := range origins.Uses(file, c.name, s.site) {
				if !onlyLooks(file, use) && !slices.ContainsFunc(live, func(other *plan) bool { return slices.Contains(other.consumed, use) }) {
					return fmt.Sprintf("%s is also used on line %d, which would see it changed", c.name, use.Line)
				}
			}
		}
	}
	for _, other := range live {
		addsTooEarly := p.list != "" && other.list == p.list && other.listStart == p.listStart &&
			slices.ContainsFunc(other.additions, func(e rewrite.Edit) bool { return e.Start < p.holder.Start && !slices.Contains(p.additions, e) })
		if other != p && (addsTooEarly || sweep.Overlap(p.Edits, other.Edits)) {
			return fmt.Sprintf("it shares text with the query on line %d, which needs other values", other.Line)
		}
	}
	return ""
}

// onlyLooks reports whether a use of a variable only logs it, or asks whether it is empty.
func onlyLooks(file *syntax.File, use *syntax.Node) bool {
	parent := use.Parent
	isTested := use.Role == "condition" || parent.Role == "condition" && parent.Class() == syntax.Wrapper || parent.Is("not_operator") ||
		parent.Is("conditional_expression") && parent.At(1) == use
	return isTested || parent.At(-1).Source() == "length" || parent.Parent.Child("function").Source() == "len" || isReported(file, use)
}
