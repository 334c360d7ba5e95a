package queries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
)

// This file makes parameters of the items of a joined list, as in IN (...).

// addList takes a slot that joins a list with commas, and reports whether it is one.
func (q *query) addList(f *fragment, i int, next string) bool {
	slot := f.Pieces[i].Slot
	if q.addTuple(f, i) {
		return true
	}
	list, separator := joined(q.file, origins.Value(q.file, slot.Value))
	if list == nil || strings.TrimSpace(separator) != "," || !q.startsItem() {
		return false
	}
	items, isQuoted := q.itemsOf(list)
	if items == nil || !q.isWholeList(next) || !origins.IsStable(q.file, items, items.End(), slot.Value.Start) {
		q.noteName(slot, listAdvice)
		return true
	}
	q.addItems(f, i, i+1, items, isQuoted)
	return true
}

// addTuple takes a Python tuple that is printed as the list after IN, and reports whether the slot is one.
func (q *query) addTuple(f *fragment, i int) bool {
	_, n := withoutConversion(q.file, f.Pieces[i].Slot)
	if n.Child("function").Source() != "tuple" || !bareIn.MatchString(q.tail()) || q.driver == nil || q.driver.style > percent {
		return false
	}
	items, _ := q.itemsOf(n.Child("arguments").At(0))
	if items == nil || strings.ContainsAny(items.Text, `"'`) {
		return false
	}
	v, piece := q.add(f, i, i+1, pieces.Operand(items)), f.Pieces[i]
	v.isList = true
	v.written = slices.Concat(piece.WithText("("), []pieces.Piece{piece.WithCode(q.marksFor(v.code, piece.Quote()))}, piece.WithText(")"))
	return true
}

// addQuotedList takes '...' around a list that is joined with ','. It returns nil for any other string.
func (q *query) addQuotedList(f *fragment, open, end int) *value {
	slot := f.Pieces[open+1].Slot
	if end != open+2 || slot == nil {
		return nil
	}
	list, separator := joined(q.file, origins.Value(q.file, slot.Value))
	if !strings.Contains(separator, f.Pieces[open].Text) {
		return nil
	}
	if items, isQuoted := q.itemsOf(list); items != nil && !isQuoted && q.isWholeList(pieces.Text(f.Pieces[end+1:])) &&
		origins.IsStable(q.file, items, items.End(), slot.Value.Start) {
		q.addItems(f, open, end+1, items, true)
	} else {
		q.noteName(slot, listAdvice)
	}
	return &value{}
}

const listAdvice = "%s joins values into the text; make one mark for each, and pass them as parameters"

// itemsOf returns the collection under what turns each item into text, and whether that puts quotes around them. It returns
// nil if more is done to them, or if the collection cannot be gone through twice.
func (q *query) itemsOf(list *syntax.Node) (items *syntax.Node, isQuoted bool) {
	var variable string
	var body *syntax.Node
	switch items = list; {
	case list.Class() == syntax.Loop && len(list.Children) == 2:
		variable, body, items = list.At(1).Child("left").Source(), list.Child("body"), list.At(1).Child("right")
	case list.Class() == syntax.Invocation && q.file.Call(list).Name == "map" && q.file.Call(list).Argument(0, "").Source() == "str":
		items = q.file.Call(list).Argument(1, "")
	case list.Class() == syntax.Invocation && q.file.Call(list).Method == "map":
		call := q.file.Call(list)
		if function := call.Argument(0, ""); function.Is("arrow_function") {
			variable, body = strings.Trim(function.At(0).Text, "()"), function.Child("body")
			variable, _, _ = strings.Cut(variable, ":")
			items = call.Receiver()
		} else if function.Source() == "String" {
			items = call.Receiver()
		}
	}
	if body != nil {
		read := pieces.Read(q.file, body).Pieces
		slots, shape := pieces.Slots(read), pieces.Text(read)
		if len(slots) != 1 || shape != pieces.Hole && shape != "'"+pieces.Hole+"'" {
			return nil, false
		} else if code, _ := withoutConversion(q.file, slots[0]); code != variable {
			return nil, false
		}
		isQuoted = shape != pieces.Hole
	}
	if items == nil || !origins.IsPure(q.file, items) || q.isUnfit(items) {
		return nil, false
	}
	return items, isQuoted
}

// isUnfit reports whether a collection is used up by reading, or has items that were made into SQL.
func (q *query) isUnfit(items *syntax.Node) bool {
	source := origins.Value(q.file, items)
	return source.Is("generator_expression") || slices.Contains([]string{"map", "filter", "iter"}, source.Child("function").Source()) || q.isEscaped(items) ||
		origins.Any(q.file, items, func(n *syntax.Node) bool {
			return n.Class() == syntax.String && quotedItem.MatchString(syntax.Unquoted(n))
		})
}

var quotedItem = regexp.MustCompile(`'|^[($?]|^%[sq]$`)

func (q *query) addItems(f *fragment, from, to int, items *syntax.Node, isQuoted bool) {
	at := from + slices.IndexFunc(f.Pieces[from:to], func(p pieces.Piece) bool { return p.Slot != nil })
	opener := inOpener.FindStringSubmatch(pieces.Text(f.Pieces[:from]))
	code, use := pieces.Operand(items), f.Pieces[at].Slot.Value
	// A variable that held the joined values is given their stand-in, so that it is not left unused.
	keep := func(standIn string) string {
		steps := history(q.file, use)
		if len(steps) == 0 {
			return standIn
		}
		q.also, q.consumed = append(q.also, rewrite.Replace(steps[0].values[0], standIn)), append(q.consumed, use)
		q.carriers = append(q.carriers, carrier{name: use.Text, steps: steps})
		return use.Text
	}
	switch d := q.driver; {
	case d != nil && d.takesArrays && opener != nil:
		code = keep(code)
		v := q.add(f, from-len([]rune(opener[0])), to, code)
		if v.around = "= ANY(%s"; opener[1] != "" {
			v.around = "<> ALL(%s"
		}
	case d != nil && (d.style == numbered || d.style == named), strings.ContainsAny(code, `"'`) && f.Pieces[at].Quote() == "'" && strings.Contains(code, `"`):
		q.noteName(f.Pieces[at].Slot, listAdvice)
	default:
		v := q.add(f, from, to, code)
		if v.isList = true; isQuoted && q.file.Language == syntax.JavaScript {
			v.code += ".map(String)"
		} else if isQuoted && q.file.Language == syntax.Python {
			v.code = "map(str, " + code + ")"
		}
		quote := f.Pieces[at].Quote()
		if use.Class() == syntax.Name {
			quote = `"`
		}
		v.written = []pieces.Piece{f.Pieces[at].WithCode(keep(q.marksFor(code, quote)))}
	}
}

// marksFor returns code that gives one mark for each item of a collection.
func (q *query) marksFor(items, quote string) string {
	switch q.file.Language {
	case syntax.Python:
		mark := "?"
		if q.driver != nil && q.driver.style == percent {
			mark = "%s"
		}
		return fmt.Sprintf(strings.ReplaceAll(`", ".join(["%s"] * len(%s))`, `"`, quote), mark, items)
	case syntax.Go:
		return fmt.Sprintf(`strings.TrimSuffix(strings.Repeat("?,", len(%s)), ",")`, items)
	}
	return fmt.Sprintf("%s.map(() => %s).join(%s)", items, pieces.Quoted(q.file, "?"), pieces.Quoted(q.file, ", "))
}
