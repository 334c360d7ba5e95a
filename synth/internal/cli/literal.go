package cli

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

var globMark = regexp.MustCompile(`[\\*?\[ ]`)

var templateFuncs = template.FuncMap{
	"python": pythonLiteral, "typescript": typeScriptLiteral, "golang": goLiteral, "text": text,
	"form": func(t blueprint.Type) string { return strconv.Quote(forms[t]) },
	"help": func(name string) string { return strconv.Quote(commandNamed(name).help) },
	"glob": func(name string) string { return globMark.ReplaceAllString(name, `\$0`) },
}

// setting is one property of a declaration, named in snake_case.
type setting struct {
	Name  string
	Value any
}

// tuples is a list of short rows, which Go writes as structs.
type tuples struct {
	goType string
	goKeys []string
	items  [][]any
}

// given drops the settings that are empty, false or zero.
func given(settings ...setting) []setting {
	return slices.DeleteFunc(settings, func(s setting) bool {
		if list, isTuples := s.Value.(tuples); isTuples {
			return len(list.items) == 0
		}
		return reflect.ValueOf(s.Value).IsZero()
	})
}

// text writes a value as a person would type it.
func text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// pythonLiteral relies on every escape that Go writes meaning the same in Python.
func pythonLiteral(value any) string {
	switch v := value.(type) {
	case bool:
		return render.Capitalized(text(v))
	case string:
		return strconv.Quote(v)
	case []string:
		return "[" + render.List(v, strconv.Quote) + "]"
	case tuples:
		return "[" + render.List(v.items, func(row []any) string { return "(" + render.List(row, pythonLiteral) + ")" }) + "]"
	}
	return render.JSON(value)
}

// typeScriptLiteral escapes the dollar of "${", which a linter takes for a template string's.
func typeScriptLiteral(value any) string {
	if list, isTuples := value.(tuples); isTuples {
		value = list.items
	}
	return strings.ReplaceAll(render.JSON(value), "${", `\u0024{`)
}

func goLiteral(value any) string {
	braced := func(items []string) string { return "{" + render.List(items, strconv.Quote) + "}" }
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case []string:
		return "[]string" + braced(v)
	case [][]string:
		return "[][]string{" + render.List(v, braced) + "}"
	case tuples:
		return "[]" + v.goType + "{" + render.List(v.items, func(row []any) string {
			keyed := make([]string, len(row))
			for i, item := range row {
				keyed[i] = v.goKeys[i] + ": " + goLiteral(item)
			}
			return "{" + strings.Join(keyed, ", ") + "}"
		}) + "}"
	}
	return render.JSON(value)
}
