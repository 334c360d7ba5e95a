package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"forge/internal/task"
)

// readText returns a file's text, or one byte more than most, for the caller to refuse. A byte order mark says how it is encoded;
// without one it is taken as it is.
func readText(what, path string, most int64) (string, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
		data, err = io.ReadAll(io.LimitReader(text, most+1))
	}
	if err != nil {
		return "", task.Errorf(task.InvalidRequest, "the %s %s cannot be read: %v", what, path, cmp.Or(errors.Unwrap(err), err))
	}
	if strings.TrimSpace(string(data)) == "" {
		return "", task.Errorf(task.InvalidRequest, "the %s %s is empty", what, path)
	}
	return string(data), nil
}
