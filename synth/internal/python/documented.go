package python

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
)

// This file writes what only an OpenAPI document asks of a service.

var facts = rest.Expressions{
	blueprint.FactStatus: "code", blueprint.FactMessage: "message", blueprint.FactFailed: "False",
	blueprint.FactPhrase: "phrase", blueprint.FactCode: `phrase.lower().replace(" ", "_")`,
	blueprint.FactRows: "page.rows", blueprint.FactTotal: "page.total", blueprint.FactLimit: "query.limit", blueprint.FactStart: "query.offset",
	blueprint.FactPages: "page.pages", blueprint.FactMore: "page.more", blueprint.FactSucceeded: "True",
}

var factTypes = map[string]string{"integer": "int", "string": "str", "boolean": "bool"}

// definitions are the types of a module that have names of their own, each after those that it uses.
type definitions struct {
	names render.Scope
	Lines []string
}

// typedDict takes members as a dict has them, and writes a class if their names allow.
func (d *definitions) typedDict(name string, members []string) string {
	name = d.names.Take(name, reservedClasses, "Value")
	class := []string{"", "class " + name + "(TypedDict):"}
	for _, member := range members {
		key, annotation, _ := strings.Cut(member, ": ")
		if key = strings.Trim(key, `"`); strings.ContainsAny(key, ".-") || isAmong(keywords+"None True False", key) {
			d.Lines = append(d.Lines, fmt.Sprintf("%s = TypedDict(%q, {%s})", name, name, strings.Join(members, ", ")))
			return name
		}
		class = append(class, "    "+key+": "+annotation)
	}
	d.Lines = append(d.Lines, strings.Join(class, "\n")+"\n")
	return name
}

// parts defines an object that the service fills, given the type of a list's rows.
func (d *definitions) parts(name string, parts []blueprint.Part, rows string, members ...string) string {
	for _, part := range parts {
		annotation := factTypes[rest.FactType(part.Fact)]
		switch part.Fact {
		case "":
			annotation = d.parts(name+render.Pascal(blueprint.Snake(part.Name)), part.Parts, rows)
		case blueprint.FactRows:
			annotation = rows
		}
		members = append(members, literal(part.Name)+": "+annotation)
	}
	return d.typedDict(name, members)
}

// shape returns the annotation of a list or an object, or of a value inside one.
func (d *definitions) shape(name string, f *blueprint.Field) string {
	switch inner := (&field{Field: f}); {
	case f.Items != nil:
		list := "list[" + d.shape(name+"Item", f.Items) + "]"
		marks := render.Present(render.When(len(inner.limits()) > 0, render.Call("Field", inner.limits()...)), render.When(f.DistinctItems, "Distinct"))
		if len(marks) > 0 {
			return "Annotated[" + list + ", " + strings.Join(marks, ", ") + "]"
		}
		return list
	case len(f.Members) > 0:
		var members []string
		for _, m := range f.Members {
			annotation := d.shape(name+render.Pascal(blueprint.Snake(m.Name)), &m)
			if m.Optional {
				annotation = "NotRequired[" + annotation + render.When(!m.RefusesNull, " | None") + "]"
			}
			members = append(members, literal(m.Name)+": "+annotation)
		}
		return d.typedDict(name, members)
	case f.IsObject:
		return "JsonObject"
	case f.Type == blueprint.Enum || len(inner.limits()) > 0:
		return inner.AliasValue()
	}
	return pythonTypes[f.Type].input
}

// RefusalTypes defines ErrorReply, for a service whose errors have further parts.
func (s *service) RefusalTypes() []string {
	d := definitions{names: render.Scope{}}
	d.parts("ErrorReply", s.Errors, "", literal(s.Detail())+": str | list[dict[str, Any]]")
	return d.Lines
}

// HasOwnErrors reports whether errors differ from those that FastAPI describes.
func (s *service) HasOwnErrors() bool {
	return len(s.Errors) > 0 || s.InvalidStatus != 0 || s.ErrorMediaType != ""
}

// body is the class of what one documented route is sent.
type body struct {
	Class, About string
	Lines        []string
}

// Bodies returns nil unless each route's body has a class of its own.
func (e *entity) Bodies() (bodies []body) {
	if e.Documented == nil || e.service.IsAccount(e.Entity) {
		return nil
	}
	for _, r := range filter(e.Routes(), blueprint.Route.HasBody) {
		b := body{Class: e.Class + render.Pascal(r.Verb()), About: "New values for all but the key. A field that is left out takes its default."}
		if r.IsPartial() {
			b.About = "The fields to change. Those left out keep their values."
		} else if r.Operation == blueprint.Create {
			b.About = "The fields of a new " + render.Words(e.Name) + "."
		}
		for _, f := range e.Fields {
			b.Lines = append(b.Lines, render.Present(f.declarationIn(r))...)
		}
		bodies = append(bodies, b)
	}
	return bodies
}

func (f *field) declarationIn(r blueprint.Route) string {
	switch {
	case f.Auto != "" || f.IsKey && r.IsOnRow():
		return render.When(f.Owner.RefusesUnknown, f.Attr+": Ignored = None")
	case slices.Contains(r.Requires, f.Name):
		return f.Attr + ": " + f.DocumentedType()
	case r.IsPartial():
		return f.Attr + ": " + f.InputType() + " = " + f.Unset()
	}
	return f.Attr + ": " + f.DocumentedType() + render.When(f.DefaultValue() != "", " = "+f.DefaultValue())
}

// QueryLines declare the parameters of a list that differ from the usual ones.
func (e *entity) QueryLines() []string {
	l, usual := e.Lists(), blueprint.UsualListing()
	alias := func(name, usual string) string { return render.When(name != usual, "alias="+literal(name)) }
	return render.Present(
		render.When(e.Listing != nil, "limit: int = "+render.Call("Field", fmt.Sprintf("default=%d, ge=%d, le=%d", l.Usual, l.Least, l.Most), alias(l.Limit, usual.Limit))),
		render.When(l.Start != usual.Start || l.ByPage, "offset: int = "+render.Call("Field", fmt.Sprintf("default=%d, ge=%[1]d, lt=2**63", l.First), alias(l.Start, usual.Start))),
		render.When(l.Search != usual.Search, "q: Text = "+render.Call("Field", `default="", max_length=200`, alias(l.Search, usual.Search))),
		"sort: str | None = "+render.Call("sort_field", literals(namesOf(e.sortable())), alias(l.Sort, usual.Sort)),
	)
}

var (
	patternParts = regexp.MustCompile(`\[(?:\\.|[^\]\\])*\]|\\.`)
	inClass      = strings.NewReplacer(`\\`, `\\`, `\d-`, `0-9\-`, `\w-`, `A-Za-z0-9_\-`, `\s-`, `\s\-`, `\d`, `0-9`, `\w`, `A-Za-z0-9_`)
	shorthands   = map[string]string{`\d`: `[0-9]`, `\D`: `[^0-9]`, `\w`: `[A-Za-z0-9_]`, `\W`: `[^A-Za-z0-9_]`}
)

// inASCII spells out the digits and letters of a pattern, which Pydantic would take from all of Unicode.
func inASCII(pattern string) string {
	return patternParts.ReplaceAllStringFunc(pattern, func(part string) string {
		if spelled, isShorthand := shorthands[part]; isShorthand {
			return spelled
		}
		return inClass.Replace(part)
	})
}
