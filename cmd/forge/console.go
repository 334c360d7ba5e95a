package main

import (
	"encoding/json"
	"fmt"

	"forge/internal/task"
	"forge/internal/text"
)

// printJSON prints a result for programs.
func (c *console) printJSON(result any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// printf prints a result for people.
func (c *console) printf(format string, args ...any) {
	fmt.Fprint(c.out, text.Printable(fmt.Sprintf(format, args...)))
}

// progressf tells people what is going on.
func (c *console) progressf(format string, args ...any) {
	fmt.Fprint(c.log, text.Printable(fmt.Sprintf(format, args...)))
}

// fail reports why a command could not run. With --json, standard output has it too, as the API would give it.
func (c *console) fail(err error) {
	code := task.CodeOf(err)
	if code == task.Internal {
		c.progressf("forge: %v\n", err)
	} else {
		c.progressf("forge: %s: %v\n", code, err)
	}
	if c.json {
		_ = c.printJSON(map[string]any{"error": code, "detail": err.Error()}) // there is nowhere left to report to
	}
}
