package verify

import (
	"context"
	"errors"
	"fmt"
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
	t.pages = r.readPages(ctx, &t.left)
	for _, file := range r.webFiles(templateName.MatchString) {
		t.pages = append(t.pages, &pages.Page{Path: file.Path, IsTemplate: true})
	}
	if len(t.pages) == 0 {
		return result{summary: "no pages", notApplicable: true}, nil
	}
	if t.work, err = r.readyCopy(task.Browser); err != nil {
		return got, err
	}
	entries, blocked, err := r.entries(t.work)
	if got.Findings = blocked.Findings; err != nil || len(got.Findings) > 0 {
		return got, err
	}
	err = t.withSite(ctx, entries)
	if t.browser != nil {
		if limit := t.browser.Close(); limit != "" {
			got.Findings, err = append(got.Findings, task.Fault("limit", t.pages[0].Path, 1, "Chromium reached the sandbox's limit on "+limit)), nil
		}
	}
	got.Notes, got.notApplicable = append(got.Notes, t.left.notes()...), t.seen == 0
	got.summary = text.Count(t.seen, "page") + " rendered at desktop and phone widths"
	return got, err
}}

// templateName matches the files that a service makes pages from, besides HTML.
var templateName = regexp.MustCompile(`\.(ejs|hbs|handlebars|pug|njk|gohtml|templ|html\.(j2|jinja2?|tmpl))$|(^|/)(app/page|pages/index)\.[jt]sx?$`)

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
		return t.visitAll(ctx, t.staticStops(nil), nil)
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
			visitErr = t.visitAll(ctx, []stop{t.served(service, "/")}, func(address string) (stop, bool) {
				return t.served(service, address), servesPage(ctx, service, address)
			})
			t.got.Notes = append(t.got.Notes, "the pages are those that the service links to from /")
		} else {
			visitErr = t.visitAll(ctx, t.staticStops(service), nil)
		}
	})
	return errors.Join(err, visitErr)
}

// served returns a page of the service's, which is put down to the file that has its name.
func (t *tour) served(service browser.Site, address string) stop {
	stem, _, _ := strings.Cut(path.Base("/index"+address), ".")
	i := max(0, slices.IndexFunc(t.pages, func(page *pages.Page) bool { return strings.HasPrefix(path.Base(page.Path), stem+".") }))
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
func (t *tour) visitAll(ctx context.Context, stops []stop, follow func(address string) (stop, bool)) error {
	if len(stops) == 0 {
		return nil
	}
	program, err := browser.Find(t.battery.Chromium)
	if err != nil {
		return err
	}
	if t.browser, err = browser.Start(ctx, t.battery.Sandbox, program, string(t.scratch.Sub("chromium"))); err != nil {
		return err
	}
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
