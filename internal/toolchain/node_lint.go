package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// lint runs the linter and the formatter that the project has. For one that it lacks, Forge brings Oxlint or Prettier.
func (p *nodePart) lint(ctx context.Context, work workspaces.Folder) (outcome Outcome, err error) {
	if err := p.ready(); err != nil {
		return outcome, err
	}
	if err := p.layer(work); err != nil {
		return outcome, err
	}
	steps := []func(context.Context, workspaces.Folder) (Outcome, error){p.oxlint, p.prettier}
	switch {
	case p.packages == "":
	case p.declared["@biomejs/biome"]:
		steps = append(steps[:0], p.biome)
	case p.usesESLint():
		if steps[0] = p.eslint; strings.Contains(p.settings.Scripts["lint"], "&&") {
			steps = slices.Insert(steps, 1, p.lintScript)
		}
	case p.settings.Scripts["lint"] != "" && !p.declared["oxlint"]:
		steps[0] = p.lintScript
	}
	for _, step := range steps {
		found, err := step(ctx, work)
		if outcome.Add(found); err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

func (p *nodePart) usesESLint() bool {
	return p.declared["eslint"] && (p.hasLike("eslint.config.", ".eslintrc") || p.settings.ESLintConfig != nil)
}

// runTool runs the project's own copy of a tool, or else Forge's.
func (p *nodePart) runTool(ctx context.Context, work workspaces.Folder, tool string, read func(output string) []task.Finding, args ...string) (_ Outcome, err error) {
	command := p.command(work, append([]string{tool}, args...)...)
	if !p.declared[tool] || p.packages == "" {
		if command, err = p.own(ctx, work, tool, args...); err != nil {
			return Outcome{}, err
		}
	}
	result, output, err := RunToFile(ctx, p.node.box, command)
	flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "./") })
	return outcomeOf(tool, strings.Join(append([]string{tool}, flags...), " "), result, read(output)), err
}

func (p *nodePart) files() (files []string) {
	for _, source := range p.sources {
		files = append(files, "./"+source.Path)
	}
	return files
}

// ranked returns an error, or a warning if the linter calls it less than that.
func ranked(isError bool, rule, file string, line int, message string) task.Finding {
	if isError {
		return task.Fault(rule, file, line, message)
	}
	return task.Warning(rule, file, line, message)
}

// oxlintDefaults are ESLint's own rules for code that is outright wrong. Express tells handlers apart by their number of
// parameters, so an unused one is no fault.
const oxlintDefaults = `{"plugins": [], "categories": {"correctness": "error"}, "rules": {
	"no-unused-vars": ["error", {"args": "none", "caughtErrors": "none", "ignoreRestSiblings": true, "varsIgnorePattern": "^(_|React$)",
		"fix": {"imports": "safe-fix"}}],
	"no-unused-expressions": "off", "no-useless-escape": "warn", "no-control-regex": "warn"}}`

// configureOxlint gives a copy Forge's rules, unless the project has its own.
func (p *nodePart) configureOxlint(work workspaces.Folder) error {
	if p.hasLike(".oxlintrc", "oxlint.config.") {
		return nil
	}
	return work.Sub(p.dir).Write(".oxlintrc.json", []byte(oxlintDefaults))
}

func (p *nodePart) oxlint(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	if err := p.configureOxlint(work); err != nil {
		return Outcome{}, err
	}
	return p.runTool(ctx, work, "oxlint", func(output string) (findings []task.Finding) {
		var report struct {
			Diagnostics []struct {
				Message, Code, Severity, Filename string
				Labels                            []struct{ Span struct{ Line int } }
			}
		}
		_ = json.Unmarshal([]byte(output), &report) // without one, the exit code tells
		for _, d := range report.Diagnostics {
			line := 1
			if len(d.Labels) > 0 {
				line = d.Labels[0].Span.Line
			}
			rule := strings.TrimSuffix(d.Code[strings.Index(d.Code, "(")+1:], ")")
			findings = append(findings, ranked(d.Severity == "error", cmp.Or(rule, "invalid-syntax"), d.Filename, line, d.Message))
		}
		return findings
	}, append([]string{"--format=json", "--threads=2"}, p.files()...)...)
}

var eslintStep = regexp.MustCompile(`(?:^|&& *)(eslint\b[^&|;]*)`)

// eslint is given the arguments that the project's lint script gives it.
func (p *nodePart) eslint(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	line := "eslint ."
	if step := eslintStep.FindStringSubmatch(p.settings.Scripts["lint"]); step != nil {
		line = strings.Join(slices.DeleteFunc(strings.Fields(step[1]), func(word string) bool { return word == "--fix" }), " ")
	}
	result, output, err := RunToFile(ctx, p.node.box, p.command(work, "sh", "-c", line+" --format json"))
	var report []struct {
		FilePath string
		Messages []struct {
			RuleID, Message string
			Severity, Line  int
		}
	}
	_ = json.Unmarshal([]byte(output), &report) // without one, the exit code tells
	var findings []task.Finding
	for _, file := range report {
		for _, m := range file.Messages {
			findings = append(findings, task.Warning(cmp.Or(m.RuleID, "eslint"), file.FilePath, m.Line, m.Message))
			if m.Severity == 2 || strings.Contains(line, "--max-warnings") && result.ExitCode != 0 {
				findings[len(findings)-1].Severity = task.SeverityError
			}
		}
	}
	return outcomeOf("eslint", line, result, findings), err
}

var annotation = regexp.MustCompile(`(?m)^::(error|warning) title=([^,]+),file=([^,]+),line=(\d+).*?::(.*)`)

// biome is read through its reporter for GitHub, the one that gives lines and stays the same between versions.
func (p *nodePart) biome(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	result, output, err := RunToFile(ctx, p.node.box, p.command(work, "biome", "check", "--reporter=github", "--vcs-enabled=false", "--max-diagnostics=none"))
	var findings []task.Finding
	for _, match := range annotation.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[4])
		findings = append(findings, ranked(match[1] == "error", match[2], match[3], line, match[5]))
	}
	return outcomeOf("biome", "biome check", result, findings), err
}

// lintScript runs the project's lint script, without a step of ESLint's that is read from its report.
func (p *nodePart) lintScript(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	line := p.settings.Scripts["lint"]
	if at := eslintStep.FindStringSubmatchIndex(line); at != nil && p.usesESLint() {
		line = line[:at[2]] + "true " + line[at[3]:]
	}
	result, err := p.node.box.Run(ctx, p.command(work, "sh", "-c", line))
	var findings []task.Finding
	if result.ExitCode != 0 {
		findings = p.diagnostics("lint-failed", result.Stdout+"\n"+result.Stderr)
	}
	return outcomeOf("npm run lint", "npm run lint", result, findings), err
}

func (p *nodePart) choosesPrettier() bool {
	return p.declared["prettier"] || p.settings.Prettier != nil || p.hasLike(".prettierrc", "prettier.config.")
}

// prettier formats the copy, to learn the first line that differs. A project that has chosen no formatter gets warnings.
func (p *nodePart) prettier(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	isChosen := p.choosesPrettier()
	if !isChosen && (p.declared["eslint"] || p.settings.Scripts["lint"] != "") {
		return Outcome{}, nil // its linter decides on style
	}
	return p.runTool(ctx, work, "prettier", func(string) (findings []task.Finding) {
		for _, source := range p.sources {
			formatted, err := work.Sub(p.dir).Text(source.Path)
			if line := firstDifference(p.read(source.Path), formatted); err == nil && line > 0 {
				findings = append(findings, ranked(isChosen, "unformatted", source.Path, line, "Prettier would change the file"))
			}
		}
		return findings
	}, append([]string{"--write", "--log-level=warn"}, p.files()...)...)
}
