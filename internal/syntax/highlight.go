package syntax

import (
	"context"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/css"
	"github.com/smacker/go-tree-sitter/html"
	"github.com/smacker/go-tree-sitter/toml"
)

// A file beyond these is left plain: it was not written to be read, and a browser would labour over its tokens.
const (
	maxHighlightedBytes = 256 << 10
	maxHighlightedLine  = 5000
	highlightTimeout    = 2 * time.Second
)

// Token is a stretch of text that has one colour.
type Token struct {
	Kind string `json:"kind,omitempty" enum:"keyword,string,constant,comment,function,type,property,tag" doc:"Absent for plain text"`
	Text string `json:"text"`
}

type colour uint8

const (
	plain colour = iota
	keyword
	quoted
	constant
	comment
	function
	typeName
	property
	tag
)

var colourNames = [...]string{"", "keyword", "string", "constant", "comment", "function", "type", "property", "tag"}

// shownOnly has the grammars of the files that Forge highlights but has no rules for.
var shownOnly = map[string]func() *grammar{
	".css": load(css.GetLanguage), ".html": load(html.GetLanguage), ".htm": load(html.GetLanguage), ".toml": load(toml.GetLanguage),
	".json": javaScript.grammar,
}

// embedded gives the language of the text in an HTML element.
var embedded = map[string]string{"script_element": ".js", "style_element": ".css"}

// colourOfKind is by a named node's kind, or by "parent's kind.field" for an identifier.
var colourOfKind = func() map[string]colour {
	byKind := map[string]colour{}
	for c, kinds := range map[colour]string{
		plain:   `interpolation template_substitution`,
		keyword: `this super at_keyword important doctype`,
		quoted: `string template_string interpreted_string_literal raw_string_literal rune_literal regex string_value
			quoted_attribute_value attribute_value`,
		constant: `integer float number true false none null nil undefined iota int_literal float_literal boolean escape_sequence
			integer_value float_value color_value entity`,
		comment: `comment`,
		function: `function_name decorator function_definition.name function_declaration.name method_declaration.name
			method_definition.name call.function call_expression.function`,
		typeName: `type_identifier predefined_type class_name id_name class_definition.name class_declaration.name
			new_expression.constructor type.`,
		property: `property_name attribute_name bare_key keyword_argument.name pair.key jsx_attribute.`,
		tag:      `tag_name jsx_opening_element.name jsx_closing_element.name jsx_self_closing_element.name`,
	} {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = c
		}
	}
	return byKind
}()

// Highlight cuts a file's text, which must be valid UTF-8, into tokens. A file in an unknown language is one plain token.
func Highlight(name, source string) []Token {
	colours := make([]colour, len(source))
	if isReadable(source) {
		paint(extension(name), []byte(source), colours)
	}
	tokens := []Token{}
	for start, end := 0, 1; end <= len(source); end++ {
		if end == len(source) || colours[end] != colours[start] {
			tokens, start = append(tokens, Token{Kind: colourNames[colours[start]], Text: source[start:end]}), end
		}
	}
	return tokens
}

func isReadable(source string) bool {
	for line := range strings.Lines(source) {
		if len(line) > maxHighlightedLine {
			return false
		}
	}
	return len(source) <= maxHighlightedBytes
}

// paint gives each byte of the source its colour.
func paint(extension string, source []byte, colours []colour) {
	get := shownOnly[extension]
	if dialect, known := dialects[extension]; known {
		get = dialect.grammar
	} else if get == nil {
		return
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(get().language)
	parser.SetOperationLimit(int(highlightTimeout.Microseconds()))
	tree, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	painter{cursor, source, colours}.paint("", 0)
}

type painter struct {
	cursor  *sitter.TreeCursor
	source  []byte
	colours []colour
}

// paint colours the node at the cursor, and then its children over it.
func (p painter) paint(parent string, depth int) {
	node := p.cursor.CurrentNode()
	kind, start, end := node.Type(), node.StartByte(), node.EndByte()
	if c, has := colourOf(node, kind, parent+"."+p.cursor.CurrentFieldName()); has {
		for i := start; i < end; i++ {
			p.colours[i] = c
		}
	} else if kind == "raw_text" {
		paint(embedded[parent], p.source[start:end], p.colours[start:end])
	}
	if depth == maxDepth || kind == "doctype" || !p.cursor.GoToFirstChild() {
		return
	}
	for more := true; more; more = p.cursor.GoToNextSibling() {
		p.paint(kind, depth+1)
	}
	p.cursor.GoToParent()
}

func colourOf(node *sitter.Node, kind, place string) (c colour, has bool) {
	if !node.IsNamed() { // the grammar spells it out: a keyword, or punctuation
		isWord := len(kind) > 1 && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz@ ") == ""
		return keyword, isWord && !strings.HasPrefix(place, "predefined_type.")
	}
	if c, has = colourOfKind[kind]; !has && strings.HasSuffix(kind, "identifier") {
		c, has = colourOfKind[place]
	}
	return c, has
}
