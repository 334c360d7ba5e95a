// Package python renders a blueprint as a FastAPI project.
//
// Templates import and define all that any project could need; prune then removes what this one does not use. The
// result is valid Python, which Ruff lays out afterwards.
package python

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"text/template"

	"forge/synth/internal/blueprint"
)

//go:embed all:templates
var templateFiles embed.FS

// templates are named by the paths of the files that they make.
var templates = sync.OnceValues(func() (*template.Template, error) {
	root := template.New("").Funcs(templateFuncs)
	return root, fs.WalkDir(templateFiles, "templates", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := templateFiles.ReadFile(name)
		if err == nil {
			_, err = root.New(strings.TrimPrefix(name, "templates/")).Parse(string(text))
		}
		return err
	})
})

// Project is a rendered blueprint.
type Project struct {
	// Files maps slash-separated paths to contents.
	Files   map[string][]byte
	service *service
}

// Render makes the project of a valid blueprint. The same blueprint gives the same bytes.
func Render(bp *blueprint.Blueprint) (*Project, error) {
	all, err := templates()
	if err != nil {
		return nil, err
	}
	project := &Project{Files: map[string][]byte{}, service: newService(bp)}
	for _, t := range all.Templates() {
		name, isFile := strings.CutSuffix(t.Name(), ".tmpl")
		if !isFile || path.Dir(name) == "tests/parts" {
			continue
		}
		for file, data := range project.service.instances(name) {
			var text bytes.Buffer
			if err := t.Execute(&text, data); err != nil {
				return nil, fmt.Errorf("rendering %s: %w", file, err)
			}
			project.Files[file] = text.Bytes()
		}
	}
	return project, prune(project.Files)
}

// instances maps each file that a template makes to its data. A template called entity.py makes one for each entity.
func (s *service) instances(name string) map[string]any {
	folder, isPerEntity := strings.CutSuffix(name, "/entity.py")
	if !isPerEntity {
		return map[string]any{name: s}
	}
	files := map[string]any{}
	for _, e := range s.Entities {
		if folder == "tests" {
			files[e.testFile()] = e
		} else {
			files[folder+"/"+e.Module+".py"] = e
		}
	}
	return files
}
