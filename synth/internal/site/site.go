// Package site renders a static site: HTML, CSS and JavaScript that need no build and ask nothing of another site.
package site

import (
	"embed"
	"errors"
	"html"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

//go:embed all:templates
var tree embed.FS

var inputTypes = map[string]string{"Email": "email", "Phone": "tel", "Date": "date", "Time": "time", "Guests": "number"}

var autocomplete = map[string]string{
	"Name": "name", "First name": "given-name", "Last name": "family-name", "Email": "email", "Phone": "tel", "Company": "organization",
	"Address": "street-address", "Postcode": "postal-code",
}

var templates = render.NewTemplates(tree, "templates", template.FuncMap{
	"h": func(text string) string { return escaped(shown(text)) }, "exact": escaped,
	"query": url.QueryEscape, "lower": strings.ToLower, "input": func(label string) string { return inputTypes[label] },
	"points": func(text string) []string { return render.Present(strings.Split(text, ", ")...) },
	"in":     func(word, words string) bool { return slices.Contains(strings.Fields(words), word) },
	"own":    ownCase, "mod": func(a, b int) int { return a % b },
	"pattern":  func(motif string) bool { return slices.Contains(patterns, motif) },
	"complete": func(label string) string { return autocomplete[label] },
	"dial":     strings.NewReplacer(" ", "", "(", "", ")", "").Replace,
})

// escaped is a text for HTML. Braces are escaped too, so that no template engine takes a page for its own.
func escaped(text string) string { return strings.ReplaceAll(html.EscapeString(text), "{", "&#123;") }

// ownCase returns the attribute that starts the caller's text with a capital, unless it begins like "iPhone".
func ownCase(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return render.When(first == strings.ToLower(first), ` class="own"`)
}

// Render makes the project of a site.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	if bp.Site == nil {
		return nil, errors.New("the blueprint has no site")
	} else if err := bp.Site.Validate(); err != nil {
		return nil, err
	}
	v := newView(bp.Site)
	pages := map[string]any{}
	front := page{view: v, File: home}
	for _, p := range v.Parts {
		if p.OwnPage {
			pages[p.File] = page{v, p.File, []*part{p}}
		} else {
			front.Shown = append(front.Shown, p)
		}
	}
	pages[home] = front
	proof := newProof(v, len(pages))
	files, err := templates.RenderEach(func(name string) map[string]any {
		switch name {
		case home:
			return pages
		case "forge.toml":
			return map[string]any{name: proof}
		}
		return map[string]any{name: v}
	})
	return &render.Project{Files: files, Evidence: proof.evidence}, err
}
