package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/verify"
	"forge/workspaces"
)

// mostListed is how many findings one check lists; code scanning services take no more.
const mostListed = 5000

// verifyFlags choose what the battery does, for verify, baseline and hook.
type verifyFlags struct {
	checks         []string
	noRun, changed bool
	since, profile string
	noBaseline     bool
	artifacts      string
	maxFindings    int
}

func (f *verifyFlags) addChoice(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.checks, "checks", nil, "make only these `checks`, separated by commas")
	cmd.Flags().BoolVar(&f.noRun, "no-run", false, "only read the files: install nothing, and run none of their code")
}

func (f *verifyFlags) addAll(cmd *cobra.Command) {
	f.addChoice(cmd)
	cmd.Flags().BoolVar(&f.changed, "changed", false, "report findings only in files that differ from HEAD")
	cmd.Flags().StringVar(&f.since, "since", "", "as --changed, against the commit where HEAD left this `revision`")
	cmd.Flags().StringVar(&f.profile, "profile", "", "what blocks: no finding (lite), errors (default), or warnings too (strict)")
}

// options returns what the flags ask for, over what the folder's forge.toml does.
func (f *verifyFlags) options(folder workspaces.Folder) (verify.Options, error) {
	o, err := engine.FolderCheck{Checks: f.checks, NoRun: f.noRun, Since: f.since, Profile: f.profile}.Options(folder)
	o.NoBaseline, o.MaxFindings = f.noBaseline, f.maxFindings
	if f.changed && f.since == "" {
		o.Since = "HEAD"
	}
	if f.checks != nil && o.Checks == nil && err == nil {
		err = task.Errorf(task.InvalidRequest, "--checks names no check")
	}
	return o, err
}

// withRun begins the battery on a folder, lends the run to use, and cleans up.
func (f *verifyFlags) withRun(ctx context.Context, c *console, dir string, use func(*parts, workspaces.Folder, *verify.Run) error) error {
	resolved, err := realFolder(dir)
	if err != nil {
		return err
	}
	folder := workspaces.Folder(resolved)
	options, err := f.options(folder)
	if err != nil {
		return err
	}
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	if !f.noRun {
		c.warnIfFallenBack(p.sandbox)
	}
	if f.artifacts == "" {
		f.artifacts = filepath.Join(p.settings.CacheDir, "artifacts", fmt.Sprintf("%.6x", sha256.Sum256([]byte(resolved))))
	}
	var printing sync.Mutex
	options.Artifacts, options.Progress = workspaces.Folder(f.artifacts), func(message string) {
		printing.Lock()
		defer printing.Unlock()
		c.progressf("%s\n", message)
	}
	run, err := p.battery.Begin(ctx, folder, options)
	if err != nil {
		return err
	}
	defer run.Close() // a leftover in the temp folder does not change the verdict
	return use(p, folder, run)
}

func verifyCommand(c *console) *cobra.Command {
	flags, sarif := verifyFlags{maxFindings: mostListed}, false
	cmd := &cobra.Command{
		Use: "verify [DIR]", Short: "Run the ten checks on a folder, which is left unchanged", Args: cobra.MaximumNArgs(1),
		Long:    "Run the ten checks on a folder, which is left unchanged.\n\nExits with 0 if it passed, 2 if it did not, and 1 if it could not be checked.",
		Example: "  forge verify\n  forge verify --no-run --checks secrets,vulnerabilities api\n  forge verify --since origin/main --sarif > forge.sarif",
		RunE: func(cmd *cobra.Command, args []string) error {
			if sarif && c.json {
				return usageError(cmd, "--sarif and --json each print the report; give one")
			}
			return flags.withRun(cmd.Context(), c, append(args, ".")[0], func(_ *parts, _ workspaces.Folder, run *verify.Run) error {
				report, err := run.CheckAll(cmd.Context())
				switch {
				case err != nil:
				case sarif:
					err = verify.WriteSARIF(c.out, report, version())
				case c.json:
					err = c.printJSON(withArtifactsIn(flags.artifacts, report))
				default:
					c.showReport(withArtifactsIn(flags.artifacts, report))
				}
				if err == nil && !report.Passed {
					err = exitCode(exitDidNotPass)
				}
				return err
			})
		},
	}
	flags.addAll(cmd)
	cmd.Flags().BoolVar(&sarif, "sarif", false, "print the report as SARIF 2.1.0")
	cmd.Flags().BoolVar(&flags.noBaseline, "no-baseline", false, "report the findings that the baseline accepts, too")
	cmd.Flags().StringVar(&flags.artifacts, "artifacts", "", "the `folder` for screenshots (default: one in Forge's cache)")
	return cmd
}

func withArtifactsIn(dir string, report task.Report) task.Report {
	for _, check := range report.Checks {
		for i, name := range check.Artifacts {
			check.Artifacts[i] = filepath.Join(dir, name)
		}
	}
	return report
}
