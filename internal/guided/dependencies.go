package guided

import (
	"context"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/packages"
	"forge/internal/rungraph"
	"forge/internal/syntax"
	"forge/internal/toolchain"
)

type dependency struct {
	Name string `json:"name"`
}

func (b *Build) addDependency(ctx context.Context, _ *agent.Files, in dependency) (string, error) {
	known, err := b.Known.Allow(b.Project.Stack, in.Name, "", b.Asked)
	if err != nil {
		return "", err
	}
	return known.Name + " is in the project", b.pin(ctx, known)
}

func (b *Build) pin(ctx context.Context, p packages.Package) (err error) {
	folder := b.Agent.Folder
	if !toolchain.Declares(folder, p.Stack, p.Name) || p.IsCallersVersion {
		err = b.Battery.Tools.AddDependency(ctx, folder, p.Stack, p.Name, p.Version, false)
	}
	if types := p.Types; err == nil && types != nil && !toolchain.Declares(folder, p.Stack, types.Name) {
		err = b.Battery.Tools.AddDependency(ctx, folder, p.Stack, types.Name, types.Version, true)
	}
	return err
}

// pinNamed adds the packages that the clauses name. A clause then holds only if the model's code imports its own.
func (b *Build) pinNamed(ctx context.Context) error {
	for _, c := range b.clauses {
		c.packages = slices.DeleteFunc(b.Known.Named(b.Project.Stack, c.text), func(p packages.Package) bool {
			return toolchain.Declares(b.Agent.Folder, p.Stack, p.Name)
		})
	}
	_, err := rungraph.Changing(ctx, b.Agent.Run, rungraph.Check, func() (map[string]string, error) {
		outcomes := map[string]string{}
		for _, c := range b.clauses {
			for _, p := range c.packages {
				if outcomes[p.Name] = "pinned"; ctx.Err() != nil {
					return nil, context.Cause(ctx)
				} else if err := b.pin(ctx, p); err != nil { // the check will tell of the import that fails
					outcomes[p.Name] = err.Error()
				}
			}
		}
		return outcomes, context.Cause(ctx)
	})
	return err
}

// named returns the packages of some clauses, or only those that nothing imports yet.
func (b *Build) named(onlyUnused bool, clauses ...*clause) string {
	var names []string
	for _, c := range clauses {
		for _, p := range c.packages {
			if !slices.Contains(names, p.Name) && (!onlyUnused || !b.importsAny(p.Imports)) {
				names = append(names, p.Name)
			}
		}
	}
	return strings.Join(names, ", ")
}

// importsAny reports whether the model's source imports one of these modules, or a part of it.
func (b *Build) importsAny(modules []string) bool {
	for _, name := range b.changed() {
		file, err := syntax.Parse(name, []byte(b.read(name)))
		if err == nil && slices.ContainsFunc(file.Imports, func(imported syntax.Dependency) bool {
			return slices.ContainsFunc(modules, func(module string) bool {
				return imported.Module == module || strings.HasPrefix(imported.Module, module+".") || strings.HasPrefix(imported.Module, module+"/")
			})
		}) {
			return true
		}
	}
	return false
}
