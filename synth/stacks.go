package synth

import (
	"forge/synth/internal/blueprint"
	"forge/synth/internal/python"
	"forge/synth/internal/render"
	"forge/synth/internal/site"
)

// renderer makes the project of a valid blueprint. The same blueprint gives the same bytes.
type renderer func(*blueprint.Blueprint) (*render.Project, error)

type target struct{ kind, stack string }

var renderers = map[target]renderer{
	{blueprint.KindService, blueprint.Python}: python.Render,
	{blueprint.KindSite, ""}:                  site.Render,
}
