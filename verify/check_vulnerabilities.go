package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"forge/internal/advisories"
	"forge/internal/task"
	"forge/internal/text"
)

var vulnerabilitiesCheck = check{name: task.Vulnerabilities, run: func(_ context.Context, r *Run) (got result, err error) {
	scan := r.scan()
	findings, read := scan.findings(task.Vulnerabilities)
	got.Findings, got.Notes = findings, slices.Concat(scan.unread.notes(), scan.unruled.notes())
	got.summary = text.Count(read, "source file") + " read"
	var tests omissions
	for _, source := range scan.sources {
		if source.IsTest && !r.options.IsNew {
			tests.add("taken for tests, and not held to the rules", source.Path)
		}
	}
	got.Notes = append(got.Notes, tests.notes()...)
	dependencies := r.dependencies(&got)
	for _, ecosystem := range advisories.Ecosystems {
		if pins := dependencies[ecosystem]; len(pins) > 0 {
			err = errors.Join(err, r.matchAdvisories(&got, ecosystem, pins))
		}
	}
	if len(dependencies) == 0 {
		got.Notes = append(got.Notes, "advisories were not checked: no dependency is declared")
	}
	got.notApplicable = read == 0 && len(dependencies) == 0
	return got, err
}}

func (r *Run) dependencies(got *result) map[advisories.Ecosystem][]advisories.Pin {
	all := map[advisories.Ecosystem][]advisories.Pin{}
	for _, file := range r.files.judged(func(name string) bool { return advisories.EcosystemOf(name) != "" && !r.isForeign(name) }) {
		if pins, err := advisories.Pins(r.files.Folder, file.Path); err != nil {
			got.Notes = append(got.Notes, fmt.Sprintf("advisories were not checked for %s, which cannot be read: %.200v", file.Path, err))
		} else if ecosystem := advisories.EcosystemOf(file.Path); len(pins) > 0 {
			all[ecosystem] = append(all[ecosystem], pins...)
		}
	}
	return all
}

func (r *Run) matchAdvisories(got *result, ecosystem advisories.Ecosystem, all []advisories.Pin) error {
	const staleAfter = 30 * 24 * time.Hour
	// Of two files with one pin, the first is reported, and under --changed that must be the changed one.
	isOld := func(pin advisories.Pin) bool { return !r.files.isChanged(pin.File) }
	all = append(slices.DeleteFunc(slices.Clone(all), isOld), all...)
	pins, open := ecosystem.Settle(all)
	matches, status, err := r.battery.Advisories.Match(ecosystem, pins)
	if errors.Is(err, advisories.ErrNoCopy) {
		got.Notes = append(got.Notes, fmt.Sprintf("advisories were not checked for %s packages: there is no local copy; `forge vulndb update` fetches one", ecosystem))
		return nil
	} else if err != nil {
		return task.Errorf(task.ToolMissing, "%v", err)
	}
	got.summary += fmt.Sprintf("; %s held against %d advisories", text.Count(len(pins), string(ecosystem)+" package"), status.Advisories)
	if len(open) > 0 {
		got.Notes = append(got.Notes, "not pinned, and so not checked against advisories: "+text.Some(open))
	}
	if time.Since(status.Newest) > staleAfter {
		got.Notes = append(got.Notes, fmt.Sprintf("the newest %s advisory in the copy is from %s; `forge vulndb update` renews it", ecosystem, status.Newest.Format(time.DateOnly)))
	}
	for _, match := range matches {
		message := fmt.Sprintf("%s %s: %s", match.Name, match.Version, cmp.Or(match.Summary, "it has a known vulnerability"))
		if len(match.Aliases) > 0 {
			message += " (" + strings.Join(match.Aliases, ", ") + ")"
		}
		finding := task.Fault(match.ID, match.File, match.Line, message)
		finding.Subject = match.Name + match.Version
		if finding.Fix = "Replace the package: no later version is known to fix it"; match.Fixed != "" {
			finding.Fix = "Upgrade to " + match.Fixed + " or later"
		}
		got.Findings = append(got.Findings, finding)
	}
	return nil
}
