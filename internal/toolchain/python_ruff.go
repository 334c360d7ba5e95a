package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// Format sorts a project's imports and formats it, in place.
func (t *Tools) Format(ctx context.Context, project workspaces.Folder) error {
	// What Ruff cannot format is left for the battery to report.
	for _, args := range [][]string{{"check", "--no-cache", "--select=I", "--fix-only"}, {"format", "--no-cache"}} {
		if _, err := t.python.box.Run(ctx, t.venv.command(project, "ruff", args...)); err != nil {
			return err
		}
	}
	return nil
}

// lint runs Ruff's formatter and linter on the part's own files, under the project's configuration.
func (p *pythonPart) lint(ctx context.Context, work workspaces.Folder) (outcome Outcome, _ error) {
	tools, err := p.python.tools(ctx, p.project.Progress)
	if err != nil {
		return outcome, err
	}
	own := map[string]bool{}
	for _, source := range p.sources {
		own[p.path(source.Path)] = true
		if err := dropMark(work, source.Path); err != nil {
			return outcome, err
		}
	}
	isConfigured := p.project.IsNew || p.configuresRuff()
	format := []string{"format", "--check", "--no-cache"}
	if !isConfigured {
		format = append(format, p.blackOptions()...)
	}
	for _, args := range [][]string{format, {"check", "--no-fix", "--no-cache"}} {
		command := tools.venv.command(work.Sub(p.dir), "ruff", append(args, "--output-format=json-lines")...)
		command.Write = []string{string(work)}
		result, output, err := RunToFile(ctx, p.python.box, command)
		if err != nil {
			return outcome, err
		}
		findings := ruffFindings(output)
		for i, finding := range findings {
			if !isConfigured && !coreRule.MatchString(finding.Rule) {
				findings[i].Severity = task.SeverityWarning
			}
		}
		judged := outcomeOf("Ruff", "ruff "+strings.Join(args, " "), result, findings)
		judged.Findings = slices.DeleteFunc(judged.Findings, func(f task.Finding) bool { return f.File != "" && !own[p.path(f.File)] })
		outcome.Add(judged)
	}
	return outcome, nil
}

// dropMark takes the byte order mark from a copy of a file, which Ruff's formatter would count as a fault of layout.
func dropMark(work workspaces.Folder, name string) error {
	data, _ := work.Read(name, 16<<20) // Ruff reports a file that cannot be read
	if rest, isMarked := bytes.CutPrefix(data, []byte("\uFEFF")); isMarked {
		return work.Write(name, rest)
	}
	return nil
}

func (p *pythonPart) configuresRuff() bool {
	return p.hasLike("ruff.toml", ".ruff.toml") || strings.Contains(p.read("pyproject.toml")+p.project.whole().read("pyproject.toml"), "[tool.ruff")
}

// coreRule matches Pyflakes' and pycodestyle's rules. Ruff's other defaults are advice to a project that never chose it.
var coreRule = regexp.MustCompile(`^([EF]\d+|unformatted|invalid-syntax)$`)

// blackOptions carries Black's settings over.
func (p *pythonPart) blackOptions() (options []string) {
	settings, _ := readPyproject(p.folder()) // Ruff reports a fault in it
	if length := settings.Tool.Black.LineLength; length != nil {
		options = append(options, fmt.Sprint("--line-length=", length))
	}
	if settings.Tool.Black.KeepQuotes {
		options = append(options, `--config=format.quote-style="preserve"`)
	}
	return options
}

func ruffFindings(output string) (findings []task.Finding) {
	for line := range strings.Lines(output) {
		var d struct {
			Code, Filename, Message string
			Location                struct{ Row int }
		}
		if json.Unmarshal([]byte(line), &d) == nil {
			findings = append(findings, task.Fault(d.Code, d.Filename, d.Location.Row, d.Message))
		}
	}
	return findings
}
