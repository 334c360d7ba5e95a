package blueprint

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Site is a static site. Its texts are the caller's own: where one is empty, the site shows a marked sample or nothing.
type Site struct {
	Name    string `json:"name,omitempty"`
	Tagline string `json:"tagline,omitempty"`
	// Subject is what the site is for, as in "coffee shop", and Summary what that does, as in "sells candles".
	Subject string `json:"subject,omitempty"`
	Summary string `json:"summary,omitempty"`
	Place   string `json:"place,omitempty"`
	Date    string `json:"date,omitempty"`
	// Action is the text of the hero's main button.
	Action string `json:"action,omitempty"`
	// Trade selects the sample wording, and the look and colour where none is named. An unknown one gets neutral ones.
	Trade string `json:"trade,omitempty"`
	Look  string `json:"look,omitempty"` // one of SiteLooks
	// Font is that of headings: "serif", "sans" or "mono". Without one, the look decides.
	Font string `json:"font,omitempty"`
	// Colors are "#rrggbb": the accent, and then a second one for the art.
	Colors []string `json:"colors,omitempty"`
	// Theme is "light" or "dark", or empty to follow the visitor's system.
	Theme string `json:"theme,omitempty"`
	// Without lists those of SiteFrame that are left out.
	Without  []string      `json:"without,omitempty"`
	Sections []SiteSection `json:"sections"`
	// Cart sells the items of the menu and catalogue sections.
	Cart bool `json:"cart,omitempty"`
	// Currency is the sign of sample prices, where no price is given.
	Currency string `json:"currency,omitempty"`
	Email    string `json:"email,omitempty"`
	Phone    string `json:"phone,omitempty"`
	Address  string `json:"address,omitempty"`
	// Endpoint is the URL to which forms post. Without one they write to Email.
	Endpoint string     `json:"endpoint,omitempty"`
	Links    []SiteLink `json:"links,omitempty"`
}

// SiteSection is one band of a page.
type SiteSection struct {
	Kind string `json:"kind"` // one of SiteKinds
	// Title is unique in the site, whatever its case.
	Title string     `json:"title"`
	Text  string     `json:"text,omitempty"`
	Items []SiteItem `json:"items,omitempty"`
	// Count is how many items to show, if the caller said so. Samples make up the difference.
	Count int `json:"count,omitempty"`
	// Fields are the labels of a form's fields. A contact section with none has no form.
	Fields  []string `json:"fields,omitempty"`
	OwnPage bool     `json:"own_page,omitempty"`
	// Slots name what each item has a marked place for, as in "Link".
	Slots []string `json:"slots,omitempty"`
	// Featured is the name of the tier that stands out, or SiteMiddle.
	Featured string `json:"featured,omitempty"`
	// Badge labels that tier, as in "Most popular".
	Badge string `json:"badge,omitempty"`
}

// SiteItem is a dish, a product, a tier, a question, a person, or a row of opening hours.
type SiteItem struct {
	// Name is empty in a menu's group whose dishes were not given.
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Price and Period are as written: "from $9" and "/month".
	Price  string `json:"price,omitempty"`
	Period string `json:"period,omitempty"`
	// Group is the heading in a menu, or the time in a schedule.
	Group string `json:"group,omitempty"`
}

// SiteLink leads to a profile elsewhere. One with no URL is a marked slot.
type SiteLink struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// What a site is made of.
var (
	// SiteKinds are in the order that suits a page.
	SiteKinds = strings.Fields(`about features services steps menu catalogue projects skills timeline schedule stats gallery
		team pricing testimonials logos text faq hours location request cta newsletter contact`)
	SiteLooks = strings.Fields("calm warm studio product editorial bold")
	SiteFrame = strings.Fields("navigation hero footer toggle")
)

// SiteMiddle stands for the middle tier, whatever its name.
const SiteMiddle = "middle"

// Limits on a site.
const (
	MaxSiteSections = 16
	MaxSiteItems    = 48
)

// Needs of a site.
const (
	NeedSite           NeedKind = "site"            // static pages render, and ask nothing of another site
	NeedSitePart       NeedKind = "site_part"       // Name is shown: a section's title, one of SiteFrame, "cart", "links" or "featured"
	NeedSiteLacks      NeedKind = "site_lacks"      // there is no such part
	NeedSiteText       NeedKind = "site_text"       // the text Name is shown
	NeedSiteForm       NeedKind = "site_form"       // forms validate, and say truly what became of the message
	NeedSiteTheme      NeedKind = "site_theme"      // it opens in the theme Name
	NeedSiteStyle      NeedKind = "site_style"      // its style sheets, with the look and colours, load
	NeedSiteResponsive NeedKind = "site_responsive" // it fits a phone, and its navigation works there
	NeedSitePages      NeedKind = "site_pages"      // it has Name pages, or several if that is empty
)

// Section returns the section with this title, or nil.
func (s *Site) Section(title string) *SiteSection {
	if i := slices.IndexFunc(s.Sections, func(c SiteSection) bool { return strings.EqualFold(c.Title, title) }); i >= 0 {
		return &s.Sections[i]
	}
	return nil
}

// Has reports whether the site keeps this one of SiteFrame.
func (s *Site) Has(part string) bool { return !slices.Contains(s.Without, part) }

// Sells reports whether a cart takes the section's items.
func (c SiteSection) Sells() bool { return c.Kind == "menu" || c.Kind == "catalogue" }

// SiteAmount is a price as a number, with what was written around it.
type SiteAmount struct {
	Cents               int64
	Before, Mark, After string
}

var (
	siteAmount = regexp.MustCompile(`^(\D*?)(\d{1,3}(?:[.,]\d{3}){1,2}|\d{1,9})(?:([.,])(\d\d?))?(\D*)$`)
	siteColor  = regexp.MustCompile(`^#[0-9a-f]{6}$`)
	siteURL    = regexp.MustCompile(`^(https?://|/|$)[^\s"'<>\\]*$`)
)

// Amount reads the item's price, if that is one number or "free".
func (i SiteItem) Amount() (SiteAmount, bool) {
	m := siteAmount.FindStringSubmatch(i.Price)
	if m == nil || strings.HasPrefix(strings.ToLower(i.Price), "from") {
		return SiteAmount{}, strings.EqualFold(i.Price, "free")
	}
	cents, err := strconv.ParseInt(strings.NewReplacer(",", "", ".", "").Replace(m[2])+(m[4] + "00")[:2], 10, 64)
	return SiteAmount{cents, m[1], m[3], m[5]}, err == nil
}

// Validate returns the first way in which the site breaks the rules that its renderer relies on.
func (s *Site) Validate() error {
	switch {
	case s.Look != "" && !slices.Contains(SiteLooks, s.Look), !slices.Contains([]string{"", "light", "dark"}, s.Theme),
		!slices.Contains([]string{"", "serif", "sans", "mono"}, s.Font):
		return errors.New("its look, theme or font is unknown")
	case len(s.Colors) > 2 || slices.ContainsFunc(s.Colors, func(c string) bool { return !siteColor.MatchString(c) }):
		return errors.New("it takes up to two colours, each as #rrggbb")
	case !siteURL.MatchString(s.Endpoint) || slices.ContainsFunc(s.Links, func(l SiteLink) bool { return !siteURL.MatchString(l.URL) }):
		return errors.New("a link is not a web address")
	case len(s.Sections) > MaxSiteSections:
		return fmt.Errorf("%d sections; the limit is %d", len(s.Sections), MaxSiteSections)
	case s.Cart && !slices.ContainsFunc(s.Sections, SiteSection.Sells):
		return errors.New("its cart has nothing to sell")
	}
	for i, section := range s.Sections {
		switch {
		case !slices.Contains(SiteKinds, section.Kind) || strings.TrimSpace(section.Title) == "" || s.Section(section.Title) != &s.Sections[i]:
			return fmt.Errorf("section %q has an unknown kind, or no title of its own", section.Title)
		case max(section.Count, len(section.Items)) > MaxSiteItems:
			return fmt.Errorf("section %q has over %d items", section.Title, MaxSiteItems)
		}
	}
	return nil
}
