package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

var (
	runsHook = regexp.MustCompile(`forge[^/\s]*['"]? hook stop\b`)
	// isCompound matches a command in which the user has put more than Forge's.
	isCompound = regexp.MustCompile(`[;&|<>\n]|^\w+=`)
)

// Install adds a stop hook to a file of the agent's settings, or renews Forge's own. All else in the file is kept, in
// its order.
func (a Agent) Install(file, command string) (changed bool, _ error) {
	target := file
	if linked, err := filepath.EvalSymlinks(file); err == nil { // people keep their settings in a repository of dotfiles
		target = linked
	}
	saved, err := os.ReadFile(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	before := cmp.Or(strings.TrimSpace(string(text.Decode(saved))), "{}")
	after, err := a.merge(before, command)
	if err != nil {
		return false, task.Errorf(task.InvalidRequest, "%s was left as it is: %v", file, err)
	} else if after == before {
		return false, nil
	}
	var indented bytes.Buffer
	if err := errors.Join(json.Indent(&indented, []byte(after+"\n"), "", indentOf(before)), os.MkdirAll(filepath.Dir(target), 0o755)); err != nil {
		return false, err
	}
	return true, workspaces.Folder(filepath.Dir(target)).Write(filepath.Base(target), indented.Bytes())
}

func (a Agent) merge(settings, command string) (string, error) {
	if err := json.Unmarshal([]byte(settings), new(map[string]any)); err != nil {
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			return "", fmt.Errorf("line %d is not valid JSON: %w", text.LineAt(settings, int(bad.Offset)-1), err)
		}
		return "", errors.New("it does not hold a JSON object")
	}
	hooks, entries := gjson.Get(settings, "hooks"), gjson.Get(settings, a.event)
	if hooks.Type != gjson.Null && !hooks.IsObject() || entries.Type != gjson.Null && !entries.IsArray() {
		return "", fmt.Errorf("%s is not a list in an object", a.event)
	}
	for i, entry := range entries.Array() {
		places := []string{"command"}
		for j := range entry.Get("hooks").Array() {
			places = append(places, fmt.Sprintf("hooks.%d.command", j))
		}
		for _, place := range places {
			if old := entry.Get(place).String(); old == command || runsHook.MatchString(old) && isCompound.MatchString(old) {
				return settings, nil
			} else if runsHook.MatchString(old) {
				return sjson.Set(settings, fmt.Sprintf("%s.%d.%s", a.event, i, place), command)
			}
		}
	}
	var err error
	if a.version != 0 && !gjson.Get(settings, "version").Exists() {
		if settings, err = sjson.Set(settings, "version", a.version); err != nil {
			return "", err
		}
	}
	return sjson.Set(settings, fmt.Sprintf("%s.%d", a.event, len(entries.Array())), a.entry(command))
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func indentOf(settings string) string {
	if match := firstIndent.FindStringSubmatch(settings); match != nil {
		return match[1]
	}
	return "  "
}
