package synth

import (
	"forge/synth/internal/bare"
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

	{blueprint.KindLibrary, blueprint.Python}:  bare.Render,
	{blueprint.KindLibrary, blueprint.Node}:    bare.Render,
	{blueprint.KindLibrary, blueprint.Go}:      bare.Render,
	{blueprint.KindProgram, blueprint.Python}:  bare.Render,
	{blueprint.KindProgram, blueprint.Node}:    bare.Render,
	{blueprint.KindProgram, blueprint.Go}:      bare.Render,
	{blueprint.KindPage, blueprint.Node}:       bare.Render,
	{blueprint.KindExisting, blueprint.Python}: renderExisting,
	{blueprint.KindExisting, blueprint.Node}:   renderExisting,
	{blueprint.KindExisting, blueprint.Go}:     renderExisting,
}
