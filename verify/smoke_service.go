package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/verify/internal/probe"
)

// logDelay lets a server log a failure, which many do after they have answered.
const logDelay = 250 * time.Millisecond

// tryService boots a service and calls its operations.
func (r *Run) tryService(ctx context.Context, entry toolchain.Entry) (got result, _ error) {
	routes, documents := r.routes(), r.documents()
	var seen probe.Result
	ended, err := r.withService(ctx, entry, func(target probe.Target) {
		target.Documents = append(slices.Clone(documents), documentOf(routes))
		if seen = probe.Service(ctx, target); len(seen.Failures) > 0 {
			time.Sleep(logDelay)
		}
	})
	if err != nil {
		return got, err
	}
	got.Commands = []task.CommandRun{{Command: entry.Shown}}
	if seen.Exited { // otherwise the code tells only of the signal that Forge stopped it with
		got.Commands[0].ExitCode = ended.ExitCode
	}
	if seen.Exited && !seen.Booted && explainsItself(ended) && !entry.IsDeclared && r.options.Verify.Kind == "" {
		help := entry.Command
		help.Args = []string{"sh", "-c", entry.Line + " --help"}
		if helped, err := r.battery.Sandbox.Run(ctx, help); err == nil && helped.ExitCode == 0 { // a CLI, of which serving is one command
			got.summary = entry.Shown + " gives its help"
			got.Notes = []string{entry.Shown + " can serve HTTP, but asks for arguments; commands.run in " + toolchain.ConfigFile + " can give them"}
			return got, nil
		}
	}
	if ended.LimitHit != "" {
		seen.Failures = append(seen.Failures, probe.Failure{Rule: "limit", Message: "the service reached the sandbox's limit on " + ended.LimitHit})
	}
	log := ended.Stdout + "\n" + ended.Stderr
	for _, failure := range seen.Failures {
		finding := task.Fault(failure.Rule, entry.File, 1, failure.Message)
		// With several failures, the log does not tell which trace is whose.
		file, line, isLogged := entry.Locate(log)
		if route := declaration(routes, failure.Route); route != nil && (!isLogged || len(seen.Failures) > 1) {
			finding.File, finding.Line = route.File, route.Line
		} else if isLogged {
			finding.File, finding.Line = file, line
		}
		finding.Message += "\nThe service's log:\n" + r.project().WithoutCopies(toolchain.LogExcerpt(log))
		got.Findings = append(got.Findings, finding)
	}
	for _, route := range seen.Answered {
		got.evidence = append(got.evidence, task.RouteAnswered(route.Method, route.Path))
	}
	if seen.Booted && !seen.Described && len(documents) == 0 {
		got.Notes = append(got.Notes, "no OpenAPI document was found, so only the routes that the source spells out were called, with made-up bodies")
		seen.Absent = unreached(routes, seen)
	}
	if len(seen.Refused) > 0 {
		got.Notes = append(got.Notes, "answered the probe's made-up input only with refusals: "+probe.Describe(seen.Refused))
	}
	if len(seen.Absent) > 0 {
		got.Notes = append(got.Notes, "gave only 404 or 405, and may not have been reached: "+probe.Describe(seen.Absent))
	}
	got.summary = fmt.Sprintf("booted; %s to %s, no 5xx", text.Count(seen.Calls, "call"), text.Count(len(seen.Answered)+len(seen.Refused), "operation"))
	return got, nil
}
