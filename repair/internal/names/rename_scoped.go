package names

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// scopedCandidates returns the Python and JavaScript symbols of a name. A family is found by any of its definitions.
func scopedCandidates(ctx context.Context, p *rewrite.Project, name string) (all []candidate, _ error) {
	program, err := scope.Load(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, family := range program.Families(name) {
		defined := slices.DeleteFunc(slices.Clone(family), func(b *scope.Binding) bool { return b.Kind == scope.Import || b.Kind == scope.Export })
		if len(defined) == 0 {
			defined = slices.DeleteFunc(slices.Clone(family), func(b *scope.Binding) bool { return b.Kind == scope.Import && !isAlias(b) })
		}
		for _, b := range defined {
			c := describeBinding(b, family)
			c.plan = func(r *renaming) error {
				(&scopedRenaming{renaming: r, program: program, chosen: b, family: family}).plan()
				return nil
			}
			all = append(all, c)
		}
	}
	return all, nil
}

func describeBinding(b *scope.Binding, family []*scope.Binding) candidate {
	c := candidate{kind: b.Kind, file: b.Sites[0].Path(), line: b.Sites[0].Line(), rank: rankOf(b), symbol: family[0]}
	if b.Kind == scope.Export {
		c.kind = exportedKind(b)
	}
	for s := range b.Scope.Ancestors() {
		if s.Form != scope.OfBlock && s.Form != scope.OfModule && s.Name() != "" {
			c.holders = slices.Insert(c.holders, 0, s.Name())
		}
	}
	for _, other := range family {
		if other.Kind == scope.Import {
			c.importers = append(c.importers, other.Sites[0].Path())
		}
	}
	return c
}

// isAlias reports whether an import chooses the name that it binds.
func isAlias(b *scope.Binding) bool {
	site := b.Sites[0].Node
	return site.Role == "alias" || site.Role == "value" || site.Parent.Is("import_clause", "namespace_import", "import_require_clause", "variable_declarator")
}

func exportedKind(b *scope.Binding) scope.Kind {
	definition := b.Sites[0].Node.Parent
	if definition.Is("member_expression") {
		definition = definition.Parent
	}
	if definition.Class() == syntax.Function || definition.At(-1).Class() == syntax.Function {
		return scope.Function
	} else if definition.At(-1).Is("class") {
		return scope.Class
	}
	return scope.Constant
}

func rankOf(b *scope.Binding) rank {
	switch {
	case b.Kind == scope.Import || b.Scope.Form == scope.OfObject && b.Kind == scope.Field:
		return incidental
	case b.Scope.Form == scope.OfModule || b.Kind == scope.Export:
		return topLevel
	case b.IsMember():
		return member
	}
	return local
}

// scopedRenaming is a rename in Python or JavaScript.
type scopedRenaming struct {
	*renaming
	program *scope.Program
	chosen  *scope.Binding
	family  []*scope.Binding
	renamed []*scope.Mention
}

func (r *scopedRenaming) has(b *scope.Binding) bool { return slices.Contains(r.family, b) }

func (r *scopedRenaming) isPython() bool { return r.chosen.Scope.Module.Language == syntax.Python }

func (r *scopedRenaming) leave(at *scope.Mention, format string, args ...any) {
	r.result.Leave(at.Path(), at.Line(), format, args...)
}

func (r *scopedRenaming) plan() {
	if reason := r.invalid(); reason != "" {
		r.leave(r.chosen.Sites[0], "%s", reason)
		return
	}
	for _, m := range r.program.Named(r.from) {
		if m.Scope.Module.Language == r.chosen.Scope.Module.Language && r.isMeant(m) {
			r.renamed = append(r.renamed, m)
		}
	}
	r.checkCollisions()
	r.checkReach()
	spelt := map[*scope.Mention]bool{}
	for _, key := range r.program.Named(r.from) {
		if key.Local == nil {
			continue
		}
		switch isKey, isLocal := slices.Contains(r.renamed, key), slices.Contains(r.renamed, key.Local); {
		case isKey && !isLocal:
			r.edit(key.Path(), key.Scope.Module.Source, key.Start, r.to+key.Joint+r.from)
			spelt[key] = true
		case isLocal && !isKey:
			r.edit(key.Path(), key.Scope.Module.Source, key.Start, r.from+key.Joint+r.to)
			spelt[key.Local] = true
		}
	}
	for _, m := range r.renamed {
		if !spelt[m] {
			r.edit(m.Path(), m.Scope.Module.Source, m.Start, r.to)
		}
	}
	r.renameEntryPoints()
	if at := r.quoted(); at != nil && rankOf(r.chosen) != local {
		r.remark = fmt.Sprintf("; the string %q at %s is as it was", r.from, at)
	}
}

// isMeant reports whether a mention is of the symbol. It refuses the rename where that cannot be told.
func (r *scopedRenaming) isMeant(m *scope.Mention) bool {
	isOurs := slices.ContainsFunc(m.Targets, r.has)
	if i := slices.IndexFunc(m.Targets, func(b *scope.Binding) bool { return !r.has(b) }); isOurs && i >= 0 {
		r.leave(m, "%s here may also be the one at %s", r.from, placeOf(m.Targets[i]))
	}
	switch {
	case isOurs || !m.IsUnsure:
		return isOurs
	case m.Way == scope.Keyword:
		return r.isMeantByKeyword(m)
	case !slices.ContainsFunc(r.family, isClassMember):
		if rankOf(r.chosen) == topLevel && r.mayBeOnModule(m) {
			r.leave(m, "%s is passed around as a value, so this may be its %s", r.chosen.Scope.Module.Path, r.from)
		}
		return false
	case strings.HasPrefix(r.from, "#"):
		return r.chosen.Scope.Node.Holds(m.Node) && m.Path() == r.chosen.Scope.Module.Path
	}
	isCalled := m.Node.Parent.Role == "function"
	if rival := r.rival(r.from, func(b *scope.Binding) bool { return r.has(b) || isCalled && isPlainKey(b) }); rival != nil {
		r.leave(m, "the type of this receiver is not known, and %s is also defined at %s", r.from, placeOf(rival))
	} else if commonMembers[r.from] {
		r.leave(m, "the type of this receiver is not known, and built-in types have a %s too", r.from)
	} else if m.IsForeign {
		r.leave(m, "this %s is read from parsed data, or from what a library returned", r.from)
	}
	return true
}

// mayBeOnModule reports whether a receiver that could not be traced may be the symbol's module.
func (r *scopedRenaming) mayBeOnModule(m *scope.Mention) bool {
	module, receiver := r.chosen.Scope.Module, m.Node.Parent.At(0)
	if receiver.Class() == syntax.Member && strings.HasSuffix(modulePath(module.Path), "."+scope.LastName(receiver)) {
		return r.rival(r.from, r.has) == nil
	}
	return !commonMembers[r.from] && r.program.Escaped()[module]
}

func isClassMember(b *scope.Binding) bool { return b.IsMember() && b.Kind != scope.Export }

// isPlainKey reports whether a binding is an object's key whose value is evidently no function.
func isPlainKey(b *scope.Binding) bool {
	value := b.Sites[0].Node.Parent.Child("value")
	isOwnResult := value.Is("call_expression") && scope.LastName(value.At(0)) == b.Name
	return b.Scope.Form == scope.OfObject && (value.Class() == syntax.Literal || value.Class() == syntax.String || value.Class() == syntax.List || isOwnResult)
}

func placeOf(b *scope.Binding) string { return place{b.Sites[0].Path(), b.Sites[0].Line()}.String() }

// rival returns a member of this name that is not one of the known, or nil.
func (r *scopedRenaming) rival(name string, isKnown func(*scope.Binding) bool) *scope.Binding {
	for _, b := range r.program.Bindings(name) {
		if isClassMember(b) && !isKnown(b) && b.Scope.Module.Language == r.chosen.Scope.Module.Language {
			return b
		}
	}
	return nil
}

// isMeantByKeyword judges a keyword argument in a call of something that could not be traced.
func (r *scopedRenaming) isMeantByKeyword(m *scope.Mention) bool {
	function, callee := r.chosen.Scope, scope.Callee(m.Node.Parent.Parent.Parent)
	if r.chosen.Kind != scope.Parameter {
		return false
	}
	if callee.Is("attribute") && scope.LastName(callee) == function.Name() && function.Parent.Form == scope.OfClass {
		hasParameter := func(method *scope.Binding) bool {
			return slices.ContainsFunc(r.family, func(b *scope.Binding) bool { return b.Scope.Parent == method.Scope })
		}
		if r.rival(function.Name(), hasParameter) != nil || commonMembers[function.Name()] {
			r.leave(m, "the type of this receiver is not known, and others have a %s too", function.Name())
		}
		return true
	}
	if defined := function.Parent.Names[function.Name()]; defined != nil && r.isPassedAround(defined) {
		r.leave(m, "%s is passed around as a value, so this may be a call of it", function.Name())
	}
	return false
}

func (r *scopedRenaming) isPassedAround(function *scope.Binding) bool {
	return slices.ContainsFunc(r.program.Named(function.Name), func(m *scope.Mention) bool {
		return m.Way == scope.Bare && m.Node.Role != "function" && len(m.Targets) > 0 && (m.Targets[0] == function || m.Targets[0].Kind == scope.Import)
	})
}

// renameEntryPoints follows "module:name" in manifests, and in the commands that start a service.
func (r *scopedRenaming) renameEntryPoints() {
	if !r.isPython() || r.chosen.Scope.Form != scope.OfModule {
		return
	}
	entry := regexp.MustCompile(`([\w.]+):(` + regexp.QuoteMeta(r.from) + `)\b`)
	for _, file := range otherFiles(r.project) {
		for _, match := range entry.FindAllStringSubmatchIndex(file.Source, -1) {
			isOurs := slices.ContainsFunc(r.family, func(b *scope.Binding) bool {
				return strings.HasSuffix(modulePath(b.Scope.Module.Path), "."+file.Source[match[2]:match[3]])
			})
			if isOurs && !prose[path.Ext(file.Path)] {
				r.edit(file.Path, file.Source, match[4], r.to)
			}
		}
	}
}

// undefinedPlaces returns where a name is used and certainly not defined.
func undefinedPlaces(ctx context.Context, p *rewrite.Project, name string) (places []place, _ error) {
	program, err := scope.Load(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, m := range program.Named(name) {
		if _, isKnown := program.Offered(m); isUndefined(m) || isKnown && len(m.Targets) == 0 {
			places = append(places, place{m.Path(), m.Line()})
		}
	}
	inGo, err := undefinedInGo(ctx, p, name)
	return append(places, inGo...), err
}

// isUndefined reports whether a bare name is neither the project's nor the language's.
func isUndefined(m *scope.Mention) bool { return m.IsFree() && !builtinsOf(m.Scope.Module)[m.Name] }

func builtinsOf(module *scope.Module) text.Set {
	if module.Language == syntax.Python {
		return scope.PythonBuiltins
	}
	return scope.JavaScriptGlobals
}
