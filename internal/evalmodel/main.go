// Evalmodel builds small goals with a forge binary and the model that the environment names, and judges each project
// with a test that the model never sees.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"forge/internal/scratch"
	"forge/workspaces"
)

type options struct {
	forge, goals, only, keep string
	limit                    time.Duration
	reference                bool
}

func main() {
	var o options
	flag.StringVar(&o.forge, "forge", "forge", "the `binary` to measure")
	flag.StringVar(&o.goals, "goals", "evals/model", "the `folder` of goals")
	flag.StringVar(&o.only, "only", "", "the `names` of the goals to run, with commas between")
	flag.StringVar(&o.keep, "keep", "", "a new or empty `folder` in which to keep each goal's project and data")
	flag.DurationVar(&o.limit, "limit", 30*time.Minute, "how long a build may take before it counts as hung")
	flag.BoolVar(&o.reference, "reference", false, "call no model: try each hidden test on the solutions in its file")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	holds, err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if !holds {
		os.Exit(2)
	}
}

func run(ctx context.Context, out io.Writer, o options) (holds bool, err error) {
	if provider := strings.ToLower(strings.TrimSpace(os.Getenv("DEFAULT_PROVIDER"))); !o.reference && (provider == "" || provider == "direct") {
		return false, errors.New("these goals need a model, and DEFAULT_PROVIDER is direct or unset; evals/README.md shows how to name one")
	}
	if o.limit <= 0 {
		return false, fmt.Errorf("the time limit must be more than 0, not %s", o.limit)
	}
	goals, err := readGoals(o.goals, o.only)
	if err != nil {
		return false, err
	}
	var root string
	if o.keep == "" {
		root, err = os.MkdirTemp("", "forge-eval-")
		defer func() { err = errors.Join(err, scratch.Remove(root)) }()
	} else if err = workspaces.CheckExport(o.keep); err == nil {
		root, err = filepath.Abs(o.keep)
	}
	if err != nil {
		return false, err
	}
	if o.reference {
		return forge(o.forge).checkReferences(ctx, out, goals, workspaces.Folder(root))
	}

	var total tally
	for _, g := range goals {
		var r result
		if r, err = forge(o.forge).attempt(ctx, g, workspaces.Folder(root).Sub(g.name), o.limit); err != nil {
			break // what was measured is still summed
		}
		total = append(total, r)
		fmt.Fprint(out, r)
	}
	if len(total) > 0 {
		fmt.Fprint(out, total)
	}
	return total.holds(), err
}
