package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"forge/internal/task"
)

// parse reads JSON or YAML. JSON has a reader of its own because the YAML one refuses some of it, such as "\ud83d\ude00".
func parse(source string) (*node, error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	if !utf8.ValidString(source) {
		return nil, task.Invalidf("the document is not UTF-8; save it as UTF-8")
	}
	jsonErr := json.Unmarshal([]byte(source), new(json.RawMessage))
	if jsonErr == nil {
		r := jsonReader{Decoder: json.NewDecoder(strings.NewReader(source)), source: source, line: 1}
		r.UseNumber()
		return r.value()
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	if err := decoder.Decode(&first); err != nil {
		if broken, isKnown := errors.AsType[*json.SyntaxError](jsonErr); isKnown && strings.HasPrefix(strings.TrimSpace(source), "{") {
			return nil, invalidAt(1+strings.Count(source[:broken.Offset], "\n"), "it is not JSON: %v", broken)
		}
		return nil, task.Invalidf("the document is not YAML: %s", brief(strings.TrimPrefix(err.Error(), "yaml: ")))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, task.Invalidf("the file holds more than one YAML document")
	}
	return (&yamlReader{anchored: map[*yaml.Node]*node{}}).value(first.Content[0])
}

func (n *node) add(name string, member *node, line int) error {
	if n.members[name] != nil {
		return invalidAt(line, "the key %q appears twice", brief(name))
	}
	if n.members == nil {
		n.members = map[string]*node{}
	}
	n.names, n.members[name] = append(n.names, name), member
	return nil
}

// jsonReader reads valid JSON. line is that of the text up to offset.
type jsonReader struct {
	*json.Decoder
	source       string
	offset, line int
}

func (r *jsonReader) value() (*node, error) {
	token, err := r.Token()
	r.line += strings.Count(r.source[r.offset:r.InputOffset()], "\n")
	r.offset = int(r.InputOffset())
	n := &node{line: r.line}
	switch value := token.(type) {
	case json.Delim:
		return n, r.fill(n, value == '{')
	case bool:
		n.kind, n.text = boolean, fmt.Sprint(value)
	case json.Number:
		n.kind, n.text = number, value.String()
	case string:
		n.kind, n.text = text, value
	}
	return n, err
}

func (r *jsonReader) fill(n *node, isObject bool) error {
	for r.More() {
		item, err := r.value()
		if err != nil {
			return err
		}
		if !isObject {
			n.items = append(n.items, item)
			continue
		}
		member, err := r.value()
		if err == nil {
			err = n.add(item.text, member, item.line)
		}
		if err != nil {
			return err
		}
	}
	if n.kind = array; isObject {
		n.kind = object
	}
	_, err := r.Token()
	return err
}

// yamlReader lets an alias share the node of its anchor, so that the tree is never larger than the text.
type yamlReader struct {
	// anchored has nil for a node that is still being read.
	anchored map[*yaml.Node]*node
	merged   int
}

func (r *yamlReader) value(source *yaml.Node) (*node, error) {
	if source.Kind == yaml.AliasNode {
		source = source.Alias
	}
	if known, isKnown := r.anchored[source]; isKnown && known == nil {
		return nil, invalidAt(source.Line, "the anchor %s holds itself", brief(source.Anchor))
	} else if isKnown {
		return known, nil
	}
	n := &node{line: source.Line}
	if source.Anchor != "" {
		r.anchored[source] = nil
		defer func() { r.anchored[source] = n }()
	}
	switch source.Kind {
	case yaml.MappingNode:
		n.kind = object
		return n, r.fill(n, source.Content)
	case yaml.SequenceNode:
		n.kind = array
		for _, child := range source.Content {
			item, err := r.value(child)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	default:
		n.kind, n.text = scalar(source)
	}
	return n, nil
}

// scalar keeps a date as text, since OpenAPI admits only JSON's types.
func scalar(source *yaml.Node) (kind, string) {
	var value any
	switch tag := source.ShortTag(); {
	case tag == "!!null":
		return null, ""
	case tag == "!!bool":
		return boolean, strings.ToLower(source.Value)
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(source.Value)):
		return number, source.Value
	case (tag == "!!int" || tag == "!!float") && source.Decode(&value) == nil:
		return number, fmt.Sprint(value)
	}
	return text, source.Value
}

func (r *yamlReader) fill(n *node, pairs []*yaml.Node) error {
	var merged []*node
	for i := 0; i < len(pairs); i += 2 {
		member, err := r.value(pairs[i+1])
		if err == nil && pairs[i].Tag == "!!merge" {
			merged = append(append(merged, member), member.items...)
		} else if err == nil {
			err = n.add(pairs[i].Value, member, pairs[i].Line)
		}
		if err != nil {
			return err
		}
	}
	for _, other := range merged {
		if r.merged += 1 + len(other.names); r.merged > maxSteps/10 {
			return invalidAt(n.line, "its merge keys copy more than %d values", maxSteps/10)
		}
		for name, member := range other.all() {
			if n.members[name] == nil {
				_ = n.add(name, member, n.line) // it is new
			}
		}
	}
	return nil
}
