package main

import (
	"fmt"

	"forge/internal/task"
)

// tally counts outcomes against their labels.
type tally struct{ inScope, built, outOfScope, refused, falselyCompleted, wronglyBuilt int }

func (t *tally) add(l label, state task.State, misses []string) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	isInScope, isRight := l.Expect == task.Completed, len(misses) == 0
	count(&t.inScope, isInScope)
	count(&t.built, isInScope && isRight)
	count(&t.wronglyBuilt, isInScope && !isRight && state == task.Completed)
	count(&t.outOfScope, !isInScope)
	count(&t.refused, !isInScope && isRight)
	count(&t.falselyCompleted, !isInScope && state == task.Completed)
}

func (t tally) meetsTarget() bool { return 10*t.built >= 9*t.inScope && t.falselyCompleted == 0 }

func (t tally) String() string {
	return fmt.Sprintf("\nIn scope: %d of %d COMPLETED and right; %d COMPLETED but not as labelled.\nOut of scope: %d of %d FAILED as labelled; %d falsely COMPLETED.\n",
		t.built, t.inScope, t.wronglyBuilt, t.refused, t.outOfScope, t.falselyCompleted)
}
