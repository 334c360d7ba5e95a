package stub

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// GoTests returns the names of the Test functions in a Go test file, as go test finds them.
func GoTests(source []byte) []string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // a broken file gives those that parse
	var names []string
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Type.Params.NumFields() == 1 {
			rest, isTest := strings.CutPrefix(f.Name.Name, "Test")
			first, _ := utf8.DecodeRuneInString(rest)
			parameter := types.ExprString(f.Type.Params.List[0].Type)
			if isTest && !unicode.IsLower(first) && (parameter == "*T" || strings.HasSuffix(parameter, ".T")) {
				names = append(names, f.Name.Name)
			}
		}
	}
	return names
}

// goFile is a parsed file with its outermost functions.
type goFile struct {
	*ast.File
	source    string
	functions []goFunction
	byKey     map[string]goFunction
}

type goFunction struct {
	ast.Node
	name, key string
	signature *ast.FuncType
	body      *ast.BlockStmt
}

func parseGo(source string) (*goFile, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	f := &goFile{File: file, source: source, byKey: map[string]goFunction{}}
	if err != nil {
		return f, err
	}
	counts := map[string]int{}
	add := func(n ast.Node, scope, name string, signature *ast.FuncType, body *ast.BlockStmt) {
		counts[scope+name]++
		function := goFunction{n, name, scope + name + "#" + strconv.Itoa(counts[scope+name]), signature, body}
		f.functions, f.byKey[function.key] = append(f.functions, function), function
	}
	owner := ""
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			owner = n.Names[0].Name
		case *ast.FuncLit:
			add(n, "var ", owner, n.Type, n.Body)
			return false
		case *ast.FuncDecl:
			if n.Body != nil {
				add(n, receiverOf(n), n.Name.Name, n.Type, n.Body)
			}
			return false
		}
		return true
	})
	return f, nil
}

// receiverOf returns "T." for a method of T, and "" for a function.
func receiverOf(f *ast.FuncDecl) string {
	if f.Recv.NumFields() == 0 {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*"), "[")
	return name + "."
}

func (f *goFile) offset(position token.Pos) int { return int(position - f.FileStart) }

func (f *goFile) text(n ast.Node) string { return f.source[f.offset(n.Pos()):f.offset(n.End())] }

func (f *goFile) swap(n ast.Node, text string) splice {
	return splice{f.offset(n.Pos()), f.offset(n.End()), text}
}

func ofGo(old, current string) (string, bool) {
	after, err := parseGo(current)
	if err != nil {
		return "", false
	}
	before, err := parseGo(old)
	if err != nil {
		before = &goFile{File: &ast.File{Name: after.Name}}
	}
	past := newGoPast(before, after)
	var splices []splice
	for _, f := range after.functions {
		old, existed := before.byKey[f.key]
		switch {
		case existed && before.text(old) == after.text(f):
		case existed && sameTypes(old.signature, f.signature) && past.canRestore(old):
			splices = append(splices, after.swap(f, before.text(old)))
		case existed && extends(f.signature, old.signature) && past.canRestore(old.body):
			splices = append(splices, after.swap(f.body, before.text(old.body)))
		default: // new, or its old text would no longer compile
			splices = append(splices, after.inert(f)...)
		}
	}
	return fixImports(before, after, spliced(current, splices)+past.needed())
}

// inert leaves the body, so that its imports stay in use. Results get the name _, which lets a bare return give their
// zero values whatever their types. The condition keeps go vet from reporting the body as unreachable.
func (f *goFile) inert(function goFunction) []splice {
	var splices []splice
	if results := function.signature.Results; results.NumFields() > 0 && len(results.List[0].Names) == 0 {
		var named []string
		for _, result := range results.List {
			named = append(named, "_ "+f.text(result.Type))
		}
		splices = append(splices, f.swap(results, fmt.Sprintf("(%s)", strings.Join(named, ", "))))
	}
	return append(splices, insert(f.offset(function.body.Lbrace)+1, " if true { return }; "))
}

// fields lists parameters or results as their types, or as "name type".
func fields(list *ast.FieldList, named bool) []string {
	if list == nil {
		return nil
	}
	var all []string
	for _, field := range list.List {
		for i := range max(1, len(field.Names)) {
			if all = append(all, types.ExprString(field.Type)); named && len(field.Names) > 0 {
				all[len(all)-1] = field.Names[i].Name + " " + all[len(all)-1]
			}
		}
	}
	return all
}

func sameTypes(a, b *ast.FuncType) bool {
	return slices.Equal(fields(a.TypeParams, false), fields(b.TypeParams, false)) &&
		slices.Equal(fields(a.Params, false), fields(b.Params, false)) && slices.Equal(fields(a.Results, false), fields(b.Results, false))
}

// extends reports whether a signature only adds parameters to an old one, so that the old body fits it.
func extends(current, old *ast.FuncType) bool {
	parameters := slices.Sorted(slices.Values(fields(current.Params, true)))
	for _, parameter := range fields(old.Params, true) {
		if _, kept := slices.BinarySearch(parameters, parameter); !kept {
			return false
		}
	}
	return slices.Equal(fields(current.Results, true), fields(old.Results, true))
}
