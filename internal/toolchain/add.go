package toolchain

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

// addition is a dependency to add to the manifests in one folder.
type addition struct {
	// dir is the folder's path in the project.
	project       workspaces.Folder
	dir           string
	name, version string
	isDev         bool
	// scratch is an empty folder for a package manager to work in.
	scratch workspaces.Folder
}

func (a addition) folder() workspaces.Folder { return a.project.Sub(a.dir) }

// edits is the new text of files, by path.
type edits map[string]string

// adder is how one stack's dependencies are added.
type adder struct {
	language syntax.Language
	name     *regexp.Regexp
	declares func(folder workspaces.Folder, name string) bool
	// add changes nothing itself.
	add func(*Set, context.Context, addition) (edits, error)
}

var (
	adders = map[string]adder{
		"python": {syntax.Python, regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`), pythonDeclares, (*Set).addPython},
		"node":   {syntax.JavaScript, regexp.MustCompile(`^(@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*$`), nodeDeclares, (*Set).addNode},
		"go":     {syntax.Go, regexp.MustCompile(`^[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+(/\w[\w.~-]*)+$`), goDeclares, (*Set).addGo},
	}
	plainVersion = regexp.MustCompile(`^(v?\d[\w.+-]*(\.\*)?)?$`)
)

// AddDependency pins a package in the project's own manifests. With no version it takes the registry's newest, or keeps
// the one that the project has. No package's code runs, and after an error the files are as before. A package that the
// registry lacks, or that does not fit the others, gives an *InstallError.
func (s *Set) AddDependency(ctx context.Context, project workspaces.Folder, stack, name, version string, isDev bool) error {
	return s.AddDependencyIn(ctx, project, manifestFolder(project, adders[stack].language), stack, name, version, isDev)
}

// AddDependencyIn is AddDependency for the manifests in one folder of the project.
func (s *Set) AddDependencyIn(ctx context.Context, project workspaces.Folder, folder, stack, name, version string, isDev bool) (err error) {
	adder, isStack := adders[stack]
	switch {
	case !isStack:
		return task.Errorf(task.InvalidRequest, "the stack %.40q has no packages: use python, node or go", stack)
	case !adder.name.MatchString(name) || !plainVersion.MatchString(version) || stack != "go" && (archiveName.MatchString(name) || archiveName.MatchString(version)):
		return task.Errorf(task.InvalidRequest, "%.100q and %.40q are not a package's name and version", name, version)
	}
	dir, err := os.MkdirTemp("", "forge-add-")
	if err != nil {
		return err
	}
	a := addition{project, folder, name, version, isDev, workspaces.Folder(dir)}
	defer func() { err = errors.Join(err, a.scratch.Destroy()) }()
	changes, err := adder.add(s, ctx, a)
	if err != nil {
		return err
	}
	return changes.under(a.dir).apply(project)
}

// Declares reports whether the manifests that AddDependency would change have a package already, at whatever version.
func Declares(project workspaces.Folder, stack, name string) bool {
	return DeclaresIn(project.Sub(manifestFolder(project, adders[stack].language)), stack, name)
}

// DeclaresIn is Declares for the manifests in one folder.
func DeclaresIn(folder workspaces.Folder, stack, name string) bool {
	adder, isStack := adders[stack]
	return isStack && adder.declares(folder, name)
}

// manifestFolder returns the top folder, unless it has no manifest of the language and one folder in it does.
func manifestFolder(project workspaces.Folder, language syntax.Language) string {
	if slices.ContainsFunc(manifests[language], project.Has) {
		return "."
	}
	var found []string
	inner, _ := os.ReadDir(string(project)) // if it cannot be read, neither can it be written
	for _, entry := range inner {
		dir := entry.Name()
		if !isSide(dir+"/") && !isInnerOf(dir, language) && slices.ContainsFunc(manifests[language], func(name string) bool { return project.Has(dir + "/" + name) }) {
			found = append(found, dir)
		}
	}
	if len(found) != 1 {
		return "."
	}
	return found[0]
}

func (e edits) under(dir string) edits {
	moved := edits{}
	for name, source := range e {
		moved[path.Join(dir, name)] = source
	}
	return moved
}

// apply writes the files that differ: all of them, or none.
func (e edits) apply(folder workspaces.Folder) error {
	var undo []func() error
	for _, name := range slices.Sorted(maps.Keys(e)) {
		before, err := folder.Read(name, maxReportBytes)
		restore := func() error { return folder.Write(name, before) }
		if task.CodeOf(err) == task.NotFound {
			err, restore = nil, func() error { return folder.Remove(name) }
		}
		if err == nil && string(text.Decode(before)) == e[name] {
			continue
		}
		if err == nil {
			err = folder.Write(name, savedLike(before, []byte(e[name])))
		}
		if err != nil {
			for _, step := range undo {
				err = errors.Join(err, step())
			}
			return err
		}
		undo = append(undo, restore)
	}
	return nil
}

// savedLike gives new contents the byte order mark and the CRLF line ends that the old ones had.
func savedLike(old, contents []byte) []byte {
	mark, crlf, lf := []byte("\uFEFF"), []byte("\r\n"), []byte("\n")
	if 2*bytes.Count(old, crlf) > bytes.Count(old, lf) {
		contents = bytes.ReplaceAll(bytes.ReplaceAll(contents, crlf, lf), lf, crlf)
	}
	if bytes.HasPrefix(old, mark) && !bytes.HasPrefix(contents, mark) {
		return append(mark, contents...)
	}
	return contents
}

// copyManifests puts the project's files of these names in the scratch folder, decoded.
func (a addition) copyManifests(names ...string) (work workspaces.Folder, _ error) {
	work = a.scratch.Sub("project")
	files, err := a.project.List()
	err = errors.Join(err, os.MkdirAll(string(work.Sub(a.dir)), 0o755))
	for _, file := range files {
		if err == nil && file.Mode.IsRegular() && slices.Contains(names, path.Base(file.Path)) {
			var source string
			if source, err = a.project.Text(file.Path); err == nil {
				err = work.Write(file.Path, []byte(source))
			}
		}
	}
	return work, err
}
