package pieces

import (
	"cmp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// Edits returns those that make the expression give other pieces, which are its own or made from them. Its quotation
// marks and line breaks stay. It fails if a comment would be lost.
func (s *String) Edits(changed []Piece) (edits []rewrite.Edit, ok bool) {
	changed = adopted(changed)
	var written, gap string
	var last *literal // the one that ends what is written, if another may run on from it
	for i, t := range s.terms {
		if i > 0 {
			if between := s.file.Source[s.terms[i-1].node.End():t.node.Start]; !strings.Contains(gap, "\n") {
				gap = between
			}
		}
		own := slices.DeleteFunc(slices.Clone(changed), func(p Piece) bool { return p.term != t })
		if len(own) == 0 && len(s.terms) > 1 {
			continue
		}
		code, remote := s.writeTerm(t, own)
		edits = append(edits, remote...)
		sole := t.soleLiteral(own)
		switch {
		case written == "":
			written = code
		case last != nil && sole != nil && last.quote == sole.quote && !strings.Contains(gap, "\n") && s.terms[i-1].literals == nil:
			written = strings.TrimSuffix(written, last.quote) + strings.TrimPrefix(code, sole.quote)
		default:
			written += gap + code
		}
		last, gap = sole, ""
	}
	for _, comment := range s.file.CommentsIn(s.Node) {
		if s.Node.Holds(comment) && !strings.Contains(written, comment.Text) {
			return nil, false
		}
	}
	return append(edits, rewrite.Replace(s.Node, cmp.Or(written, `""`))), true
}

// adopted moves text that stands in the place of an operand to a literal beside it, if there is one.
func adopted(pieces []Piece) []Piece {
	pieces = slices.Clone(pieces)
	adopt := func(i, from int) {
		if p := &pieces[i]; p.literal == nil && p.Slot == nil && pieces[from].literal != nil {
			p.term, p.literal = pieces[from].term, pieces[from].literal
		}
	}
	for i := 1; i < len(pieces); i++ {
		adopt(i, i-1)
	}
	for i := len(pieces) - 2; i >= 0; i-- {
		adopt(i, i+1)
	}
	return pieces
}

// soleLiteral returns the literal that a term is, if it is nothing more.
func (t *term) soleLiteral(own []Piece) *literal {
	if len(t.literals) == 1 && t.node == t.literals[0].node && t.literals[0].prefix == "" && len(Slots(own)) == 0 {
		return t.literals[0]
	}
	return nil
}

// writeTerm returns a term's code, and the edit to its template if that is elsewhere.
func (s *String) writeTerm(t *term, own []Piece) (code string, remote []rewrite.Edit) {
	if t.literals == nil {
		return s.writeOperand(own), nil
	}
	var arguments []string
	for _, slot := range Slots(own) {
		if slot.isArgument {
			arguments = append(arguments, slot.Code)
		}
	}
	kept := t.style
	if len(arguments) == 0 {
		kept = plain
	}
	first, last := t.literals[0].node, t.literals[len(t.literals)-1].node
	for i, l := range t.literals {
		if i > 0 {
			code += s.file.Source[t.literals[i-1].node.End():l.node.Start]
		}
		code += s.writeLiteral(l, kept, slices.DeleteFunc(slices.Clone(own), func(p Piece) bool { return p.literal != l }))
	}
	if t.isRemote() {
		code, remote = t.template.Text, []rewrite.Edit{{Start: first.Start, End: last.End(), Text: code}}
	} else {
		code = s.file.Source[t.template.Start:first.Start] + code + s.file.Source[last.End():t.template.End()]
	}
	switch list := strings.Join(arguments, ", "); {
	case kept == percent && len(arguments) == 1:
		code += " % (" + list + ",)"
	case kept == percent:
		code += " % (" + list + ")"
	case kept == braces:
		code += ".format(" + list + ")"
	case kept == sprintf:
		code = Unbracketed(t.node).Child("function").Text + "(" + code + ", " + list + ")"
	}
	return code, remote
}

// writeOperand writes what has taken the place of an operand with no literal beside it.
func (s *String) writeOperand(own []Piece) string {
	var parts []string
	for _, run := range runs(own) {
		if slot := run[0].Slot; slot != nil {
			parts = append(parts, slot.Code)
		} else {
			parts = append(parts, Quoted(s.file, Text(run)))
		}
	}
	return strings.Join(parts, " + ")
}

func (s *String) writeLiteral(l *literal, kept style, own []Piece) string {
	prefix, doubled := l.prefix, markers[kept]
	if !slices.ContainsFunc(Slots(own), func(slot *Slot) bool { return !slot.isArgument }) {
		prefix = strings.NewReplacer("f", "", "F", "").Replace(prefix)
	} else if l.has("f") {
		doubled += "{}"
	}
	var body strings.Builder
	for _, piece := range own {
		switch {
		case piece.Slot != nil:
			body.WriteString(s.field(piece.Slot, kept))
		case piece.Text != "" && strings.Contains(doubled, piece.Text):
			body.WriteString(piece.Text + piece.Text)
		default:
			body.WriteString(cmp.Or(piece.raw, piece.Text))
		}
	}
	return prefix + l.quote + body.String() + l.quote
}

func (s *String) field(slot *Slot, kept style) string {
	switch {
	case slot.raw != "":
		return slot.raw
	case !slot.isArgument && s.file.Language == syntax.Python:
		return "{" + slot.Code + "}"
	case !slot.isArgument:
		return "${" + slot.Code + "}"
	case kept == braces:
		return "{" + slot.Format + "}"
	}
	return cmp.Or(slot.Format, "%s")
}
