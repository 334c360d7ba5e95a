package toolchain

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// requirementOf returns the line of a go.mod whose module has a package, or nil.
func requirementOf(manifest *modfile.File, name string) (found *modfile.Require) {
	for _, required := range manifest.Require {
		if strings.HasPrefix(name+"/", required.Mod.Path+"/") && (found == nil || len(required.Mod.Path) > len(found.Mod.Path)) {
			found = required
		}
	}
	return found
}

func readGoMod(folder workspaces.Folder) (*modfile.File, error) {
	source, err := folder.Text("go.mod")
	if err != nil {
		return nil, err
	}
	return modfile.Parse("go.mod", []byte(source), nil)
}

func goDeclares(folder workspaces.Folder, name string) bool {
	manifest, err := readGoMod(folder)
	return err == nil && slices.ContainsFunc(manifest.Require, func(r *modfile.Require) bool { return r.Mod.Path == name && !r.Indirect })
}

// addGo has `go get` change a copy of go.mod and go.sum. It compiles nothing, and so may write the shared modules.
func (s *Set) addGo(ctx context.Context, a addition) (edits, error) {
	env, err := s.golang.find(ctx)
	if err != nil {
		return nil, err
	}
	if a.folder().Has("vendor/modules.txt") {
		return nil, task.Errorf(task.InvalidRequest, "the project keeps its modules in vendor/, which Forge does not update: use the ones that are there")
	}
	work, err := a.copyManifests("go.mod", "go.sum")
	home := work.Sub(a.dir)
	if err == nil && !home.Has("go.mod") {
		err = home.Write("go.mod", []byte("module example.com/project\n"))
	}
	if err := errors.Join(err, os.MkdirAll(s.golang.modules(), 0o755)); err != nil {
		return nil, err
	}
	manifest, err := readGoMod(home)
	if err != nil {
		return nil, &InstallError{what: a.name, output: err.Error()}
	}
	version := "latest"
	if a.version != "" {
		version = "v" + strings.TrimPrefix(a.version, "v")
	} else if i := slices.IndexFunc(manifest.Require, func(r *modfile.Require) bool { return r.Mod.Path == a.name }); i >= 0 {
		version = manifest.Require[i].Mod.Version
	}
	// Which of the module's packages the code will import is not known yet, so all get what they need, if they can.
	var result sandbox.Result
	for _, pattern := range []string{a.name + "/...", a.name} {
		command := sandbox.Command{
			Args: []string{"go", "get", "--", pattern + "@" + version}, Dir: string(home), Network: true, Timeout: installTimeout,
			Write: []string{string(work), s.golang.modules()},
			Env:   []string{"GOMODCACHE=" + s.golang.modules(), "GOWORK=off", "GOPROXY=" + env.GOPROXY, "GOSUMDB=" + env.GOSUMDB, "GONOSUMDB=" + env.GONOSUMDB, "GOPRIVATE="},
		}
		(&goPart{env: env}).grant(&command)
		if result, err = s.box.Run(ctx, command); err != nil {
			return nil, err
		} else if result.ExitCode == 0 {
			return goEdits(home, a.name)
		} else if result.TimedOut || noProxy.MatchString(result.Stderr) {
			result.Stderr = noProxy.FindString(result.Stderr)
			return nil, notFetched("the files of "+a.name, "go", "GOPROXY", result)
		}
	}
	return nil, &InstallError{what: a.name, output: tail(result.Stderr)}
}

// goEdits returns what go wrote, with the new module marked as one that the project imports itself.
func goEdits(written workspaces.Folder, name string) (edits, error) {
	manifest, err := readGoMod(written)
	if err != nil {
		return nil, err
	}
	added := requirementOf(manifest, name)
	if added == nil {
		return nil, &InstallError{what: name, output: "no module has this package"}
	}
	var all []*modfile.Require
	for _, required := range manifest.Require {
		all = append(all, &modfile.Require{Mod: required.Mod, Indirect: required.Indirect && required != added})
	}
	manifest.SetRequireSeparateIndirect(all)
	manifest.Cleanup()
	sums, _ := written.Text("go.sum") // a module that is replaced by a folder has none
	return edits{"go.mod": string(modfile.Format(manifest.Syntax)), "go.sum": sums}, nil
}
