// Package sandbox runs one command, confined.
package sandbox

import (
	"context"
	"io"
	"time"

	"forge/internal/redact"
)

// DefaultTimeout applies to a command that names none.
const DefaultTimeout = 60 * time.Second

// ExitTimeout is the exit code of a command that ran out of time.
const ExitTimeout = 124

// Config sets up a Sandbox. The zero value works.
type Config struct {
	// AllowEnv names further variables of Forge's environment that commands get.
	AllowEnv []string
	// Secrets are masked in output, and no variable that holds one is passed on.
	Secrets []string
}

// Sandbox starts confined commands. It is safe for concurrent use.
type Sandbox struct {
	config   Config
	redactor redact.Redactor
}

// Command is a program to run, and what it may reach.
type Command struct {
	// Args is the program and its arguments. A bare program name is looked up on the command's own PATH.
	Args []string
	// Dir is the working folder, which the command may write. Empty means its private temp folder.
	Dir string
	// Read and Write list further files and folders that it may read, or read and write.
	Read, Write []string
	// Path lists folders to put first on PATH.
	Path []string
	// Env adds KEY=value pairs, which win over the allowed variables.
	Env []string
	// Stdin is the command's input; nil is no input.
	Stdin io.Reader
	// Stdout and Stderr, if set, get the same text as the Result, as much of it as possible while the command runs.
	Stdout, Stderr io.Writer
	Timeout        time.Duration
	// Network also passes on the user's proxy, certificate and registry settings.
	Network bool
}

// Result is how a command ended, and what it printed.
type Result struct {
	// ExitCode is 128 plus the signal for a command that a signal ended, and ExitTimeout if TimedOut.
	ExitCode int
	// Stdout and Stderr are valid UTF-8, redacted, and at most MaxOutput characters each.
	Stdout, Stderr string
	Duration       time.Duration
	TimedOut       bool
	// Truncated says that the middle of either stream was left out.
	Truncated bool
}

// New returns a Sandbox.
func New(config Config) (*Sandbox, error) {
	return &Sandbox{config: config, redactor: redact.New(config.Secrets...)}, nil
}

// Close releases the Sandbox.
func (s *Sandbox) Close() error { return nil }

// Run runs a command to its end. A command that fails or times out is a Result; an error means that it could not be
// started, or that ctx ended it.
func (s *Sandbox) Run(ctx context.Context, command Command) (Result, error) {
	process, err := s.Start(ctx, command)
	if err != nil {
		return Result{}, err
	}
	return process.Wait(), context.Cause(ctx)
}
