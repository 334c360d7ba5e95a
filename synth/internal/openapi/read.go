// Package openapi reads an OpenAPI 3 document into a blueprint.
//
// Its paths are grouped into resources, each a collection path and that path with one parameter. A resource's request
// and reply schemas together decide its fields. Whatever the blueprint cannot carry becomes an unmet claim.
package openapi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

// lazily compiles a pattern when it is first used, so that a process which reads no document pays nothing.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// opening matches the start of JSON, or of YAML after its comments and directives.
var opening = lazily(`^[\s\x{FEFF}]*(?:[{\[]|(?:(?:#[^\r\n]*|%[^\r\n]*|---[ \t]*(?:#[^\r\n]*)?)[\r\n]\s*)*["']?[\w$-]+["']?[ \t]*:(?:[\s\x{A0}]|$))`)

// Recognizes reports whether a text is JSON or YAML, and so is meant for Read.
func Recognizes(text string) bool { return opening().MatchString(text) }

// Read returns the blueprint of a document, with a claim for each operation and each resource's properties. The
// blueprint is valid, and the same text gives the same reading. A text that cannot be read gives a task.InvalidRequest.
func Read(text string) (blueprint.Reading, error) {
	root, err := parse(text)
	if err != nil {
		return blueprint.Reading{}, err
	}
	d := &document{root: root, steps: maxSteps}
	if err := d.checkVersion(); err != nil {
		return blueprint.Reading{}, err
	}
	reading := d.reading()
	if d.err != nil {
		return blueprint.Reading{}, d.err
	}
	if err := reading.Blueprint.Validate(); err != nil {
		return blueprint.Reading{}, task.Invalidf("the document cannot be served: %v", err)
	}
	return reading, nil
}

// document is a blueprint in the making.
type document struct {
	blueprint.Notes
	root *node
	// isOld is set for version 3.0, whose schemas are not quite JSON Schema.
	isOld bool
	// steps is how much more work may be done. err is the first fault; after it, every reference leads to nothing.
	steps int
	err   error

	built  blueprint.Blueprint
	claims []blueprint.Claim
}

var knownVersion = lazily(`^3(\.[012](\.\d+)?)?$`)

func (d *document) checkVersion() error {
	version := d.root.get("openapi")
	switch {
	case version == nil && d.root.get("swagger") != nil:
		return task.Invalidf("the spec is a Swagger 2 document; convert it to OpenAPI 3")
	case version == nil:
		return task.Invalidf(`the spec is JSON or YAML with no "openapi" version; give an OpenAPI 3 document, or a SQL schema`)
	case !knownVersion().MatchString(version.text):
		return invalidAt(version.line, "the version %q is not one of OpenAPI 3.0, 3.1 and 3.2", brief(version.text))
	}
	d.isOld = version.text == "3" || strings.HasPrefix(version.text, "3.0")
	return nil
}

func (d *document) reading() blueprint.Reading {
	d.built = blueprint.Blueprint{Kind: blueprint.KindService, Title: brief(d.root.get("info").get("title").word())}
	operations := d.operations()
	if len(operations) == 0 {
		d.fail(task.Invalidf("the document has no operations under paths"))
	}
	for _, r := range d.resources(operations) {
		r.build()
	}
	served := slices.DeleteFunc(slices.Clone(operations), func(op *operation) bool { return len(op.needs) == 0 })
	d.readErrors(served)
	for _, op := range served {
		d.noteExtras(op)
	}
	for name := range d.root.get("webhooks").all() {
		d.LeaveOut("webhook "+brief(name), "the service calls no other")
	}
	d.noteServers(d.root)
	d.Assume("Bad input gets %d, a missing row 404 and a duplicate 409, also where the document does not list them.", d.built.Invalid())
	d.Assume("Only the document's structure is read: a rule that is stated only in a description is not built.")

	var claims []blueprint.Claim
	for _, op := range operations {
		claim := blueprint.Claim{Text: op.String(), Unmet: op.fault}
		if op.fault == "" {
			claim.Needs = op.needs
		}
		claims = append(claims, claim)
	}
	return blueprint.Reading{Blueprint: &d.built, Claims: slices.Concat(claims, d.claims, d.Unmet), Assumptions: d.Assumptions}
}

// serverPath finds the path in a server's URL, which may have variables anywhere.
var serverPath = lazily(`^(?:[^/]*//)?[^/]*(/.*[^/])`)

func (d *document) noteServers(holder *node) {
	for _, server := range holder.get("servers").list() {
		url := server.get("url").word()
		if match := serverPath().FindStringSubmatch(url); match != nil && !strings.HasPrefix(match[1], "//") {
			d.Assume("Paths are served from the root. A server's own prefix, as in %s, is for a proxy to add.", brief(url))
			return
		}
	}
}

func (d *document) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func invalidAt(line int, format string, args ...any) error {
	return task.Invalidf("line %d of the document: %s", line, fmt.Sprintf(format, args...))
}

// brief makes a document's text fit into a sentence.
func brief(text string) string {
	const most = 120
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > most {
		return string(letters[:most]) + "..."
	}
	return string(letters)
}
