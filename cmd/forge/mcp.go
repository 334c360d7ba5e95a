package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"forge/internal/engine"
	"forge/internal/mcpserver"
	"forge/internal/redact"
	"forge/internal/task"
)

func mcpCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Offer Forge's tools to an MCP client, on standard input and output", Args: cobra.NoArgs,
		Long: "Offer Forge's tools to an MCP client, on standard input and output. The client starts this command, and no server is needed.\n\n" +
			"It ends with its input or at a signal, and cancels the tasks that it is still working on.",
		Example: `  {"mcpServers": {"forge": {"command": "forge", "args": ["mcp"]}}}`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.json = false // standard output is the protocol's, even for an error
			return serveMCP(cmd.Context(), c)
		},
	}
}

func serveMCP(ctx context.Context, c *console) error {
	s, err := readSettings()
	if err != nil {
		return err
	}
	redactor := redact.New(s.secrets()...)
	return withEngine(ctx, c, func(forge *engine.Engine) error {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			c.progressf("forge: waiting for an MCP client's messages on standard input; see 'forge mcp --help'\n")
		}
		defer forge.WorkAlone(ctx)()
		return mcpserver.Serve(ctx, mcpserver.Config{
			Engine: forge, Version: version(),
			Explain: func(_ context.Context, err error) (task.Code, string) {
				return task.CodeOf(err), redactor.String(err.Error())
			},
		}, os.Stdin, os.Stdout)
	})
}
