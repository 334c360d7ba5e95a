package sitegoal_test

import (
	"fmt"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// describe writes a reading's facts on one line and its sections on the next, and then each unmet clause after "! ".
func describe(r blueprint.Reading) string {
	if r.Blueprint == nil {
		return "nothing"
	}
	site := r.Blueprint.Site
	facts := []string{"site"}
	for _, fact := range [][2]string{
		{"trade", site.Trade}, {"name", site.Name}, {"subject", site.Subject}, {"place", site.Place}, {"date", site.Date},
		{"tagline", site.Tagline}, {"summary", site.Summary}, {"action", site.Action}, {"look", site.Look}, {"font", site.Font}, {"theme", site.Theme},
		{"colors", strings.Join(site.Colors, " ")}, {"without", strings.Join(site.Without, " ")}, {"currency", site.Currency},
		{"email", site.Email}, {"phone", site.Phone}, {"address", site.Address}, {"endpoint", site.Endpoint},
	} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+"="+fact[1])
		}
	}
	for _, link := range site.Links {
		facts = append(facts, strings.TrimSpace(link.Name+" "+link.URL))
	}
	var sections []string
	for _, section := range site.Sections {
		sections = append(sections, outline(section))
	}
	lines := render.Present(strings.Join(facts, "; "), strings.Join(render.Present(append(sections, render.When(site.Cart, "cart"))...), ", "))
	for _, claim := range r.Claims {
		if claim.Unmet != "" {
			lines = append(lines, "! "+claim.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func outline(section blueprint.SiteSection) string {
	parts := render.Present(section.Text)
	for _, item := range section.Items {
		parts = append(parts, strings.Join(render.Present(item.Group, item.Name, item.Price, item.Period, item.Detail), "|"))
	}
	parts = append(parts, section.Slots...)
	parts = append(parts, render.Present(render.When(section.Featured != "", "*"+section.Featured))...)
	if fields := strings.Join(section.Fields, " "); fields == "Name Email Message" {
		parts = append(parts, "form")
	} else if fields != "" {
		parts = append(parts, fields)
	}
	return render.When(section.OwnPage, "/") + section.Title + render.When(section.Count > 0, fmt.Sprint("×", section.Count)) +
		render.When(len(parts) > 0, "("+strings.Join(parts, "; ")+")")
}
