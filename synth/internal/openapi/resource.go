package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// replace stands for PUT among a resource's operations, where blueprint.Update is PATCH.
const replace blueprint.Operation = "replace"

var (
	onCollection = map[string]blueprint.Operation{http.MethodPost: blueprint.Create, http.MethodGet: blueprint.List}
	onRow        = map[string]blueprint.Operation{
		http.MethodGet: blueprint.Read, http.MethodPatch: blueprint.Update, http.MethodPut: replace, http.MethodDelete: blueprint.Delete,
	}
	verbs = []blueprint.Operation{blueprint.Create, blueprint.List, blueprint.Read, replace, blueprint.Update, blueprint.Delete}

	// resourcePath has the collection's path, and a row's parameter.
	resourcePath = lazily(`^((?:/[\w~-][\w.~-]*)+)(?:/\{([^{}/]+)\})?/?$`)
)

const maxPath = 200

const notAResource = "only the create, list, read, update and delete of a resource are built: a collection path, and that path with one /{parameter}"

// resource is an entity in the making.
type resource struct {
	*document
	blueprint.Entity
	collection, parameter string
	operations            map[blueprint.Operation]*operation
	// rows are the schemas in which replies show a row, by operation.
	rows map[blueprint.Operation]*schema
	// isIncomplete is set if a property of a request was left out.
	isIncomplete bool
}

// resources returns those that can be built, and gives every other operation its fault.
func (d *document) resources(operations []*operation) (all []*resource) {
	byPath, siblings := map[string]*resource{}, map[*resource][]*operation{}
	for _, op := range operations {
		match := resourcePath().FindStringSubmatch(op.path)
		if op.fault = notAResource; match == nil || len(op.path) > maxPath || d.servesHealth(op) {
			continue
		}
		r := byPath[match[1]]
		if r == nil {
			r = &resource{document: d, collection: match[1], operations: map[blueprint.Operation]*operation{}, rows: map[blueprint.Operation]*schema{}}
			byPath[r.collection], all = r, append(all, r)
		}
		r.admit(op, match[2])
		siblings[r] = append(siblings[r], op)
	}
	for _, ops := range siblings {
		if len(ops) == 1 { // whatever else is wrong with it
			ops[0].fault = notAResource
		}
	}
	all = slices.DeleteFunc(all, func(r *resource) bool { return !r.isWhole() })
	var kept []*resource
	for _, r := range all {
		fault := r.clash(all)
		if fault == "" && len(kept) == blueprint.MaxEntities {
			fault = "a project holds no more resources"
		}
		for _, op := range r.operations {
			op.fault = fault
		}
		if fault == "" {
			kept = append(kept, r)
		}
	}
	return kept
}

// admit takes an operation that has the form of one of a resource's.
func (r *resource) admit(op *operation, parameter string) {
	verb := onRow[op.method]
	if parameter == "" {
		verb = onCollection[op.method]
	}
	hasBody := verb == blueprint.Create || verb == blueprint.Update || verb == replace
	switch {
	case verb == "":
	case r.operations[verb] != nil, r.spellsOtherwise(op, parameter):
		op.fault = "the document has the same path in another spelling"
	case op.success.code == "" && slices.ContainsFunc(op.responses, func(r response) bool { return r.code < "4" }),
		op.method == http.MethodGet && op.success.status() > http.StatusOK:
		op.fault = "its status on success is none that such an operation can give"
	case !takesJSON(op.success.source) || !takesJSON(r.follow(op.source.get("requestBody"))):
		op.fault = "the service reads and writes only application/json"
	case hasBody && (op.body == nil || op.body.kind != "object" || len(op.body.names) == 0):
		op.fault = "its body is not a JSON object with properties"
	case verb == blueprint.List && op.reply != nil && r.rowsOf(op.reply) == nil:
	default:
		r.operations[verb], r.parameter = op, cmp.Or(r.parameter, parameter)
	}
}

func (r *resource) spellsOtherwise(op *operation, parameter string) bool {
	for _, other := range r.operations {
		if other.path != op.path && strings.Contains(other.path, "{") == (parameter != "") {
			return true
		}
	}
	return false
}

// isWhole reports whether the operations are about stored rows. One alone, such as POST /login or GET /weather/{city},
// is more likely to compute something.
func (r *resource) isWhole() bool {
	create, list, read := r.operations[blueprint.Create], r.operations[blueprint.List], r.operations[blueprint.Read]
	isDescribed := create != nil || list != nil && list.reply != nil || read != nil && read.reply != nil && len(read.reply.names) > 0
	return len(r.operations) > 1 && (create != nil || list != nil) && isDescribed
}

// clash says why the resource's path cannot be served, or is empty.
func (r *resource) clash(all []*resource) string {
	first, _, _ := strings.Cut(strings.ToLower(r.collection[1:]), "/")
	if blueprint.ReservedPath(first) || first == "openapi.json" {
		return "every service keeps the paths under /" + first + " for itself"
	}
	parent := r.collection[:strings.LastIndex(r.collection, "/")]
	if slices.ContainsFunc(all, func(other *resource) bool { return other.collection == parent }) {
		return "its path would also be that of a row of " + parent
	}
	return ""
}

// servesHealth takes the document's probe, if it is the one that every service has.
func (d *document) servesHealth(op *operation) bool {
	if op.method != http.MethodGet || op.path != "/health" {
		return false
	}
	op.fault = `every service answers it with 200 and {"status": "ok"}, which is not what the document describes`
	fits := op.success.status() == http.StatusOK && takesJSON(op.success.source)
	if op.reply != nil {
		status := d.schema(op.reply.properties["status"]...)
		isOK := status.enum == nil || slices.ContainsFunc(status.enum, func(n *node) bool { return n.text == "ok" })
		fits = fits && cmp.Or(op.reply.kind, "object") == "object" && cmp.Or(status.kind, "string") == "string" && isOK &&
			!slices.ContainsFunc(op.reply.names, func(name string) bool { return name != "status" })
	}
	if fits {
		op.fault, op.needs = "", []blueprint.Need{{Kind: blueprint.NeedService}}
	}
	return true
}

// build adds the resource's entity to the blueprint, and its claims.
func (r *resource) build() {
	r.name()
	r.findRows()
	r.addFields()
	for _, verb := range verbs {
		if op := r.operations[verb]; op != nil {
			r.addRoute(verb, op)
		}
	}
	for _, operation := range blueprint.Operations {
		if r.Route(operation, "") == nil {
			r.Without = append(r.Without, operation)
		}
	}
	if list := r.operations[blueprint.List]; list != nil {
		r.addListing(list)
	}
	if !r.Serves(blueprint.Create) {
		r.Assume("No operation makes the rows of %s, so they must be put into the table %s some other way.", r.collection, r.Table)
	}
	claim := blueprint.Claim{}
	var names []string
	for _, f := range r.Fields {
		names, claim.Needs = append(names, f.Name), append(claim.Needs, r.need(blueprint.NeedField, f.Name))
	}
	claim.Text = "the properties of " + r.collection + ": " + brief(strings.Join(names, ", "))
	r.claims, r.built.Entities = append(r.claims, claim), append(r.built.Entities, r.Entity)
}

func (r *resource) need(kind blueprint.NeedKind, field string) blueprint.Need {
	return blueprint.Need{Kind: kind, Entity: r.Name, Field: field}
}

// name calls the entity after the last segment of its path.
func (r *resource) name() {
	name := blueprint.Singular(cmp.Or(blueprint.Snake(r.collection[strings.LastIndex(r.collection, "/"):]), "item"))
	r.Name = blueprint.Distinct(name, func(name string) bool { return r.built.Entity(name) != nil })
	r.Plural = blueprint.Distinct(blueprint.Plural(name), func(plural string) bool {
		return blueprint.ReservedPath(plural) || slices.ContainsFunc(r.built.Entities, func(e blueprint.Entity) bool { return e.Plural == plural })
	})
	r.Table = r.Plural
}

// bodies returns the operations that are sent a row, the one that says the most of a new row first.
func (r *resource) bodies() (all []*operation) {
	for _, verb := range []blueprint.Operation{blueprint.Create, replace, blueprint.Update} {
		if op := r.operations[verb]; op != nil {
			all = append(all, op)
		}
	}
	return all
}

// findRows keeps the replies that show a row. An operation with another reply is served, but not as documented.
func (r *resource) findRows() {
	bodies := r.bodies()
	for _, verb := range verbs {
		op := r.operations[verb]
		if op == nil || op.reply == nil || op.success.status() == http.StatusNoContent {
			continue
		}
		row := op.reply
		if verb == blueprint.List {
			row = r.rowsOf(row)
		}
		isShared := func(name string) bool {
			return r.namesKey(name) || slices.ContainsFunc(bodies, func(op *operation) bool { return op.body.has(name) })
		}
		switch {
		case len(row.names) == 0 && len(row.unbuilt) == 0 && cmp.Or(row.kind, "object") == "object":
		case slices.ContainsFunc(row.names, isShared), len(bodies) == 0 && len(r.rows) == 0 && len(row.names) > 0:
			r.rows[verb] = row
		default:
			op.fault = "it answers with the row itself, and the document describes another reply"
		}
	}
}

func (r *resource) addRoute(verb blueprint.Operation, op *operation) {
	route := blueprint.Route{Operation: verb, Method: op.method, Path: op.path, Status: op.success.status()}
	if verb == replace {
		route.Operation = blueprint.Update
	}
	if route.IsOnRow() && !blueprint.IsFieldName(r.parameter) { // no caller sees its name
		route.Path = strings.Replace(op.path, "{"+r.parameter+"}", "{"+cmp.Or(blueprint.Snake(r.parameter), "id")+"}", 1)
	}
	if route.Status == 0 {
		route.Status = map[bool]int{true: http.StatusCreated, false: http.StatusOK}[verb == blueprint.Create]
	}
	if verb == blueprint.Create && r.parameter != "" && !r.Field(r.Key[0]).Is(blueprint.DateTime, blueprint.Time, blueprint.Binary) {
		for name := range op.success.source.get("headers").all() {
			route.Locates = route.Locates || strings.EqualFold(name, "Location")
		}
	}
	op.locates = route.Locates
	if route.HasBody() {
		r.setBodyRules(&route, op)
	}
	if op.reply == nil && route.Status != http.StatusNoContent {
		r.Assume("A success with no schema, other than 204, comes with the row or the list.")
	}
	r.Documented = append(r.Documented, route)
	op.of, op.needs = r, []blueprint.Need{{Kind: blueprint.NeedRoute, Entity: r.Name, Name: route.Method + " " + route.Path}}
}

// setBodyRules notes how one operation's body differs from what the fields say.
func (r *resource) setBodyRules(route *blueprint.Route, op *operation) {
	var unlisted []string
	for _, f := range r.Fields {
		if f.Auto != "" || route.IsOnRow() && f.Name == r.Key[0] {
			continue
		}
		if !op.body.has(f.Name) {
			unlisted = append(unlisted, f.Name)
		}
		// A PUT cannot replace a row if it need not be sent all that a row must have.
		route.Merges = route.Merges || route.Method == http.MethodPut && (!op.body.has(f.Name) || f.Required() && !op.body.required[f.Name])
	}
	for _, f := range r.Fields {
		if isSent := f.Auto == "" && (!route.IsOnRow() || f.Name != r.Key[0]); isSent && op.body.required[f.Name] && (route.IsPartial() || !f.Required()) {
			route.Requires = append(route.Requires, f.Name)
		}
	}
	if route.IsOnRow() && op.body.has(r.Key[0]) && !r.property(r.Key[0]).whole.isReadOnly {
		r.Assume("The path says which row an update is for, so a %s in its body is neither needed nor used.", r.Key[0])
	}
	if route.Merges {
		r.Assume("%s need not be sent a whole row, so it keeps the properties that it is not sent.", op)
	}
	if unlisted != nil && op.body.isClosed {
		r.LeaveOut("additionalProperties in the body of "+op.String(), "it also takes %s", brief(strings.Join(unlisted, ", ")))
	} else if unlisted != nil {
		r.Assume("%s also takes %s, as the resource's other operations do.", op, brief(strings.Join(unlisted, ", ")))
	}
}
