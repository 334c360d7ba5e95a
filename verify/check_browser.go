package verify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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

const (
	maxPages = 20
	// apiViewer is where a service shows its OpenAPI document, in a page that is its framework's work.
	apiViewer = "/docs"
)

var browserCheck = check{name: task.Browser, runsCode: true, run: func(ctx context.Context, r *Run) (got result, err error) {
	t := &tour{Run: r, got: &got}
	t.pages = r.readPages(ctx, &t.left)
	for _, file := range r.webFiles(templateName.MatchString) {
		t.pages = append(t.pages, &pages.Page{Path: file.Path, IsTemplate: true})
	}
	if len(t.pages) == 0 {
		if t.refuseJourneys(); len(got.Findings) > 0 {
			return got, nil
		}
		return result{summary: "no pages", notApplicable: true}, nil
	}
	if t.work, err = r.readyCopy(task.Browser); err != nil {
		return got, err
	}
	entries, blocked, err := r.entries(t.work)
	if got.Findings = blocked.Findings; err != nil || len(got.Findings) > 0 {
		return got, err
	}
	all, err := t.work.List()
	if err != nil {
		return got, err
	}
	for _, file := range all {
		if isPage(file.Path) && (!r.files.has[file.Path] || inFolder(file.Path, builtFolders)) {
			t.made = append(t.made, file.Path)
		}
	}
	err = t.withSite(ctx, entries)
	for _, file := range t.unplaced {
		t.left.add("templates or fragments, and not rendered by themselves", file)
	}
	if t.browser != nil {
		if limit := t.browser.Close(); limit != "" {
			got.Findings, err = append(got.Findings, task.Fault("limit", t.pages[0].Path, 1, "Chromium reached the sandbox's limit on "+limit)), nil
		}
	}
	got.Notes, got.notApplicable = append(got.Notes, t.left.notes()...), t.seen == 0
	got.summary = text.Count(t.seen, "page") + " rendered at desktop and phone widths"
	if made := len(got.evidence); made > 0 {
		got.summary += "; " + text.Count(made, "journey") + " made"
	}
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
	// made are the pages that the build left. Unplaced are the templates and fragments that no visit was put down to.
	made, unplaced []string
}

// stop is a page to visit.
type stop struct {
	site browser.Site
	// address is its path on the site, and file the project's file that answers for it.
	address, file string
	isServed      bool
}

// withSite visits the pages, with the project's service running if it has one.
func (t *tour) withSite(ctx context.Context, entries []toolchain.Entry) error {
	i := slices.IndexFunc(entries, func(entry toolchain.Entry) bool { return entry.Kind == toolchain.Service })
	if i < 0 {
		return t.visitAll(ctx, t.stops(ctx, nil), nil)
	}
	var visitErr error
	_, err := t.withService(ctx, entries[i], func(target probe.Target) {
		var service browser.Site
		if probe.Await(ctx, target) == nil {
			service = proxy(target)
		} else {
			t.got.Notes = append(t.got.Notes, "the service did not start, so the pages were rendered without it")
		}
		visitErr = t.visitAll(ctx, t.stops(ctx, service), service)
	})
	return errors.Join(err, visitErr)
}

// stops returns the pages that a service, which may be nil, answers its routes with, and then those that are files.
func (t *tour) stops(ctx context.Context, service browser.Site) (stops []stop) {
	serves := func(address string) bool {
		if service == nil || t.options.IsNew && address == apiViewer || slices.ContainsFunc(stops, func(s stop) bool { return s.address == address }) || look(ctx, service, address) != aPage {
			return false
		}
		stops = append(stops, t.served(service, address))
		return true
	}
	serves("/")
	for _, route := range t.routes() {
		if route.Method == http.MethodGet && !strings.Contains(route.Path, "{") {
			serves(route.Path)
		}
	}
	for _, page := range t.pages {
		built := t.builtFrom(page.Path)
		switch {
		case slices.ContainsFunc(stops, func(s stop) bool { return s.file == page.Path && (built == "" || s.address != apiViewer) }):
		case built != "":
			stops = append(stops, stop{files(t.work, built, true, service), "/" + strings.TrimSuffix(path.Base(built), "index.html"), page.Path, false})
		case page.IsTemplate || !page.IsDocument || service != nil && inFolder(page.Path, templateFolders):
			t.unplaced = append(t.unplaced, page.Path)
		case !serves("/"+escapePath(path.Base(page.Path))) && !serves("/"+escapePath(page.Path)):
			stops = append(stops, stop{files(t.work, page.Path, false, service), "/" + escapePath(page.Path), page.Path, false})
		}
	}
	return stops
}

var templateFolders = text.Words(`templates views`)

// served returns a page of the service's, which is put down to the file that has its name.
func (t *tour) served(service browser.Site, address string) stop {
	stem, _, _ := strings.Cut(path.Base("/index"+address), ".")
	i := max(0, slices.IndexFunc(t.pages, func(page *pages.Page) bool { return strings.HasPrefix(path.Base(page.Path), stem+".") }))
	return stop{service, address, t.pages[i].Path, true}
}

// builtFrom returns what a front end's build made of a page, or "".
func (t *tour) builtFrom(page string) string {
	for _, top := range []string{path.Dir(page), path.Dir(path.Dir(page))} { // the page may be in public or src
		for _, made := range t.made {
			isBeside := top == "." || strings.HasPrefix(made, top+"/")
			if isBeside && path.Base(made) == path.Base(page) && t.files.has[path.Join(top, "package.json")] {
				return made
			}
		}
	}
	return ""
}

// visitAll visits the stops, and the pages that those of the service link to. Then it makes the journeys.
func (t *tour) visitAll(ctx context.Context, stops []stop, service browser.Site) error {
	if len(stops) == 0 {
		t.refuseJourneys()
		return nil
	}
	program, err := browser.Find(t.battery.Chromium)
	if err != nil {
		return err
	}
	if t.browser, err = browser.Start(ctx, t.battery.Sandbox, program, string(t.scratch.Sub("chromium"))); err != nil {
		return err
	}
	known := map[string]bool{apiViewer: t.options.IsNew}
	for _, s := range stops {
		known[s.address] = true
	}
	for i := 0; i < len(stops); i++ {
		if i >= maxPages {
			t.left.add(fmt.Sprintf("past the first %d pages, and not rendered", maxPages), stops[i].address)
			continue
		}
		rendered, err := t.visit(stops[i])
		if err != nil {
			return err
		}
		t.unplaced = slices.DeleteFunc(t.unplaced, func(file string) bool { return file == stops[i].file })
		for _, link := range rendered.Links() {
			address := resolveAddress(stops[i].address, link.Path)
			if !stops[i].isServed || link.IsAsset || known[address] || len(known) > 5*maxPages {
				continue
			}
			known[address] = true
			switch look(ctx, service, address) {
			case aPage:
				stops = append(stops, t.served(service, address))
			case nothing:
				t.brokenLink(stops[i], link.Path)
			}
		}
	}
	return t.travelAll(stops)
}

// brokenLink reports a link that the service has no answer for, unless a script may follow it in the page.
func (t *tour) brokenLink(from stop, link string) {
	source, _ := t.files.Folder.Text(from.file)
	if at := strings.Index(source, link); at >= 0 {
		t.got.Findings = append(t.got.Findings, task.Fault("broken-link", from.file, text.LineAt(source, at), fmt.Sprintf("the service answers %.200s with 404", link)))
	}
}
