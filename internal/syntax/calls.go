package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// maxAliases is how many variables are followed in one name.
const maxAliases = 6

// Call is a call of a function or a constructor.
type Call struct {
	*Node
	// Name is the function as Resolve gives it, and Method the last part of that.
	Name, Method string
}

func (f *File) readCalls() {
	f.Calls = make([]Call, len(f.All(Invocation)))
	for i, n := range f.All(Invocation) {
		f.Calls[i] = f.Call(n)
	}
}

// Call describes an invocation.
func (f *File) Call(n *Node) Call {
	name := f.Resolve(callee(n))
	return Call{Node: n, Name: name, Method: name[strings.LastIndexAny(name, ".$")+1:]}
}

// CallsIn returns the calls within a node.
func (f *File) CallsIn(n *Node) []Call {
	return between(f.Calls, n, func(c Call) int { return c.Start })
}

func callee(n *Node) *Node { return cmp.Or(n.Child("function"), n.Child("constructor")).Bare() }

// Receiver returns the object whose method is called, or nil.
func (c Call) Receiver() *Node {
	if callee := callee(c.Node); callee.Class() == Member {
		return callee.At(0).Bare()
	}
	return nil
}

// Arguments returns the call's arguments. A tagged template has none.
func (c Call) Arguments() []*Node {
	switch arguments := c.Child("arguments"); arguments.Class() {
	case Loop:
		return []*Node{arguments}
	case String:
		return nil
	default:
		return arguments.Parts()
	}
}

// Argument returns the argument at a position, or else the one given under a keyword or as a property of an options
// object, or nil. A position of -1 is none.
func (c Call) Argument(position int, keyword string) *Node {
	arguments := c.Arguments()
	if position >= 0 && position < len(arguments) && arguments[position].class != Pair {
		return arguments[position].Bare()
	}
	for _, argument := range arguments {
		options := []*Node{argument}
		if argument.Is("object") {
			options = argument.Children
		}
		if i := slices.IndexFunc(options, func(n *Node) bool { return n.class == Pair && Key(n) == keyword }); i >= 0 {
			return options[i].At(-1).Bare()
		}
	}
	return nil
}

// Key returns the key of a pair, without quotes.
func Key(pair *Node) string { return cmp.Or(Unquoted(pair.At(0)), pair.At(0).Source()) }

// Resolve returns what an expression refers to, with imports, aliases and variables undone:
//
//	sp.run      after import subprocess as sp    subprocess.run
//	s.get       after s = requests.Session()     requests.Session().get
//	r.URL       for r *http.Request              net/http.Request().URL
//	db.execute  for any other variable           $db.execute
//
// What is no chain of names and calls becomes "?".
func (f *File) Resolve(expression *Node) string { return f.resolve(expression, maxAliases) }

func (f *File) resolve(n *Node, aliases int) string {
	switch n = n.Bare(); {
	case n.Class() == Name, n.Is("package_identifier", "type_identifier", "this"):
		return f.resolveName(n, aliases)
	case n.Class() == Member:
		if held := f.Bindings(n); len(held) == 1 && aliases > 0 && held[0].Way == Assigned && held[0].Value.Bare().Class() == Invocation {
			return f.resolve(held[0].Value, aliases-1)
		}
		object, property := f.resolve(n.At(0), aliases), n.At(-1).Source()
		if object == "builtins" || object == "globalThis" || object == "window" {
			return property
		}
		return object + "." + property
	case n.Class() == Invocation:
		if module := f.required(n); module != "" {
			return strings.TrimPrefix(module, "node:")
		}
		function := f.resolve(callee(n), aliases)
		if function == "util.promisify" {
			return f.resolve(n.Child("arguments").At(0), aliases)
		}
		return function + "()"
	case n.Is("composite_literal"):
		return f.resolve(n.Child("type"), aliases) + "()"
	case n.Is("unary_expression") && f.Language == Go:
		return f.resolve(n.Child("operand"), aliases)
	}
	return "?"
}

func (f *File) resolveName(n *Node, aliases int) string {
	bindings := f.Bindings(n)
	if n.class != Name {
		bindings = f.bindings[variable{f.Root, n.Text}]
	}
	if len(bindings) == 0 {
		if f.wildcard != "" && !slices.Contains([]string{"eval", "exec", "open", "sorted", "list", "range", "int", "str", "len"}, n.Text) {
			return f.wildcard + "." + n.Text
		}
		return n.Text
	}
	resolved := "?"
	switch first := bindings[0]; {
	case first.Way == Imported: // a later binding is the stand-in for when the import fails
		return strings.TrimPrefix(first.Path, "builtins.")
	case aliases == 0 || len(bindings) > 1:
	case first.Way == Assigned:
		resolved = f.resolve(first.Value, aliases-1) + first.Path
	case first.Type != nil && first.Path == "":
		resolved = f.resolve(first.Type, aliases-1) + "()"
	}
	if strings.HasPrefix(resolved, "?") {
		return "$" + n.Text
	}
	return resolved
}
