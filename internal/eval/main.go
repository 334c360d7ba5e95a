// Eval builds each goal of a labelled file with a forge binary, and prints the state, the time and any miss.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"forge/internal/scratch"
	"forge/internal/task"
	"forge/workspaces"
)

func main() {
	forge := flag.String("forge", "forge", "the binary to measure")
	flag.Parse()
	total, err := evaluate(*forge, flag.Arg(0))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(total)
	if !total.meetsTarget() {
		os.Exit(2)
	}
}

func evaluate(forge, file string) (total tally, err error) {
	labels, err := readLabels(file)
	if err != nil {
		return total, err
	}
	data, err := os.MkdirTemp("", "forge-eval-")
	if err != nil {
		return total, err
	}
	defer func() { err = errors.Join(err, scratch.Remove(data)) }()
	for _, l := range labels {
		started := time.Now()
		got, err := build(forge, data, l)
		if err != nil {
			return total, err
		}
		misses := l.misses(got)
		total.add(l, got.State, misses)
		fmt.Printf("%-4s %-9s %5.1f s  %-7s %-6s %.90q\n", map[bool]string{true: "ok", false: "MISS"}[len(misses) == 0],
			got.State, time.Since(started).Seconds(), cmp.Or(got.Kind, "-"), cmp.Or(got.Stack, "-"), l.Goal)
		for _, miss := range misses {
			fmt.Printf("     - %.400s\n", miss)
		}
	}
	return total, nil
}

// outcome is a task that has stopped, and what it left.
type outcome struct {
	task.Task
	blueprint blueprint
	// text is that of all the project's files.
	text string
}

func build(forge, data string, l label) (got outcome, _ error) {
	cmd := exec.Command(forge, "build", "--json")
	for _, requirement := range l.Requirements {
		cmd.Args = append(cmd.Args, "--requirement="+requirement)
	}
	cmd.Args, cmd.Env = append(cmd.Args, "--", l.Goal), append(os.Environ(), "FORGE_DATA_DIR="+data, "DEFAULT_PROVIDER=direct")
	output, err := cmd.Output() // a failed task exits with 2, and is still printed
	if json.Unmarshal(output, &got.Task) != nil || got.ID == "" {
		return got, fmt.Errorf("%q gave no task (%w): %s", l.Goal, err, output)
	}
	workspace := workspaces.Folder(filepath.Join(data, got.WorkspacePath))
	if described, err := workspace.Text("artifacts/blueprint.json"); err == nil {
		if err := json.Unmarshal([]byte(described), &got.blueprint); err != nil {
			return got, err
		}
	}
	var text strings.Builder
	err = filepath.WalkDir(string(workspace.Sub("project")), func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		text.Write(content)
		return err
	})
	got.text = text.String()
	return got, err
}
