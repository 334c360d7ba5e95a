package verify

import (
	"context"
	"fmt"
	"slices"

	"forge/internal/task"
)

var requirementsCheck = check{name: task.Requirements, run: func(_ context.Context, r *Run) (got result, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.ledger) == 0 {
		return result{summary: "no ledger", notApplicable: true}, nil
	}
	for _, file := range r.files.Files {
		r.observed[task.FileExists(file.Path)] = file.Size > 0
	}
	for i, entry := range r.ledger {
		r.ledger[i] = settle(entry, r.observed)
		if entry := r.ledger[i]; entry.Status != task.EntryProven {
			got.Findings = append(got.Findings, task.Fault("unmet", "", 0, fmt.Sprintf("%q: %s", entry.Text, entry.Reason)))
		}
	}
	got.summary = fmt.Sprintf("%d of %d proven", len(r.ledger)-len(got.Findings), len(r.ledger))
	got.failure = got.summary
	return got, nil
}}

// settle judges an entry afresh. One that names no evidence can never be proven.
func settle(entry task.Entry, observed map[task.Evidence]bool) task.Entry {
	named := slices.Concat(entry.Evidence, entry.Awaited)
	entry.Status, entry.Evidence, entry.Awaited = task.EntryUnmet, []task.Evidence{}, nil
	for _, evidence := range named {
		if observed[evidence] {
			entry.Evidence = append(entry.Evidence, evidence)
		} else {
			entry.Awaited = append(entry.Awaited, evidence)
		}
	}
	switch {
	case len(entry.Awaited) > 1:
		entry.Reason = fmt.Sprintf("not observed: %s and %d more", entry.Awaited[0], len(entry.Awaited)-1)
	case len(entry.Awaited) == 1:
		entry.Reason = "not observed: " + string(entry.Awaited[0])
	case len(named) > 0:
		entry.Status, entry.Reason = task.EntryProven, ""
	case entry.Reason == "":
		entry.Reason = "no evidence is named"
	}
	return entry
}
