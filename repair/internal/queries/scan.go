package queries

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
)

// query is the text that a sink is given, as far as it has been read.
type query struct {
	*sink
	file   *syntax.File
	survey *survey

	// seen is the text so far, with nothing inside its quotes and no comments.
	seen string
	// fragments has the inner before the outer.
	fragments []*fragment
	steps     int
	// consumed are the uses of variables that were followed.
	consumed []*syntax.Node
	// carriers are the variables whose content is to change.
	carriers []carrier

	values []*value
	marks  []mark
	// names says of each open slot that is no value why it cannot be a parameter.
	names []string
	// unpassed are the open slots that have the place of a value.
	unpassed []*pieces.Slot
	// stuck says why the text cannot be changed, although something open may be in it.
	stuck string
}

// mark is a place for a parameter that the query has already.
type mark struct {
	text     string
	fragment *fragment
	// code gives its number, if that is computed. isRun tells that it stands for any number of marks.
	code  string
	isRun bool
}

func (m mark) number() int {
	n, _ := strconv.Atoi(m.text[1:])
	return n
}

var (
	marks = map[style]*regexp.Regexp{
		question: regexp.MustCompile(`^(\?\d*|\?\?|[:@$][A-Za-z_]\w*|\$\d+)`),
		percent:  regexp.MustCompile(`^%(\(\w+\))?s`),
		numbered: regexp.MustCompile(`^\$(\d+|\x00)`),
		named:    regexp.MustCompile(`^:[A-Za-z_]\w*`),
	}
	anyMark = regexp.MustCompile(`\?|%s|\$(\d|\$|\{|%)`)
)

// maxMark is the length of the longest mark that is read.
const maxMark = 48

func (q *query) scan(f *fragment) {
	for i := 0; i < len(f.Pieces); i++ {
		piece := f.Pieces[i]
		switch ahead := pieces.Text(f.Pieces[i:min(len(f.Pieces), i+2)]); {
		case piece.Slot != nil && piece.Slot.Value == f.self:
		case piece.Slot != nil:
			q.scanSlot(f, i)
		case piece.Text == "'" || piece.Text == `"` || piece.Text == "`":
			i = q.scanQuoted(f, i)
		case ahead == "--":
			i = q.scanComment(f, i, "\n")
		case ahead == "/*":
			i = q.scanComment(f, i, "*/")
		case ahead == "::" || ahead == "%%":
			q.seen += ahead
			i++
		default:
			i = q.scanMark(f, i)
		}
	}
}

// scanMark reads a mark or else one character. Like the other scans, it returns the position of the last piece that it read.
func (q *query) scanMark(f *fragment, i int) int {
	var found string
	if strings.ContainsAny(f.Pieces[i].Text, "?%$:@") && q.driver != nil {
		found = marks[q.driver.style].FindString(pieces.Text(f.Pieces[i:min(len(f.Pieces), i+maxMark)]))
	}
	if found == "" || found[0] == '@' && q.driver.engine == mysql {
		q.seen += f.Pieces[i].Text
		return i
	}
	m, last := mark{text: found, fragment: f}, i+len(found)-1
	if slot := f.Pieces[last].Slot; slot != nil {
		m.code = slot.Code
	}
	q.marks, q.seen = append(q.marks, m), q.seen+"?"
	return last
}

func (q *query) scanComment(f *fragment, i int, end string) int {
	for i += 2; i < len(f.Pieces) && !strings.HasSuffix(pieces.Text(f.Pieces[i-2:i]), end); i++ {
		q.noteName(f.Pieces[i].Slot, "%s is inside a comment, which can hold no parameter")
	}
	q.seen += " "
	return i - 1
}

// closingQuote returns the position of the mark that ends a quoted string, or -1.
func (q *query) closingQuote(all []pieces.Piece, open int) int {
	for i := open + 1; i < len(all); i++ {
		isQuote := all[i].Text == all[open].Text
		if isQuote && (i+1 == len(all) || all[i+1].Text != all[open].Text) {
			return i
		} else if isQuote || all[i].Text == `\` && q.engine() == mysql {
			i++
		}
	}
	return -1
}

func (q *query) engine() engine {
	if q.driver == nil {
		return anyEngine
	}
	return q.driver.engine
}

func (q *query) scanQuoted(f *fragment, open int) int {
	end := q.closingQuote(f.Pieces, open)
	if end < 0 {
		if !isTame(q.file, q.sql) {
			q.stuck = "a quoted string in it is opened in one place and closed in another"
		}
		return len(f.Pieces)
	}
	quote, inside := f.Pieces[open].Text, f.Pieces[open+1:end]
	isFixed := !slices.ContainsFunc(pieces.Slots(inside), func(slot *pieces.Slot) bool { return !origins.IsFixed(q.file, slot.Value) })
	isString := quote == "'" && !namePlace.MatchString(q.tail()) || quote == `"` && q.engine() != postgres && q.wantsValue()
	switch {
	case isFixed && isString && q.confusesDriver(pieces.Text(inside)):
		q.addQuoted(f, open, end).isFixed = true
	case isFixed:
	case !isString:
		q.noteNames(inside, nameAdvice)
	case typedString.MatchString(q.tail()):
		q.noteNames(inside, "%s is inside a typed literal such as INTERVAL '...'; cast a parameter in its place")
	case q.engine() == mysql && strings.Contains(pieces.Text(inside), `\`):
		q.noteNames(inside, "%s is in a string with backslashes, which a parameter would not read as escapes")
	default:
		q.addQuoted(f, open, end)
	}
	q.seen += "''"
	return end
}

// confusesDriver reports whether the driver would take some of a quoted string for a mark, once it is given values.
func (q *query) confusesDriver(quoted string) bool {
	d := q.driver
	return d != nil && d.readsQuotes && (d.style == question && strings.Contains(quoted, "?") || d.keepsPercent && strings.Contains(quoted, "%s"))
}

const nameAdvice = "%s is a table or column name, a direction or other SQL, which cannot be a parameter; take it from a fixed list"

func (q *query) scanSlot(f *fragment, i int) {
	slot := f.Pieces[i].Slot
	n := slot.Value
	isWhole := slot.Code == n.Text && (slot.Format == "" || slot.Format == "%v")
	next := pieces.Text(f.Pieces[i+1 : min(len(f.Pieces), i+maxMark)])
	wantsValue := q.wantsValue() && !joinsOn.MatchString(next)
	switch {
	case isWhole && n != f.Node && q.isSQL(n, wantsValue) && q.canFollow(n):
		q.follow(n, f.place, nil)
		return
	case origins.IsFixed(q.file, n), placeholderCall.MatchString(n.Text):
		q.noteMarks(f, n)
	case q.addList(f, i, next):
	case wantsValue:
		q.addBare(f, i, next)
	default:
		q.noteName(slot, nameAdvice)
	}
	q.seen += pieces.Hole
}

// canFollow reports whether follow would get further than reading an expression as one slot.
func (q *query) canFollow(n *syntax.Node) bool {
	n = peeled(q.file, n)
	list, _ := joined(q.file, n)
	read := pieces.Read(q.file, n)
	return n.Class() == syntax.Choice || history(q.file, n) != nil || history(q.file, list) != nil || listLiteral(list) != nil ||
		read.HasLiteral() || len(read.Pieces) > 1
}

// noteMarks records a fixed expression that makes marks, such as one for each item of a list.
func (q *query) noteMarks(f *fragment, n *syntax.Node) {
	if placeholderCall.MatchString(n.Text) ||
		origins.Any(q.file, n, func(n *syntax.Node) bool { return n.Class() == syntax.String && anyMark.MatchString(n.Text) }) {
		q.marks = append(q.marks, mark{text: "?", fragment: f, isRun: true})
	}
}

func (q *query) noteNames(some []pieces.Piece, advice string) {
	for _, slot := range pieces.Slots(some) {
		q.noteName(slot, advice)
	}
}

func (q *query) noteName(slot *pieces.Slot, advice string) {
	if slot != nil && slot.Format != "%d" && !isTame(q.file, slot.Value) {
		q.names = append(q.names, fmt.Sprintf(advice, shown(slot.Code)))
		if advice != nameAdvice {
			q.unpassed = append(q.unpassed, slot)
		}
	}
}

// shown returns code as a reason quotes it.
func shown(code string) string {
	const most = 60
	if short := []rune(strings.Join(strings.Fields(code), " ")); len(short) > most {
		return "`" + string(short[:most]) + "...`"
	}
	return "`" + strings.Join(strings.Fields(code), " ") + "`"
}

var (
	placeholderCall = regexp.MustCompile(`(?i)^[\w.]*(placeholders?|marks)\(`)
	nameQuoter      = regexp.MustCompile(`(?i)^(escapeId|(escape|quote)_?(ident|identifier|name))$`)
)

// isTame reports whether a value can do no harm in the text of a query.
func isTame(file *syntax.File, n *syntax.Node) bool {
	return origins.IsTame(file, n, func(call syntax.Call) bool { return nameQuoter.MatchString(call.Method) })
}
