package sqlschema

import (
	"strings"

	"forge/internal/task"
)

const giveSQL = "give a SQL schema of CREATE TABLE statements, or an OpenAPI 3 document"

// refuseOtherFormats names the kinds of file that are mistaken for a SQL schema.
func refuseOtherFormats(text string) error {
	switch {
	case strings.HasPrefix(text, "SQLite format 3\x00"):
		return task.Invalidf("the spec is a binary SQLite database, not SQL text; export it with: sqlite3 FILE .schema")
	case strings.Contains(text, "\x00"):
		return task.Invalidf("the spec is not text: it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
	}
	return nil
}
