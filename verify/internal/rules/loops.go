package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// This file has the rules on what is done once for every item of a collection.

var (
	iterators = text.Words(`forEach map flatMap filter find findIndex some every reduce`)
	views     = text.Words(`enumerate range len sorted reversed list items values keys entries`)
)

// pass is a walk through a collection: a for-each loop, a comprehension, or a call such as forEach.
type pass struct {
	// at is the loop or the call, and body what runs for each item.
	at, body *syntax.Node
	// head is the expression that it goes through, and collection the part of that which holds the items.
	head, collection *syntax.Node
}

// passesAround returns the passes that run a node, innermost first. Loops over a count or a few literals are none.
func (s Source) passesAround(n *syntax.Node) (passes []pass) {
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		if outer.Class() == syntax.Function {
			if !outer.Parent.Is("arguments") || !iterators[s.Call(outer.Parent.Parent).Method] {
				break
			}
			outer = outer.Parent.Parent
		} else if outer.Class() != syntax.Loop {
			continue
		}
		passes = append(passes, slices.DeleteFunc(s.passesOf(outer), func(p pass) bool { return !p.body.Holds(n) || p.head.Holds(n) })...)
	}
	return passes
}

func (s Source) passesOf(at *syntax.Node) (passes []pass) {
	add := func(body, head *syntax.Node) {
		if collection := s.collection(head); collection != nil {
			passes = append(passes, pass{at, body, head, collection})
		}
	}
	if at.Class() == syntax.Invocation {
		if call := s.Call(at); iterators[call.Method] && call.Argument(0, "").Class() == syntax.Function {
			add(call.Argument(0, ""), call.Receiver())
		}
		return passes
	}
	for _, head := range syntax.Heads(at) {
		add(at, head.Child("right"))
	}
	for _, clause := range []*syntax.Node{at, at.At(0)} { // i < items.length, or i < len(items)
		condition := clause.Child("condition")
		if condition.Is("expression_statement") {
			condition = condition.At(0)
		}
		if limit := condition.Child("right"); at.Is("for_statement") && (lastWord(limit) == "length" || strings.HasPrefix(limit.Source(), "len(")) {
			add(at.Child("body"), limit)
		}
	}
	return passes
}

// collection returns what an expression such as enumerate(items) goes through, or nil if that is a count or literals.
func (s Source) collection(n *syntax.Node) *syntax.Node {
	switch n = n.Bare(); {
	case n.Class() == syntax.Invocation && views[s.Call(n).Method]:
		call := s.Call(n)
		inner := call.Child("arguments").At(-1)
		if call.Method != "range" {
			inner = call.Argument(0, "")
		} else if !strings.Contains(inner.Source(), "len(") {
			return nil
		}
		if inner == nil {
			inner = call.Receiver()
		}
		return s.collection(inner)
	case n.Class() == syntax.Member && lastWord(n) == "length":
		return n.At(0)
	case n == nil, !s.isOpen(n), s.Language == syntax.Go && countName.MatchString(n.Text):
		return nil
	}
	return n
}

var countName = regexp.MustCompile(`^n$|^n[A-Z]|^num|(?i:count|workers|procs|concurrency|attempts|retries)\b|CPU|PROCS`)

// isOutside reports whether an expression is a variable or a property that a pass does not set.
func (s Source) isOutside(n *syntax.Node, p pass) bool {
	for ; n.Class() == syntax.Member || n.Class() == syntax.Name; n = n.At(0) {
		if slices.ContainsFunc(s.Bindings(n), func(b syntax.Binding) bool { return b.Way != syntax.Appended && p.at.Holds(b.Site) }) {
			return false
		}
		if n.Class() == syntax.Name || n.At(0).Is("this") {
			return true
		}
	}
	return false
}

var (
	ormCall = regexp.MustCompile(`\.objects\.(get|filter|create|get_or_create)$|(?i:session|db)(\(\))?\.(query|get|scalars?|exec(ute)?|First|Find|Take)$|` +
		`\.(findUnique|findFirst|findMany|findOne|findById|findByPk|find_one|FindOne)$`)
	networkCall = regexp.MustCompile(`^(requests|httpx|aiohttp|axios|got|net/http)\.(\w+\(\)\.|DefaultClient\.)?\w+$`)
	fetchers    = text.Words(`fetch node-fetch axios got urllib.request.urlopen`)
)

func (s Source) isRemote(call syntax.Call) bool {
	isAwaitedClient := call.Parent.Is("await", "await_expression") && holdsAny(call.Receiver().Source(), "client", "http", "api")
	isNetwork := fetchers[call.Name] || httpVerbs[call.Method] && (isAwaitedClient || networkCall.MatchString(call.Name))
	isORM := holdsAny(call.Name, ".objects.", "ession", "db", "DB", ".find", ".Find") && ormCall.MatchString(call.Name)
	return isNetwork || isORM || call.Method != "text" && call.Method != "prepare" && s.statement(call) != nil
}

var ioInLoop = Rule{
	ID: "io-in-loop", Check: task.Lint, Severity: task.SeverityWarning, Confidence: medium,
	Message: "a database or network call is made for every item",
	Fix:     "Fetch or write all the items in one call: a join, IN, or a batch",
	find: calls(func(s Source, call syntax.Call) bool {
		if call.Within(syntax.Loop) == nil && s.Language != syntax.JavaScript || !s.isRemote(call) && !s.isPrepared(call) {
			return false
		}
		passes := s.passesAround(call.Node)
		return len(passes) > 0 && !s.isGathered(passes[0].at)
	}),
}

// isPrepared reports whether a call runs a statement that is prepared in the same breath: db.prepare(sql).get(id).
func (s Source) isPrepared(call syntax.Call) bool {
	return call.Method == "prepare" && call.Parent.Class() == syntax.Member && s.statement(call) != nil
}

var (
	sorters  = text.Words(`sorted sort.Slice sort.SliceStable sort.Strings sort.Ints sort.Sort slices.Sort slices.SortFunc slices.SortStableFunc`)
	scanners = text.Words(`slices.Contains slices.ContainsFunc slices.Index slices.IndexFunc`)
	listType = regexp.MustCompile(`^[:\s]*([lL]ist\b|Sequence\b|Array<|\w+\[\]$)`)
)

var searchInLoop = Rule{
	ID: "search-in-loop", Check: task.Lint, Severity: task.SeverityWarning, Confidence: medium,
	Message: "a list is searched or sorted for every item of another",
	Fix:     "Build a set or a map, or sort, once before the loop",
	find: func(s Source) (found []*syntax.Node) {
		check := func(at, list *syntax.Node) {
			if list == nil || list.Class() == syntax.Name && constantName.MatchString(list.Text) {
				return
			}
			if passes := s.passesAround(at); len(passes) > 0 && s.isOutside(list, passes[0]) {
				found = append(found, at)
			}
		}
		for _, call := range s.Calls {
			check(call.Node, s.searched(call))
		}
		for comparison := range s.Root.Find("comparison_operator") {
			if strings.HasSuffix(comparison.At(1).Source(), "in") && s.isList(comparison.At(-1)) {
				check(comparison, comparison.At(-1))
			}
		}
		return found
	},
}

// searched returns the list that a call searches or sorts, or nil.
func (s Source) searched(call syntax.Call) *syntax.Node {
	switch receiver := call.Receiver(); {
	case sorters[call.Name], scanners[call.Name] && s.collection(call.Argument(0, "")) != nil:
		return call.Argument(0, "")
	case call.Method == "sort" && !s.isModule(receiver),
		(call.Method == "find" || call.Method == "findIndex") && call.Argument(0, "").Class() == syntax.Function,
		slices.Contains([]string{"includes", "indexOf", "index", "count"}, call.Method) && s.isList(receiver):
		return receiver
	}
	return nil
}

// isList reports whether a variable is known to be a list that may be long.
func (s Source) isList(n *syntax.Node) bool {
	bindings := s.Bindings(n)
	if len(bindings) == 0 {
		return false
	}
	switch first := bindings[0]; {
	case first.Way == syntax.Parameter && first.Type == nil: // only its name can tell
		return s.Language == syntax.JavaScript && pluralName.MatchString(n.Text)
	case first.Way != syntax.Assigned || first.Type != nil:
		return listType.MatchString(first.Type.Source())
	case first.Value.Is("list", "array"):
		return len(first.Value.Children) == 0
	case first.Value.Class() == syntax.Invocation:
		return slices.Contains([]string{"list", "sorted", "map", "filter", "fetchall"}, s.Call(first.Value).Method)
	default:
		return first.Value.Is("list_comprehension")
	}
}

var pluralName = regexp.MustCompile(`[^su]s$|(?i:list|array)$`)

var nestedLoops = Rule{
	ID: "nested-loops", Check: task.Lint, Severity: task.SeverityWarning, Confidence: medium,
	Message: "a collection is gone through again for each of its own items",
	Fix:     "Index it in a map first, or sort it and compare neighbours",
	find: func(s Source) (found []*syntax.Node) {
		for _, at := range slices.Concat(s.All(syntax.Loop), s.All(syntax.Invocation)) {
			if at.Class() == syntax.Invocation && (s.Language != syntax.JavaScript || !iterators[lastWord(at.At(0))]) {
				continue
			}
			own := s.passesOf(at)
			for i, inner := range own {
				if slices.ContainsFunc(append(s.passesAround(at), own[:i]...), func(outer pass) bool {
					return outer.collection.Text == inner.collection.Text && s.isOutside(inner.collection, outer)
				}) {
					found = append(found, at)
				}
			}
		}
		return found
	},
}
