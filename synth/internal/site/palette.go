package site

import (
	"fmt"
	"math"
	"strconv"
)

// color is sRGB, each channel from 0 to 255.
type color [3]float64

var white, black = color{255, 255, 255}, color{}

func parseColor(code string) color {
	n, _ := strconv.ParseUint(code[1:], 16, 32) // a valid site has only #rrggbb
	return color{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)}
}

func (c color) String() string { return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2])) }

// mix moves a colour part of the way to another.
func (c color) mix(other color, part float64) color {
	for i := range c {
		c[i] = math.Round(c[i] + (other[i]-c[i])*part)
	}
	return c
}

func (c color) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := c[i] / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

// contrast is WCAG's ratio.
func contrast(a, b color) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

// legible moves a colour towards the pole until it has the ratio against every ground.
func (c color) legible(pole color, ratio float64, grounds ...color) color {
	for part := 0.0; ; part += 0.02 {
		moved, least := c.mix(pole, min(part, 1)), 21.0
		for _, ground := range grounds {
			least = min(least, contrast(moved, ground))
		}
		if least >= ratio || part >= 1 {
			return moved
		}
	}
}

// palette returns one theme's tokens. Text has WCAG AA's 4.5:1 on every ground, and the edge of a field 3:1.
func palette(paper, accent, second color, isDark bool) map[string]color {
	page, surface, pole := paper, white, black
	band, tint := paper.mix(accent, 0.03).mix(black, 0.02), paper.mix(accent, 0.16)
	if isDark {
		page, pole = color{13, 13, 16}.mix(accent, 0.04), white
		surface, band, tint = page.mix(white, 0.07), page.mix(white, 0.03), page.mix(accent, 0.22)
	}
	grounds := []color{page, surface, band, tint}
	text := pole.mix(accent, 0.06).mix(page, 0.07)
	fill, onFill := accent, white
	switch {
	case isDark:
		fill, onFill = accent.legible(white, 6, page), page
	case contrast(accent, text) >= 6:
		onFill = text
	default:
		fill = accent.legible(black, 4.6, white)
	}
	return map[string]color{
		"page": page, "surface": surface, "band": band, "tint": tint, "line": page.mix(text, 0.14), "accent": fill, "on-accent": onFill,
		"text": text, "muted": text.mix(page, 0.36).legible(pole, 4.6, grounds...), "link": accent.legible(pole, 4.6, grounds...),
		"edge": text.mix(page, 0.6).legible(pole, 3.1, grounds...), "danger": color{200, 30, 40}.legible(pole, 4.6, grounds...),
		"art-main": accent, "art-second": second, "art-deep": accent.mix(color{16, 16, 24}, 0.68), "art-pale": accent.mix(white, 0.88),
		"art-soft": accent.mix(white, 0.55), "art-wash": second.mix(white, 0.6),
	}
}
