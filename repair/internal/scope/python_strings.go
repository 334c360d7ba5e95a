package scope

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

var (
	dottedName = regexp.MustCompile(`[\pL_][\pL\d_]*(?:\.[\pL_][\pL\d_]*)*`)
	// namePath is a whole string such as "shop.cart.total" or "main:app".
	namePath       = regexp.MustCompile(`^\w+(?:[.:]\w+)+$`)
	quotedLiterals = regexp.MustCompile(`Literal\[[^\]]*\]`)

	takesAttribute = text.Words(`getattr setattr hasattr delattr object`)
	takesOwnName   = text.Words(`TypeVar ParamSpec TypeVarTuple NewType NamedTuple namedtuple TypedDict Enum`)
	takesPath      = text.Words(`patch setattr delattr`)
	takesTypes     = text.Words(`Optional Union List Dict Set FrozenSet Tuple Type Sequence Iterable Iterator Mapping Callable list dict set tuple type`)
)

// LastName returns the name that ends an expression such as a.b.c.
func LastName(n *syntax.Node) string {
	if n.Class() == syntax.Member {
		return n.At(-1).Source()
	}
	return n.Source()
}

// quoted records the names in a string that Python or a common library looks up.
func (r python) quoted(n *syntax.Node) {
	content := n.At(1)
	if n.Parent.Is("expression_statement") && content.Is("string_content") {
		r.doctests(content)
	}
	if len(n.Children) != 3 || !content.Is("string_content") {
		return
	}
	callee := ""
	if n.Parent.Is("argument_list") {
		callee = LastName(n.Parent.Parent.Child("function"))
	}
	switch list := r.listedIn(n); {
	case list == "__all__" && r.in.Form == OfModule:
		r.in.Module.Listed = append(r.in.Module.Listed, content.Text)
		r.in.dotted(n, func() value { return value{r.in.Module.thing()} })
	case (list == "__slots__" || list == "__match_args__") && r.in.Form == OfClass:
		r.in.dotted(n, func() value { return value{{sort: anInstance, scope: r.in}} })
	case takesAttribute[callee] && n == n.Parent.At(1) && !n.Parent.At(0).Is("string"):
		r.in.dotted(n, func() value { return r.eval(n.Parent.At(0)) })
	case namePath.MatchString(content.Text) && (takesPath[callee] && n == n.Parent.At(0) || strings.Contains(content.Text, ":")):
		r.path(content)
	case takesOwnName[callee] && n == n.Parent.At(0) && n.Parent.Parent.Parent.Child("left").Source() == content.Text:
		r.in.mentionIn(Bare, content, content.Text, content.Start)
	case callee == "usefixtures":
		r.in.dotted(n, func() value { return r.fixtureHolder(r.in.Module, content.Text) })
	case isQuotedType(n, callee):
		r.annotation(content)
	}
}

// listedIn returns the variable whose list holds a string.
func (r python) listedIn(n *syntax.Node) string {
	statement := n.Enclosing("expression_statement").At(0)
	if statement.Is("call") {
		return statement.Child("function").Child("object").Source()
	}
	return statement.Child("left").Source()
}

func isQuotedType(n *syntax.Node, callee string) bool {
	if callee == "cast" && n == n.Parent.At(0) || callee == "TypeVar" && n != n.Parent.At(0) || n.Parent.Is("keyword_argument") && n.Parent.At(0).Text == "bound" {
		return true
	}
	for at := n; at.Parent.Is("type", "type_parameter", "generic_type", "subscript", "binary_operator", "union_type", "list", "tuple"); at = at.Parent {
		switch generic := LastName(at.Parent.At(0)); {
		case at.Parent.Role == "type" || at.Parent.Role == "return_type":
			return true
		case !at.Parent.Is("generic_type", "subscript"):
		case generic == "Literal" || generic == "Annotated" && strings.Contains(at.Parent.Text[:n.Start-at.Parent.Start], ","):
			return false
		case takesTypes[generic]:
			return true
		}
	}
	return false
}

func (r python) annotation(content *syntax.Node) {
	code := quotedLiterals.ReplaceAllStringFunc(content.Text, func(literal string) string { return "Literal" + strings.Repeat(" ", len(literal)-len("Literal")) })
	if mentions := r.names(content, code, content.Start); dottedName.FindString(code) == code && len(mentions) > 0 {
		r.written[content] = mentions[len(mentions)-1]
	}
}

// names records the dotted names in a piece of code that starts at an offset within a string.
func (r python) names(content *syntax.Node, code string, offset int) (all []*Mention) {
	for _, span := range dottedName.FindAllStringIndex(code, -1) {
		var receiver func() value
		if strings.HasSuffix(code[:span[0]], ".") {
			receiver = func() value { return anything }
		}
		start := offset + span[0]
		for name := range strings.SplitSeq(code[span[0]:span[1]], ".") {
			m := r.in.mentionIn(Bare, content, name, start)
			if receiver != nil {
				m.Way, m.receiver = Dotted, receiver
			}
			all, start, receiver = append(all, m), start+len(name)+1, func() value { return r.valueOf(m) }
		}
	}
	return all
}

var (
	prompt = regexp.MustCompile(`(?m)^[ \t]*(?:>>>|\.\.\.) .*`)
	// notNames are a line's strings, comment, keyword arguments and module paths.
	notNames = regexp.MustCompile(`"[^"]*"|'[^']*'|#.*|[(,] ?\w+=|from \S+ import`)
)

// doctests records the names in a docstring's examples, which run among the module's globals.
func (r python) doctests(content *syntax.Node) {
	if !strings.Contains(content.Text, ">>> ") {
		return
	}
	for _, line := range prompt.FindAllStringIndex(content.Text, -1) {
		code := notNames.ReplaceAllStringFunc(content.Text[line[0]:line[1]], func(part string) string { return strings.Repeat(" ", len(part)) })
		for _, m := range r.within(r.in.Module.Top).names(content, code, content.Start+line[0]) {
			m.isExample = true
		}
	}
}

func (r python) path(content *syntax.Node) {
	names := strings.Split(strings.ReplaceAll(content.Text, ":", "."), ".")
	receiver := func() value { return r.locateTop(r.in.Module, names[0]+"."+names[1]) }
	start := content.Start + len(names[0]) + 1
	for _, name := range names[1:] {
		m := r.in.mentionIn(Dotted, content, name, start)
		m.receiver, receiver = receiver, func() value { return r.valueOf(m) }
		start += len(name) + 1
	}
}
