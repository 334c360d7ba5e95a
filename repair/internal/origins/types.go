package origins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// Type is what kind of value an expression gives.
type Type int

// The types.
const (
	Unknown Type = iota
	Text
	Number
	Truth
)

var (
	numberCalls = text.Words(`int float len round Number parseInt parseFloat Atoi ParseInt ParseFloat int64 float64`)
	textCalls   = text.Words(`str String string input strip lstrip rstrip lower upper title format join isoformat strftime hexdigest decode
		trim toLowerCase toUpperCase toString toISOString toFixed Sprintf Sprint Itoa TrimSpace ToLower ToUpper Join FormValue PathValue`)
	// textSource matches what gives a part of a request or of the command line, with no default or with one that is text.
	textSource = regexp.MustCompile(`^(request\.(args|form|values|GET|POST)(\[[^\]]*\]|\.get\([^,]*, *["'][^,]*\))|sys\.argv\[\d+\]|req\.params\.\w+)$`)
	typeNames  = map[Type]*regexp.Regexp{
		Text:   regexp.MustCompile(`^[:\s]*(Optional\[|Annotated\[)?(str|string)($|[\],]| \| (None|undefined)$)`),
		Number: regexp.MustCompile(`^[:\s]*(Optional\[|Annotated\[)?(u?int\d*|float\d*|number)($|[\],]| \| (None|undefined)$)`),
		Truth:  regexp.MustCompile(`^[:\s]*(bool|boolean)$`),
	}
)

// TypeOf returns the type of an expression, as far as literals, annotations and well-known calls tell.
func TypeOf(file *syntax.File, n *syntax.Node) Type { return typeOf(file, n, 5) }

func typeOf(file *syntax.File, n *syntax.Node, depth int) Type {
	switch n = n.Bare(); {
	case n == nil || depth == 0:
		return Unknown
	case n.Class() == syntax.String, n.Is("concatenated_string"), textSource.MatchString(n.Text):
		return Text
	case n.Is("integer", "float", "number", "int_literal", "float_literal", "update_expression"), n.Is("member_expression") && n.At(-1).Text == "length":
		return Number
	case n.Is("true", "false", "not_operator", "comparison_operator"):
		return Truth
	case n.Is("unary_expression"):
		return map[string]Type{"!": Truth, "+": Number, "-": Number}[n.At(0).Source()]
	case n.Class() == syntax.Choice:
		_, yes, no := Branches(n)
		return common(file, depth, yes, no)
	case n.Class() == syntax.Binary:
		if slices.Contains([]string{"-", "/", "//"}, n.Child("operator").Source()) && file.Language != syntax.Python ||
			n.Child("operator").Source() == "*" && file.Language != syntax.Python {
			return Number
		} else if strings.ContainsAny(n.Child("operator").Source(), "=<>") {
			return Truth
		}
		return common(file, depth, n.Child("left"), n.Child("right"))
	case n.Class() == syntax.Invocation:
		return resultType(file, file.Call(n), depth)
	}
	return variableType(file, n, depth)
}

func common(file *syntax.File, depth int, nodes ...*syntax.Node) (kind Type) {
	for i, n := range nodes {
		next := typeOf(file, n, depth-1)
		if next == Unknown || i > 0 && next != kind {
			return Unknown
		}
		kind = next
	}
	return kind
}

func resultType(file *syntax.File, call syntax.Call, depth int) Type {
	switch {
	case numberCalls[call.Method], strings.HasPrefix(call.Name, "Math."):
		return Number
	case textCalls[call.Method]:
		return Text
	case call.Name == "bool", call.Name == "Boolean":
		return Truth
	case call.Name == "min", call.Name == "max":
		return common(file, depth, call.Arguments()...)
	}
	return Unknown
}

func variableType(file *syntax.File, n *syntax.Node, depth int) Type {
	var values []*syntax.Node
	for _, b := range Reaching(file, n) {
		for kind, pattern := range typeNames {
			if pattern.MatchString(b.Type.Source()) && b.Path == "" {
				return kind
			}
		}
		if b.Way == syntax.Element || b.Path != "" || b.Site.Class() == syntax.Invocation {
			return Unknown
		}
		values = append(values, b.Value)
	}
	return common(file, depth, values...)
}
