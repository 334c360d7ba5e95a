package toolchain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/task"
)

// This file edits pyproject.toml and Pipfile as text, so that their comments and layout stay.

// tomlPlace is where a manifest lists dependencies: an array of requirements, or with no key, a table of versions.
type tomlPlace struct {
	file, table, key string
	// isUsed says that the project has this place.
	isUsed bool
}

// places returns those for running, and those for development.
func (f pythonFiles) places() (forRunning, forTests []tomlPlace) {
	const file = "pyproject.toml"
	s, poetry := f.settings, f.settings.Tool.Poetry
	mayList := s.Project.Name != "" && !slices.Contains(s.Project.Dynamic, "dependencies") && poetry.Dependencies == nil && !f.folder.Has("requirements.txt")
	forRunning = []tomlPlace{
		{file, "project", "dependencies", s.Project.Dependencies != nil || mayList},
		{file, "tool.poetry.dependencies", "", poetry.Dependencies != nil},
		{"Pipfile", "packages", "", s.pipfile.Packages != nil},
	}
	for _, group := range testGroups {
		forTests = append(forTests,
			tomlPlace{file, "dependency-groups", group, s.Groups[group] != nil},
			tomlPlace{file, "project.optional-dependencies", group, s.Project.Optional[group] != nil},
			tomlPlace{file, "tool.poetry.group." + group + ".dependencies", "", poetry.Group[group].Dependencies != nil})
	}
	forTests = append(forTests,
		tomlPlace{file, "tool.uv", "dev-dependencies", s.Tool.UV.DevDependencies != nil},
		tomlPlace{file, "tool.poetry.dev-dependencies", "", poetry.DevDependencies != nil},
		tomlPlace{"Pipfile", "dev-packages", "", s.pipfile.Dev != nil})
	isUnused := func(place tomlPlace) bool { return !place.isUsed }
	return slices.DeleteFunc(forRunning, isUnused), slices.DeleteFunc(forTests, isUnused)
}

// addToTable pins a package wherever a TOML manifest has it, and adds it to the first place of its kind, unless
// onlyRepin is set. It reports whether there is such a place.
func (f pythonFiles) addToTable(a addition, version string, onlyRepin bool) (isThere bool, _ error) {
	forRunning, forTests := f.places()
	for i, place := range slices.Concat(forRunning, forTests) {
		isForRunning := i < len(forRunning)
		isTarget := !onlyRepin && !isThere && (i == 0 && isForRunning && !a.isDev || i == len(forRunning) && a.isDev)
		repinned, added := place.edited(f.read(place.file), NormalizePackage(a.name), version)
		switch has := repinned != ""; {
		case has && a.version != "":
			f.edits[place.file] = repinned
		case has || !isTarget:
		case added == "" || toml.Unmarshal([]byte(added), new(map[string]any)) != nil:
			return false, task.Errorf(task.InvalidRequest, "%s has no plain [%s] table that %s==%s could be added to: edit the file", place.file, place.table, a.name, version)
		default:
			f.edits[place.file] = added
		}
		isThere = isThere || isTarget || repinned != "" && (isForRunning || a.isDev)
	}
	return isThere, nil
}

const tomlString = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`

var (
	tomlHeader = regexp.MustCompile(`(?m)^[ \t]*\[+[\w."' -]+\]+[ \t]*(#.*)?$`)
	tomlEntry  = regexp.MustCompile(`(?m)^[ \t]*["']?([\w.-]+)["']?[ \t]*=[ \t]*(?:\{.*?\bversion[ \t]*=[ \t]*)?(` + tomlString + `)`)
	tomlItem   = regexp.MustCompile(tomlString + `|#.*|\{[^}]*\}`)
)

// edited returns a manifest with the package's version replaced if the place has it, or else with the package added.
// Both are empty if the place is not found.
func (p tomlPlace) edited(source, name, version string) (replaced, added string) {
	start, body := p.section(source)
	if start == 0 {
		return "", ""
	}
	if p.key == "" {
		replaced, added = editedTable(body, name, version)
	} else {
		replaced, added = editedArray(body, p.key, name, version)
	}
	if replaced != "" {
		return source[:start] + replaced + source[start+len(body):], ""
	}
	return "", source[:start] + added + source[start+len(body):]
}

// section returns what follows the header of the place's table, and its offset, which is 0 if there is no such table.
func (p tomlPlace) section(source string) (start int, body string) {
	header := regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*` + regexp.QuoteMeta(p.table) + `[ \t]*\].*`).FindStringIndex(source)
	if header == nil {
		return 0, ""
	}
	body = source[header[1]:]
	if next := tomlHeader.FindStringIndex(body); next != nil {
		body = body[:next[0]]
	}
	return header[1], strings.TrimRight(body, " \t\n")
}

// arrayIn matches a key's array, and captures what its brackets enclose.
func arrayIn(body, key string) []int {
	return regexp.MustCompile(`(?m)^[ \t]*` + key + `[ \t]*=[ \t]*\[((?:` + tomlString + `|#.*\n|[^\]"'#])*)\]`).FindStringSubmatchIndex(body)
}

func editedTable(body, name, version string) (replaced, added string) {
	for _, at := range tomlEntry.FindAllStringSubmatchIndex(body, -1) {
		if NormalizePackage(body[at[2]:at[3]]) == name {
			return body[:at[4]] + `"==` + version + `"` + body[at[5]:], ""
		}
	}
	return "", fmt.Sprintf("%s\n%s = \"==%s\"", body, name, version)
}

func editedArray(body, key, name, version string) (replaced, added string) {
	pin := `"` + name + "==" + version + `"`
	array := arrayIn(body, key)
	if array == nil {
		return "", body + "\n" + key + " = [" + pin + "]"
	}
	start, end := array[2], array[3]
	last := start
	for _, at := range tomlItem.FindAllStringIndex(body[start:end], -1) {
		from, to := start+at[0], start+at[1]
		if body[from] == '#' {
			continue
		}
		if last = to; isFor(name)(body[from+1 : to-1]) {
			return body[:from+1] + repinned(body[from+1:to-1], name, version) + body[to-1:], ""
		}
	}
	closing := strings.LastIndexByte(body[:end], '\n')
	if closing < last { // the bracket is on the last item's line
		if last > start {
			pin = ", " + pin
		}
		return "", body[:last] + pin + body[last:]
	}
	indent, comma := "    ", ""
	if line := body[strings.LastIndexByte(body[:last], '\n')+1 : last]; last > start && strings.Contains(body[start:last], "\n") {
		indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	if last > start && !strings.HasPrefix(strings.TrimSpace(body[last:end]), ",") {
		comma = ","
	}
	return "", body[:last] + comma + body[last:closing] + "\n" + indent + pin + "," + body[closing:]
}
