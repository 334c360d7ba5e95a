package origins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

var (
	// composers give what is made of their receiver and arguments alone.
	composers = text.Words(`format join Join Sprintf Sprint concat replace replaceAll ReplaceAll str String toString string strip lstrip rstrip
		trim TrimSpace TrimPrefix TrimSuffix TrimRight Trim dedent lower upper toLowerCase toUpperCase ToLower ToUpper split Split keys values
		items entries append list tuple set frozenset Set sorted fill freeze Itoa`)
	// choosers give a part of their receiver, or repeat it, whatever their first argument is.
	choosers     = text.Words(`get repeat filter slice find`)
	constantName = regexp.MustCompile(`^_*[A-Z][A-Z0-9_]+$|^__\w+__$`)
)

// IsFixed reports whether a value is made only of what the source spells out.
func IsFixed(file *syntax.File, n *syntax.Node) bool { return (&judge{file: file}).holds(n) }

// IsTame reports whether a value is made only of what is fixed, of numbers, of what was found in a fixed list, and of
// the results of calls that the caller trusts.
func IsTame(file *syntax.File, n *syntax.Node, trusts func(syntax.Call) bool) bool {
	return (&judge{file: file, trusts: trusts}).holds(n)
}

type judge struct {
	file   *syntax.File
	trusts func(syntax.Call) bool // nil when only fixed values will do
	path   []*syntax.Node
	steps  int
}

func (j *judge) all(nodes ...*syntax.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *syntax.Node) bool { return !j.holds(n) })
}

func (j *judge) holds(n *syntax.Node) bool {
	if n, j.steps = n.Bare(), j.steps+1; n == nil || j.steps > maxSteps {
		return false
	} else if slices.Contains(j.path, n) {
		return true // it adds nothing to itself
	}
	j.path = append(j.path, n)
	defer func() { j.path = j.path[:len(j.path)-1] }()
	if j.trusts != nil {
		if kind := TypeOf(j.file, n); kind == Number || kind == Truth || n.Class() != syntax.Name && j.isChecked(n, 0) {
			return true
		}
	}
	return j.partsHold(n)
}

func (j *judge) partsHold(n *syntax.Node) bool {
	switch n.Class() {
	case syntax.Literal:
		return true
	case syntax.String:
		return !slices.ContainsFunc(n.Children, func(part *syntax.Node) bool {
			numbersMark := strings.HasSuffix(j.file.Source[:part.Start], "$")
			return part.Is("interpolation", "template_substitution") && !numbersMark && !j.holds(part.At(0))
		})
	case syntax.Binary:
		left, right := n.Child("left"), n.Child("right")
		if n.Child("operator").Source() == "*" && (left.Class() == syntax.String || left.Class() == syntax.List) {
			return j.holds(left)
		}
		return j.all(left, right)
	case syntax.Choice:
		_, yes, no := Branches(n)
		return j.all(yes, no)
	case syntax.List:
		return j.all(n.Children...)
	case syntax.Pair:
		return j.holds(n.At(-1))
	case syntax.Index:
		return j.holds(n.At(0))
	case syntax.Loop:
		return j.holds(n.Child("body"))
	case syntax.Function:
		return j.resultsHold(n)
	case syntax.Name, syntax.Member:
		return j.variableHolds(n)
	case syntax.Invocation:
		return j.callHolds(j.file.Call(n))
	}
	return n.Is("composite_literal", "list_splat", "spread_element", "variadic_argument") && j.holds(n.At(-1))
}

func (j *judge) resultsHold(function *syntax.Node) bool {
	body, found := function.Child("body"), false
	if body.Class() != syntax.Block {
		return j.holds(body)
	}
	for statement := range body.Find("return_statement") {
		if found = true; !j.holds(statement.At(0)) {
			return false
		}
	}
	return found
}

var closedType = regexp.MustCompile(`^[:\s]*(Literal\[|["']\w+["']\s*(\|\s*["']\w+["']\s*)*$)`)

func (j *judge) variableHolds(n *syntax.Node) bool {
	bindings := Reaching(j.file, n)
	if len(bindings) == 0 || bindings[0].Way == syntax.Imported || strings.HasPrefix(bindings[0].Value.Source(), "require(") {
		return j.outsiderHolds(n)
	}
	return !slices.ContainsFunc(bindings, func(b syntax.Binding) bool {
		if j.trusts != nil && (closedType.MatchString(b.Type.Source()) || j.isChecked(n, b.Site.Start)) {
			return false
		}
		isEmpty := b.Way == syntax.Declared && b.Value == nil
		takesKey := b.Site.At(0).Class() == syntax.Index && !j.holds(b.Site.At(0).At(-1))
		return !isEmpty && (takesKey || !j.holds(b.Value))
	})
}

// outsiderHolds goes by the name, for what the file does not define. In Go that is one of the package's own.
func (j *judge) outsiderHolds(n *syntax.Node) bool {
	if n.Class() == syntax.Name {
		return constantName.MatchString(n.Text) || j.file.Language == syntax.Go
	}
	owner := j.file.Resolve(n.At(0))
	isModule := !strings.ContainsAny(owner, "$?(") && !strings.Contains(owner, "request") && !strings.HasSuffix(owner, "env")
	isOwn := owner == "$self" || owner == "$cls"
	return (isModule || isOwn) && constantName.MatchString(n.At(-1).Source()) || n.Text == "sys.executable" ||
		len(Reaching(j.file, n.At(0))) > 0 && j.holds(n.At(0))
}

func (j *judge) callHolds(call syntax.Call) bool {
	arguments, receiver := call.Arguments(), call.Receiver()
	if slices.Contains([]string{"strings", "slices", "fmt", "strconv", "textwrap", "Object"}, receiver.Source()) {
		receiver = nil
	}
	switch own := Reaching(j.file, call.At(0)); {
	case j.trusts != nil && j.trusts(call), call.Name == "make", call.Name == "Array":
		return true
	case len(own) == 1 && own[0].Value.Class() == syntax.Function:
		return j.holds(own[0].Value)
	case call.Method == "map" && call.Argument(0, "").Class() == syntax.Function, call.Method == "Repeat":
		return j.holds(call.Argument(0, ""))
	case call.Method == "map" && j.trusts != nil && len(arguments) > 0:
		return numberCalls[arguments[0].Text] || arguments[0].Text == "str" && j.all(arguments[1:]...)
	case choosers[call.Method] && len(arguments) > 0:
		return j.holds(receiver) && j.all(arguments[1:]...)
	}
	return composers[call.Method] && (receiver == nil || j.holds(receiver)) && j.all(arguments...)
}
