package goal_test

import (
	"fmt"
	"strings"

	"forge/synth/internal/blueprint"
)

// outline writes a blueprint as one line for each entity. Ids and the type "string" are left out.
func outline(b *blueprint.Blueprint) string {
	if b == nil {
		return "nothing"
	}
	if len(b.Entities) == 0 {
		return "no entities"
	}
	var lines []string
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
			parts = append(parts, "no "+string(op))
		}
		lines = append(lines, fmt.Sprintf("%s(%s)", e.Plural, strings.Join(parts, ", ")))
	}
	return strings.Join(lines, "\n")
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
