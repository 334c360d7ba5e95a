package python

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

var templateFuncs = template.FuncMap{
	"py":     literal,
	"quoted": literals[string],
	"names":  func(fields []*field) string { return literals(namesOf(fields)) },
	"lines":  lines,
}

var (
	padding = regexp.MustCompile(`x{24,}`)
)

// literal writes a sample value, or decoded JSON, as a Python expression.
func literal(value any) string {
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		return render.Capitalized(strconv.FormatBool(v))
	case float64:
		if math.IsNaN(v) {
			return `float("nan")`
		}
		return render.JSON(v)
	case string:
		return text(v)
	case sample.Huge:
		return "2**64"
	case sample.LoneSurrogate:
		return `"\ud800"`
	case sample.JSON:
		decoder := json.NewDecoder(strings.NewReader(string(v)))
		decoder.UseNumber()
		var decoded any
		_ = decoder.Decode(&decoded) // the blueprint's JSON is valid
		return literal(decoded)
	case []any:
		return "[" + literals(v) + "]"
	case map[string]any:
		return dict(slices.Sorted(maps.Keys(v)), v)
	}
	return fmt.Sprint(value)
}

// text writes a string. Every escape that Go writes means the same in Python. Long padding becomes a product.
func text(s string) string {
	run := padding.FindStringIndex(s)
	if run == nil {
		return strconv.Quote(s)
	}
	parts := []string{strconv.Quote(s[:run[0]]), fmt.Sprintf(`"x" * %d`, run[1]-run[0]), strconv.Quote(s[run[1]:])}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == `""` }), " + ")
}

func literals[T any](values []T) string {
	written := make([]string, len(values))
	for i, value := range values {
		written[i] = literal(value)
	}
	return strings.Join(written, ", ")
}

// dict writes those of the keys that have a value, in order.
func dict(keys []string, values map[string]any) string {
	var items []string
	for _, key := range keys {
		if value, has := values[key]; has {
			items = append(items, strconv.Quote(key)+": "+literal(value))
		}
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// lines writes long text as adjacent strings, a line in each.
func lines(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString("\n" + strconv.Quote(line))
	}
	return "(" + out.String() + "\n)"
}
