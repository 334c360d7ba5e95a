package checkout

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"forge/internal/git"
	"forge/sandbox"
)

// lend links the person's own environments and git folder into the copy. A sandbox that could not keep those read-only gets none.
// Where an environment points back at the project's own code, it is made to point at the copy's.
func (c *Copy) lend(command *sandbox.Command) (err error) {
	if c.of.Sandbox.Status().Tier == sandbox.ProcessGroup {
		return nil
	}
	source := c.of.Folder
	command.Read = append(command.Read, string(source))
	if repository := git.Find(c.of.Sandbox, string(source)); repository != nil && repository.Prefix == "" {
		command.Read, command.Env = append(command.Read, repository.Dirs...), append(command.Env, "GIT_OPTIONAL_LOCKS=0")
		err = c.Folder.Write(".git", []byte("gitdir: "+repository.Dirs[0]+"\n"))
	}
	environments := []string{".venv", "venv", "env"}
	if i := slices.IndexFunc(environments, func(name string) bool { return source.Has(name + "/pyvenv.cfg") }); i >= 0 {
		err = errors.Join(err, c.link(string(source.Sub(environments[i])), ".venv"))
		if folders := c.editable(environments[i]); folders != nil {
			command.Env = append(command.Env, "PYTHONPATH="+strings.Join(folders, string(filepath.ListSeparator)))
		}
	}
	for _, file := range c.tree.Files {
		modules := path.Join(path.Dir(file.Path), "node_modules")
		if path.Base(file.Path) == "package.json" && !source.Has(modules+"/.forge-layer") { // that kind is made anew
			err = errors.Join(err, c.lendPackages(modules))
		}
	}
	return err
}

func (c *Copy) link(target, name string) error {
	return errors.Join(os.MkdirAll(string(c.Folder.Sub(path.Dir(name))), 0o755), os.Symlink(target, string(c.Folder.Sub(name))))
}

// inCopy returns the place in the copy of one in the checkout, if the copy has it.
func (c *Copy) inCopy(place string) (string, bool) {
	name, err := filepath.Rel(string(c.of.Folder), place)
	if err != nil || !filepath.IsLocal(name) || strings.Contains(name, "node_modules") {
		return "", false
	}
	_, err = os.Lstat(string(c.Folder.Sub(name)))
	return string(c.Folder.Sub(name)), err == nil
}

func (c *Copy) lendPackages(dir string) (err error) {
	entries, _ := os.ReadDir(string(c.of.Folder.Sub(dir))) // with none, Forge's cache serves
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		switch target := string(c.of.Folder.Sub(name)); {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "@"):
			err = errors.Join(err, c.lendPackages(name))
		case entry.Name() == ".bin" || entry.Name() == ".pnpm" || !strings.HasPrefix(entry.Name(), "."): // tools write their caches to the others
			resolved, _ := filepath.EvalSymlinks(target) // a broken link stays broken
			if own, isWorkspace := c.inCopy(resolved); isWorkspace {
				target = own
			}
			err = errors.Join(err, c.link(target, name))
		}
	}
	return err
}

// mapped matches a package's folder in the finder that setuptools writes for an editable install.
var mapped = regexp.MustCompile(`': '([^']+)'`)

// editable returns the folders of the copy from which an environment's editable installs are to be imported.
func (c *Copy) editable(environment string) (folders []string) {
	add := func(place string) {
		if own, exists := c.inCopy(place); exists && !slices.Contains(folders, own) {
			folders = append(folders, own)
		}
	}
	home := c.of.Folder.Sub(environment)
	versions, _ := os.ReadDir(string(home.Sub("lib"))) // with none, it has no installs
	for _, version := range versions {
		packages := "lib/" + version.Name() + "/site-packages"
		entries, _ := os.ReadDir(string(home.Sub(packages)))
		for _, entry := range entries {
			name := entry.Name()
			if !strings.HasSuffix(name, ".pth") && !strings.HasPrefix(name, "__editable__") {
				continue
			}
			source, _ := home.Text(packages + "/" + name) // what cannot be read adds nothing
			for line := range strings.Lines(source) {
				add(strings.TrimSpace(line))
			}
			for _, match := range mapped.FindAllStringSubmatch(source, -1) {
				add(filepath.Dir(match[1]))
			}
		}
	}
	return folders
}
