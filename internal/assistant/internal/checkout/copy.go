package checkout

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"forge/internal/patch"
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
	// Dropped names what it made or changed that a patch cannot hold, or that git ignores.
	Dropped []string
	// Lack is why it had to do without the project's dependencies.
	Lack error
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
	leave, lack := c.of.Tools.Enter(ctx, &command, toolchain.Entrance{Project: c.Folder, Install: !c.of.IsOffline})
	defer leave()
	ran.Lack = lack
	if ran.Result, err = c.of.Sandbox.Run(ctx, command); err != nil {
		return ran, err
	}
	relative := strings.NewReplacer(command.Dir+string(filepath.Separator), "", command.Dir, ".")
	ran.Stdout, ran.Stderr = relative.Replace(ran.Stdout), relative.Replace(ran.Stderr)
	return ran, c.compare(before, &ran)
}
