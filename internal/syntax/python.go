package syntax

import (
	"cmp"
	"strings"

	"github.com/smacker/go-tree-sitter/python"
)

// Python is a parsed Python file.
type Python struct {
	*Tree
	Imports []Import
	Calls   []Call
	// bound maps each name that an import binds to what it stands for.
	bound map[string]string
}

// Import is one thing that a file imports.
type Import struct {
	// Module is dotted, with leading dots if it is relative.
	Module string
	// Name is what `from Module import Name` takes, or empty.
	Name string
	Node *Node
}

// ParsePython parses a Python file.
func ParsePython(source []byte) (*Python, error) {
	tree, err := parse(source, python.GetLanguage())
	if err != nil {
		return nil, err
	}
	file := &Python{Tree: tree, bound: map[string]string{}}
	for statement := range tree.Root.Find("import_statement", "import_from_statement") {
		file.addImports(statement)
	}
	for call := range tree.Root.Find("call") {
		file.Calls = append(file.Calls, Call{Node: call, Name: file.resolve(call.Child("function"))})
	}
	return file, nil
}

func (p *Python) addImports(statement *Node) {
	from := statement.Child("module_name").Source()
	for _, child := range statement.Children {
		if child.Role != "name" && !child.Is("wildcard_import") {
			continue
		}
		name, alias := cmp.Or(child.Child("name"), child).Text, child.Child("alias").Source()
		if from == "" {
			p.Imports = append(p.Imports, Import{Module: name, Node: statement})
			if alias != "" {
				p.bound[alias] = name
			}
		} else {
			p.Imports = append(p.Imports, Import{Module: from, Name: name, Node: statement})
			p.bound[cmp.Or(alias, name)] = from + "." + name
		}
	}
}

// resolve returns the dotted name that an expression refers to, with imports and their aliases undone: `sp.run` is
// "subprocess.run" after `import subprocess as sp`. What is not a chain of names becomes "?", as in "?.execute".
func (p *Python) resolve(expression *Node) string {
	switch {
	case expression.Is("identifier"):
		return strings.TrimPrefix(cmp.Or(p.bound[expression.Text], expression.Text), "builtins.")
	case expression.Is("attribute"):
		return strings.TrimPrefix(p.resolve(expression.Child("object"))+"."+expression.Child("attribute").Source(), "builtins.")
	}
	return "?"
}

// Call is a call of a function, with its name resolved.
type Call struct {
	*Node
	Name string
}

// Argument returns the argument given under this keyword, or else at this position, or nil. A position of -1 is none.
func (c Call) Argument(position int, keyword string) *Node {
	arguments := c.Child("arguments")
	if !arguments.Is("argument_list") {
		return nil
	}
	for i, argument := range arguments.Children {
		if !argument.Is("keyword_argument") {
			if i == position {
				return argument
			}
		} else if argument.Child("name").Source() == keyword {
			return argument.Child("value")
		}
	}
	return nil
}
