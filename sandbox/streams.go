package sandbox

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"forge/internal/redact"
)

// drainTime bounds the wait for output after the command's end, in case something that escaped holds a pipe open.
const drainTime = 250 * time.Millisecond

// streams owns the pipes to a command's standard input, output and error.
type streams struct {
	childEnds, ownEnds [3]*os.File
	stdout, stderr     *capture
	readers            sync.WaitGroup
}

func openStreams(command Command, redactor redact.Redactor) (*streams, error) {
	s := &streams{stdout: newCapture(redactor, command.Stdout), stderr: newCapture(redactor, command.Stderr)}
	var errs [3]error
	s.childEnds[0], s.ownEnds[0], errs[0] = os.Pipe()
	s.ownEnds[1], s.childEnds[1], errs[1] = os.Pipe()
	s.ownEnds[2], s.childEnds[2], errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		s.closeChildEnds()
		closeAll(s.ownEnds)
		return nil, err
	}
	// A copy ends when its pipe is closed, which is no fault. The one of Stdin may first wait on a Read of the caller's.
	if command.Stdin == nil {
		s.ownEnds[0].Close()
	} else {
		go func() {
			_, _ = io.Copy(s.ownEnds[0], command.Stdin)
			s.ownEnds[0].Close()
		}()
	}
	s.readers.Go(func() { _, _ = io.Copy(s.stdout, s.ownEnds[1]) })
	s.readers.Go(func() { _, _ = io.Copy(s.stderr, s.ownEnds[2]) })
	return s, nil
}

func (s *streams) closeChildEnds() { closeAll(s.childEnds) }

// finish reads what is left, closes the pipes and returns the output.
func (s *streams) finish() Result {
	drained := make(chan struct{})
	go func() {
		s.readers.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	closeAll(s.ownEnds)
	<-drained
	stdout, stdoutCut := s.stdout.finish()
	stderr, stderrCut := s.stderr.finish()
	return Result{Stdout: stdout, Stderr: stderr, Truncated: stdoutCut || stderrCut}
}

func closeAll(files [3]*os.File) {
	for _, file := range files {
		file.Close()
	}
}
