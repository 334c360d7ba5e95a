package stub

import (
	"cmp"
	"regexp"
	"strings"

	"forge/internal/syntax"
)

type javaScript struct{ typed bool }

var (
	// exporting matches the statements that CommonJS modules export with, and those that load another module.
	exporting = regexp.MustCompile(`^(Object\.\w+\((module\.)?exports\b|require\()`)
	mainTest  = regexp.MustCompile(`require\.main|import\.meta|process\.argv|module\.parent`)
)

func (javaScript) name(n *syntax.Node) string {
	switch n.Kind {
	case "assignment_expression":
		return strings.TrimPrefix(strings.TrimPrefix(n.Child("left").Source(), "module."), "exports.")
	case "pair":
		return n.Child("key").Source()
	case "field_definition":
		return n.Child("property").Source()
	case "class":
		return ""
	}
	return n.Child("name").Source()
}

func (javaScript) role(statement *syntax.Node) role {
	switch statement.Kind {
	case "expression_statement":
		value := statement.At(0).Bare()
		if value.Is("unary_expression") { // void main()
			value = value.Child("argument").Bare()
		}
		if value.Class() == syntax.Invocation && !exporting.MatchString(statement.Text) {
			return acts
		}
	case "if_statement":
		if !mainTest.MatchString(statement.Child("condition").Source()) && strings.Contains(statement.Text, "exports") {
			return declares
		}
		return acts
	case "try_statement":
		return groups
	case "for_statement", "for_in_statement", "while_statement", "do_statement", "switch_statement", "throw_statement":
		return acts
	}
	return declares
}

func (javaScript) definitions(statement *syntax.Node) []definition {
	if statement.Is("import_statement") {
		return imports(statement)
	}
	declaration := cmp.Or(statement.Child("declaration"), statement)
	if name := declaration.Child("name"); name != nil {
		return []definition{{name.Text, strings.Replace(statement.Text, "export default ", "", 1)}}
	}
	var found []definition
	for _, declarator := range declaration.Children {
		pattern, value := declarator.Child("name"), declarator.Child("value").Source()
		switch {
		case !declarator.Is("variable_declarator"):
		case pattern.Is("object_pattern") && len(value) <= longestName: // as in const { a, b } = require("c")
			for _, part := range pattern.Children {
				for name := range part.Find("identifier", "shorthand_property_identifier_pattern") {
					found = append(found, definition{name.Text, "const { " + part.Text + " } = " + value + ";"})
				}
			}
		default:
			for name := range pattern.Find("identifier", "shorthand_property_identifier_pattern") {
				found = append(found, definition{name.Text, statement.Text})
			}
		}
	}
	return found
}

// imports returns an import for each name alone, because the new module may have the others.
func imports(statement *syntax.Node) []definition {
	head, from := "import ", " from "+statement.Child("source").Source()+";"
	if strings.HasPrefix(statement.Text, "import type ") {
		head += "type "
	}
	var found []definition
	for name := range statement.Find("identifier") {
		switch parent := name.Parent; parent.Kind {
		case "import_specifier":
			if name == parent.At(-1) {
				found = append(found, definition{name.Text, head + "{ " + parent.Text + " }" + from})
			}
		case "namespace_import":
			found = append(found, definition{name.Text, head + parent.Text + from})
		case "import_clause":
			found = append(found, definition{name.Text, head + name.Text + from})
		case "import_require_clause":
			found = append(found, definition{name.Text, statement.Text})
		}
	}
	return found
}

// nothing is undefined, in a form that leaves a function's inferred type as it was.
func (j javaScript) nothing() string {
	if j.typed {
		return "undefined as never"
	}
	return "undefined"
}

// inert leaves the body in place, since TypeScript infers from it the types that other files use.
func (j javaScript) inert(_ *module, function *syntax.Node) []splice {
	body, always := function.Child("body"), "true"
	if j.typed {
		always = "true as boolean"
	}
	if !body.Is("statement_block") {
		return []splice{insert(body.Start, "("+always+") ? "+j.nothing()+" : ("), insert(body.End(), ")")}
	}
	for _, statement := range body.Children {
		for call := range statement.Find("call_expression") {
			if call.Child("function").Is("super") && function.Child("name").Source() == "constructor" {
				return []splice{insert(statement.End(), "; if ("+always+") return;")}
			}
		}
	}
	return []splice{insert(body.Start+1, " if ("+always+") return "+j.nothing()+";")}
}

func (javaScript) restore(_, _ *module, old, current *syntax.Node) splice {
	if old.Class() != syntax.Function {
		return swap(current, old.Text+";")
	}
	if old.Kind == current.Kind || isExpression(old) && isExpression(current) {
		return swap(current, old.Text)
	}
	// The function changed its form, say from an arrow to a declaration, so the old one is written in the new form.
	parameters := cmp.Or(old.Child("parameters").Source(), "("+old.Child("parameter").Source()+")")
	body := old.Child("body").Text
	if !old.Child("body").Is("statement_block") {
		body = "{ return (" + body + "); }"
	}
	head, star := "", ""
	if current.Is("method_definition") && strings.Contains(headOf(current), "static ") {
		head = "static "
	}
	if strings.Contains(headOf(old), "async") {
		head += "async "
	}
	if strings.Contains(headOf(old), "*") {
		star = "*"
	}
	switch {
	case current.Is("arrow_function") && star == "":
		return swap(current, head+parameters+" => "+body)
	case !current.Is("method_definition"):
		head += "function "
	}
	return swap(current, head+star+current.Child("name").Source()+parameters+" "+body)
}

// headOf returns the keywords that a function starts with.
func headOf(function *syntax.Node) string {
	first := cmp.Or(function.Child("name"), function.Child("parameters"), function.Child("parameter"), function.Child("body"))
	return function.Text[:first.Start-function.Start]
}

func (javaScript) mute(statement *syntax.Node) splice { return insert(statement.Start, "if (false) ") }

func (j javaScript) guard(_ *module, statement *syntax.Node) []wrapping {
	var wrappings []wrapping
	for _, declarator := range cmp.Or(statement.Child("declaration"), statement).Children {
		value := declarator.Child("value")
		if !declarator.Is("variable_declarator") || value == nil || exporting.MatchString(value.Text) {
			continue
		}
		empty := map[string]string{"object_pattern": " ?? {}", "array_pattern": " ?? []"}[declarator.Child("name").Kind]
		if empty == "" && !runs(value, "call_expression", "new_expression", "member_expression", "subscript_expression", "spread_element") {
			continue
		}
		opening := "(() => { try { return ("
		if runs(value, "await_expression") {
			opening = "await (async () => { try { return ("
		}
		wrappings = append(wrappings, wrapping{value, opening, "); } catch { return " + j.nothing() + "; } })()" + empty})
	}
	return wrappings
}

// runs reports whether evaluating a node evaluates one of these kinds.
func runs(n *syntax.Node, kinds ...string) bool {
	for _, child := range n.Children {
		if n.Class() != syntax.Function && runs(child, kinds...) {
			return true
		}
	}
	return n.Is(kinds...)
}

func (javaScript) above(_ *module, n *syntax.Node, source string) splice {
	return insert(n.Start, source+";\n")
}

func (javaScript) method(_, _ *module, old, _ *syntax.Node) string { return old.Text }

// prepare tells tsc not to judge the file: an early return leaves fields unset, and old text may not fit new types.
// Files that import this one are still checked against its types.
func (j javaScript) prepare(_, after *module) []splice {
	if !j.typed {
		return nil
	}
	at := 0
	if strings.HasPrefix(after.Source, "#!") {
		at = strings.IndexByte(after.Source, '\n') + 1
	}
	return []splice{insert(at, "// @ts-nocheck\n")}
}
