package engine

import (
	"context"
	"errors"
	"os"

	"forge/internal/origin"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/synth"
	"forge/verify"
)

// originFolder, in a workspace's state, has the code that the task began with.
const originFolder = "origin"

func (b *build) origin() origin.Origin {
	return origin.Origin{Files: b.inputs.Files, RepoURL: b.inputs.RepoURL, LocalPath: b.inputs.LocalPath}
}

// takeIn copies the caller's code into the project. It is fetched once, so that every pass starts from the same files.
func (b *build) takeIn(ctx context.Context) (string, error) {
	kept, draft := b.workspace.State.Sub(originFolder), b.workspace.State.Sub("origin-draft")
	if _, err := os.Stat(string(kept)); err != nil {
		if err := errors.Join(draft.Destroy(), os.Mkdir(string(draft), 0o755)); err != nil {
			return "", err
		}
		if err := b.engine.config.Imports.Fetch(ctx, b.engine.config.Sandbox, b.origin(), draft); err != nil {
			return "", errors.Join(err, draft.Destroy())
		}
		if err := os.Rename(string(draft), string(kept)); err != nil {
			return "", err
		}
	}
	tree, err := kept.Select(nil)
	if err != nil {
		return "", err
	}
	if b.options.Config, err = verify.ReadConfig(kept); err != nil {
		return "", err
	}
	b.record.Terms.Settings, _ = kept.Text(toolchain.ConfigFile) // it has just been read, or there is none
	return b.record.ID + ", from " + text.Count(len(tree.Files), "file"), tree.CopyTo(string(b.workspace.Project))
}

// readChange reads a goal as one for the code that was taken in.
func (b *build) readChange(in synth.Input) (*synth.Reading, error) {
	files, err := b.workspace.Project.List()
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Path
	}
	return synth.ReadChange(in, names), err
}
