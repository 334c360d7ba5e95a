package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// pythonFiles is the manifests of one Python project, as they are being edited.
type pythonFiles struct {
	folder   workspaces.Folder
	edits    edits
	settings pyproject
	// setup is forge.toml's command.
	setup string
}

func (f pythonFiles) read(name string) string {
	if source, isEdited := f.edits[name]; isEdited {
		return source
	}
	source, _ := f.folder.Text(name) // one that cannot be read is refused when it is written
	return source
}

var installedFile = regexp.MustCompile(`\s(?:-r\s*|--requirement[\s=]+)([\w./-]+)`)

// add pins a package. One for running goes where the project declares those, and wherever else it must be for the
// setup command to install it. Needed are the pins of its own dependencies.
func (f pythonFiles) add(a addition, version string, needed []string) error {
	var installed []string
	for _, match := range installedFile.FindAllStringSubmatch(f.setup, -1) {
		if name := strings.TrimPrefix(path.Clean(match[1]), a.dir+"/"); f.folder.Has(name) {
			installed = append(installed, name)
		}
	}
	var forRunning, forTests []string
	for _, name := range slices.Concat(requirementFiles, installed) {
		if f.folder.Has(name) && (name == "requirements.txt" || name == "requirements/base.txt") {
			forRunning = append(forRunning, name)
		} else if f.folder.Has(name) {
			forTests = append(forTests, name)
		}
	}
	name := NormalizePackage(a.name)
	if a.version != "" {
		for _, file := range f.reached(slices.Concat(forRunning, forTests)...) {
			f.repin(file, name, version)
		}
	}
	var lists []string
	switch {
	case !a.isDev:
		lists = forRunning[:min(1, len(forRunning))]
	case len(installed) > 0:
		lists = installed[len(installed)-1:]
	default:
		lists = forTests[:min(1, len(forTests))]
	}
	inTable, err := f.addToTable(a, version, a.isDev && len(lists) > 0)
	if err != nil {
		return err
	}
	if len(lists) == 0 && !inTable {
		lists = []string{map[bool]string{false: "requirements.txt", true: "requirements-dev.txt"}[a.isDev]}
	}
	if len(installed) > 0 && (len(lists) == 0 || !slices.Contains(f.reached(installed...), lists[0])) {
		lists = append(slices.Clone(lists), installed[0])
	}
	for _, file := range lists {
		if err := f.addToList(file, name+"=="+version, needed); err != nil {
			return err
		}
	}
	return nil
}

// reached returns some requirements files, and those that they include.
func (f pythonFiles) reached(files ...string) []string {
	files = slices.Clone(files)
	for i := 0; i < len(files); i++ {
		for _, line := range requirementLines(f.read(files[i])) {
			if match := include.FindStringSubmatch(line); match != nil && !slices.Contains(files, path.Join(path.Dir(files[i]), match[1])) {
				files = append(files, path.Join(path.Dir(files[i]), match[1]))
			}
		}
	}
	return files
}

// versioned splits a requirement into its name with extras, and its versions. A marker or a comment may follow.
var versioned = regexp.MustCompile(`^(\s*([A-Za-z0-9][\w.-]*)(?:\s*\[[^\]]*\])?)((?:\s*[(,]?\s*[!<>=~]=?=?\s*[\w.*+!-]+\)?)*)(\s*(?:[;#]|$))`)

// repinned returns a requirement at another version, if it is for this package.
func repinned(line, name, version string) string {
	if at := versioned.FindStringSubmatchIndex(line); at != nil && NormalizePackage(line[at[4]:at[5]]) == name {
		return line[:at[3]] + "==" + version + line[at[7]:]
	}
	return line
}

func (f pythonFiles) repin(file, name, version string) {
	lines := strings.Split(f.read(file), "\n")
	for i, line := range lines {
		lines[i] = repinned(line, name, version)
	}
	if source := strings.Join(lines, "\n"); source != f.read(file) {
		f.edits[file] = source
	}
}

// addToList adds a pin to a requirements file that lacks the package. One that pins everything gets what it needs too.
func (f pythonFiles) addToList(file, pin string, needed []string) error {
	var has []string
	for _, name := range f.reached(file) {
		if strings.Contains(f.read(name), "--hash") {
			return task.Errorf(task.InvalidRequest, "%s pins hashes, which Forge does not write: use the packages that it has", name)
		}
		has = append(has, slices.DeleteFunc(requirementLines(f.read(name)), func(line string) bool { return !namedRequirement.MatchString(line) })...)
	}
	if slices.ContainsFunc(has, func(line string) bool { return !strings.Contains(line, "==") }) {
		needed = nil
	}
	var lines []string
	if source := strings.TrimRight(f.read(file), "\n"); source != "" {
		lines = strings.Split(source, "\n")
	}
	for _, added := range append([]string{pin}, needed...) {
		if slices.ContainsFunc(has, isFor(packageName(added))) {
			continue
		}
		// It goes among the file's last lines, where that keeps them sorted.
		at := len(lines)
		for at > 0 && versioned.MatchString(lines[at-1]) && NormalizePackage(versioned.FindStringSubmatch(lines[at-1])[2]) > packageName(added) {
			at--
		}
		lines = slices.Insert(lines, at, added)
		f.edits[file] = strings.Join(lines, "\n") + "\n"
	}
	return nil
}
