package main

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/runs"
	"forge/internal/task"
	"forge/internal/text"
)

// meansFlags adds --model and --budget, and returns what they were given.
func meansFlags(cmd *cobra.Command, modelUsage string) func() runs.Means {
	model := cmd.Flags().String("model", "", "a `[provider/]model` "+modelUsage)
	provider := cmd.Flags().String("provider", "", "the `provider` of --model, or one whose default model to use")
	budget := cmd.Flags().Float64("budget", engine.DefaultBudget, "the most to spend from here on, in `USD`")
	return func() (means runs.Means) {
		if means.Model, means.Provider = *model, *provider; cmd.Flags().Changed("budget") {
			means.MaxBudget = budget
		}
		return means
	}
}

func didNotPass(passed bool, err error) error {
	if err == nil && !passed {
		return exitCode(exitDidNotPass)
	}
	return err
}

func replayCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use: "replay RUN", Short: "Do a run's work again from its recorded replies, and compare the files",
		Long: "Do a run's work again from its recorded replies, with no call to a model, and compare the files.\n\nExits with 2 if other files, or another verdict, come out.",
	}
	means := meansFlags(cmd, "to ask in place of the record")
	return onRuns(c, cmd, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
		replayed, err := u.Replay(ctx, args[0], means())
		return didNotPass(replayed.Same, present(c, replayed, err, c.showReplayed))
	})
}

func forkCommand(c *console) *cobra.Command {
	var f runs.Forking
	cmd := &cobra.Command{
		Use: "fork RUN --at STEP", Short: "Take another way from one of a run's steps",
		Example: `  forge runs fork 9c01 --at 12 --model anthropic/claude-sonnet-4-5
  forge runs fork 9c01 --at 5 --rewrite "Write the tests first, and keep them short."
  forge runs fork 9c01 --at 6 --again`,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.At, "at", "", "the last `step` that the fork shares, or the one that it rewrites")
	rewrite := flags.String("rewrite", "", "a `text` in place of that step's: a goal, a prompt, a reply, a call's arguments or a result")
	file := flags.String("rewrite-file", "", "a `file` with that text")
	flags.BoolVar(&f.Again, "again", false, "leave that step out, so that it is made anew")
	flags.BoolVar(&f.Hold, "hold", false, "stop there, with the files as they were, until the run is continued")
	means := meansFlags(cmd, "for the replies after that step")
	cmd.MarkFlagsMutuallyExclusive("rewrite", "rewrite-file")
	return onRuns(c, cmd, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
		if f.Means = means(); flags.Changed("rewrite") {
			f.Rewrite = rewrite
		} else if flags.Changed("rewrite-file") {
			value, err := readText("rewrite", *file, runs.MaxRewriteBytes)
			if err != nil {
				return err
			} else if len(value) <= runs.MaxRewriteBytes { // or what was cut short could come to fit
				value = string(text.Decode([]byte(value)))
			}
			f.Rewrite = &value
		}
		if f.At == "" {
			return usageError(cmd, "--at needs a step's number, or the start of its hash")
		}
		u.forge.Listen(c.showProgress)
		outcome, err := u.Fork(ctx, args[0], f)
		return u.showOutcome(ctx, outcome, err)
	})
}

func continueCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "continue RUN", Short: "Carry a stopped run on, past the limit or the failure that stopped it"}
	means := meansFlags(cmd, "for the replies from here on")
	return onRuns(c, cmd, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
		u.forge.Listen(c.showProgress)
		outcome, err := u.Continue(ctx, args[0], means())
		return u.showOutcome(ctx, outcome, err)
	})
}

// showOutcome prints a run that has stopped, with its task if it has one.
func (u runsUser) showOutcome(ctx context.Context, outcome runs.Outcome, err error) error {
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		return err
	} else if outcome.TaskID == "" {
		step, err := u.StepByHash(ctx, outcome.Head)
		return present(u.console, outcome, err, func(runs.Outcome) {
			u.showStep(step)
			u.printf("\n")
			u.showRun(outcome.Run)
			u.printf("%s", line(outcome.Note))
		})
	}
	t, err := u.forge.Get(ctx, outcome.TaskID)
	project, projectErr := u.forge.Project(ctx, outcome.TaskID)
	switch err = cmp.Or(err, projectErr); {
	case err != nil:
	case u.json:
		err = u.printJSON(struct {
			runs.Outcome
			Task task.Task `json:"task"`
		}{outcome, t})
	case t.State == task.Blocked:
		u.showRun(outcome.Run)
		u.printf("Its files are in %s. To go on:\n  forge runs continue %s\n", project, t.ID)
	default:
		if err = u.showTask(t, project); outcome.Source != "" {
			u.printf("To compare it with its source:\n  forge runs diff %s %s\n", outcome.Source, t.ID)
		}
	}
	return cmp.Or(err, exitFor(t))
}

func bisectCommand(c *console) *cobra.Command {
	var request runs.Bisection
	cmd := &cobra.Command{
		Use: "bisect GOOD BAD", Short: "Find the first step whose good value rescues a bad run",
		Long: "Find the first step whose good value rescues a bad run. The battery judges each trial, unless --expect does.\n\nExits with 2 if no step does.",
	}
	cmd.Flags().StringVar(&request.Expect, "expect", "", "a `text` that a good run's last reply, or one of its files, holds")
	cmd.Flags().StringVar(&request.JudgeModel, "judge-model", "", "a `[provider/]model` to judge runs that have no report")
	means := meansFlags(cmd, "for the trials that need one (default the bad run's)")
	return onRuns(c, cmd, 2, 2, func(ctx context.Context, u runsUser, args []string) error {
		request.Good, request.Bad, request.Means = args[0], args[1], means()
		bisected, err := u.Bisect(ctx, request)
		return didNotPass(bisected.Found, present(c, bisected, err, c.showBisected))
	})
}

func auditCommand(c *console) *cobra.Command {
	var request runs.Audit
	cmd := &cobra.Command{Use: "audit --target-model M [RUN]...", Short: "Make runs again on a cheaper model, and list which still pass"}
	flags := cmd.Flags()
	flags.StringVar(&request.TargetModel, "target-model", "", "the cheaper `[provider/]model`")
	flags.StringVar(&request.JudgeModel, "judge-model", "", "a `[provider/]model` to judge runs that have no report")
	flags.BoolVar(&request.ByTool, "by-tool", false, "also try it on only the turns after each tool, and suggest routing rules")
	flags.IntVar(&request.Limit, "limit", 20, "how many of the latest runs to take, if none is named")
	request.MaxBudget = flags.Float64("budget", engine.DefaultBudget, "the most to spend in all, in `USD`")
	return onRuns(c, cmd, 0, math.MaxInt, func(ctx context.Context, u runsUser, args []string) error {
		if request.Runs = args; request.TargetModel == "" {
			return usageError(cmd, "--target-model needs a model")
		}
		audited, err := u.Audit(ctx, request)
		return present(c, audited, err, c.showAudited)
	})
}
