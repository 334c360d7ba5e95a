package syntax

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// Dependency is one module that a file imports.
type Dependency struct {
	// Module is as the language spells it: "a.b" or "..a" in Python, "./a" in JavaScript, "net/http" in Go.
	Module string
	Line   int
	// Optional imports are in a try block, a branch or a function, where they may be expected to fail.
	Optional bool
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

func (f *File) readImports() {
	for _, statement := range f.All(Import) {
		switch f.Language {
		case Python:
			f.readPythonImport(statement)
		case Go:
			module := Unquoted(statement.Child("path"))
			f.addImport(module, statement)
			name := cmp.Or(statement.Child("name").Source(), path.Base(majorVersion.ReplaceAllString(module, "")))
			f.bindImport(name, module, statement)
		case JavaScript:
			f.readJavaScriptImport(statement)
		}
	}
	for _, call := range f.All(Invocation) {
		if module := f.required(call); module != "" {
			f.addImport(module, call)
		}
	}
}

func (f *File) readPythonImport(statement *Node) {
	from := statement.Child("module_name").Source()
	if from != "" {
		f.addImport(from, statement)
	}
	for _, child := range statement.Children {
		name, alias := cmp.Or(child.Child("name"), child).Text, child.Child("alias").Source()
		switch top, _, _ := strings.Cut(name, "."); {
		case child.Is("wildcard_import"):
			f.bindImport(".", from, statement)
		case child.Role != "name":
		case from != "":
			f.bindImport(cmp.Or(alias, name), from+"."+name, statement)
		case alias != "":
			f.addImport(name, statement)
			f.bindImport(alias, name, statement)
		default:
			f.addImport(name, statement)
			f.bindImport(top, top, statement)
		}
	}
}

func (f *File) readJavaScriptImport(statement *Node) {
	source := cmp.Or(statement.Child("source"), statement.At(0).Child("source"))
	if source == nil {
		return
	}
	f.addImport(Unquoted(source), statement)
	if !statement.Is("import_statement") {
		return
	}
	module := strings.TrimPrefix(Unquoted(source), "node:")
	for name := range statement.Find("identifier") {
		if specifier := name.Parent; !specifier.Is("import_specifier") {
			f.bindImport(name.Text, module, statement)
		} else if name == specifier.At(-1) {
			f.bindImport(name.Text, strings.TrimSuffix(module+"."+specifier.At(0).Text, ".default"), statement)
		}
	}
}

// required returns the module that a call of require or import names, or "".
func (f *File) required(call *Node) string {
	if f.Language != JavaScript {
		return ""
	}
	function, argument := call.Child("function").Source(), call.Child("arguments").At(0)
	if (function == "require" || function == "import") && argument.Is("string") {
		return Unquoted(argument)
	}
	return ""
}

func (f *File) addImport(module string, at *Node) {
	optional := at.Enclosing("try_statement", "with_statement", "ternary_expression") != nil || at.Within(Branch) != nil || at.Within(Function) != nil
	f.Imports = append(f.Imports, Dependency{Module: module, Line: at.Line, Optional: optional})
}

// bindImport gives a name to what is imported. The name "." takes all of a module's names.
func (f *File) bindImport(name, target string, statement *Node) {
	if name == "." {
		f.wildcard = target
		return
	}
	f.bind(f.scopeOf(statement), name, Binding{Way: Imported, Site: statement, Path: target})
}

// Unquoted returns a string literal's text without its prefix and quotes, and "" for any other node.
func Unquoted(n *Node) string {
	if n.Class() != String {
		return ""
	}
	quoted := strings.TrimLeft(n.Text, "rRbBfFuU")
	return strings.Trim(quoted, quoted[:min(1, len(quoted))])
}
