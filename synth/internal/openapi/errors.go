package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// readErrors decides the status of bad input and the form of every error, which are the same for the whole service.
func (d *document) readErrors(served []*operation) {
	var described []*node
	for _, op := range served {
		if op.documents("400") && !op.documents("422") {
			d.built.InvalidStatus = http.StatusBadRequest
		}
	}
	for _, op := range served {
		for _, r := range op.responses {
			if r.code != op.success.code && d.spend(len(d.Unmet)) && d.isGiven(op, r) {
				described = append(described, d.errorSchema(r)...)
			}
		}
	}
	if described == nil {
		return
	}
	s := d.schema(described...)
	if s.isClosed {
		d.LeaveOut("additionalProperties in an error", "an error also says its cause, in a property of its own")
	}
	// The service's own detail is a sentence or, for bad input, a list of problems.
	if detail := d.schema(s.properties["detail"]...); s.has("detail") && (detail.kind != "string" || len(detail.unbuilt) > 0) {
		if problem := d.schema(detail.items...); slices.ContainsFunc(problem.names, func(name string) bool { return problem.required[name] && !words("type loc msg").has(name) }) || detail.kind == "object" {
			d.LeaveOut("detail in an error", "it is a sentence or, for bad input, a list of objects with type, loc and msg")
		}
		s.names = slices.DeleteFunc(s.names, func(name string) bool { return name == "detail" })
	}
	d.built.Errors = d.parts(s, "an error", false, errorFact)
	d.claims = append(d.claims, blueprint.Claim{Text: "the form of an error", Needs: []blueprint.Need{{Kind: blueprint.NeedErrors}}})
}

func (op *operation) documents(code string) bool {
	return slices.ContainsFunc(op.responses, func(r response) bool { return r.code == code })
}

// errorFact takes a lone "error" for the sentence, and one beside a sentence for a code.
func errorFact(outer *schema, name string, s *schema) blueprint.Fact {
	fact := meant(errorMeanings, name, s)
	if fact == blueprint.FactCode && blueprint.Snake(name) == "error" && !slices.ContainsFunc(outer.names, words("message msg error_message error_description").has) {
		return blueprint.FactMessage
	}
	return fact
}

// errorSchema returns that of an error response, if it has one that the service can keep to.
func (d *document) errorSchema(r response) (described []*node) {
	for mediaType, media := range r.source.get("content").all() {
		n := d.follow(media).get("schema")
		switch bare := bareType(mediaType); {
		case !d.spend(len(d.Unmet)):
		case !isJSON(bare) && bare != problemJSON:
			d.LeaveOut("the media type "+brief(mediaType), "the service reads and writes only application/json")
		case cmp.Or(d.schema(n).kind, "object") != "object":
			d.LeaveOut("an error that is not an object", "every error is a JSON object")
		case d.schema(d.schema(n).properties["detail"]...).kind == "array" && r.status() != d.built.Invalid():
			d.LeaveOut("detail in an error", "it is a list only for bad input, and else a sentence")
		default:
			if bare == problemJSON && !takesJSON(r.source) {
				d.built.ErrorMediaType = problemJSON
			}
			described = append(described, n)
		}
	}
	return described
}

// isGiven reports whether the service can give a response other than the success. One that it never gives is noted.
func (d *document) isGiven(op *operation, r response) bool {
	what := "the status " + brief(r.code) + " of " + op.String()
	switch status := r.status(); {
	case r.code == "default", r.code == "4XX", strings.HasPrefix(r.code, "5"), status == http.StatusNotFound, status == d.built.Invalid():
		return true
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity && op.documents("400"):
		d.Assume("All bad input gets %d, whether it is malformed or breaks a rule.", d.built.Invalid())
		return true
	case status == http.StatusUnprocessableEntity:
		d.LeaveOut(what, "the service has one status for bad input, and other operations document 400")
	case status == http.StatusConflict && op.of != nil && d.canConflict(op, r):
		return true
	case status == http.StatusConflict:
		d.LeaveOut(what, "the document does not say which rows conflict, so it is never given")
	case (status == http.StatusUnauthorized || status == http.StatusForbidden) && len(d.schemes(op)) > 0: // the scheme is unmet
	case strings.HasPrefix(r.code, "2") && op.method != http.MethodGet && (op.method != http.MethodPut || status != http.StatusCreated):
		d.Assume("Of its successes, %s gives %s.", op, op.success.code)
	default:
		d.LeaveOut(what, "it is never given")
	}
	return false
}

var duplicate = lazily(`(?i)already|duplicate|unique|taken|in use|exists`)

// canConflict reports whether a write can meet a duplicate. A property becomes unique if the description of the
// response speaks of duplicates, and names just that one.
func (d *document) canConflict(op *operation, r response) bool {
	e := d.built.Entity(op.of.Name)
	if op.body == nil {
		return false
	}
	description := r.source.get("description").word()
	said := "_" + strings.Join(strings.FieldsFunc(strings.ToLower(description), func(r rune) bool { return r < '0' || r > '9' && r < 'a' }), "_") + "_"
	var named []*blueprint.Field
	for i := range e.Fields {
		f := &e.Fields[i]
		if f.Auto == "" && (strings.Contains(said, "_"+blueprint.Snake(f.Name)+"_") || strings.Contains(said, "_"+strings.ToLower(f.Name)+"_")) {
			named = append(named, f)
		}
	}
	switch {
	case len(named) == 0:
		return len(e.UniqueSets()) > 0 || op.method == http.MethodPost && e.Field(e.Key[0]).Auto == ""
	case len(named) > 1 || !duplicate().MatchString(description) || !named[0].Is(blueprint.String, blueprint.Email, blueprint.URL, blueprint.UUID, blueprint.Integer) || named[0].Default != nil:
		return false
	case named[0].Name != e.Key[0]:
		named[0].Unique = true
		d.Assume("No two rows of %s have the same %s, going by the description of its 409.", op.of.collection, named[0].Name)
	}
	return true
}
