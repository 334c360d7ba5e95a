package twins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var (
	textWord   = regexp.MustCompile(`(?i)(name|title|message|msg|text|label|count|total|score|error|status|email|value|query|price|date|time|comment|input)$`)
	markupWord = regexp.MustCompile(`(?i)html|markup|render|template|escape|saniti[sz]e|responseText`)
	markup     = regexp.MustCompile(`<[a-zA-Z/!]|&#?\w+;`)
	escaper    = regexp.MustCompile(`(?i)^esc$|escape|saniti[sz]e`)
)

func setHTML(s source) (found []*sweep.Finding) {
	for _, n := range s.All(syntax.Assignment) {
		property, value := n.At(0).At(-1), n.At(-1)
		if !n.At(0).Is("member_expression") || property.Text != "innerHTML" && property.Text != "outerHTML" {
			continue
		}
		switch {
		case s.isEscaped(value) && !s.isNamed:
		case n.Is("assignment_expression") && property.Text == "innerHTML" && s.isPlainText(value):
			found = append(found, sweep.Change(n, "innerHTML became textContent", rewrite.Replace(property, "textContent")))
		default:
			found = append(found, sweep.Leave(n, "%s is given what may be markup; build the elements, or escape each value", property.Text))
		}
	}
	for _, call := range s.Calls {
		if value := call.Child("arguments").At(-1); value != nil && (call.Name == "document.write" || call.Method == "insertAdjacentHTML") && !s.isEscaped(value) {
			found = append(found, sweep.Leave(call.Node, "%s is given what may be markup; build the elements, or escape each value", call.Method))
		}
	}
	for _, pair := range s.All(syntax.Pair) {
		if pair.At(0).Source() == "__html" && !s.isEscaped(pair.At(-1)) {
			found = append(found, sweep.Leave(pair, "dangerouslySetInnerHTML is given what may be markup; render it as a child, or sanitise it"))
		}
	}
	return found
}

func (s source) isEscaped(value *syntax.Node) bool {
	return origins.IsTame(s.File, value, func(call syntax.Call) bool { return escaper.MatchString(call.Method) })
}

// isPlainText reports whether a value has no markup in the source, and each of its parts is named as text is.
func (s source) isPlainText(value *syntax.Node) bool {
	if origins.Any(s.File, value, func(n *syntax.Node) bool {
		return n.Class() == syntax.String && markup.MatchString(n.Text) || strings.HasSuffix(n.Kind, "identifier") && markupWord.MatchString(n.Text)
	}) {
		return false
	}
	return !slices.ContainsFunc(pieces.Slots(pieces.Read(s.File, value).Pieces), func(slot *pieces.Slot) bool {
		return !textWord.MatchString(origins.LastWord(slot.Value)) && !origins.IsTame(s.File, slot.Value, func(syntax.Call) bool { return false })
	})
}
