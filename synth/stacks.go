package synth

import (
	"forge/synth/internal/blueprint"
	"forge/synth/internal/cli"
	"forge/synth/internal/golang"
	"forge/synth/internal/node"
	"forge/synth/internal/python"
	"forge/synth/internal/render"
	"forge/synth/internal/script"
	"forge/synth/internal/site"
	"forge/synth/internal/webapp"
)

// renderer makes the project of a valid blueprint. The same blueprint gives the same bytes.
type renderer func(*blueprint.Blueprint) (*render.Project, error)

type target struct{ kind, stack string }

var renderers = map[target]renderer{
	{blueprint.KindService, blueprint.Python}: python.Render,
	{blueprint.KindService, blueprint.Node}:   node.Render,
	{blueprint.KindService, blueprint.Go}:     golang.Render,
	{blueprint.KindWebApp, blueprint.Python}:  webapp.Over(python.Render),
	{blueprint.KindWebApp, blueprint.Node}:    webapp.Over(node.Render),
	{blueprint.KindWebApp, blueprint.Go}:      webapp.Over(golang.Render),
	{blueprint.KindCLI, blueprint.Python}:     cli.Render,
	{blueprint.KindCLI, blueprint.Node}:       cli.Render,
	{blueprint.KindCLI, blueprint.Go}:         cli.Render,
	{blueprint.KindScript, blueprint.Python}:  script.Render,
	{blueprint.KindSite, ""}:                  site.Render,
}
