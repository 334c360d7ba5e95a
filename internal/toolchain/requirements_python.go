package toolchain

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/text"
	"forge/workspaces"
)

var (
	// listedLine matches a requirement on a line of its own, with its continuations and without its comment.
	listedLine = regexp.MustCompile(`(?m)^[ \t]*([A-Za-z0-9](?:\\\n|[^\n#])*)`)
	// tableLine matches a package in a TOML table, as far as any comment.
	tableLine = regexp.MustCompile(`(?m)^[ \t]*(["']?([\w.-]+)["']?[ \t]*=[ \t]*(?:` + tomlString + `|\{.*\}))`)
)

// PythonRequirements returns where the manifests in a folder name the packages that Forge would install.
func PythonRequirements(folder workspaces.Folder) (found []Requirement) {
	settings, _ := readPyproject(folder) // the battery reports a fault in it
	files := pythonFiles{folder: folder, settings: settings}
	for _, name := range files.reached(requirementFiles...) {
		source := files.read(name)
		found = append(found, listed(name, source, 0, len(source))...)
	}
	forRunning, forTests := files.places()
	for _, place := range slices.Concat(forRunning, forTests) {
		found = append(found, place.requirements(files.read(place.file))...)
	}
	program, options := files.read("setup.py"), files.read("setup.cfg")
	for _, at := range setupList.FindAllStringSubmatchIndex(program, -1) {
		found = append(found, quoted("setup.py", program, at[2], at[3])...)
	}
	if at := setupOption.FindStringSubmatchIndex(options); at != nil {
		found = append(found, listed("setup.cfg", options, at[2], at[3])...)
	}
	return found
}

// requirementAt reads the requirement, if it is one, that some of a file holds.
func requirementAt(file, source string, start, end int, form string) []Requirement {
	lines := requirementLines(strings.Trim(source[start:end], form[:strings.IndexByte(form, '%')]))
	if len(lines) != 1 || !namedRequirement.MatchString(lines[0]) {
		return nil
	}
	match := namedRequirement.FindStringSubmatch(lines[0])
	return []Requirement{{File: file, Line: text.LineAt(source, start), Name: match[1], start: start, end: end, marker: match[4], form: form}}
}

func listed(file, source string, from, to int) (found []Requirement) {
	for _, at := range listedLine.FindAllStringSubmatchIndex(source[from:to], -1) {
		start := from + at[2]
		found = append(found, requirementAt(file, source, start, start+len(strings.TrimSpace(source[start:from+at[3]])), "%s==%s%s")...)
	}
	return found
}

func quoted(file, source string, from, to int) (found []Requirement) {
	for _, at := range tomlItem.FindAllStringIndex(source[from:to], -1) {
		if quote := source[from+at[0]:][:1]; quote == `"` || quote == "'" {
			found = append(found, requirementAt(file, source, from+at[0], from+at[1], quote+"%s==%s%s"+quote)...)
		}
	}
	return found
}

func (p tomlPlace) requirements(source string) (found []Requirement) {
	start, body := p.section(source)
	if p.key != "" {
		if at := arrayIn(body, p.key); at != nil {
			return quoted(p.file, source, start+at[2], start+at[3])
		}
		return nil
	}
	for _, at := range tableLine.FindAllStringSubmatchIndex(body, -1) {
		if name := body[at[4]:at[5]]; name != "python" {
			found = append(found, Requirement{
				File: p.file, Line: text.LineAt(source, start+at[2]), Name: name, start: start + at[2], end: start + at[3], form: `%s = "==%s"%s`,
			})
		}
	}
	return found
}

// ReplacePythonRequirement pins another package in the place of each requirement of some name.
func ReplacePythonRequirement(folder workspaces.Folder, old, name, version string) error {
	files := pythonFiles{folder: folder, edits: edits{}}
	found := slices.DeleteFunc(PythonRequirements(folder), func(r Requirement) bool { return NormalizePackage(r.Name) != NormalizePackage(old) })
	slices.SortFunc(found, func(a, b Requirement) int { return b.start - a.start })
	for _, r := range found {
		source := files.read(r.File)
		files.edits[r.File] = source[:r.start] + fmt.Sprintf(r.form, name, version, r.marker) + source[r.end:]
	}
	return files.edits.apply(folder)
}

var (
	// pythonNamesakes are backports, and other real packages, that have wheels and a standard module's name.
	pythonNamesakes = text.Words(`argparse asyncio configparser dataclasses datetime ipaddress pathlib typing`)
	python2Modules  = text.Words(`cpickle cstringio httplib stringio urllib2 urlparse`)
	forOlderPython  = regexp.MustCompile(`python(_full)?_version\s*(<|==\s*["']2)`)
)

// IsPythonNamesake reports whether a real package has this name, as well as a standard module.
func IsPythonNamesake(name string) bool { return pythonNamesakes[strings.ToLower(name)] }

// standardRequirements returns those that name a module of the standard library, and no real package.
func (p *Python) standardRequirements(ctx context.Context, folder workspaces.Folder) ([]Requirement, error) {
	found, err := p.Interpreter(ctx)
	standard := text.Words(strings.ToLower(found.Modules))
	return slices.DeleteFunc(PythonRequirements(folder), func(r Requirement) bool {
		top, _, _ := strings.Cut(strings.ToLower(r.Name), ".")
		return !standard[top] && !python2Modules[top] || pythonNamesakes[top] || forOlderPython.MatchString(r.marker)
	}), err
}
