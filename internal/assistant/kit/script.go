package kit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"forge/internal/text"
)

// Kind says what a tool can do, and so whether it needs approval.
type Kind string

// The kinds.
const (
	Read    Kind = "read"
	Write   Kind = "write"
	Execute Kind = "execute"
)

// Script is a custom tool.
type Script struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Kind        Kind            `json:"kind"`
	Script      string          `json:"script"`
	Schema      json.RawMessage `json:"schema"`
	Seconds     int             `json:"timeout_seconds"`

	// Files are all those of its folder as they were read, so that no later edit changes what was trusted.
	Files map[string][]byte `json:"-"`
	// Interpreter runs a script that names none itself.
	Interpreter []string `json:"-"`
	schema      *jsonschema.Resolved
}

var interpreters = map[string][]string{".py": {"python3"}, ".js": {"node"}, ".mjs": {"node"}, ".cjs": {"node"}, ".sh": {"sh"}}

func parseScript(file string, files map[string][]byte) (s Script, err error) {
	const mostSeconds = 900
	source := text.Decode(files[file])
	decoder := json.NewDecoder(bytes.NewReader(source))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		if len(bytes.TrimSpace(source)) == 0 {
			return s, errors.New("it is empty")
		} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return s, fmt.Errorf("line %d: %w", text.LineAt(string(source), int(syntax.Offset)-1), err)
		}
		return s, fmt.Errorf("%w; a tool has description, kind, script, schema and timeout_seconds", err)
	}
	s.Name, s.Kind, s.Files = cmp.Or(s.Name, strings.TrimSuffix(file, path.Ext(file))), Kind(strings.ToLower(strings.TrimSpace(string(s.Kind)))), files
	s.Script, s.Seconds = path.Clean(strings.ReplaceAll(s.Script, `\`, "/")), cmp.Or(s.Seconds, 120)
	script, exists := files[s.Script]
	if !bytes.HasPrefix(text.Decode(script), []byte("#!")) {
		s.Interpreter = interpreters[strings.ToLower(path.Ext(s.Script))]
		exists = exists && s.Interpreter != nil
	}
	switch {
	case !plainName.MatchString(s.Name):
		return s, fmt.Errorf("its name, %q, %s", s.Name, nameRule)
	case strings.TrimSpace(s.Description) == "":
		return s, errors.New("it has no description")
	case !slices.Contains([]Kind{Read, Write, Execute}, s.Kind):
		return s, fmt.Errorf("its kind, %q, is not read, write or execute", s.Kind)
	case !exists:
		return s, fmt.Errorf("its script, %q, must be a file beside it that starts with #!, or ends in .py, .js or .sh", s.Script)
	case s.Seconds < 1 || s.Seconds > mostSeconds:
		return s, fmt.Errorf("timeout_seconds must be from 1 to %d", mostSeconds)
	}
	return s, s.resolve()
}

func (s *Script) resolve() (err error) {
	if s.Schema == nil {
		s.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	var schema jsonschema.Schema
	if err = json.Unmarshal(s.Schema, &schema); err == nil {
		s.schema, err = schema.Resolve(nil)
	}
	if err != nil {
		return fmt.Errorf("its schema: %w", err)
	} else if schema.Type != "object" {
		return errors.New(`its schema must have "type": "object"`)
	}
	return nil
}

// Timeout is how long one call may take.
func (s Script) Timeout() time.Duration { return time.Duration(s.Seconds) * time.Second }

// Validate checks a call's arguments against the schema.
func (s Script) Validate(arguments string) error {
	var value any
	err := json.Unmarshal([]byte(arguments), &value)
	if err == nil {
		err = s.schema.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("the arguments do not fit %s: %w", s.Schema, err)
	}
	return nil
}
