package openapi

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// schema is what several schemas, with their references and their allOf, demand together of one value. What they
// demand of its items and its properties is left for later, since a schema may hold itself.
type schema struct {
	// sources are the objects that it was gathered from.
	sources []*node
	// kind is a type of JSON Schema but null, or is empty.
	kind, format, pattern string
	isNullable            bool
	isReadOnly            bool
	isWriteOnly           bool
	fallback              *node
	// enum has no null, and is nil unless the values are listed.
	enum       []*node
	min, max   *blueprint.Bound
	multipleOf float64
	// shortest and longest count characters or items. longest is 0 if there is no limit.
	shortest, longest int
	isDistinct        bool
	items             []*node

	names      []string
	properties map[string][]*node
	required   map[string]bool
	// isClosed admits no other properties, and isOpen says outright that there are others.
	isClosed, isOpen bool

	// unbuilt names the keywords that no field can hold.
	unbuilt []string
}

// unbuildable are the keywords of JSON Schema that assert something, and are never built.
var unbuildable = strings.Fields(`not if then else discriminator dependentRequired dependentSchemas dependencies patternProperties
	propertyNames minProperties maxProperties prefixItems contains unevaluatedItems contentSchema $dynamicRef`)

func (d *document) schema(nodes ...*node) *schema {
	s := &schema{properties: map[string][]*node{}, required: map[string]bool{}}
	for _, n := range nodes {
		d.gather(s, n, 0)
	}
	switch {
	case s.kind != "":
	case len(s.names) > 0:
		s.kind = "object"
	case s.items != nil:
		s.kind = "array"
	case len(s.enum) > 0 && s.enum[0].is(text):
		s.kind = "string"
	}
	return s
}

func (d *document) gather(s *schema, n *node, depth int) {
	if n.is(boolean) && !n.isTrue() {
		s.refuse("the schema false")
	}
	if !n.is(object) || !d.spend(1+len(n.names)+len(s.sources)) || slices.Contains(s.sources, n) {
		return
	}
	if depth > maxChain {
		d.fail(invalidAt(n.line, "more than %d schemas lead to one another", maxChain))
		return
	}
	s.sources = append(s.sources, n)
	if ref := n.get("$ref"); ref.is(text) {
		if d.follow(n); d.err == nil {
			d.gather(s, d.target(ref), depth+1)
		}
		if d.isOld { // there, what stands beside a reference is ignored
			return
		}
	}
	for _, part := range slices.Concat(n.get("allOf").list(), d.soleChoice(s, n, "anyOf"), d.soleChoice(s, n, "oneOf")) {
		d.gather(s, part, depth+1)
	}
	if d.spend(len(n.get("enum").list()) + len(n.get("required").list()) + len(n.get("allOf").list()) + len(n.get("type").list())) {
		s.addType(n)
		s.addValues(n)
		s.addLimits(n)
		d.addProperties(s, n)
	}
	for _, keyword := range unbuildable {
		if n.get(keyword) != nil {
			s.refuse(keyword)
		}
	}
}

// soleChoice returns the one alternative that is not null, if there is just one.
func (d *document) soleChoice(s *schema, n *node, keyword string) (choices []*node) {
	for _, choice := range n.get(keyword).list() {
		if kind := choice.get("type"); kind.is(null) || kind.word() == "null" {
			s.isNullable = true
		} else if choices = append(choices, choice); len(choices) > 1 || !d.spend(1) {
			s.refuse(keyword)
			return nil
		}
	}
	return choices
}

func (s *schema) refuse(what string) {
	if !slices.Contains(s.unbuilt, what) {
		s.unbuilt = append(s.unbuilt, what)
	}
}

func (s *schema) addType(n *node) {
	var kinds []string
	for _, kind := range append([]*node{n.get("type")}, n.get("type").list()...) {
		if kind.is(null) || kind.word() == "null" {
			s.isNullable = true
		} else if kind.is(text) {
			kinds = append(kinds, kind.text)
		}
	}
	switch {
	case len(kinds) == 0:
	case len(kinds) == 1 && (s.kind == "" || s.kind == kinds[0] || s.kind == "number" && kinds[0] == "integer"):
		s.kind = kinds[0]
	case len(kinds) > 1 || s.kind != "integer" || kinds[0] != "number":
		s.refuse("more than one type")
	}
	if n.get("contentEncoding").word() == "base64" {
		s.format = "byte"
	}
	s.format = cmp.Or(s.format, n.get("format").word())
	s.isNullable = s.isNullable || n.get("nullable").isTrue()
	s.isReadOnly = s.isReadOnly || n.get("readOnly").isTrue()
	s.isWriteOnly = s.isWriteOnly || n.get("writeOnly").isTrue()
}

func (s *schema) addValues(n *node) {
	if fallback := n.get("default"); s.fallback == nil && !fallback.is(null) {
		s.fallback = fallback
	}
	values := n.get("enum").list()
	if constant := n.get("const"); constant != nil {
		values = []*node{constant}
	}
	if values == nil {
		return
	}
	earlier, kept := map[string]bool{}, []*node{}
	for _, value := range s.enum {
		earlier[value.text] = true
	}
	seen := map[string]bool{}
	for _, value := range values {
		if value.is(null) {
			s.isNullable = s.isNullable || n.get("type") == nil
		} else if !seen[value.text] && (s.enum == nil || earlier[value.text]) {
			kept, seen[value.text] = append(kept, value), true
		}
	}
	s.enum = kept
}

func (s *schema) addLimits(n *node) {
	s.min = tighter(s.min, n.get("minimum"), n.get("exclusiveMinimum"), 1)
	s.max = tighter(s.max, n.get("maximum"), n.get("exclusiveMaximum"), -1)
	for _, unit := range []string{"Length", "Items"} {
		if least, isSet := n.get("min" + unit).number(); isSet {
			s.shortest = max(s.shortest, int(min(least, math.MaxInt32)))
		}
		if most, isSet := n.get("max" + unit).number(); isSet && most < 1 {
			s.refuse("max" + unit + " 0")
		} else if isSet {
			s.longest = int(min(most, float64(cmp.Or(s.longest, math.MaxInt32))))
		}
	}
	if step, isSet := n.get("multipleOf").number(); isSet && cmp.Or(s.multipleOf, step) != step {
		s.refuse("a second multipleOf")
	} else if isSet {
		s.multipleOf = step
	}
	if pattern := n.get("pattern").word(); pattern != "" && cmp.Or(s.pattern, pattern) != pattern {
		s.refuse("a second pattern")
	} else if pattern != "" {
		s.pattern = pattern
	}
	s.isDistinct = s.isDistinct || n.get("uniqueItems").isTrue()
	if items := n.get("items"); items.is(array) {
		s.refuse("a tuple")
	} else if items != nil {
		s.items = append(s.items, items)
	}
}

// tighter returns the bound that admits the least. In 3.0 exclusive is a flag on inclusive, and later a bound of its
// own. inward is 1 for a minimum and -1 for a maximum.
func tighter(bound *blueprint.Bound, inclusive, exclusive *node, inward float64) *blueprint.Bound {
	for _, n := range []*node{inclusive, exclusive} {
		value, isSet := n.number()
		next := &blueprint.Bound{Value: value, Exclusive: n == exclusive || exclusive.isTrue()}
		if isSet && (bound == nil || value*inward > bound.Value*inward || value == bound.Value && next.Exclusive) {
			bound = next
		}
	}
	return bound
}

func (d *document) addProperties(s *schema, n *node) {
	for name, property := range n.get("properties").all() {
		if !d.spend(1) {
			return
		}
		if s.properties[name] == nil {
			s.names = append(s.names, name)
		}
		s.properties[name] = append(s.properties[name], property)
	}
	for _, name := range n.get("required").list() {
		s.required[name.text] = true
	}
	for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
		switch others := n.get(keyword); {
		case others == nil:
		case others.is(boolean):
			s.isClosed, s.isOpen = s.isClosed || !others.isTrue(), s.isOpen || others.isTrue()
		case len(others.names) > 0:
			s.refuse("a schema for " + keyword)
		default:
			s.isOpen = true
		}
	}
}

func (s *schema) has(name string) bool { return s != nil && s.properties[name] != nil }

// limits spells each of the limits that the schema sets, and has "" in the place of one that it does not.
func (s *schema) limits() []string {
	var values []string
	for _, value := range s.enum {
		values = append(values, value.text)
	}
	slices.Sort(values)
	limits := []string{strings.Join(values, "\x00"), s.format, s.pattern}
	for _, limit := range []any{s.min, s.max, s.shortest, s.longest, s.multipleOf} {
		spelled := fmt.Sprint(limit)
		if spelled == "0" || spelled == "<nil>" {
			spelled = ""
		}
		limits = append(limits, spelled)
	}
	return limits
}
