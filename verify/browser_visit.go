package verify

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/verify/internal/browser"
	"forge/verify/internal/pages"
)

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// visit renders a page on each screen, and returns it as it was on the last.
func (t *tour) visit(s stop) (rendered *pages.Page, _ error) {
	t.seen++
	judge := t.judgeOf(s)
	for _, screen := range browser.Screens {
		visit, err := t.browser.Visit(s.site, s.address, screen)
		if err != nil {
			return nil, err
		}
		rendered = pages.Read(s.file, visit.HTML)
		if t.add(judge(visit, rendered)...); visit.HTML == "" {
			break
		}
		if err := t.keep(visit, fmt.Sprintf("%02d", t.seen), s.file, screen); err != nil {
			return nil, err
		}
	}
	return rendered, nil
}

// judgeOf returns what turns a visit to the stop, and the page as it was left, into findings.
func (t *tour) judgeOf(s stop) func(browser.Visit, *pages.Page) []task.Finding {
	source, _ := t.files.Folder.Text(s.file)
	written := pages.Read(s.file, source).Barriers()
	return func(visit browser.Visit, rendered *pages.Page) (findings []task.Finding) {
		for _, problem := range visit.Problems {
			findings = append(findings, t.place(problem, s, source))
		}
		for _, address := range visit.Outside {
			findings = append(findings, t.outside(address, s.file, source))
		}
		for _, barrier := range rendered.Barriers() {
			barrier.Line = 1
			if i := slices.IndexFunc(written, func(f task.Finding) bool { return f.Message == barrier.Message }); i >= 0 {
				barrier = written[i]
			}
			findings = append(findings, barrier)
		}
		return findings
	}
}

func (t *tour) add(findings ...task.Finding) {
	for _, finding := range findings {
		if !slices.Contains(t.got.Findings, finding) {
			t.got.Findings = append(t.got.Findings, finding)
		}
	}
}

// keep saves a visit's screenshot, if there is one and the caller wants it.
func (t *tour) keep(visit browser.Visit, number, subject string, screen browser.Screen) error {
	if t.options.Artifacts == "" || len(visit.Screenshot) == 0 {
		return nil
	}
	name := fmt.Sprintf("screenshots/%s-%.80s-%s.png", number, strings.Trim(unsafeInName.ReplaceAllString(subject, "-"), "-."), screen.Name)
	if err := cmp.Or(os.MkdirAll(string(t.options.Artifacts), 0o755), t.options.Artifacts.Write(name, visit.Screenshot)); err != nil {
		return err
	}
	t.got.artifacts = append(t.got.artifacts, name)
	return nil
}

// place puts a problem at its line of a script, or else at the line of the page that holds its clue.
func (t *tour) place(problem browser.Problem, s stop, source string) task.Finding {
	finding := task.Fault(problem.Rule, s.file, text.LineAt(source, strings.Index(source, problem.Clue)), problem.Message)
	if address, isOwn := strings.CutPrefix(problem.URL, browser.Origin); isOwn {
		if address == s.address {
			finding.Line = min(problem.Line, text.LineAt(source, len(source)))
		} else if script := pages.Resolve(s.file, resolveAddress("/", address), func(name string) bool { return t.files.has[name] }); script != "" {
			finding.File, finding.Line = script, problem.Line
		}
	}
	return finding
}

// outside is the finding for a request to another site. Only a new project must do without them.
func (t *tour) outside(address, file, source string) task.Finding {
	bare, _, _ := strings.Cut(address, "?")
	finding := task.Fault("outside-request", file, text.LineAt(source, strings.Index(source, bare[strings.Index(bare, "/")+1:])),
		fmt.Sprintf("%.200s was not loaded, since the browser has no network", bare))
	if !t.options.IsNew {
		finding.Severity = task.SeverityWarning
	}
	return finding
}
