package pieces

import (
	"cmp"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// runs splits pieces into single slots and the stretches of text between them.
func runs(pieces []Piece) (all [][]Piece) {
	for i, piece := range pieces {
		if i == 0 || piece.Slot != nil || pieces[i-1].Slot != nil {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], piece)
	}
	return all
}

// Quoted returns a literal for a text, in the quotation marks that a JavaScript file prefers and else in double ones.
func Quoted(file *syntax.File, content string) string {
	quoted := strconv.Quote(content)
	if file.Language == syntax.JavaScript && !strings.Contains(content, "'") && prefersSingle(file) {
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "'"
	}
	return quoted
}

func prefersSingle(file *syntax.File) bool {
	lead := 0
	for _, n := range file.All(syntax.String) {
		lead += map[byte]int{'\'': 1, '"': -1}[cmp.Or(n.Text, " ")[0]]
	}
	return lead > 0
}

var loose = text.Words(`binary_operator boolean_operator binary_expression comparison_operator not_operator conditional_expression
	ternary_expression lambda arrow_function named_expression assignment_expression as_expression await await_expression`)

// Operand returns a node's code, in brackets if an operator beside it could split it.
func Operand(n *syntax.Node) string {
	if loose[n.Kind] {
		return "(" + n.Text + ")"
	}
	return n.Text
}

// Compose returns a new expression for the string that pieces give. In Go it may call fmt.Sprintf, but only for slots that
// came from there.
func Compose(file *syntax.File, pieces []Piece) string {
	slots := Slots(pieces)
	switch {
	case len(slots) == 0:
		return Quoted(file, Text(pieces))
	case file.Language == syntax.Go:
		return composeGo(pieces)
	case file.Language == syntax.Python:
		return composePython(pieces)
	case len(pieces) == 1:
		return "String(" + slots[0].Code + ")"
	}
	escaper := strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`, "\n", `\n`, "\r", `\r`)
	return "`" + join(pieces, escaper.Replace, func(slot *Slot) string { return "${" + slot.Code + "}" }) + "`"
}

func join(pieces []Piece, text func(string) string, field func(*Slot) string) string {
	var all strings.Builder
	for _, run := range runs(pieces) {
		if run[0].Slot != nil {
			all.WriteString(field(run[0].Slot))
		} else {
			all.WriteString(text(Text(run)))
		}
	}
	return all.String()
}

func escaped(content string) string {
	quoted := strconv.Quote(content)
	return quoted[1 : len(quoted)-1]
}

// withVerbs returns a template for % or Sprintf, and its arguments.
func withVerbs(pieces []Piece) (template, arguments string) {
	var codes []string
	template = join(pieces, func(s string) string { return strings.ReplaceAll(escaped(s), "%", "%%") }, func(slot *Slot) string {
		codes = append(codes, slot.Code)
		return cmp.Or(slot.Format, "%s")
	})
	return `"` + template + `"`, strings.Join(codes, ", ")
}

func composeGo(pieces []Piece) string {
	var parts []string
	for _, run := range runs(pieces) {
		switch slot := run[0].Slot; {
		case slot == nil:
			parts = append(parts, strconv.Quote(Text(run)))
		case slot.isArgument:
			template, arguments := withVerbs(pieces)
			return "fmt.Sprintf(" + template + ", " + arguments + ")"
		default:
			parts = append(parts, slot.Code)
		}
	}
	return strings.Join(parts, "+")
}

func composePython(pieces []Piece) string {
	var codes []string
	for _, slot := range Slots(pieces) {
		if strings.HasPrefix(slot.Format, "%") {
			template, arguments := withVerbs(pieces)
			return template + " % (" + arguments + ",)"
		}
		codes = append(codes, slot.Code)
	}
	all := strings.Join(codes, ", ")
	if len(pieces) == 1 && pieces[0].Slot.Format == "" {
		return "str(" + all + ")"
	}
	text := func(s string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(escaped(s)) }
	if strings.ContainsAny(all, "\\\n#:!{") || strings.Contains(all, `"`) && strings.Contains(all, "'") { // not for an f-string before 3.12
		return `"` + join(pieces, text, func(slot *Slot) string { return "{" + slot.Format + "}" }) + `".format(` + all + ")"
	}
	return `f"` + join(pieces, text, func(slot *Slot) string { return "{" + strings.ReplaceAll(slot.Code, `"`, "'") + slot.Format + "}" }) + `"`
}
