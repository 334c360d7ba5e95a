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

var templates = render.NewTemplates(tree, "templates", template.FuncMap{
	// Braces are escaped too, so that no template engine takes a page for its own.
	"h":     func(text string) string { return strings.ReplaceAll(html.EscapeString(shown(text)), "{", "&#123;") },
	"query": url.QueryEscape, "lower": strings.ToLower, "input": func(label string) string { return inputTypes[label] },
	"points":   func(text string) []string { return render.Present(strings.Split(text, ", ")...) },
	"in":       func(word, words string) bool { return slices.Contains(strings.Fields(words), word) },
	"required": isRequired,
	"dial":     strings.NewReplacer(" ", "", "(", "", ")", "").Replace,
})

func isRequired(label string) bool { return label == "Name" || label == "Email" || label == "Message" }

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
