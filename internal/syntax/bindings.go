package syntax

import (
	"cmp"
	"slices"
)

// Way is how a name got a value.
type Way int

// The ways.
const (
	Assigned  Way = iota
	Appended      // by +=, or a call such as append or push
	Element       // a loop's variable, or one of several that a value is taken apart into
	Parameter     // with its Type, if it has one
	Imported
	Declared // as a function, a class, or a variable with no value
)

// Binding is one place where a name gets a value.
type Binding struct {
	Way               Way
	Site, Value, Type *Node
	// Path is what an import stands for, or the property of Value that the name takes.
	Path string
}

// variable is a name in a function, a class or the file. Properties such as self.db belong to the file.
type variable struct {
	scope *Node
	name  string
}

// maxBindings is how many of a variable's values are followed.
const maxBindings = 24

func (f *File) scopeOf(n *Node) *Node {
	for n = n.Parent; n != nil; n = n.Parent {
		if n.class == Function || n.Kind == "class_definition" {
			return n
		}
	}
	return f.Root
}

func (f *File) bind(scope *Node, name string, binding Binding) {
	key := variable{scope, name}
	f.bindings[key] = append(f.bindings[key], binding)
}

func (f *File) readBindings() {
	for _, function := range f.All(Function) {
		f.bindFunction(function)
	}
	for _, assignment := range f.All(Assignment) {
		f.bindAssignment(assignment)
	}
	for _, loop := range f.All(Loop) {
		for _, head := range Heads(loop) {
			f.bindPattern(f.scopeOf(loop), head.Child("left"), Binding{Way: Element, Site: loop, Value: head.Child("right")})
		}
	}
	for _, call := range f.All(Invocation) {
		callee := call.Child("function")
		if callee.Class() == Member && slices.Contains([]string{"append", "extend", "push", "WriteString"}, callee.At(-1).Source()) {
			f.bindPattern(f.scopeOf(call), callee.At(0), Binding{Way: Appended, Site: call, Value: call.Child("arguments").At(0)})
		}
	}
	for _, bindings := range f.bindings {
		slices.SortStableFunc(bindings, func(a, b Binding) int { return a.Site.Start - b.Site.Start })
	}
}

// Heads returns the parts of a loop that go through a collection: each has the variable "left" and the collection "right".
func Heads(loop *Node) (heads []*Node) {
	for _, head := range append([]*Node{loop}, loop.Children...) {
		if (head == loop || head.Is("for_in_clause", "range_clause")) && head.Child("right") != nil {
			heads = append(heads, head)
		}
	}
	return heads
}

func (f *File) bindFunction(function *Node) {
	if name := function.Child("name"); name.Class() == Name {
		f.bind(f.scopeOf(function), name.Text, Binding{Way: Declared, Site: function, Value: function})
	}
	parameters := slices.Concat(function.Child("receiver").Parts(), function.Child("parameters").Parts(), []*Node{function.Child("parameter")})
	for _, parameter := range parameters {
		binding := Binding{Way: Parameter, Site: parameter, Type: parameter.Child("type")}
		if parameter.Class() == Name || parameter.Is("object_pattern", "array_pattern") {
			f.bindPattern(function, parameter, binding)
			continue
		}
		for i, part := range parameter.Parts() {
			if part.Role == "name" || part.Role == "pattern" || i == 0 && part.Role != "type" {
				f.bindPattern(function, part, binding)
			}
		}
	}
}

func (f *File) bindAssignment(n *Node) {
	binding := Binding{Site: n, Value: cmp.Or(n.Child("right"), n.Child("value")), Type: n.Child("type")}
	targets := []*Node{cmp.Or(n.Child("left"), n.Child("name"))}
	switch operator := n.Child("operator").Source(); {
	case n.Is("as_pattern"):
		binding.Value, targets[0] = n.At(0), n.At(-1).At(0)
	case binding.Value == nil:
		binding.Way = Declared
	case operator != "" && operator != "=":
		binding.Way = Appended
	}
	if n.Is("var_spec", "const_spec") {
		targets = slices.DeleteFunc(slices.Clone(n.Children), func(part *Node) bool { return part.Role != "name" || part.class != Name })
	} else if targets[0].Is("expression_list") || targets[0].Is("pattern_list") && binding.Value.Is("expression_list") {
		targets = targets[0].Children
	}
	values := binding.Value
	for i, target := range targets {
		if values.Is("expression_list") && (f.Language == Go || len(targets) > 1) {
			binding.Value = values.At(i) // of a call's several results, only the first is followed
		}
		f.bindPattern(f.scopeOf(n), target, binding)
	}
}

// bindPattern binds every name in the target of an assignment.
func (f *File) bindPattern(scope, target *Node, binding Binding) {
	switch {
	case target == nil:
	case target.class == Name:
		f.bind(scope, target.Text, binding)
	case target.class == Member:
		f.bind(f.Root, target.Text, binding)
	case target.class == Index:
		binding.Way = Appended
		f.bindPattern(scope, target.At(0), binding)
	case target.Is("shorthand_property_identifier_pattern"):
		binding.Path += "." + target.Text
		f.bind(scope, target.Text, binding)
	case target.Is("pair_pattern"):
		binding.Path += "." + target.At(0).Source()
		f.bindPattern(scope, target.At(-1), binding)
	case target.Is("object_assignment_pattern", "assignment_pattern"):
		f.bindPattern(scope, target.At(0), binding)
	default:
		if !target.Is("object_pattern") && binding.Way == Assigned {
			binding.Way = Element
		}
		for _, part := range target.Children {
			f.bindPattern(scope, part, binding)
		}
	}
}

// Bindings returns the places that may have given a name, or a property such as self.db, its value where it is used.
// There are none for a built-in, or for a name from another file of a Go package.
func (f *File) Bindings(use *Node) []Binding {
	if use.Class() == Member {
		found := lastOf(f.bindings[variable{f.Root, use.Text}])
		if class := use.Enclosing("class_definition"); class != nil && len(found) == 0 && use.At(0).Source() == "self" {
			return slices.DeleteFunc(slices.Clone(f.bindings[variable{class, use.At(-1).Source()}]), func(b Binding) bool { return b.Way != Assigned })
		}
		return found
	} else if use.Class() != Name {
		return nil
	}
	own := f.scopeOf(use)
	found := f.bindings[variable{own, use.Text}]
	if own != f.Root || f.Language != Go { // Go's top level has no order
		found = reaching(found, use)
	}
	for scope := own; scope != f.Root && !slices.ContainsFunc(found, func(b Binding) bool { return b.Way != Appended }); {
		if scope = f.scopeOf(scope); !scope.Is("class_definition") {
			found = slices.Concat(lastOf(f.bindings[variable{scope, use.Text}]), found)
		}
	}
	return found
}

func lastOf(bindings []Binding) []Binding { return bindings[max(0, len(bindings)-maxBindings):] }

// reaching returns the bindings before a use, back to one that is sure to have run and replaces those before it.
func reaching(bindings []Binding, use *Node) []Binding {
	end, _ := slices.BinarySearchFunc(bindings, use.Start+1, func(b Binding, offset int) int { return b.Site.Start - offset })
	var found []Binding
	for _, b := range slices.Backward(lastOf(bindings[:end])) {
		isLoop := b.Site.class == Loop
		if isLoop && (!b.Site.Holds(use) || b.Value.Holds(use)) || !isLoop && b.Way != Declared && b.Site.Holds(use) {
			continue
		}
		found = append(found, b)
		if b.Way != Appended && (isLoop || b.Site.Within(Block).Holds(use)) {
			break
		}
	}
	slices.Reverse(found)
	return found
}
