package stub

import (
	"cmp"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// Python runs decorators as it imports a module, so one that returned None, or hangs on a None, would break the import.

// decorated returns a Python function with its decorators, and any other node as it is.
func decorated(n *syntax.Node) *syntax.Node {
	if n.Parent.Is("decorated_definition") {
		return n.Parent
	}
	return n
}

func decoratorsOf(file *syntax.File) text.Set {
	names := text.Set{}
	for decorator := range file.Root.Find("decorator") {
		if call := decorator.At(0); call.Is("call") {
			names[lastName(call.Child("function"))+"("] = true
		} else {
			names[lastName(call)] = true
		}
	}
	return names
}

func lastName(n *syntax.Node) string { return cmp.Or(n.Child("attribute"), n).Source() }

// passThrough returns the body of a decorator that changes nothing, or "" if the function is no decorator.
func passThrough(m *module, function *syntax.Node) string {
	name, subject := function.Child("name").Source(), firstParameter(function)
	isOwn := !isMethod(function) // "@app.get" says nothing of a method named get
	if subject != "" && (isOwn && m.decorators[name] || wraps(function)) {
		return "return " + subject
	}
	isFactory := isOwn && m.decorators[name+"("]
	for _, inner := range function.Child("body").Children {
		isFactory = isFactory || inner.Is("function_definition") && wraps(inner)
	}
	if isFactory {
		return "return lambda decorated: decorated"
	}
	return ""
}

func firstParameter(function *syntax.Node) string {
	for _, parameter := range function.Child("parameters").Parts() {
		if name := cmp.Or(parameter.At(0), parameter); name.Is("identifier") && name.Text != "self" && name.Text != "cls" {
			return name.Text
		}
	}
	return ""
}

// wraps reports whether a function defines one that stands in for its first argument.
func wraps(function *syntax.Node) bool {
	subject := firstParameter(function)
	for _, inner := range function.Child("body").Parts() {
		if subject != "" && inner.Is("function_definition", "decorated_definition") &&
			(strings.Contains(inner.Text, "wraps("+subject+")") || strings.Contains(inner.Text, " "+subject+"(*")) {
			return true
		}
	}
	return false
}

// prepare turns off the decorators that hang on what a new function returned, as in "app = create_app()".
func (python) prepare(before, after *module) []splice {
	isNew, voided := text.Set{}, text.Set{}
	for _, f := range after.functions {
		isNew[f.name] = isNew[f.name] || before.byKey[f.key] == nil && !isMethod(f.Node)
	}
	for _, statement := range after.statements {
		if assignment := statement.At(0); assignment.Is("assignment") && isNew[assignment.Child("right").Child("function").Source()] {
			voided[assignment.Child("left").Source()] = true
		}
	}
	var splices []splice
	for decorator := range after.Root.Find("decorator") {
		if owner, _, _ := strings.Cut(decorator.At(0).Source(), "."); voided[owner] {
			splices = append(splices, swap(decorator.At(0), "(lambda decorated: decorated)"))
		}
	}
	return splices
}
