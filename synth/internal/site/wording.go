package site

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"forge/synth/internal/blueprint"
)

//go:embed wording.txt
var wordingFile string

// wordings maps "trade key" to its text.
var wordings = sync.OnceValue(func() map[string]string {
	all, trades := map[string]string{}, []string{}
	for line := range strings.Lines(wordingFile) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			trades = strings.Fields(strings.Trim(line, "[]"))
		} else if key, text, found := strings.Cut(line, " = "); found && line[0] != '#' {
			for _, trade := range trades {
				all[trade+" "+key] = text
			}
		}
	}
	return all
})

// wording is a trade, as a source of sample text.
type wording string

// get returns the trade's text for the first key that has one, or else the neutral text.
func (w wording) get(keys ...string) string {
	for _, key := range keys {
		if text := cmp.Or(wordings()[string(w)+" "+key], wordings()["any "+key]); text != "" {
			return text
		}
	}
	return ""
}

// items returns a section's samples. Their prices are bare numbers.
func (w wording) items(section blueprint.SiteSection) (items []blueprint.SiteItem) {
	for entry := range strings.SplitSeq(w.get(strings.ToLower(section.Title), section.Kind), "; ") {
		if entry != "" {
			items = append(items, sampleItem(entry))
		}
	}
	return items
}

func sampleItem(entry string) blueprint.SiteItem {
	parts := slices.Concat(strings.Split(entry, "|"), make([]string, 3))
	return blueprint.SiteItem{Name: parts[0], Detail: parts[1], Price: parts[2], Group: parts[3]}
}
