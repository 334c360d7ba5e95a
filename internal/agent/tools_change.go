package agent

import (
	"context"

	"forge/internal/agent/internal/edit"
)

type writeArguments struct {
	Path    string  `json:"path"`
	Content *string `json:"content" doc:"The whole file"`
}

var writeTool = NewTool("write", "Create a file, or replace it whole.", func(ctx context.Context, files *Files, in writeArguments) (string, error) {
	before, _, err := files.read(in.Path)
	if err != nil {
		return "", err
	}
	after, err := edit.Whole(in.Path, before, *in.Content)
	if err != nil {
		return "", err
	}
	return files.apply(ctx, Change{Path: in.Path, After: after, IsWhole: true})
}).Changing()

var editTool = NewTool("edit", "Replace one passage of a file.", func(ctx context.Context, files *Files, in struct {
	Path string `json:"path"`
	Old  string `json:"old" doc:"Text that occurs once in the file"`
	New  string `json:"new"`
}) (string, error) {
	before, err := files.existing(ctx, in.Path)
	if err != nil {
		return "", err
	}
	after, err := edit.Replace(in.Path, before, in.Old, in.New)
	if err != nil {
		return "", err
	}
	return files.apply(ctx, Change{Path: in.Path, After: after})
}).Changing()

var patchTool = NewTool("patch", "Apply a unified diff, whole or not at all.", func(ctx context.Context, files *Files, in struct {
	Diff string `json:"diff"`
}) (string, error) {
	patched, err := edit.Patch(in.Diff, files.read)
	if err != nil {
		return "", err
	}
	changes := make([]Change, len(patched))
	for i, file := range patched {
		changes[i] = Change{Path: file.Path, After: file.Content, Removes: file.Removes}
	}
	return files.apply(ctx, changes...)
}).Changing()

var deleteTool = NewTool("delete", "Remove a file.", func(ctx context.Context, files *Files, in struct {
	Path string `json:"path"`
}) (string, error) {
	if _, err := files.existing(ctx, in.Path); err != nil {
		return "", err
	}
	return files.apply(ctx, Change{Path: in.Path, Removes: true, IsWhole: true})
}).Changing()
