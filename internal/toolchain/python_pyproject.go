package toolchain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"forge/workspaces"
)

// pyproject is what Forge reads of a pyproject.toml.
type pyproject struct {
	Project struct {
		Name, Version  string
		RequiresPython string `toml:"requires-python"`
		Dependencies   []string
		Dynamic        []string
		Optional       map[string][]string `toml:"optional-dependencies"`
		Scripts        map[string]any
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct {
			Name, Version   string
			Dependencies    map[string]any
			DevDependencies map[string]any `toml:"dev-dependencies"`
			Group           map[string]struct{ Dependencies map[string]any }
			Scripts         map[string]any
		}
		UV struct {
			DevDependencies []string `toml:"dev-dependencies"`
		}
		Black struct {
			LineLength any  `toml:"line-length"`
			KeepQuotes bool `toml:"skip-string-normalization"`
		}
		Mypy, Pytest map[string]any
	}
	// pipfile has the packages of a Pipfile, which gives versions as Poetry does.
	pipfile struct {
		Packages map[string]any
		Dev      map[string]any `toml:"dev-packages"`
	}
}

// testGroups are the extras and groups that are installed.
var testGroups = []string{"dev", "test", "tests", "testing", "typing"}

func readPyproject(project workspaces.Folder) (manifest pyproject, err error) {
	err = cmp.Or(readTOML(project, "pyproject.toml", &manifest), readTOML(project, "Pipfile", &manifest.pipfile))
	return manifest, err
}

func (p pyproject) name() string { return cmp.Or(p.Project.Name, p.Tool.Poetry.Name) }

func (p pyproject) requirements() []string {
	poetry := p.Tool.Poetry
	lines := slices.Concat(p.Project.Dependencies, p.Tool.UV.DevDependencies)
	tables := []map[string]any{poetry.Dependencies, poetry.DevDependencies, p.pipfile.Packages, p.pipfile.Dev}
	for _, group := range testGroups {
		lines, tables = append(lines, p.Project.Optional[group]...), append(tables, poetry.Group[group].Dependencies)
		for _, item := range p.Groups[group] {
			if line, isText := item.(string); isText {
				lines = append(lines, line)
			}
		}
	}
	for _, table := range tables {
		for name, wanted := range table {
			if name != "python" {
				lines = append(lines, poetryRequirement(name, wanted))
			}
		}
	}
	return lines
}

// poetryRequirement turns an entry such as "^1.2" or {version = "~1.2", extras = ["a"]} into pip's form.
func poetryRequirement(name string, wanted any) string {
	version, _ := wanted.(string)
	if table, isTable := wanted.(map[string]any); isTable {
		if source := cmp.Or(table["git"], table["path"], table["url"]); source != nil {
			return fmt.Sprint(name, " @ ", source)
		}
		version, _ = table["version"].(string)
		if extras, _ := table["extras"].([]any); len(extras) > 0 {
			name += strings.ReplaceAll(fmt.Sprint(extras), " ", ",")
		}
	}
	switch {
	case version == "" || version == "*":
		return name
	case version[0] >= '0' && version[0] <= '9':
		return name + "==" + version
	case version[0] != '^' && (version[0] != '~' || strings.HasPrefix(version, "~=")):
		return name + version
	}
	// A caret keeps the first number that is not 0, and a tilde the first two.
	numbers := strings.Split(version[1:], ".")
	kept := min(1, len(numbers)-1)
	if version[0] == '^' {
		for kept = 0; kept < len(numbers)-1 && numbers[kept] == "0"; {
			kept++
		}
	}
	last, _ := strconv.Atoi(numbers[kept])
	return fmt.Sprintf("%s>=%s,<%s", name, version[1:], strings.Join(append(numbers[:kept], strconv.Itoa(last+1)), "."))
}
