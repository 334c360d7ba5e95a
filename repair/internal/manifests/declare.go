package manifests

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/packages"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// Declare adds the Python and npm packages that the code imports and no manifest names, and corrects a Python
// requirement that gives an import's name for its package's. Only packages that are known, or named in asked, are added.
func Declare(ctx context.Context, p *rewrite.Project, findings []task.Finding, known *packages.Known, asked string) (notes []string, _ error) {
	needs := needsOf(p, findings)
	failures := slices.DeleteFunc(slices.Clone(findings), func(f task.Finding) bool { return notInIndex(f) == "" })
	if len(needs)+len(failures) == 0 {
		return nil, nil
	}
	return inDraft(p, func(d *draft) error {
		declarer := declarer{d, known, asked}
		for _, failure := range slices.CompactFunc(failures, func(a, b task.Finding) bool { return a.File == b.File }) {
			if err := declarer.rename(ctx, partOf(p, syntax.Python, failure.File), notInIndex(failure)); err != nil {
				return err
			}
		}
		for _, n := range needs {
			if err := declarer.declare(ctx, n); err != nil {
				return err
			}
		}
		return nil
	})
}

type declarer struct {
	*draft
	known *packages.Known
	asked string
}

const nodeTypes = "@types/node"

func (d declarer) declare(ctx context.Context, n need) error {
	importers := n.importers(d.project)
	isTypeScript := slices.ContainsFunc(importers, func(name string) bool { return strings.Contains(path.Ext(name), "ts") })
	isStandard := packages.IsStandard(n.stack(), n.name)
	if n.name == nodeTypes || isStandard && isTypeScript && !n.isGuess {
		types, _ := d.known.Find("node", nodeTypes)
		return d.pin(ctx, n.dir, types, true)
	}
	if isStandard || len(importers) == 0 || n.isOwn(d.project) {
		return nil
	}
	wanted, refusal := d.known.Allow(n.stack(), n.name, "", d.asked)
	if refusal != nil || !provides(wanted, n.name) {
		if !n.isGuess && !toolchain.DeclaresIn(d.folder.Sub(n.dir), n.stack(), n.name) {
			d.noteUnknown(n.name)
		}
		return nil
	}
	if !n.onlyTypes {
		isForTests := !slices.ContainsFunc(importers, func(name string) bool { return !syntax.IsTest(name) })
		if err := d.pin(ctx, n.dir, wanted, isForTests); err != nil || !toolchain.DeclaresIn(d.folder.Sub(n.dir), wanted.Stack, wanted.Name) {
			return err
		}
	}
	if wanted.Types != nil && (n.onlyTypes || isTypeScript || n.language == syntax.Python && d.configuresMypy(n.dir)) {
		return d.pin(ctx, n.dir, *wanted.Types, true)
	}
	return nil
}

// provides tells a package's import from its name, which the known list also answers to.
func provides(p packages.Package, imported string) bool {
	return slices.Contains(p.Imports, imported) || p.Stack == "python" && p.Name == imported && slices.Contains(p.Imports, strings.ToLower(imported))
}

func (d declarer) pin(ctx context.Context, dir string, p packages.Package, isDev bool) error {
	if toolchain.DeclaresIn(d.folder.Sub(dir), p.Stack, p.Name) {
		return nil
	}
	return d.declined(d.project.Tools.AddDependencyIn(ctx, d.folder, dir, p.Stack, p.Name, p.Version, isDev), p.Name+" is not added")
}

var mypySection = regexp.MustCompile(`(?m)^\[(tool\.)?mypy\]`)

// configuresMypy reports whether a part has its own settings, under which a missing stub is an error.
func (d declarer) configuresMypy(dir string) bool {
	return slices.ContainsFunc([]string{"pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini"}, func(name string) bool {
		settings, _ := d.folder.Text(path.Join(dir, name)) // most are not there
		return mypySection.MatchString(settings)
	})
}

// rename corrects the requirements of a Python part that give an import's name and do not install. Pip names only the
// first that fails, so the others are tried.
func (d declarer) rename(ctx context.Context, dir, failed string) error {
	folder := d.folder.Sub(dir)
	for _, r := range toolchain.PythonRequirements(folder) {
		wanted, refusal := d.known.Allow("python", r.Name, "", d.asked)
		if refusal != nil || toolchain.NormalizePackage(wanted.Name) == toolchain.NormalizePackage(r.Name) {
			continue
		}
		var err error
		isBroken := toolchain.NormalizePackage(r.Name) == toolchain.NormalizePackage(failed)
		if !isBroken {
			isBroken, err = d.lacksWheel(ctx, r.Name)
		}
		if isBroken {
			err = d.replace(dir, r.Name, wanted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d declarer) replace(dir, old string, wanted packages.Package) error {
	folder := d.folder.Sub(dir)
	if !toolchain.DeclaresIn(folder, "python", wanted.Name) {
		return toolchain.ReplacePythonRequirement(folder, old, wanted.Name, wanted.Version)
	}
	return toolchain.DropRequirements(folder, slices.DeleteFunc(toolchain.PythonRequirements(folder), func(r toolchain.Requirement) bool { return r.Name != old }))
}

func (d declarer) lacksWheel(ctx context.Context, name string) (bool, error) {
	err := d.project.Tools.Python.Resolves(ctx, name)
	if _, failed := errors.AsType[*toolchain.InstallError](err); failed {
		return true, nil
	}
	return false, err
}
