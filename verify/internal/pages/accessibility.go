package pages

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
)

// Barriers returns what keeps the page from people who use a screen reader.
func (p *Page) Barriers() (findings []task.Finding) {
	if p.IsDocument {
		if root := p.first("html"); root == nil || strings.TrimSpace(root.Attributes["lang"]) == "" && !root.has("th:lang") {
			findings = append(findings, task.Fault("no-language", p.Path, root.lineOr1(), `the page does not name its language, as in <html lang="en">`))
		}
		hasTitle := slices.ContainsFunc(p.Elements, func(e *Element) bool { return e.is("title") && e.hasText && !e.within("svg") })
		if !hasTitle && !p.IsTemplate { // a template may include one
			findings = append(findings, task.Fault("no-title", p.Path, p.first("head").lineOr1(), "the page has no title"))
		}
	}
	labelled := map[string]bool{}
	for _, e := range p.Elements {
		if e.is("label") && e.Attributes["for"] != "" {
			labelled[e.Attributes["for"]] = true
		}
	}
	for _, e := range p.Elements {
		kind := strings.ToLower(e.Attributes["type"])
		isImage := e.is("img") || e.is("input") && kind == "image"
		isField := e.is("select", "textarea") || e.is("input") && !slices.Contains([]string{"hidden", "submit", "reset", "button", "image"}, kind)
		switch {
		case !isImage && !isField && !e.is("button") || e.isNamed() || e.isHidden():
		case isImage && !e.has("alt") && !e.has(":alt") && !e.has("[alt]"):
			findings = append(findings, task.Fault("no-alt", p.Path, e.Line, e.short()+` has no alt text; give alt="" to a decoration`))
		case isField && !labelled[e.Attributes["id"]] && !e.within("label"):
			findings = append(findings, task.Fault("no-label", p.Path, e.Line, e.short()+" has no label"))
		case e.is("button") && !e.hasText:
			findings = append(findings, task.Warning("no-button-name", p.Path, e.Line, e.short()+" has no text and no aria-label"))
		}
	}
	return findings
}

func (e *Element) isNamed() bool {
	return strings.TrimSpace(e.Attributes["aria-label"]+e.Attributes["aria-labelledby"]+e.Attributes["title"]) != ""
}

func (e *Element) isHidden() bool {
	return e.Attributes["role"] == "presentation" || e.Attributes["role"] == "none" || e.nearest(func(outer *Element) bool {
		return outer.has("hidden") || outer.Attributes["aria-hidden"] == "true" ||
			strings.Contains(strings.ReplaceAll(outer.Attributes["style"], " ", ""), "display:none")
	}) != nil
}

func (e *Element) lineOr1() int {
	if e == nil {
		return 1
	}
	return e.Line
}

// short names an element the same way in a page's source and in its rendered form.
func (e *Element) short() string {
	for _, name := range []string{"id", "name", "src", "class", "type"} {
		if value := e.Attributes[name]; value != "" {
			return fmt.Sprintf("<%s %s=%.60q>", e.Name, name, value)
		}
	}
	return "<" + e.Name + ">"
}
