package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"forge/cmd/forge/internal/keyboard"
	"forge/internal/assistant"
	"forge/internal/assistant/headless"
	"forge/internal/assistant/kit"
	"forge/internal/engine"
	"forge/internal/runs"
	"forge/internal/task"
	"forge/workspaces"
)

// agentCall is one `forge agent`, as its flags and arguments have it.
type agentCall struct {
	*console
	config             assistant.Config
	prompt, dir, model string
	servers, disabled  []string
	isPlan, isHeadless bool
	// given has the settings that flags can override, and isGiven says which they do.
	given   kit.Settings
	isGiven func(flag string) bool
}

func agentCommand(c *console) *cobra.Command {
	call := &agentCall{console: c}
	cmd := &cobra.Command{
		Use: "agent [PROMPT]", Short: "Have a model work in your own checkout, with your approval and under the checks",
		Long: "Have a model work in your own checkout, with your approval and under the checks.\n\n" +
			"With no PROMPT it is a conversation; a PROMPT of - is read from standard input.\n" +
			"Exits with 0 after an answer, a plan or a change that passes, 2 after any other end, and 1 if it could not run.",
		Example: "  forge agent\n  forge agent --accept-edits 'Add a --quiet flag, with a test'\n  forge agent --resume",
		RunE: func(cmd *cobra.Command, args []string) error {
			call.isGiven = cmd.Flags().Changed
			if call.config.Resume == assistant.Latest && len(args) > 0 && len(args) <= 2 && runReference.MatchString(args[0]) {
				call.config.Resume, args = args[0], args[1:]
			}
			if call.prompt = strings.TrimSpace(strings.Join(args, " ")); len(args) > 0 && call.prompt == "" {
				return usageError(cmd, "the prompt is empty")
			} else if call.isHeadless && call.prompt == "-" {
				return usageError(cmd, "with --headless, standard input carries the protocol, and no PROMPT")
			} else if call.isHeadless {
				return call.serveHeadless(cmd.Context())
			}
			keys := keyboard.Open(os.Stdin, os.Stderr)
			if keys == nil && call.prompt == "-" { // the terminal is still there, behind the pipe
				if terminal, err := os.Open("/dev/tty"); err == nil {
					defer terminal.Close()
					keys = keyboard.Open(terminal, os.Stderr)
				}
			}
			if call.prompt == "" && (keys == nil || c.json) {
				return usageError(cmd, "a conversation needs a terminal, and no --json: give a PROMPT, - to read one from standard input, or --headless")
			}
			return call.serveTerminal(cmd.Context(), keys)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&call.dir, "dir", ".", "the `folder` to work in")
	flags.BoolVar(&call.given.AcceptEdits, "accept-edits", false, "write files without asking")
	flags.BoolVarP(&call.config.Yes, "yes", "y", false, "write files and run commands without asking; commands stay in the sandbox")
	flags.BoolVar(&call.isPlan, "plan", false, "only read, until you approve a plan")
	flags.StringVar(&call.config.Resume, "resume", "", "go on with the folder's last conversation, or with a `RUN`")
	flags.Lookup("resume").NoOptDefVal = assistant.Latest
	flags.BoolVar(&call.isHeadless, "headless", false, "speak lines of JSON on standard input and output")
	flags.StringVar(&call.given.Endpoint, "endpoint", "", "the `name` of an endpoint in config.toml")
	flags.StringVar(&call.model, "model", "", "another `model` of the same provider")
	flags.Float64Var(&call.given.Budget, "budget", kit.Defaults().Budget, "the most that one request may spend, with its children, in `USD`")
	flags.StringArrayVar(&call.servers, "mcp-server", nil, "an MCP server whose tools to use: `[NAME=]COMMAND` or [NAME=]URL")
	flags.StringSliceVar(&call.disabled, "disable-tool", nil, "a tool's `name`, or a pattern such as 'docs__*'")
	flags.BoolVar(&call.given.WebFetch, "web-fetch", false, "offer the tool web_fetch")
	flags.BoolVar(&call.given.Offline, "offline", false, "turn off web_fetch, remote MCP servers, and downloads for commands")
	flags.BoolVar(&call.config.Trust, "trust", false, "use the repository's own tools and servers without asking")
	return cmd
}

// runReference tells `--resume RUN` from `--resume PROMPT`.
var runReference = regexp.MustCompile(`^(?i:last|run_[0-9a-f]+|[0-9a-f]{7,})$`)

// converse opens the conversation, and lends it.
func (a *agentCall) converse(ctx context.Context, person assistant.Person, use func(*assistant.Conversation) error) error {
	dir, err := realFolder(a.dir)
	if err != nil {
		return err
	}
	s, err := a.readSettings()
	if err != nil {
		return err
	}
	if home, _ := os.UserHomeDir(); dir == filepath.Dir(dir) || dir == filepath.Clean(home) {
		return task.Invalidf("%s is no project's folder; start in one, or give --dir", dir)
	}
	p, err := partsFor(s)
	if err != nil {
		return err
	}
	defer p.Close()
	return p.lendEngine(ctx, a.console, func(forge *engine.Engine) (err error) {
		config := a.config
		config.Folder, config.StateDir, config.Person = workspaces.Folder(dir), filepath.Join(s.DataDir, "agent"), person
		config.Graph, config.Battery, config.Models, config.MaxTokens = forge.Graph(), p.battery, forge.Models().Set, forge.Models().Limits.Tokens
		if config.Resume != "" && !strings.EqualFold(config.Resume, assistant.Latest) {
			if config.Resume, _, err = runs.New(forge).Name(ctx, config.Resume); err != nil {
				return err
			}
		}
		config.Resume = strings.ToLower(config.Resume)
		talk, err := assistant.Open(ctx, config)
		if err != nil {
			return err
		}
		defer talk.Close()
		return use(talk)
	})
}

func (a *agentCall) serveHeadless(ctx context.Context) error {
	a.json = false // standard output is the protocol's
	client := headless.Greet(os.Stdin, a.out)
	var last assistant.Outcome
	err := a.converse(ctx, client, func(talk *assistant.Conversation) error {
		last = client.Serve(ctx, talk, a.prompt, a.isPlan)
		return nil
	})
	if err != nil {
		client.Fail(err)
	} else if last.Status == "" && client.HasFailed() {
		return exitCode(exitCouldNotRun)
	}
	return cmp.Or(err, exitAfter(last))
}

func (a *agentCall) serveTerminal(ctx context.Context, keys *keyboard.Keyboard) error {
	if a.prompt == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, assistant.MaxPromptBytes*2))
		if a.prompt = string(data) + "\n"; err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	seat := &seat{console: a.console, keys: keys, interrupt: cancel}
	return a.converse(ctx, seat, func(talk *assistant.Conversation) error {
		if a.prompt == "" {
			return seat.chat(ctx, talk, a.isPlan)
		}
		outcome, err := talk.Ask(ctx, a.prompt, a.isPlan)
		if err != nil {
			return err
		} else if a.json {
			seat.endLine()
			return cmp.Or(a.printJSON(outcome), exitAfter(outcome))
		}
		seat.showOutcome(outcome)
		if outcome.Status == assistant.Planned {
			a.progressf("To carry it out: forge agent --resume %s 'Carry out the plan'\n", outcome.Run)
		}
		return exitAfter(outcome)
	})
}

func exitAfter(outcome assistant.Outcome) error {
	switch outcome.Status {
	case "", assistant.Answered, assistant.Planned, assistant.Passed:
		return nil
	case assistant.Stopped:
		if outcome.Error != "" && outcome.Error != task.BudgetExceeded && len(outcome.Files) == 0 {
			return exitCode(exitCouldNotRun)
		}
	}
	return exitCode(exitDidNotPass)
}
