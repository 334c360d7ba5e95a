package verify

import (
	"context"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-pkgs/gitignore"

	"forge/internal/git"
	"forge/internal/ignore"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// selection is the files under check. No command is ever run in their folder.
type selection struct {
	workspaces.Tree
	// origin is the folder that was named, of which Folder may be a snapshot.
	origin workspaces.Folder
	sha256 func() string
	// has holds the paths of the files, and of the links.
	has map[string]bool
	// isIgnored and isExcluded take a path, and whether it is a folder's.
	isIgnored, isExcluded func(string, bool) bool
	// changed is nil unless the run is limited to changes.
	changed map[string]bool
}

func (r *Run) selectFiles(ctx context.Context, folder workspaces.Folder) (_ *selection, err error) {
	excluded := gitignore.New("")
	excluded.AddPatterns([]byte(strings.Join(r.options.Verify.Exclude, "\n")), "")
	s := &selection{origin: folder, has: map[string]bool{}, isExcluded: excluded.MatchPath, isIgnored: func(string, bool) bool { return false }}
	repository := git.Find(r.battery.Sandbox, string(folder))
	var skip func(string, bool) bool
	if !r.options.IsNew {
		rules := ignore.In(folder)
		rules.Keeps = repository.Tracks(ctx)
		s.isIgnored, skip = rules.Match, rules.Skip
	}
	if s.Tree, err = folder.Select(skip); err != nil {
		return nil, err
	}
	if !r.options.NoRun {
		snapshot := r.scratch.Sub("snapshot")
		if err := s.CopyTo(string(snapshot)); err != nil {
			return nil, err
		}
		s.Folder = snapshot
	}
	for _, file := range s.Files {
		s.has[file.Path] = file.Mode.IsRegular() || file.Mode&fs.ModeSymlink != 0
	}
	s.sha256 = sync.OnceValue(func() string {
		sum, _ := s.Hash() // it fails only if a file went away, and then matches no tree
		return sum
	})
	if r.options.Since != "" {
		s.changed, err = repository.Changed(ctx, s.Tree, r.options.Since)
	}
	return s, err
}

// inFolder reports whether a file lies under a folder with one of these names.
func inFolder(file string, names text.Set) bool {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if names[name] {
			return true
		}
	}
	return false
}

// isForeign reports whether a file is vendored, or data for tests.
func (r *Run) isForeign(file string) bool {
	return !r.options.IsNew && toolchain.IsForeign(file)
}

// isNamable reports whether a file can be handed to the tools. Ruff passes over a name that is not UTF-8, and mypy crashes on one.
// Nothing excuses a file of a new project.
func (r *Run) isNamable(file string) bool { return r.options.IsNew || utf8.ValidString(file) }

// judged returns the files that are not excluded, and pass a test.
func (s *selection) judged(wanted func(name string) bool) (files []workspaces.File) {
	for _, file := range s.Files {
		if wanted(file.Path) && !s.isExcluded(file.Path, false) {
			files = append(files, file)
		}
	}
	return files
}

// isChanged reports whether the findings in a file count.
func (s *selection) isChanged(file string) bool { return s.changed == nil || s.changed[file] }
