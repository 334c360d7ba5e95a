package toolchain

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

var typeError = regexp.MustCompile(`(?m)^(?:(.+)\((\d+),\d+\): )?error (TS\d+): (.*(?:\n +.*)*)`)

func typeErrors(output string) (findings []task.Finding) {
	for _, match := range typeError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		findings = append(findings, task.Fault("type-"+match[3], match[1], line, match[4]))
	}
	return findings
}

// typeCheck runs tsc for each tsconfig.json, or on the TypeScript files if there is none.
func (p *nodePart) typeCheck(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	outcome, err := p.undeclaredImports(ctx, work)
	if build := p.settings.Scripts["build"]; p.project.IsNew && (build == "tsc" || strings.HasPrefix(build, "tsc &&")) {
		return outcome, err // the build has just checked the same files
	}
	for _, args := range p.typeCheckRuns() {
		args = append(args, "--pretty", "false")
		command := p.command(work, append([]string{"tsc"}, args...)...)
		if err == nil && !p.declared["typescript"] {
			command, err = p.own(ctx, work, "tsc", args...)
		}
		if err != nil {
			break
		}
		result, output, runErr := RunToFile(ctx, p.node.box, command)
		outcome.Add(outcomeOf("tsc", fmt.Sprintf("tsc %.200s", strings.Join(args[:len(args)-2], " ")), result, typeErrors(output)))
		err = runErr
	}
	return outcome, err
}

func (p *nodePart) typeCheckRuns() (runs [][]string) {
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(append([]string{"."}, p.members...)))) {
		switch config := path.Join(dir, "tsconfig.json"); {
		case !p.has(config):
		case dir == "." && len(p.members) > 1 && !slices.ContainsFunc(p.members, func(member string) bool { return !p.has(member + "/tsconfig.json") }):
			// each workspace has its own, which extends the top one
		case strings.Contains(p.read(config), `"references"`):
			runs = append(runs, []string{"--build", config})
		default:
			runs = append(runs, []string{"--noEmit", "--project", config})
		}
	}
	if len(runs) > 0 {
		return runs
	}
	var files []string
	for _, source := range p.code() {
		if strings.Contains(path.Ext(source.Path), "ts") && !strings.Contains(source.Path, ".d.") && !strings.Contains(source.Path, ".config.") {
			files = append(files, "./"+source.Path)
		}
	}
	if len(files) == 0 {
		return nil
	}
	defaults := strings.Fields("--noEmit --skipLibCheck --allowImportingTsExtensions --target esnext --module preserve --jsx preserve")
	return [][]string{append(files, defaults...)}
}

var packageOf = regexp.MustCompile(`^(@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*`)

// undeclaredImports finds the packages that plain JavaScript needs, and that are not installed. tsc does so for TypeScript.
func (p *nodePart) undeclaredImports(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	if p.scriptLine("build") != "" { // a bundler has its own aliases, and has resolved them
		return Outcome{}, nil
	}
	result, err := p.node.box.Run(ctx, p.command(work, "node", "-p", `require("module").builtinModules.join(" ")`))
	builtIn := strings.Fields(result.Stdout)
	var findings []task.Finding
	for _, source := range p.code() {
		for _, imported := range source.Imports {
			name := packageOf.FindString(imported.Module)
			isKnown := name == "" || name == p.settings.Name || p.declared[name] || slices.Contains(builtIn, name) || strings.Contains(imported.Module, ":")
			if !isKnown && !imported.Optional && !strings.Contains(path.Ext(source.Path), "ts") {
				findings = append(findings, task.Fault("undeclared-import", source.Path, imported.Line, "package.json does not declare "+name))
			}
		}
	}
	return outcomeOf("a search for each import", "node: find each imported package", result, findings), err
}
