package names

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"forge/repair/internal/scope"
	"forge/repair/internal/scope/golang"
)

// goFile is one round over one Go file.
type goFile struct {
	*sweep
	*golang.File
	program *golang.Program
	cuts    *cuts
}

func (s *sweep) golang(ctx context.Context) error {
	program, err := golang.Load(ctx, s.project, nil, nil)
	if err != nil {
		return err
	}
	s.leaveUnread(program.Unread)
	var targets []goFile
	for _, file := range program.Files {
		if !s.project.MayChange(file.Path) || ast.IsGenerated(file.Syntax) {
			continue
		}
		f := goFile{s, file, program, &cuts{source: file.Source}}
		for _, group := range file.Syntax.Comments {
			for _, comment := range group.List {
				f.cuts.comments = append(f.cuts.comments, f.commentSpan(comment))
			}
		}
		s.cuts[file.Path], targets = f.cuts, append(targets, f)
		f.unusedImports()
		f.unusedLocals()
		if s.wants(unreachable) {
			f.unreachable()
		}
	}
	s.unusedInGo(program, targets)
	return nil
}

func (f goFile) span(n ast.Node) span { return span{f.Offset(n.Pos()), f.Offset(n.End())} }

// commentSpan measures a comment in the source, since its text has lost any CRs.
func (f goFile) commentSpan(comment *ast.Comment) span {
	start := f.Offset(comment.Pos())
	if strings.HasPrefix(comment.Text, "/*") {
		return span{start, start + 2 + strings.Index(f.Source[start+2:], "*/") + 2}
	}
	return f.span(comment)
}

// dropSpecs removes some of a declaration's specs, or all of it.
func (f goFile) dropSpecs(group *ast.GenDecl, gone []ast.Spec) {
	if len(gone) > 0 && len(gone) == len(group.Specs) {
		f.cuts.definition(f.span(group))
		return
	}
	for _, spec := range gone {
		f.cuts.definition(f.span(spec))
	}
}

func (f goFile) unusedImports() {
	used, hasUnknown := map[string]bool{}, false
	for m := range f.program.Mentions(f.File) {
		if selector, ok := m.Parent().(*ast.SelectorExpr); ok && selector.X == m.Ident {
			_, isPackage := m.Object.(*types.PkgName)
			used[m.Name], hasUnknown = used[m.Name] || isPackage || m.Object == nil, hasUnknown || m.Object == nil
		}
	}
	for _, declaration := range f.Syntax.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			continue
		}
		f.dropSpecs(group, slices.DeleteFunc(slices.Clone(group.Specs), func(spec ast.Spec) bool {
			name, isSure := f.importName(spec.(*ast.ImportSpec))
			if used[name] || name == "_" || name == "." || name == "C" || !isSure && hasUnknown || !f.takes(imports, f.Path, name) {
				return true
			}
			f.note(imports, name)
			return false
		}))
	}
}

// importName returns the name that an import binds. Another module's package may not be named like its path.
func (f goFile) importName(spec *ast.ImportSpec) (name string, isSure bool) {
	imported := golang.PathOf(spec)
	if spec.Name != nil {
		return spec.Name.Name, true
	} else if pkg := f.program.Imported(imported); pkg != nil {
		return pkg.Name, true
	}
	return golang.AssumedName(imported), !strings.Contains(imported, ".")
}

func goHasEffect(expressions ...ast.Expr) bool {
	for _, e := range expressions {
		hasEffect := false
		ast.Inspect(e, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.CallExpr:
				hasEffect = hasEffect || !harmlessInGo.MatchString(types.ExprString(n.Fun))
			case *ast.UnaryExpr:
				hasEffect = hasEffect || n.Op == token.ARROW
			case *ast.FuncLit:
				return false
			}
			return true
		})
		if hasEffect {
			return true
		}
	}
	return false
}

var harmlessInGo = regexp.MustCompile(`^(len|cap|make|new|string|u?int\d*|float\d+|\[\]byte|errors\.New|fmt\.Errorf|regexp\.MustCompile)$`)

// unusedLocals removes the variables that the compiler would reject.
func (f goFile) unusedLocals() {
	var defined []golang.Mention
	reads, writes := map[golang.Key]bool{}, map[golang.Key][]golang.Mention{}
	for m := range f.program.Mentions(f.File) {
		m.Path = slices.Clone(m.Path)
		assignment, _ := m.Parent().(*ast.AssignStmt)
		switch _, isConstant := m.Object.(*types.Const); {
		case m.IsDefinition && !isConstant && m.Name != "_" && describe(m).rank == local:
			defined = append(defined, m)
		case assignment != nil && (assignment.Tok == token.ASSIGN || assignment.Tok == token.DEFINE) && slices.Contains(assignment.Lhs, ast.Expr(m.Ident)):
			writes[m.Key] = append(writes[m.Key], m)
		default:
			reads[m.Key], reads[golang.Key(m.Name)] = true, reads[golang.Key(m.Name)] || m.Key == ""
		}
	}
	touched := map[ast.Node]bool{} // one change to a statement in a round
	for _, m := range defined {
		_, isField := m.Parent().(*ast.Field)
		if _, isLabel := m.Object.(*types.Label); isLabel || isField || describe(m).kind != scope.Variable || reads[m.Key] || reads[golang.Key(m.Name)] {
			continue
		}
		sites := append([]golang.Mention{m}, writes[m.Key]...)
		if slices.ContainsFunc(sites, func(site golang.Mention) bool { return touched[site.Parent()] }) || !f.takes(variables, f.Path, m.Name) {
			continue
		}
		f.note(variables, m.Name)
		for _, site := range sites {
			touched[site.Parent()] = true
			f.unbind(site)
		}
	}
}

func isBlankBut(name *ast.Ident, targets ...ast.Expr) bool {
	return !slices.ContainsFunc(targets, func(e ast.Expr) bool { return e != nil && e != name && types.ExprString(e) != "_" })
}

func (f goFile) unbind(m golang.Mention) {
	name, outer := f.span(m.Ident), m.Path[len(m.Path)-2]
	switch holder := m.Parent().(type) {
	case *ast.RangeStmt:
		if isBlankBut(m.Ident, holder.Key, holder.Value) {
			f.cuts.replace(f.Offset(holder.Key.Pos()), f.Offset(holder.Range), "")
			return
		} else if holder.Value == m.Ident {
			f.cuts.replace(f.Offset(holder.Key.End()), name.end, "")
			return
		}
	case *ast.ValueSpec:
		if len(holder.Names) == 1 && !goHasEffect(holder.Values...) {
			f.dropSpecs(outer.(*ast.GenDecl), []ast.Spec{holder})
			return
		}
	case *ast.AssignStmt:
		isListed := slices.Contains(statementsOf(outer), ast.Stmt(holder))
		if choice, ok := outer.(*ast.TypeSwitchStmt); ok && choice.Assign == holder {
			f.cuts.replace(name.start, f.Offset(holder.Rhs[0].Pos()), "")
			return
		} else if isListed && isBlankBut(m.Ident, holder.Lhs...) && !goHasEffect(holder.Rhs...) {
			f.cuts.statement(f.span(holder))
			return
		}
		declaresOther := slices.ContainsFunc(holder.Lhs, func(e ast.Expr) bool {
			other, _ := e.(*ast.Ident)
			return other != m.Ident && f.Package.Info.Defs[other] != nil && other.Name != "_"
		})
		if holder.Tok == token.DEFINE && !declaresOther {
			f.cuts.replace(f.Offset(holder.TokPos), f.Offset(holder.TokPos)+len(":="), "=")
		}
	}
	f.cuts.replace(name.start, name.end, "_")
}

func statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

func (f goFile) unreachable() {
	for n := range ast.Preorder(f.Syntax) {
		list := statementsOf(n)
		exit := slices.IndexFunc(list, f.leaves)
		if exit < 0 || exit == len(list)-1 || slices.ContainsFunc(list[exit+1:], hasLabel) {
			continue
		}
		f.note(unreachable, place{f.Path, f.Line(list[exit+1].Pos())}.String())
		for _, statement := range list[exit+1:] {
			f.cuts.definition(f.span(statement))
		}
	}
}

// leaves reports whether a statement returns or panics on every path, which the compiler then also knows.
func (f goFile) leaves(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok != token.FALLTHROUGH
	case *ast.BlockStmt:
		return slices.ContainsFunc(s.List, f.leaves) && !hasLabel(s)
	case *ast.IfStmt:
		return f.leaves(s.Body) && f.leaves(s.Else)
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && types.ExprString(call.Fun) == "panic" && f.Package.Info.Uses[golang.TypeName(call.Fun)] == types.Universe.Lookup("panic")
	}
	return false
}

// hasLabel reports whether a statement has a label, or a jump without which one would be unused.
func hasLabel(statement ast.Stmt) bool {
	for n := range ast.Preorder(statement) {
		if _, ok := n.(*ast.LabeledStmt); ok {
			return true
		} else if jump, ok := n.(*ast.BranchStmt); ok && jump.Label != nil {
			return true
		}
	}
	return false
}
