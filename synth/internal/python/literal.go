package python

import (
	"strconv"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/suite"
)

// Every escape that Go writes in a string means the same in Python.
var dialect = suite.Dialect{
	Null: "None", True: "True", False: "False", LoneSurrogate: `"\ud800"`, Await: "await ",
	Object: "{%s}", List: "[%s]", Changed: "%s | %s", Repeat: `"x" * %s`, Quote: strconv.Quote,
	Name: func(name string) string {
		if strings.HasPrefix(name, "valid_") {
			return strings.ToUpper(name)
		}
		return name
	},
}

var templateFuncs = template.FuncMap{
	"dialect": func() suite.Dialect { return dialect },
	"py":      literal,
	"lines":   lines,
	"members": func(parts []blueprint.Part) string { return facts.Members(parts, "{%s}") },
}

func literal(value any) string { return dialect.Literal(value) }

func literals(values []string) string {
	return render.List(values, func(value string) string { return literal(value) })
}

// lines writes long text as adjacent strings, a line in each.
func lines(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString("\n" + strconv.Quote(line))
	}
	return "(" + out.String() + "\n)"
}
