package sitegoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// usual returns the sections, as "kind:Title", that such a site has when none are named.
func (m *memory) usual() []string {
	for _, key := range [][]string{{m.genre, "only"}, {m.site.Trade}, {m.genre}, {"site"}} {
		if sections, found := lexicon().Lookup("usual", key...); found {
			return strings.Split(sections, ", ")
		}
	}
	return nil
}

func (m *memory) hasKind(kinds ...string) bool {
	return slices.ContainsFunc(m.site.Sections, func(s blueprint.SiteSection) bool { return slices.Contains(kinds, s.Kind) })
}

// complete chooses what the caller left open, and takes out what was refused.
func (m *memory) complete() {
	site := &m.site
	if site.Trade == "" {
		site.Trade, _ = lexicon().Lookup("trade of genre", m.genre)
	}
	if lexicon().Is("vague", strings.ToLower(site.Subject)) || site.Subject == "" {
		if site.Subject = ""; site.Trade == "" && m.genre == "promo" && m.hasKind("features") {
			site.Trade = "saas"
		}
	}
	if m.genre == "teaser" && site.Date == "" {
		site.Date = "Coming soon"
	}
	if site.Cart = site.Cart && !slices.Contains(m.refused, "cart"); site.Cart && !m.hasKind("menu", "catalogue") {
		m.imply(m.stock("sell"))
	}
	m.addContact()
	added := m.addUsual()
	site.Sections = slices.DeleteFunc(site.Sections, func(s blueprint.SiteSection) bool { return slices.Contains(m.refused, s.Title) })
	slices.SortStableFunc(site.Sections, func(a, b blueprint.SiteSection) int {
		floor := slices.Index(blueprint.SiteKinds, "faq") // up to here, the caller's order holds
		if added || len(m.implied) > 0 {
			floor = 0
		}
		return cmp.Compare(max(floor, slices.Index(blueprint.SiteKinds, a.Kind)), max(floor, slices.Index(blueprint.SiteKinds, b.Kind)))
	})
	for i := range site.Sections {
		section := &site.Sections[i]
		section.OwnPage = m.pages != 1 && (section.OwnPage || m.pages == several && !slices.Contains(m.implied, section.Title) && section.Kind != "cta" || m.pages > 1 && i >= len(site.Sections)-m.pages+1)
		if section.Kind == "contact" && slices.Contains(m.refused, "form") {
			section.Fields = nil
		}
	}
	site.Cart = site.Cart && m.hasKind("menu", "catalogue")
	site.Sections = append([]blueprint.SiteSection{}, site.Sections...)
}

// addContact gives the caller's details a place, and the hero's button somewhere to lead.
func (m *memory) addContact() {
	site := &m.site
	if site.Email+site.Phone != "" && !m.hasKind("contact") || site.Address != "" && !m.hasKind("contact", "location") {
		if section := m.imply("contact:Contact"); site.Email != "" && !m.hasKind("request") {
			section.Fields = usualFields(section)
		}
	}
	if site.Action != "" && !m.hasKind("contact", "request", "newsletter") && !holds("action", strings.Fields(strings.ToLower(site.Action))) {
		section := m.imply("contact:Contact")
		section.Fields = usualFields(section)
	}
}

// addUsual fills a site of which fewer than two sections were named, or fewer than its pages need.
func (m *memory) addUsual() bool {
	isSparse := len(m.site.Sections)-len(m.implied) < 2 && !m.hasNothingImplied
	candidates := m.usual()
	if m.pages > 1 {
		candidates = append(candidates, "gallery:Gallery", "faq:FAQ", "team:Team", "testimonials:Testimonials")
	}
	var added []string
	for i, value := range candidates {
		kind, title, _ := strings.Cut(value, ":")
		isWanted := isSparse && i < len(m.usual()) || len(m.site.Sections) < m.pages-1
		hasOffer := slices.Contains(pricedKinds, kind) && kind != "pricing" && m.hasKind(pricedKinds...) && m.pages < 2
		if !isWanted || hasOffer || m.hasKind(kind) || m.site.Section(title) != nil || slices.Contains(m.refused, title) {
			continue
		}
		if section := m.open(value); takesForm(kind) {
			section.Fields = usualFields(section)
		}
		added = append(added, title)
	}
	if len(added) > 0 {
		m.note("Sections that are usual for such a site were added: " + strings.Join(added, ", ") + ".")
	}
	return len(added) > 0
}

// cartFault says why a cart could not add up the site's prices, or nothing.
func cartFault(site blueprint.Site) string {
	currency := ""
	for _, section := range site.Sections {
		for _, item := range section.Items {
			if !site.Cart || !section.Sells() || item.Price == "" {
				continue
			}
			amount, isNumber := item.Amount()
			if sign := strings.TrimSpace(amount.Before + amount.After); !isNumber || sign != "" && !settle(&currency, sign) {
				return "a cart needs one price for each item, all in one currency"
			}
		}
	}
	return ""
}

// assume says what stands in for that which the caller did not give.
func (m *memory) assume() {
	site := &m.site
	var sampled []string
	hasForm := site.Cart
	for _, section := range site.Sections {
		hasForm = hasForm || len(section.Fields) > 0
		if len(section.Items) < max(1, section.Count) && section.Text == "" && !slices.Contains([]string{"contact", "request", "newsletter", "location"}, section.Kind) {
			sampled = append(sampled, section.Title)
		}
	}
	for _, choice := range []struct {
		applies bool
		text    string
	}{
		{true, "The site is static: HTML, CSS and JavaScript with no server. Drawings stand in for photos."},
		{site.Name == "", "No name was given, so the site has a sample one."},
		{site.Subject != "" && site.Trade == "", "The site presents \"" + site.Subject + "\" with neutral wording."},
		{len(sampled) > 0, "These sections hold sample content, marked as such on the page: " + strings.Join(sampled, ", ") + "."},
		{len(site.Colors) > 0, "The colour that was named is the accent, made darker or lighter wherever text needs the contrast."},
		{site.Theme == "", "The theme, light or dark, follows the visitor's system."},
		{site.Cart, "The cart's checkout sends an order request. It takes no payment."},
		{slices.ContainsFunc(site.Links, func(l blueprint.SiteLink) bool { return l.URL == "" }), "Social links with no address are marked slots."},
		{hasForm && site.Endpoint != "", "Forms post to " + site.Endpoint + ". That was not tried, since the checks have no network."},
		{hasForm && site.Endpoint == "" && site.Email != "", "Forms open the visitor's email program with a message to " + site.Email + "."},
		{hasForm && site.Endpoint+site.Email == "", "Forms have nowhere to send to yet, and say so. Set an endpoint or an email address in js/config.js."},
	} {
		if choice.applies {
			m.note(choice.text)
		}
	}
}
