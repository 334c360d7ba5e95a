package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"forge/workspaces"
)

// checkReferences reports whether each hidden test passes on its reference, and fails on the starting files and on the
// wrong solution. It needs no model.
func (f forge) checkReferences(ctx context.Context, out io.Writer, goals []goal, root workspaces.Folder) (holds bool, _ error) {
	holds = true
	for _, g := range goals {
		layers := []files{g.start, g.reference, g.wrong}
		for i, name := range []string{"start", "reference", "wrong"} {
			project := root.Sub(g.name).Sub(name)
			if err := lay(project, layers[:i+1]...); err != nil {
				return false, err
			}
			fault, err := f.judge(ctx, g, project)
			if err != nil {
				return false, err
			}
			mark := "ok"
			if (fault == "") != (name == "reference") {
				mark, holds = "MISS", false
			}
			fmt.Fprintf(out, "%-4s %-16s %-9s%s", mark, g.name, name, note(cmp.Or(fault, "passed")))
		}
	}
	return holds, nil
}
