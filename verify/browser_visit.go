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
	source, _ := t.files.Folder.Text(s.file)
	written := pages.Read(s.file, source).Barriers()
	add := func(finding task.Finding) {
		if !slices.Contains(t.got.Findings, finding) {
			t.got.Findings = append(t.got.Findings, finding)
		}
	}
	for _, screen := range browser.Screens {
		visit, err := t.browser.Visit(s.site, s.address, screen)
		if err != nil {
			return nil, err
		}
		for _, problem := range visit.Problems {
			add(t.place(problem, s, source))
		}
		for _, address := range visit.Outside {
			add(t.outside(address, s.file, source))
		}
		if rendered = pages.Read(s.file, visit.HTML); visit.HTML == "" {
			break
		}
		for _, barrier := range rendered.Barriers() {
			barrier.Line = 1
			if i := slices.IndexFunc(written, func(f task.Finding) bool { return f.Message == barrier.Message }); i >= 0 {
				barrier = written[i]
			}
			add(barrier)
		}
		if t.options.Artifacts != "" {
			name := fmt.Sprintf("screenshots/%02d-%.80s-%s.png", t.seen, strings.Trim(unsafeInName.ReplaceAllString(s.file, "-"), "-."), screen.Name)
			if err := cmp.Or(os.MkdirAll(string(t.options.Artifacts), 0o755), t.options.Artifacts.Write(name, visit.Screenshot)); err != nil {
				return nil, err
			}
			t.got.artifacts = append(t.got.artifacts, name)
		}
	}
	return rendered, nil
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
