package toolchain

import (
	"cmp"
	"context"
	"errors"
	"go/version"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// Provider returns the module or package, and the version or "", to fetch for an import. An empty name refuses it.
type Provider func(imported string) (name, version string)

// TidyModule runs `go mod tidy` on a copy of the module in dir, which it gives a go.mod if need be. It fetches only the
// modules that go.mod requires, those that provider names, and what these require. If any imports are left unprovided, it
// returns them and changes nothing. A module that cannot be tidied gives an *InstallError.
func (s *Set) TidyModule(ctx context.Context, project workspaces.Folder, dir string, provider Provider) (unprovided []string, err error) {
	env, err := s.golang.find(ctx)
	if err != nil {
		return nil, err
	}
	if project.Sub(dir).Has("vendor/modules.txt") {
		return nil, task.Errorf(task.InvalidRequest, "the project keeps its modules in vendor/, which Forge does not update")
	}
	scratch, err := os.MkdirTemp("", "forge-module-")
	if err != nil {
		return nil, err
	}
	m := moduleCopy{golang: s.golang, env: env, work: workspaces.Folder(scratch), dir: dir}
	defer func() { err = errors.Join(err, m.work.Destroy()) }()
	if err := errors.Join(project.CopyTo(scratch), os.MkdirAll(s.golang.modules(), 0o755)); err != nil {
		return nil, err
	}
	if unprovided, err = m.tidy(ctx, provider); err != nil || len(unprovided) > 0 {
		return unprovided, err
	}
	changes := edits{}
	for _, name := range []string{"go.mod", "go.sum"} {
		if source, err := m.home().Text(name); err == nil {
			changes[name] = source
		}
	}
	return nil, changes.under(dir).apply(project)
}

// moduleCopy is a module in a copy of its project. Its commands compile nothing, and so may write the shared modules.
type moduleCopy struct {
	golang *goTools
	env    goEnv
	work   workspaces.Folder
	dir    string
}

func (m moduleCopy) home() workspaces.Folder { return m.work.Sub(m.dir) }

// tidy sees that every import is provided first, since `go mod tidy` would search the registry for any other.
func (m moduleCopy) tidy(ctx context.Context, provider Provider) ([]string, error) {
	imports, err := m.prepare()
	if err != nil {
		return nil, err
	}
	missing, err := m.unprovided(ctx, imports)
	if err != nil {
		return nil, err
	}
	var refused, wanted []string
	for _, imported := range missing {
		name, pin := provider(imported)
		if query := name + "@" + cmp.Or(pin, "latest"); name == "" {
			refused = append(refused, imported)
		} else if !slices.Contains(wanted, query) {
			wanted = append(wanted, query)
		}
	}
	if len(refused) > 0 {
		return refused, nil
	}
	if len(wanted) > 0 {
		if _, err := m.run(ctx, m.env.GOPROXY, append([]string{"get", "--"}, wanted...)...); err != nil {
			return nil, err
		}
		if missing, err = m.unprovided(ctx, imports); err != nil || len(missing) > 0 {
			return missing, err
		}
	}
	_, err = m.run(ctx, m.env.cacheThenProxy(), "mod", "tidy")
	return nil, err
}

// prepare gives the copy a go.mod that Go can read, and returns the imports that could be looked up in a registry.
func (m moduleCopy) prepare() ([]string, error) {
	source, err := m.home().Text("go.mod")
	if task.CodeOf(err) == task.NotFound {
		source, err = "go "+strings.TrimPrefix(version.Lang(m.env.GOVERSION), "go")+"\n", nil
	}
	if err != nil {
		return nil, err
	}
	manifest, err := modfile.Parse("go.mod", []byte(source), nil)
	if err != nil {
		return nil, &InstallError{what: "the Go module", output: err.Error()}
	}
	imports := goImports(m.home(), manifest)
	if manifest.Module == nil {
		source = "module " + m.likelyName(imports) + "\n\n" + source
	}
	for _, replaced := range manifest.Replace {
		if dir := path.Join(m.dir, replaced.New.Path); modfile.IsDirectoryPath(replaced.New.Path) && m.work.Has(dir+"/go.mod") {
			imports = append(imports, goImports(m.work.Sub(dir), &modfile.File{})...)
		}
	}
	imports = slices.DeleteFunc(imports, func(name string) bool {
		host, _, _ := strings.Cut(name, "/")
		return !strings.Contains(host, ".")
	})
	return imports, m.home().Write("go.mod", []byte(source))
}

// likelyName returns the module's path as the imports of its own folders show it. It is never a host or an owner alone.
func (m moduleCopy) likelyName(imports []string) string {
	files, _ := m.home().List() // they were copied a moment ago
	for _, imported := range slices.DeleteFunc(slices.Clone(imports), standardLibrary(m.env.GOROOT).has) {
		for _, file := range files {
			name, isOwn := strings.CutSuffix(imported, "/"+path.Dir(file.Path))
			if isOwn && path.Ext(file.Path) == ".go" && !hostOrOwner.MatchString(name) {
				return name
			}
		}
	}
	return "example.com/project"
}

var hostOrOwner = regexp.MustCompile(`^[^/]*\.[^/]*$|^(github\.com|gitlab\.com|golang\.org)/[^/]+$`)

// unprovided returns the imports that neither the module nor any that it requires, at any depth, has.
func (m moduleCopy) unprovided(ctx context.Context, imports []string) ([]string, error) {
	if len(imports) == 0 {
		return nil, nil
	}
	graph, err := m.run(ctx, m.env.cacheThenProxy(), "mod", "graph")
	if err != nil {
		return nil, err
	}
	candidates := map[string]bool{}
	for node := range strings.FieldsSeq(graph) {
		name, _, isRequired := strings.Cut(node, "@")
		if isRequired && slices.ContainsFunc(imports, func(imported string) bool { return strings.HasPrefix(imported+"/", name+"/") }) {
			candidates[name] = true
		}
	}
	if len(candidates) > 0 {
		if _, err := m.run(ctx, m.env.cacheThenProxy(), append([]string{"mod", "download", "--"}, slices.Sorted(maps.Keys(candidates))...)...); err != nil {
			return nil, err
		}
	}
	// A package whose files are all for other systems has an error too, but it has a folder.
	missing, err := m.run(ctx, "off", append([]string{"list", "-e", "-find", "-f", "{{if not .Dir}}{{.ImportPath}}{{end}}", "--"}, imports...)...)
	return strings.Fields(missing), err
}

// run returns the output of a go command that may change go.mod and go.sum.
func (m moduleCopy) run(ctx context.Context, proxy string, args ...string) (string, error) {
	command := sandbox.Command{
		Args: append([]string{"go"}, args...), Dir: string(m.home()), Network: proxy != "off", Timeout: installTimeout,
		Read: []string{m.env.downloads()}, Write: []string{string(m.work), m.golang.modules()},
	}
	(&goPart{env: m.env}).grant(&command)
	command.Env = append(command.Env, "GOFLAGS=-mod=mod -buildvcs=false -modcacherw", "GOMODCACHE="+m.golang.modules(), "GOWORK=off",
		"GOPROXY="+proxy, "GOSUMDB="+m.env.GOSUMDB, "GONOSUMDB="+m.env.GONOSUMDB, "GOPRIVATE=")
	result, output, err := RunToFile(ctx, m.golang.box, command)
	switch {
	case err != nil:
		return "", err
	case result.TimedOut || result.ExitCode != 0 && noProxy.MatchString(result.Stderr):
		result.Stderr = noProxy.FindString(result.Stderr)
		return "", notFetched("the Go modules", "go", "GOPROXY", result)
	case result.ExitCode != 0:
		return "", &InstallError{what: "the Go modules", output: tail(result.Stderr)}
	}
	return output, nil
}

func (e goEnv) downloads() string { return filepath.Join(e.GOMODCACHE, "cache", "download") }

// cacheThenProxy is a GOPROXY that tries the user's own module cache first: it is at hand, and has their private modules.
func (e goEnv) cacheThenProxy() string {
	return "file://" + filepath.ToSlash(e.downloads()) + "," + e.GOPROXY
}
