package modern

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

// repeatedKeys finds the properties written as {a: a}. As a shorthand, __proto__ would no longer set the prototype.
func (s script) repeatedKeys() (forms []form) {
	for n := range s.Root.Find("pair") {
		if key, value := n.Child("key"), n.Child("value"); key.Is("property_identifier") && value.Is("identifier") && key.Text == value.Text && key.Text != "__proto__" {
			forms = append(forms, form{at: n.Start, what: brief(n), edits: []rewrite.Edit{rewrite.Replace(n, key.Text)}})
		}
	}
	return forms
}

// The comparisons of indexOf's result that only ask whether something was found.
var (
	isFound    = text.Words(`!==-1 !=-1 >-1 >=0`)
	isNotFound = text.Words(`===-1 ==-1 <0 <=-1`)
)

func (s script) indexTests() (forms []form) {
	for n := range s.Root.Find("binary_expression") {
		call, test := n.Child("left"), n.Child("operator").Text+n.Child("right").Source()
		method := call.Child("function").Child("property")
		if method.Source() != "indexOf" || !isFound[test] && !isNotFound[test] || len(call.Child("arguments").Parts()) != 1 {
			continue
		}
		sought, list := call.Child("arguments").At(0), method.Parent.Child("object")
		expression := s.Source[call.Start:method.Start] + "includes" + s.Source[method.End():call.End()]
		f := s.replacing(n, "a test of indexOf", map[bool]string{true: "!"}[isNotFound[test]]+expression)
		switch kind := s.typeOf(list); {
		case s.hasOldLibrary:
			f.why = "tsconfig.json chooses a library without includes"
		case call.Child("function").Has("optional_chain") || strings.Contains(call.Text, "?."):
			f.why = "the answer would differ for a missing list"
		case kind == "" && ownIndexOf.MatchString(s.Source):
			f.why = brief(list) + " may have an indexOf of its own"
		case kind != "string" && kind != "strings" && !sought.Is("number") && s.typeOf(sought) != "string":
			f.why = "includes also finds NaN, and " + brief(sought) + " may be that"
		}
		forms = append(forms, f)
	}
	return forms
}

var (
	ownIndexOf  = regexp.MustCompile(`[^.]\bindexOf\s*[(:]|\.indexOf\s*=[^=]`)
	stringsType = regexp.MustCompile(`^(readonly )?string\[\]$|^(Readonly)?Array<string>$`)
)

// typeOf returns "string", or "strings" for an array of them, if literals or annotations show that, or else "".
func (s script) typeOf(n *syntax.Node) string {
	ofLiteral := func(n *syntax.Node) string {
		if isText(n) {
			return "string"
		}
		isList := n.Is("array") && len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(item *syntax.Node) bool { return !isText(item) })
		return map[bool]string{true: "strings"}[isList]
	}
	if !n.Is("identifier") {
		return ofLiteral(n)
	}
	return typeOfName(s.File, n, func(b syntax.Binding) string {
		switch annotation := b.Type.At(0).Source(); {
		case b.Path != "" || b.Way == syntax.Element:
			return ""
		case annotation == "string":
			return annotation
		case stringsType.MatchString(annotation):
			return "strings"
		}
		return ofLiteral(b.Value)
	})
}

// tight are the kinds of expression that need no brackets on either side of **.
var tight = strings.Fields(`identifier number member_expression subscript_expression call_expression parenthesized_expression this non_null_expression`)

func (s script) powCalls() (forms []form) {
	for _, call := range s.Calls {
		callee, operands := call.Child("function"), call.Child("arguments").Parts()
		if callee.Source() != "Math.pow" || !call.Is("call_expression") || len(s.Bindings(callee.At(0))) > 0 {
			continue
		}
		if len(operands) != 2 || operands[0].Is("spread_element") || operands[1].Is("spread_element") {
			forms = append(forms, form{at: call.Start, what: "Math.pow", why: "it does not have two plain arguments"})
			continue
		}
		power := bracketed(operands[0].Text, !operands[0].Is(tight...)) + " ** " + bracketed(operands[1].Text, !operands[1].Is(tight...) && !operands[1].Is("unary_expression"))
		bindsCloser := call.Role == "object" || call.Role == "function" || call.Role == "left" && call.Parent.Child("operator").Source() == "**" ||
			call.Parent.Is("unary_expression", "await_expression", "non_null_expression", "type_assertion", "class_heritage")
		forms = append(forms, s.replacing(call.Node, "Math.pow", bracketed(power, bindsCloser)))
	}
	return forms
}

func bracketed(expression string, isNeeded bool) string {
	if isNeeded {
		return "(" + expression + ")"
	}
	return expression
}
