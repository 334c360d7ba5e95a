package queries

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
)

// value is a stretch of a fragment that becomes a parameter.
type value struct {
	*fragment
	from, to int
	// code gives the database what the text gave it.
	code string
	// isList tells that code gives a list, each item of which is a parameter.
	isList bool
	// isFixed tells that it is a parameter only because the driver would misread it.
	isFixed bool
	// around is the text for its place, with %s for the mark.
	around      string
	marksBefore int

	// name is its key, and written what takes its place.
	name    string
	written []pieces.Piece
}

func (v *value) slots() []*pieces.Slot { return pieces.Slots(v.Pieces[v.from:v.to]) }

func (q *query) add(f *fragment, from, to int, code string) *value {
	v := &value{fragment: f, from: from, to: to, code: code, around: "%s", marksBefore: len(q.marks)}
	q.values = append(q.values, v)
	return v
}

var (
	// quoteDoubling matches what is called on a string to escape it by hand.
	quoteDoubling = regexp.MustCompile(`\.replace(All)?\(("'"|'\\''|/'/g), *("''"|"\\\\'"|'\\'\\'')\)$|^strings\.ReplaceAll\((.*), *"'", *"''"\)$`)
	escaperName   = regexp.MustCompile(`(?i)^(\w*(sql|db)_?(quote|escape)\w*|_?(quote|escape|esc|q)(_?(sql|string|str|literal|value|quotes?))?|literal|mogrify|adapt)$`)
	driverEscape  = regexp.MustCompile(`^(?i:[\w.]*(?:mysql|conn|connection|pool|db|sqlstring|client))\.escape(?:Literal)?\((.*)\)$`)
)

// isEscaped reports whether a value may have been made fit for the text of a query, which a parameter would show.
func (q *query) isEscaped(n *syntax.Node) bool {
	return origins.Any(q.file, n, func(n *syntax.Node) bool {
		if n.Class() != syntax.Invocation {
			return n.Class() == syntax.String && strings.HasPrefix(syntax.Unquoted(n), "'|") // it breaks out of the quotes on purpose
		}
		call := q.file.Call(n)
		return quoteDoubling.MatchString(n.Text) || escaperName.MatchString(call.Method) && !strings.Contains(call.Name, "html") && !strings.Contains(call.Name, "urllib") ||
			slices.ContainsFunc(q.file.Bindings(call.At(0)), func(b syntax.Binding) bool {
				return b.Value.Class() == syntax.Function && strings.Contains(b.Value.Text, `"''"`)
			})
	})
}

const escapedAdvice = "%s is escaped by hand, which a parameter would store as it is; pass the plain value"

// addQuoted makes a parameter of a quoted string.
func (q *query) addQuoted(f *fragment, open, end int) *value {
	if v := q.addQuotedList(f, open, end); v != nil {
		return v
	}
	var inside []pieces.Piece
	for i := open + 1; i < end; i++ {
		piece := f.Pieces[i]
		isDoubledPercent := piece.Text == "%" && f.Pieces[i+1].Text == "%" && len(q.given) > 0 && q.doublesPercent()
		if piece.Text == f.Pieces[open].Text || isDoubledPercent {
			i++
		} else if slot := piece.Slot; slot != nil && quoteDoubling.MatchString(slot.Code) {
			piece = piece.WithCode(quoteDoubling.ReplaceAllString(slot.Code, "$4"))
		} else if slot != nil && q.isEscaped(slot.Value) {
			q.noteName(slot, escapedAdvice)
			return &value{}
		}
		inside = append(inside, piece)
	}
	code := pieces.Compose(q.file, inside)
	if len(inside) == 1 && inside[0].Slot != nil && q.isTextAlready(inside[0].Slot) {
		code = inside[0].Slot.Code
	}
	v := q.add(f, open, end+1, code)
	if strings.HasPrefix(pieces.Text(f.Pieces[end+1:min(len(f.Pieces), end+3)]), "::") && q.driver == sqlAlchemy {
		v.around = "(%s)"
	}
	return v
}

func (q *query) doublesPercent() bool {
	return q.driver != nil && q.driver.style == percent && !q.driver.keepsPercent
}

// isTextAlready reports whether a slot's value can stand for its own text. Others are converted, as the string did.
func (q *query) isTextAlready(slot *pieces.Slot) bool {
	switch {
	case slot.Value == nil: // what had its quotes doubled
		return true
	case slot.IsOperand && q.file.Language != syntax.JavaScript:
		return true
	case q.file.Language == syntax.Go && (slot.Format == "" || slot.Format == "%d" && q.engine() != postgres):
		return true
	}
	return (slot.Format == "" || slot.Format == "%v" || slot.Format == "%s") && slot.Code == slot.Value.Text && origins.TypeOf(q.file, slot.Value) == origins.Text
}

var (
	nameOfName = regexp.MustCompile(`(?i)(^|_)(col|column|field|expr|expression|table|clause|sql|subquery)(_?name)?$`)
	flagName   = regexp.MustCompile(`^(is|has)[A-Z_]|(?i:^(done|completed?|active|enabled|published|admin|archived|deleted|available|in_?stock|verified|read|paid))$`)
	plainValue = regexp.MustCompile(`^-?[\d.]*$`)
	toText     = regexp.MustCompile(`^(str|String|strconv\.(Itoa|FormatInt|FormatUint|FormatBool)|fmt\.Sprint)$`)
)

// addBare makes a parameter of a slot that has no quotes around it.
func (q *query) addBare(f *fragment, i int, next string) {
	slot := f.Pieces[i].Slot
	code, n := withoutConversion(q.file, slot)
	kind := origins.TypeOf(q.file, n)
	isNumber := kind == origins.Number || strings.ContainsAny(slot.Format, "df")
	isQuoted := slot.Format == "!r" || slot.Format == "%r" || slot.Format == "%q"
	switch {
	case driverEscape.MatchString(code):
		q.add(f, i, i+1, driverEscape.ReplaceAllString(code, "$1"))
	case q.isEscaped(n):
		q.noteName(slot, escapedAdvice)
	case isQuoted:
		q.add(f, i, i+1, code)
	case !isNumber && (nameOfName.MatchString(origins.LastWord(n)) || q.mayBeSQL(n)):
		q.noteName(slot, "%s may be SQL such as NULL or a column's name, and not a value; pass the value itself as a parameter")
	case !isNumber && q.isWholeList(next) && !oneColumn.MatchString(q.tail()) && !strings.HasSuffix(strings.ToLower(origins.LastWord(n)), "id"):
		q.noteName(slot, "%s may hold several values; split it, and give each a parameter")
	case q.driver == asyncpg && kind == origins.Text && !countPlace.MatchString(q.tail()):
		q.noteName(slot, "%s is text, which asyncpg would not take for a number; convert it and pass it as a parameter")
	default:
		v := q.add(f, i, i+1, q.converted(f.Pieces[i], code, n))
		tail := q.tail()
		// SQLite turns text into a number only to compare it with a column.
		if !isNumber && q.engine() == sqlite && comparison.MatchString(tail) && (!columnPlace.MatchString(tail) || having.MatchString(q.seen)) {
			v.around = "CAST(%s AS NUMERIC)"
		}
	}
}

// withoutConversion returns a slot's value from before it was turned into text.
func withoutConversion(file *syntax.File, slot *pieces.Slot) (string, *syntax.Node) {
	n := pieces.Unbracketed(slot.Value)
	if slot.Code != slot.Value.Text {
		return slot.Code, n
	} else if n.Class() == syntax.Invocation {
		call := file.Call(n)
		if count := len(call.Arguments()); toText.MatchString(call.Name) && (count == 1 || call.Argument(1, "").Source() == "10") {
			n = call.Arguments()[0]
		} else if call.Method == "toString" && count == 0 && call.Receiver() != nil {
			n = call.Receiver()
		}
	}
	return n.Text, n
}

// mayBeSQL reports whether the source can give a value some text that is no number, as in `parent or "NULL"`.
func (q *query) mayBeSQL(n *syntax.Node) bool {
	var values []*syntax.Node
	switch n = n.Bare(); n.Class() {
	case syntax.String:
		return !plainValue.MatchString(syntax.Unquoted(n))
	case syntax.Choice:
		_, yes, no := origins.Branches(n)
		values = []*syntax.Node{yes, no}
	case syntax.Binary:
		values = []*syntax.Node{n.Child("left"), n.Child("right")}
	case syntax.Invocation:
		if call := q.file.Call(n); slices.Contains([]string{"get", "Sprintf", "format"}, call.Method) {
			values = []*syntax.Node{call.Argument(1, "default"), pieces.Unbracketed(call.Receiver())}
			return slices.ContainsFunc(values, q.mayBeSQL) || call.Method == "Sprintf" && strings.Contains(call.Argument(0, "").Source(), "'")
		}
	case syntax.Name:
		for _, b := range origins.Reaching(q.file, n) {
			if b.Site.End() <= n.Start {
				values = append(values, b.Value)
			}
		}
	}
	return slices.ContainsFunc(values, q.mayBeSQL)
}

// converted returns the code for a bare value, so that the database gets the number that it would have read.
func (q *query) converted(piece pieces.Piece, code string, n *syntax.Node) string {
	format, kind, language := piece.Slot.Format, origins.TypeOf(q.file, n), q.file.Language
	// These drivers write text into the statement with quotes, or check its type.
	needsInteger := kind != origins.Number && countPlace.MatchString(q.tail()) && q.engine() != sqlite && (q.engine() != postgres || q.driver == asyncpg)
	switch {
	case strings.Contains(format, ".") && language == syntax.Python:
		return "float(" + pieces.Compose(q.file, []pieces.Piece{piece}) + ")"
	case strings.Contains(format, "."):
		return pieces.Compose(q.file, []pieces.Piece{piece})
	case language == syntax.Python && (needsInteger || (format == "%d" || format == "%i") && kind != origins.Number):
		return "int(" + code + ")"
	case language == syntax.JavaScript && needsInteger && q.engine() == mysql && q.holder.Method == "execute":
		return "String(" + code + ")" // the server takes no double for a count
	case language == syntax.JavaScript && (needsInteger || q.driver != nil && q.driver.prepares && (kind == origins.Truth || kind == origins.Unknown && flagName.MatchString(origins.LastWord(n)))):
		return "Number(" + code + ")"
	case language == syntax.JavaScript && kind == origins.Unknown && q.engine() == mysql && strings.Contains(strings.ToLower(q.seen), "where"):
		return "Number(" + code + ")" // the driver would write an object's keys as SQL
	}
	return code
}
