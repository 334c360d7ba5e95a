package rest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

type object = map[string]any

// document is an OpenAPI document in the making.
type document struct {
	*Service
	paths   map[string]object
	schemas object
	names   render.Scope
}

// openAPI returns the service's document, for a stack whose framework writes none.
func (s *Service) openAPI() []byte {
	d := &document{Service: s, paths: map[string]object{}, schemas: object{}, names: render.Scope{}}
	text := object{"type": "string"}
	failure := partsSchema(s.Errors, nil)
	failure["properties"].(object)[s.Detail()] = object{"description": "A sentence or, for bad input, a list of problems, each with its type, loc and msg"}
	failure["required"] = append(failure["required"].([]string), s.Detail())
	refusal := object{s.ErrorType(): object{"schema": d.define("Refusal", failure)}}
	d.add(blueprint.Route{Method: http.MethodGet, Path: "/health", Status: http.StatusOK}, "health", "check_health", nil, record(object{"status": text}, nil))
	for _, t := range s.Tables {
		row := d.define(render.Pascal(t.Name), d.row(t, func(*blueprint.Field) bool { return true }, blueprint.Route{}))
		for _, r := range t.Routes() {
			d.addRoute(t, r, row)
		}
		if s.IsAccount(t.Entity) {
			d.addLogin(t, row)
		}
	}
	components := object{"schemas": d.schemas, "responses": object{"Refusal": object{"description": "The request is refused", "content": refusal}}}
	if s.Login != nil {
		components["securitySchemes"] = object{"token": object{"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}}
	}
	var out bytes.Buffer
	whole := struct {
		OpenAPI    string `json:"openapi"`
		Info       any    `json:"info"`
		Paths      any    `json:"paths"`
		Components any    `json:"components"`
	}{"3.1.0", object{"title": s.Title, "version": "0.1.0"}, d.paths, components}
	_ = json.Indent(&out, []byte(render.JSON(whole)), "", "  ") // it was just encoded
	return append(out.Bytes(), '\n')
}

func (d *document) define(name string, schema object) object {
	name = d.names.Take(name, "", "")
	d.schemas[name] = schema
	return object{"$ref": "#/components/schemas/" + name}
}

func record(properties object, required []string) object {
	return object{"type": "object", "properties": properties, "required": append([]string{}, required...)}
}

func content(schema object) object { return object{"application/json": object{"schema": schema}} }

// add returns the operation that it makes.
func (d *document) add(r blueprint.Route, tag, id string, body, reply object) object {
	success := object{"description": http.StatusText(r.Status)}
	if r.Locates {
		success["headers"] = object{"Location": object{"description": "The path of the new row", "schema": object{"type": "string"}}}
	}
	if r.Status != http.StatusNoContent {
		success["content"] = content(reply)
	}
	operation := object{
		"tags": []string{tag}, "operationId": d.names.Take(id, "", ""),
		"responses": object{strconv.Itoa(r.Status): success, "4XX": object{"$ref": "#/components/responses/Refusal"}},
	}
	if body != nil {
		operation["requestBody"] = object{"required": true, "content": content(body)}
	}
	if d.paths[r.Path] == nil {
		d.paths[r.Path] = object{}
	}
	d.paths[r.Path][strings.ToLower(r.Method)] = operation
	return operation
}

var needsToken = []object{{"token": []string{}}}

func (d *document) addRoute(t *sample.Table, r blueprint.Route, row object) {
	var body object
	var parameters []object
	verb := r.Verb()
	if r.Operation == blueprint.Create || r.Operation == blueprint.Update {
		schema := d.row(t, func(f *blueprint.Field) bool {
			return f.Auto == "" && (r.Operation == blueprint.Create || !slices.Contains(t.Key, f.Name))
		}, r)
		body = d.define(render.Pascal(t.Name+"_"+verb), schema)
	}
	switch r.Operation {
	case blueprint.List:
		if row, parameters = (object{"type": "array", "items": row}), listParameters(t); t.Lists().Envelope != nil {
			row = partsSchema(t.Lists().Envelope, row)
		}
	case blueprint.Read, blueprint.Update, blueprint.Delete:
		for i, name := range t.Parameters() {
			parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": typeOf(t.Field(t.Key[i]))})
		}
	}
	operation := d.add(r, t.Plural, verb+"_"+t.Name, body, row)
	if parameters != nil {
		operation["parameters"] = parameters
	}
	if d.AsksForToken(t.Entity, r.Operation) {
		operation["security"] = needsToken
	}
}

func (d *document) addLogin(accounts *sample.Table, account object) {
	text, handle := object{"type": "string"}, d.Login.Handle
	registration := d.row(accounts, func(f *blueprint.Field) bool { return f.Auto == "" }, blueprint.Route{Operation: blueprint.Create})
	registration["properties"].(object)["password"] = object{"type": "string", "minLength": 8, "maxLength": 128}
	registration["required"] = append(registration["required"].([]string), "password")
	post := func(path string, status int) blueprint.Route {
		return blueprint.Route{Method: http.MethodPost, Path: "/auth/" + path, Status: status}
	}
	d.add(post("register", http.StatusCreated), "auth", "register", d.define("Registration", registration), account)
	d.add(post("login", http.StatusOK), "auth", "log_in", record(object{handle: text, "password": text}, []string{handle, "password"}),
		record(object{"access_token": text, "token_type": text, "expires_in": object{"type": "integer"}}, nil))
	d.add(post("logout", http.StatusNoContent), "auth", "log_out", nil, nil)["security"] = needsToken
	d.add(blueprint.Route{Method: http.MethodGet, Path: "/auth/me", Status: http.StatusOK}, "auth", "read_account", nil, account)["security"] = needsToken
}

// row returns the schema of some of a table's fields in a route's body or, if that has none, in a reply.
func (d *document) row(t *sample.Table, wanted func(*blueprint.Field) bool, r blueprint.Route) object {
	properties, required := object{}, slices.Clone(r.Requires)
	isWholeBody := r.HasBody() && !r.IsPartial() // a field that is left out takes its default
	for i := range t.Fields {
		f := &t.Fields[i]
		if !wanted(f) {
			continue
		}
		schema := limited(f, r.HasBody() && f.RefusesNull || !r.HasBody() && f.OmitsNull)
		if value := sample.Default(f); value != nil && isWholeBody {
			schema["default"] = value
		}
		// A client needs these to make a first valid row.
		if f.Reference != nil && f.Auto == "" {
			schema["x-references"] = object{"path": d.Entity(f.Reference.Entity).Path(), "field": f.Reference.Field}
		} else if t.Compares(f.Name) && len(t.Rows) > 0 && isWholeBody {
			schema["examples"] = []any{t.Rows[0][f.Name]}
		}
		if properties[f.Name] = schema; isWholeBody && f.Required() || !r.HasBody() && !f.OmitsNull {
			required = append(required, f.Name)
		}
	}
	return record(properties, required)
}

var formats = map[blueprint.Type]string{
	blueprint.Email: "email", blueprint.URL: "uri", blueprint.UUID: "uuid", blueprint.Date: "date", blueprint.DateTime: "date-time", blueprint.Time: "time",
}

func typeOf(f *blueprint.Field) object {
	switch {
	case f.Is(blueprint.Integer, blueprint.Boolean):
		return object{"type": f.Type}
	case f.IsNumeric():
		return object{"type": "number"}
	case f.Items != nil:
		return object{"type": "array", "items": limited(f.Items, true), "uniqueItems": f.DistinctItems}
	case f.IsObject:
		properties, required := object{}, []string{}
		for _, member := range f.Members {
			if properties[member.Name] = limited(&member, member.RefusesNull); !member.Optional {
				required = append(required, member.Name)
			}
		}
		return record(properties, required)
	case f.Type == blueprint.JSON:
		return object{}
	case f.Type == blueprint.Binary:
		return object{"type": "string", "contentEncoding": "base64"}
	case formats[f.Type] != "":
		return object{"type": "string", "format": formats[f.Type]}
	}
	return object{"type": "string"}
}

func limited(f *blueprint.Field, isNeverNull bool) object {
	schema := typeOf(f)
	keywords := map[string]string{"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
	for _, b := range Bounds(f) {
		schema[keywords[b.Keyword]] = json.Number(b.Value)
	}
	for keyword, length := range map[string]int{"minLength": f.MinLength, "maxLength": f.MaxLength} {
		if f.Items != nil {
			keyword = strings.Replace(keyword, "Length", "Items", 1)
		}
		if length > 0 {
			schema[keyword] = length
		}
	}
	if f.Pattern != "" {
		schema["pattern"] = f.Pattern
	}
	var values []any
	for _, value := range f.Values {
		values = append(values, value)
	}
	if f.Optional && !isNeverNull && schema["type"] != nil {
		schema["type"], values = []any{schema["type"], "null"}, append(values, nil)
	}
	if f.Type == blueprint.Enum {
		schema["enum"] = values
	}
	return schema
}

func listParameters(t *sample.Table) (parameters []object) {
	add := func(name string, schema object) {
		parameters = append(parameters, object{"name": name, "in": "query", "schema": schema})
	}
	var orders []string
	for i := range t.Fields {
		if f := &t.Fields[i]; t.Filter(f) != "" {
			schema := typeOf(f)
			if f.ChecksFilter {
				schema = limited(f, true)
			}
			if f.Items != nil {
				schema = typeOf(f.Items)
			} else {
				orders = append(orders, f.Name, "-"+f.Name)
			}
			if f.Repeats {
				schema = object{"type": "array", "items": schema}
			}
			add(t.Filter(f), schema)
		}
	}
	l := t.Lists()
	add(l.Search, object{"type": "string", "maxLength": 200, "description": "Text to find in any text field"})
	add(l.Sort, object{"type": "string", "enum": orders})
	add(l.Limit, object{"type": "integer", "minimum": l.Least, "maximum": l.Most, "default": l.Usual})
	add(l.Start, object{"type": "integer", "minimum": l.First, "default": l.First})
	return parameters
}

// DocsPage shows /openapi.json in Swagger UI, which the reader's browser fetches from a CDN as it does for FastAPI.
func (*Service) DocsPage() string {
	return `<!doctype html>
<html lang="en">
<title>API</title>
<link rel="stylesheet" href="https://cdn.jsdelivr.net/npm/swagger-ui-dist@5/swagger-ui.css">
<div id="docs"></div>
<script src="https://cdn.jsdelivr.net/npm/swagger-ui-dist@5/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs" })</script>
</html>`
}
