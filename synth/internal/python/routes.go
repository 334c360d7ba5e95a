package python

import (
	"net/http"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// handler is the function behind a route. Return is the keyword that hands a row back, if the route gives one.
type handler struct {
	blueprint.Route
	Decorator, Name, Parameters, Returns, Return string
}

var statusNames = map[int]string{
	http.StatusCreated: "status.HTTP_201_CREATED", http.StatusAccepted: "status.HTTP_202_ACCEPTED", http.StatusNoContent: "status.HTTP_204_NO_CONTENT",
}

func (e *entity) Handlers() (handlers []handler) {
	for _, r := range e.Routes() {
		handlers = append(handlers, e.handler(r))
	}
	return handlers
}

func (e *entity) handler(r blueprint.Route) handler {
	h := handler{Route: r, Name: string(r.Operation) + "_" + e.Name, Returns: e.Class, Return: "return "}
	model, input, refusals := e.Class+"Read", "", "NOT_FOUND"
	key := e.keyParameters()
	switch r.Operation {
	case blueprint.Create:
		key, input, refusals = "", "body: "+e.Class+"Create", render.When(e.canConflict(), "CONFLICT")
	case blueprint.List:
		h.Name, h.Returns, model = "list_"+e.Plural, "Sequence["+e.Class+"]", "list["+model+"]"
		key, input, refusals = "", "query: Annotated["+e.Class+"Query, Query()]", ""
		if e.Envelope != "" {
			h.Returns, model = "dict[str, object]", e.Envelope
		}
	case blueprint.Update:
		input, refusals = "body: "+e.Class+"Update", refusals+render.When(e.canConflict(), " | CONFLICT")
		if r.Method == http.MethodPut {
			h.Name, input = "replace_"+e.Name, "body: "+e.Class+map[bool]string{true: "Replace", false: "Create"}[e.HasReplace() || e.Documented != nil]
		}
	case blueprint.Delete:
		refusals += render.When(e.canBeInUse(), " | CONFLICT")
	}
	if e.service.HasOwnErrors() { // the application describes them all
		refusals = ""
	}
	if r.Status == http.StatusNoContent {
		h.Returns, h.Return, model = "None", "", ""
	}
	usesAccount := e.Private || e.Owner() != nil && r.Method != http.MethodGet
	h.Parameters = strings.Join(render.Present("db: DatabaseDep", render.When(usesAccount, "account: AccountId"), key, input, render.When(r.Locates, "response: Response")), ", ")
	h.Decorator = render.Call("@router."+strings.ToLower(r.Method), literal(strings.TrimPrefix(r.Path, e.Path())),
		keyword("status_code", statusNames[r.Status]), keyword("response_model", model),
		keyword("responses", refusals),
		render.When(!usesAccount && e.service.AsksForToken(e.Entity, r.Operation), "dependencies=[LOGGED_IN]"))
	return h
}

func keyword(name, value string) string { return render.When(value != "", name+"="+value) }

// keyParameters declares the key in a handler's signature.
func (e *entity) keyParameters() string {
	var parameters []string
	for i, name := range e.Parameters() {
		f, parameter := e.Keys[i], escaped(name, reservedParameters)
		annotation := f.FilterType()
		if marks := render.Present(render.When(f.isFreeKey(), "Unescaped"), render.When(parameter != name, render.Call("Path", "alias="+literal(name)))); len(marks) > 0 {
			annotation = "Annotated[" + annotation + ", " + strings.Join(marks, ", ") + "]"
		}
		parameters = append(parameters, parameter+": "+annotation)
	}
	return strings.Join(parameters, ", ")
}

// Location writes the path of a handler's row.
func (e *entity) Location() string {
	slash := render.When(strings.HasSuffix(e.AllRoutes()[2].Path, "/"), "/")
	return `f"` + e.Path() + "/{quote(str(row." + e.Keys[0].Attr + "), safe='')}" + slash + `"`
}

// KeyArguments finds a handler's row.
func (e *entity) KeyArguments() string {
	var arguments []string
	for i, name := range e.Parameters() {
		arguments = append(arguments, e.Keys[i].Attr+"="+escaped(name, reservedParameters))
	}
	if e.Private {
		arguments = append(arguments, e.OwnerField().Attr+"=account")
	}
	return strings.Join(arguments, ", ")
}
