// Package kit reads what a person and a repository give the agent: settings, endpoints, child agents, tools and servers.
package kit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
)

// SettingsFile is the name of the person's settings, and of a repository's list of servers.
const SettingsFile = "config.toml"

// Settings are the person's own. docs/agent-settings.md describes them.
type Settings struct {
	Endpoint      string              `toml:"endpoint"`
	Endpoints     map[string]Endpoint `toml:"endpoints"`
	AcceptEdits   bool                `toml:"accept_edits"`
	Offline       bool                `toml:"offline"`
	WebFetch      bool                `toml:"web_fetch"`
	DisabledTools []string            `toml:"disabled_tools"`
	Budget        float64             `toml:"budget"`
	MaxReplies    int                 `toml:"max_replies"`
	MaxFixes      int                 `toml:"max_fixes"`
	MaxDepth      int                 `toml:"max_depth"`
	MaxChildren   int                 `toml:"max_children"`
	Servers       map[string]Server   `toml:"mcp_servers"`
}

// Defaults returns the settings of a person who has no file.
func Defaults() Settings {
	return Settings{Budget: 10, MaxReplies: 60, MaxFixes: 3, MaxDepth: 2, MaxChildren: 8}
}

// ReadSettings returns the defaults, with what a file says laid over them. The file need not exist.
func ReadSettings(file string) (Settings, error) {
	s := Defaults()
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, task.Invalidf("%v", err)
	} else if err := decodeTOML(file, data, &s); err != nil {
		return s, err
	} else if err := s.Check(); err != nil {
		return s, task.Invalidf("%s: %v", file, err)
	}
	return s, nil
}

// Check refuses values that are out of bounds.
func (s Settings) Check() error {
	within := func(name string, value, least, most int) error {
		if value < least || value > most {
			return fmt.Errorf("%s must be from %d to %d", name, least, most)
		}
		return nil
	}
	if s.Budget < 0 || math.IsNaN(s.Budget) || math.IsInf(s.Budget, 0) {
		return errors.New("budget must be a number of dollars, 0 or more")
	}
	for _, pattern := range s.DisabledTools {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("the disabled tool %q is neither a name nor a pattern", pattern)
		}
	}
	return cmp.Or(checkServers(s.Servers), within("max_replies", s.MaxReplies, 1, 1000), within("max_fixes", s.MaxFixes, 0, 20),
		within("max_depth", s.MaxDepth, 0, 5), within("max_children", s.MaxChildren, 0, 64))
}

// Matches reports whether a tool's name fits one of some patterns, in any letter case.
func Matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		isMatch, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)), strings.ToLower(name)) // a malformed one matches nothing
		return isMatch
	})
}

func decodeTOML(name string, data []byte, into any) error {
	err := toml.NewDecoder(bytes.NewReader(text.Decode(data))).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return task.Invalidf("%s:%d: there is no setting %s here", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	return toolchain.TOMLError(name, err)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
