package python

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// route is a method on a path, and the operation that it belongs to.
type route struct {
	Method, Path string
	operation    blueprint.Operation
}

// pathItem is a path with its methods, in lower case and in order.
type pathItem struct {
	Path    string
	Methods []string
}

func (e *entity) Path() string { return "/" + e.Plural }

// KeyPath is the part of a row's path after Path.
func (e *entity) KeyPath() string {
	return e.joinKeys("", func(f *field) string { return "/{" + f.Name + "}" })
}

// KeyParameters declares the key in a handler's signature.
func (e *entity) KeyParameters() string {
	return e.joinKeys(", ", func(f *field) string {
		parameter := escaped(f.Name, reservedParameters)
		marks := render.Present(render.When(f.isFreeKey(), "Unescaped"), render.When(parameter != f.Name, render.Call("Path", "alias="+literal(f.Name))))
		if len(marks) == 0 {
			return parameter + ": " + f.FilterType()
		}
		return parameter + ": Annotated[" + f.FilterType() + ", " + strings.Join(marks, ", ") + "]"
	})
}

// KeyArguments passes a handler's key on.
func (e *entity) KeyArguments() string {
	return e.joinKeys(", ", func(f *field) string { return f.Attr + "=" + escaped(f.Name, reservedParameters) })
}

func (e *entity) routes(served bool) []route {
	item := e.Path() + e.KeyPath()
	return filter([]route{
		{"POST", e.Path(), blueprint.Create}, {"GET", e.Path(), blueprint.List}, {"GET", item, blueprint.Read},
		{"PATCH", item, blueprint.Update}, {"PUT", item, blueprint.Update}, {"DELETE", item, blueprint.Delete},
	}, func(r route) bool { return e.Serves(r.operation) == served })
}

func (e *entity) methods(path string) []string {
	var methods []string
	for _, r := range e.routes(true) {
		if r.Path == path {
			methods = append(methods, r.Method)
		}
	}
	return methods
}

// ItemMethods returns the methods that a row's path serves.
func (e *entity) ItemMethods() []string { return e.methods(e.Path() + e.KeyPath()) }

// PathItems returns the entity's part of the OpenAPI document.
func (e *entity) PathItems() []pathItem {
	var items []pathItem
	for _, path := range []string{e.Path(), e.Path() + e.KeyPath()} {
		if methods := strings.Fields(strings.ToLower(strings.Join(e.methods(path), " "))); len(methods) > 0 {
			items = append(items, pathItem{path, slices.Sorted(slices.Values(methods))})
		}
	}
	return items
}

// Unserved returns requests that must find no route.
func (e *entity) Unserved() []route {
	routes := e.routes(false)
	for i := range routes {
		routes[i].Path = strings.Replace(routes[i].Path, e.KeyPath(), strings.Repeat("/1", len(e.Keys)), 1)
	}
	return routes
}
