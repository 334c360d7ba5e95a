package names

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
	"forge/repair/internal/scope/golang"
)

// calledByLibraries are the methods that libraries look for in any value.
var calledByLibraries = text.Words(`String GoString Error Unwrap Is As MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalYAML
	UnmarshalYAML MarshalBinary UnmarshalBinary ServeHTTP Scan LogValue TableName BeforeCreate BeforeSave AfterFind`)

var goTestName = regexp.MustCompile(`^(Test|Benchmark|Fuzz|Example)($|[^a-z])`)

func (g *goRenaming) invalid() string {
	switch kind := describe(g.chosen).kind; {
	case token.IsKeyword(g.to):
		return g.to + " is a keyword"
	case !token.IsIdentifier(g.to) || g.to == "_":
		return g.to + " is not a valid name in Go"
	case kind == scope.Function && (g.from == "init" || g.to == "init" || g.from == "main" && g.chosen.File.Package.Name == "main"):
		return "Go calls main and init by their names"
	case kind == scope.Function && g.chosen.File.IsTest() && goTestName.MatchString(g.from) && !goTestName.MatchString(g.to):
		return "the test would no longer be run as " + g.to
	case g.outside != "":
		return g.from + " is needed for " + g.outside + ", which the project does not wholly define"
	case kind == scope.Method && calledByLibraries[g.from]:
		return "libraries look for a method called " + g.from
	case kind == scope.Field && token.IsExported(g.from):
		return g.encoded()
	}
	return ""
}

var encoder = regexp.MustCompile(`(?i)marshal|encode|decode|json|bind`)

// encoded returns why a field's new name would change how its struct is encoded, or "".
func (g *goRenaming) encoded() string {
	field, _ := g.chosen.Parent().(*ast.Field)
	if field != nil && field.Tag != nil && !token.IsExported(g.to) {
		return "its tag has no effect on a field that is not exported"
	} else if field == nil || field.Tag != nil && !strings.Contains(field.Tag.Value, `json:",`) {
		return ""
	}
	for _, file := range g.program.Files {
		for n := range ast.Preorder(file.Syntax) {
			call, ok := n.(*ast.CallExpr)
			if !ok || golang.TypeName(call.Fun) == nil || !encoder.MatchString(golang.TypeName(call.Fun).Name) {
				continue
			}
			if slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return g.reaches(file.Package.Info.TypeOf(e), map[types.Type]bool{}) }) {
				return "it has no tag, so its name is part of what is encoded at " + place{file.Path, file.Line(call.Pos())}.String()
			}
		}
	}
	return ""
}

// reaches reports whether a value of a type holds the renamed member.
func (g *goRenaming) reaches(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if g.has(g.program.KeyOf(selection.Obj())) {
			return true
		}
	}
	switch inner := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		return g.reaches(inner.Elem(), seen)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(inner.Fields()), func(field *types.Var) bool {
			return g.has(g.program.KeyOf(field)) || g.reaches(field.Type(), seen)
		})
	}
	return false
}

// mayBeMeant judges a selector or key with no type. What another module returns is one of the project's types only if
// the code names that type on the way, as a type argument or in an assertion.
func (g *goRenaming) mayBeMeant(m golang.Mention, rank rank) bool {
	selector, ok := m.Parent().(*ast.SelectorExpr)
	if !ok {
		found := m.File.Lookup(m.Ident)
		literal, _ := m.Path[len(m.Path)-2].(*ast.CompositeLit)
		return found != nil && g.has(g.program.KeyOf(found)) && literal != nil && literal.Type == nil
	}
	return rank == member && g.leadsToHolder(m.File, selector.X, map[types.Object]bool{})
}

func (g *goRenaming) leadsToHolder(file *golang.File, e ast.Node, seen map[types.Object]bool) bool {
	for n := range ast.Preorder(e) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		object, isChecked := file.Package.Info.Uses[name]
		if !isChecked {
			object = g.skipped(file, name)
		}
		if object == nil || seen[object] {
			continue
		}
		seen[object] = true
		if _, isVariable := object.(*types.Var); !isVariable || object.Type() != types.Typ[types.Invalid] {
			if _, isType := object.(*types.TypeName); (isType || !isChecked || isArgument(e, name)) && g.reaches(object.Type(), map[types.Type]bool{}) {
				return true
			}
		} else if home := g.program.FileAt(object.Pos()); home != nil {
			if around, _ := astutil.PathEnclosingInterval(home.Syntax, object.Pos(), object.Pos()); len(around) > 1 && g.leadsToHolder(home, originOf(around[1]), seen) {
				return true
			}
		}
	}
	return false
}

// skipped returns what a name means that go/types did not visit: a bare one, or a type of one of the project's packages.
func (g *goRenaming) skipped(file *golang.File, name *ast.Ident) types.Object {
	around, _ := astutil.PathEnclosingInterval(file.Syntax, name.Pos(), name.End())
	selector, ok := around[1].(*ast.SelectorExpr)
	if !ok || selector.Sel != name {
		return file.Lookup(name)
	} else if qualifier, ok := selector.X.(*ast.Ident); ok {
		if imported, ok := file.Lookup(qualifier).(*types.PkgName); ok {
			return imported.Imported().Scope().Lookup(name.Name)
		}
	}
	return nil
}

// isArgument reports whether a name is passed to a plain function, which may be generic, within an expression.
func isArgument(e ast.Node, name *ast.Ident) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 0 && call.Args[0] == name {
			return true
		}
	}
	return false
}

func originOf(declaration ast.Node) ast.Node {
	if loop, ok := declaration.(*ast.RangeStmt); ok {
		return loop.X
	}
	return declaration
}

func (g *goRenaming) checkTemplates() {
	action := regexp.MustCompile(`\{\{[^}]*\.` + g.from + `\b`)
	find := func(file *syntax.File) int {
		if span := action.FindStringIndex(file.Source); span != nil {
			return span[1]
		}
		return -1
	}
	g.leaveTemplates(find)
	for _, file := range g.program.Files {
		for n := range ast.Preorder(file.Syntax) {
			if literal, ok := n.(*ast.BasicLit); ok && action.MatchString(literal.Value) {
				g.result.Leave(file.Path, file.Line(n.Pos()), "this template may use %s", g.from)
			}
		}
	}
}

// compare resolves the renamed code, and refuses if any name would mean something else or be declared twice.
func (g *goRenaming) compare(ctx context.Context) error {
	drafts := map[string]string{}
	for name, edits := range g.edits {
		drafts[name] = g.sources[name]
		for _, edit := range slices.SortedFunc(slices.Values(edits), func(a, b rewrite.Edit) int { return b.Start - a.Start }) {
			drafts[name] = drafts[name][:edit.Start] + edit.Text + drafts[name][edit.End:]
		}
	}
	after, err := golang.Load(ctx, g.project, g.library, drafts)
	if err != nil {
		return err
	}
	// Two mentions must mean the same afterwards exactly if they did before.
	next, stop := iter.Pull(after.Mentions(after.Files...))
	defer stop()
	becomes, was := map[golang.Key]golang.Key{}, map[golang.Key]golang.Mention{}
	for old := range g.program.Mentions(g.program.Files...) {
		renamed, ok := next()
		if !ok || renamed.Name != g.to || old.Key == "" {
			continue
		}
		first, isMet := was[renamed.Key]
		if !isMet {
			was[renamed.Key], first = old, old
		}
		if known, isKnown := becomes[old.Key]; first.Key != old.Key || isKnown && known != renamed.Key || renamed.Key == "" {
			if first.Name != g.to {
				first = old
			}
			g.leave(first, "%s would collide with another %s here", g.from, g.to)
			return nil
		}
		becomes[old.Key] = renamed.Key
	}
	g.compareErrors(after)
	return nil
}

func (g *goRenaming) compareErrors(after *golang.Program) {
	known := map[place]bool{}
	for _, fault := range g.program.Faults() {
		known[place{fault.File, fault.Line}] = true
	}
	for _, fault := range after.Faults() {
		if !known[place{fault.File, fault.Line}] {
			g.result.Leave(fault.File, fault.Line, "with the new name it would not compile: %s", fault.Message)
			return
		}
	}
}

// undefinedInGo returns where go/types finds a name undefined.
func undefinedInGo(ctx context.Context, p *rewrite.Project, name string) (places []place, _ error) {
	program, err := golang.Load(ctx, p, nil, nil)
	if err != nil {
		return nil, err
	}
	for _, fault := range program.Faults() {
		if (strings.Contains(fault.Message, "undefined") || strings.Contains(fault.Message, "unknown field")) && findWord(fault.Message, name) >= 0 {
			places = append(places, place{fault.File, fault.Line})
		}
	}
	return places, nil
}
