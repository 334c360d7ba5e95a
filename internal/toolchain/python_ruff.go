package toolchain

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// Format sorts a project's imports and formats it, in place.
func (t *Tools) Format(ctx context.Context, project workspaces.Folder) error {
	// What Ruff cannot format is left for the battery to report.
	for _, args := range [][]string{{"check", "--no-cache", "--select=I", "--fix-only"}, {"format", "--no-cache"}} {
		if _, err := t.python.box.Run(ctx, t.venv.command(project, "ruff", args...)); err != nil {
			return err
		}
	}
	return nil
}

// Lint runs Ruff's formatter and linter, changing nothing.
func (t *Tools) Lint(ctx context.Context, project workspaces.Folder) (Outcome, error) {
	var outcome Outcome
	for _, args := range [][]string{{"format", "--check", "--no-cache"}, {"check", "--no-fix", "--no-cache"}} {
		result, err := t.python.box.Run(ctx, t.venv.command(project, "ruff", append(args, "--output-format=json-lines")...))
		if err != nil {
			return outcome, err
		}
		outcome.Add(outcomeOf("ruff "+strings.Join(args, " "), result, ruffFindings(result.Stdout, project)))
	}
	return outcome, nil
}

func ruffFindings(output string, project workspaces.Folder) []task.Finding {
	dir, _ := filepath.EvalSymlinks(string(project)) // Ruff prints real paths
	var findings []task.Finding
	for line := range strings.Lines(output) {
		var d struct {
			Code, Filename, Message string
			Location                struct{ Row int }
		}
		if json.Unmarshal([]byte(line), &d) == nil {
			file := filepath.ToSlash(strings.TrimPrefix(d.Filename, dir+string(filepath.Separator)))
			findings = append(findings, fault(d.Code, file, max(1, d.Location.Row), d.Message))
		}
	}
	return findings
}
