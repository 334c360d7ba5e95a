package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// view is a site with its samples filled in.
type view struct {
	blueprint.Site
	Brand, Lede, Eyebrow, Style string
	Motifs                      []string
	Light, Dark                 map[string]color
	Parts                       []*part
	// Money is how the cart writes a sum.
	Money blueprint.SiteAmount
}

// part is a section as it is shown.
type part struct {
	blueprint.SiteSection
	ID, File, Heading, Prose string
	Entries                  []entry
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
	Mark        string
	StartsGroup bool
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
	v := &view{Site: *site, Brand: cmp.Or(site.Name, words.get("name")), Style: cmp.Or(site.Look, style[0]), Motifs: style[3:]}
	v.Lede = cmp.Or(site.Tagline, site.Summary, words.get("tagline"))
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
		p := &part{SiteSection: section, ID: strings.ReplaceAll(id, "_", "-"), File: home, Heading: words.get("heading " + section.Kind), InCart: site.Cart && section.Sells(), Site: v}
		if section.OwnPage {
			p.File = p.ID + ".html"
		}
		if p.Prose = section.Text; section.Text == "" && (section.Kind == "about" || section.Kind == "text") {
			p.Prose, p.IsSample = words.get("prose"), true
		} else if section.Kind != "about" && section.Kind != "text" {
			p.fill(words.items(section))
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
func (p *part) fill(samples []blueprint.SiteItem) {
	p.IsSample = len(p.Items) == 0 && len(samples) > 0
	count := cmp.Or(p.Count, len(p.Items), len(samples))
	for i := range max(count, len(p.Items)) {
		e := entry{ID: fmt.Sprintf("%s-%d", p.ID, i+1), Number: i + 1, Motif: p.Site.Motifs[i%len(p.Site.Motifs)]}
		isOwn := i < len(p.Items) && p.Items[i].Name != ""
		if i < len(p.Items) {
			e.SiteItem = p.Items[i]
		} else if i < len(samples) {
			e.SiteItem = samples[i]
		}
		e.Name = cmp.Or(e.Name, fmt.Sprint("Entry ", i+1))
		if !isOwn && !p.IsSample {
			e.Mark = "Sample"
		} else if isOwn && p.InCart && e.Price == "" {
			e.Mark = "Sample price"
		}
		if !isOwn && e.Price != "" || p.InCart && e.Price == "" {
			amount, _ := blueprint.SiteItem{Price: cmp.Or(e.Price, "20")}.Amount()
			e.Price = p.Site.sum(amount.Cents)
		}
		if isOwn && p.Kind == "faq" && e.Detail == "" {
			e.Detail, e.Mark = "Write the answer here.", "Needs an answer"
		}
		amount, _ := e.Amount()
		e.Cents, e.StartsGroup = amount.Cents, i == 0 || e.Group != p.Entries[i-1].Group
		p.Entries = append(p.Entries, e)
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

// Target is the part that the hero's button leads to: the form for the caller's own label, or else what is on offer.
func (v *view) Target() *part {
	i := slices.IndexFunc(v.Parts, func(p *part) bool { return len(p.Fields) > 0 && v.Action != "" })
	if i < 0 {
		i = slices.IndexFunc(v.Parts, func(p *part) bool { return len(p.Entries) > 0 })
	}
	if len(v.Parts) == 0 {
		return nil
	}
	return v.Parts[max(i, 0)]
}

// Last is the final part, to which calls to action lead.
func (v *view) Last() *part { return v.Parts[len(v.Parts)-1] }

// HasForm reports whether any page has a form.
func (v *view) HasForm() bool {
	return v.Cart || slices.ContainsFunc(v.Parts, func(p *part) bool { return len(p.Fields) > 0 })
}

// Checkout is the cart's form.
func (v *view) Checkout() *part {
	return &part{SiteSection: blueprint.SiteSection{Kind: "checkout", Title: "Order", Fields: []string{"Name", "Email"}}, ID: "checkout", Site: v}
}

// Submit is the text of a form's button.
func (p *part) Submit() string {
	return cmp.Or(map[string]string{"contact": "Send message", "checkout": "Send order request"}[p.Kind], map[string]string{"Newsletter": "Subscribe", "Waitlist": "Join the waitlist"}[p.Title], "Send: "+p.Title)
}

// shown is a text as a page has it: on one line, with no control characters.
func shown(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }), " ")
}
