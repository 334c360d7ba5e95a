package openapi

import (
	"iter"
	"math"
	"net/url"
	"strconv"
	"strings"

	"forge/internal/task"
)

type kind int

const (
	null kind = iota
	boolean
	number
	text
	array
	object
)

// node is a value of the document. Its methods take nil for one that is missing.
type node struct {
	kind kind
	line int
	// text spells a scalar.
	text    string
	items   []*node
	names   []string
	members map[string]*node
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) get(name string) *node {
	if n == nil {
		return nil
	}
	return n.members[name]
}

// all yields an object's members in the document's order.
func (n *node) all() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for i := 0; n != nil && i < len(n.names); i++ {
			if !yield(n.names[i], n.members[n.names[i]]) {
				return
			}
		}
	}
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) word() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) isTrue() bool { return n.is(boolean) && n.text == "true" }

func (n *node) number() (float64, bool) {
	value, err := strconv.ParseFloat(n.word(), 64)
	return value, n.is(number) && err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

const (
	// maxSteps bounds the work on one document, which aliases and references could otherwise multiply without end.
	maxSteps = 2_000_000
	// maxChain is the most references, or schemas in one another, that may lead to a value.
	maxChain = 64
)

// spend reports whether there is time for so much more work.
func (d *document) spend(steps int) bool {
	if d.steps -= steps; d.steps < 0 {
		d.fail(task.Invalidf("the document's references and aliases expand to more than %d values", maxSteps))
	}
	return d.err == nil
}

// follow returns what a node stands for, which is itself unless it is a reference.
func (d *document) follow(n *node) *node {
	for range maxChain {
		if !n.get("$ref").is(text) {
			return n
		}
		n = d.target(n.get("$ref"))
	}
	d.fail(invalidAt(n.line, "its references form a cycle"))
	return nil
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// target returns the node that the value of a $ref points at.
func (d *document) target(ref *node) *node {
	pointer, isLocal := strings.CutPrefix(ref.text, "#")
	if !isLocal {
		d.fail(invalidAt(ref.line, "%q is outside the document, and no other file or address is read; bundle them into one", brief(ref.text)))
	}
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	parts := strings.Split(pointer, "/")
	if !d.spend(len(parts)) {
		return nil
	}
	n := d.root
	for _, part := range parts[1:] {
		if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(n.list()) {
			n = n.items[i]
		} else {
			n = n.get(unescapePointer.Replace(part))
		}
	}
	if n == nil || parts[0] != "" {
		d.fail(invalidAt(ref.line, "%q points at nothing", brief(ref.text)))
		return nil
	}
	return n
}
