package names

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
	"forge/repair/internal/scope/golang"
)

// goCandidates returns the Go symbols of a name.
func goCandidates(ctx context.Context, p *rewrite.Project, name string) (all []candidate, _ error) {
	program, err := golang.Load(ctx, p, nil, nil)
	if err != nil {
		return nil, err
	}
	// Only a member's mentions depend on the types of values, and the library is slow to read.
	var library *golang.Library
	if slices.ContainsFunc(program.Named(name), func(m golang.Mention) bool { return describe(m).rank == member && m.IsDefinition || isEmbedded(m) }) {
		library = golang.FindLibrary()
		if program, err = golang.Load(ctx, p, library, nil); err != nil {
			return nil, err
		}
	}
	mentions := program.Named(name)
	contracts := sync.OnceValue(func() []golang.Contract { return program.Contracts(name) })
	for _, m := range mentions {
		if _, isLabel := m.Object.(*types.Label); !m.IsDefinition || isLabel || name == "_" {
			continue
		}
		c, g := describe(m), goRenaming{program: program, library: library, chosen: m, mentions: mentions, keys: []golang.Key{m.Key}}
		if c.kind == scope.Method {
			g.followContracts(contracts())
		}
		c.symbol, c.plan = slices.Min(g.keys), func(r *renaming) error {
			g.renaming = r
			return g.plan(ctx)
		}
		all = append(all, c)
	}
	return all, nil
}

func isEmbedded(m golang.Mention) bool {
	field, ok := m.File.Package.Info.Defs[m.Ident].(*types.Var)
	return ok && field.Embedded()
}

// describe tells a definition's kind and holders from the syntax around it.
func describe(m golang.Mention) candidate {
	c := candidate{kind: scope.Variable, file: m.File.Path, line: m.File.Line(m.Pos()), holders: []string{m.File.Package.Name}}
	for _, n := range m.Path {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if receiver := golang.Receiver(n); receiver != "" {
				c.kind, c.rank, c.holders = scope.Method, member, append(c.holders, receiver)
			} else {
				c.kind = scope.Function
			}
			if n.Name != m.Ident {
				c.kind, c.rank, c.holders = scope.Parameter, local, append(c.holders, n.Name.Name)
			}
		case *ast.TypeSpec:
			if c.kind = scope.Type; n.Name != m.Ident {
				c.holders = append(c.holders, n.Name.Name)
			}
		case *ast.GenDecl:
			c.kind = map[token.Token]scope.Kind{token.CONST: scope.Constant, token.VAR: scope.Variable, token.IMPORT: scope.Import}[n.Tok]
		case *ast.ImportSpec:
			c.rank = incidental
		case *ast.BlockStmt:
			c.kind, c.rank = scope.Variable, local
		case *ast.StructType:
			c.kind, c.rank = scope.Field, member
		case *ast.InterfaceType:
			c.kind, c.rank = scope.Method, member
		case *ast.FuncType:
			c.kind, c.rank = scope.Parameter, local
		}
	}
	return c
}

// goRenaming is a rename in Go.
type goRenaming struct {
	*renaming
	program  *golang.Program
	library  *golang.Library
	chosen   golang.Mention
	mentions []golang.Mention
	// keys are the declarations that are renamed, and outside is an interface of the library that one of them satisfies.
	keys    []golang.Key
	outside string
}

func (g *goRenaming) has(key golang.Key) bool { return slices.Contains(g.keys, key) }

func (g *goRenaming) leave(at golang.Mention, format string, args ...any) {
	g.result.Leave(at.File.Path, at.File.Line(at.Pos()), format, args...)
}

// followContracts takes in the interfaces that the method satisfies, and the other methods that satisfy those.
func (g *goRenaming) followContracts(contracts []golang.Contract) {
	for i := 0; i < len(g.keys); i++ {
		for _, contract := range contracts {
			pair := []golang.Key{g.program.KeyOf(contract.Declared), g.program.KeyOf(contract.Given)}
			if !slices.Contains(pair, g.keys[i]) {
				continue
			} else if g.program.FileAt(contract.Declared.Pos()) == nil || g.program.FileAt(contract.Given.Pos()) == nil {
				g.outside = contract.Interface
				continue
			}
			g.keys = append(g.keys, slices.DeleteFunc(pair, g.has)...)
		}
	}
}

func (g *goRenaming) plan(ctx context.Context) error {
	if reason := g.invalid(); reason != "" {
		g.leave(g.chosen, "%s", reason)
		return nil
	}
	chosen := describe(g.chosen)
	for _, m := range g.mentions {
		switch {
		case g.has(m.Key):
			g.edit(m.File.Path, m.File.Source, m.File.Offset(m.Pos()), g.to)
			g.renameComment(m)
			if m.File.Package != g.chosen.File.Package && !token.IsExported(g.to) {
				g.leave(m, "package %s uses %s, and could not use %s", m.File.Package.Name, g.from, g.to)
			}
		case m.Key == "" && m.IsSelected() && g.mayBeMeant(m, chosen.rank):
			g.leave(m, "the type here comes through a package that is not loaded, so this may be the same %s", g.from)
		}
	}
	if chosen.rank != local {
		g.leaveUnread(g.program.Unread)
	}
	if chosen.rank == member && token.IsExported(g.from) {
		g.checkTemplates()
	}
	if len(g.result.Left) > 0 {
		return nil
	}
	err := g.compare(ctx)
	g.renameExamples(chosen)
	return err
}

var docOpening = regexp.MustCompile(`^(//|/\*)\s*((A|An|The) )?`)

// renameComment renames the word that opens a definition's own comment.
func (g *goRenaming) renameComment(m golang.Mention) {
	var doc *ast.CommentGroup
	switch parent := m.Parent().(type) {
	case *ast.FuncDecl:
		doc = parent.Doc
	case *ast.Field:
		doc = parent.Doc
	case *ast.TypeSpec:
		doc = parent.Doc
	case *ast.ValueSpec:
		doc = parent.Doc
	}
	if group, ok := m.Path[max(0, len(m.Path)-2)].(*ast.GenDecl); ok && doc == nil {
		doc = group.Doc
	}
	if doc == nil || !m.IsDefinition {
		return
	}
	opening := docOpening.FindString(doc.List[0].Text)
	if findWord(doc.List[0].Text[len(opening):], g.from) == 0 {
		g.edit(m.File.Path, m.File.Source, m.File.Offset(doc.Pos())+len(opening), g.to)
	}
}

// renameExamples keeps the examples of a symbol tied to it, which go vet checks.
func (g *goRenaming) renameExamples(chosen candidate) {
	prefix := "Example" + strings.Join(append(chosen.holders[1:], ""), "_")
	for _, file := range g.program.Files {
		if !file.IsTest() || file.Package.Dir != g.chosen.File.Package.Dir || chosen.rank > member || !token.IsExported(g.to) {
			continue
		}
		for _, declaration := range file.Syntax.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && strings.HasPrefix(function.Name.Name+"_", prefix+g.from+"_") {
				g.edit(file.Path, file.Source, file.Offset(function.Name.Pos())+len(prefix), g.to)
			}
		}
	}
}
