// Package render is what the stacks share: template trees, and ways to keep a caller's text as text.
package render

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"text/template"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/brief"
)

// Files maps slash-separated paths to contents.
type Files = map[string][]byte

// Project is a rendered blueprint.
type Project struct {
	Files Files
	// Evidence names what the battery must observe for a need to hold, or says why the project cannot show it.
	Evidence func(blueprint.Need) ([]task.Evidence, error)
}

// Templates is a folder of templates, each named by the path of the file that it makes and ".tmpl". Those in a folder
// called "parts" only define others.
type Templates struct {
	parse func() parsed
}

type parsed struct {
	*template.Template
	err error
}

// NewTemplates reads a folder of an embedded tree when it is used. Funcs add to those of this package.
func NewTemplates(tree fs.FS, folder string, funcs template.FuncMap) Templates {
	return Templates{brief.Value(func() parsed {
		root := template.New("").Funcs(commonFuncs).Funcs(funcs)
		return parsed{root, fs.WalkDir(tree, folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(tree, name)
			if err == nil {
				_, err = root.New(strings.TrimPrefix(name, folder+"/")).Parse(string(text))
			}
			return err
		})}
	})}
}

// Render makes a file from each template. A template that writes only blank space makes none.
func (t Templates) Render(data any) (Files, error) {
	return t.RenderEach(func(name string) map[string]any { return map[string]any{name: data} })
}

// RenderEach asks, for each template, which files it makes and from what data.
func (t Templates) RenderEach(instances func(name string) map[string]any) (Files, error) {
	all := t.parse()
	if all.err != nil {
		return nil, all.err
	}
	files := Files{}
	for _, one := range all.Templates() {
		name, isFile := strings.CutSuffix(one.Name(), ".tmpl")
		if !isFile || path.Base(path.Dir(name)) == "parts" {
			continue
		}
		for file, data := range instances(name) {
			var text bytes.Buffer
			if err := one.Execute(&text, data); err != nil {
				return nil, fmt.Errorf("rendering %s: %w", file, err)
			}
			if len(bytes.TrimSpace(text.Bytes())) > 0 {
				files[file] = text.Bytes()
			}
		}
	}
	return files, nil
}
