package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"forge/workspaces"
)

func pythonDeclares(folder workspaces.Folder, name string) bool {
	declared, _ := readRequirements(folder) // what Forge cannot install declares nothing
	return slices.ContainsFunc(declared, isFor(name))
}

// isFor returns the test of whether a requirement is for this package.
func isFor(name string) func(string) bool {
	return func(line string) bool {
		return namedRequirement.MatchString(line) && packageName(line) == NormalizePackage(name)
	}
}

// addPython asks pip which versions fit the project's other requirements, and writes them where the project keeps those.
func (s *Set) addPython(ctx context.Context, a addition) (edits, error) {
	settings, err := readPyproject(a.folder())
	if err != nil {
		return nil, &InstallError{what: a.name, output: err.Error()}
	}
	declared, _ := readRequirements(a.folder()) // with some that only a setup command installs, the new one is judged alone
	name, wanted := NormalizePackage(a.name), []string{a.name}
	if a.version != "" {
		declared, wanted = slices.DeleteFunc(declared, isFor(name)), []string{a.name + "==" + a.version}
	}
	locked := lockedVersions(a.folder())
	chosen, err := s.Python.resolve(ctx, a, slices.Concat(declared, wanted), locked)
	if _, failed := errors.AsType[*InstallError](err); failed && len(declared) > 0 {
		if _, others := s.Python.resolve(ctx, a, declared, locked); others != nil { // which the new one is not to blame for
			chosen, err = s.Python.resolve(ctx, a, append(slices.DeleteFunc(declared, func(line string) bool { return !isFor(name)(line) }), wanted...), locked)
		}
	}
	if err != nil {
		return nil, err
	}
	if chosen[name].Version == "" {
		return nil, &InstallError{what: a.name, output: "pip chose no version of it"}
	}
	commands, _ := ReadCommands(a.project) // the battery reports a fault in it
	files := pythonFiles{folder: a.folder(), edits: edits{}, settings: settings, setup: commands.Setup}
	return files.edits, files.add(a, chosen[name].Version, chosen.neededBy(name))
}

// Resolves returns an *InstallError if the index has no wheels for a package. It installs nothing.
func (p *Python) Resolves(ctx context.Context, name string) error {
	dir, err := os.MkdirTemp("", "forge-resolve-")
	if err != nil {
		return err
	}
	a := addition{name: name, scratch: workspaces.Folder(dir)}
	_, err = p.resolve(ctx, a, []string{name}, nil)
	return errors.Join(err, a.scratch.Destroy())
}

// distribution is a package as pip's installation report describes it.
type distribution struct {
	Name, Version string
	Requires      []string `json:"requires_dist"`
}

type resolution map[string]distribution

// resolve returns what pip would install. It reads wheels alone, so no package's code runs.
func (p *Python) resolve(ctx context.Context, a addition, requirements, constraints []string) (resolution, error) {
	env, err := p.venvFor(ctx, nil, nil)
	if err == nil {
		err = errors.Join(p.install(ctx, env, "an empty environment", func(string) {}), a.scratch.Write("constraints.txt", []byte(strings.Join(constraints, "\n"))))
	}
	if err != nil {
		return nil, err
	}
	pip := env.pip(a.scratch, requirements, "--dry-run", "--ignore-installed", "--report=report.json", "--constraint=constraints.txt")
	if err := p.fetch(ctx, pip, "the files of "+a.name); err != nil {
		return nil, err
	}
	var report struct {
		Install []struct{ Metadata distribution }
	}
	source, err := a.scratch.Text("report.json")
	if err == nil {
		err = json.Unmarshal([]byte(source), &report)
	}
	chosen := resolution{}
	for _, item := range report.Install {
		if plainVersion.MatchString(item.Metadata.Version) {
			chosen[NormalizePackage(item.Metadata.Name)] = item.Metadata
		}
	}
	return chosen, err
}

var forExtra = regexp.MustCompile(`;.*\bextra\s*==`)

// neededBy returns the pins of all that a package needs in turn.
func (r resolution) neededBy(name string) (pins []string) {
	seen := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		for _, line := range r[queue[0]].Requires {
			if namedRequirement.MatchString(line) && !forExtra.MatchString(line) && !seen[packageName(line)] && r[packageName(line)].Version != "" {
				seen[packageName(line)], queue = true, append(queue, packageName(line))
			}
		}
	}
	delete(seen, name)
	for _, needed := range slices.Sorted(maps.Keys(seen)) {
		pins = append(pins, needed+"=="+r[needed].Version)
	}
	return pins
}
