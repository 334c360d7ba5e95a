package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
)

// Source is the start of one file.
type Source struct {
	Path      string `json:"path"`
	Name      string `json:"name"`
	Content   string `json:"content"`
	Truncated bool   `json:"truncated"`
}

// Sample returns the first paths of a task's project, and its main source with secrets masked, as far as they can be read.
func (e *Engine) Sample(ctx context.Context, id string) (paths []string, main *Source) {
	const mostPaths, mostCharacters = 40, 8000
	project, err := e.Project(ctx, id)
	files, _ := listed(project, err)
	paths = []string{}
	for _, file := range files[:min(len(files), mostPaths)] {
		paths = append(paths, file.Path)
	}
	if len(files) == 0 {
		return paths, nil
	}
	first := slices.MinFunc(files, func(a, b File) int { return rankAsMain(a) - rankAsMain(b) })
	content, err := project.Text(first.Path)
	if err != nil {
		return paths, nil
	}
	characters := []rune(e.config.Redactor.String(content[:min(len(content), 8*mostCharacters)]))
	return paths, &Source{first.Path, path.Base(first.Path), string(characters[:min(len(characters), mostCharacters)]), len(characters) > mostCharacters}
}

func rankAsMain(file File) int {
	name := path.Base(file.Path)
	isCode := syntax.LanguageOf(name) != "" && !syntax.IsTest(file.Path) && file.Size > 0
	switch stem := strings.TrimSuffix(name, path.Ext(name)); {
	case isCode && stem == "main", file.Path == "index.html":
		return 0
	case isCode && slices.Contains([]string{"app", "cli", "index", "server"}, stem):
		return 1
	case isCode && !strings.HasPrefix(stem, "_"):
		return 2
	}
	return 3
}

// ProviderOf names what did a task's work: direct, unless it has called a model.
func (e *Engine) ProviderOf(t task.Task) string {
	if models := e.config.Models.Set; models != nil && t.Usage.Calls > 0 {
		return models.Default().Provider
	}
	return "direct"
}
