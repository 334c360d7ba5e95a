// Package git asks a repository which files it tracks, and which have changed. Git runs in the sandbox and sees only
// the .git folder, so none of the repository's filters or hooks gets to run.
package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// Repository is the one that a folder lies in. Its methods accept nil, for a folder in none.
type Repository struct {
	// Top is its working tree. Prefix is the folder's path in that, with a final slash, or empty.
	Top, Prefix string
	box         *sandbox.Sandbox
	// Dirs are its .git folder, and for a linked working tree the main one's too.
	Dirs []string
}

// Find returns the repository of a folder, or nil.
func Find(box *sandbox.Sandbox, folder string) *Repository {
	for top, prefix := folder, ""; ; top, prefix = filepath.Dir(top), filepath.Base(top)+"/"+prefix {
		dir := filepath.Join(top, ".git")
		if link, err := workspaces.Folder(top).Text(".git"); err == nil {
			dir = under(top, strings.TrimPrefix(link, "gitdir:"))
		}
		if workspaces.Folder(dir).Has("HEAD") {
			repository := &Repository{Top: top, Prefix: prefix, box: box, Dirs: []string{dir}}
			if common, err := workspaces.Folder(dir).Text("commondir"); err == nil && workspaces.Folder(under(dir, common)).Has("HEAD") {
				repository.Dirs = append(repository.Dirs, under(dir, common))
			}
			return repository
		}
		if top == filepath.Dir(top) {
			return nil
		}
	}
}

func under(dir, name string) string {
	if name = strings.TrimSpace(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func (r *Repository) run(ctx context.Context, args ...string) (string, error) {
	result, output, err := toolchain.RunToFile(ctx, r.box, sandbox.Command{
		Args: append([]string{"git", "--git-dir", r.Dirs[0], "--work-tree=.", "-c", "core.fsmonitor=false"}, args...), Read: r.Dirs,
	})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("git %s failed: %s", args[0], strings.TrimSpace(result.Stderr))
	}
	return output, err
}

// Tracks returns a test for the folder's files that are in the index, and the folders that hold them. Its first call reads that.
func (r *Repository) Tracks(ctx context.Context) func(name string) bool {
	tracked := sync.OnceValue(func() map[string]bool { return r.tracked(ctx) })
	return func(name string) bool { return tracked()[name] }
}

// tracked finds none without git.
func (r *Repository) tracked(ctx context.Context) map[string]bool {
	if r == nil {
		return nil
	}
	tracked := map[string]bool{}
	output, _ := r.run(ctx, "ls-files", "-z")
	for file := range strings.SplitSeq(output, "\x00") {
		for name, isInside := strings.CutPrefix(file, r.Prefix); isInside && name != "" && name != "." && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}

// Changed returns the tree's files that are new or different, against the commit where HEAD left a revision.
func (r *Repository) Changed(ctx context.Context, tree workspaces.Tree, since string) (map[string]bool, error) {
	if r == nil {
		return nil, task.Errorf(task.InvalidRequest, "changes can be told only in a git repository, and the folder is in none")
	}
	listing := ""
	base, err := r.run(ctx, "merge-base", "--end-of-options", since, "HEAD")
	if err == nil {
		listing, err = r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", strings.TrimSpace(base))
	} else if commits, listErr := r.run(ctx, "rev-list", "--all", "-n1"); listErr == nil && commits == "" && since == "HEAD" {
		err = nil // before the first commit, every file is new
	}
	if err != nil {
		return nil, task.Errorf(task.InvalidRequest, "the changes since %.80q cannot be told; a shallow clone may lack that commit. %v", since, err)
	}
	blobs := map[string]string{}
	for entry := range strings.SplitSeq(listing, "\x00") {
		description, name, _ := strings.Cut(entry, "\t")
		blobs[name] = description[strings.LastIndexByte(description, ' ')+1:]
	}
	changed := map[string]bool{}
	for _, file := range tree.Files {
		committed := blobs[r.Prefix+file.Path]
		data, err := tree.Folder.Read(file.Path, 16<<20)
		// With autocrlf, the commit has LF where the file has CRLF.
		if committed == "" || err == nil && !isBlob(data, committed) && !isBlob(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), committed) {
			changed[file.Path] = true
		}
	}
	return changed, nil
}

func isBlob(data []byte, id string) bool {
	hash := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(data), data)
	return hex.EncodeToString(hash.Sum(nil)) == id
}
