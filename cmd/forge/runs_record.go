package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"forge/api"
	"forge/internal/recorder"
	"forge/internal/text"
)

func recordCommand(c *console) *cobra.Command {
	var config recorder.Config
	cmd := &cobra.Command{
		Use: "record [-- COMMAND [ARGUMENT]...]", Short: "Record another agent's calls to the OpenAI and Anthropic APIs",
		Long: "Serve a proxy on loopback that passes calls on to the OpenAI and Anthropic APIs, and records them as runs.\n\n" +
			"A command is run, outside the sandbox, with OPENAI_BASE_URL and ANTHROPIC_BASE_URL set to the proxy, which ends with it.",
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // those after the command are its own
	address := flags.String("listen", "127.0.0.1:8788", "a loopback `address` or a port; with a command, any free one by default")
	flags.StringVar(&config.OpenAIURL, "openai-url", "", "where OpenAI's calls go (default OPENAI_BASE_URL, or OpenAI)")
	flags.StringVar(&config.AnthropicURL, "anthropic-url", "", "where Anthropic's calls go (default ANTHROPIC_BASE_URL, or Anthropic)")
	return onRuns(c, cmd, 0, math.MaxInt, func(ctx context.Context, u runsUser, args []string) error {
		if len(args) > 0 && !flags.Changed("listen") {
			*address = "0"
		}
		host, port, err := net.SplitHostPort(*address)
		if err != nil {
			port = *address
		}
		if host = cmp.Or(host, "127.0.0.1"); !api.IsLoopback(host) {
			return usageError(cmd, "--listen must be on loopback, since the proxy asks for no key")
		}
		providers := u.forge.Models().Providers
		config.OpenAIURL = cmp.Or(config.OpenAIURL, providers.OpenAIURL, "https://api.openai.com/v1")
		config.AnthropicURL = cmp.Or(config.AnthropicURL, providers.AnthropicURL, "https://api.anthropic.com")
		return u.record(ctx, config, net.JoinHostPort(host, port), args)
	})
}

func (u runsUser) record(ctx context.Context, config recorder.Config, address string, command []string) error {
	config.Warn = func(message string) { u.progressf("forge: %s\n", message) }
	config.Keep = func(ctx context.Context, call recorder.Exchange) error {
		run, err := u.Record(ctx, call)
		if err == nil && len(command) == 0 { // or it would break into the command's own screen
			u.progressf("%s  %s, %s\n", run.ID, run.Model, text.Count(run.StepCount, "step"))
		}
		return err
	}
	proxy, err := recorder.New(config)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: proxy, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	defer func() {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	}()
	base := "http://" + listener.Addr().String()
	if len(command) > 0 {
		return runRecorded(command, "OPENAI_BASE_URL="+base+"/v1", "ANTHROPIC_BASE_URL="+base)
	}
	u.progressf("Recording. Give the agent these, and its own key:\n  export OPENAI_BASE_URL=%s/v1 ANTHROPIC_BASE_URL=%[1]s\n", base)
	if u.json {
		_ = u.printJSON(map[string]string{"openai_base_url": base + "/v1", "anthropic_base_url": base}) // the proxy serves all the same
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	return err
}

// runRecorded leaves Ctrl-C to the command, which gets it from the terminal too, and passes on the other signals that end Forge.
func runRecorded(command []string, env ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received) // it may have ended
		}
	}()
	err := cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(max(exit.ExitCode(), 1))
	}
	return err
}
