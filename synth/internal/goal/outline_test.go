package goal_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// outline writes a blueprint as one line for each entity. Ids and the type "string" are left out.
func outline(b *blueprint.Blueprint) string {
	if b == nil {
		return "nothing"
	}
	lines := heading(b)
	if len(b.Entities) == 0 {
		lines = append(lines, "no entities")
	}
	for _, e := range b.Entities {
		var parts []string
		for _, f := range e.Fields {
			if f.Auto != blueprint.AutoID {
				parts = append(parts, outlineField(f))
			}
		}
		for _, set := range e.Unique {
			parts = append(parts, "unique "+strings.Join(set, "+"))
		}
		for _, c := range e.Comparisons {
			parts = append(parts, c.Left+c.Op+c.Right)
		}
		for _, op := range e.Without {
			if !b.IsAccount(&e) {
				parts = append(parts, "no "+string(op))
			}
		}
		if e.Private {
			parts = append(parts, "private")
		}
		lines = append(lines, fmt.Sprintf("%s(%s)", e.Plural, strings.Join(parts, ", ")))
	}
	return strings.Join(lines, "\n")
}

// heading says in a line what the project is, unless that is a plain Python service.
func heading(b *blueprint.Blueprint) []string {
	words := append([]string{b.Stack, b.Kind}, b.Origins...)
	if b.Login != nil {
		words = append(words, fmt.Sprintf("login by %s for %d minutes", b.Login.Handle, b.Login.TokenMinutes))
		for _, e := range b.Entities {
			if e.Public {
				words = append(words, "with open "+e.Plural)
			}
		}
	}
	if b.CLI != nil {
		words = append(words, strings.TrimSpace(string(b.CLI.Storage)+" "+b.CLI.File))
		for _, alias := range slices.Sorted(maps.Keys(b.CLI.Aliases)) {
			words = append(words, fmt.Sprintf("%s=%s", alias, b.CLI.Aliases[alias]))
		}
		for _, t := range b.CLI.Transitions {
			words = append(words, fmt.Sprintf("%s:%s=%v", t.Command, t.Field, t.Value))
		}
	}
	if line := strings.Join(words, " "); line != "python service" {
		return []string{"# " + line}
	}
	return nil
}

func outlineField(f blueprint.Field) string {
	text := f.Name
	add := func(present bool, format string, args ...any) {
		if present {
			text += fmt.Sprintf(format, args...)
		}
	}
	add(f.Optional, "?")
	add(f.Unique, "!")
	switch {
	case f.Auto == blueprint.AutoOwner:
		text += ":owner"
	case f.Reference != nil:
		text += "->" + f.Reference.Entity
		add(f.Reference.OnDelete == blueprint.Cascade, " cascade")
	case f.Auto != "":
		text += ":auto"
	case f.Type == blueprint.Enum:
		text += ":" + strings.Join(f.Values, "|")
	case f.Type != blueprint.String:
		text += ":" + string(f.Type)
	}
	if f.Min != nil {
		add(f.Min.Exclusive, " >%v", f.Min.Value)
		add(!f.Min.Exclusive, " >=%v", f.Min.Value)
	}
	if f.Max != nil {
		add(f.Max.Exclusive, " <%v", f.Max.Value)
		add(!f.Max.Exclusive, " <=%v", f.Max.Value)
	}
	add(f.MinLength > 1 || f.MaxLength > 0, " len %d..%d", f.MinLength, f.MaxLength)
	add(f.Default != nil, "=%v", f.Default)
	add(f.DefaultNow, "=now")
	return text
}
