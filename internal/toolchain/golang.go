package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// goTools is the Go toolchain. Its module and build caches are shared by all projects. Only commands that run none of
// a project's code, and compile none of it, may write them.
type goTools struct {
	box      *sandbox.Sandbox
	cacheDir string
	found    finder[goEnv]
}

// goEnv is what `go env` says.
type goEnv struct{ GOROOT, GOVERSION, GOMODCACHE, GOPROXY, GONOPROXY, GOSUMDB, GONOSUMDB string }

func (g *goTools) find(ctx context.Context) (goEnv, error) {
	return g.found.get(func() (env goEnv, _ error) {
		output, err := ask(ctx, "go", "env", "-json")
		if err == nil {
			err = json.Unmarshal(output, &env)
		}
		if err != nil {
			return env, task.Errorf(task.ToolMissing, "go does not run (%v): install Go from go.dev/dl, and put it on PATH", err)
		}
		return env, nil
	})
}

func (g *goTools) modules() string { return filepath.Join(g.cacheDir, "modules") }
func (g *goTools) objects() string { return filepath.Join(g.cacheDir, "objects") }

// noProxy matches Go's ways of saying that it reached no module proxy.
var noProxy = regexp.MustCompile(`dial tcp|no such host|connection refused|i/o timeout|TLS handshake|: EOF|connection reset|x509: certificate|: (?:5\d\d|429|407) [A-Z][\w ]*|disabled by GOPROXY=off`)

// moduleLine matches the lines of go.mod that name the project itself, and so do not decide its dependencies.
var moduleLine = regexp.MustCompile(`(?m)^(module|tool|ignore) .*`)

// install fetches the modules that the part needs, and compiles them and the standard library into the shared cache.
func (p *goPart) install(ctx context.Context) (err error) {
	if p.env, err = p.golang.find(ctx); err != nil {
		return err
	}
	manifest, err := modfile.ParseLax("go.mod", []byte(p.read("go.mod")), nil)
	if err != nil {
		return &InstallError{what: "the Go module", output: err.Error()}
	} else if manifest.Module == nil {
		return &InstallError{what: "the Go module", output: "go.mod is missing, or names no module; `go mod init` makes one"}
	}
	p.module = manifest.Module.Mod.Path
	if manifest.Go != nil && version.Compare("go"+manifest.Go.Version, p.env.GOVERSION) > 0 {
		return task.Errorf(task.ToolMissing, "%s needs Go %s, and the one on PATH is %s: install a newer one", p.manifest, manifest.Go.Version, p.env.GOVERSION)
	}
	imports := map[string]bool{"testing": true}
	for _, source := range p.sources {
		for _, imported := range source.Imports {
			imports[imported.Module] = imports[imported.Module] || !strings.HasPrefix(imported.Module+"/", p.module+"/")
		}
	}
	maps.DeleteFunc(imports, func(_ string, isOutside bool) bool { return !isOutside })
	if err := p.ensureWarm(ctx, imports); err != nil {
		return err
	}
	return errors.Join(p.fetched().ensure(ctx, func() error { return nil }), linkObjects(p.golang.objects(), p.objects()))
}

// ensureWarm warms the imports, unless each has been today, perhaps for another project with the same modules. Go drops
// what it has not used for five days.
func (p *goPart) ensureWarm(ctx context.Context, imports map[string]bool) error {
	today := []string{p.env.GOROOT, p.env.GOVERSION, string(p.fetched()), time.Now().Format(time.DateOnly)}
	marks := workspaces.Folder(entryFor(p.golang.cacheDir, "compiled", today...))
	cold := slices.DeleteFunc(slices.Sorted(maps.Keys(imports)), func(name string) bool {
		_, err := marks.Text(string(entryFor("", "import", name)))
		return err == nil
	})
	if len(cold) == 0 {
		return nil
	}
	return entryFor(p.golang.cacheDir, "warm", append(today, cold...)...).ensure(ctx, func() error {
		err := errors.Join(p.warm(ctx, imports), os.MkdirAll(string(marks), 0o755))
		for _, name := range cold {
			if err == nil {
				err = marks.Write(string(entryFor("", "import", name)), nil)
			}
		}
		return err
	})
}

// fetched is ready once the shared cache has the part's modules.
func (p *goPart) fetched() cacheEntry {
	return entryFor(p.golang.cacheDir, "fetched", append(strings.Fields(moduleLine.ReplaceAllString(p.read("go.mod"), "")), p.read("go.sum"))...)
}

func (p *goPart) warm(ctx context.Context, imports map[string]bool) error {
	p.project.Progress("Fetching and compiling the Go packages that " + p.module + " imports (first use only)")
	dir, err := os.MkdirTemp(string(p.project.Scratch), "warm-")
	if err != nil {
		return err
	}
	work := workspaces.Folder(dir)
	if err := errors.Join(p.project.Folder.CopyTo(dir), os.MkdirAll(p.golang.modules(), 0o755), os.MkdirAll(p.golang.objects(), 0o755)); err != nil {
		return err
	}
	trusted := func(args ...string) sandbox.Command {
		command := p.command(work, append([]string{"go"}, args...)...)
		command.Env = append(command.Env, "GOCACHE="+p.golang.objects())
		command.Write, command.Timeout = append(command.Write, p.golang.modules(), p.golang.objects()), installTimeout
		return command
	}
	list := trusted("list", "-e", "-deps", "-test", "-f", goListFormat, "./...")
	list.Network, list.Read = true, append(list.Read, p.env.downloads())
	list.Env = append(list.Env, "GOPROXY="+p.env.cacheThenProxy(), "GOSUMDB="+p.env.GOSUMDB, "GONOSUMDB="+p.env.GONOSUMDB, "GOPRIVATE=")
	result, output, err := RunToFile(ctx, p.golang.box, list)
	result.Stderr += output
	var outside, faults []string
	for line := range strings.Lines(output) {
		if name, isOutside := strings.CutPrefix(strings.TrimSpace(line), "outside "); isOutside {
			outside = append(outside, name)
		} else if strings.HasPrefix(line, "fault ") && strings.Contains(line, "@") {
			faults = append(faults, line)
		}
	}
	switch {
	case err != nil:
		return err
	case result.TimedOut || noProxy.MatchString(result.Stderr):
		result.Stderr = noProxy.FindString(result.Stderr)
		return notFetched("the Go modules", "go", "GOPROXY", result)
	case result.ExitCode != 0 || len(faults) > 0:
		return &InstallError{what: "the Go modules", output: tail(strings.TrimSuffix(result.Stderr, output) + strings.Join(faults, ""))}
	}
	// Vet's facts about a package are kept only when something that imports it is vetted.
	program := []byte("package warm\n")
	for _, name := range outside {
		if imports[name] {
			program = fmt.Appendf(program, "import _ %q\n", name)
		}
	}
	stub := work.Sub(p.dir).Sub("forge-warm")
	if err := errors.Join(work.Sub(p.dir).Write("forge-warm/warm.go", program), stub.Write("warm_test.go", []byte("package warm\n"))); err != nil {
		return err
	}
	// What does not compile is reported by the real build. `go test` vets with other flags, and so keeps other facts.
	for _, args := range [][]string{append([]string{"build", "--"}, outside...), {"vet", "./forge-warm"}, {"test", "-c", "-o", os.DevNull, "./forge-warm"}} {
		if _, err := p.golang.box.Run(ctx, trusted(args...)); err != nil {
			return err
		}
	}
	return nil
}

// goListFormat marks the packages of the standard library and of downloaded modules, and those that did not load.
const goListFormat = `{{if .Error}}fault {{.Error}}{{else if .ForTest}}{{else if .Standard}}outside {{.ImportPath}}` +
	`{{else if and .Module .Module.Version .Module.Dir (not .Module.Replace)}}outside {{.ImportPath}}{{end}}`

// linkObjects makes a private build cache of links into the shared one, which Go then reads as its own.
func linkObjects(shared, private string) error {
	objects, err := filepath.Glob(filepath.Join(shared, "??", "*"))
	made := map[string]bool{}
	for _, object := range objects {
		dir := filepath.Join(private, filepath.Base(filepath.Dir(object)))
		if !made[dir] {
			made[dir], err = true, errors.Join(err, os.MkdirAll(dir, 0o755))
		}
		err = errors.Join(err, os.Symlink(object, filepath.Join(dir, filepath.Base(object))))
	}
	return errors.Join(err, os.MkdirAll(private, 0o755))
}
