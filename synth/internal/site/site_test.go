package site

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"forge/synth/internal/blueprint"
)

// skeleton returns a page's elements and the names of their attributes, but for the class that gives a capital.
func skeleton(t *testing.T, page []byte) (names []string) {
	root, err := html.Parse(strings.NewReader(string(page)))
	require.NoError(t, err)
	for node := range root.Descendants() {
		if node.Type == html.ElementNode || node.Type == html.CommentNode {
			names = append(names, node.Data)
		}
		for _, attribute := range node.Attr {
			if attribute.Key != "class" {
				names = append(names, attribute.Key)
			}
		}
	}
	return names
}

func TestGoalTextStaysText(t *testing.T) {
	plain, attacked := rendered(t, hostileSite("Plain")).Files, rendered(t, hostileSite(hostile)).Files
	assert.Equal(t, skeleton(t, plain[home]), skeleton(t, attacked[home]))
	assert.NotContains(t, string(attacked[home]), "{{")
	for name, data := range attacked {
		assert.Regexp(t, `^[\w./-]+$`, name)
		if strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".css") || strings.HasSuffix(name, ".svg") {
			assert.Equal(t, string(plain[name]), string(data), "no text of the goal reaches %s", name)
		}
	}
	assert.NotRegexp(t, `[^\\](<script|<img src|\[a\])`, string(attacked["README.md"]))
}

func TestTheSettingsAreStringsOfJavaScript(t *testing.T) {
	site := shop()
	site.Email = `a"+alert(1)+"\@example.com`
	assert.Contains(t, string(rendered(t, site).Files["js/config.js"]), `email: "a\"+alert(1)+\"\\@example.com",`)
}

func TestWhatCouldRunIsRefused(t *testing.T) {
	for name, site := range map[string]*blueprint.Site{
		"colour":   {Colors: []string{"#fff;}body{display:none"}},
		"look":     {Look: "warm */"},
		"theme":    {Theme: `"onload="x`},
		"link":     {Links: []blueprint.SiteLink{{Name: "Me", URL: "javascript:alert(1)"}}},
		"endpoint": {Endpoint: `https://example.com/"+x+"`},
		"kind":     {Sections: []blueprint.SiteSection{{Kind: `"><b>`, Title: "A"}}},
	} {
		_, err := Render(&blueprint.Blueprint{Site: site})
		assert.Error(t, err, name)
	}
}

func TestNothingIsLoadedFromAnotherSite(t *testing.T) {
	loads := regexp.MustCompile(`(?i)(src=|<link[^>]*href=)"(\w+:|//)|@import|url\(`)
	for seed := range uint64(40) {
		for name, data := range rendered(t, random(seed)).Files {
			assert.NotRegexp(t, loads, string(data), name)
		}
	}
}

func TestEveryNeedOfARandomSiteHasEvidence(t *testing.T) {
	for seed := range uint64(200) {
		site := random(seed)
		project := rendered(t, site)
		for _, need := range needsOf(site) {
			_, err := project.Evidence(need)
			assert.NoError(t, err, "seed %d", seed)
		}
	}
}

func TestWhatASiteLacksHasNoEvidence(t *testing.T) {
	project := rendered(t, shop())
	for _, need := range []blueprint.Need{
		{Kind: blueprint.NeedSitePart, Name: "FAQ"}, {Kind: blueprint.NeedSitePart, Name: "featured"}, {Kind: blueprint.NeedSiteLacks, Name: "cart"},
		{Kind: blueprint.NeedSiteText, Name: "Lisbon"}, {Kind: blueprint.NeedSiteTheme, Name: "dark"}, {Kind: blueprint.NeedSitePages}, {Kind: blueprint.NeedTests},
	} {
		_, err := project.Evidence(need)
		assert.Error(t, err, "%+v", need)
	}
}

func TestWhatTheCallerDidNotGiveIsMarked(t *testing.T) {
	marks := func(site blueprint.Site) int {
		return strings.Count(string(rendered(t, &site).Files[home]), `<span class="sample">`)
	}
	given := blueprint.Site{Name: "Wick", Tagline: "Light"}
	assert.Zero(t, marks(given))
	assert.Equal(t, 1, marks(blueprint.Site{Name: "Wick"}))
	for _, kind := range blueprint.SiteKinds {
		if kind == "cta" || kind == "request" || kind == "newsletter" {
			continue
		}
		given.Sections = []blueprint.SiteSection{{Kind: kind, Title: "Part"}}
		assert.Equal(t, 1, marks(given), kind)
	}
	given.Sections = []blueprint.SiteSection{{Kind: "pricing", Title: "Pricing", Count: 3, Items: []blueprint.SiteItem{{Name: "Solo", Price: "$5"}}}}
	assert.Equal(t, 2, marks(given), "the two tiers that make up the count")
}

func TestNoTradeInventsAQuoteOrAFigure(t *testing.T) {
	for _, trade := range trades() {
		for kind, slot := range map[string]string{"testimonials": `^Space for `, "stats": `^Your \w+ figure$`, "logos": `^Logo \d$`} {
			for _, item := range wording(trade).items(blueprint.SiteSection{Kind: kind}) {
				assert.Regexp(t, slot, item.Name+item.Detail, trade)
			}
		}
		assert.NotRegexp(t, `\d`, wording(trade).get("tagline")+wording(trade).get("prose about"), trade)
	}
}

func TestEveryMotifIsDrawn(t *testing.T) {
	art, err := tree.ReadFile("templates/parts/art.html.tmpl")
	require.NoError(t, err)
	motifs := append([]string{}, patterns...)
	for _, motif := range motifOfWord() {
		motifs = append(motifs, motif)
	}
	for _, trade := range trades() {
		motifs = append(motifs, strings.Fields(wording(trade).get("style"))[3:]...)
	}
	for _, motif := range motifs {
		assert.True(t, motif == "arch" || strings.Contains(string(art), `eq . "`+motif+`"`), motif)
	}
}
