package advisories

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"forge/internal/text"
)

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
