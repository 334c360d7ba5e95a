package pages

import (
	"fmt"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
)

// Faults returns what is wrong with the page's tags, its outline, and its own scripts and styles.
func (p *Page) Faults() (findings []task.Finding) {
	if p.IsTemplate {
		return nil
	}
	findings = slices.Compact(slices.Clone(p.faults))
	ids := map[string]int{}
	for _, e := range p.Elements {
		if id := e.Attributes["id"]; ids[id] > 0 && !e.within("template") {
			findings = append(findings, task.Fault("duplicate-id", p.Path, e.Line, fmt.Sprintf("the id %q is taken by line %d", id, ids[id])))
		} else if id != "" && !e.within("template") {
			ids[id] = e.Line
		}
		if fault, rule := e.codeFault(); fault != nil {
			findings = append(findings, task.Fault(rule, p.Path, e.CodeLine+fault.Line-1, fault.Message))
		}
	}
	if p.IsDocument {
		return append(findings, p.outlineFaults()...)
	}
	for i := range findings { // a header may open what a footer closes
		if findings[i].Rule == "malformed-html" {
			findings[i].Severity = task.SeverityWarning
		}
	}
	return findings
}

func (e *Element) codeFault() (*syntax.Fault, string) {
	switch {
	case e.Code == "":
	case e.is("style"):
		return syntax.ValidateCSS(e.Code), "invalid-css"
	case slices.Contains([]string{"", "module", "text/javascript"}, e.Attributes["type"]):
		return syntax.Validate("inline.js", []byte(e.Code)), "syntax-error"
	}
	return nil, ""
}

func (p *Page) outlineFaults() (findings []task.Finding) {
	if !p.hasDoctype {
		findings = append(findings, task.Fault("no-doctype", p.Path, 1, "the page does not start with <!doctype html>, so browsers render it in quirks mode"))
	}
	body := p.first("body")
	hasMain := slices.ContainsFunc(p.Elements, func(e *Element) bool { return e.is("main") || e.Attributes["role"] == "main" })
	switch {
	case body == nil || !body.hasText: // a script fills it
	case !hasMain && p.first("h1", "h2", "h3", "header", "nav", "footer", "article", "section") == nil:
		findings = append(findings, task.Fault("not-semantic", p.Path, body.Line, "the page has no heading and no landmark such as <main>"))
	case !hasMain:
		findings = append(findings, task.Warning("no-main", p.Path, body.Line, "the page's content is not in a <main>"))
	case p.first("h1") == nil:
		findings = append(findings, task.Warning("no-h1", p.Path, body.Line, "the page has no <h1>"))
	}
	return findings
}
