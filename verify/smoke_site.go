package verify

import (
	"context"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/verify/internal/probe"
)

// staticSite is the kind of a run command that only serves the project's files, and so has no routes of its own.
const staticSite toolchain.Kind = "site"

// trySite starts a file server, and asks it for the home page.
func (r *Run) trySite(ctx context.Context, entry toolchain.Entry) (got result, _ error) {
	isServed := false
	ended, err := r.withService(ctx, entry, func(target probe.Target) {
		isServed = probe.Await(ctx, target) == nil && look(ctx, proxy(target), "/") == aPage
	})
	got.Commands, got.summary = []task.CommandRun{{Command: entry.Shown}}, "the home page is served"
	if !isServed {
		got.Findings = []task.Finding{task.Fault("crash", entry.File, 1, entry.Shown+" served no page at / on $PORT\n"+toolchain.OutputTail(ended))}
	}
	return got, err
}
