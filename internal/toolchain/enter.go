package toolchain

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"forge/internal/scratch"
	"forge/sandbox"
	"forge/workspaces"
)

// Entrance says how a caller's own command is to get at a project's dependencies.
type Entrance struct {
	Project workspaces.Folder
	// Install fetches what the cache lacks. Without it, the command does without.
	Install bool
	// Lasting puts Python's layer in the project, so that what pip adds is there for the next command.
	Lasting bool
}

// Enter gives a command the toolchains and the cached dependencies of the project, and of the packages one folder down.
// The command can run in spite of an error. Leave is to be called once it has ended.
func (s *Set) Enter(ctx context.Context, command *sandbox.Command, e Entrance) (leave func(), _ error) {
	dir, err := os.MkdirTemp("", "forge-layer-")
	if err != nil {
		return func() {}, err
	}
	command.Write = append(command.Write, dir)
	home := workspaces.Folder(dir)
	if e.Lasting {
		home = e.Project
	}
	err = errors.Join(s.Python.Enter(ctx, command, e.Project, home, e.Install), s.golang.enter(ctx, command, e, workspaces.Folder(dir)))
	inner, _ := os.ReadDir(string(e.Project)) // if it cannot be read, the command cannot start
	err = errors.Join(err, s.node.enter(ctx, command, e, "."))
	for _, folder := range inner {
		if folder.IsDir() && !isSide(folder.Name()+"/") {
			err = errors.Join(err, s.node.enter(ctx, command, e, folder.Name()))
		}
	}
	return func() { _ = scratch.Remove(dir) }, err // a leftover in the temp folder is no fault of the command
}

// packagesMarker names the cache entry that a node_modules links to. One without it is the project's own.
const packagesMarker = nodeModules + "/.forge-layer"

var packagesName = regexp.MustCompile(`^packages-[0-9a-f]+$`)

// enter makes a node_modules of links in one of the project's folders, since Node looks nowhere else.
func (n *nodeTools) enter(ctx context.Context, command *sandbox.Command, e Entrance, dir string) error {
	folder := e.Project.Sub(dir)
	files := manifestsOf(folder)
	if files["package.json"] == "" {
		return nil
	}
	program, err := n.find(ctx)
	if err != nil {
		return err
	}
	command.Path = append(command.Path, string(folder.Sub(nodeModules+"/.bin")))
	program.grant(command)

	n.layering.Lock()
	defer n.layering.Unlock()
	name, _ := folder.Read(packagesMarker, 100) // a command may have written it
	entry, isLayer := cacheEntry(filepath.Join(n.cacheDir, string(name))), packagesName.Match(name)
	if _, err := os.Lstat(string(folder.Sub(nodeModules))); err == nil && !isLayer {
		return nil
	}
	if !isLayer || !entry.ready() {
		if entry = n.entryFor(program, files); !entry.ready() && !e.Install {
			return nil
		}
		if _, err := n.install(ctx, files, "the project's packages", func(string) {}); err != nil {
			return err
		}
		if err := relink(entry, e.Project, dir); err != nil {
			return err
		}
	}
	command.Read = append(command.Read, string(entry))
	return nil
}

func relink(entry cacheEntry, project workspaces.Folder, dir string) error {
	root, err := os.OpenRoot(string(project))
	if err != nil {
		return err
	}
	defer root.Close()
	modules := path.Join(dir, nodeModules)
	if err := errors.Join(root.RemoveAll(modules), linkPackages(filepath.Join(string(entry), nodeModules), root, modules)); err != nil {
		return err
	}
	return project.Write(path.Join(dir, packagesMarker), []byte(filepath.Base(string(entry))))
}

var fetchesModules = regexp.MustCompile(`\bgo\s+(get|mod|install)\b`)

// enter gives a command a build cache of its own, in private. The shared modules are read-only, so a command with
// network that may want others does without them, and fetches its own.
func (g *goTools) enter(ctx context.Context, command *sandbox.Command, e Entrance, private workspaces.Folder) (err error) {
	if _, missing := e.Project.Text("go.mod"); missing != nil {
		return nil //nolint:nilerr // it is no Go project
	}
	p := &goPart{golang: g, part: &part{dir: ".", manifest: "go.mod", project: &Project{
		Survey: Survey{Folder: e.Project, Scratch: private, Progress: func(string) {}},
	}}}
	p.tools = p
	if p.env, err = g.find(ctx); err != nil {
		return err
	}
	if command.Network && (!p.fetched().ready() || fetchesModules.MatchString(strings.Join(command.Args, " "))) {
		p.grant(command)
		return nil
	}
	if e.Install {
		err = p.install(ctx)
	} else {
		err = linkObjects(g.objects(), p.objects())
	}
	p.enter(command, e.Project)
	return errors.Join(err, os.MkdirAll(p.objects(), 0o755), os.MkdirAll(g.modules(), 0o755), os.MkdirAll(g.objects(), 0o755))
}
