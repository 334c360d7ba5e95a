package pages

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/text"
)

// Link is a reference to something on the same site.
type Link struct {
	// Path is relative to the file or starts with "/". It is empty for a place in the same page.
	Path, Fragment string
	Line           int
	// IsAsset tells what the page loads from where it leads.
	IsAsset bool
}

func newLink(reference string, line int, isAsset bool) (Link, bool) {
	reference = strings.TrimSpace(reference)
	parsed, err := url.Parse(reference)
	if err != nil || reference == "" || parsed.Scheme != "" || parsed.Host != "" || strings.ContainsAny(reference, "{<$") {
		return Link{}, false
	}
	return Link{Path: parsed.Path, Fragment: parsed.Fragment, Line: line, IsAsset: isAsset}, true
}

// Links returns the page's references to its own site. A page with a <base> has none that can be followed.
func (p *Page) Links() (links []Link) {
	if base := p.first("base"); base != nil && base.has("href") {
		return nil
	}
	add := func(reference string, line int, isAsset bool) {
		if link, ok := newLink(reference, line, isAsset); ok {
			links = append(links, link)
		}
	}
	for _, e := range p.Elements {
		if relation := e.Attributes["rel"]; e.is("a", "area", "link", "use") && relation != "canonical" {
			add(e.Attributes["href"], e.Line, e.is("link") && relation != "alternate" || e.is("use"))
		}
		add(e.Attributes["src"], e.Line, true)
		add(e.Attributes["poster"], e.Line, true)
		if sources := e.Attributes["srcset"]; !strings.Contains(sources, ":") {
			for candidate := range strings.SplitSeq(sources, ",") {
				address, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
				add(address, e.Line, true)
			}
		}
		links = append(links, StyleLinks(e.Attributes["style"], e.Line)...)
		if e.is("style") {
			links = append(links, StyleLinks(e.Code, e.CodeLine)...)
		}
	}
	return links
}

var styleLink = regexp.MustCompile(`(?is)/\*.*?\*/|\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)|@import\s+["']([^"']+\.css)["']`)

// StyleLinks returns the files that a style sheet loads. It starts on the given line.
func StyleLinks(css string, line int) (links []Link) {
	for _, at := range styleLink.FindAllStringSubmatchIndex(css, -1) {
		reference := string(styleLink.ExpandString(nil, "$1$2$3$4", css, at))
		if link, ok := newLink(reference, 0, true); ok && link.Path != "" {
			link.Line, link.Fragment = line+text.LineAt(css, at[0])-1, ""
			links = append(links, link)
		}
	}
	return links
}

// HasAnchor reports whether a fragment leads somewhere in the page. One that a script may handle counts.
func (p *Page) HasAnchor(fragment string) bool {
	if fragment == "" || strings.EqualFold(fragment, "top") || strings.ContainsAny(fragment, "/!=") || p.IsTemplate || !p.IsDocument {
		return true
	}
	body := p.first("body")
	return body != nil && !body.hasText || slices.ContainsFunc(p.Elements, func(e *Element) bool {
		return e.Attributes["id"] == fragment || e.is("a") && e.Attributes["name"] == fragment
	})
}

// Resolve returns the file that a link's path leads to from a file, or "". Where the site's root is, is not known, so
// a path from the root is tried in each folder above the file, and in the public folder of each.
func Resolve(from, target string, exists func(string) bool) string {
	bases := []string{path.Dir(from)}
	if strings.HasPrefix(target, "/") {
		bases = nil
		for dir := from; dir != "."; {
			dir = path.Dir(dir)
			bases = append(bases, dir, path.Join(dir, "public"))
		}
	}
	for _, base := range bases {
		name := path.Join(base, target)
		for _, candidate := range []string{name, path.Join(name, "index.html"), name + ".html"} {
			if exists(candidate) {
				return candidate
			}
		}
	}
	return ""
}
