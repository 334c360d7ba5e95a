package site

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
)

// ratio is WCAG 2's contrast of two "#rrggbb", worked out apart from the renderer's own.
func ratio(t *testing.T, a, b string) float64 {
	light := func(code string) float64 {
		var r, g, b int
		_, err := fmt.Sscanf(code, "#%02x%02x%02x", &r, &g, &b)
		require.NoError(t, err, code)
		linear := func(n int) float64 {
			if v := float64(n) / 255; v > 0.04045 {
				return math.Pow((v+0.055)/1.055, 2.4)
			}
			return float64(n) / 255 / 12.92
		}
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(light(a)/light(b), light(b)/light(a))
}

var token = regexp.MustCompile(`--([\w-]+): light-dark\((#\w{6}), (#\w{6})\)`)

func assertLegible(t *testing.T, site *blueprint.Site) {
	tokens := token.FindAllStringSubmatch(string(rendered(t, site).Files["css/tokens.css"]), -1)
	for i, theme := range []string{"light", "dark"} {
		colors := map[string]string{}
		for _, match := range tokens {
			colors[match[1]] = match[2+i]
		}
		atLeast := func(least float64, ink, ground string) {
			assert.GreaterOrEqual(t, ratio(t, colors[ink], colors[ground]), least, "%s on %s, %s theme, %+v", ink, ground, theme, *site)
		}
		atLeast(4.5, "on-accent", "accent")
		for _, ground := range []string{"page", "surface", "band", "tint"} {
			for _, ink := range []string{"text", "muted", "link", "danger"} {
				atLeast(4.5, ink, ground)
			}
			atLeast(3, "edge", ground)
		}
	}
}

func TestTheRatioIsThatOfWCAG(t *testing.T) {
	assert.InDelta(t, 21, ratio(t, "#000000", "#ffffff"), 0.001)
	assert.InDelta(t, 4.54, ratio(t, "#ffffff", "#767676"), 0.01)
}

func TestEveryTradeMeetsAAInEveryLookAndTheme(t *testing.T) {
	for _, trade := range trades() {
		for _, look := range blueprint.SiteLooks {
			assertLegible(t, &blueprint.Site{Trade: trade, Look: look})
		}
	}
}

func TestAnyColourMeetsAAInBothThemes(t *testing.T) {
	colors := strings.Fields("#000000 #ffffff #777777 #ff0000 #00ff00 #0000ff #ffff00 #00ffff #ff00ff")
	for r := rand.New(rand.NewPCG(1, 1)); len(colors) < 300; {
		colors = append(colors, fmt.Sprintf("#%06x", r.IntN(1<<24)))
	}
	for i, code := range colors {
		assertLegible(t, &blueprint.Site{Colors: []string{code}, Look: blueprint.SiteLooks[i%len(blueprint.SiteLooks)]})
	}
}

func TestTextTakesItsColourFromTheTokensAlone(t *testing.T) {
	for _, look := range blueprint.SiteLooks {
		css := string(rendered(t, &blueprint.Site{Look: look}).Files["css/site.css"])
		inks := regexp.MustCompile(`(?m)^\s*color: (.*);`).FindAllStringSubmatch(css, -1)
		require.NotEmpty(t, inks)
		for _, ink := range inks {
			assert.Regexp(t, `^(inherit|var\(--(text|muted|link|danger|on-accent)\))$`, ink[1])
		}
	}
}
