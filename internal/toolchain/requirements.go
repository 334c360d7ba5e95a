package toolchain

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/workspaces"
)

// Requirement is one place where a manifest names a package.
type Requirement struct {
	File string
	Line int
	Name string

	// start and end enclose it in the file's decoded text, and marker is Python's condition on it.
	start, end int
	marker     string
	// form is how the file spells one, with verbs for the name and the version.
	form string
}

// PartFolder returns the folder whose manifests a file of some language comes under, given all of a project's files.
func PartFolder(project workspaces.Folder, files []string, language syntax.Language, file string) string {
	p := &Project{Survey: Survey{Folder: project}, has: map[string]bool{}}
	for _, name := range files {
		p.has[name] = true
	}
	dir, _ := p.manifestFor(language, file)
	return dir
}

// StandardRequirement is the rule against requiring a part of the standard library.
const StandardRequirement = "standard-requirement"

// refuseStandard returns the error for requirements that name parts of a standard library, or nil if there are none.
// Nothing is fetched then, since a stranger may own such a name in the registry.
func refuseStandard(library string, standard []Requirement) error {
	if len(standard) == 0 {
		return nil
	}
	refusal := &InstallError{what: "the project's dependencies"}
	for _, r := range standard {
		message := r.Name + " is part of " + library + "'s standard library, so it is not to be installed: remove it from " + path.Base(r.File)
		refusal.forbidden = append(refusal.forbidden, task.Fault(StandardRequirement, r.File, r.Line, message))
		refusal.output = strings.TrimSpace(refusal.output + "\n" + message)
	}
	return refusal
}

// DropRequirements takes requirements out of the manifests that they were read from, which have not changed since.
// Comments stay.
func DropRequirements(folder workspaces.Folder, dropped []Requirement) error {
	changes := edits{}
	for _, r := range slices.SortedFunc(slices.Values(dropped), func(a, b Requirement) int { return cmp.Compare(b.start, a.start) }) {
		source, isEdited := changes[r.File]
		if !isEdited {
			var err error
			if source, err = folder.Text(r.File); err != nil {
				return err
			}
		}
		if path.Base(r.File) == "package.json" {
			changes[r.File] = withoutPackage(source, "", r.Name)
		} else {
			changes[r.File] = withoutItem(source, r.start, r.end)
		}
	}
	maps.Copy(changes, unlocked(folder, dropped))
	return changes.apply(folder)
}

// withoutItem cuts an item of a list with its comma, and its line if nothing else is on it.
func withoutItem(source string, start, end int) string {
	before, after := source[:start], strings.TrimLeft(source[end:], " \t")
	after, hadComma := strings.CutPrefix(after, ",")
	after = strings.TrimLeft(after, " \t")
	trimmed := strings.TrimRight(before, " \t")
	switch endsLine := after == "" || after[0] == '\n'; {
	case trimmed == "" || strings.HasSuffix(trimmed, "\n"):
		if endsLine {
			return trimmed + strings.TrimPrefix(after, "\n")
		}
	case endsLine:
		return trimmed + after
	case !hadComma && after[0] == ']':
		return strings.TrimSuffix(trimmed, ",") + after
	}
	return before + after
}
