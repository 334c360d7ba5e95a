package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/workspaces"
)

type buildOptions struct {
	request         engine.Request
	spec, from, out string
}

func buildCommand(c *console) *cobra.Command {
	var o buildOptions
	cmd := &cobra.Command{
		Use: "build GOAL", Short: "Build a project from a goal, and verify it",
		Long: "Build a project from a goal, and verify it.\n\nExits with 0 if the task is COMPLETED, 2 if it did not pass, and 1 if it could not run.",
		Example: `  forge build "Library API: books with a title, a unique ISBN and a price" --out library
  forge build "REST API for this schema" --spec schema.sql -r pagination
  forge build "REST API for this spec" --spec openapi.yaml --stack go
  forge build "Add a --verbose flag" --from path/to/repository --out changed`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, "give one goal, in quotes")
			}
			if cmd.Flags().Changed("spec") && o.spec == "" || cmd.Flags().Changed("out") && o.out == "" || cmd.Flags().Changed("from") && o.from == "" {
				return usageError(cmd, "--spec, --from and --out each need a path, and one is empty")
			}
			o.request.Goal = args[0]
			return build(cmd.Context(), c, o)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&o.request.Requirements, "requirement", "r", nil, "a further `clause` that must hold; may be repeated")
	flags.StringVar(&o.spec, "spec", "", "a `file` with a SQL schema or an OpenAPI 3 document, which decides the entities")
	flags.StringVar(&o.request.Stack, "stack", "", "python, node or go (default python)")
	flags.StringVar(&o.request.Mode, "mode", "", "autonomous, plan_only, interactive or verify_only (default autonomous)")
	flags.StringVar(&o.from, "from", "", "a `folder or URL` of existing code to start from, which is left unchanged")
	flags.StringSliceVar(&o.request.AfterTool, "after-tool", nil, "a `rule`, tool:[provider/]model, for the turn after that tool's result; may be repeated")
	o.request.MaxBudget = flags.Float64("budget", engine.DefaultBudget, "the most to spend on a model, in `USD`")
	flags.StringVar(&o.out, "out", "", "a new or empty `folder` to copy the project to")
	return cmd
}

func build(ctx context.Context, c *console, o buildOptions) (err error) {
	if o.spec != "" {
		if o.request.Spec, err = readText("spec", o.spec, engine.MaxSpecBytes); err != nil {
			return err
		}
	}
	if strings.Contains(o.from, "://") {
		o.request.RepoURL = o.from
	} else if o.from != "" {
		if o.request.LocalPath, err = filepath.Abs(o.from); err != nil {
			return err
		}
	}
	if o.out != "" {
		if err := workspaces.CheckExport(o.out); err != nil {
			return err
		}
	}
	return withEngine(ctx, c, func(forge *engine.Engine) error { return buildWith(ctx, c, forge, o) })
}

func buildWith(ctx context.Context, c *console, forge *engine.Engine, o buildOptions) error {
	forge.Listen(c.showProgress)
	t, err := forge.Build(ctx, o.request)
	if err != nil {
		return err
	}

	project, err := forge.Project(context.WithoutCancel(ctx), t.ID)
	if err != nil {
		return err
	}
	var exportErr error
	if o.out != "" && t.HasFiles() && t.State != task.Cancelled {
		if exportErr = project.Export(o.out); exportErr == nil {
			project = workspaces.Folder(o.out)
		}
	}
	if err := c.showTask(t, project); err != nil {
		return err
	}
	if exportErr != nil {
		c.json = false // standard output has its one document
		return fmt.Errorf("the project stays in %s: %w", project, exportErr)
	}
	return exitFor(t)
}

func exitFor(t task.Task) error {
	switch {
	case t.State == task.Cancelled, t.Error != nil && !slices.Contains([]task.Code{task.NeedsModel, task.ChecksFailed, task.BudgetExceeded}, *t.Error):
		return exitCode(exitCouldNotRun)
	case t.State == task.Failed:
		return exitCode(exitDidNotPass)
	}
	return nil
}
