// Package sandbox runs one command, confined.
package sandbox

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"forge/internal/redact"
	"forge/internal/task"
)

// DefaultTimeout applies to a command that names none.
const DefaultTimeout = 60 * time.Second

// ExitTimeout is the exit code of a command that ran out of time.
const ExitTimeout = 124

// DefaultMaxCommands is how many commands run at once, unless a Config says otherwise.
const DefaultMaxCommands = 32

// Config sets up a Sandbox. The zero value works.
type Config struct {
	// Tier is the only one to try. Empty means the strongest that works.
	Tier   Tier
	Limits Limits
	// MaxCommands is how many commands run at once. Further ones wait for their turn, outside their timeout.
	MaxCommands int
	// Private lists folders that no command sees, even inside a folder that it may read. The user's home is always one.
	// A Command can still name a path inside them.
	Private []string
	// Read lists files and folders that every command may read, besides the system's and the toolchains on PATH.
	Read []string
	// AllowEnv names further variables of Forge's environment that commands get.
	AllowEnv []string
	// Secrets are masked in output, and no variable that holds one is passed on.
	Secrets []string

	// maxABI lets tests play an older kernel's Landlock.
	maxABI int
}

// Limits bound one command with all its processes. A zero is the default. The process tier enforces none.
type Limits struct {
	// Memory is real memory, in bytes: 2 GiB.
	Memory int64 `json:"memory_bytes"`
	// Processes is how many there may be at once, with eight times as many threads in all: 256.
	Processes int `json:"processes"`
	// FileSize is in bytes: 1 GiB.
	FileSize int64 `json:"file_size_bytes"`
	// Workspace is the size in bytes of all the folders that the command may write: 4 GiB.
	Workspace int64 `json:"workspace_size_bytes"`
}

// Sandbox starts confined commands. It is safe for concurrent use.
type Sandbox struct {
	config   Config
	redactor redact.Redactor
	backend  backend
	status   Status
	// running holds a token for each command.
	running chan struct{}

	mu          sync.Mutex
	closedPorts []int
	ended       map[string]int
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
	// Network puts it on Forge's own network, and passes on the user's proxy, certificate and registry settings.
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
	// LimitHit is "memory", "processes", "file_size" or "workspace_size" if the command reached that limit, or empty.
	// Its ExitCode is then never 0.
	LimitHit string
}

// New finds the tier to use, by running a command in it. On Linux the calling program is started again as a helper,
// which this package's initialisation takes over.
func New(config Config) (*Sandbox, error) {
	limits := &config.Limits
	if min(limits.Memory, limits.FileSize, limits.Workspace) < 0 || min(limits.Processes, config.MaxCommands) < 0 {
		return nil, task.Errorf(task.InvalidRequest, "a limit of the sandbox is negative")
	}
	limits.Memory, limits.Processes = cmp.Or(limits.Memory, 2<<30), cmp.Or(limits.Processes, 256)
	limits.FileSize, limits.Workspace = cmp.Or(limits.FileSize, 1<<30), cmp.Or(limits.Workspace, 4<<30)
	s := &Sandbox{
		config: config, redactor: redact.New(config.Secrets...),
		status: Status{Unavailable: map[Tier]string{}, Limits: *limits, MaxCommands: cmp.Or(config.MaxCommands, DefaultMaxCommands)},
	}
	s.running = make(chan struct{}, s.status.MaxCommands)
	if err := s.chooseTier(); err != nil {
		return nil, err
	}
	return s, nil
}

// Status says how commands are confined. The caller must not change what it holds.
func (s *Sandbox) Status() Status { return s.status }

// ClosePort keeps later commands from connecting to a TCP port of Forge's network, where Status names no gap in that.
func (s *Sandbox) ClosePort(port int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closedPorts = append(slices.Clone(s.closedPorts), port)
}

// Close ends the Sandbox's helpers. A command that still runs keeps its own until it ends.
func (s *Sandbox) Close() error {
	s.backend.close()
	return nil
}

// Run runs a command to its end. A command that fails or times out is a Result; an error means that it could not be
// started, or that ctx ended it.
func (s *Sandbox) Run(ctx context.Context, command Command) (Result, error) {
	process, err := s.Start(ctx, command)
	if err != nil {
		return Result{}, err
	}
	return process.Wait(), context.Cause(ctx)
}
