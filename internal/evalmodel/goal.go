package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"forge/internal/text"
	"forge/workspaces"
)

// goal is one txtar file. evals/README.md has the format.
type goal struct {
	name, text string
	// hidden is one file, whose name is a key of runners.
	hidden txtar.File
	// reference is laid over start, and wrong over both.
	start, reference, wrong files
}

// files are contents by slash-separated path.
type files map[string][]byte

// lay makes a folder of the layers. A later one replaces an earlier one's files.
func lay(folder workspaces.Folder, layers ...files) error {
	if err := os.MkdirAll(string(folder), 0o755); err != nil {
		return err
	}
	for _, layer := range layers {
		for name, data := range layer {
			if err := folder.Write(name, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// readGoals returns the goals in dir, or those of them that only names, with commas between.
func readGoals(dir, only string) (goals []goal, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for _, entry := range entries {
		if name, isGoal := strings.CutSuffix(strings.ToLower(entry.Name()), ".txtar"); isGoal {
			paths[name] = filepath.Join(dir, entry.Name())
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no .txtar files", dir)
	}
	known, names := slices.Sorted(maps.Keys(paths)), strings.Fields(strings.ReplaceAll(strings.ToLower(only), ",", " "))
	if len(names) == 0 {
		names = known
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if paths[name] == "" {
			return nil, fmt.Errorf("there is no goal %q, only %s", name, strings.Join(known, ", "))
		}
		g, err := readGoal(name, paths[name])
		if err != nil {
			return nil, err
		}
		goals = append(goals, g)
	}
	return goals, nil
}

func readGoal(name, path string) (goal, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return goal{}, err
	}
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(text.Decode(data)), "\r\n", "\n")))
	g := goal{name: name, text: strings.Join(strings.Fields(string(archive.Comment)), " "), start: files{}, reference: files{}, wrong: files{}}
	layers := map[string]files{"start": g.start, "reference": g.reference, "wrong": g.wrong}
	for _, file := range archive.Files {
		switch top, rest, _ := strings.Cut(file.Name, "/"); {
		case top == "hidden" && runners[rest] != nil && g.hidden.Name == "":
			g.hidden = txtar.File{Name: rest, Data: file.Data}
		case layers[top] != nil && filepath.IsLocal(rest):
			layers[top][rest] = file.Data
		default:
			return g, fmt.Errorf("%s: %s is not under start/, reference/ or wrong/, nor the one file of hidden/ (%s)",
				path, file.Name, strings.Join(slices.Sorted(maps.Keys(runners)), ", "))
		}
	}
	if g.text == "" || g.hidden.Name == "" || len(g.reference) == 0 || len(g.wrong) == 0 {
		return g, fmt.Errorf("%s: it needs a goal at its top, and files under hidden/, reference/ and wrong/", path)
	}
	return g, nil
}
