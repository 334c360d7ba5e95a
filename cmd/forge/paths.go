package main

import (
	"os"
	"path/filepath"

	"forge/internal/task"
)

// realPath is absolute, and has no link in it.
func realPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", task.Errorf(task.InvalidRequest, "there is no file or folder %s", name)
	}
	return filepath.Abs(resolved)
}

func realFolder(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", task.Errorf(task.InvalidRequest, "%s is not a folder", dir)
	}
	return realPath(dir)
}
