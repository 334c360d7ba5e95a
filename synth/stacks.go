package synth

import (
	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/python"
)

const defaultStack = "python"

// prover names the evidence for a need, or says why the stack has none.
type prover func(blueprint.Need) ([]task.Evidence, error)

// stack renders a blueprint.
type stack func(*blueprint.Blueprint) (map[string][]byte, prover, error)

var stacks = map[string]stack{
	"python": func(bp *blueprint.Blueprint) (map[string][]byte, prover, error) {
		project, err := python.Render(bp)
		if err != nil {
			return nil, nil, err
		}
		return project.Files, project.Evidence, nil
	},
}
