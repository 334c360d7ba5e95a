// Package origin brings a task's existing code into its project folder: from the request, a repository or a folder.
package origin

import (
	"context"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// The limits hold for each of the three sources.
const (
	maxFiles     = 20_000
	maxMegabytes = 200
	maxBytes     = maxMegabytes << 20
)

// Origin is where a task's existing code comes from. Files are laid over a repository or a folder.
type Origin struct {
	Files     map[string]string `json:"files,omitempty" doc:"Existing code, as relative path to text; laid over repo_url or local_path"`
	RepoURL   string            `json:"repo_url,omitempty" doc:"An https repository to start from, on a host in FORGE_REPO_HOSTS; #REF at its end names a branch, tag or commit"`
	LocalPath string            `json:"local_path,omitempty" doc:"A folder on the server to start from, inside one of FORGE_IMPORT_ROOTS; it is copied, and never changed"`
}

// IsZero reports whether the task starts from nothing.
func (o Origin) IsZero() bool { return len(o.Files) == 0 && o.RepoURL == "" && o.LocalPath == "" }

// Policy is where the operator lets code come from. The zero value allows only Files.
type Policy struct {
	// RepoHosts are host names, each perhaps with a port.
	RepoHosts   []string
	ImportRoots []string
	// AnyPath is for the command line, whose user may name any folder.
	AnyPath bool
	// Private lists Forge's own folders, which are never imported, even inside a root.
	Private []string
}

// Check refuses what can be refused without fetching or listing anything.
func (p Policy) Check(o Origin) error {
	_, err := cleanFiles(o.Files)
	switch {
	case o.RepoURL != "" && o.LocalPath != "":
		return task.Errorf(task.InvalidRequest, "repo_url and local_path exclude each other: give one")
	case err != nil:
	case o.RepoURL != "":
		_, err = p.repository(o.RepoURL)
	case o.LocalPath != "":
		_, err = p.folder(o.LocalPath)
	}
	return err
}

// Fetch checks the origin again, and copies its code into an empty folder. After an error, part of it may be there.
func (p Policy) Fetch(ctx context.Context, box *sandbox.Sandbox, o Origin, into workspaces.Folder) error {
	err := p.Check(o)
	switch {
	case err != nil:
	case o.RepoURL != "":
		err = p.clone(ctx, box, o.RepoURL, into)
	case o.LocalPath != "":
		err = p.copyFolder(ctx, o.LocalPath, into)
	}
	if err != nil {
		return err
	}
	return writeFiles(o.Files, into)
}

// checkSize refuses a source that is over a limit.
func checkSize(field string, files int, bytes int64) error {
	switch {
	case files > maxFiles:
		return task.Errorf(task.PayloadTooLarge, "%s has more than the limit of %d files", field, maxFiles)
	case bytes > maxBytes:
		return task.Errorf(task.PayloadTooLarge, "%s is larger than the limit of %d MiB", field, maxMegabytes)
	}
	return nil
}
