package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/guard"
	"forge/internal/patch"
	"forge/internal/syntax"
	"forge/internal/text"
	"forge/workspaces"
)

// List is the file tools' view of the checkout.
func (w *worker) List(ctx context.Context) ([]workspaces.File, error) {
	tree, err := w.checkout.Tree(ctx)
	return tree.Files, err
}

// Apply is the file tools' way to change it.
func (w *worker) Apply(ctx context.Context, changes []agent.Change) error {
	var all patch.Patch
	for _, asked := range changes {
		_, mode, err := patch.Read(w.config.Folder, asked.Path)
		if err != nil {
			return err
		}
		change := patch.Change{Path: asked.Path, OldMode: mode, NewMode: mode}
		if !asked.IsNew {
			change.Before = []byte(asked.Before)
		}
		if !asked.Removes {
			change.After = []byte(asked.After)
		}
		if err := w.checkSeen(change); err != nil && asked.IsWhole {
			return err
		}
		all = all.Then(patch.Patch{change})
	}
	return w.write(ctx, all)
}

// write is the one way in which a request changes the checkout. The caller holds writing.
func (w *worker) write(ctx context.Context, change patch.Patch, notes ...string) error {
	if len(change) == 0 {
		return nil
	} else if slices.ContainsFunc(change.Files(), isInGit) {
		return errors.New("nothing in .git may be changed")
	}
	files, diff, warnings := change.Files(), diffOf(change), append(warningsOf(change), notes...)
	wasAsked, err := w.permitAsking(ctx, Question{Kind: AboutWrite, Text: "Write " + text.Some(files) + "?", Files: files, Diff: diff, Warnings: warnings, Always: "every write"})
	if err != nil {
		return err
	} else if err := change.ApplyTo(w.config.Folder); err != nil {
		return err
	} else if err := w.run.Edited(ctx, change); err != nil { // what is not recorded could not be reverted
		return errors.Join(err, change.Reversed().ApplyTo(w.config.Folder))
	}
	w.sawWritten(change)
	w.changes, w.isUnchecked, w.report = w.changes.Then(change), true, nil
	w.tell(Event{Type: Changed, Agent: w.name, Files: files, Diff: diff, WasAsked: wasAsked})
	return nil
}

// isInGit holds for the spellings that a file system which ignores case, or Windows, takes for .git.
func isInGit(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.EqualFold(strings.TrimRight(part, ". "), ".git") })
}

// diffOf also tells of the changes that a unified diff has no lines for.
func diffOf(p patch.Patch) string {
	var out strings.Builder
	for _, change := range p {
		lines := ""
		if !text.Valid(change.Before) || !text.Valid(change.After) {
			lines = fmt.Sprintf("Binary file %s is %s\n", change.Path, fateOf(change))
		} else if lines = (patch.Patch{change}).Diff(); lines == "" && (change.Before == nil || change.After == nil) {
			lines = fmt.Sprintf("Empty file %s is %s\n", change.Path, fateOf(change))
		}
		if isExecutable := change.NewMode&0o100 != 0; change.After != nil && isExecutable != (change.OldMode&0o100 != 0) {
			lines += fmt.Sprintf("File %s is %s executable\n", change.Path, map[bool]string{true: "now", false: "no longer"}[isExecutable])
		}
		out.WriteString(lines)
	}
	return out.String()
}

func fateOf(change patch.Change) string {
	if change.After == nil {
		return "removed"
	}
	return "written, with " + text.Count(len(change.After), "byte")
}

// warningsOf names the changes that could make the checks pass for the wrong reason. The person may well have asked for them.
func warningsOf(p patch.Patch) (warnings []string) {
	for _, change := range p {
		edit := agent.Change{Path: change.Path, Before: string(change.Before), After: string(change.After)}
		switch {
		case guard.Setting(edit.Path) != nil:
			warnings = append(warnings, edit.Path+" decides how the project is checked.")
		case guard.Evasion(edit) != nil:
			warnings = append(warnings, edit.Path+" gains a line that turns a check off, or that can tell when it is under test.")
		case syntax.IsTest(edit.Path) && losesLines(edit):
			warnings = append(warnings, "Tests that were there in "+edit.Path+" are changed or removed.")
		}
	}
	return warnings
}

// losesLines leaves out imports, which change whenever a test is added.
func losesLines(edit agent.Change) bool {
	kept := map[string]bool{"": true}
	for line := range strings.Lines(edit.After) {
		kept[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(edit.Before) {
		if line = strings.TrimSpace(line); !kept[line] && !strings.Contains(line, "import ") && !strings.Contains(line, "require(") {
			return true
		}
	}
	return false
}
