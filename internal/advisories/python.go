package advisories

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/text"
)

var readRequirements = matching(`(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:\[.*?\])?[ \t]*` +
	`(?:\(?===?[ \t]*(\d[\w.!+-]*\w|\d)(?:[\s;,#)\\]|$)|[(<>=~!;#@]|$)`)

var (
	listsPackages = text.Words(`dependencies dev-dependencies optional-dependencies dependency-groups packages dev-packages`)
	bareVersion   = regexp.MustCompile(`^\d`)
)

// readPyproject reads the lists of requirements in a pyproject.toml, and the tables of Poetry and of a Pipfile.
func readPyproject(source string) (pins []Pin, _ error) {
	var manifest map[string]any
	if err := toml.Unmarshal([]byte(source), &manifest); err != nil {
		return nil, err
	}
	tool, _ := manifest["tool"].(map[string]any)
	manifest["tool"] = map[string]any{"poetry": tool["poetry"], "uv": tool["uv"], "pdm": tool["pdm"]}
	for _, requirement := range requirementsIn(manifest, false) {
		found, _ := readRequirements(requirement)
		for _, pin := range found {
			at := regexp.MustCompile(`(?m)(?:^|["'])` + regexp.QuoteMeta(pin.Name) + `[^\w.-]`).FindStringIndex(source)
			pin.Line = text.LineAt(source, append(at, 0)[0])
			pins = append(pins, pin)
		}
	}
	slices.SortStableFunc(pins, func(a, b Pin) int { return cmp.Compare(a.Line, b.Line) })
	return pins, nil
}

func requirementsIn(table map[string]any, isList bool) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value := table[key]
		if inner, isTable := value.(map[string]any); isTable && !isList {
			lines = append(lines, requirementsIn(inner, listsPackages[key])...)
			continue
		} else if isTable {
			value = cmp.Or(inner["version"], "*")
		}
		if items, isArray := value.([]any); isArray && (isList || listsPackages[key]) {
			for _, item := range items {
				line, _ := item.(string)
				lines = append(lines, line)
			}
		} else if version, isText := value.(string); isText && isList && key != "python" {
			if lines = append(lines, key); bareVersion.MatchString(strings.TrimPrefix(version, "==")) {
				lines[len(lines)-1] += "==" + strings.TrimPrefix(version, "==")
			}
		}
	}
	return lines
}
