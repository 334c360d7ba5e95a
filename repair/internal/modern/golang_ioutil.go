package modern

import (
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// successors has what took the place of each name in io/ioutil. `go fix` knows only some, and only for the newest Go.
var successors = map[string]string{
	"Discard": "io.Discard", "NopCloser": "io.NopCloser", "ReadAll": "io.ReadAll",
	"ReadDir": "os.ReadDir", "ReadFile": "os.ReadFile", "WriteFile": "os.WriteFile", "TempDir": "os.MkdirTemp", "TempFile": "os.CreateTemp",
}

func (r *run) ioutilForms(file *syntax.File) (forms []form) {
	const module, since = "io/ioutil", "1.16"
	if name := importName(file, module); name == "" {
		return nil
	} else if name != path.Base(module) || isOtherwiseUsed(file, name) {
		return []form{{topic: ioutil, at: strings.Index(file.Source, module), what: module, why: "it is imported under another name, or its name is used for something else"}}
	}
	supported := r.goVersion(file.Path)
	for _, use := range qualified(file, "ioutil") {
		successor := successors[use.At(-1).Text]
		home, _, _ := strings.Cut(successor, ".")
		f := form{topic: ioutil, at: use.Start, what: use.Text, edits: []rewrite.Edit{rewrite.Replace(use, successor)}}
		switch imported := importName(file, home); {
		case successor == "":
			f.why = "the package has no such name"
		case supported != "" && isOlder(supported, since):
			f.why = successor + " came with Go " + since + ", and the project supports " + supported
		case imported != home && (imported != "" || uses(file, home) > 0) || isOtherwiseUsed(file, home):
			f.why = "the name " + home + " does not stand for that package here"
		case successor == "os.ReadDir" && !needsOnlyEntries(use):
			f.why = "os.ReadDir gives entries, not file information, and the code may need more than Name and IsDir"
		}
		forms = append(forms, f)
	}
	return forms
}

// isOtherwiseUsed reports whether a file has a package's name anywhere but before a dot.
func isOtherwiseUsed(file *syntax.File, name string) bool {
	for n := range file.Root.Find("identifier") {
		if n.Text == name && n.Role != "operand" {
			return true
		}
	}
	return false
}

// needsOnlyEntries reports whether the result of ReadDir is only counted, or ranged over for what an entry has too.
func needsOnlyEntries(readDir *syntax.Node) bool {
	declaration := readDir.Parent.Parent.Parent
	if readDir.Role != "function" || !declaration.Is("short_var_declaration") {
		return false
	}
	return allUses(declaration.Parent, declaration.Child("left").At(0), func(list *syntax.Node) bool {
		if !list.Parent.Is("range_clause") {
			return list.Parent.Parent.Child("function").Source() == "len"
		}
		return allUses(list.Parent.Parent, list.Parent.Child("left").At(1), func(entry *syntax.Node) bool {
			return entry.Role == "operand" && slices.Contains([]string{"Name", "IsDir"}, entry.Parent.At(-1).Text)
		}) && strings.Contains(list.Parent.Text, ":=")
	})
}

// allUses reports whether every other mention of a variable's name within a node passes a test.
func allUses(within, variable *syntax.Node, test func(*syntax.Node) bool) bool {
	for n := range within.Find("identifier") {
		if n != variable && n.Text == variable.Source() && n.Text != "_" && !test(n) {
			return false
		}
	}
	return true
}
