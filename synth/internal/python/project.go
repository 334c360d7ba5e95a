// Package python renders a blueprint as a FastAPI project.
package python

import (
	"errors"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

type Project struct{ Files map[string][]byte }

func Render(*blueprint.Blueprint) (*Project, error) { return nil, errors.New("the python stack is being written") }

func (*Project) Evidence(blueprint.Need) ([]task.Evidence, error) { return nil, errors.New("the python stack is being written") }
