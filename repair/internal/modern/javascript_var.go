package modern

import (
	"cmp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

var (
	// closures are the kinds of node whose code runs later than it is reached. With the others, they bound a var.
	closures = strings.Fields(`function_declaration generator_function_declaration function_expression generator_function arrow_function
		method_definition field_definition public_field_definition`)
	varScopes = append(strings.Fields(`class_static_block internal_module module program`), closures...)
	loops     = strings.Fields(`for_statement for_in_statement while_statement do_statement`)
	mentions  = strings.Fields(`identifier shorthand_property_identifier shorthand_property_identifier_pattern`)
	// givenNames are declared already around a CommonJS module or in a function, where only var may declare them again.
	givenNames = text.Words(`module exports require __dirname __filename arguments undefined let`)
)

// variable is one name that one var declares.
type variable struct {
	name *syntax.Node
	// declaration is the statement, or the head of a loop over a collection. Block is where a let would be seen.
	declaration, block *syntax.Node
	// value is what it starts with, or nil, and ready the offset from which it has that.
	value *syntax.Node
	ready int
}

// variables is a file's, with each mention of any name.
type variables struct {
	script
	byName   map[string][]variable
	mentions map[string][]*syntax.Node
}

func (s script) varForms() (forms []form) {
	all := variables{s, map[string][]variable{}, map[string][]*syntax.Node{}}
	for n := range s.Root.Find(mentions...) {
		all.mentions[n.Text] = append(all.mentions[n.Text], n)
	}
	var declarations [][]variable
	for n := range s.Root.Find("variable_declaration", "for_in_statement") {
		// An ambient var describes a global, and a let would mean something else.
		if declared := declaredBy(n); len(declared) > 0 && n.Enclosing("ambient_declaration") == nil && !strings.Contains(s.Path, ".d.") {
			declarations = append(declarations, declared)
			for _, v := range declared {
				all.byName[v.name.Text] = append(all.byName[v.name.Text], v)
			}
		}
	}
	for _, declared := range declarations {
		start, keyword := cmp.Or(declared[0].declaration.Child("kind"), declared[0].declaration).Start, "const"
		f := form{at: start, what: "var " + declared[0].name.Text}
		for _, v := range declared {
			if why := all.obstacle(v); why != "" && f.why == "" {
				f.what, f.why = "var "+v.name.Text, why
			}
			if !all.isConstant(v) {
				keyword = "let"
			}
		}
		f.edits = []rewrite.Edit{{Start: start, End: start + len("var"), Text: keyword}}
		forms = append(forms, f)
	}
	return forms
}

// declaredBy returns the variables of a var statement, or of a loop whose head has one.
func declaredBy(n *syntax.Node) (declared []variable) {
	if n.Child("kind").Source() == "var" {
		for _, name := range boundBy(n.Child("left")) {
			declared = append(declared, variable{name, n, n, n.Child("right"), n.Child("right").End()})
		}
	} else if n.Is("variable_declaration") {
		block := n.Parent
		if block.Is("export_statement") {
			block = block.Parent
		}
		for _, declarator := range n.Children {
			for _, name := range boundBy(declarator.Child("name")) {
				declared = append(declared, variable{name, n, block, declarator.Child("value"), declarator.End()})
			}
		}
	}
	return declared
}

// boundBy returns the names that a pattern, or a list of parameters, gives values to.
func boundBy(pattern *syntax.Node) (names []*syntax.Node) {
	switch {
	case pattern.Is(mentions...):
		return []*syntax.Node{pattern}
	case pattern.Is("pair_pattern"):
		return boundBy(pattern.Child("value"))
	case pattern.Is("required_parameter", "optional_parameter"):
		return boundBy(pattern.Child("pattern"))
	case pattern.Is("assignment_pattern", "object_assignment_pattern", "parenthesized_expression", "as_expression", "non_null_expression"):
		return boundBy(pattern.At(0))
	case pattern.Is("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
		for _, part := range pattern.Children {
			names = append(names, boundBy(part)...)
		}
	}
	return names
}

func (v variable) scope() *syntax.Node { return v.declaration.Enclosing(varScopes...) }

// uses returns the mentions in a variable's scope that no inner declaration is seen to hide.
func (all variables) uses(v variable) []*syntax.Node {
	scope := v.scope()
	return slices.DeleteFunc(slices.Clone(all.mentions[v.name.Text]), func(use *syntax.Node) bool {
		if !scope.Holds(use) {
			return true
		}
		for n := use.Parent; n != scope; n = n.Parent {
			if all.hides(n, use) && !n.Holds(v.name) {
				return true
			}
		}
		return false
	})
}

// hides reports whether a function or a block declares the name of a mention within it.
func (all variables) hides(n, use *syntax.Node) bool {
	var names []*syntax.Node
	if n.Is(closures...) || n.Is("catch_clause") {
		names = append(boundBy(n.Child("parameters")), boundBy(n.Child("parameter"))...)
	} else if n.Is("for_in_statement") && n.Child("kind") != nil && n.Child("kind").Text != "var" {
		names = boundBy(n.Child("left"))
	}
	for _, statement := range n.Children {
		if statement.Is("lexical_declaration") {
			for _, declarator := range statement.Children {
				names = append(names, boundBy(declarator.Child("name"))...)
			}
		}
	}
	return slices.ContainsFunc(names, func(name *syntax.Node) bool { return name.Text == use.Text }) ||
		n.Role == "body" && slices.ContainsFunc(all.byName[use.Text], func(inner variable) bool { return inner.scope() == n.Parent })
}

// obstacle returns why a variable must stay a var, or "". Several of one name can go if each keeps to its own block.
func (all variables) obstacle(v variable) string {
	scope := v.scope()
	switch {
	case scope == all.Root && v.block == scope && givenNames[v.name.Text], v.name.Text == "arguments", v.name.Text == "let":
		return "the name is declared already"
	case scope == all.Root && all.mayBeGlobal:
		return "at the top of a page's script it makes a property of window"
	case slices.ContainsFunc(all.mentions["eval"], scope.Holds) || strings.Contains(scope.Text, "with") && scope.Has("with_statement"):
		return "eval or with may reach it"
	}
	twins := slices.DeleteFunc(slices.Clone(all.byName[v.name.Text]), func(other variable) bool { return other.scope() != scope })
	for _, twin := range twins {
		switch {
		case !twin.block.Is("program", "statement_block", "for_statement", "for_in_statement"), twin.declaration.Role == "body" && twin.block != twin.declaration:
			return "it is not directly in a block"
		case twin.value == nil && len(twins) > 1:
			return "it is declared more than once"
		case twin.value == nil && twin.isInLoop():
			return "it keeps its value from one turn of the loop to the next"
		}
	}
	for _, use := range all.uses(v) {
		if why := all.obstacleAt(use, twins); why != "" {
			return why
		}
	}
	return ""
}

func (all variables) obstacleAt(use *syntax.Node, twins []variable) string {
	owners := slices.DeleteFunc(slices.Clone(twins), func(twin variable) bool { return !twin.block.Holds(use) })
	switch {
	case len(owners) > 1, use.Role == "name" && strings.HasSuffix(use.Parent.Kind, "_declaration"), use.Role == "parameter", twins[0].scope().Child("parameters").Holds(use):
		return "it is declared more than once"
	case len(owners) == 0:
		return "it is used outside its block"
	}
	owner := owners[0]
	switch isCaptured := owner.closureOf(use) != nil; {
	case use == owner.name:
	case isCaptured && len(twins) > 1:
		return "it is declared more than once, and a function shares it"
	case isCaptured && (owner.isInLoop() || owner.block.Is(loops...)):
		return "a function made in the loop shares it"
	case !all.comesAfter(use, owner, map[*syntax.Node]bool{}):
		return "it may be used before its declaration"
	}
	return ""
}

func (v variable) isInLoop() bool {
	loop := v.block.Enclosing(loops...)
	return loop != nil && v.scope().Holds(loop) && loop != v.scope()
}

// closureOf returns the outermost function in the variable's block that holds a node, or nil.
func (v variable) closureOf(n *syntax.Node) (outermost *syntax.Node) {
	for ; n != nil && n != v.block; n = n.Parent {
		if n.Is(closures...) {
			outermost = n
		}
	}
	return outermost
}

// comesAfter reports whether a mention can be reached only once the variable has been declared. A function declaration is
// hoisted, so that depends on where it is mentioned in turn.
func (all variables) comesAfter(use *syntax.Node, v variable, seen map[*syntax.Node]bool) bool {
	closure := v.closureOf(use)
	switch {
	case use.Parent.Is("export_specifier"), closure != nil && (seen[closure] || v.onlyStores(closure)):
		return true
	case !closure.Is("function_declaration", "generator_function_declaration"):
		return use.Start >= v.ready
	}
	seen[closure] = true
	name := closure.Child("name")
	return !slices.ContainsFunc(all.mentions[name.Text], func(call *syntax.Node) bool {
		return call != name && v.block.Holds(call) && !all.comesAfter(call, v, seen)
	})
}

// onlyStores reports whether a function is the variable's value, or a member of it, and so does not run while that is made.
func (v variable) onlyStores(closure *syntax.Node) bool {
	for closure != v.value && closure.Parent.Is("object", "pair", "array") {
		closure = closure.Parent
	}
	return closure == v.value && v.name.Role == "name"
}

func (all variables) isConstant(v variable) bool {
	isOpen := v.declaration.Parent.Is("export_statement") && v.scope() != all.Root // a namespace's members can be set from outside
	return v.value != nil && !isOpen && !slices.ContainsFunc(all.uses(v), func(use *syntax.Node) bool {
		return use != v.name && v.block.Holds(use) && isAssigned(use)
	})
}

func isAssigned(use *syntax.Node) bool {
	site := use.Enclosing("assignment_expression", "augmented_assignment_expression", "update_expression", "for_in_statement")
	return slices.Contains(boundBy(cmp.Or(site.Child("left"), site.Child("argument"))), use)
}
