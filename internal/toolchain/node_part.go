package toolchain

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

type nodePart struct {
	*part
	node *nodeTools
	// These are set by install.
	program  nodeProgram
	settings nodePackage
	// members are the folders that have a package.json: the part's own, and its workspaces.
	members  []string
	declared map[string]bool
	packages cacheEntry // empty if nothing is installed
}

var peerSetting = regexp.MustCompile(`(?m)^\s*legacy-peer-deps\s*=\s*true`)

func (p *nodePart) install(ctx context.Context) (err error) {
	if p.program, err = p.node.find(ctx); err != nil {
		return err
	}
	if p.settings, err = readPackage(p.folder(), "."); err != nil {
		return &InstallError{what: "the project's packages", output: err.Error()}
	}
	files, declared := map[string]string{}, map[string]bool{}
	for _, file := range p.project.Files {
		name, isInside := strings.CutPrefix("./"+file, strings.TrimSuffix("./"+p.dir, "/.")+"/")
		dir, base := path.Dir(name), path.Base(name)
		switch {
		case !isInside:
		case base == "package.json" && (dir == "." || p.settings.Workspaces != nil):
			member, _ := readPackage(p.folder(), dir) // npm reports a fault in it
			for name := range member.packages() {
				declared[name] = true
			}
			p.members, files[name] = append(p.members, dir), p.read(name)
		case slices.Contains([]string{"package-lock.json", "npm-shrinkwrap.json", "yarn.lock"}, name):
			files[name] = p.read(name)
		case name == ".npmrc": // its other settings could send the user's tokens elsewhere
			files[name] = peerSetting.FindString(p.read(name))
		}
	}
	if p.declared = declared; len(declared) == 0 && p.settings.Workspaces == nil {
		return nil
	}
	if err := refuseStandard("Node", p.standardRequirements()); err != nil {
		return err
	}
	entry, err := p.node.install(ctx, files, "the packages of "+p.manifest, p.project.Progress)
	if err == nil {
		p.packages = entry
	}
	return err
}

func (p *nodePart) layer(work workspaces.Folder) error {
	if p.packages == "" {
		return nil
	}
	root, err := os.OpenRoot(string(work.Sub(p.dir)))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, dir := range p.members {
		err = errors.Join(err, linkPackages(filepath.Join(string(p.packages), dir, nodeModules), root, path.Join(dir, nodeModules)))
	}
	return err
}

func (p *nodePart) enter(command *sandbox.Command, work workspaces.Folder) {
	command.Path = append(command.Path, string(work.Sub(p.dir).Sub(nodeModules+"/.bin")))
	p.program.grant(command)
	if p.packages != "" {
		command.Read = append(command.Read, string(p.packages))
	}
}

// scriptLine returns the line that runs one of the package's scripts, or else its workspaces', or "".
func (p *nodePart) scriptLine(name string) string {
	for _, dir := range append([]string{"."}, p.members...) {
		member, _ := readPackage(p.folder(), dir)
		if line := member.Scripts[name]; line != "" && !strings.Contains(line, "no test specified") {
			return "npm run " + name + map[bool]string{true: " --workspaces --if-present"}[dir != "."]
		}
	}
	return ""
}

func (p *nodePart) compile(ctx context.Context, work workspaces.Folder) (outcome Outcome, _ error) {
	if p.has("pnpm-lock.yaml", "bun.lock", "bun.lockb") && p.project.Commands.Setup == "" {
		outcome.Notes = append(outcome.Notes, "npm does not read the lock file beside "+p.manifest+", and chose the versions afresh")
	}
	line := p.scriptLine("build")
	if line == "" || strings.Contains(p.project.setupSteps(), line) {
		return outcome, nil
	}
	result, err := p.node.box.Run(ctx, p.command(work, "sh", "-c", line))
	var findings []task.Finding
	if result.ExitCode != 0 {
		findings = typeErrors(result.Stdout)
	}
	outcome.Add(outcomeOf("npm run build", line, result, findings))
	return outcome, err
}

func (p *nodePart) testLine() string {
	switch line := p.scriptLine("test"); {
	case line != "":
		return strings.Replace(line, "run ", "", 1)
	case !p.hasTests():
		return ""
	case p.declared["vitest"]:
		return "vitest run"
	case p.declared["jest"]:
		return "jest"
	case p.declared["mocha"]:
		return "mocha"
	}
	return "node --test"
}
