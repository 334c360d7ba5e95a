package golang

import (
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
	"forge/synth/internal/suite"
)

var dialect = suite.Dialect{
	Null: "nil", True: "true", False: "false", LoneSurrogate: "json.RawMessage(`\"\\ud800\"`)", Tester: "t",
	Object: "object{%s}", List: "[]any{%s}", Changed: "with(%s, %s)", Repeat: `strings.Repeat("x", %s)`, Quote: text, Name: render.Camel,
}

var templateFuncs = template.FuncMap{
	"dialect":  func() suite.Dialect { return dialect },
	"testName": testName,
	"goText":   text,
	"members":  func(parts []blueprint.Part) string { return facts.Members(parts, "map[string]any{%s}") },
	"strings":  func(values []string) string { return "[]string{" + texts(values) + "}" },
}

// text writes a string in the way that is easiest to read.
func text(s string) string {
	if strings.Contains(s, `"`) && strconv.CanBackquote(s) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

func texts(values []string) string {
	return render.List(values, text)
}

// entity is a resource, with the module that it is in and the name of its variable.
type entity struct {
	rest.Declared
	Module, Variable string
}

var autos = map[blueprint.Auto]string{
	blueprint.AutoID: "ID", blueprint.AutoUUID: "Random", blueprint.AutoCreated: "Created", blueprint.AutoUpdated: "Updated",
	blueprint.AutoOwner: "Owner", blueprint.AutoComputed: "Computed",
}

// Declarations writes each field as a resource.Field.
func (e *entity) Declarations() (fields []string) {
	plain := dialect
	plain.Object, plain.Repeat = "map[string]any{%s}", ""
	for i := range e.Fields {
		f, when := &e.Fields[i], render.When
		filter := e.Filter(f)
		fields = append(fields, composite("",
			"Name: "+text(f.Name), when(f.Column != f.Name, "Column: "+text(f.Column)), when(filter != "" && filter != f.Name, "Filter: "+text(filter)),
			"Type: resource."+typeOf(f), when(f.Optional, "Optional: true"), when(f.DefaultNow, "Default: resource.Now"),
			when(f.Default != nil, "Default: "+plain.Literal(sample.Default(f))),
			when(f.Auto != "", "Auto: resource."+autos[f.Auto]), when(f.Repeats, "Repeats: true"),
			itemFilter(f), when(f.ChecksFilter, "ChecksFilter: true"), when(f.RefusesNull, "RefusesNull: true"), when(f.OmitsNull, "OmitsNull: true"),
		))
	}
	return fields
}

func composite(name string, members ...string) string {
	return name + "{" + strings.Join(render.Present(members...), ", ") + "}"
}

func typeOf(f *blueprint.Field) string {
	var bounds []string
	for _, b := range rest.Bounds(f) {
		bounds = append(bounds, composite("", "Operator: "+text(b.Operator), "Value: "+b.Value))
	}
	within := render.When(len(bounds) > 0, composite("Range: resource.Range", bounds...))
	least, most := render.When(f.MinLength > 0, fmt.Sprint("Min: ", f.MinLength)), render.When(f.MaxLength > 0, fmt.Sprint("Max: ", f.MaxLength))
	switch {
	case f.Items != nil:
		return composite("ListOf", "Item: resource."+typeOf(f.Items), least, most, render.When(f.DistinctItems, "Distinct: true"))
	case f.IsObject:
		return objectOf(f.Members)
	case f.Pattern != "":
		return composite("Text", least, most, "Form: "+render.Call("resource.Matching", text(f.Pattern)))
	}
	switch f.Type {
	case blueprint.String, blueprint.Email, blueprint.URL:
		form := map[blueprint.Type]string{blueprint.Email: "Form: resource.Email", blueprint.URL: "Form: resource.URL"}[f.Type]
		return composite("Text", least, most, form)
	case blueprint.Enum:
		return render.Call("OneOf", texts(f.Values))
	case blueprint.Decimal:
		return composite("Decimal", fmt.Sprint("Whole: ", f.Digits()-f.Scale), fmt.Sprint("Places: ", f.Scale), within)
	case blueprint.DateTime:
		return "DateTime"
	case blueprint.Date, blueprint.Time:
		return render.Pascal(string(f.Type))
	case blueprint.UUID, blueprint.JSON:
		return composite(strings.ToUpper(string(f.Type)))
	}
	return composite(render.Pascal(string(f.Type)), within)
}

func itemFilter(f *blueprint.Field) string {
	if !f.IsFilteredByItem() {
		return ""
	}
	return "Item: resource." + typeOf(f.Items)
}

func objectOf(members []blueprint.Field) string {
	if len(members) == 0 {
		return "AnyObject{}"
	}
	written := make([]string, len(members))
	for i, m := range members {
		written[i] = composite("", "Name: "+text(m.Name), "Type: resource."+typeOf(&m), render.When(m.Optional, "Optional: true"), render.When(m.RefusesNull, "RefusesNull: true"))
	}
	return "Record{\n" + strings.Join(written, ",\n") + ",\n}"
}

var facts = rest.Expressions{
	blueprint.FactStatus: "refused.Status", blueprint.FactMessage: "refused.Message", blueprint.FactFailed: "false",
	blueprint.FactPhrase: "phrase", blueprint.FactCode: `strings.ReplaceAll(strings.ToLower(phrase), " ", "_")`,
	blueprint.FactRows: "page.Rows", blueprint.FactTotal: "page.Total", blueprint.FactLimit: "page.Limit", blueprint.FactStart: "page.Start",
	blueprint.FactPages: "page.Pages", blueprint.FactMore: "page.More", blueprint.FactSucceeded: "true",
}
