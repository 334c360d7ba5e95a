package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var (
	// htmlSinks take whatever they get as HTML.
	htmlSinks = text.Words(`HTMLResponse render_template_string Markup mark_safe insertAdjacentHTML`)
	// writers give HTML only if the text looks like it.
	writers = text.Words(`send write end html make_response Response HttpResponse Fprintf Fprint Fprintln Write WriteString HTML`)
	markup  = regexp.MustCompile(`(?i)</?(html|body|h[1-6]|p|div|span|a|b|i|li|ul|td|tr|br|em|strong|script|img|input|title|pre|form)[\s>/]`)
)

var htmlFromRequest = Rule{
	ID: "html-from-request", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "a request's data goes into HTML unescaped",
	Fix:     "Escape it, render it through a template, or set it as text",
	needs:   requestWords,
	find: either(calls(writesRequestAsHTML), returnsRequestAsHTML, nodes(syntax.Assignment, func(s Source, n *syntax.Node) bool {
		property := lastWord(n.At(0))
		return (property == "innerHTML" || property == "outerHTML") && s.fromRequest(n.At(-1), nil)
	}), nodes(syntax.Pair, func(s Source, n *syntax.Node) bool {
		return n.At(0).Source() == "__html" && s.fromRequest(n.At(-1), nil)
	})),
}

func writesRequestAsHTML(s Source, call syntax.Call) bool {
	always := htmlSinks[call.Method] || call.Name == "document.write" || call.Name == "html/template.HTML" ||
		(call.Method == "HttpResponse" || call.Method == "make_response" || call.Method == "send" && call.Receiver().Source() == "res") && s.isHTMLByDefault(call.Argument(0, "content"))
	if !always && !writers[call.Method] {
		return false
	}
	arguments := call.Arguments()
	if call.Method == "render_template_string" { // the further ones are escaped by the template
		arguments = arguments[:min(1, len(arguments))]
	}
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(n *syntax.Node) bool { return n.Class() == syntax.List })
	isHTML := func(n *syntax.Node) bool { return markup.MatchString(s.literals(n)) }
	return slices.ContainsFunc(arguments, func(n *syntax.Node) bool { return s.fromRequest(n, nil) }) && (always || slices.ContainsFunc(arguments, isHTML))
}

// isHTMLByDefault reports whether a reply is text, which Express, Flask and Django send as HTML unless told otherwise.
func (s Source) isHTMLByDefault(reply *syntax.Node) bool {
	isText := reply.Class() == syntax.String || reply.Class() == syntax.Binary || holdsAny(s.Resolve(reply), ".query.", ".params.", ".args.get", ".GET.get")
	return isText && !holdsAny(reply.Within(syntax.Function).Source(), "text/plain", "application/json", ".type(")
}

func returnsRequestAsHTML(s Source) (found []*syntax.Node) {
	for _, function := range s.All(syntax.Function) {
		if !isRoute(function, "") {
			continue
		}
		for statement := range function.Find("return_statement") {
			value := statement.At(0)
			if value.Is("expression_list") { // with a status
				value = value.At(0)
			}
			isHTML := value.Class() != syntax.List && markup.MatchString(s.literals(value)) || strings.Contains(s.Source, "flask") && s.isHTMLByDefault(value)
			if isHTML && s.fromRequest(value, nil) {
				found = append(found, statement)
			}
		}
	}
	return found
}
