package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

const maxOperations = 2000

var methods = strings.Fields("get put post delete options head patch trace query")

// operation is a method on one of the document's paths.
type operation struct {
	method, path string
	source       *node
	parameters   []parameter
	responses    []response
	// body and reply are those of a request and of a success, or nil if none is described in JSON.
	body, reply *schema
	success     response
	// needs are set if the operation is served, and fault if it is not, or not as the document says.
	needs []blueprint.Need
	fault string
	// of is its resource, if it is served as part of one.
	of *resource
	// locates is set if its success is sent with a Location header.
	locates bool
}

func (op *operation) String() string { return op.method + " " + brief(op.path) }

type parameter struct {
	name, in string
	source   *node
}

type response struct {
	// code is three digits, a range such as "4XX", or "default".
	code   string
	source *node
}

func (r response) status() int {
	status, _ := strconv.Atoi(r.code) // a range has none
	return status
}

func (d *document) operations() (all []*operation) {
	for path, item := range d.root.get("paths").all() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		if item.get("$ref") != nil && slices.ContainsFunc(item.names, func(name string) bool { return name == "parameters" || slices.Contains(methods, name) }) {
			d.LeaveOut("what stands beside the $ref of "+brief(path), "only the path item that it points at is read")
		}
		item = d.follow(item)
		for method, source := range item.all() {
			if slices.Contains(methods, method) && d.err == nil {
				all = append(all, d.operation(strings.ToUpper(method), path, item, source))
			} else if slices.Contains(methods, strings.ToLower(method)) || method == "additionalOperations" {
				d.LeaveOut(method+" of "+brief(path), "only the usual methods are read, in lower case")
			}
			if len(all) > maxOperations {
				d.fail(task.Invalidf("the document has more than %d operations", maxOperations))
				return nil
			}
		}
		d.noteServers(item)
	}
	return all
}

func (d *document) operation(method, path string, item, source *node) *operation {
	op := &operation{method: method, path: path, source: source}
	for _, n := range slices.Concat(item.get("parameters").list(), source.get("parameters").list()) {
		n = d.follow(n)
		p := parameter{n.get("name").word(), n.get("in").word(), n}
		if !d.spend(1 + len(op.parameters)) {
			return op
		}
		// One of the operation's takes the place of one of the path's.
		op.parameters = append(slices.DeleteFunc(op.parameters, func(other parameter) bool { return other.name == p.name && other.in == p.in }), p)
	}
	for code, n := range source.get("responses").all() {
		if !strings.HasPrefix(code, "x-") && d.spend(100) {
			op.responses = append(op.responses, response{strings.Replace(code, "xx", "XX", 1), d.follow(n)})
		}
	}
	op.success = op.chooseSuccess()
	op.body, op.reply = d.content(d.follow(source.get("requestBody"))), d.content(op.success.source)
	return op
}

// chooseSuccess returns the response that the service gives when all is well. It has no code if there is none.
func (op *operation) chooseSuccess() response {
	codes := []string{"200", "204", "202", "201", "2XX"}
	if op.method == http.MethodPost {
		codes = []string{"201", "200", "202", "204", "2XX"}
	}
	if !slices.ContainsFunc(op.responses, func(r response) bool { return r.code < "4" }) {
		codes = []string{"default"}
	}
	for _, code := range codes {
		if i := slices.IndexFunc(op.responses, func(r response) bool { return r.code == code }); i >= 0 {
			return op.responses[i]
		}
	}
	return response{}
}

const problemJSON = "application/problem+json"

func bareType(mediaType string) string {
	bare, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	return strings.TrimSpace(bare)
}

func isJSON(mediaType string) bool {
	return slices.Contains([]string{"application/json", "application/*", "*/*"}, bareType(mediaType))
}

// content returns the schema of a request's or a response's JSON, or nil.
func (d *document) content(holder *node) *schema {
	for mediaType, media := range holder.get("content").all() {
		if described := d.follow(media).get("schema"); d.spend(1) && described != nil && (isJSON(mediaType) || bareType(mediaType) == problemJSON) {
			return d.schema(described)
		}
	}
	return nil
}

// takesJSON reports whether a request or a response has no content, or may be JSON.
func takesJSON(holder *node) bool {
	content := holder.get("content")
	return content == nil || len(content.names) == 0 || slices.ContainsFunc(content.names, isJSON)
}

// noteExtras notes all that a served operation has beside its fields, its list and its errors.
func (d *document) noteExtras(op *operation) {
	for _, p := range op.parameters {
		isRead := p.in == "path" && cmp.Or(p.source.get("style").word(), "simple") == "simple" ||
			p.in == "query" && op.of != nil && op.of.operations[blueprint.List] == op
		// The specification has these two ignored.
		if !isRead && (p.in != "header" || !slices.Contains([]string{"accept", "content-type"}, strings.ToLower(p.name))) {
			d.LeaveOut("the "+brief(p.in+" parameter "+p.name)+" of "+op.String(), "it is ignored")
		}
	}
	request := d.follow(op.source.get("requestBody"))
	for _, holder := range []*node{request, op.success.source} {
		for mediaType := range holder.get("content").all() {
			if d.spend(len(d.Unmet)) && !isJSON(mediaType) {
				d.LeaveOut("the media type "+brief(mediaType), "the service reads and writes only application/json")
			}
		}
	}
	if request != nil && (op.method == http.MethodGet || op.method == http.MethodDelete) {
		d.LeaveOut("the body of "+op.String(), "it is ignored")
	} else if request != nil && !request.get("required").isTrue() {
		d.Assume("A request that takes a body must have one.")
	}
	d.noteHeaders(op)
	for name := range op.source.get("callbacks").all() {
		d.LeaveOut("the callback "+brief(name)+" of "+op.String(), "the service calls no other")
	}
	d.noteServers(op.source)
	for _, name := range d.schemes(op) {
		d.LeaveOut("the security scheme "+brief(name), "no credential is asked for or checked, so anyone can call its operations")
	}
}

func (d *document) noteHeaders(op *operation) {
	for _, r := range op.responses {
		for name := range r.source.get("headers").all() {
			isSent := strings.EqualFold(name, "Content-Type") || strings.EqualFold(name, "Location") && op.locates && r.code == op.success.code
			if d.spend(len(d.Unmet)) && !isSent && r.status() != http.StatusUnauthorized {
				d.LeaveOut("the response header "+brief(name), "it is not sent")
			}
		}
	}
}

// schemes names the ways in which a caller is to prove who it is. An operation's own list takes the place of the document's.
func (d *document) schemes(op *operation) (names []string) {
	for _, requirement := range cmp.Or(op.source.get("security"), d.root.get("security")).list() {
		if d.spend(1 + len(requirement.names)*(1+len(d.Unmet))) {
			names = append(names, requirement.names...)
		}
	}
	return names
}
