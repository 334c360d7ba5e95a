package toolchain

import (
	"context"
	"fmt"
	"go/format"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

type goPart struct {
	*part
	golang *goTools
	// These are set by install.
	env    goEnv
	module string
}

// objects is the build cache that the part's commands share.
func (p *goPart) objects() string {
	return string(p.project.Scratch.Sub("go-objects-" + url.PathEscape(p.dir)))
}

func (p *goPart) layer(workspaces.Folder) error { return nil }

// grant lets a command run Go.
func (p *goPart) grant(command *sandbox.Command) {
	command.Path = append(command.Path, filepath.Join(p.env.GOROOT, "bin"))
	command.Read = append(command.Read, p.env.GOROOT)
	command.Env = append(command.Env, "GOROOT="+p.env.GOROOT, "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false -modcacherw")
}

func (p *goPart) enter(command *sandbox.Command, _ workspaces.Folder) {
	p.grant(command)
	command.Read = append(command.Read, p.golang.modules(), p.golang.objects())
	command.Write = append(command.Write, p.objects())
	command.Env = append(command.Env, "GOCACHE="+p.objects(), "GOMODCACHE="+p.golang.modules(), "GOPROXY=off")
}

// lint holds each file against gofmt's own formatter, and go.mod against the imports, and runs go vet.
func (p *goPart) lint(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	outcome := Outcome{Tools: []string{"gofmt"}, Findings: p.unusedRequirements()}
	for _, source := range p.sources {
		written := p.read(source.Path)
		if formatted, err := format.Source([]byte(written)); err == nil && string(formatted) != written {
			outcome.Findings = append(outcome.Findings, task.Fault("unformatted", source.Path, firstDifference(written, string(formatted)), "gofmt would change the file"))
		}
	}
	if err := p.ready(); err != nil {
		return outcome, err
	}
	vetted, err := p.run(ctx, work, "vet", "vet")
	outcome.Add(vetted)
	return outcome, err
}

func (p *goPart) compile(context.Context, workspaces.Folder) (Outcome, error) { return Outcome{}, nil }

func (p *goPart) typeCheck(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	return p.run(ctx, work, "build", "compile-error", "-o", "/dev/null", "-ldflags=-w")
}

func (p *goPart) run(ctx context.Context, work workspaces.Folder, verb, rule string, flags ...string) (Outcome, error) {
	result, err := p.golang.box.Run(ctx, p.command(work, slices.Concat([]string{"go", verb}, flags, []string{"./..."})...))
	var findings []task.Finding
	if result.ExitCode != 0 {
		findings = p.diagnostics(rule, result.Stderr+result.Stdout)
	}
	return outcomeOf("go "+verb, "go "+verb+" ./...", result, findings), err
}

func (p *goPart) testLine() string {
	if !slices.ContainsFunc(p.sources, func(s Source) bool { return strings.HasSuffix(s.Path, "_test.go") }) {
		return ""
	}
	return "go test -vet=off ./..."
}

// entries returns each main package. Without one, it is a program that imports all the packages.
func (p *goPart) entries(work workspaces.Folder) (entries []Entry, _ error) {
	packages := map[string][]Source{}
	for _, source := range p.code() {
		if !strings.Contains(p.read(source.Path), "//go:build") && !strings.Contains("/"+source.Path, "/_") {
			packages[path.Dir(source.Path)] = append(packages[path.Dir(source.Path)], source)
		}
	}
	importer := "package main\n\nfunc main() {}\n"
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		if first := packages[dir][0]; first.IsProgram {
			line := "go run " + shellescape.Quote(strings.TrimSuffix("./"+dir, "/."))
			entries = append(entries, Entry{Kind: programKind(p.reachesServer(packages, dir, map[string]bool{})), File: first.Path, Line: line})
		} else if !strings.Contains(dir, "/internal") {
			importer = strings.Replace(importer, "\n\n", fmt.Sprintf("\n\nimport _ %q\n", path.Join(p.module, dir)), 1)
		}
	}
	if len(entries) > 0 || len(packages) == 0 {
		return entries, nil
	}
	library := Entry{Kind: Library, File: "go.mod", Line: "go run ./forge-import", Shown: "go: run a program that imports each package"}
	return []Entry{library}, work.Sub(p.dir).Write("forge-import/main.go", []byte(importer))
}

// reachesServer reports whether a package, or one of the module's that it imports, listens for HTTP.
func (p *goPart) reachesServer(packages map[string][]Source, dir string, seen map[string]bool) bool {
	seen[dir] = true
	for _, source := range packages[dir] {
		if source.Serves {
			return true
		}
		for _, imported := range source.Imports {
			rest, isOwn := strings.CutPrefix(imported.Module+"/", p.module+"/")
			if next := path.Clean(rest); isOwn && !seen[next] && p.reachesServer(packages, next, seen) {
				return true
			}
		}
	}
	return false
}
