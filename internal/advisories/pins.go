package advisories

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/workspaces"
)

// Pin is a dependency at one version, or with no Version if a manifest leaves that open.
type Pin struct {
	Name, Version string
	File          string
	Line          int
}

// reader finds the dependencies in one kind of file.
type reader struct {
	names     *regexp.Regexp
	ecosystem Ecosystem
	read      func(source string) ([]Pin, error)
}

var readers = []reader{
	{regexp.MustCompile(`(?i)(^|/)([\w.-]*(requirements|constraints)[\w.-]*|requirements/[\w.-]+)\.txt$`), PyPI, readRequirements},
	{regexp.MustCompile(`(^|/)(pyproject\.toml|Pipfile)$`), PyPI, readPyproject},
	{regexp.MustCompile(`(^|/)setup\.py$`), PyPI, matching(`#.*|["']([A-Za-z0-9][\w.-]*) *(?:\[[\w, -]*\])? *(?:== *(\d[\w.!+-]*\w|\d) *[;"']|[>~<]=? *\d)`)},
	{regexp.MustCompile(`(^|/)setup\.cfg$`), PyPI, matching(`(?m)^[ \t]+([A-Za-z0-9][\w.-]*) *(?:\[[\w, -]*\])? *(?:== *(\d[\w.!+-]*\w|\d)(?:[\s;]|$)|[>~<]=? *\d)`)},
	{regexp.MustCompile(`(^|/)((uv|poetry|pdm)\.lock|pylock\.toml)$`), PyPI, matching(`(?m)^name = "(.+)"\nversion = "(.+)"`)},
	{regexp.MustCompile(`(^|/)Pipfile\.lock$`), PyPI, matching(`"([\w.-]+)": \{[^{}]*"version": "==([^"]+)"`)},
	{regexp.MustCompile(`(^|/)package\.json$`), NPM, readPackage},
	{regexp.MustCompile(`(^|/)(package-lock|npm-shrinkwrap)\.json$`), NPM, readPackageLock},
	{regexp.MustCompile(`(^|/)yarn\.lock$`), NPM, matching(`(?m)^"?(@?[^@\s"]+)@.*:\n +version:? "?(\d[^"\s]*)`)},
	{regexp.MustCompile(`(^|/)pnpm-lock\.yaml$`), NPM, matching(`(?m)^  '?/?(@?[^@\s']+)[@/](\d+\.\d+\.\d[^:'(_\s]*).*:`)},
	{regexp.MustCompile(`(^|/)go\.mod$`), Go, readGoMod},
}

// EcosystemOf returns the ecosystem whose dependencies a file lists, or "".
func EcosystemOf(file string) Ecosystem { return readerFor(file).ecosystem }

func readerFor(file string) reader {
	if !slices.Contains([]string{".txt", ".toml", ".py", ".lock", ".json", ".yaml", ".mod", ".cfg", ""}, strings.ToLower(path.Ext(file))) {
		return reader{}
	}
	if i := slices.IndexFunc(readers, func(r reader) bool { return r.names.MatchString(file) }); i >= 0 {
		return readers[i]
	}
	return reader{}
}

var include = regexp.MustCompile(`(?m)^\s*(?:-[rc]\s*|--requirement[\s=]+|--constraint[\s=]+)(\S+)`)

// Pins returns the dependencies in a file for which EcosystemOf is not "", and in the requirements files that it includes.
func Pins(project workspaces.Folder, file string) (all []Pin, _ error) {
	read, files := readerFor(file).read, []string{file}
	for i := 0; i < len(files); i++ {
		source, err := project.Text(files[i])
		pins, readErr := read(source)
		if err = cmp.Or(err, readErr); err != nil {
			return nil, err
		}
		for _, pin := range pins {
			pin.File = files[i]
			all = append(all, pin)
		}
		for _, match := range include.FindAllStringSubmatch(source, -1) {
			if name := path.Join(path.Dir(files[i]), match[1]); strings.HasSuffix(file, ".txt") && project.Has(name) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	return all, nil
}

// Settle returns each version of a package once for each folder, and the names that no file in their own folder or one
// above it pins.
func (e Ecosystem) Settle(all []Pin) (pinned []Pin, open []string) {
	seen := map[[3]string]bool{}
	for _, pin := range all {
		if key := [3]string{path.Dir(pin.File), e.key(pin.Name), pin.Version}; pin.Version != "" && !seen[key] {
			pinned, seen[key], seen[[3]string{key[0], key[1]}] = append(pinned, pin), true, true
		}
	}
	for _, pin := range all {
		isPinned := false
		for dir := pin.File; dir != "." && !isPinned; {
			dir = path.Dir(dir)
			isPinned = seen[[3]string{dir, e.key(pin.Name)}]
		}
		if !isPinned {
			open = append(open, e.key(pin.Name))
		}
	}
	slices.Sort(open)
	return pinned, slices.Compact(open)
}

// matching reads a file by a pattern whose groups are the name and, if it is pinned, the version.
func matching(pattern string) func(string) ([]Pin, error) {
	compiled := regexp.MustCompile(pattern)
	return func(source string) (pins []Pin, _ error) {
		line, counted := 1, 0
		for _, at := range compiled.FindAllStringSubmatchIndex(source, -1) {
			if at[2] < 0 { // a comment
				continue
			}
			line, counted = line+strings.Count(source[counted:at[2]], "\n"), at[2]
			pins = append(pins, Pin{Name: source[at[2]:at[3]], Version: source[max(0, at[4]):max(0, at[5])], Line: line})
		}
		return pins, nil
	}
}

func readGoMod(source string) (pins []Pin, _ error) {
	manifest, err := modfile.Parse("go.mod", []byte(source), nil)
	if err != nil {
		return nil, err
	}
	for _, required := range manifest.Require {
		module, line := required.Mod, required.Syntax.Start.Line
		for _, replace := range manifest.Replace {
			if replace.Old.Path == required.Mod.Path && cmp.Or(replace.Old.Version, required.Mod.Version) == required.Mod.Version {
				module, line = replace.New, replace.Syntax.Start.Line
			}
		}
		if module.Version != "" { // else it is a folder
			pins = append(pins, Pin{Name: module.Path, Version: module.Version, Line: line})
		}
	}
	return pins, nil
}
