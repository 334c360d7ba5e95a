package modern

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
)

func isSum(n *syntax.Node) bool { return n.Is("binary_expression") && n.Child("operator").Text == "+" }

func isText(n *syntax.Node) bool { return n.Is("string", "template_string") }

var (
	// inString matches what differs between a quoted string and a template: an escape, or a character with a meaning there.
	inString    = regexp.MustCompile("(?s)\\\\.|`|\\$\\{")
	octalEscape = regexp.MustCompile(`(^|[^\\])(\\\\)*\\([1-9]|0\d)`)
)

// concatenations finds the sums of strings and other values.
func (s script) concatenations() (forms []form) {
	for n := range s.Root.Find("binary_expression") {
		if !isSum(n) || n.Role == "left" && isSum(n.Parent) {
			continue
		}
		// What comes before the first string is added as numbers may be, and so stays one expression.
		var operands []*syntax.Node
		rest := n
		for ; isSum(rest) && joinsText(rest); rest = rest.Child("left") {
			operands = append(operands, rest.Child("right"))
		}
		operands = append(operands, rest)
		slices.Reverse(operands)
		if len(operands) == 1 || !slices.ContainsFunc(operands, func(operand *syntax.Node) bool { return !isText(operand) }) {
			continue
		}
		template, why := templateOf(operands)
		f := s.replacing(n, "a concatenation", template)
		if f.why = cmp.Or(why, f.why); strings.Contains(n.Text, "\n") {
			f.why = "it spans lines, which a template would join"
		}
		forms = append(forms, f)
	}
	return forms
}

// joinsText reports whether a sum has a literal string among its operands.
func joinsText(sum *syntax.Node) bool {
	for ; isSum(sum); sum = sum.Child("left") {
		if isText(sum.Child("right")) {
			return true
		}
	}
	return isText(sum)
}

func templateOf(operands []*syntax.Node) (template, why string) {
	for _, operand := range operands {
		piece := operand.Text[min(1, len(operand.Text)-1) : len(operand.Text)-1]
		switch {
		case operand.Is("string"):
			if octalEscape.MatchString(piece) {
				why = "a template cannot have an octal escape"
			}
			piece = inString.ReplaceAllStringFunc(piece, func(special string) string {
				return cmp.Or(map[string]string{`\'`: `'`, `\"`: `"`, "`": "\\`", "${": `\${`}[special], special)
			})
		case operand.Is("parenthesized_expression") && len(operand.Children) == 1:
			piece = "${" + strings.TrimSpace(piece) + "}"
		case !isText(operand):
			piece = "${" + operand.Text + "}"
		}
		if strings.HasSuffix(template, "$") && strings.HasPrefix(piece, "{") {
			piece = `\` + piece
		}
		template += piece
	}
	return "`" + template + "`", why
}
