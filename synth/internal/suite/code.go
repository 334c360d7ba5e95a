package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// A test is written once, as calls whose arguments are plain values or these.
type (
	// call is a helper of the tests. Its name is in snake_case, and begins with "api." if it uses the service.
	call struct {
		name      string
		arguments []any
	}
	member struct {
		name  string
		value any
	}
	// object keeps its members in order.
	object []member
	// body stands for the file's valid request body, with changes.
	body struct{ changes object }
)

// Dialect is how a language writes tests.
type Dialect struct {
	Null, True, False, LoneSurrogate string
	// Object and List are formats around members or items, and Changed around the body's name and an Object.
	Object, List, Changed string
	// Repeat is a format for a count of the letter x. Join, if set, is one for a list of strings, in place of "+".
	Repeat, Join string
	Quote        func(string) string
	// Name turns snake_case into the language's own.
	Name func(string) string
	// Await goes before the calls that wait for the service, and Tester before an assertion's arguments.
	Await, Tester string
}

var awaited = []string{"api.send", "api.send_text", "api.location", "api.log_in", "api.sign_in", "api.restart", "api.allowed_origin", "api.count_in_new_database"}

// Lines returns the statements of a test.
func (d Dialect) Lines(f *File, t Test) []string {
	lines := make([]string, len(t.steps))
	for i, step := range t.steps {
		lines[i] = d.value(f, step)
	}
	return lines
}

// Body returns the value of the file's constant, or "" if no test uses it.
func (d Dialect) Body(f *File) string {
	isUsed := slices.ContainsFunc(f.Tests, func(t Test) bool { return slices.ContainsFunc(t.steps, call.usesBody) })
	return render.When(isUsed, d.value(f, f.body))
}

func (c call) usesBody() bool {
	return slices.ContainsFunc(c.arguments, func(argument any) bool {
		_, isBody := argument.(body)
		inner, _ := argument.(call)
		return isBody || inner.usesBody()
	})
}

// BodyName returns the name of that constant.
func (d Dialect) BodyName(f *File) string { return d.Name("valid_" + f.Entity) }

// Literal writes a value of a sample.
func (d Dialect) Literal(value any) string { return d.value(nil, value) }

func (d Dialect) value(f *File, value any) string {
	switch v := value.(type) {
	case nil:
		return d.Null
	case bool:
		return map[bool]string{true: d.True, false: d.False}[v]
	case float64:
		return strings.Replace(render.JSON(v), "e+", "e", 1)
	case string:
		return d.text(v)
	case sample.Huge:
		return "1e20"
	case sample.LoneSurrogate:
		return d.LoneSurrogate
	case sample.JSON:
		decoder := json.NewDecoder(strings.NewReader(string(v)))
		decoder.UseNumber()
		var decoded any
		_ = decoder.Decode(&decoded) // the blueprint's JSON is valid
		return d.value(f, decoded)
	case map[string]any:
		return d.value(f, ordered(slices.Sorted(maps.Keys(v)), v))
	case []any:
		return fmt.Sprintf(d.List, d.values(f, v))
	case object:
		members := make([]string, len(v))
		for i, m := range v {
			members[i] = d.Quote(m.name) + ": " + d.value(f, m.value)
		}
		return fmt.Sprintf(d.Object, strings.Join(members, ", "))
	case body:
		if len(v.changes) == 0 {
			return d.BodyName(f)
		}
		changes := d.value(f, v.changes)
		if strings.Contains(d.Changed, "...") { // the members are spread, with no braces of their own
			changes = changes[1 : len(changes)-1]
		}
		return fmt.Sprintf(d.Changed, d.BodyName(f), changes)
	case call:
		tester := render.When(strings.HasPrefix(v.name, "assert_"), d.Tester)
		return render.When(slices.Contains(awaited, v.name), d.Await) + render.Call(d.Name(v.name), tester, d.values(f, v.arguments))
	}
	return fmt.Sprint(value)
}

func (d Dialect) values(f *File, values []any) string {
	return render.List(values, func(value any) string { return d.value(f, value) })
}

var padding = regexp.MustCompile(`x{24,}`)

// text writes a string, with long padding as a repetition.
func (d Dialect) text(s string) string {
	run := padding.FindStringIndex(s)
	if run == nil || d.Repeat == "" {
		return d.Quote(s)
	}
	before, after := s[:run[0]], s[run[1]:]
	parts := render.Present(render.When(before != "", d.Quote(before)), fmt.Sprintf(d.Repeat, strconv.Itoa(run[1]-run[0])), render.When(after != "", d.Quote(after)))
	if d.Join != "" {
		return fmt.Sprintf(d.Join, strings.Join(parts, ", "))
	}
	return strings.Join(parts, " + ")
}

// ordered returns those of the names that have a value, in order.
func ordered(names []string, values map[string]any) object {
	members := object{}
	for _, name := range names {
		if value, has := values[name]; has {
			members = append(members, member{name, value})
		}
	}
	return members
}
