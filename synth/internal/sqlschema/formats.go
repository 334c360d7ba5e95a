package sqlschema

import (
	"regexp"
	"strings"
)

const giveSQL = "give a SQL schema of CREATE TABLE statements"

var (
	openAPIKey = regexp.MustCompile(`(?m)^(openapi|swagger)\s*:|"(openapi|swagger)"\s*:`)
	// dataOpening matches the start of JSON, or of YAML after its comments.
	dataOpening = regexp.MustCompile(`^[\s\x{FEFF}]*(?:[{\[]|(?:(?:#.*|---)\s*\n\s*)*"?[\w$-]+"?:(?:\s|$))`)
)

// refuseOtherFormats names the kinds of file that are mistaken for a SQL schema.
func refuseOtherFormats(text string) error {
	switch {
	case strings.HasPrefix(text, "SQLite format 3\x00"):
		return invalid("the spec is a binary SQLite database, not SQL text; export it with: sqlite3 FILE .schema")
	case strings.Contains(text, "\x00"):
		return invalid("the spec is not SQL text: it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
	case !dataOpening.MatchString(text):
		return nil
	case openAPIKey.MatchString(text):
		return invalid("the spec is an OpenAPI document, which is not supported; %s", giveSQL)
	}
	return invalid("the spec is JSON or YAML, which is not supported; %s", giveSQL)
}
