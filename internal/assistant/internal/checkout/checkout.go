// Package checkout lists a person's own folder, and runs commands on copies of it. It never writes there.
package checkout

import (
	"context"

	"forge/internal/git"
	"forge/internal/ignore"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// These bound what is copied for each command and each check.
const (
	maxFiles = 50_000
	maxBytes = 2 << 30
)

// Checkout is the folder, and what commands there need.
type Checkout struct {
	Folder  workspaces.Folder
	Sandbox *sandbox.Sandbox
	Tools   *toolchain.Set
	// IsOffline keeps a command's dependencies from being fetched.
	IsOffline bool
}

// Tree lists the files that git tracks or does not ignore.
func (c Checkout) Tree(ctx context.Context) (workspaces.Tree, error) {
	rules := ignore.In(c.Folder)
	rules.Keeps = git.Find(c.Sandbox, string(c.Folder)).Tracks(ctx)
	return list(c.Folder, rules.Skip)
}

func list(folder workspaces.Folder, skip func(string, bool) bool) (workspaces.Tree, error) {
	seen, size := 0, int64(0)
	tree, err := folder.Select(func(name string, isFolder bool) bool {
		if seen > maxFiles || skip(name, isFolder) { // the listing ends early
			return true
		}
		if !isFolder {
			seen++
		}
		return false
	})
	for _, file := range tree.Files {
		size += file.Size
	}
	if err == nil && (seen > maxFiles || size > maxBytes) {
		err = task.Errorf(task.PayloadTooLarge, "the folder has more than %d files or %d GiB that git does not ignore; work in a smaller one", maxFiles, maxBytes>>30)
	}
	return tree, err
}
