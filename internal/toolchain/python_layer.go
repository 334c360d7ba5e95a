package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/sandbox"
	"forge/workspaces"
)

const (
	layerDir = ".venv"
	// layerMarker names the cache entry under a layer. A .venv without it is the project's own.
	layerMarker = layerDir + "/forge-layer"
)

var entryName = regexp.MustCompile(`^env-[0-9a-f]+$`)

// Enter puts the project's environment first on the command's PATH. If the project has no .venv of its own, a private
// layer over the cached dependencies is made in home: pip can add to it, and the cache stays as it is.
// Dependencies that the cache lacks are installed only if install is set; else the command runs without them.
func (p *Python) Enter(ctx context.Context, command *sandbox.Command, project, home workspaces.Folder, install bool) error {
	if !p.hasEnvironment(project) {
		dependencies, err := p.declared(ctx, project)
		if err != nil || len(dependencies.venv.requirements) == 0 || !install && !dependencies.venv.ready() {
			return err
		}
		if err := p.install(ctx, dependencies.venv, "the project's dependencies", func(string) {}); err != nil {
			return err
		}
		dependencies.grant(command, home)
		return dependencies.writeLayer(home)
	}
	command.Path = append(command.Path, filepath.Join(string(project), layerDir, "bin"))
	if entry, isLayer := p.layerEntry(project); isLayer {
		command.Read = append(command.Read, string(entry))
	}
	if base, err := p.Interpreter(ctx); err == nil {
		command.Read = append(command.Read, base.folders()...)
	}
	return nil
}

// layerEntry returns the cache entry that a project's layer names. A command may have written that name.
func (p *Python) layerEntry(project workspaces.Folder) (cacheEntry, bool) {
	name, err := project.Read(layerMarker, 100)
	return cacheEntry(filepath.Join(p.cacheDir, string(name))), err == nil && entryName.Match(name)
}

// hasEnvironment reports whether the project has a .venv of its own, or a layer over an entry still in the cache.
func (p *Python) hasEnvironment(project workspaces.Folder) bool {
	if entry, isLayer := p.layerEntry(project); isLayer {
		return entry.ready()
	}
	_, err := os.Lstat(filepath.Join(string(project), layerDir))
	return err == nil
}

// grant puts the layer in home first on the command's PATH.
func (d *Dependencies) grant(command *sandbox.Command, home workspaces.Folder) {
	command.Path = append(command.Path, filepath.Join(string(home), layerDir, "bin"))
	command.Read = append(append(command.Read, string(d.venv.cacheEntry)), d.venv.base.folders()...)
}

// sitePackages is where in an environment its packages are.
func (d *Dependencies) sitePackages() string {
	return fmt.Sprintf("lib/python%d.%d/site-packages", d.venv.base.Major, d.venv.base.Minor)
}

// writeLayer makes a private layer over the dependencies in home.
func (d *Dependencies) writeLayer(home workspaces.Folder) error {
	d.python.layering.Lock()
	defer d.python.layering.Unlock()
	cached, base, packages := string(d.venv.cacheEntry), d.venv.base, d.sitePackages()
	files := map[string]string{
		"pyvenv.cfg":            fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\n", filepath.Dir(base.Executable), base.Version),
		packages + "/forge.pth": filepath.Join(cached, packages) + "\n",
	}
	for name, text := range files {
		if err := home.Write(path.Join(layerDir, name), []byte(text)); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(string(home))
	if err != nil {
		return err
	}
	defer root.Close()
	programs, err := os.ReadDir(filepath.Join(cached, "bin"))
	if err := errors.Join(err, root.MkdirAll(layerDir+"/bin", 0o755)); err != nil {
		return err
	}
	for _, program := range programs {
		if err := d.linkProgram(root, program); err != nil {
			return err
		}
	}
	return home.Write(layerMarker, []byte(filepath.Base(cached)))
}

// linkProgram gives the layer one of the cached environment's programs. A script there names the cache's interpreter,
// so it gets a wrapper that runs it with the layer's.
func (d *Dependencies) linkProgram(root *os.Root, program fs.DirEntry) error {
	name, source := path.Join(layerDir, "bin", program.Name()), d.venv.program(program.Name())
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	if program.Type()&fs.ModeSymlink != 0 {
		return root.Symlink(d.venv.base.Executable, name)
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	start := make([]byte, 4)
	n, _ := file.Read(start) // a file too short to read is no program
	switch {
	case string(start[:n]) == "\x7fELF":
		return root.Symlink(source, name)
	case !strings.HasPrefix(string(start[:n]), "#!"):
		return nil
	}
	wrapper, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(wrapper, "#!/bin/sh\nexec \"${0%%/*}/python\" %s \"$@\"\n", shellescape.Quote(source))
	return errors.Join(err, wrapper.Close())
}
