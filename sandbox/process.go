package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"forge/internal/scratch"
	"forge/sandbox/internal/warden"
)

// grace is how long a command has between SIGTERM and SIGKILL.
const grace = 1500 * time.Millisecond

// exitKilled is the code of a command that SIGKILL ended.
const exitKilled = 137

// launch is a command made ready for a tier to start.
type launch struct {
	Command
	program string   // the absolute path of Args[0]
	env     []string // the whole environment
	temp    string   // the private temp folder
	stdio   [3]*os.File
	// networkFiles are the files and folders that its registry settings name.
	networkFiles []string
	closedPorts  []int
}

// child is a started command, with all that it spawns.
type child interface {
	// wait returns once the command and all that it spawned have ended.
	wait() warden.Ending
	terminate()
	kill()
	dial(ctx context.Context, port int) (net.Conn, error)
}

// Process is a command that was started.
type Process struct {
	child   child
	streams *streams
	started time.Time
	stop    context.CancelFunc
	done    chan struct{}
	result  Result // set before done is closed
}

// Start starts a command, once it has its turn. It ends by itself, at a limit, on Stop, or when ctx ends.
func (s *Sandbox) Start(ctx context.Context, command Command) (*Process, error) {
	select {
	case s.running <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	process, err := s.start(ctx, command)
	if err != nil {
		<-s.running
	}
	return process, err
}

func (s *Sandbox) start(ctx context.Context, command Command) (_ *Process, err error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "forge-")
	if err != nil {
		return nil, fmt.Errorf("make a private temp folder: %w", err)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, scratch.Remove(temp))
		}
	}()
	spec, err := s.prepare(command, temp)
	if err != nil {
		return nil, err
	}
	process := &Process{started: time.Now(), done: make(chan struct{})}
	if process.streams, err = openStreams(command, s.redactor); err != nil {
		return nil, err
	}
	spec.stdio = process.streams.childEnds
	process.child, err = s.backend.start(spec)
	process.streams.closeChildEnds()
	if err != nil {
		process.streams.finish()
		return nil, err
	}
	ctx, process.stop = context.WithCancel(ctx)
	go func() {
		process.supervise(ctx, cmp.Or(command.Timeout, DefaultTimeout))
		_ = scratch.Remove(temp) // a leftover in the system's temp folder is no fault of the command
		s.count(process.result)
		<-s.running
		close(process.done)
	}()
	return process, nil
}

func (p *Process) supervise(ctx context.Context, timeout time.Duration) {
	defer p.stop()
	exited := make(chan struct{})
	var timedOut bool
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-exited:
			return
		case <-ctx.Done():
		case <-time.After(timeout):
			timedOut = true
		}
		p.child.terminate()
		select {
		case <-exited:
		case <-time.After(grace):
			p.child.kill()
		}
	})
	ending := p.child.wait()
	duration := time.Since(p.started)
	close(exited)
	watcher.Wait()

	p.result = p.streams.finish()
	p.result.ExitCode, p.result.LimitHit, p.result.Duration, p.result.TimedOut = ending.ExitCode, ending.LimitHit, duration, timedOut
	if timedOut {
		p.result.ExitCode = ExitTimeout
	} else if ending.LimitHit != "" {
		p.result.ExitCode = cmp.Or(ending.ExitCode, exitKilled)
	}
}

// Output returns what the command has printed. While it runs that is whole lines only, since a secret may be half written.
func (p *Process) Output() (stdout, stderr string, truncated bool) {
	select {
	case <-p.done:
		return p.result.Stdout, p.result.Stderr, p.result.Truncated
	default:
	}
	stdout, stdoutCut := p.streams.stdout.text()
	stderr, stderrCut := p.streams.stderr.text()
	return wholeLines(stdout), wholeLines(stderr), stdoutCut || stderrCut
}

func wholeLines(text string) string { return text[:strings.LastIndexByte(text, '\n')+1] }

// Done is closed once the command has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the command to end.
func (p *Process) Wait() Result {
	<-p.done
	return p.result
}

// Stop ends the command with SIGTERM, then SIGKILL, and waits for it.
func (p *Process) Stop() Result {
	p.stop()
	return p.Wait()
}

// Dial connects to a TCP port on the command's loopback.
func (p *Process) Dial(ctx context.Context, port int) (net.Conn, error) {
	return p.child.dial(ctx, port)
}
