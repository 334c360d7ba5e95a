package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/verify/internal/browser"
	"forge/verify/internal/pages"
	"forge/verify/internal/probe"
	"forge/workspaces"
)

const maxPages = 20

var browserCheck = check{name: task.Browser, runsCode: true, run: func(ctx context.Context, r *Run) (got result, err error) {
	t := &tour{Run: r, got: &got}
	if t.pages = r.readPages(ctx, &t.left); len(t.pages) == 0 {
		return result{summary: "no pages", notApplicable: true}, nil
	}
	program, err := browser.Find(r.battery.Chromium)
	if err != nil {
		return got, err
	}
	if t.work, err = r.readyCopy(task.Browser); err != nil {
		return got, err
	}
	entries, blocked, err := r.entries(t.work)
	if got.Findings = blocked.Findings; err != nil || len(got.Findings) > 0 {
		return got, err
	}
	dir := string(r.scratch.Sub("chromium"))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return got, err
	}
	if t.browser, err = browser.Start(ctx, r.battery.Sandbox, program, dir); err != nil {
		return got, err
	}
	err = t.withSite(ctx, entries)
	if limit := t.browser.Close(); limit != "" {
		got.Findings, err = append(got.Findings, task.Fault("limit", t.pages[0].Path, 1, "Chromium reached the sandbox's limit on "+limit)), nil
	}
	got.Notes, got.notApplicable = append(got.Notes, t.left.notes()...), t.seen == 0
	got.summary = text.Count(t.seen, "page") + " rendered at desktop and phone widths"
	return got, err
}}

// tour is the browser check at work.
type tour struct {
	*Run
	got     *result
	pages   []*pages.Page
	work    workspaces.Folder
	browser *browser.Browser
	left    omissions
	seen    int
}

// stop is a page to visit.
type stop struct {
	site browser.Site
	// address is its path on the site, and file the project's file that answers for it.
	address, file string
}

// withSite visits the pages, with the project's service running if it has one.
func (t *tour) withSite(ctx context.Context, entries []toolchain.Entry) error {
	i := slices.IndexFunc(entries, func(entry toolchain.Entry) bool { return entry.Kind == toolchain.Service })
	if i < 0 {
		return t.visitAll(t.staticStops(nil), nil)
	}
	var visitErr error
	_, err := t.withService(ctx, entries[i], func(target probe.Target) {
		var service browser.Site
		if probe.Await(ctx, target) == nil {
			service = proxy(target)
		} else {
			t.got.Notes = append(t.got.Notes, "the service did not start, so the pages were rendered without it")
		}
		if service != nil && servesPage(ctx, service, "/") {
			visitErr = t.visitAll([]stop{t.served(service, "/")}, func(address string) (stop, bool) {
				return t.served(service, address), servesPage(ctx, service, address)
			})
			t.got.Notes = append(t.got.Notes, "the pages are those that the service links to from /")
		} else {
			visitErr = t.visitAll(t.staticStops(service), nil)
		}
	})
	return errors.Join(err, visitErr)
}

// served returns a page of the service's, which is put down to the file that has its name.
func (t *tour) served(service browser.Site, address string) stop {
	name := strings.TrimSuffix(path.Base(strings.TrimSuffix("/index"+address, "/")), ".html") + ".html"
	i := max(0, slices.IndexFunc(t.pages, func(page *pages.Page) bool { return path.Base(page.Path) == name }))
	return stop{service, address, t.pages[i].Path}
}

// staticStops returns the pages that are files, or what a front end's build made of them.
func (t *tour) staticStops(service browser.Site) (stops []stop) {
	for _, page := range t.pages {
		switch built := t.builtFrom(page.Path); {
		case built != "":
			stops = append(stops, stop{files(t.work, built, service), "/" + strings.TrimSuffix(path.Base(built), "index.html"), page.Path})
		case page.IsTemplate || !page.IsDocument:
			t.left.add("templates or fragments, and not rendered", page.Path)
		default:
			stops = append(stops, stop{files(t.work, page.Path, service), "/" + escapePath(page.Path), page.Path})
		}
	}
	return stops
}

func (t *tour) builtFrom(page string) string {
	for _, top := range []string{path.Dir(page), path.Dir(path.Dir(page))} { // the page may be in public or src
		for _, output := range []string{"dist", "build", "out"} {
			built := path.Join(top, output, path.Base(page))
			if t.files.has[path.Join(top, "package.json")] && built != page && t.work.Has(built) {
				return built
			}
		}
	}
	return ""
}

// visitAll visits the stops, and those of their links that follow accepts.
func (t *tour) visitAll(stops []stop, follow func(address string) (stop, bool)) error {
	known := map[string]bool{"/": true}
	for i := 0; i < len(stops); i++ {
		if i >= maxPages {
			t.left.add(fmt.Sprintf("past the first %d pages, and not rendered", maxPages), stops[i].address)
			continue
		}
		rendered, err := t.visit(stops[i])
		if err != nil {
			return err
		}
		for _, link := range rendered.Links() {
			address := resolveAddress(stops[i].address, link.Path)
			if follow == nil || link.IsAsset || known[address] || len(known) > 2*maxPages {
				continue
			}
			known[address] = true
			if next, isPage := follow(address); isPage {
				stops = append(stops, next)
			}
		}
	}
	return nil
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// visit renders a page on each screen, and returns it as it was on the last.
func (t *tour) visit(s stop) (rendered *pages.Page, _ error) {
	t.seen++
	source, _ := t.files.Folder.Text(s.file)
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
		written := pages.Read(s.file, source).Barriers()
		for _, barrier := range rendered.Barriers() {
			if barrier.Line = 1; slices.ContainsFunc(written, sameAs(barrier)) {
				barrier = written[slices.IndexFunc(written, sameAs(barrier))]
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

func sameAs(finding task.Finding) func(task.Finding) bool {
	return func(other task.Finding) bool { return other.Message == finding.Message }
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
