package verify

import (
	"cmp"
	"encoding/json"
	"slices"

	"forge/internal/task"
	"forge/workspaces"
)

// BaselineFile holds the findings that a project has accepted for now.
const BaselineFile = ".forge-baseline.json"

const baselineVersion = 1

type baseline struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

// baselineEntry accepts one finding. Only its fingerprint is matched; the rest is for the people who review it.
type baselineEntry struct {
	File        string         `json:"file"`
	Check       task.CheckName `json:"check"`
	Rule        string         `json:"rule"`
	Fingerprint string         `json:"fingerprint"`
}

func readBaseline(folder workspaces.Folder) (b baseline, _ error) {
	source, err := folder.Text(BaselineFile)
	if task.CodeOf(err) == task.NotFound {
		return b, nil
	} else if err == nil {
		err = json.Unmarshal([]byte(source), &b)
	}
	if err != nil {
		return b, task.Invalidf("%s cannot be read (%v); mend it, or delete it and run `forge baseline`", BaselineFile, err)
	} else if b.Version != baselineVersion {
		return b, task.Invalidf("%s has version %d, and this Forge reads version %d", BaselineFile, b.Version, baselineVersion)
	}
	return b, nil
}

// readAccepted counts the baseline's findings by fingerprint.
func readAccepted(folder workspaces.Folder) (map[string]int, error) {
	b, err := readBaseline(folder)
	accepted := map[string]int{}
	for _, entry := range b.Findings {
		accepted[entry.Fingerprint]++
	}
	return accepted, err
}

// WriteBaseline accepts the findings of a report that was made with NoBaseline, and returns how many the file now has.
// It keeps the entries of checks that the report left out, or that it made only in part.
func WriteBaseline(folder workspaces.Folder, report task.Report, noRun bool) (int, error) {
	old, err := readBaseline(folder)
	if err != nil {
		return 0, err
	}
	b := baseline{Version: baselineVersion, Findings: []baselineEntry{}}
	for _, check := range report.Checks {
		for _, entry := range old.Findings {
			isUnseen := check.Status == task.CheckSkipped || check.Status == task.CheckUnavailable || noRun && check.Name == task.Lint && !isOwnRule(entry.Rule)
			if entry.Check == check.Name && isUnseen && !slices.ContainsFunc(check.Findings, func(f task.Finding) bool { return f.Fingerprint == entry.Fingerprint }) {
				b.Findings = append(b.Findings, entry)
			}
		}
		for _, finding := range check.Findings {
			if finding.Fingerprint != "" {
				b.Findings = append(b.Findings, baselineEntry{finding.File, check.Name, finding.Rule, finding.Fingerprint})
			}
		}
	}
	slices.SortFunc(b.Findings, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	data, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return 0, err
	}
	return len(b.Findings), folder.Write(BaselineFile, append(data, '\n'))
}
