package openapi

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// property is all that a resource's requests and replies say of one name.
type property struct {
	place
	// whole is what they demand together. sent and shown are what each request and each reply does.
	whole       *schema
	sent, shown []*schema
	// isDemanded is set if a new row must be sent it, and isPromised if some reply must have it.
	isDemanded, isPromised bool
}

func (r *resource) property(name string) *property {
	p := &property{place: r.place(r.Name, name)}
	var nodes []*node
	for i, op := range r.bodies() {
		if op.body.has(name) {
			nodes, p.sent = append(nodes, op.body.properties[name]...), append(p.sent, r.schema(op.body.properties[name]...))
			p.isDemanded = p.isDemanded || i == 0 && op.body.required[name]
		}
	}
	for _, verb := range verbs {
		if row := r.rows[verb]; row.has(name) {
			nodes, p.shown = append(nodes, row.properties[name]...), append(p.shown, r.schema(row.properties[name]...))
			p.isPromised = p.isPromised || row.required[name]
		}
	}
	p.whole = r.schema(nodes...)
	if r.operations[blueprint.Create] == nil && len(p.shown) > 0 { // the rows come from elsewhere, as the replies describe them
		p.isDemanded = p.isPromised
	}
	return p
}

func (p *property) isWritable() bool { return len(p.sent) > 0 && !p.whole.isReadOnly }

// names returns those of all the properties, in the order that a reply has them.
func (r *resource) names() (names []string) {
	schemas := []*schema{r.rows[blueprint.Read], r.rows[blueprint.List], r.rows[blueprint.Create], r.rows[replace], r.rows[blueprint.Update], r.rows[blueprint.Delete]}
	for _, op := range r.bodies() {
		schemas = append(schemas, op.body)
	}
	for _, s := range slices.DeleteFunc(schemas, func(s *schema) bool { return s == nil }) {
		for _, what := range s.unbuilt {
			r.LeaveOut(what+" in "+r.Name, "it is not checked")
		}
		for _, name := range s.names {
			if r.spend(len(names)) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r *resource) addFields() {
	names := r.names()
	key := r.chooseKey(names)
	r.Key = []string{key}
	if !slices.Contains(names, key) {
		r.Assume("No property of %s identifies a row, so each also has %s.", r.collection, key)
		names = slices.Insert(names, 0, key)
	}
	for _, name := range names {
		p := r.property(name)
		if fault := r.objection(p); fault != "" && name != key {
			r.LeaveOut(p.path, "%s", fault)
			r.isIncomplete = r.isIncomplete || len(p.sent) > 0
		} else if name == key {
			r.Fields = append(r.Fields, r.keyField(p))
		} else if f, isKept := r.field(p); isKept {
			r.Fields = append(r.Fields, f)
		}
	}
	bodies := r.bodies()
	r.RefusesUnknown = len(bodies) > 0 && !r.isIncomplete && !slices.ContainsFunc(bodies, func(op *operation) bool { return !op.body.isClosed })
	for _, op := range bodies {
		r.noteOthers(op.body, "the body of "+op.String(), r.RefusesUnknown)
	}
	for _, verb := range verbs {
		if row := r.rows[verb]; row != nil && row.isClosed && slices.ContainsFunc(r.Fields, func(f blueprint.Field) bool { return !row.has(f.Name) }) {
			r.LeaveOut("additionalProperties in the reply of "+r.operations[verb].String(), "it has all the properties of a row")
		} else if row != nil {
			r.noteOthers(row, "the reply of "+r.operations[verb].String(), true)
		}
	}
}

// objection says why a property cannot be a field, or is empty.
func (r *resource) objection(p *property) string {
	isTaken := slices.ContainsFunc(append(slices.Clone(r.Fields), blueprint.Field{Name: r.Key[0]}), func(f blueprint.Field) bool {
		return strings.EqualFold(f.Name, p.name) || blueprint.Snake(f.Name) == blueprint.Snake(p.name)
	})
	switch {
	case !blueprint.IsFieldName(p.name):
		return "a field's name is ASCII letters and digits, with single underscores between them, so it is not kept"
	case isTaken:
		return "another property has nearly the same name, so it is not kept"
	case len(r.Fields) >= blueprint.MaxFields-1:
		return "a resource holds no more properties"
	case p.whole.isWriteOnly, len(p.shown) == 0 && r.rows[blueprint.Read] != nil:
		return "it is sent but never shown, and the document does not say what is done with it, so it is not kept"
	}
	return ""
}

// field returns that of a property other than the key, unless nothing can fill it.
func (r *resource) field(p *property) (_ blueprint.Field, isKept bool) {
	f := p.field(p.whole)
	if p.whole.fallback != nil {
		if f.Default = valueFor(&f, p.whole.fallback); f.Default == nil {
			r.LeaveOut("the default of "+p.path, "it is not a value of the property, or not one that can be declared")
		}
	}
	if !p.isWritable() && (r.operations[blueprint.Create] != nil || len(r.bodies()) > 0 && timestamp(&f) != "") {
		return r.filled(p, f)
	}
	if !p.isWritable() && len(r.bodies()) > 0 {
		r.LeaveOut("readOnly in "+p.path, "an update can change it")
	}
	p.compareRequests()
	takesNull, showsNull := slices.Concat(p.sent, p.shown)[0].isNullable, slices.Concat(p.shown, p.sent)[0].isNullable
	if !p.isDemanded && f.Default == nil && p.isPromised && !showsNull {
		if f.Default = zeroFor(&f); f.Default != nil {
			r.Assume("A reply must have %s and a request need not, so it is %#v unless it is sent.", p.path, f.Default)
		}
	}
	f.Optional = takesNull || !p.isDemanded && f.Default == nil
	f.RefusesNull, f.OmitsNull = f.Optional && !takesNull, f.Optional && !showsNull
	if f.OmitsNull && p.isPromised {
		r.LeaveOut("required in "+p.path, "a reply leaves it out unless it was sent a value")
	}
	if !takesNull && slices.ContainsFunc(p.sent, func(s *schema) bool { return s.isNullable }) {
		r.Assume("An update refuses null for a property that a new row refuses it for.")
	}
	return f, true
}

// compareRequests notes where the requests put different limits on a property, since all of them hold for each.
func (p *property) compareRequests() {
	all := p.whole.limits()
	for _, s := range p.sent {
		for i, limit := range s.limits() {
			if limit == "" && all[i] != "" {
				p.Assume("A limit that one schema puts on a property holds for all the requests of its resource.")
			} else if limit != all[i] {
				p.LeaveOut("the differing limits of "+p.path, "each request must keep those of all the resource's schemas")
			}
		}
	}
}

var (
	createdName = lazily(`^((date|time)_)?(created?|creation|inserted|added)(_(at|on|date|time|timestamp|utc))*$`)
	updatedName = lazily(`^((date|time)_)?(last_)?(updated?|modified|changed|edited)(_(at|on|date|time|timestamp|utc))*$`)
)

// timestamp returns how the service fills a read-only field that is named for when its row was made or changed.
func timestamp(f *blueprint.Field) blueprint.Auto {
	switch name := blueprint.Snake(f.Name); {
	case f.Type != blueprint.DateTime && (f.Type != blueprint.String || f.Pattern != "" || f.MaxLength > 0):
	case createdName().MatchString(name):
		return blueprint.AutoCreated
	case updatedName().MatchString(name):
		return blueprint.AutoUpdated
	}
	return ""
}

// filled returns the field of a property that no request writes, if the document shows what fills it.
func (r *resource) filled(p *property, f blueprint.Field) (_ blueprint.Field, isKept bool) {
	switch auto := timestamp(&f); {
	case auto != "":
		return blueprint.Field{Name: f.Name, Column: f.Column, Type: blueprint.DateTime, Auto: auto}, true
	case f.Name == "id" && f.Is(blueprint.UUID, blueprint.String) && fitsUUID(&f):
		return blueprint.Field{Name: f.Name, Column: f.Column, Type: f.Type, Auto: blueprint.AutoUUID}, true
	case f.Default != nil && (f.IsText() || f.IsNumeric() || f.Type == blueprint.Boolean):
		r.Assume("No operation writes %s, so it keeps its default.", p.path)
		return blueprint.Field{Name: f.Name, Column: f.Column, Type: f.Type, Values: f.Values, Auto: blueprint.AutoComputed, Expression: constant(f.Default)}, true
	}
	r.LeaveOut(p.path, "no request writes it, and the document does not say how it is worked out, so replies leave it out")
	r.isIncomplete = r.isIncomplete || len(p.sent) > 0
	return f, false
}

// keyNames returns, in snake_case and the likeliest first, what the property behind the path's parameter may be called.
func (r *resource) keyNames() []string {
	parameter := cmp.Or(blueprint.Snake(r.parameter), "id")
	return []string{parameter, strings.TrimPrefix(parameter, r.Name+"_"), r.Name + "_" + parameter, "id", r.Name + "_id", "uuid"}
}

func (r *resource) namesKey(name string) bool {
	return slices.Contains(r.keyNames(), blueprint.Snake(name))
}

func (r *resource) chooseKey(names []string) string {
	for _, wanted := range r.keyNames() {
		for _, name := range names {
			if blueprint.Snake(name) != wanted || !blueprint.IsFieldName(name) {
				continue
			}
			if kind := r.property(name).whole.kind; kind != "string" && kind != "integer" {
				r.LeaveOut("the type of "+r.Name+"."+name, "what identifies a row is a string or an integer")
			}
			if parameter := r.keyNames()[0]; !strings.HasSuffix(parameter, "id") && !slices.Contains(r.keyNames()[:3], wanted) {
				r.LeaveOut("the parameter "+brief(r.parameter)+" of "+r.collection, "no property has that name, so a row is found by its %s", name)
			}
			return name
		}
	}
	if parameter := r.keyNames()[0]; !strings.HasSuffix(parameter, "id") {
		r.LeaveOut("the parameter "+brief(r.parameter)+" of "+r.collection, "no property has that name, so a row is found by its id")
	}
	return "id"
}

// pathSchema returns what the operations on a row say of its parameter.
func (r *resource) pathSchema() *schema {
	var nodes []*node
	for _, verb := range verbs {
		if op := r.operations[verb]; op != nil {
			for _, p := range op.parameters {
				if p.in == "path" && p.name == r.parameter {
					nodes = append(nodes, p.source.get("schema"))
				}
			}
		}
	}
	return r.schema(nodes...)
}

func (r *resource) keyField(p *property) blueprint.Field {
	inPath := r.pathSchema()
	s := p.whole
	if s.kind == "" || s.kind == inPath.kind {
		s = r.schema(slices.Concat(s.sources, inPath.sources)...)
	} else if inPath.kind != "" {
		r.Assume("The parameter of %s has the type of %s.", r.collection, p.path)
	}
	if s.kind != "string" {
		s.kind = "integer"
	}
	f := p.field(s)
	isChosen := p.isWritable() && (p.isDemanded || !strings.HasSuffix(blueprint.Snake(f.Name), "id"))
	switch {
	case r.operations[blueprint.Create] == nil:
		return f
	case isChosen && !p.isDemanded:
		r.Assume("%s identifies a row, so a new one must have it.", p.path)
		return f
	case isChosen:
		return f
	case p.isWritable():
		r.Assume("The service gives each row its %s, and ignores one that is sent.", f.Name)
	}
	automatic := blueprint.Field{Name: f.Name, Column: f.Column, Type: blueprint.Integer, Auto: blueprint.AutoID}
	switch {
	case f.Type == blueprint.Integer && !f.InRange(1):
		r.LeaveOut("the limits of "+p.path, "rows are numbered from 1")
	case f.Type == blueprint.Integer:
	case f.Type == blueprint.UUID:
		automatic.Type, automatic.Auto = blueprint.UUID, blueprint.AutoUUID
	default:
		if automatic.Type, automatic.Auto = blueprint.String, blueprint.AutoUUID; !fitsUUID(&f) || !strings.HasSuffix(blueprint.Snake(f.Name), "id") {
			r.LeaveOut("the form of "+p.path, "the service makes it, as a random UUID")
		}
	}
	return automatic
}

func fitsUUID(f *blueprint.Field) bool {
	return f.Is(blueprint.String, blueprint.UUID) && valueFor(f, &node{kind: text, text: "0f8fad5b-d9cb-469f-a165-70867728950e"}) != nil
}
