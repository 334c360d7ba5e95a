package toolchain

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"sync"

	"forge/sandbox"
	"forge/workspaces"
)

// Format lays out a project that Forge has just written, in place, and installs its Python and Node dependencies
// meanwhile. What a formatter cannot do is left for the battery to report.
func (s *Set) Format(ctx context.Context, project workspaces.Folder, progress Progress) error {
	files, err := project.List()
	if err != nil {
		return err
	}
	var steps []func() error
	for _, file := range files {
		folder := project.Sub(path.Dir(file.Path))
		switch path.Base(file.Path) {
		case "pyproject.toml":
			kit := s.Python.Kit(ctx, folder, progress)
			steps = append(steps, func() error { _, err := kit.Dependencies(); return err }, func() error {
				tools, err := kit.Tools()
				if err != nil {
					return err
				}
				return tools.Format(ctx, folder)
			})
		case "biome.json":
			steps = append(steps, func() error { return s.node.format(ctx, folder, progress) })
		}
	}
	errs := make([]error, len(steps))
	var running sync.WaitGroup
	for i, step := range steps {
		running.Go(func() { errs[i] = step() })
	}
	running.Wait()
	return errors.Join(errs...)
}

// format has the package's own Biome drop unused imports, sort the rest and lay the code out.
func (n *nodeTools) format(ctx context.Context, folder workspaces.Folder, progress Progress) error {
	entry, err := n.install(ctx, manifestsOf(folder), "the project's packages", progress)
	if err != nil {
		return err
	}
	program, err := n.find(ctx)
	if err != nil {
		return err
	}
	command := sandbox.Command{
		Args: []string{
			filepath.Join(string(entry), nodeModules, ".bin", "biome"), "check", "--write", "--unsafe", "--vcs-enabled=false",
			"--only=correctness/noUnusedImports", "--only=style/useImportType", "--only=source/organizeImports",
		},
		Dir: string(folder), Read: []string{string(entry)}, Timeout: toolTimeout,
	}
	program.grant(&command)
	_, err = n.box.Run(ctx, command)
	return err
}

// manifestsOf returns what decides the packages of a folder with no workspaces.
func manifestsOf(folder workspaces.Folder) map[string]string {
	files := map[string]string{}
	for _, name := range []string{"package.json", "package-lock.json"} {
		if source, err := folder.Text(name); err == nil {
			files[name] = source
		}
	}
	return files
}
