package stub

import (
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// dialect is what differs between Python and JavaScript, whose modules both run as they load.
type dialect interface {
	// name returns what a node adds to the qualified names of the functions in it, or "".
	name(n *syntax.Node) string
	// role says what a statement of the module does.
	role(statement *syntax.Node) role
	// definitions returns the names that a statement of the module binds, each with a statement that binds it again.
	definitions(statement *syntax.Node) []definition
	// inert makes a function return nothing.
	inert(m *module, function *syntax.Node) []splice
	// restore puts an old function or statement in the place of a new one.
	restore(before, after *module, old, current *syntax.Node) splice
	// mute keeps a statement from running.
	mute(statement *syntax.Node) splice
	// guard lets an assignment survive the nothing that it now gets from a call.
	guard(m *module, statement *syntax.Node) []wrapping
	// above puts an old statement or method above a node.
	above(m *module, n *syntax.Node, source string) splice
	// method returns an old method's text for the class that holds another.
	method(before, after *module, old, sibling *syntax.Node) string
	// prepare returns what else it takes for a module to load.
	prepare(before, after *module) []splice
}

type role int

const (
	declares role = iota
	acts          // it is there for its effect: a call, a loop, the main block
	groups        // it holds further statements of the module
)

type definition struct{ name, source string }

type wrapping struct {
	node             *syntax.Node
	opening, closing string
}

// module is a parsed file, with its outermost functions and its statements.
type module struct {
	*syntax.File
	dialect
	statements []*syntax.Node
	sources    text.Set // of the statements
	functions  []function
	byKey      map[string]*syntax.Node
	counts     map[string]int // of each qualified name
	decorators text.Set       // the name of each, with "(" after it if it is called
}

type function struct {
	*syntax.Node
	scope, name string
	key         string // its qualified name, numbered because getters, overloads and callbacks share theirs
	statement   *syntax.Node
}

func parse(d dialect, name string, source []byte) (*module, error) {
	file, err := syntax.Parse(name, source)
	if err != nil {
		return nil, err
	}
	m := &module{File: file, dialect: d, sources: text.Set{}, byKey: map[string]*syntax.Node{}, counts: map[string]int{}}
	m.readStatements(file.Root)
	m.decorators = decoratorsOf(file)
	return m, nil
}

func (m *module) readStatements(n *syntax.Node) {
	for _, child := range n.Children {
		if n.Class() != syntax.Block && n.Parent != nil || m.role(child) == groups {
			m.readStatements(child)
			continue
		}
		m.statements, m.sources[child.Text] = append(m.statements, child), true
		if m.role(child) == declares {
			m.readFunctions(child, child, "", "")
		}
	}
}

func (m *module) readFunctions(n, statement *syntax.Node, scope, name string) {
	if own := m.name(n); own != "" && (name == "" || n.Class() != syntax.Function || !isExpression(n)) {
		scope, name = scope+"."+name, own[:min(len(own), longestName)]
		scope = scope[max(0, len(scope)-longestName):]
	}
	if n.Class() != syntax.Function || n.Child("body") == nil {
		for _, child := range n.Children {
			m.readFunctions(child, statement, scope, name)
		}
		return
	}
	qualified := scope + "." + name
	m.counts[qualified]++
	f := function{n, scope, name, qualified + "#" + strconv.Itoa(m.counts[qualified]), statement}
	m.functions, m.byKey[f.key] = append(m.functions, f), n
}

// longestName keeps the cost of a key constant.
const longestName = 200

func isExpression(n *syntax.Node) bool {
	return n.Is("lambda", "arrow_function", "function_expression", "generator_function")
}

// actKey identifies an action across a change to it: by what it calls and its first string, such as a route, or else
// by its head.
func actKey(statement *syntax.Node) string {
	if call := statement.At(0).Bare(); statement.Is("expression_statement") && call.Class() == syntax.Invocation {
		return call.Child("function").Source() + " " + syntax.Unquoted(call.Child("arguments").At(0))
	}
	head, _, _ := strings.Cut(statement.Text, "\n")
	return strings.ReplaceAll(head, "'", `"`)
}

func ofScript(d dialect, name string, old, current []byte) (string, bool) {
	before, err := parse(d, name, old)
	if err != nil {
		return "", false
	}
	after, err := parse(d, name, current)
	if err != nil {
		return "", false
	}
	r := newRestorer(before, after)
	var opening, inner, closing []splice
	for _, statement := range after.statements {
		switch {
		case d.role(statement) == declares: // an old one too may call what is now inert
			for _, w := range d.guard(after, statement) {
				opening, closing = append(opening, insert(w.node.Start, w.opening)), append(closing, insert(w.node.End(), w.closing))
			}
		case !before.sources[statement.Text]:
			opening = append(opening, r.action(statement))
		}
	}
	for _, f := range after.functions {
		switch old := before.byKey[f.key]; {
		case before.sources[f.statement.Text]:
		case old == nil:
			inner = append(inner, d.inert(after, f.Node)...)
		default:
			inner = append(inner, r.function(old, f))
		}
	}
	return spliced(after.Source, slices.Concat(d.prepare(before, after), r.needed, opening, inner, closing)), true
}
