package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// view is a site with its samples filled in.
type view struct {
	blueprint.Site
	Brand, Lede, Eyebrow, Style string
	Motifs                      []string
	Light, Dark                 map[string]color
	Parts                       []*part
	// LeadsWithTagline puts the tagline where the hero has the name, as a product's page does.
	LeadsWithTagline bool
	// Money is how the cart writes a sum.
	Money blueprint.SiteAmount
}

// part is a section as it is shown.
type part struct {
	blueprint.SiteSection
	ID, File, Heading, Prose string
	// Intro is the line under the heading, and Invitation the text of a button that leads here.
	Intro, Invitation string
	Entries           []entry
	// IsSample says that nothing in it is the caller's.
	IsSample, InCart bool
	Site             *view
}

type entry struct {
	blueprint.SiteItem
	ID, Motif string
	Number    int
	Cents     int64
	// Mark names what in it is a sample, where the section is not one as a whole.
	Mark                    string
	StartsGroup, IsFeatured bool
}

// page is the data of one HTML file.
type page struct {
	*view
	File  string
	Shown []*part
}

const home = "index.html"

var papers = map[string]string{"warm": "#fcf7ef", "editorial": "#faf8f5", "studio": "#f8f7f4"}

func newView(site *blueprint.Site) *view {
	words := wording(site.Trade)
	style := strings.Fields(words.get("style"))
	v := &view{Site: *site, Brand: cmp.Or(site.Name, words.get("name")), Style: cmp.Or(site.Look, style[0]), Motifs: heroMotifs(site.Subject, style[3:])}
	v.Lede = cmp.Or(site.Tagline, site.Summary, words.get("tagline"))
	if v.LeadsWithTagline = site.Tagline != "" && (site.Name == "" || v.Style == "product"); v.LeadsWithTagline {
		v.Lede = site.Summary
	}
	v.Eyebrow = strings.Join(slices.DeleteFunc([]string{site.Subject, site.Place, site.Date}, func(s string) bool { return s == "" }), " · ")
	colors := append(slices.Clone(site.Colors), style[1+min(1, len(site.Colors)):3]...)
	paper, accent, second := parseColor(cmp.Or(papers[v.Style], "#fcfcfd")), parseColor(colors[0]), parseColor(colors[1])
	if len(site.Colors) == 1 {
		second = accent.mix(white, 0.4)
	}
	v.Light, v.Dark = palette(paper, accent, second, false), palette(paper, accent, second, true)
	v.Money = money(site)
	taken := map[string]bool{"index": true, "main": true, "top": true, "cart": true, "nav": true, "checkout": true}
	for _, section := range site.Sections {
		id := blueprint.Distinct(cmp.Or(blueprint.Snake(section.Title), "section"), func(id string) bool { return taken[id] })
		taken[id] = true
		p := &part{SiteSection: section, ID: strings.ReplaceAll(id, "_", "-"), File: home, InCart: site.Cart && section.Sells(), Site: v}
		title := strings.ToLower(section.Title)
		p.Heading, p.Intro = words.get("heading "+title, "heading "+section.Kind), words.get("intro "+title, "intro "+section.Kind)
		p.Invitation = cmp.Or(words.get("button "+title), section.Title)
		if section.Kind == "text" || slices.ContainsFunc(v.Parts, func(other *part) bool { return other.Heading == p.Heading }) {
			p.Heading = section.Title
		}
		if section.OwnPage {
			p.File = p.ID + ".html"
		}
		if p.Prose = section.Text; section.Text == "" && (section.Kind == "about" || section.Kind == "text") {
			p.Prose, p.IsSample = words.get("prose "+section.Kind), true
		} else if section.Kind != "about" && section.Kind != "text" {
			p.fill(words.items(section), words.get("another "+section.Kind, "another"))
		}
		v.Parts = append(v.Parts, p)
	}
	return v
}

// money takes the way of writing sums from the caller's prices, the cart's first.
func money(site *blueprint.Site) blueprint.SiteAmount {
	found, isGiven := blueprint.SiteAmount{Before: cmp.Or(site.Currency, "$")}, false
	for _, section := range site.Sections {
		for _, item := range section.Items {
			if amount, ok := item.Amount(); ok && amount.Cents > 0 && (section.Sells() || !site.Cart) {
				if amount.Before+amount.After != "" || !isGiven && site.Currency == "" {
					found.Before, found.After = amount.Before, amount.After
				}
				found.Mark, isGiven = cmp.Or(found.Mark, amount.Mark), true
			}
		}
	}
	return found
}

// sum writes an amount as js/cart.js does.
func (v *view) sum(cents int64) string {
	digits := fmt.Sprint(cents / 100)
	if v.Money.Mark != "" {
		digits += fmt.Sprintf("%s%02d", v.Money.Mark, cents%100)
	}
	return v.Money.Before + digits + v.Money.After
}

// fill lists the caller's items, and as many samples as the count asks for.
func (p *part) fill(samples []blueprint.SiteItem, another string) {
	p.IsSample = len(p.Items) == 0 && len(samples) > 0
	count := cmp.Or(p.Count, len(p.Items), len(samples))
	for i := range max(count, len(p.Items)) {
		e := entry{ID: fmt.Sprintf("%s-%d", p.ID, i+1), Number: i + 1}
		isOwn := i < len(p.Items) && p.Items[i].Name != ""
		switch {
		case isOwn:
			e.SiteItem = p.Items[i]
		case i < len(p.Items):
			e.SiteItem = sampleItem(another)
			e.Group = p.Items[i].Group
		case i < len(samples) && (len(p.Items) == 0 || !slices.ContainsFunc(p.Items, func(own blueprint.SiteItem) bool { return strings.EqualFold(own.Name, samples[i].Name) })):
			e.SiteItem = samples[i]
		default:
			e.SiteItem = sampleItem(another)
		}
		e.Name = cmp.Or(render.When(!isOwn, strings.ReplaceAll(e.Name, "#", fmt.Sprint(i+1))), e.Name)
		e.Motif = p.motif(e.Name, i)
		e.IsFeatured = strings.EqualFold(p.Featured, e.Name) || p.Featured == blueprint.SiteMiddle && i == (max(count, len(p.Items))-1)/2
		p.standIn(&e, isOwn)
		amount, _ := e.Amount()
		e.Cents, e.StartsGroup = amount.Cents, i == 0 || e.Group != p.Entries[i-1].Group
		p.Entries = append(p.Entries, e)
	}
}

// standIn gives an entry the price or the answer that it cannot do without, and marks what is not the caller's.
func (p *part) standIn(e *entry, isOwn bool) {
	switch {
	case !isOwn && !p.IsSample:
		e.Mark = "Sample"
	case isOwn && p.InCart && e.Price == "":
		e.Mark = "Sample price"
	case isOwn && p.Kind == "faq" && e.Detail == "":
		e.Detail, e.Mark = "Write the answer here.", "Needs an answer"
	}
	if !isOwn && e.Price != "" || p.InCart && e.Price == "" {
		amount, _ := blueprint.SiteItem{Price: cmp.Or(e.Price, "20")}.Amount()
		e.Price = p.Site.sum(amount.Cents)
	}
}

// Href leads to a part from this page.
func (p page) Href(to *part) string {
	if to.File == p.File {
		return "#" + to.ID
	} else if to.OwnPage {
		return to.File
	}
	return home + "#" + to.ID
}

// Target is the part that the hero's button leads to: the one that the caller's own label names, or the form, or else what is on offer.
func (v *view) Target() *part {
	if len(v.Parts) == 0 {
		return nil
	}
	for _, p := range v.Parts {
		if strings.Contains(strings.ToLower(v.Action), strings.ToLower(p.Title)) { // "See the menu"
			return p
		}
	}
	i := slices.IndexFunc(v.Parts, func(p *part) bool { return len(p.Entries) > 0 })
	if i < 0 || v.Action != "" {
		return v.Next()
	}
	return v.Parts[i]
}

// Next is the part to which calls to action lead: where a visitor can write, or else the last that is no such call.
func (v *view) Next() *part {
	for _, kind := range []string{"request", "contact", "newsletter"} {
		if i := slices.IndexFunc(v.Parts, func(p *part) bool { return p.Kind == kind }); i >= 0 {
			return v.Parts[i]
		}
	}
	for _, p := range slices.Backward(v.Parts) {
		if p.Kind != "cta" {
			return p
		}
	}
	return v.Parts[0]
}

// Href leads from this part's page to another part.
func (p *part) Href(to *part) string { return page{File: p.File}.Href(to) }

// Columns is how many tiles make a row on a wide screen, so that the last row is not a lone one.
func (p *part) Columns() int {
	switch n := len(p.Entries); {
	case n == 4 && p.Kind == "projects", n <= 2:
		return 2
	case n%4 == 0 && n%3 != 0, n == 7:
		return 4
	}
	return 3
}

// Groups returns a menu's entries under their headings.
func (p *part) Groups() (groups [][]entry) {
	for _, e := range p.Entries {
		if len(groups) == 0 || e.StartsGroup {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
	}
	return groups
}

// IsCrowded reports whether the navigation is too long for the bar, even on a wide screen.
func (v *view) IsCrowded() bool {
	const lettersInBar, lettersBetween = 125, 4
	letters := 2 * utf8.RuneCountInString(v.Brand)
	for _, p := range v.Parts {
		letters += utf8.RuneCountInString(p.Title) + lettersBetween
	}
	return letters > lettersInBar
}

// HasForm reports whether any page has a form.
func (v *view) HasForm() bool {
	return v.Cart || slices.ContainsFunc(v.Parts, func(p *part) bool { return len(p.Fields) > 0 })
}

// Checkout is the cart's form.
func (v *view) Checkout() *part {
	return &part{SiteSection: blueprint.SiteSection{Kind: "checkout", Title: "Order", Fields: []string{"Name", "Email"}}, ID: "checkout", Site: v}
}

// Requires reports whether the form cannot be sent without the field.
func (p *part) Requires(label string) bool {
	return slices.Contains([]string{"Name", "First name", "Email", "Attending"}, label) || label == "Message" && p.Kind == "contact"
}

// Submit is the text of a form's button.
func (p *part) Submit() string {
	return wording(p.Site.Trade).get("submit "+strings.ToLower(p.Title), "submit "+p.Kind)
}

// shown is a text as a page has it: on one line, with no control characters.
func shown(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }), " ")
}
