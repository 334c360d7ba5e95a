package toolchain

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

//go:embed node_tools.json
var nodeToolsManifest string

const nodeModules = "node_modules"

// nodeTools is the Node toolchain.
type nodeTools struct {
	box      *sandbox.Sandbox
	cacheDir string
	found    finder[nodeProgram]
	layering sync.Mutex // two commands may enter one project at once
}

// nodeProgram is a Node on this machine. Modules has the names of its own, between spaces.
type nodeProgram struct{ Path, Version, Modules string }

func (n *nodeTools) find(ctx context.Context) (nodeProgram, error) {
	return n.found.get(func() (found nodeProgram, _ error) {
		output, err := ask(ctx, "node", "-p", `JSON.stringify({path: process.execPath, version: process.versions.node, modules: require("module").builtinModules.join(" ")})`)
		if err == nil {
			_, err = exec.LookPath("npm")
			err = errors.Join(err, json.Unmarshal(output, &found))
		}
		if err != nil {
			return found, task.Errorf(task.ToolMissing, "node or npm does not run (%v): install Node.js 20 or later, and put it on PATH", err)
		}
		return found, nil
	})
}

// grant lets a command run Node and npm.
func (n nodeProgram) grant(command *sandbox.Command) {
	bin := filepath.Dir(n.Path)
	command.Path = append(command.Path, bin)
	command.Read = append(command.Read, n.Path, filepath.Join(bin, "npm"), filepath.Join(bin, "npx"), filepath.Join(filepath.Dir(bin), "lib", nodeModules))
	command.Env = append(command.Env, "npm_config_update_notifier=false", "npm_config_fund=false", "npm_config_audit=false")
}

// noRegistry matches npm's ways of saying that it reached no registry.
var noRegistry = regexp.MustCompile(`\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET_TIMEOUT|ENOTCACHED|E5\d\d|E429|E407|SELF_SIGNED_CERT_IN_CHAIN|UNABLE_TO_GET_ISSUER_CERT_LOCALLY)\b`)

// install fills a cache entry from manifests and a lock file, given by path. No package's code runs.
func (n *nodeTools) install(ctx context.Context, files map[string]string, what string, progress Progress) (cacheEntry, error) {
	program, err := n.find(ctx)
	if err != nil {
		return "", err
	}
	entry := n.entryFor(program, files)
	return entry, entry.ensure(ctx, func() error {
		progress("Installing " + what + " (first use only)")
		verb := "install"
		for name, source := range anonymous(files) {
			if err := workspaces.Folder(entry).Write(name, []byte(source)); err != nil {
				return err
			}
			if name == "package-lock.json" || name == "npm-shrinkwrap.json" {
				verb = "ci"
			}
		}
		return n.fetch(ctx, program.npm(workspaces.Folder(entry), verb), what)
	})
}

// npm returns a command that reaches the registry, and runs no package's code.
func (n nodeProgram) npm(dir workspaces.Folder, verb string, args ...string) sandbox.Command {
	// A package from git would have its prepare script run in spite of --ignore-scripts.
	command := sandbox.Command{
		Args: append([]string{"npm", verb, "--ignore-scripts", "--git=false", "--include=dev", "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--loglevel=error"}, args...),
		Dir:  string(dir), Network: true, Timeout: installTimeout,
	}
	n.grant(&command)
	return command
}

// fetch runs npm, and words its failure.
func (n *nodeTools) fetch(ctx context.Context, npm sandbox.Command, what string) error {
	result, err := n.box.Run(ctx, npm)
	switch {
	case err != nil:
		return err
	case result.TimedOut || result.ExitCode != 0 && noRegistry.MatchString(result.Stderr):
		result.Stderr = noRegistry.FindString(result.Stderr)
		return notFetched(what, "npm", "NPM_CONFIG_REGISTRY", result)
	case result.ExitCode != 0:
		return &InstallError{what: what, output: head(strings.ReplaceAll(result.Stderr, "npm error", ""))}
	}
	return nil
}

func (n *nodeTools) entryFor(program nodeProgram, files map[string]string) cacheEntry {
	files = anonymous(files)
	inputs := []string{program.Path, program.Version}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inputs = append(inputs, name, files[name])
	}
	return entryFor(n.cacheDir, "packages", inputs...)
}

// anonymous drops from a lone package's manifests what only names or runs it, so that all the projects with the same
// dependencies share an entry.
func anonymous(files map[string]string) map[string]string {
	if gjson.Get(files["package.json"], "workspaces").Exists() {
		return files
	}
	files = maps.Clone(files)
	for name, tops := range map[string][]string{"package.json": {""}, "package-lock.json": {"", "packages.."}} {
		for _, top := range tops {
			for _, key := range []string{"name", "version", "description", "main", "bin", "scripts"} {
				if rest, err := sjson.Delete(files[name], top+key); err == nil && rest != "" {
					files[name] = rest
				}
			}
		}
	}
	return files
}

// own returns a command that runs one of Forge's own tools, for a project that brings none of its kind.
func (p *nodePart) own(ctx context.Context, work workspaces.Folder, tool string, args ...string) (sandbox.Command, error) {
	entry, err := p.node.install(ctx, map[string]string{"package.json": nodeToolsManifest}, "Prettier, Oxlint and TypeScript", p.project.Progress)
	if _, failed := errors.AsType[*InstallError](err); failed { // no fault of the project's
		err = task.Errorf(task.ToolMissing, "%v", err)
	}
	command := p.command(work, append([]string{filepath.Join(string(entry), nodeModules, ".bin", tool)}, args...)...)
	command.Read = append(command.Read, string(entry))
	return command, err
}

// linkPackages makes a node_modules of links to the packages in a cached one. Tools can add to it, and the cache stays
// as it is. npm's own links, to programs and to workspaces, are relative, and are made again as they are.
func linkPackages(cached string, root *os.Root, dir string) error {
	entries, err := os.ReadDir(cached)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	err = errors.Join(err, root.MkdirAll(dir, 0o755))
	for _, entry := range entries {
		from, to := filepath.Join(cached, entry.Name()), path.Join(dir, entry.Name())
		if target, notLink := os.Readlink(from); notLink == nil {
			err = errors.Join(err, root.Symlink(target, to))
		} else if entry.Name() == ".bin" || strings.HasPrefix(entry.Name(), "@") {
			err = errors.Join(err, linkPackages(from, root, to))
		} else if entry.IsDir() {
			err = errors.Join(err, root.Symlink(from, to))
		}
	}
	return err
}
