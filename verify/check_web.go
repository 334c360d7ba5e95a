package verify

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/verify/internal/pages"
	"forge/workspaces"
)

func isPage(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}

func isStyleSheet(name string) bool { return strings.EqualFold(path.Ext(name), ".css") }

func (r *Run) webFiles(wanted func(string) bool) []workspaces.File {
	return r.files.judged(func(name string) bool { return wanted(name) && !r.isForeign(name) && !syntax.IsTest(name) })
}

func (r *Run) pageFiles() []workspaces.File { return r.webFiles(isPage) }

// readPages returns the project's pages, in order.
func (r *Run) readPages(ctx context.Context, left *omissions) []*pages.Page {
	files := r.pageFiles()
	read := make([]*pages.Page, len(files))
	r.files.eachText(ctx, files, left, func(i int, source []byte) {
		read[i] = pages.Read(files[i].Path, string(source))
	})
	return slices.DeleteFunc(read, func(page *pages.Page) bool { return page == nil })
}

var webCheck = check{name: task.Web, run: func(ctx context.Context, r *Run) (got result, _ error) {
	var left omissions
	site := site{files: r.files, pages: map[string]*pages.Page{}}
	read, sheets := r.readPages(ctx, &left), r.webFiles(isStyleSheet)
	if len(read)+len(sheets) == 0 {
		got.summary, got.notApplicable, got.Notes = "no pages", true, left.notes()
		return got, nil
	}
	site.isServed = slices.ContainsFunc(r.scan().sources, func(s scanned) bool { return s.Serves && !s.IsTest })
	for _, page := range read {
		site.pages[page.Path] = page
	}
	for _, page := range read {
		got.Findings = slices.Concat(got.Findings, page.Faults(), page.Barriers())
		if page.IsTemplate {
			left.add("templates, whose tags and links were not checked", page.Path)
		} else {
			got.Findings = append(got.Findings, site.brokenLinks(page.Path, page.Links())...)
		}
	}
	found := make([][]task.Finding, len(sheets))
	r.files.eachText(ctx, sheets, &left, func(i int, source []byte) {
		found[i] = site.brokenLinks(sheets[i].Path, pages.StyleLinks(string(source), 1))
		if fault := syntax.ValidateCSS(string(source)); fault != nil {
			found[i] = append(found[i], task.Fault("invalid-css", sheets[i].Path, fault.Line, fault.Message))
		}
	})
	got.Findings, got.Notes = append(got.Findings, slices.Concat(found...)...), left.notes()
	got.summary = text.Count(len(read), "page") + " and " + text.Count(len(sheets), "style sheet") + " read"
	return got, nil
}}

// site is a project's pages, as their links see them.
type site struct {
	files *selection
	pages map[string]*pages.Page
	// isServed says that the project has a server, which may answer for paths that are no files.
	isServed bool
}

func (s site) brokenLinks(from string, links []pages.Link) (findings []task.Finding) {
	for _, link := range links {
		target := from
		if link.Path != "" {
			target = pages.Resolve(from, link.Path, func(name string) bool { return s.files.has[name] })
		}
		switch page := s.pages[target]; {
		case target == "" && s.mayAnswer(from, link):
		case target == "" && link.IsAsset:
			findings = append(findings, task.Fault("missing-asset", from, link.Line, fmt.Sprintf("the project has no %.200s", link.Path)))
		case target == "":
			findings = append(findings, task.Fault("broken-link", from, link.Line, fmt.Sprintf("the project has no %.200s", link.Path)))
		case page != nil && !link.IsAsset && !page.HasAnchor(link.Fragment):
			findings = append(findings, task.Fault("broken-link", from, link.Line, fmt.Sprintf("nothing in %s has the id %.100q", target, link.Fragment)))
		}
	}
	return findings
}

// mayAnswer reports whether a link to no file may still work: a server has routes and mounts folders where it likes,
// and a build makes files.
func (s site) mayAnswer(from string, link pages.Link) bool {
	target := path.Join(path.Dir(from), link.Path)
	if inFolder(target, builtFolders) && !inFolder(from, builtFolders) || s.files.isIgnored(target, false) || strings.ContainsAny(link.Path, "%~@") {
		return true
	}
	if !link.IsAsset && (path.Ext(link.Path) == "" || link.Path == "/openapi.json") {
		return s.isServed
	}
	return s.isServed && slices.ContainsFunc(s.files.Files, func(file workspaces.File) bool { return path.Base(file.Path) == path.Base(link.Path) })
}
