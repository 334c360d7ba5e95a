package repair

import (
	"fmt"
	"slices"

	"forge/internal/task"
)

// loopGuard ends the loop. All that it knows is the list of attempts, so it outlasts the process with that list.
type loopGuard struct {
	limit int
	// series holds the attempts since someone else last changed the files.
	series []task.Repair
	// pardoned counts those of them that came before a renewal.
	pardoned int
}

// newLoopGuard takes up the attempts that have led to a tree.
func newLoopGuard(limit int, history []task.Repair, tree string) *loopGuard {
	g := &loopGuard{limit: limit}
	for _, attempt := range slices.Backward(history) {
		left := attempt.Base
		if attempt.IsKept() {
			left = attempt.Tree
		}
		if attempt.Attempt == 0 {
			continue
		} else if left != tree {
			break
		}
		g.series, tree = slices.Insert(g.series, 0, attempt), attempt.Base
		if attempt.Attempt == 1 {
			break
		}
	}
	return g
}

func (g *loopGuard) allowsMore() bool { return len(g.series)-g.pardoned < g.limit }

func (g *loopGuard) renew() { g.pardoned = len(g.series) }

// repeats says why a patch, which gives this tree, is not worth running, or returns "".
func (g *loopGuard) repeats(patchHash, tree string) string {
	for _, earlier := range g.series {
		switch {
		case tree == earlier.Base:
			return fmt.Sprintf("it goes back to the files as they were before attempt %d", earlier.Attempt)
		case patchHash == earlier.Hash, tree == earlier.Tree, tree == earlier.Proposed:
			return fmt.Sprintf("it repeats attempt %d", earlier.Attempt)
		}
	}
	return ""
}

// isStuck reports whether the model's last two attempts came to nothing.
func (g *loopGuard) isStuck() bool {
	last := g.series[max(g.pardoned, len(g.series)-2):]
	return len(last) == 2 && !slices.ContainsFunc(last, func(r task.Repair) bool { return r.Fixer != modelFixer || r.IsKept() })
}

// add numbers an attempt, and counts it.
func (g *loopGuard) add(attempt task.Repair) task.Repair {
	attempt.Attempt = len(g.series) + 1
	g.series = append(g.series, attempt)
	return attempt
}
