package modern

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// Ruff vouches for none of its fixes of % formatting, and has none for %d. This file makes those that give the same text.

var (
	conversion = regexp.MustCompile(`%(\([^)]*\))?([-+ #0]*)([\d*]*)(\.[\d*]*)?(.?)`)
	braces     = strings.NewReplacer("{", "{{", "}", "}}")
)

// percentToFString returns the edit that makes an f-string of a use of %, or why there is none.
func percentToFString(file *syntax.File, n *syntax.Node) (_ []rewrite.Edit, why string) {
	format, right := n.Child("left"), n.Child("right")
	if !format.Is("string") || strings.Contains(format.Text, `\N{`) || strings.ContainsAny(format.At(0).Text, "bBfF") {
		return nil, "the format is not one plain string"
	}
	for right.Is("parenthesized_expression") {
		right = right.At(0)
	}
	values := []*syntax.Node{right}
	switch {
	case right.Is("tuple"):
		values = right.Children
	case strings.Contains(format.Text, "%("):
		return nil, "it takes its values by name"
	case pythonType(file, right, 0) == "":
		return nil, brief(right) + " may be a tuple, which % would unpack"
	}
	opening, quote := format.At(0).Text, format.At(-1).Text
	body := conversion.ReplaceAllStringFunc(braces.Replace(format.Text[len(opening):len(format.Text)-len(quote)]), func(spec string) string {
		if spec == "%%" {
			return "%"
		} else if len(values) == 0 {
			why = "it has too few values"
			return ""
		}
		field, obstacle := fieldFor(file, conversion.FindStringSubmatch(spec), values[0], quote)
		values, why = values[1:], cmp.Or(why, obstacle)
		return field
	})
	if len(values) > 0 {
		why = cmp.Or(why, "it has too many values")
	}
	return []rewrite.Edit{rewrite.Replace(n, "f"+strings.TrimLeft(opening, "uU")+body+quote)}, why
}

// fieldFor returns the field of an f-string that shows a value as a conversion does, or why there is none.
func fieldFor(file *syntax.File, spec []string, value *syntax.Node, quote string) (field, why string) {
	key, flags, width, precision, verb := spec[1], spec[2], spec[3], spec[4], spec[5]
	kind, expression := pythonType(file, value, 0), value.Text
	if strings.ContainsAny(expression, "\\\n#{}"+quote[:1]) || value.Has("lambda", "named_expression", "list_splat", "yield", "await") {
		return "", brief(value) + " cannot stand inside this string"
	}
	isInteger := strings.ContainsAny(verb, "dixXo") && precision == ""
	isReal := strings.ContainsAny(verb, "eEfFgG")
	switch isPlain := flags+width+precision == ""; {
	case key != "" || strings.Contains(spec[0], "*") || precision == "." || len(flags) > 1:
	case verb == "s" && isPlain, verb == "d" && isPlain && kind == "int":
		return "{" + expression + "}", ""
	case (verb == "r" || verb == "a") && isPlain:
		return "{" + expression + "!" + verb + "}", ""
	case verb == "s" && (flags == "" || flags == "-"):
		if kind != "str" {
			expression += "!s"
		}
		if width != "" { // % puts a string on the right, and an f-string on the left
			width = cmp.Or(strings.Replace(flags, "-", "<", 1), ">") + width
		}
		return "{" + expression + ":" + width + precision + "}", ""
	case isInteger && kind != "int", isReal && kind != "int" && kind != "float":
		return "", spec[0] + " converts its value, and the type of " + brief(value) + " is not known to make that needless"
	case isInteger, isReal:
		return "{" + expression + ":" + strings.Replace(flags, "-", "<", 1) + width + precision + strings.Replace(verb, "i", "d", 1) + "}", ""
	}
	return "", spec[0] + " has no exact twin in an f-string"
}

// resultTypes has the type of some built-in functions' results, and literalTypes that of some kinds of node.
var (
	resultTypes  = map[string]string{"len": "int", "int": "int", "ord": "int", "float": "float", "str": "str", "repr": "str", "input": "str"}
	literalTypes = map[string]string{"integer": "int", "float": "float", "string": "str", "concatenated_string": "str"}
)

// pythonType returns "str", "int" or "float" if literals and annotations show an expression to be one, or else "".
func pythonType(file *syntax.File, n *syntax.Node, depth int) string {
	switch {
	case n == nil || depth > 4:
		return ""
	case n.Is("parenthesized_expression"):
		return pythonType(file, n.At(0), depth)
	case n.Is("call") && n.Child("function").Is("identifier") && len(file.Bindings(n.Child("function"))) == 0:
		return resultTypes[n.Child("function").Text]
	case n.Is("binary_operator") && slices.Contains([]string{"+", "-", "*", "//", "%", "/"}, n.Child("operator").Text):
		kinds := []string{pythonType(file, n.Child("left"), depth+1), pythonType(file, n.Child("right"), depth+1)}
		if slices.Contains(kinds, "") {
			return ""
		} else if slices.Contains(kinds, "str") {
			return "str"
		}
		return map[bool]string{true: "float", false: "int"}[slices.Contains(kinds, "float") || n.Child("operator").Text == "/"]
	case n.Is("identifier"):
		return typeOfName(file, n, func(b syntax.Binding) string {
			if annotation := b.Type.Source(); annotation != "" && !strings.HasPrefix(b.Site.Text, "*") {
				return map[bool]string{true: annotation}[resultTypes[annotation] == annotation]
			} else if b.Way == syntax.Assigned || b.Way == syntax.Appended && b.Site.Is("augmented_assignment") && b.Site.Child("operator").Text != "/=" {
				return pythonType(file, b.Value, depth+1)
			}
			return ""
		})
	}
	return literalTypes[n.Kind]
}

// typeOfName returns the type that all of a name's bindings agree on, or "".
func typeOfName(file *syntax.File, name *syntax.Node, typeOf func(syntax.Binding) string) (kind string) {
	for i, binding := range file.Bindings(name) {
		if next := typeOf(binding); i > 0 && next != kind {
			return ""
		} else if kind = next; kind == "" {
			break
		}
	}
	return kind
}

// brief quotes the start of a node's text.
func brief(n *syntax.Node) string {
	return fmt.Sprintf("`%.40s`", strings.Join(strings.Fields(n.Text), " "))
}
