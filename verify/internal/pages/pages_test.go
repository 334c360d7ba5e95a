package pages_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/verify/internal/pages"
)

func TestWhatHTMLAllowsIsNoFault(t *testing.T) {
	for body, want := range map[string]string{
		`<ul><li>a<li>b</ul><table><tr><td>a<td>b<tr><td>c</table><dl><dt>a<dd>b</dl>`:          "",
		`<svg><path d="M0 0"/><title>x</title></svg><br/><IMG SRC=a ALT="">`:                    "",
		`<label>Name <input></label><input type=hidden><select aria-label=a><option>a</select>`: "",
		`<script type="application/json">{"a": </script><script>if (a < b) c("</p>")</script>`:  "",
		`<template><p id=a></template><p id=a><button><img alt="Close"></button>`:               "",
		`<div hidden><input></div><pre>{{ a }}</pre><b>`:                                        "malformed-html",
		`<b><i>a</b></i>`:                 "malformed-html malformed-html",
		`<p><div>a</div></p>`:             "malformed-html",
		`<div/>`:                          "malformed-html",
		`<a href="a <b>"<b>c</a>`:         "malformed-html",
		`<p id=a><p id=a>`:                "duplicate-id",
		`<input placeholder="Name">`:      "no-label",
		`<style>a { b: c</style>`:         "invalid-css",
		`{% if a %}<div>{% endif %}<img>`: "no-alt",
	} {
		page := pages.Read("a.html", `<!DOCTYPE html><html lang=en><title>T</title><body><main><h1>T</h1>`+body+`</main>`)
		var got []string
		for _, finding := range slices.Concat(page.Faults(), page.Barriers()) {
			got = append(got, finding.Rule)
		}
		assert.Equal(t, want, strings.Join(got, " "), body)
	}
}

func TestOnlyLinksWithinTheSiteAreListed(t *testing.T) {
	page := pages.Read("a.html", `<a href="mailto:a@example.com"></a><a href="//example.com/a"></a><a href="b%20c.html?d=1#e"></a>
<img src="data:image/png;base64,AA" srcset="f.png 1x, g.png 2x"><style>
/* url(no.png) */ a { b: url('h.png#i'); c: url(#j) }</style>`)
	assert.Equal(t, "[{b c.html e 1 false} {f.png  2 true} {g.png  2 true} {h.png  3 true}]", fmt.Sprint(page.Links()))
}
