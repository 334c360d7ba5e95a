package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/git"
	"forge/internal/ignore"
	"forge/internal/patch"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// Copy is the checkout at one moment, in a temporary folder that a command may write.
type Copy struct {
	Folder workspaces.Folder
	of     Checkout
	tree   workspaces.Tree
}

// Copy makes one, which the caller closes.
func (c Checkout) Copy(ctx context.Context) (*Copy, error) {
	tree, err := c.Tree(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "forge-run-")
	if err != nil {
		return nil, err
	}
	made := &Copy{Folder: workspaces.Folder(dir).Sub(filepath.Base(string(c.Folder))), of: c, tree: tree}
	if err := tree.CopyTo(string(made.Folder)); err != nil {
		return nil, errors.Join(err, made.Close())
	}
	return made, nil
}

// Close deletes the copy.
func (c *Copy) Close() error { return workspaces.Folder(filepath.Dir(string(c.Folder))).Destroy() }

// Ran is how a command ended, and what it would do to the checkout.
type Ran struct {
	sandbox.Result
	Patch patch.Patch
	// Notes say what the command lacked, and which of its changes are not in Patch.
	Notes []string
}

// Run runs a command in the copy, with the project's dependencies. It may read the checkout itself too.
func (c *Copy) Run(ctx context.Context, command sandbox.Command) (ran Ran, _ error) {
	before, err := c.stamps()
	if err != nil {
		return ran, err
	}
	command.Dir = string(c.Folder)
	if err := c.lend(&command); err != nil {
		return ran, err
	}
	leave, err := c.of.Tools.Enter(ctx, &command, toolchain.Entrance{Project: c.Folder, Install: !c.of.IsOffline})
	defer leave()
	if err != nil {
		ran.Notes = append(ran.Notes, fmt.Sprintf("It ran without the project's dependencies: %.500v", err))
	}
	if ran.Result, err = c.of.Sandbox.Run(ctx, command); err != nil {
		return ran, err
	}
	relative := strings.NewReplacer(command.Dir+string(filepath.Separator), "", command.Dir, ".")
	ran.Stdout, ran.Stderr = relative.Replace(ran.Stdout), relative.Replace(ran.Stderr)
	return ran, c.compare(before, &ran)
}

// lend links the person's own environments and git folder into the copy. A sandbox that could not keep those read-only gets none.
func (c *Copy) lend(command *sandbox.Command) (err error) {
	if c.of.Sandbox.Status().Tier == sandbox.ProcessGroup {
		return nil
	}
	source := c.of.Folder
	command.Read = append(command.Read, string(source))
	link := func(from, to string) {
		if _, missing := os.Lstat(string(c.Folder.Sub(to))); missing != nil {
			err = errors.Join(err, os.MkdirAll(string(c.Folder.Sub(path.Dir(to))), 0o755), os.Symlink(string(source.Sub(from)), string(c.Folder.Sub(to))))
		}
	}
	if repository := git.Find(c.of.Sandbox, string(source)); repository != nil && repository.Prefix == "" {
		command.Read, command.Env = append(command.Read, repository.Dirs...), append(command.Env, "GIT_OPTIONAL_LOCKS=0")
		err = os.WriteFile(string(c.Folder.Sub(".git")), []byte("gitdir: "+repository.Dirs[0]+"\n"), 0o644)
	}
	for _, name := range []string{".venv", "venv", "env"} {
		if source.Has(name + "/pyvenv.cfg") {
			link(name, ".venv")
		}
	}
	for _, file := range c.tree.Files {
		modules := path.Join(path.Dir(file.Path), "node_modules")
		if path.Base(file.Path) != "package.json" || source.Has(modules+"/.forge-layer") { // that kind is made anew
			continue
		}
		entries, _ := os.ReadDir(string(source.Sub(modules))) // with none, Forge's cache serves
		for _, entry := range entries {
			if name := entry.Name(); name == ".bin" || name == ".pnpm" || !strings.HasPrefix(name, ".") { // tools write their caches to the others
				link(modules+"/"+name, modules+"/"+name)
			}
		}
	}
	return err
}

// stamp tells a file's versions apart. The zero stamp is no file's.
type stamp struct {
	sum          [sha256.Size]byte
	isExecutable bool
	// isOpaque marks a link, or a file too large for a patch.
	isOpaque bool
}

func (c *Copy) stamps() (map[string]stamp, error) {
	copied := map[string]bool{}
	for _, file := range c.tree.Files {
		for name := file.Path; name != "." && !copied[name]; name = path.Dir(name) {
			copied[name] = true
		}
	}
	// The person's rules hold as well as the copy's, whose .gitignore a command may have changed.
	theirs, own := ignore.In(c.of.Folder), ignore.In(c.Folder)
	tree, err := list(c.Folder, func(name string, isFolder bool) bool {
		byThem, byCopy := theirs.Skip(name, isFolder), own.Skip(name, isFolder)
		return !copied[name] && (byThem || byCopy)
	})
	stamps := map[string]stamp{}
	for _, file := range tree.Files {
		if data, _, err := patch.Read(c.Folder, file.Path); err == nil {
			stamps[file.Path] = stamp{sum: sha256.Sum256(data), isExecutable: file.IsExecutable()}
		} else {
			stamps[file.Path] = stamp{sum: sha256.Sum256(fmt.Append(nil, file.Size, file.Mode)), isOpaque: true}
		}
	}
	return stamps, err
}

func (c *Copy) compare(before map[string]stamp, ran *Ran) error {
	after, err := c.stamps()
	if err != nil {
		return err
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		was, is := before[name], after[name]
		if was == is {
			continue
		} else if was.isOpaque || is.isOpaque {
			ran.Notes = append(ran.Notes, name+" is a link or over 16 MiB, so its change is not kept.")
			continue
		}
		change := patch.Change{Path: name}
		var theirs, own error
		change.Before, change.WasExecutable, theirs = patch.Read(c.of.Folder, name)
		if is != (stamp{}) {
			change.After, change.IsExecutable, own = patch.Read(c.Folder, name)
		}
		if err := errors.Join(theirs, own); err != nil {
			return err
		} else if (change.Before != nil) != (was != stamp{}) || change.Before != nil && sha256.Sum256(change.Before) != was.sum {
			return task.Errorf(task.Conflict, "%s was changed by someone else meanwhile, so nothing was written", name)
		}
		ran.Patch = append(ran.Patch, change)
	}
	return nil
}
