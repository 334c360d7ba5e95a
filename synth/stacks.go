package synth

import (
	"forge/synth/internal/blueprint"
	"forge/synth/internal/cli"
	"forge/synth/internal/python"
	"forge/synth/internal/render"
)

// renderer makes the project of a valid blueprint. The same blueprint gives the same bytes.
type renderer func(*blueprint.Blueprint) (*render.Project, error)

type target struct{ kind, stack string }

var renderers = map[target]renderer{
	{blueprint.KindService, blueprint.Python}: python.Render,
	{blueprint.KindCLI, blueprint.Python}:     cli.Render,
	{blueprint.KindCLI, blueprint.Node}:       cli.Render,
	{blueprint.KindCLI, blueprint.Go}:         cli.Render,
}
