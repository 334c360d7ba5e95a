package queries

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
)

// This file follows the text of a query back through variables, branches and joined lists.

// maxFragments bounds the expressions that are followed for one query.
const maxFragments = 200

// fragment is one expression that gives a part of a query.
type fragment struct {
	*pieces.String
	place
	// self is the slot by which `q = q + x` keeps what it had.
	self *syntax.Node
}

// place is how a fragment gets into a query.
type place struct {
	// statement is the one that evaluates it.
	statement *syntax.Node
	// through has the variables that carry it, the nearest last.
	through []carrier
	// isSure tells that it is in the query exactly once whenever that is run, if its guard holds.
	isSure bool
	// guard is the condition of the conditional expression that it is in, which must have the outcome.
	guard   *syntax.Node
	outcome bool
	// trouble says why it can hand over no values.
	trouble string
}

// carrier is a variable, with the statement that starts it and the steps from the one in question on.
type carrier struct {
	name   string
	origin *syntax.Node
	steps  []step
}

// step is one assignment or addition to a variable.
type step struct {
	site     *syntax.Node
	values   []*syntax.Node
	replaces bool
	// self is where the step mentions the variable, if it adds to it.
	self *syntax.Node
}

// history returns the steps that may have made a variable what it is, or nil if there is something else among them.
func history(file *syntax.File, use *syntax.Node) (steps []step) {
	if use.Class() != syntax.Name {
		return nil
	}
	for i, b := range origins.Reaching(file, use) {
		s := step{site: b.Site, values: []*syntax.Node{b.Value}}
		switch target := b.Site.At(0); {
		case b.Way == syntax.Declared && b.Value == nil:
			s.values, s.replaces = nil, true
		case b.Value == nil, b.Path != "", target.Bare().Class() == syntax.Index:
			return nil
		case b.Way == syntax.Appended && b.Site.Class() == syntax.Invocation:
			s.values, s.self = b.Site.Child("arguments").Children, target.At(0)
		case b.Way == syntax.Appended:
			s.self = target.Bare()
		case b.Way != syntax.Assigned:
			return nil
		default:
			s.findSelf(file, use.Text)
			if s.replaces = s.self == nil; !s.replaces && i == 0 && b.Site.End() <= use.Start {
				steps = history(file, s.self)
			}
		}
		steps = append(steps, s)
	}
	if len(steps) == 0 || !steps[0].replaces {
		return nil
	}
	return steps
}

func (s *step) findSelf(file *syntax.File, name string) {
	value := s.values[0].Bare()
	if arguments := value.Child("arguments"); value.Child("function").Source() == "append" && arguments.At(0).Source() == name {
		s.self, s.values = arguments.At(0), arguments.Children[1:]
	} else if read := pieces.Read(file, value).Pieces; len(read) > 1 && read[0].Slot != nil && read[0].Slot.Code == name {
		s.self = read[0].Slot.Value
	}
}

// items returns the values of a step, with lists that are spelt out taken apart.
func (s step) items() (items []*syntax.Node) {
	for _, value := range s.values {
		if list := listLiteral(value); list != nil {
			items = append(items, list.Children...)
		} else if value.Child("function").Source() != "make" {
			items = append(items, value)
		}
	}
	return items
}

// listLiteral returns the node whose children are a list's items, or nil.
func listLiteral(n *syntax.Node) *syntax.Node {
	if n = n.Bare(); n.Is("composite_literal") {
		return n.Child("body")
	} else if n.Is("list", "tuple", "array") {
		return n
	}
	return nil
}

var (
	trimmers = text.Words(`strip lstrip rstrip removesuffix trim trimEnd String`)
	wrappers = text.Words(`textwrap.dedent inspect.cleandoc strings.TrimSpace strings.TrimSuffix strings.TrimRight`)
	cutEnd   = regexp.MustCompile(`(\[: *-\d\]|\.slice\(0, *-\d\))$`)
)

// peeled returns an expression without what only trims it.
func peeled(file *syntax.File, n *syntax.Node) *syntax.Node {
	if n = pieces.Unbracketed(n); n.Class() == syntax.Index && cutEnd.MatchString(n.Text) {
		return peeled(file, n.At(0))
	} else if n.Class() != syntax.Invocation {
		return n
	}
	switch call := file.Call(n); {
	case wrappers[call.Name] && call.Argument(0, "") != nil:
		return peeled(file, call.Argument(0, ""))
	case call.Receiver() != nil && (trimmers[call.Method] || cutEnd.MatchString(n.Text)):
		return peeled(file, call.Receiver())
	}
	return n
}

// joined returns the list and the separator of a call that joins one, or nil.
func joined(file *syntax.File, n *syntax.Node) (list *syntax.Node, separator string) {
	if n.Class() != syntax.Invocation {
		return nil, ""
	}
	var between *syntax.Node
	switch call := file.Call(n); {
	case call.Name == "strings.Join":
		list, between = call.Argument(0, ""), call.Argument(1, "")
	case call.Method == "join" && file.Language == syntax.Python:
		list, between = call.Argument(0, ""), call.Receiver()
	case call.Method == "join" && len(call.Arguments()) == 0:
		return call.Receiver(), ","
	case call.Method == "join":
		list, between = call.Receiver(), call.Argument(0, "")
	}
	if between.Class() != syntax.String {
		return nil, ""
	}
	return list, pieces.Text(pieces.Read(file, between).Pieces)
}

// makeUp counts the expressions that a value is made of, by whether the source spells out some of their text.
type makeUp struct {
	// phrases are the literals of several words, which are no single value or name.
	phrases, compositions, others, visits int
}

func (m *makeUp) add(file *syntax.File, n *syntax.Node) {
	n = peeled(file, n)
	if list, _ := joined(file, n); list != nil {
		n = list
	}
	steps := history(file, n)
	switch m.visits++; {
	case m.visits > maxFragments:
		m.others++
		return
	case n.Class() == syntax.Choice:
		_, yes, no := origins.Branches(n)
		steps = []step{{values: []*syntax.Node{yes, no}}}
	case listLiteral(n) != nil:
		steps = []step{{values: []*syntax.Node{n}}}
	case steps == nil:
		m.addExpression(file, pieces.Read(file, n))
	}
	for _, s := range steps {
		for _, item := range s.items() {
			m.add(file, item)
		}
	}
}

func (m *makeUp) addExpression(file *syntax.File, read *pieces.String) {
	switch slots := pieces.Slots(read.Pieces); {
	case !read.HasLiteral() && len(slots) > 1:
		for _, slot := range slots {
			m.add(file, slot.Value)
		}
	case !read.HasLiteral():
		m.others++
	case len(slots) > 0:
		m.compositions++
	case strings.Contains(pieces.Text(read.Pieces), " "):
		m.phrases++
	}
}

// isSQL reports whether a slot holds a further part of the query's text, and not a value or a name from outside.
func (q *query) isSQL(n *syntax.Node, wantsValue bool) bool {
	var m makeUp
	m.add(q.file, n)
	return m.others == 0 || !wantsValue && (m.compositions > 0 || m.phrases > 0 && (q.seen == "" || !isTame(q.file, n)))
}

// follow scans the text that an expression gives.
func (q *query) follow(n *syntax.Node, at place, self *syntax.Node) {
	if q.steps++; q.steps > maxFragments {
		q.stuck = "it is put together from too many parts to follow"
		return
	}
	n = peeled(q.file, n)
	list, separator := joined(q.file, n)
	switch {
	case n.Class() == syntax.Choice && q.isSQL(n, false):
		q.followChoice(n, at)
	case listLiteral(list) != nil:
		for _, item := range listLiteral(list).Children {
			q.follow(item, at, nil)
			q.seen += separator
		}
	case history(q.file, cmp.Or(list, n)) != nil && q.isSQL(n, q.wantsValue()):
		q.followVariable(cmp.Or(list, n), separator, at)
	default:
		f := &fragment{String: pieces.Read(q.file, n), place: at, self: self}
		for _, name := range f.Templates() {
			if len(origins.Uses(q.file, name.Text, q.file.Bindings(name)[0].Site)) > 1 || q.survey.isShared(q.file, name) {
				f.trouble = "its template " + name.Text + " is used in other places too"
			}
		}
		q.scan(f)
		q.fragments = append(q.fragments, f)
	}
}

func (q *query) followChoice(choice *syntax.Node, at place) {
	condition, yes, no := origins.Branches(choice)
	if at.guard != nil || !origins.IsPure(q.file, condition) {
		at.trouble = "it is chosen by conditions that cannot be repeated for its values"
	}
	before := q.seen
	at.guard, at.outcome = condition, true
	q.follow(yes, at, nil)
	after := q.seen
	q.seen, at.outcome = before, false
	if q.follow(no, at, nil); len(after) > len(q.seen) {
		q.seen = after
	}
}

func (q *query) followVariable(use *syntax.Node, separator string, outer place) {
	steps := history(q.file, use)
	q.consumed = append(q.consumed, use)
	before, count := q.seen, 0
	for i, s := range steps {
		if q.consumed = append(q.consumed, s.self); s.replaces {
			q.seen, count = before, 0
		}
		at := q.placeOf(use, steps, i, outer)
		for _, item := range s.items() {
			if count++; count > 1 {
				q.seen += separator
			}
			q.follow(item, at, s.self)
		}
	}
	for _, other := range origins.Uses(q.file, use.Text, steps[0].site) {
		if other.Start < use.Start && !slices.Contains(q.consumed, other) && addsTo(q.file, other) {
			q.stuck = use.Text + " is added to in a way that cannot be followed"
		}
	}
}

// addsTo reports whether a use of a variable puts text into it that is not harmless.
func addsTo(file *syntax.File, use *syntax.Node) bool {
	var added []*syntax.Node
	switch call := use.Within(syntax.Invocation); {
	case use.Role == "left" && use.Parent.Class() == syntax.Assignment:
		added = []*syntax.Node{use.Parent.At(-1)}
	case call == nil:
	case use.Parent == call.At(0) && slices.Contains([]string{"push", "unshift", "append", "insert", "extend"}, use.Parent.At(-1).Source()):
		added = file.Call(call).Arguments()
	case file.Call(call).Name == "fmt.Fprintf" && file.Call(call).Argument(0, "").Holds(use):
		added = file.Call(call).Arguments()[1:]
	}
	return slices.ContainsFunc(added, func(n *syntax.Node) bool { return !isTame(file, n) })
}

// placeOf tells how one step of a variable gets into the query.
func (q *query) placeOf(use *syntax.Node, steps []step, i int, outer place) place {
	s, at := steps[i], outer
	at.statement, at.guard = origins.Statement(s.site), nil
	at.through = append(slices.Clip(outer.through), carrier{use.Text, origins.Statement(steps[0].site), steps[i:]})
	loop := s.site.Within(syntax.Loop)
	at.isSure = outer.isSure && outer.guard == nil && at.statement.Parent.Class() == syntax.Block && at.statement.Parent.Holds(use) &&
		(loop == nil || loop.Holds(steps[0].site))
	for _, later := range steps[i+1:] {
		if at.isSure = at.isSure && !later.replaces; later.replaces && !areExclusive(s.site, later.site) {
			at.trouble = use.Text + " may be replaced after the value is put in"
		}
	}
	branch, scope := outer.statement.Within(syntax.Branch), origins.Scope(q.file, s.site)
	isUsedWheneverSet := outer.isSure || outer.statement.Parent.Holds(s.site) ||
		origins.Mentions(branch.Child("condition"), use.Text) && branch.Parent.Holds(s.site)
	switch {
	case s.site != at.statement && s.site.Parent != at.statement, s.site.End() > use.Start, s.replaces && loop != nil && !loop.Holds(use),
		scope != origins.Scope(q.file, use) && q.file.Language != syntax.JavaScript && scope == q.file.Root:
		at.trouble = use.Text + " is built too far from where it is run"
	case !isUsedWheneverSet, outer.guard != nil && !origins.Mentions(outer.guard, use.Text):
		at.trouble = use.Text + " is only sometimes a part of the query"
	}
	return at
}

// areExclusive reports whether two nodes are in different arms of one branching statement.
func areExclusive(first, second *syntax.Node) bool {
	for !first.Parent.Holds(second) {
		first = first.Parent
	}
	return first.Parent.Class() == syntax.Branch && first.Role != "initializer" || first.Is("expression_case", "default_case", "case_clause") ||
		first.Is("switch_case") && first.At(-1).Is("break_statement")
}
