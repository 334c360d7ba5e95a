package verify

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify/internal/probe"
)

const (
	programTimeout = time.Minute
	maxEntries     = 8
)

var smokeCheck = check{name: task.Smoke, runsCode: true, run: func(ctx context.Context, r *Run) (got result, _ error) {
	if !r.project().HasCode() && r.options.Commands.Run == "" {
		return noCode, nil
	}
	work, err := r.readyCopy(task.Smoke)
	if err != nil {
		return got, err
	}
	entries, blocked, missing := r.entries(work)
	if got.Add(blocked); len(entries) > maxEntries {
		got.Notes = append(got.Notes, text.Count(len(entries)-maxEntries, "more program")+" not started")
	}
	var summaries []string
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		try := r.tryProgram
		switch entry.Kind {
		case toolchain.Service:
			try = r.tryService
		case staticSite:
			try = r.trySite
		}
		tried, err := try(ctx, entry)
		if err != nil {
			return got, err
		}
		got.Add(tried.Outcome)
		got.evidence, summaries = append(got.evidence, tried.evidence...), append(summaries, tried.summary)
	}
	got.notApplicable = len(entries) == 0
	got.summary = cmp.Or(strings.Join(summaries, "; "), "nothing to start was found; commands.run in "+toolchain.ConfigFile+" can name it")
	return got, missing
}}

var (
	usage = regexp.MustCompile(`(?im)^\W*usage\b`)
	crash = regexp.MustCompile(`(?m)^Traceback \(most recent|^(panic|fatal error|sh|make): |can't open file|^\w*Error: |^\s+at .*:\d+:\d+\)?$`)
)

// explainsItself reports whether a program ended by saying how it is used, or with the code for wrong arguments.
func explainsItself(ended sandbox.Result) bool {
	output := ended.Stdout + "\n" + ended.Stderr
	isUsageCode := (ended.ExitCode == 2 || strings.HasSuffix(output, "\nexit status 2\n")) && strings.TrimSpace(output) != ""
	return !ended.TimedOut && ended.LimitHit == "" && (isUsageCode || usage.MatchString(output)) && !crash.MatchString(output)
}

// tryProgram imports a library. It asks a CLI for help, and if it takes no such flag runs it with no arguments.
func (r *Run) tryProgram(ctx context.Context, entry toolchain.Entry) (got result, _ error) {
	attempts := []string{" --help", ""}
	if got.summary = entry.Shown + " starts"; entry.Kind == toolchain.Library {
		attempts, got.summary = attempts[1:], "the library imports"
	}
	var ended sandbox.Result
	for _, arguments := range attempts {
		attempt, listened := entry, false
		attempt.Command.Args, attempt.Command.Timeout = []string{"sh", "-c", entry.Line + arguments}, programTimeout
		var err error
		ended, err = r.withService(ctx, attempt, func(target probe.Target) {
			if listened = probe.Await(ctx, target) == nil; !listened || entry.Kind == toolchain.Library {
				<-target.Exited
			}
		})
		if err != nil {
			return got, err
		} else if listened && entry.Kind == toolchain.CLI { // so it is a service after all
			return r.tryService(ctx, entry)
		}
		got.Commands = append(got.Commands, task.CommandRun{Command: entry.Shown + arguments, ExitCode: ended.ExitCode})
		if ended.ExitCode == 0 || entry.Kind == toolchain.CLI && explainsItself(ended) {
			return got, nil
		} else if ended.TimedOut {
			break
		}
	}
	rule, what := "crash", fmt.Sprintf("exited with %d", ended.ExitCode)
	if ended.TimedOut {
		rule, what = "hang", fmt.Sprintf("neither ended nor listened on $PORT within %s", programTimeout)
	}
	finding := task.Fault(rule, entry.File, 1, entry.Shown+" "+what+"\n"+r.project().WithoutCopies(toolchain.OutputTail(ended)))
	if file, line, found := entry.Locate(ended.Stderr); found {
		finding.File, finding.Line = file, line
	}
	got.Findings = []task.Finding{finding}
	return got, nil
}
