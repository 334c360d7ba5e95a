package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"forge/internal/scratch"
)

// grace is how long a command has between SIGTERM and SIGKILL.
const grace = 1500 * time.Millisecond

// launch is a command made ready for a tier to start.
type launch struct {
	Command
	program string   // the absolute path of Args[0]
	env     []string // the whole environment
	temp    string   // the private temp folder
	stdio   [3]*os.File
}

// child is a started command, with all that it spawns.
type child interface {
	// wait returns the exit code, once the command and all that it spawned have ended.
	wait() int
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

// Start starts a command. It ends by itself, at its timeout, on Stop, or when ctx ends.
func (s *Sandbox) Start(ctx context.Context, command Command) (_ *Process, err error) {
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
	process.child, err = startGroup(spec)
	process.streams.closeChildEnds()
	if err != nil {
		process.streams.finish()
		return nil, err
	}
	ctx, process.stop = context.WithCancel(ctx)
	go process.supervise(ctx, cmp.Or(command.Timeout, DefaultTimeout), temp)
	return process, nil
}

func (p *Process) supervise(ctx context.Context, timeout time.Duration, temp string) {
	defer close(p.done)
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
	code := p.child.wait()
	duration := time.Since(p.started)
	close(exited)
	watcher.Wait()

	p.result = p.streams.finish()
	p.result.ExitCode, p.result.Duration, p.result.TimedOut = code, duration, timedOut
	if timedOut {
		p.result.ExitCode = ExitTimeout
	}
	_ = scratch.Remove(temp) // a leftover in the system's temp folder is no fault of the command
}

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
