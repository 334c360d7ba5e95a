package origin

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/ignore"
	"forge/internal/task"
	"forge/workspaces"
)

// folder returns where a local_path really is. A path outside the roots gets the same answer whether or not it exists.
func (p Policy) folder(given string) (workspaces.Folder, error) {
	switch {
	case p.AnyPath:
	case len(resolveAll(p.ImportRoots)) == 0:
		return "", task.Errorf(task.Forbidden, "local_path is turned off: set FORGE_IMPORT_ROOTS to the folders that it may point into")
	case !filepath.IsAbs(given):
		return "", task.Errorf(task.InvalidRequest, "local_path %.200q is relative; give an absolute path inside one of FORGE_IMPORT_ROOTS", given)
	}
	dir, isKnown := resolve(given)
	if !p.AnyPath && (!isKnown || !isInside(dir, resolveAll(p.ImportRoots))) {
		return "", task.Errorf(task.Forbidden, "local_path %.200q is not inside a folder of FORGE_IMPORT_ROOTS", given)
	}
	if isInside(dir, resolveAll(p.Private)) {
		return "", task.Errorf(task.Forbidden, "local_path %.200q is in Forge's own data or cache folder, which cannot be imported", given)
	}
	if info, err := os.Stat(dir); os.IsPermission(err) {
		return "", task.Errorf(task.Forbidden, "the permissions of local_path %.200q refuse it", given)
	} else if err != nil {
		return "", task.Errorf(task.InvalidRequest, "local_path %.200q does not exist", given)
	} else if !info.IsDir() {
		return "", task.Errorf(task.InvalidRequest, "local_path %.200q is not a folder", given)
	}
	return workspaces.Folder(dir), nil
}

// resolve follows the links in as much of a path as exists. Where a broken link leads is not known.
func resolve(name string) (_ string, isKnown bool) {
	const longestPath = 4096
	name, err := filepath.Abs(name)
	if err != nil || len(name) > longestPath {
		return name, false
	}
	for dir, rest := name, ""; ; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest), true
		}
		if _, err := os.Lstat(dir); err == nil || dir == filepath.Dir(dir) {
			return name, false
		}
	}
}

// resolveAll resolves the folders of a setting. A blank entry names none.
func resolveAll(names []string) (dirs []string) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			dir, _ := resolve(name)
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func isInside(name string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		relative, err := filepath.Rel(dir, name)
		return err == nil && filepath.IsLocal(relative)
	})
}

func (p Policy) copyFolder(ctx context.Context, given string, into workspaces.Folder) error {
	source, err := p.folder(given)
	if err != nil {
		return err
	}
	rules, private := ignore.In(source), resolveAll(append([]string{string(into)}, p.Private...))
	return copyTree(ctx, "local_path", source, into, func(name string, isFolder bool) bool {
		return isFolder && slices.Contains(private, string(source.Sub(name))) || rules.Skip(name, isFolder)
	})
}

// copyTree copies a folder without its by-products and what skip names, unless that is over a limit.
func copyTree(ctx context.Context, field string, source, into workspaces.Folder, skip func(string, bool) bool) error {
	files, size := 0, int64(0)
	tree, err := source.Select(func(name string, isFolder bool) bool {
		if files > maxFiles || ctx.Err() != nil || skip(name, isFolder) { // the listing ends early
			return true
		}
		if !isFolder {
			files++
		}
		return false
	})
	for _, file := range tree.Files {
		if size += file.Size; file.Mode == fs.ModeIrregular && err == nil {
			err = task.Errorf(task.Forbidden, "%s: the permissions of %q refuse it; make it readable, or list it in .gitignore", field, file.Path)
		}
	}
	if err := cmp.Or(context.Cause(ctx), checkSize(field, files, size), err); err != nil {
		return err
	}
	return tree.CopyTo(string(into))
}
