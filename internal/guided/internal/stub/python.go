package stub

import (
	"cmp"
	"regexp"
	"strings"

	"forge/internal/syntax"
)

type python struct{}

var (
	mainBlock = regexp.MustCompile(`^if\s*\(?\s*(__name__\s*==|['"]__main__['"]\s*==)`)
	// loadsModules matches the calls that later imports may depend on.
	loadsModules = regexp.MustCompile(`^(sys\.path\.|(dotenv\.)?load_dotenv\(|os\.environ\.|__all__\.)`)
	// emptyResults are for the methods whose None would make Python raise, or loop for ever.
	emptyResults = map[string]string{
		"__len__": "return 0", "__hash__": "return 0", "__int__": "return 0", "__index__": "return 0", "__float__": "return 0.0",
		"__bool__": "return False", "__str__": `return ""`, "__repr__": `return ""`, "__format__": `return ""`,
		"__iter__": "return iter(())", "__next__": "raise StopIteration", "__anext__": "raise StopAsyncIteration",
	}
)

func (python) name(n *syntax.Node) string {
	switch n.Kind {
	case "function_definition", "class_definition", "keyword_argument":
		return n.Child("name").Source()
	case "assignment":
		return n.Child("left").Source()
	case "pair":
		return n.Child("key").Source()
	}
	return ""
}

func (python) role(statement *syntax.Node) role {
	switch statement.Kind {
	case "expression_statement":
		if statement.At(0).Bare().Is("call") && !loadsModules.MatchString(statement.Text) {
			return acts
		}
	case "if_statement", "try_statement":
		if mainBlock.MatchString(statement.Text) {
			return acts
		}
		return groups
	case "for_statement", "while_statement", "with_statement":
		if statement.Is("with_statement") && statement.Has("import_statement", "import_from_statement", "function_definition") {
			return groups
		}
		return acts
	case "assert_statement", "raise_statement":
		return acts
	}
	return declares
}

func (python) definitions(statement *syntax.Node) []definition {
	var found []definition
	switch inner := cmp.Or(statement.Child("definition"), statement); inner.Kind {
	case "function_definition", "class_definition":
		found = append(found, definition{inner.Child("name").Source(), statement.Text})
	case "expression_statement":
		for _, name := range targets(statement.At(0).Child("left")) {
			found = append(found, definition{name, statement.Text})
		}
	case "import_statement", "import_from_statement":
		head := "import "
		if from := statement.Child("module_name"); from != nil {
			head = "from " + from.Text + " import "
		}
		for _, child := range statement.Children {
			if child.Role == "name" {
				name, _, _ := strings.Cut(cmp.Or(child.Child("alias"), child).Text, ".")
				found = append(found, definition{name, head + child.Text})
			}
		}
	}
	return found
}

// targets returns the variables that the left of an assignment binds.
func targets(left *syntax.Node) []string {
	if left.Is("identifier") {
		return []string{left.Text}
	}
	var names []string
	if left.Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target", "tuple") {
		for _, part := range left.Children {
			names = append(names, targets(part)...)
		}
	}
	return names
}

func (python) inert(m *module, function *syntax.Node) []splice {
	body, name := function.Child("body"), function.Child("name").Source()
	if function.Is("lambda") {
		return []splice{swap(body, " None")}
	}
	if body.At(0) == nil || name == "__new__" { // an Enum's members are made by it
		return nil
	}
	result := cmp.Or(emptyResults[name], passThrough(m, function), "return None")
	if yields(body) {
		result = "return; yield"
		if head := m.Source[decorated(function).Start:function.Start]; strings.Contains(head, "contextmanager") || strings.Contains(head, "fixture") {
			result = "yield"
		}
	}
	return []splice{{body.At(0).Start, body.End(), result}}
}

func yields(n *syntax.Node) bool {
	for _, child := range n.Children {
		if child.Is("yield") || child.Class() != syntax.Function && yields(child) {
			return true
		}
	}
	return false
}

func (python) restore(before, after *module, old, current *syntax.Node) splice {
	switch {
	case old.Is("lambda") && !current.Is("lambda"):
		return swap(decorated(current), current.Child("name").Source()+" = "+old.Text)
	case current.Is("lambda") && !old.Is("lambda"):
		if statement := current.Parent.Parent; statement.Is("expression_statement") && standsAlone(after, statement) {
			return swap(statement, moved(before, after, decorated(old), statement))
		}
		return swap(current.Child("body"), " None")
	}
	return swap(decorated(current), moved(before, after, decorated(old), decorated(current)))
}

func (python) mute(statement *syntax.Node) splice {
	muted := []string{"pass"}
	if !mainBlock.MatchString(statement.Text) {
		for n := range statement.Find("assignment", "for_statement", "as_pattern") {
			for _, name := range targets(cmp.Or(n.Child("left"), n.Child("alias"))) {
				muted = append(muted, "globals().setdefault('"+name+"')")
			}
		}
	}
	return swap(statement, strings.Join(muted, "; "))
}

func (p python) guard(m *module, statement *syntax.Node) []wrapping {
	assignment := statement.At(0)
	if !statement.Is("expression_statement") || !assignment.Is("assignment", "augmented_assignment") || !standsAlone(m, statement) {
		return nil
	}
	if right := assignment.Child("right"); right.Is("lambda") || !assignment.Is("augmented_assignment") &&
		assignment.Child("left").Is("identifier") && !right.Has("call", "attribute", "subscript", "binary_operator", "list_splat", "dictionary_splat") {
		return nil
	}
	fallback := "pass"
	if names := targets(assignment.Child("left")); len(names) > 0 {
		fallback = strings.Join(names, " = ") + " = None"
	}
	return []wrapping{{statement, "try: ", "\n" + indentOf(m, statement) + "except Exception: " + fallback}}
}

func (python) above(m *module, n *syntax.Node, source string) splice {
	return insert(n.Start, source+"\n"+indentOf(m, n))
}

func (python) method(before, after *module, old, sibling *syntax.Node) string {
	return moved(before, after, decorated(old), decorated(sibling))
}

// moved returns an old node's text with the indentation of a new one.
func moved(before, after *module, old, current *syntax.Node) string {
	return strings.ReplaceAll(old.Text, "\n"+indentOf(before, old), "\n"+indentOf(after, current))
}

// indentOf returns the white space right before a node.
func indentOf(m *module, n *syntax.Node) string {
	return m.Source[len(strings.TrimRight(m.Source[:n.Start], " \t")):n.Start]
}

// standsAlone reports whether a statement shares its lines with no other.
func standsAlone(m *module, statement *syntax.Node) bool {
	start := statement.Start - len(indentOf(m, statement))
	return (start == 0 || m.Source[start-1] == '\n') && !strings.HasPrefix(strings.TrimLeft(m.Source[statement.End():], " \t"), ";")
}
