package pieces

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
)

// style is a way to fill a template.
type style int

const (
	plain   style = iota
	percent       // Python's %
	braces        // str.format
	sprintf
)

// fields match, at the start of a text, an escaped marker or else a field with its key and its format.
var fields = map[style]*regexp.Regexp{
	percent: regexp.MustCompile(`^(?:%%|%(?:\((\w+)\))?([-+ #0]*\d*(?:\.\d+)?[a-zA-Z]))`),
	braces:  regexp.MustCompile(`^(?:\{\{|\}\}|\{(\w*)((?:![rsa])?(?::[^{}]*)?)\})`),
	sprintf: regexp.MustCompile(`^(?:%%|%(?:\[(\d+)\])?([-+ #0]*\d*(?:\.\d+)?[a-zA-Z]))`),
}

// markers are the characters that a style wants doubled.
var markers = map[style]string{percent: "%", braces: "{}", sprintf: "%"}

// maxField is the length of the longest field that is read.
const maxField = 80

func (s *String) readTerm(t *term) (read []Piece, ok bool) {
	given := s.readStyle(t)
	if t.literals = literalsOf(t.template); t.literals == nil && t.style != plain {
		t.literals = s.templateIn(t.template)
	}
	for _, l := range t.literals {
		read = append(read, s.readLiteral(t, l)...)
	}
	if t.style == plain || t.literals == nil {
		return read, t.literals != nil
	}
	return s.fill(t, read, given)
}

// readStyle finds a term's template, and returns the arguments that fill it.
func (s *String) readStyle(t *term) []*syntax.Node {
	n := Unbracketed(t.node)
	t.template = t.node
	if n.Class() == syntax.Binary && n.Child("operator").Source() == "%" && s.file.Language == syntax.Python {
		t.style, t.template = percent, n.Child("left")
		if right := Unbracketed(n.Child("right")); right.Is("tuple", "dictionary") {
			return right.Children
		}
		return []*syntax.Node{Unbracketed(n.Child("right"))}
	} else if n.Class() != syntax.Invocation {
		return nil
	}
	switch call := s.file.Call(n); {
	case call.Method == "format" && s.file.Language == syntax.Python && call.Receiver() != nil:
		t.style, t.template = braces, call.Child("function").At(0)
		return call.Arguments()
	case call.Name == "fmt.Sprintf" && len(call.Arguments()) > 0:
		t.style, t.template = sprintf, call.Arguments()[0]
		return call.Arguments()[1:]
	case call.Name == "fmt.Fprintf" && len(call.Arguments()) > 1:
		t.style, t.template = sprintf, call.Arguments()[1]
		return call.Arguments()[2:]
	}
	return nil
}

// templateIn returns the literals of a variable that is given them once.
func (s *String) templateIn(name *syntax.Node) []*literal {
	if bindings := s.file.Bindings(name); name.Class() == syntax.Name && len(bindings) == 1 && bindings[0].Way == syntax.Assigned {
		return literalsOf(bindings[0].Value)
	}
	return nil
}

// Templates returns the variables whose literals the expression fills.
func (s *String) Templates() (names []*syntax.Node) {
	for _, t := range s.terms {
		if t.isRemote() {
			names = append(names, t.template)
		}
	}
	return names
}

func (t *term) isRemote() bool { return len(t.literals) > 0 && t.template.Class() == syntax.Name }

// fill turns a template's fields into slots. It fails unless they are all understood.
func (s *String) fill(t *term, template []Piece, given []*syntax.Node) (filled []Piece, ok bool) {
	next := 0
	for i := 0; i < len(template); i++ {
		piece := template[i]
		if piece.Text == "" || !strings.Contains(markers[t.style], piece.Text) {
			filled = append(filled, piece)
			continue
		}
		match := fields[t.style].FindStringSubmatch(Text(template[i:min(len(template), i+maxField)]))
		if match == nil {
			return nil, false
		}
		i += len([]rune(match[0])) - 1
		if match[0] == piece.Text+piece.Text {
			filled = append(filled, piece)
			continue
		}
		key := cmp.Or(match[1], strconv.Itoa(next))
		if number, err := strconv.Atoi(match[1]); err == nil && t.style == sprintf {
			key, next = strconv.Itoa(number-1), number-1
		}
		next++
		if piece.Text, piece.Slot = "", s.argument(t, given, key); piece.Slot == nil {
			return nil, false
		}
		piece.Slot.Format, piece.Slot.isArgument = formatOf(t.style, match[2]), true
		filled = append(filled, piece)
	}
	return filled, t.style == braces || next >= len(given) || len(given) > 0 && given[0].Class() == syntax.Pair
}

func formatOf(s style, spelled string) string {
	switch {
	case s == braces:
		return strings.TrimSuffix(spelled, "!s")
	case spelled == "s":
		return ""
	}
	return "%" + spelled
}

// argument returns the slot for a field's key, which is a position or a name, or nil.
func (s *String) argument(t *term, given []*syntax.Node, key string) *Slot {
	position, err := strconv.Atoi(key)
	if len(given) == 1 && t.style != sprintf {
		if whole := s.collection(t, given[0], err == nil); whole != nil {
			if err != nil {
				key = strconv.Quote(key)
			}
			return &Slot{Code: fmt.Sprintf("%s[%s]", whole.Text, key), Value: whole}
		}
	}
	for i, n := range given {
		switch {
		case n.Is("list_splat", "dictionary_splat", "variadic_argument"):
			return nil
		case n.Class() == syntax.Pair && syntax.Key(n) == key:
			return &Slot{Code: n.At(-1).Text, Value: n.At(-1)}
		case n.Class() != syntax.Pair && err == nil && i == position:
			return &Slot{Code: n.Text, Value: n}
		}
	}
	return nil
}

// collection returns the variable from which a template's only argument has all the fields taken, or nil.
func (s *String) collection(t *term, n *syntax.Node, byPosition bool) *syntax.Node {
	if n.Is("list_splat", "dictionary_splat") && n.At(0).Class() == syntax.Name {
		return n.At(0)
	} else if t.style != percent || n.Class() != syntax.Name || Unbracketed(t.node).Child("right").Is("tuple") {
		return nil
	}
	count := 0
	for _, l := range t.literals {
		count += strings.Count(strings.ReplaceAll(l.node.Text, "%%", ""), "%")
	}
	if !byPosition || count > 1 || slices.ContainsFunc(s.file.Bindings(n), func(b syntax.Binding) bool { return b.Value.Is("tuple") }) {
		return n
	}
	return nil
}
