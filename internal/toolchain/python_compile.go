package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// diagnostic is a line of JSON from the compile script or from mypy.
type diagnostic struct {
	File, Message, Code, Severity string
	Line                          int
}

func readDiagnostics(output string) []diagnostic {
	var found []diagnostic
	for line := range strings.Lines(output) {
		var d diagnostic
		if json.Unmarshal([]byte(line), &d) == nil {
			found = append(found, d)
		}
	}
	return found
}

// Compile has CPython itself judge whether the files are valid, on all cores. It is handed their bytes, and sees no folder.
func (p *Python) Compile(ctx context.Context, project workspaces.Folder, files []string) (Outcome, error) {
	const filesPerProcess = 100
	base, err := p.Interpreter(ctx)
	if err != nil {
		return Outcome{}, err
	}
	var all Outcome
	var mu sync.Mutex
	var running sync.WaitGroup
	processes := min(runtime.GOMAXPROCS(0), runtime.NumCPU(), 1+len(files)/filesPerProcess)
	for first := range processes {
		input, feed := io.Pipe()
		running.Go(func() { feed.CloseWithError(feedFiles(feed, project, files, first, processes)) })
		running.Go(func() {
			result, output, runErr := RunToFile(ctx, p.box, sandbox.Command{
				Args: []string{base.Executable, "-I", "-S", "-c", script("python_compile.py")},
				Read: base.folders(), Stdin: input, Timeout: testTimeout,
			})
			input.Close()
			var findings []task.Finding
			for _, d := range readDiagnostics(output) {
				findings = append(findings, task.Fault("syntax-error", d.File, max(1, d.Line), d.Message+" (Python "+base.Version+")"))
			}
			mu.Lock()
			defer mu.Unlock()
			all.Add(outcomeOf("CPython", "python: compile each file", result, findings))
			err = errors.Join(err, runErr)
		})
	}
	running.Wait()
	return all, err
}

func feedFiles(w io.Writer, project workspaces.Folder, files []string, first, step int) error {
	for i := first; i < len(files); i += step {
		data, err := project.Read(files[i], maxReportBytes)
		if err != nil {
			data = []byte{0} // which no Python compiles
		}
		if err := json.NewEncoder(w).Encode([]any{files[i], len(data)}); err != nil {
			return err
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}
