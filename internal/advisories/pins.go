package advisories

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/text"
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
	{regexp.MustCompile(`(?i)(^|/)([\w.-]*(requirements|constraints)[\w.-]*|requirements/[\w.-]+)\.txt$`), PyPI,
		matching(`(?m)^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:\[.*?\])?[ \t]*(?:\(?===?[ \t]*(\d[\w.!+-]*\w|\d)(?:[\s;,#)\\]|$)|[<>=~!;#]|$)`)},
	{regexp.MustCompile(`(^|/)(pyproject\.toml|setup\.py)$`), PyPI,
		matching(`#.*|["']([A-Za-z0-9][\w.-]*) *(?:\[[\w, -]*\])? *(?:\(?== *(\d[\w.!+-]*\w|\d) *[;"')]|[>~]= *\d)`)},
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
	if !slices.Contains([]string{".txt", ".toml", ".py", ".lock", ".json", ".yaml", ".mod"}, strings.ToLower(path.Ext(file))) {
		return reader{}
	}
	if i := slices.IndexFunc(readers, func(r reader) bool { return r.names.MatchString(file) }); i >= 0 {
		return readers[i]
	}
	return reader{}
}

// Pins returns the dependencies in a file for which EcosystemOf is not "".
func Pins(file, source string) ([]Pin, error) {
	pins, err := readerFor(file).read(source)
	for i := range pins {
		pins[i].File = file
	}
	return pins, err
}

// Settle returns each version of a package once, and the names of those that no file pins.
func (e Ecosystem) Settle(all []Pin) (pinned []Pin, open []string) {
	seen, isPinned := map[[3]string]bool{}, map[string]bool{}
	for _, pin := range all {
		if key := [3]string{path.Dir(pin.File), e.key(pin.Name), pin.Version}; pin.Version != "" && !seen[key] {
			pinned, seen[key] = append(pinned, pin), true
		}
		isPinned[e.key(pin.Name)] = isPinned[e.key(pin.Name)] || pin.Version != ""
	}
	maps.DeleteFunc(isPinned, func(_ string, is bool) bool { return is })
	return pinned, slices.Sorted(maps.Keys(isPinned))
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

var exactVersion = regexp.MustCompile(`^[=v]*(\d+\.\d+\.\d+[\w.+-]*)$`)

func readPackage(source string) (pins []Pin, _ error) {
	var manifest struct{ Dependencies, DevDependencies, OptionalDependencies map[string]string }
	err := json.Unmarshal([]byte(source), &manifest)
	for _, table := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.OptionalDependencies} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			pin := Pin{Name: name, Line: text.LineAt(source, strings.Index(source, `"`+name+`":`))}
			if match := exactVersion.FindStringSubmatch(table[name]); match != nil {
				pin.Version = match[1]
			}
			pins = append(pins, pin)
		}
	}
	return pins, err
}

// locked is an entry of package-lock.json. In its first version, entries nest under Dependencies.
type locked struct {
	Name, Version string
	Dependencies  map[string]json.RawMessage
}

var objectKey = regexp.MustCompile(`"([^"]+)": *\{`)

func readPackageLock(source string) (pins []Pin, _ error) {
	var lock struct {
		Packages map[string]locked
		locked
	}
	if err := json.Unmarshal([]byte(source), &lock); err != nil {
		return nil, err
	}
	lines, number := map[string]int{}, 0
	for line := range strings.Lines(source) {
		number++
		if match := objectKey.FindStringSubmatch(line); match != nil {
			lines[match[1]] = cmp.Or(lines[match[1]], number)
		}
	}
	add := func(key string, entry locked) {
		name := key[strings.LastIndex(key, "node_modules/")+len("node_modules/"):]
		if exactVersion.MatchString(entry.Version) {
			pins = append(pins, Pin{Name: cmp.Or(entry.Name, name), Version: entry.Version, Line: cmp.Or(lines[key], lines[name], 1)})
		}
	}
	for key, entry := range lock.Packages {
		if strings.Contains(key, "node_modules/") {
			add(key, entry)
		}
	}
	for queue := []locked{lock.locked}; len(queue) > 0 && lock.Packages == nil; queue = queue[1:] {
		for name, raw := range queue[0].Dependencies {
			var entry locked
			if json.Unmarshal(raw, &entry) == nil {
				add("node_modules/"+name, entry)
				queue = append(queue, entry)
			}
		}
	}
	slices.SortFunc(pins, func(a, b Pin) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name+a.Version, b.Name+b.Version)) })
	return pins, nil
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
