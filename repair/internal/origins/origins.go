// Package origins tells what is known of a value from its file alone: where it comes from, and what type it has. It errs
// toward knowing nothing.
package origins

import (
	"cmp"
	"slices"

	"forge/internal/syntax"
)

// maxSteps bounds the nodes visited for one question.
const maxSteps = 500

// Reaching returns the bindings that may have given a name its value, without declarations whose block has ended,
// and without those before an if statement that replaces the value in every arm.
func Reaching(file *syntax.File, use *syntax.Node) []syntax.Binding {
	found := slices.DeleteFunc(slices.Clone(file.Bindings(use)), func(b syntax.Binding) bool {
		isScoped := b.Site.Is("short_var_declaration", "var_spec", "const_spec") || b.Site.Parent.Is("lexical_declaration")
		return isScoped && !b.Site.Within(syntax.Block).Holds(use)
	})
	for i := len(found) - 2; i > 0; i-- {
		branch := found[i].Site.Enclosing("if_statement")
		if branch != nil && branch.End() <= use.Start && branch.Parent.Class() == syntax.Block && branch.Parent.Holds(use) &&
			!branch.Holds(found[i-1].Site) && replaces(branch, use.Text, found[i:]) {
			// A variable that was declared outside is still that one.
			return slices.Concat(slices.DeleteFunc(found[:i:i], func(b syntax.Binding) bool { return b.Way != syntax.Declared }), found[i:])
		}
	}
	return found
}

// replaces reports whether a statement is sure to give a variable a value that owes nothing to its last.
func replaces(n *syntax.Node, name string, bindings []syntax.Binding) bool {
	switch {
	case n.Is("if_statement"):
		arms := slices.DeleteFunc(slices.Clone(n.Children), func(arm *syntax.Node) bool { return arm.Role != "consequence" && arm.Role != "alternative" })
		return len(arms) > 1 && !n.At(-1).Is("elif_clause") && !slices.ContainsFunc(arms, func(arm *syntax.Node) bool { return !replaces(arm, name, bindings) })
	case n.Is("else_clause", "elif_clause", "expression_statement"), n.Class() == syntax.Block:
		return slices.ContainsFunc(n.Children, func(part *syntax.Node) bool { return replaces(part, name, bindings) })
	}
	return slices.ContainsFunc(bindings, func(b syntax.Binding) bool {
		return b.Site == n && b.Way == syntax.Assigned && !Mentions(b.Value, name)
	})
}

// Mentions reports whether a name occurs in an expression.
func Mentions(n *syntax.Node, name string) bool {
	for word := range n.Find("identifier") {
		if word.Text == name {
			return true
		}
	}
	return false
}

// Value returns the expression that a variable was given, if there is just one, and else the node itself.
func Value(file *syntax.File, n *syntax.Node) *syntax.Node {
	for range 8 {
		n = n.Bare()
		bindings := Reaching(file, n)
		if len(bindings) != 1 || bindings[0].Way != syntax.Assigned || bindings[0].Value == nil || bindings[0].Path != "" {
			break
		}
		n = bindings[0].Value
	}
	return n
}

// Scope returns the function that holds a node, or the file.
func Scope(file *syntax.File, n *syntax.Node) *syntax.Node {
	return cmp.Or(n.Within(syntax.Function), file.Root)
}

// Uses returns the places that may read what a site gave to a variable, or add to it.
func Uses(file *syntax.File, name string, site *syntax.Node) (uses []*syntax.Node) {
	for _, n := range file.Inside(Scope(file, site), syntax.Name) {
		if n.Text == name && !isLabel(n) && slices.ContainsFunc(Reaching(file, n), func(b syntax.Binding) bool { return b.Site == site }) {
			uses = append(uses, n)
		}
	}
	return uses
}

// isLabel reports whether a name is not read where it stands: it is a property, a keyword, or what = assigns to.
func isLabel(n *syntax.Node) bool {
	if n.Parent.Is("expression_list") {
		n = n.Parent
	}
	operator := n.Parent.Child("operator").Source()
	return n.Role == "attribute" || n.Role == "name" || n.Role == "left" && n.Parent.Class() == syntax.Assignment && (operator == "" || operator == "=")
}

// Any reports whether a test holds for some node of an expression, or of the values of the variables in it.
func Any(file *syntax.File, expression *syntax.Node, test func(*syntax.Node) bool) bool {
	seen := map[*syntax.Node]bool{nil: true}
	var visit func(*syntax.Node) bool
	visit = func(n *syntax.Node) bool {
		if seen[n] || len(seen) > maxSteps || n.Role == "attribute" {
			return false
		}
		seen[n] = true
		return test(n) || slices.ContainsFunc(n.Children, visit) ||
			slices.ContainsFunc(Reaching(file, n), func(b syntax.Binding) bool { return b.Way != syntax.Declared && visit(b.Value) })
	}
	return visit(expression)
}

// Branches returns the condition of a conditional expression, and its two values.
func Branches(choice *syntax.Node) (condition, yes, no *syntax.Node) {
	if choice.Is("conditional_expression") {
		return choice.At(1), choice.At(0), choice.At(2)
	}
	return choice.At(0), choice.At(1), choice.At(2)
}

// Statement returns the statement that holds a node.
func Statement(n *syntax.Node) *syntax.Node {
	for n.Parent != nil && n.Parent.Class() != syntax.Block && !n.Is("expression_statement", "return_statement") {
		n = n.Parent
	}
	return n
}

// LastWord returns the last name or key in an expression such as a.b, a["b"] or a.get("b").
func LastWord(n *syntax.Node) string {
	switch n = n.Bare(); n.Class() {
	case syntax.Member, syntax.Index:
		return LastWord(n.At(-1))
	case syntax.String:
		return syntax.Unquoted(n)
	case syntax.Invocation:
		if first := n.Child("arguments").At(0); first != nil {
			return LastWord(first)
		} else if n.At(0).Class() == syntax.Member {
			return LastWord(n.At(0).At(0))
		}
	}
	return n.Source()
}
