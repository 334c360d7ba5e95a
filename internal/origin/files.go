package origin

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"forge/internal/task"
	"forge/workspaces"
)

const maxPathBytes, maxNameBytes = 1024, 255

// cleanFiles returns the files by their plain paths.
func cleanFiles(files map[string]string) (map[string]string, error) {
	cleaned, size := make(map[string]string, len(files)), int64(0)
	for _, given := range slices.Sorted(maps.Keys(files)) {
		name, fault := cleanPath(given)
		if _, isTaken := cleaned[name]; isTaken {
			fault = "is given twice, in different spellings"
		}
		if fault != "" {
			return nil, task.Errorf(task.InvalidRequest, "files: the path %.120q %s", given, fault)
		}
		cleaned[name] = files[given]
		size += int64(len(files[given]))
	}
	for _, name := range slices.Sorted(maps.Keys(cleaned)) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := cleaned[dir]; isFile {
				return nil, task.Errorf(task.InvalidRequest, "files: %.120q is both a file and the folder of %.120q", dir, name)
			}
		}
	}
	return cleaned, checkSize("files", len(cleaned), size)
}

var absolute = regexp.MustCompile(`^(/|~/|[A-Za-z]:/)`)

// cleanPath returns a path with slashes and no "./", or else what is wrong with it.
func cleanPath(given string) (name, fault string) {
	name = strings.ReplaceAll(given, `\`, "/")
	parts := strings.Split(name, "/")
	switch last := strings.TrimSpace(parts[len(parts)-1]); {
	case absolute.MatchString(name):
		return "", "is absolute; give it relative to the project"
	case slices.Contains(parts, ".."):
		return "", `has ".." in it; give a path inside the project`
	case last == "" || last == ".":
		return "", "names no file"
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", "has a control character in it"
	case slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(strings.TrimRight(part, ". "), ".git") }):
		return "", "is part of .git, which cannot be supplied"
	case len(name) > maxPathBytes || slices.ContainsFunc(parts, func(part string) bool { return len(part) > maxNameBytes }):
		return "", "is too long: the limit is 1024 bytes, and 255 for each name in it"
	}
	return path.Clean(name), ""
}

func writeFiles(files map[string]string, into workspaces.Folder) error {
	cleaned, err := cleanFiles(files)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(cleaned)) {
		if err := into.Write(name, []byte(cleaned[name])); err != nil {
			return task.Errorf(task.CodeOf(err), "files: %.120q cannot be written: %v", name, err)
		}
	}
	return nil
}
