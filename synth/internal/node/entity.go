package node

import (
	"cmp"
	"fmt"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
	"forge/synth/internal/suite"
)

// reserved holds JavaScript's words, and the names that the templates use beside a resource's.
const reserved = `arguments await break case catch class const continue debugger default delete do else enum eval export exports extends
	false finally for function if implements import in instanceof interface let module new null package private process protected public
	require return static super switch this throw true try typeof undefined var void while with yield
	api binary boolean config date db decimal email fetch folder input insert integer join json number request resources response router
	show start table text time tokens url uuid z values account hash row
	list member object record`

var dialect = suite.Dialect{
	Null: "null", True: "true", False: "false", LoneSurrogate: `"\ud800"`, Await: "await ",
	Object: "{%s}", List: "[%s]", Changed: "{...%s, %s}", Repeat: `"x".repeat(%s)`, Join: `[%s].join("")`,
	Quote: func(s string) string { return render.JSON(s) }, Name: render.Camel,
}

var templateFuncs = template.FuncMap{
	"dialect": func() suite.Dialect { return dialect },
	"members": func(parts []blueprint.Part) string { return facts.Members(parts, "{ %s }") },
}

// entity is a resource, with the names of its constant and its module.
type entity struct {
	rest.Declared
	Constant, Module string
}

// Declarations writes each field as src/resource.ts describes one.
func (e *entity) Declarations() (fields []string) {
	for i := range e.Fields {
		f := &e.Fields[i]
		filter := e.Filter(f)
		fields = append(fields, "{ "+strings.Join(render.Present(
			"name: "+render.JSON(f.Name), render.When(f.Column != f.Name, "column: "+render.JSON(f.Column)), "type: "+typeOf(f),
			render.When(f.Optional, "optional: true"), defaultOf(f), render.When(f.Auto != "", "auto: "+render.JSON(f.Auto)),
			render.When(filter != "" && filter != f.Name, "filter: "+render.JSON(filter)), render.When(f.Repeats, "repeats: true"),
			itemFilter(f), render.When(f.ChecksFilter, "checksFilter: true"), render.When(f.RefusesNull, "refusesNull: true"), render.When(f.OmitsNull, "omitsNull: true"),
		), ", ")+" }")
	}
	return fields
}

func defaultOf(f *blueprint.Field) string {
	if f.DefaultNow {
		part := map[blueprint.Type]string{blueprint.Date: ".slice(0, 10)", blueprint.Time: ".slice(11)"}
		return "default: () => new Date().toISOString()" + part[f.Type]
	}
	return render.When(f.Default != nil, "default: "+dialect.Literal(sample.Default(f)))
}

var typeNames = map[blueprint.Type]string{blueprint.String: "text", blueprint.Enum: "oneOf", blueprint.DateTime: "dateTime"}

func typeOf(f *blueprint.Field) string {
	var arguments []string
	limits := render.Present(
		render.When(f.MinLength > 0, fmt.Sprint("min: ", f.MinLength)), render.When(f.MaxLength > 0, fmt.Sprint("max: ", f.MaxLength)),
		render.When(f.Pattern != "", "pattern: "+render.JSON(f.Pattern)), render.When(f.DistinctItems, "distinct: true"),
	)
	options := render.When(len(limits) > 0, "{ "+strings.Join(limits, ", ")+" }")
	switch {
	case f.Items != nil:
		return render.Call("list", typeOf(f.Items), options)
	case f.IsObject:
		return objectOf(f.Members)
	case f.Type == blueprint.Enum:
		for _, value := range f.Values {
			arguments = append(arguments, render.JSON(value))
		}
	case f.IsText():
		arguments = []string{options}
	case f.Type == blueprint.Decimal:
		arguments = []string{fmt.Sprint(f.Digits() - f.Scale), fmt.Sprint(f.Scale)}
	}
	for _, b := range rest.Bounds(f) {
		arguments = append(arguments, render.Call("z."+strings.Replace(b.Keyword, "e", "te", 1), b.Value))
	}
	return render.Call(cmp.Or(typeNames[f.Type], string(f.Type)), arguments...)
}

func itemFilter(f *blueprint.Field) string {
	if !f.IsFilteredByItem() {
		return ""
	}
	return "item: " + typeOf(f.Items)
}

func objectOf(members []blueprint.Field) string {
	if len(members) == 0 {
		return "object()"
	}
	written := make([]string, len(members))
	for i, m := range members {
		absence := map[bool]string{true: ".optional()", false: ".nullish()"}[m.RefusesNull]
		written[i] = render.JSON(m.Name) + ": " + render.Call("member", typeOf(&m)) + render.When(m.Optional, absence)
	}
	return "record({ " + strings.Join(written, ", ") + " })"
}

var facts = rest.Expressions{
	blueprint.FactStatus: "refusal.status", blueprint.FactMessage: "refusal.message", blueprint.FactFailed: "false",
	blueprint.FactPhrase: "phrase", blueprint.FactCode: `phrase.toLowerCase().replaceAll(" ", "_")`,
	blueprint.FactRows: "page.rows", blueprint.FactTotal: "page.total", blueprint.FactLimit: "page.limit", blueprint.FactStart: "page.start",
	blueprint.FactPages: "page.pages", blueprint.FactMore: "page.more", blueprint.FactSucceeded: "true",
}
