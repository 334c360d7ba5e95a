package webapp

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// This file writes web/src/resources.ts.

// APIPaths returns those that the development server hands on to the service.
func (a *app) APIPaths() []string {
	paths := render.Present(render.When(a.Login != nil, "/auth"))
	for _, t := range a.pages {
		paths = append(paths, t.Path())
	}
	return paths
}

func member(name string, value any) string { return name + ": " + render.JSON(value) }

func object(members ...string) string {
	return "{ " + strings.Join(render.Present(members...), ", ") + " }"
}

// Resources writes the declaration of each page.
func (a *app) Resources() (resources []string) {
	const page = 25
	for _, t := range a.pages {
		methods := []string{}
		for _, r := range t.Routes() {
			methods = append(methods, render.Present(render.When(r.Operation != blueprint.List && r.Operation != blueprint.Read, r.Method))...)
		}
		_, most := t.Page()
		resources = append(resources, object(member("singular", render.Words(t.Name)), member("plural", render.Label(t.Plural)), member("path", t.Path()),
			member("key", t.Key), member("methods", methods), member("page", max(1, min(page, most-1))), "fields: "+a.declare(t, a.shown(t))))
	}
	return resources
}

// AccountFields writes those of a registration, or is empty.
func (a *app) AccountFields() string {
	if a.Login == nil {
		return ""
	}
	return a.declare(a.Accounts(), a.shown(a.Accounts()))
}

// shown returns the fields that a page has. An account's begin with its handle.
func (a *app) shown(t *sample.Table) (fields []*blueprint.Field) {
	isAccount := a.IsAccount(t.Entity)
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case isAccount && f.Name == a.Login.Handle:
			fields = slices.Insert(fields, 0, f)
		case f.Auto == "" || !isAccount && f.Auto != blueprint.AutoOwner && (!slices.Contains(t.Key, f.Name) || naming(t) == f.Name):
			fields = append(fields, f)
		}
	}
	return fields
}

// naming returns the field that people know a row by.
func naming(t *sample.Table) string {
	for _, fits := range []func(blueprint.Field) bool{
		func(f blueprint.Field) bool { return f.IsText() && (f.Name == "name" || f.Name == "title") },
		func(f blueprint.Field) bool {
			return f.Is(blueprint.String, blueprint.Email) && !f.Optional && f.Reference == nil
		},
	} {
		if i := slices.IndexFunc(t.Fields, fits); i >= 0 {
			return t.Fields[i].Name
		}
	}
	return t.Key[0]
}

// source returns the table that a field's value is picked from, or nil.
func (a *app) source(t *sample.Table, f *blueprint.Field) *sample.Table {
	if f.Reference == nil || len(t.LinkOf(f)) > 1 || !a.Table(f.Reference.Entity).Serves(blueprint.List) {
		return nil
	}
	return a.Table(f.Reference.Entity)
}

func (a *app) label(t *sample.Table, f *blueprint.Field) string {
	name := blueprint.Snake(f.Name)
	if bare := strings.TrimSuffix(name, "_id"); a.source(t, f) != nil && t.Field(bare) == nil {
		name = bare
	}
	return render.Label(name)
}

var (
	inputTypes = map[blueprint.Type]string{
		blueprint.Email: "email", blueprint.URL: "url", blueprint.Integer: "number", blueprint.Number: "number", blueprint.Decimal: "number",
		blueprint.Boolean: "checkbox", blueprint.Date: "date", blueprint.Time: "time", blueprint.DateTime: "datetime-local",
		blueprint.JSON: "json", blueprint.Binary: "textarea", blueprint.Enum: "select", blueprint.String: "text", blueprint.UUID: "text",
	}
	longTexts = strings.Fields("description body content note notes text bio summary comment instructions ingredients details message steps")
)

func (a *app) inputType(t *sample.Table, f *blueprint.Field) string {
	switch {
	case a.source(t, f) != nil:
		return "select"
	case f.Type == blueprint.String && (slices.Contains(longTexts, f.Name) || strings.Contains(fmt.Sprint(f.Default), "\n")):
		return "textarea"
	}
	return inputTypes[f.Type]
}

func (a *app) declare(t *sample.Table, fields []*blueprint.Field) string {
	var declared []string
	for _, f := range fields {
		when, from := render.When, ""
		if source := a.source(t, f); source != nil {
			from = "from: " + object(member("path", source.Path()), member("value", f.Reference.Field), member("label", naming(source)))
		}
		declared = append(declared, object(
			member("name", f.Name), member("label", a.label(t, f)), member("type", a.inputType(t, f)),
			when(f.Required(), "required: true"), when(f.Optional, "optional: true"), when(f.Auto != "", "readOnly: true"),
			when(f.Default != nil, member("initial", sample.Default(f))), when(f.Type == blueprint.Decimal, member("places", f.Scale)),
			when(len(f.Values) > 0, member("values", f.Values)), from, when(t.Filter(f) != "" && !a.IsAccount(t.Entity), member("filter", t.Filter(f))),
		))
	}
	return "[" + strings.Join(declared, ", ") + "]"
}
