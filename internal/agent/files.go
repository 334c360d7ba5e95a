package agent

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/redact"
	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

// maxFileBytes bounds the files that tools read and write.
const maxFileBytes = 1 << 20

// Files is the folder as tools may use it.
type Files struct {
	Folder   workspaces.Folder
	guard    func(Change) error
	checkout Checkout
}

// Checkout stands between the tools and a folder that is a person's own.
type Checkout interface {
	List(context.Context) ([]workspaces.File, error)
	// Saw is told of each file that the model reads.
	Saw(path, content string)
	// Apply makes all of the changes or none.
	Apply(context.Context, []Change) error
}

func (f *Files) list(ctx context.Context) ([]workspaces.File, error) {
	if f.checkout != nil {
		return f.checkout.List(ctx)
	}
	return f.Folder.List()
}

// Change is what a tool would do to one file.
type Change struct {
	Path, Before, After string
	IsNew, Removes      bool
	// IsWhole says that After was not made from Before, and would replace whatever that has become.
	IsWhole bool
}

// cleaned drops what a path may harmlessly have. The folder refuses the rest.
func cleaned(name string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), "./")
}

// read returns a text file exactly.
func (f *Files) read(name string) (content string, exists bool, _ error) {
	data, err := f.Folder.Read(cleaned(name), maxFileBytes)
	switch {
	case task.CodeOf(err) == task.NotFound:
		return "", false, nil
	case err == nil && !text.Valid(data):
		err = fmt.Errorf("%s is not UTF-8 text", name)
	}
	return string(data), true, err
}

// existing is read for a file that must be there.
func (f *Files) existing(ctx context.Context, name string) (string, error) {
	content, exists, err := f.read(name)
	if err != nil || exists {
		return content, err
	}
	files, _ := f.list(ctx) // the hint is optional
	if i := slices.IndexFunc(files, func(file workspaces.File) bool {
		return strings.EqualFold(path.Base(file.Path), path.Base(cleaned(name)))
	}); i >= 0 {
		return "", fmt.Errorf("there is no file %s, but there is %s", name, files[i].Path)
	}
	return "", fmt.Errorf("there is no file %s", name)
}

// apply makes the changes if all of them are allowed. It fills in what the files were before.
func (f *Files) apply(ctx context.Context, changes ...Change) (string, error) {
	var done []string
	for i := range changes {
		change := &changes[i]
		before, exists, err := f.read(change.Path)
		change.Path, change.Before, change.IsNew = cleaned(change.Path), before, !exists
		switch {
		case err != nil:
		case workspaces.IsByProduct(change.Path):
			err = fmt.Errorf("%s is no part of the project", change.Path)
		case len(change.After) > maxFileBytes:
			err = fmt.Errorf("%s would be larger than %d bytes", change.Path, maxFileBytes)
		case strings.Count(change.After, redact.Mask) > strings.Count(before, redact.Mask):
			err = fmt.Errorf("%s stands for a secret that you were not shown; edit %s around it", redact.Mask, change.Path)
		case f.guard != nil && (change.IsNew || change.Removes || change.After != before):
			err = f.guard(*change)
		}
		if err != nil {
			return "", fmt.Errorf("nothing was changed: %w", err)
		}
		done = append(done, map[bool]string{false: "wrote ", true: "removed "}[change.Removes]+change.Path)
	}
	return strings.Join(done, "\n"), f.make(ctx, changes)
}

func (f *Files) make(ctx context.Context, changes []Change) (err error) {
	if f.checkout != nil {
		return f.checkout.Apply(ctx, changes)
	}
	for i := 0; err == nil && i < len(changes); i++ {
		if change := changes[i]; change.Removes {
			err = f.Folder.Remove(change.Path)
		} else {
			err = f.Folder.Write(change.Path, []byte(change.After))
		}
	}
	return err
}
