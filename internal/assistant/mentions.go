package assistant

import (
	"context"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/text"
	"forge/workspaces"
)

// mentioned returns the first few small files that a prompt names by their paths. A small model seldom reads them by itself.
func (w *worker) mentioned(ctx context.Context, prompt string) (files []agent.File) {
	const mostFiles, mostBytes = 4, 12_000
	named := map[string]bool{}
	for word := range strings.FieldsSeq(prompt) {
		word = strings.TrimRight(strings.TrimLeft(word, "@`'\"("), "`'\").,:;?!")
		named[strings.TrimPrefix(word, "./")] = true
	}
	tree, _ := w.checkout.Tree(ctx) // the model's own tools will meet the same error
	for _, file := range slices.DeleteFunc(tree.Files, func(file workspaces.File) bool { return !named[file.Path] || !strings.ContainsAny(file.Path, "./") }) {
		if data, err := w.config.Folder.Read(file.Path, mostBytes); err == nil && text.Valid(data) && len(files) < mostFiles {
			w.Saw(file.Path, string(data))
			files = append(files, agent.File{Path: file.Path, Content: string(text.Decode(data))})
		}
	}
	return files
}
