package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// The journeys. There are only two, since each costs a tab.
const (
	onDesktop = "read the site and use its forms"
	onPhone   = "find the way on a phone"
)

// proof is the journeys over a site, and what they look at.
type proof struct {
	*view
	Journeys map[string][]string
	pages    int
	seen     []string
}

func newProof(v *view, pages int) *proof {
	p := &proof{view: v, pages: pages, Journeys: map[string][]string{}}
	p.step(onDesktop, "open", "/")
	p.see(v.Brand, v.Email, v.Phone, v.Address)
	if v.Has("hero") {
		p.see(v.Eyebrow, v.Tagline, v.Lede, v.Summary, render.When(len(v.Parts) > 0, v.Action))
	}
	for _, link := range v.Links {
		p.see(link.Name)
	}
	at, hasSent := home, false
	for _, part := range v.Parts {
		if part.File != at {
			at, hasSent = part.File, false
			p.step(onDesktop, "open", "/"+at)
		}
		p.see(slices.Concat([]string{part.Heading, part.Text, part.Badge}, part.Fields, part.Slots)...)
		for i, e := range part.Entries {
			if i == 0 || i < len(part.Items) {
				p.see(e.Name, e.Price, e.Group, render.When(part.Kind != "faq" && part.Kind != "pricing", e.Detail))
			}
		}
		if !hasSent && slices.ContainsFunc(part.Fields, part.Requires) { // labels repeat, so only a page's first form can be filled
			p.submit(part)
		}
		hasSent = hasSent || len(part.Fields) > 0
	}
	p.shop()
	p.step(onPhone, "open", "/")
	if v.Has("toggle") { // the button is named for the theme that the styles resolved to
		themes := map[bool][]string{true: {"light", "dark"}, false: {"dark", "light"}}[v.Theme == "dark"]
		for _, theme := range []string{themes[0], themes[1], themes[0]} {
			p.step(onPhone, "click", "Switch to "+theme+" theme")
		}
	}
	if v.Has("navigation") && len(v.Parts) > 0 {
		p.step(onPhone, "click", "Site navigation")
		p.step(onPhone, "click", v.Parts[0].Title)
		p.step(onPhone, "see", v.Parts[0].Heading)
	}
	return p
}

func (p *proof) step(journey, action, target string, with ...string) {
	keys := []string{action + " = " + render.JSON(shown(target))}
	for _, text := range with {
		keys = append(keys, cmp.Or(render.When(action == "choose", "option"), "with")+" = "+render.JSON(text))
	}
	p.Journeys[journey] = append(p.Journeys[journey], strings.Join(keys, ", "))
}

func (p *proof) see(texts ...string) {
	for _, text := range texts {
		if text = shown(text); text != "" {
			p.seen = append(p.seen, strings.ToLower(text))
			p.step(onDesktop, "see", text)
		}
	}
}

// submit sends a form empty. Then it sends it filled, unless that would post to an endpoint.
func (p *proof) submit(form *part) {
	p.step(onDesktop, "click", form.Submit())
	p.step(onDesktop, "see", "Please fill in this field.")
	if p.Endpoint != "" {
		return
	}
	for _, label := range form.Fields {
		if label == "Attending" {
			p.step(onDesktop, "choose", label, "Yes")
		} else if form.Requires(label) {
			p.step(onDesktop, "fill", label, cmp.Or(render.When(label == "Email", "visitor@example.com"), "A visitor"))
		}
	}
	p.step(onDesktop, "click", form.Submit())
	p.step(onDesktop, "see", cmp.Or(render.When(p.Email != "", "Nothing is sent until"), "Nothing was sent"))
}

func (p *proof) shop() {
	i := slices.IndexFunc(p.Parts, func(part *part) bool { return part.InCart })
	if i < 0 {
		return
	}
	first := p.Parts[i].Entries[0]
	p.step(onDesktop, "open", "/"+p.Parts[i].File)
	p.step(onDesktop, "click", "Add to cart: "+first.Name)
	p.step(onDesktop, "click", "Cart 1")
	p.step(onDesktop, "click", "One more: "+first.Name)
	p.step(onDesktop, "see", "Total "+p.sum(2*first.Cents))
	p.submit(p.Checkout())
}

func (p *proof) has(name string) bool {
	if slices.Contains(blueprint.SiteFrame, name) {
		return p.Has(name)
	}
	contact := p.Section("Contact")
	if name == "featured" {
		return slices.ContainsFunc(p.Parts, func(part *part) bool {
			return slices.ContainsFunc(part.Entries, func(e entry) bool { return e.IsFeatured })
		})
	}
	return name == "cart" && p.Cart || name == "links" && len(p.Links) > 0 || name == "form" && contact != nil && len(contact.Fields) > 0 || p.Section(name) != nil
}

func (p *proof) evidence(need blueprint.Need) ([]task.Evidence, error) {
	desktop, phone, rendered := task.JourneyMade(onDesktop), task.JourneyMade(onPhone), task.CheckPassed(task.Browser)
	var holds bool
	evidence := []task.Evidence{desktop}
	switch need.Kind {
	case blueprint.NeedSite, blueprint.NeedSiteStyle:
		holds, evidence = true, []task.Evidence{task.CheckPassed(task.Web), rendered}
	case blueprint.NeedReadme:
		holds, evidence = true, []task.Evidence{task.FileExists("README.md")}
	case blueprint.NeedSitePart:
		if holds = p.has(need.Name); need.Name == "toggle" || need.Name == "navigation" {
			evidence = []task.Evidence{phone}
		}
	case blueprint.NeedSiteLacks:
		holds = !p.has(need.Name)
	case blueprint.NeedSiteText:
		holds = slices.ContainsFunc(p.seen, func(text string) bool { return strings.Contains(text, strings.ToLower(shown(need.Name))) })
	case blueprint.NeedSiteForm:
		holds = p.HasForm()
	case blueprint.NeedSiteTheme:
		holds, evidence = p.Theme == need.Name, []task.Evidence{phone}
	case blueprint.NeedSiteResponsive:
		holds, evidence = true, []task.Evidence{phone, rendered}
	case blueprint.NeedSitePages:
		holds = need.Name == fmt.Sprint(p.pages) || need.Name == "" && p.pages > 1
	}
	if !holds {
		return nil, fmt.Errorf("the site, as the rest of the goal shapes it, does not meet this (%s %q)", render.Words(string(need.Kind)), need.Name)
	}
	return evidence, nil
}
