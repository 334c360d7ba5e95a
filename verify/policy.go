package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/verify/internal/rules"
)

var (
	// failures are things seen not to work. No profile, setting, comment or baseline excuses them.
	failures = text.Words(`no-source syntax-error compile-error build-failed setup-failed install-failed standard-requirement tool-failed timeout limit check-broke journey-failed`)
	// failingChecks find nothing but failures.
	failingChecks = []task.CheckName{task.Tests, task.Smoke, task.Requirements}
	// fileChecks judge each file by itself, so only the changed ones count. In the others a change can break another file.
	fileChecks = []task.CheckName{task.Syntax, task.Lint, task.Web, task.Secrets, task.Vulnerabilities}
)

// policy decides which findings are shown, and which of those block.
type policy struct {
	Options
	files    *selection
	accepted map[string]int
	// inherited counts Options.Inherited by inheritanceKey.
	inherited map[string]int
}

// inheritanceKey lets a file that was not formatted stay so, whichever of its lines now differs first.
func inheritanceKey(finding task.Finding) string {
	if finding.Rule == "unformatted" {
		return finding.File
	}
	return finding.Fingerprint
}

func newPolicy(options Options, files *selection) (_ policy, err error) {
	p := policy{Options: options, files: files, inherited: map[string]int{}}
	for _, finding := range options.Inherited {
		p.inherited[inheritanceKey(finding)]++
	}
	if !options.IsNew && !options.NoBaseline {
		p.accepted, err = readAccepted(files.origin)
	}
	return p, err
}

func (p policy) apply(name task.CheckName, got *result) {
	slices.SortStableFunc(got.Findings, func(a, b task.Finding) int { return strings.Compare(a.File, b.File) })
	accepted, dropped := maps.Clone(p.accepted), map[string]int{}
	p.inherited = maps.Clone(p.inherited)
	var kept []task.Finding
	var file string
	var lines []string
	for _, finding := range slices.Compact(got.Findings) {
		if failures[finding.Rule] || slices.Contains(failingChecks, name) {
			finding.Blocking = finding.Severity == task.SeverityError
			kept = append(kept, finding)
			continue
		}
		if finding.File != file {
			source, _ := p.files.Folder.Text(finding.File) // a file that a build made has no lines here
			file, lines = finding.File, strings.Split(source, "\n")
		}
		if why := p.judge(name, &finding, lines, accepted); why != "" {
			dropped[why]++
		} else {
			kept = append(kept, finding)
		}
	}
	got.Findings = kept
	for _, why := range slices.Sorted(maps.Keys(dropped)) {
		got.Notes = append(got.Notes, text.Count(dropped[why], "finding")+" "+why)
	}
	got.Notes = append(got.Notes, p.settingsNotes(name)...)
	if p.files.changed != nil && slices.Contains(fileChecks, name) && !got.notApplicable {
		got.Notes = append(got.Notes, "limited to "+text.Count(len(p.files.changed), "file")+" changed since "+p.Since)
	}
}

// settingsNotes says what forge.toml keeps a check from looking at.
func (p policy) settingsNotes(name task.CheckName) (notes []string) {
	if len(p.Verify.Exclude) > 0 && slices.Contains(fileChecks, name) {
		notes = append(notes, "excluded in forge.toml: "+text.Some(p.Verify.Exclude))
	}
	for _, rule := range rules.All {
		if rule.Check == name && p.Verify.Rules[rule.ID] == off {
			notes = append(notes, rule.ID+" is turned off in forge.toml")
		}
	}
	return notes
}

// judge settles a finding's severity, or returns why it is dropped.
func (p policy) judge(name task.CheckName, finding *task.Finding, lines []string, accepted map[string]int) (dropped string) {
	own, above := lineAt(lines, finding.Line), lineAt(lines, finding.Line-1)
	finding.Fingerprint = fingerprint(name, *finding, own)
	level := p.Verify.Rules[ruleKey(finding.Rule)]
	isSuppressed, lacksReason := suppresses(finding.Rule, own, above)
	switch {
	case !p.files.isChanged(finding.File) && slices.Contains(fileChecks, name) && finding.Rule != "unresolved-import":
		return "in files that have not changed"
	case level == off, p.files.isExcluded(finding.File, false):
		return "turned off in forge.toml"
	case !p.IsNew && (isSuppressed || name == task.Secrets && strings.Contains(own, "gitleaks:allow")):
		return "suppressed by a comment"
	case accepted[finding.Fingerprint] > 0:
		accepted[finding.Fingerprint]--
		return "accepted in the baseline"
	case p.inherited[inheritanceKey(*finding)] > 0:
		p.inherited[inheritanceKey(*finding)]--
		return "that the code had before this change"
	case lacksReason:
		finding.Message += " (the forge:ignore comment needs a reason)"
	}
	if level != "" {
		finding.Severity = task.Severity(level)
	}
	finding.Blocking = finding.Severity == task.SeverityError && p.Verify.Profile != Lite || finding.Severity == task.SeverityWarning && p.Verify.Profile == Strict
	return ""
}

func lineAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[number-1])
}

// fingerprint names a finding by the text of its line and its subject, and not by its number.
func fingerprint(name task.CheckName, finding task.Finding, line string) string {
	if name == task.Browser && finding.Rule != "overflow" { // many of these have no line of their own
		line = finding.Message
	}
	sum := sha256.Sum256([]byte(strings.Join([]string{string(name), finding.Rule, finding.File, strings.Join(strings.Fields(line+finding.Subject), "")}, "\x00")))
	return hex.EncodeToString(sum[:8])
}
