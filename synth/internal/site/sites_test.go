package site

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

func rendered(t testing.TB, site *blueprint.Site) *render.Project {
	project, err := Render(&blueprint.Blueprint{Kind: blueprint.KindSite, Site: site})
	require.NoError(t, err)
	return project
}

// trades returns every trade that has wording of its own.
func trades() []string {
	found := map[string]bool{}
	for key := range wordings() {
		found[strings.Fields(key)[0]] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// needsOf returns all that a site should be able to show.
func needsOf(site *blueprint.Site) []blueprint.Need {
	needs := []blueprint.Need{{Kind: blueprint.NeedSite}, {Kind: blueprint.NeedSiteResponsive}, {Kind: blueprint.NeedReadme}}
	need := func(kind blueprint.NeedKind, names ...string) {
		for _, name := range render.Present(names...) {
			needs = append(needs, blueprint.Need{Kind: kind, Name: name})
		}
	}
	need(blueprint.NeedSiteText, site.Name, site.Email, site.Phone, site.Address)
	need(blueprint.NeedSiteTheme, site.Theme)
	need(blueprint.NeedSiteLacks, site.Without...)
	need(blueprint.NeedSitePart, render.When(site.Cart, "cart"))
	for _, section := range site.Sections {
		need(blueprint.NeedSitePart, section.Title)
		need(blueprint.NeedSiteText, section.Fields...)
		for _, item := range section.Items {
			need(blueprint.NeedSiteText, item.Name, item.Price)
		}
	}
	return needs
}

func shop() *blueprint.Site {
	return &blueprint.Site{Name: "Wick", Trade: "craft", Cart: true, Sections: []blueprint.SiteSection{
		{Kind: "catalogue", Title: "Shop", Items: []blueprint.SiteItem{{Name: "Taper", Price: "4,50 €"}, {Name: "Pillar", Price: "12 €"}}},
		{Kind: "gallery", Title: "Gallery"},
		{Kind: "contact", Title: "Contact", Fields: []string{"Name", "Email", "Message"}},
	}}
}

// hostile would end or open something in HTML, an attribute, JavaScript, CSS, TOML, Markdown or a template.
const hostile = "Søren's <script>alert(1)</script> \"><img src=x onerror=alert(1)> */ `${x}` {{.}} \\ [a](b) &amp;"

// hostileSite has every kind of section, and that text in every place that takes one.
func hostileSite(text string) *blueprint.Site {
	site := &blueprint.Site{
		Name: text, Tagline: text, Subject: text, Summary: text, Place: text, Date: text, Action: text, Address: text, Cart: true,
		Email: "o'hara@example.com", Phone: "+1 (555) 010-0199", Links: []blueprint.SiteLink{{Name: text, URL: "https://example.com/?a=1&b=2"}},
	}
	for i, kind := range strings.Fields("about features menu catalogue projects schedule gallery pricing testimonials text faq hours location cta contact") {
		section := blueprint.SiteSection{Kind: kind, Title: fmt.Sprint(i, " ", text), Text: text, OwnPage: kind == "faq"}
		if kind == "contact" {
			section.Fields = []string{"Name", "Email", text}
		} else if !slices.Contains(unlisted, kind) {
			section.Items = []blueprint.SiteItem{{Name: fmt.Sprint(i, " ", text), Detail: text}}
		}
		if kind == "menu" || kind == "pricing" {
			section.Items[0].Price, section.Items[0].Period = "$5", text
		}
		if kind == "menu" || kind == "schedule" {
			section.Items[0].Group = text
		}
		site.Sections = append(site.Sections, section)
	}
	return site
}

// unlisted are the kinds of section that have no items.
var unlisted = strings.Fields("about text location cta request newsletter contact")

func random(seed uint64) *blueprint.Site {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	text := func() string {
		return pick("Bloom", "寿司 さくら", "مخبز النور", "O'Neill & <Sons>", "iPhone repair", "Donaudampfschifffahrtsgesellschaftskapitän", "a rather long name that goes on for a while")
	}
	maybe := func(text string) string { return pick("", text) }
	site := &blueprint.Site{
		Name: maybe(text()), Tagline: maybe(text()), Subject: maybe(text()), Place: maybe(text()), Address: maybe("12 Quay Street, Cork"),
		Trade: pick(trades()...), Look: maybe(pick(blueprint.SiteLooks...)), Theme: pick("", "light", "dark"), Email: maybe("hi@example.com"),
		Phone: maybe("021 555 0199"), Colors: render.Present(maybe(fmt.Sprintf("#%06x", r.IntN(1<<24)))),
		Without: render.Present(pick("", maybe(pick(blueprint.SiteFrame...)))), Links: []blueprint.SiteLink{{Name: "GitHub", URL: maybe("https://example.com/me")}}[:r.IntN(2)],
	}
	price := pick("$%d", "£%d.50", "%d,20 €", "¥%d00")
	for _, k := range r.Perm(len(blueprint.SiteKinds))[:r.IntN(11)] {
		kind := blueprint.SiteKinds[k]
		section := blueprint.SiteSection{Kind: kind, Title: pick(kind, fmt.Sprint(text(), " ", k)), OwnPage: r.IntN(6) == 0}
		switch {
		case kind == "request" || kind == "newsletter" || kind == "contact" && r.IntN(3) > 0:
			section.Fields = append([]string{"Email"}, render.Present(maybe("Name"), maybe("Date"), maybe("Attending"), maybe("Message"))...)
		case !slices.Contains(unlisted, kind):
			section.Count = r.IntN(2) * r.IntN(9)
			for i := range r.IntN(2) * r.IntN(6) {
				section.Items = append(section.Items, blueprint.SiteItem{Name: fmt.Sprint(text(), " ", k, i), Detail: maybe(text())})
				if section.Sells() || kind == "pricing" {
					section.Items[i].Price = maybe(fmt.Sprintf(price, 1+r.IntN(90)))
				}
			}
		}
		site.Cart = site.Cart || section.Sells() && r.IntN(3) > 0
		site.Sections = append(site.Sections, section)
	}
	return site
}
