package syntax

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Language is a language that Forge parses.
type Language string

// The languages. TypeScript counts as JavaScript.
const (
	Python     Language = "Python"
	Go         Language = "Go"
	JavaScript Language = "JavaScript"
)

type dialect struct {
	language Language
	grammar  func() *grammar
}

var (
	javaScript = dialect{JavaScript, load(javascript.GetLanguage)}
	typeScript = dialect{JavaScript, load(typescript.GetLanguage)}
	dialects   = map[string]dialect{
		".py": {Python, load(python.GetLanguage)},
		".go": {Go, load(golang.GetLanguage)},
		".js": javaScript, ".jsx": javaScript, ".mjs": javaScript, ".cjs": javaScript,
		".ts": typeScript, ".mts": typeScript, ".cts": typeScript, ".tsx": {JavaScript, load(tsx.GetLanguage)},
	}
)

// grammar is tree-sitter's, with the names of its symbols and fields by their numbers.
type grammar struct {
	language *sitter.Language
	kinds    []kind
	fields   []string
}

type kind struct {
	name  string
	class Class
}

func load(get func() *sitter.Language) func() *grammar {
	return sync.OnceValue(func() *grammar {
		g := &grammar{language: get(), fields: []string{""}}
		for symbol := range sitter.Symbol(g.language.SymbolCount()) {
			k := kind{name: g.language.SymbolName(symbol)}
			if g.language.SymbolType(symbol) == sitter.SymbolTypeRegular {
				k.class = classOfKind[k.name]
			}
			g.kinds = append(g.kinds, k)
		}
		for name := g.language.FieldName(1); name != ""; name = g.language.FieldName(len(g.fields)) {
			g.fields = append(g.fields, name)
		}
		return g
	})
}

func (g *grammar) kind(symbol uint16) kind {
	if int(symbol) >= len(g.kinds) {
		return kind{name: "ERROR"}
	}
	return g.kinds[symbol]
}

// LanguageOf returns the language of a file by its name, or "".
func LanguageOf(name string) Language { return dialects[extension(name)].language }

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Class is what the grammars have in common, so that a rule is written once.
type Class uint8

// The classes of node.
const (
	Other    Class = iota
	Function       // with a "body"
	Loop           // also a comprehension
	Branch         // an if statement
	Block
	Invocation
	Assignment // or a declaration with a value
	Import
	Name
	Member // At(0) is the object, At(-1) the property
	Index  // At(0) is the container
	String
	Literal // a number, a truth value or nothing
	List
	Pair   // At(0) is the key or keyword, At(-1) the value
	Binary // with "left", "operator" and "right"
	Choice // a conditional expression
	Wrapper
	classes
)

var classOfKind = func() map[string]Class {
	byKind := map[string]Class{}
	for class, kinds := range map[Class]string{
		Function: `function_definition lambda function_declaration function_expression arrow_function method_definition
			generator_function generator_function_declaration method_declaration func_literal`,
		Loop: `for_statement while_statement for_in_statement do_statement
			list_comprehension set_comprehension dictionary_comprehension generator_expression`,
		Branch:     `if_statement elif_clause`,
		Block:      `block statement_block module program source_file expression_case default_case switch_case`,
		Invocation: `call call_expression new_expression`,
		Assignment: `assignment augmented_assignment named_expression as_pattern variable_declarator assignment_expression
			augmented_assignment_expression short_var_declaration assignment_statement var_spec const_spec`,
		Import:  `import_statement import_from_statement export_statement import_spec`,
		Name:    `identifier shorthand_property_identifier`,
		Member:  `attribute member_expression selector_expression qualified_type`,
		Index:   `subscript subscript_expression index_expression slice_expression`,
		String:  `string template_string interpreted_string_literal raw_string_literal`,
		Literal: `integer float number true false none null nil undefined int_literal float_literal rune_literal`,
		List:    `list tuple set dictionary array object literal_value concatenated_string`,
		Pair:    `pair keyword_argument keyed_element`,
		Binary:  `binary_operator boolean_operator binary_expression`,
		Choice:  `conditional_expression ternary_expression`,
		Wrapper: `parenthesized_expression await await_expression as_expression satisfies_expression non_null_expression
			literal_element pointer_type type type_annotation`,
	} {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = class
		}
	}
	return byKind
}()

var systemSuffix = regexp.MustCompile(`_(linux|darwin|windows|\w+bsd|solaris|plan9|aix|js|wasm|wasip1|amd64|arm64|arm|386|riscv64|s390x|ppc64\w*|mips\w*|loong64)\.go$`)

// IsForSomeSystems reports whether the file is one of several Go files that stand for each other.
func (f *File) IsForSomeSystems() bool {
	return f.Language == Go && (systemSuffix.MatchString(f.Path) || strings.Contains(f.Source, "//go:build"))
}

// IsOtherLanguage reports whether a file is named like source that Forge does not read.
func IsOtherLanguage(name string) bool {
	return slices.Contains(strings.Fields(".vue .svelte .astro .ipynb .pyx .rs .java .kt .rb .php .cs .swift .c .cc .cpp"), path.Ext(name))
}
