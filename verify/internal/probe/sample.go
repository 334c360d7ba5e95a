package probe

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"time"
)

// maxDepth ends the descent into schemas that refer to themselves.
const maxDepth = 8

// sample makes a value that fits a schema. Different serial numbers give different values where the schema has room.
func (d document) sample(s *schema, serial, depth int) any {
	s = d.concrete(s)
	switch {
	case len(s.Examples) > 0:
		return s.Examples[serial%len(s.Examples)]
	case len(s.Enum) > 0:
		return s.Enum[serial%len(s.Enum)]
	case s.Const != nil:
		return s.Const
	case s.Example != nil:
		return s.Example
	case depth > maxDepth:
		return nil
	}
	switch s.typeName() {
	case "integer":
		return int64(sampleNumber(s, serial, 1))
	case "number":
		return sampleNumber(s, serial, 0.01)
	case "boolean":
		return serial%2 == 0
	case "array":
		return []any{d.sample(s.Items, serial, depth+1)}
	case "object":
		object := map[string]any{}
		for _, name := range s.Required {
			object[name] = d.sample(s.Properties[name], serial, depth+1)
		}
		return object
	}
	return sampleString(s, serial)
}

func sampleNumber(s *schema, serial int, step float64) float64 {
	lowest := bound(s.Minimum, s.ExclusiveMinimum, step, math.Inf(-1))
	highest := bound(s.Maximum, s.ExclusiveMaximum, -step, math.Inf(1))
	value := math.Ceil(max(lowest, 1)) + float64(serial)
	if value > highest {
		value = max(lowest, highest-float64(serial)*step)
	}
	return math.Round(value/step) / (1 / step)
}

// bound returns the inclusive form of one end of a range.
func bound(inclusive *float64, exclusive any, inward, none float64) float64 {
	if value, isBound := exclusive.(float64); isBound {
		return value + inward
	}
	switch {
	case inclusive == nil:
		return none
	case exclusive == true:
		return *inclusive + inward
	}
	return *inclusive
}

func sampleString(s *schema, serial int) string {
	moment := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, serial).Add(time.Duration(serial) * time.Minute)
	switch s.Format {
	case "date":
		return moment.Format(time.DateOnly)
	case "date-time":
		return moment.Format(time.RFC3339)
	case "time":
		return moment.Format(time.TimeOnly)
	case "email":
		return fmt.Sprintf("u%d@example.com", serial)
	case "uri", "url":
		return fmt.Sprintf("https://example.com/%d", serial)
	case "uuid":
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", serial)
	}
	text := fmt.Sprintf("probe%d", serial)
	if s.Format == "byte" || s.Format == "base64" || s.ContentEncoding == "base64" {
		return base64.StdEncoding.EncodeToString([]byte(text))
	}
	const longest = 1 << 16
	text = strings.Repeat("x", min(longest, max(0, s.MinLength-len(text)))) + text
	if s.MaxLength != nil {
		text = text[max(0, len(text)-max(0, *s.MaxLength)):]
	}
	return text
}
