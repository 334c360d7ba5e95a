package assistant

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"forge/internal/patch"
	"forge/internal/redact"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

// Revert takes the files and the conversation back to before a turn, or before the last if that is 0. It touches only files
// that the agent has changed since, and asks first if the person has changed one of those too.
func (c *Conversation) Revert(ctx context.Context, turn int) (Reverted, error) {
	past, err := c.history(ctx)
	if turn = cmp.Or(turn, len(past.turns)); err != nil {
		return Reverted{}, err
	} else if len(past.turns) == 0 {
		return Reverted{}, task.Errorf(task.Conflict, "there is no turn to revert")
	} else if turn < 1 || turn > len(past.turns) {
		return Reverted{}, task.Invalidf("there is no turn %d; give one from 1 to %d", turn, len(past.turns))
	}
	u, err := c.undoing(ctx, past.editsFrom(turn-1), c.config.Folder)
	if err != nil {
		return Reverted{}, err
	}
	if len(u.theirs) > 0 {
		names := text.Some(u.theirs.Files())
		question := Question{
			Kind: AboutRevert, Text: "Revert, and overwrite your own edits?", Files: u.theirs.Files(), Diff: diffOf(u.theirs),
			Warnings: []string{"You have edited " + names + " since the agent did."},
		}
		if !c.ask(ctx, question).isYes() {
			return Reverted{}, task.Errorf(task.Conflict, "nothing was reverted, since that would overwrite your own edits to %s", names)
		}
	}
	keptAs, err := c.keep(ctx, u.patch)
	if err != nil {
		return Reverted{}, err
	} else if err := u.patch.ApplyTo(c.config.Folder); err != nil {
		return Reverted{}, err
	}
	rewound, err := c.run.Rewind(ctx, past.turns[turn-1].after)
	if err != nil {
		return Reverted{}, errors.Join(err, u.patch.Reversed().ApplyTo(c.config.Folder))
	}
	c.run, c.seen = rewound, sights{}
	return Reverted{Turn: turn, Prompt: c.config.Battery.Redactor.String(past.turns[turn-1].Prompt), Files: u.patch.Files(), Left: u.left, KeptAs: keptAs}, nil
}

// keep stores the conversation as it is, and the files that a patch is about to overwrite, as a run of their own.
func (c *Conversation) keep(ctx context.Context, undo patch.Patch) (string, error) {
	graph, source := c.config.Graph, c.run.Record()
	kept := store.Run{ID: task.NewRunID(), Kind: source.Kind, Title: source.Title, Model: source.Model, Folder: source.Folder, Source: source.ID, Purpose: forRevert}
	head, err := graph.Step(ctx, source.Head)
	if err == nil {
		err = graph.Advance(ctx, &kept, head)
	}
	if err != nil || len(undo) == 0 {
		return kept.ID, err
	}
	run, err := graph.OpenAtEnd(ctx, kept)
	if err != nil {
		return "", err
	}
	return kept.ID, run.Edited(ctx, undo)
}

// undo takes files back to how some edits first found them.
type undo struct {
	// theirs is the part of patch that would overwrite what the person has done since.
	patch, theirs patch.Patch
	left          []string
}

func (c *Conversation) undoing(ctx context.Context, edits []rungraph.Edit, folder workspaces.Folder) (undo, error) {
	first, last, isTheirs := map[string]rungraph.Version{}, map[string]rungraph.Version{}, map[string]bool{}
	for _, edit := range edits {
		if left, wasEdited := last[edit.Path]; !wasEdited {
			first[edit.Path] = edit.Before
		} else if left.Hash != edit.Before.Hash {
			isTheirs[edit.Path] = true
		}
		last[edit.Path] = edit.After
	}
	u, graph := undo{left: []string{}}, c.config.Graph
	for _, name := range slices.Sorted(maps.Keys(first)) {
		now, mode, unreadable := patch.Read(folder, name)
		wanted, err := graph.Contents(ctx, first[name].Hash)
		if err != nil {
			return u, err
		}
		isWhole := !first[name].IsMasked
		if !isWhole {
			wanted, isWhole = unmasked(wanted, now, graph.Redactor)
		}
		change := patch.Change{Path: name, Before: now, After: wanted, OldMode: mode, NewMode: first[name].Mode}
		if unreadable != nil || !isWhole {
			u.left = append(u.left, name)
		} else if !change.IsEmpty() {
			u.patch = append(u.patch, change)
			if version, _ := graph.VersionOf(now, mode); isTheirs[name] || version.Hash != last[name].Hash {
				u.theirs = append(u.theirs, change)
			}
		}
	}
	return u, nil
}

// unmasked puts back the keys that a run never stores, from the same lines of the file as it is now.
func unmasked(stored, now []byte, redactor redact.Redactor) (whole []byte, isWhole bool) {
	lines := map[string][][]byte{}
	for line := range bytes.Lines(now) {
		masked := redactor.Known(string(line))
		lines[masked] = append(lines[masked], line)
	}
	for line := range bytes.Lines(stored) {
		if found := lines[string(line)]; bytes.Contains(line, []byte(redact.Mask)) {
			if len(found) == 0 {
				return nil, false
			}
			lines[string(line)], line = found[1:], found[0]
		}
		whole = append(whole, line...)
	}
	return whole, true
}
