package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"forge/internal/hook"
	"forge/internal/task"
	"forge/verify"
	"forge/workspaces"
)

func hookCommand(c *console) *cobra.Command {
	cmd := group("hook", "Have a coding agent verify its work before it stops")
	cmd.AddCommand(hookInstallCommand(c), hookStopCommand(c))
	return cmd
}

func hookInstallCommand(c *console) *cobra.Command {
	var flags verifyFlags
	var name string
	var forUser bool
	cmd := &cobra.Command{
		Use: "install --agent claude|codex|cursor [DIR]", Short: "Add the stop hook to an agent's settings, keeping what is there", Args: cobra.MaximumNArgs(1),
		Long: "Add the stop hook to an agent's settings, keeping what is there.\n\nThe flags of `forge verify` that are given go into the hook.",
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, err := hook.Named(name)
			if err != nil {
				return err
			}
			dir := append(args, ".")[0]
			file := filepath.Join(dir, agent.File)
			if forUser {
				file, err = agent.UserFile()
			}
			if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
				return task.Errorf(task.InvalidRequest, "%s is not a folder", dir)
			}
			if _, err := flags.options(workspaces.Folder(dir)); err != nil {
				return err
			}
			command := stopCommandLine(cmd, agent)
			changed, err := agent.Install(file, command)
			if err != nil {
				return err
			} else if c.json {
				return c.printJSON(map[string]any{"agent": agent.Name, "file": file, "command": command, "changed": changed})
			}
			c.printf("%s\n", strings.TrimSpace(file+" runs `"+command+"` when the agent stops. "+agent.Afterwards))
			return nil
		},
	}
	flags.addAll(cmd)
	cmd.Flags().StringVar(&name, "agent", "", "claude, codex or cursor")
	cmd.Flags().BoolVar(&forUser, "user", false, "change the user's own settings, for every project")
	return cmd
}

// stopCommandLine names this program as plain forge if PATH has it, since the settings may be shared.
func stopCommandLine(cmd *cobra.Command, agent hook.Agent) string {
	words := []string{"forge", "hook", "stop", "--agent", agent.Name}
	self, err := os.Executable()
	if _, lookErr := exec.LookPath("forge"); lookErr != nil && err == nil {
		words[0] = self
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case flag.Name == "agent" || flag.Name == "user" || flag.Name == "json":
		case isList:
			words = append(words, "--"+flag.Name+"="+strings.Join(list.GetSlice(), ","))
		default:
			words = append(words, strings.TrimSuffix("--"+flag.Name+"="+flag.Value.String(), "=true"))
		}
	})
	return shellescape.QuoteCommand(words)
}

func hookStopCommand(c *console) *cobra.Command {
	flags := verifyFlags{maxFindings: mostListed}
	var name string
	cmd := &cobra.Command{
		Use: "stop", Short: "The hook itself: read an agent's event, and send it back to work if the checks fail", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var event hook.Event
			if !term.IsTerminal(int(os.Stdin.Fd())) {
				event, err = hook.ReadEvent(os.Stdin)
			}
			agent := event.Sender()
			if err == nil && name != "" {
				agent, err = hook.Named(name)
			}
			if err != nil || event.WasAborted() {
				return err
			}
			dir, err := event.Folder(agent)
			if err != nil {
				return err
			}
			silent := &console{out: c.out, log: io.Discard}
			return flags.withRun(cmd.Context(), silent, dir, func(p *parts, folder workspaces.Folder, run *verify.Run) error {
				verdict, err := hook.Stop(event, filepath.Join(p.settings.CacheDir, "hooks"), fmt.Sprint(folder, flags), run.TreeSHA256(),
					func() (task.Report, error) { return run.CheckAll(cmd.Context()) })
				if reply := agent.Reply(verdict); reply != nil {
					return json.NewEncoder(c.out).Encode(reply)
				} else if verdict.Notice != "" {
					c.progressf("%s\n", verdict.Notice)
				}
				return err
			})
		},
	}
	flags.addAll(cmd)
	cmd.Flags().StringVar(&name, "agent", "", "claude, codex or cursor (default: told from the event)")
	return cmd
}
