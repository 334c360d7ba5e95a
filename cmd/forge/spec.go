package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"forge/internal/engine"
	"forge/internal/task"
)

// readSpec returns a file's text. A byte order mark says how it is encoded; without one it is taken as it is.
func readSpec(path string) (string, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
		data, err = io.ReadAll(io.LimitReader(text, engine.MaxSpecBytes+1)) // the engine refuses that one byte more
	}
	if err != nil {
		return "", task.Errorf(task.InvalidRequest, "the spec %s cannot be read: %v", path, cmp.Or(errors.Unwrap(err), err))
	}
	if strings.TrimSpace(string(data)) == "" {
		return "", task.Errorf(task.InvalidRequest, "the spec %s is empty", path)
	}
	return string(data), nil
}
