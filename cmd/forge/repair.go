package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/repair"
	"forge/workspaces"
)

func repairCommand(c *console) *cobra.Command {
	var job engine.FolderJob
	cmd := &cobra.Command{
		Use: "repair PATH...", Short: "Repair a project's folder, or the syntax of some files, in place",
		Long: "Repair a project's folder, or the syntax of some files, in place.\n\n" +
			"Exits with 0 if the folder then passes or every file parses, 2 if not, and 1 if it could not run.",
		Example: "  forge repair .\n  forge repair --dry-run broken.py src/app.ts",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "give a folder, or some files")
			}
			for _, name := range args {
				switch info, err := os.Stat(name); {
				case err != nil:
					return task.Errorf(task.InvalidRequest, "there is no file or folder %s", name)
				case info.IsDir() && len(args) > 1:
					return usageError(cmd, "give one folder, or else only files")
				case info.IsDir():
					return repairFolder(cmd.Context(), c, name, job)
				case syntax.LanguageOf(name) == "":
					return task.Errorf(task.InvalidRequest, "%s is not named like Python, Go, JavaScript or TypeScript", name)
				}
			}
			return repairFiles(cmd.Context(), c, args, job.IsDryRun)
		},
	}
	addFolderFlags(cmd, &job)
	return cmd
}

func addFolderFlags(cmd *cobra.Command, job *engine.FolderJob) {
	cmd.Flags().BoolVar(&job.IsDryRun, "dry-run", false, "show the change, and write nothing")
	cmd.Flags().Float64Var(&job.Budget, "budget", engine.DefaultBudget, "the most to spend on a model, in `USD`")
}

// onFolder lends an engine that tells of its progress.
func onFolder(ctx context.Context, c *console, use func(*engine.Engine) error) error {
	return withEngine(ctx, c, func(forge *engine.Engine) error {
		forge.Listen(func(event engine.Event) {
			c.progressf("%s\n", cmp.Or(event.Message, event.Provider+"/"+event.Model+": "+spent(event.Usage)))
		})
		return use(forge)
	})
}

func repairFolder(ctx context.Context, c *console, dir string, job engine.FolderJob) (err error) {
	if job.Dir, err = realPath(dir); err != nil {
		return err
	}
	return onFolder(ctx, c, func(forge *engine.Engine) error {
		result, err := forge.RepairFolder(ctx, job)
		if err != nil {
			return err
		} else if c.json {
			return cmp.Or(c.printJSON(result), exitUnless(result.Passed))
		}
		c.showDiff(result.Diff)
		c.showRepairs(result.Repairs)
		c.printf("\nChecks\n")
		c.showReport(result.Report)
		if c.showChanged(len(result.ModifiedFiles), job.IsDryRun); result.CutShort != "" {
			c.printf("%s\n", result.CutShort)
		}
		return exitUnless(result.Passed)
	})
}

func exitUnless(passed bool) error {
	if passed {
		return nil
	}
	return exitCode(exitDidNotPass)
}

// filesRepair is the result of `forge repair FILE...`.
type filesRepair struct {
	Passed bool          `json:"passed"`
	Files  []repair.File `json:"files"`
}

func repairFiles(ctx context.Context, c *console, names []string, isDryRun bool) error {
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	parser := repair.NewSyntax(p.battery.Tools)
	defer parser.Close()
	result, changed := filesRepair{Passed: true}, 0
	for _, name := range names {
		path, err := realPath(name)
		var file repair.File
		if err == nil {
			file, err = parser.Repair(ctx, workspaces.Folder(filepath.Dir(path)), filepath.Base(path), isDryRun)
		}
		if err != nil && (len(names) == 1 || ctx.Err() != nil || task.CodeOf(err) == task.ToolMissing) {
			return err
		} else if err != nil { // each file is on its own
			file.Status, file.Fault = repair.FileUnrepaired, err.Error()
		}
		file = file.Named(filepath.ToSlash(name), p.redactor)
		result.Files, result.Passed = append(result.Files, file), result.Passed && file.Status != repair.FileUnrepaired
		if file.Status == repair.FileRepaired {
			changed++
		}
		if !c.json {
			c.showFile(file, isDryRun)
		}
	}
	if c.json {
		return cmp.Or(c.printJSON(result), exitUnless(result.Passed))
	}
	c.showChanged(changed, isDryRun)
	return exitUnless(result.Passed)
}

func (c *console) showFile(file repair.File, isDryRun bool) {
	switch file.Status {
	case repair.FileValid:
		c.printf("%s: no syntax error\n", file.Path)
	case repair.FileUnrepaired:
		c.printf("%s: not repaired: %s\n", file.Path, file.Fault)
	}
	for _, edit := range file.Edits {
		c.printf("%s:%d: %s\n", file.Path, edit.Line, edit.What)
	}
	if isDryRun {
		c.showDiff(file.Diff)
	}
}

func (c *console) showChanged(files int, isDryRun bool) {
	if isDryRun {
		c.printf("%s would change; nothing was written\n", text.Count(files, "file"))
	} else {
		c.printf("%s changed\n", text.Count(files, "file"))
	}
}

func (c *console) showDiff(diff string) { c.printf("%s", text.Decode([]byte(diff))) }

func (c *console) showRepairs(repairs []task.Repair) {
	if len(repairs) > 0 {
		c.printf("\nRepairs\n")
	}
	for _, attempt := range repairs {
		c.printf("  %-12s %-12s %s\n%s\n", attempt.Outcome, attempt.Class, attempt.Fixer, indent(attempt.Reason, 6))
	}
}
