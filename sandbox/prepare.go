package sandbox

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/task"
)

// prepare checks a command and resolves its folder, environment and program.
func (s *Sandbox) prepare(command Command, temp string) (launch, error) {
	if len(command.Args) == 0 || command.Args[0] == "" {
		return launch{}, task.Errorf(task.InvalidRequest, "the command is empty")
	}
	if slices.ContainsFunc(command.Args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return launch{}, task.Errorf(task.InvalidRequest, "the command holds a NUL character")
	}
	dir, err := filepath.Abs(cmp.Or(command.Dir, temp))
	if err != nil {
		return launch{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return launch{}, task.Errorf(task.InvalidRequest, "%s is not a folder", dir)
	}
	command.Dir = dir
	variables := s.environment(command, temp)
	program, err := lookPath(command.Args[0], dir, variables["PATH"])
	if err != nil {
		return launch{}, err
	}
	env := make([]string, 0, len(variables))
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	slices.Sort(env)
	s.mu.Lock()
	defer s.mu.Unlock()
	spec := launch{Command: command, program: program, env: env, temp: temp, closedPorts: s.closedPorts}
	for _, name := range networkFiles {
		// The value is Forge's own, unless the command has a variable of that name, which gives it no file.
		if !slices.ContainsFunc(command.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }) {
			spec.networkFiles = append(spec.networkFiles, absolutePaths(variables[name])...)
		}
	}
	return spec, nil
}

// absolutePaths returns the paths in a setting, which may be one path, or a list of paths and URLs.
func absolutePaths(value string) []string {
	paths := slices.Concat([]string{value}, strings.Fields(strings.ReplaceAll(value, "file://", "")), filepath.SplitList(value))
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) || strings.HasPrefix(path, "//") })
}

// lookPath is exec.LookPath for the command's own folder and PATH.
func lookPath(name, dir, path string) (string, error) {
	folders := filepath.SplitList(path)
	if filepath.Base(name) != name {
		folders = []string{""}
	}
	for _, folder := range folders {
		candidate := filepath.Join(folder, name)
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(dir, candidate)
		}
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", task.Errorf(task.ToolMissing, "%s: no such program, or it is not executable", name)
}

func cannotStart(name string, err error) error {
	return task.Errorf(task.InvalidRequest, "%s could not be started: %v", name, cmp.Or(errors.Unwrap(err), err))
}
