package scope

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
)

// resolve finds a mention's targets, once.
func (p *Program) resolve(m *Mention) {
	if m.Way == Defining || p.resolved[m] {
		return
	}
	p.resolved[m] = true
	switch m.Way {
	case Bare:
		if b := m.lookup(); b != nil {
			m.Targets = []*Binding{b}
		}
	case Keyword:
		p.resolveKeyword(m)
	default:
		p.resolveMember(m)
	}
	for _, b := range m.Targets {
		if m.isWrite {
			b.Sites = append(b.Sites, m)
		} else {
			b.Uses = append(b.Uses, m)
		}
	}
}

func (p *Program) resolveMember(m *Mention) {
	receiver := m.receiver()
	m.IsUnsure = len(receiver) == 0
	for _, t := range receiver {
		m.add(p.member(t, m.Name))
		m.IsUnsure, m.IsForeign = m.IsUnsure || t.sort <= someData, m.IsForeign || t.sort == someData
		// A class that reads a member which it does not have expects one to be mixed in.
		if len(m.Targets) == 0 && t.scope != nil && t.scope.Form == OfClass && ownReceivers[m.Node.Parent.At(0).Source()] {
			m.IsUnsure = m.IsUnsure || p.LibraryBase(t.scope) == ""
		}
		if t.sort == aLibrary && (t.name == "window" || t.name == "globalThis") && p.global(m.Name, m.Scope.Module) != nil {
			m.add([]*Binding{p.global(m.Name, m.Scope.Module)})
		}
	}
	if m.IsUnsure && m.Node.Parent.Class() == syntax.Member {
		if isChain, takesOwn := p.libraryChain(m.Node.Parent.At(0)); isChain {
			m.IsUnsure, m.IsForeign = takesOwn, takesOwn
		}
	}
}

// libraryChain reports whether an expression is a chain of calls that starts at an imported library, as z.int().min(1) is,
// and whether any of the project's values goes into it.
func (p *Program) libraryChain(n *syntax.Node) (isChain, takesOwn bool) {
	for n = n.Bare(); n.Class() == syntax.Member || n.Is("call", "call_expression"); n = n.At(0).Bare() {
		for range n.Child("arguments").Find("identifier", "this") {
			takesOwn = true
		}
		takesOwn = takesOwn || n.Child("type_arguments") != nil
	}
	root := p.written[n]
	isLibrary := func(t thing) bool { return t.sort == aLibrary }
	return root != nil && slices.ContainsFunc(p.valueOf(root), isLibrary) && len(root.Targets) == 1 && root.Targets[0].Kind == Import, takesOwn
}

var ownReceivers = text.Words(`self cls this`)

func (m *Mention) add(targets []*Binding) {
	for _, b := range targets {
		if !slices.Contains(m.Targets, b) {
			m.Targets = append(m.Targets, b)
		}
	}
}

// Member returns what the scope itself offers after a dot, or nil.
func (s *Scope) Member(name string) *Binding {
	if b := s.Fields[name]; b != nil || !s.Module.isPython() || s.Form == OfFunction {
		return b
	}
	return s.Own(name)
}

// member returns the nearest definition of a thing's member. If it has none, those that its subclasses bring count.
func (p *Program) member(t thing, name string) (found []*Binding) {
	if t.scope == nil {
		return nil
	}
	for _, holder := range p.Lineage(t.scope) {
		if b := holder.Member(name); b != nil && (t.sort != aParent || holder != t.scope) {
			return []*Binding{b}
		}
	}
	for _, holder := range p.Relatives(t.scope) {
		if b := holder.Member(name); b != nil && holder != t.scope && holder.Form != OfObject {
			found = append(found, b)
		}
	}
	return found
}

// parents returns the project's classes, shapes, objects or modules whose members a scope takes in.
func (p *Program) parents(s *Scope) (all []*Scope) {
	if s.Form == OfModule && !s.Module.isPython() {
		stars, _ := s.Module.Stars()
		for _, source := range stars {
			all = append(all, source.Top)
		}
	}
	for _, base := range s.bases {
		for _, t := range p.base(base) {
			if t.scope != nil {
				all = append(all, t.scope)
			}
		}
	}
	return all
}

func (p *Program) base(n *syntax.Node) value {
	if n.Is("generic_type") {
		return p.typed(n)
	}
	return p.eval(n)
}

// Lineage returns a scope and all that it inherits from, the nearest first.
func (p *Program) Lineage(s *Scope) []*Scope { return closure([]*Scope{s}, p.parents) }

// Relatives returns the lineages of a scope and of all that inherit from it: the scopes whose members can meet in one object.
func (p *Program) Relatives(s *Scope) []*Scope {
	return closure(closure([]*Scope{s}, func(s *Scope) []*Scope { return s.heirs }), p.parents)
}

func closure[T comparable](all []T, next func(T) []T) []T {
	for i := 0; i < len(all); i++ {
		for _, item := range next(all[i]) {
			if !slices.Contains(all, item) {
				all = append(all, item)
			}
		}
	}
	return all
}

// plainBases neither call a subclass's members by name nor keep a register of subclasses.
var plainBases = text.Words(`object ABC Generic Protocol NamedTuple Enum IntEnum StrEnum Flag str int Exception Error ValueError
	KeyError TypeError RuntimeError LookupError`)

// LibraryBase returns a base class that a scope has from a library, and which may call or read its members, or "".
func (p *Program) LibraryBase(s *Scope) string {
	for _, holder := range p.Lineage(s) {
		for _, base := range holder.bases {
			if base.Is("subscript") {
				base = base.At(0)
			}
			if holder.Form == OfClass && !plainBases[LastName(base)] && slices.ContainsFunc(p.base(base), func(t thing) bool { return t.scope == nil }) {
				return base.Text
			}
		}
	}
	return ""
}

// runs returns the function that calling a thing runs, or nil.
func (p *Program) runs(t thing) *Scope {
	if t.sort == aFunction {
		return t.scope
	}
	names := []string{"__init__", "__new__", "constructor"}
	if t.sort == anInstance {
		names = []string{"__call__"}
	}
	for _, name := range names {
		if found := p.member(t, name); len(found) == 1 && slices.Contains(p.Lineage(t.scope), found[0].Scope) {
			return p.opened[found[0].Sites[0].Node.Parent]
		}
	}
	return nil
}

// Callee returns the expression that gets a call's keywords.
func Callee(call *syntax.Node) *syntax.Node {
	callee := call.Child("function")
	if name := LastName(callee); name == "partial" || name == "replace" || name == "evolve" {
		if first := call.Child("arguments").At(0); first != nil && !first.Is("keyword_argument") {
			return first
		}
	} else if name == "_replace" {
		return callee.At(0)
	}
	return callee
}

func (p *Program) resolveKeyword(m *Mention) {
	m.Targets, m.IsUnsure = p.KeywordTargets(m.Node.Parent.Parent.Parent, m.Name)
}

// KeywordTargets returns the parameters or fields that a keyword would set in a Python call.
func (p *Program) KeywordTargets(call *syntax.Node, name string) (targets []*Binding, isUnsure bool) {
	for _, t := range p.eval(Callee(call)) {
		isUnsure = isUnsure || t.sort == unknown
		function := p.runs(t)
		switch {
		case function == nil:
			targets = append(targets, p.member(t, name)...)
		case function.Names[name] != nil && function.Names[name].Kind == Parameter:
			targets = append(targets, function.Names[name])
		case function.Parent.Form == OfClass:
			targets = append(targets, p.forwarded(function, name)...)
		}
	}
	return targets, isUnsure
}

// forwarded returns the parameter that a method's **kwargs reach in the method that it overrides.
func (p *Program) forwarded(method *Scope, name string) []*Binding {
	for _, holder := range p.Lineage(method.Parent) {
		if b := holder.Names[method.Name()]; b != nil && p.opened[b.Sites[0].Node.Parent] != nil {
			if parameter := p.opened[b.Sites[0].Node.Parent].Names[name]; parameter != nil && parameter.Kind == Parameter {
				return []*Binding{parameter}
			}
		}
	}
	return nil
}

// Offered returns the names that a member or a keyword could have had, and whether those are all.
func (p *Program) Offered(m *Mention) (names []string, isAll bool) {
	if m.Way == Keyword {
		return p.keywords(m.Node.Parent.Parent.Parent), false
	} else if m.receiver == nil {
		return nil, false
	}
	receiver := m.receiver()
	isAll = len(receiver) > 0
	for _, t := range receiver {
		for stem := range p.stems {
			if t.sort == aModule && path.Dir(stem) == t.name {
				names = append(names, path.Base(stem))
			}
		}
		if t.scope == nil {
			isAll = isAll && t.sort == aModule
			continue
		}
		isAll = isAll && p.LibraryBase(t.scope) == ""
		for _, holder := range p.Lineage(t.scope) {
			names = slices.AppendSeq(names, maps.Keys(holder.Fields))
			if holder.Module.isPython() {
				names = slices.AppendSeq(names, maps.Keys(holder.Names))
			}
		}
	}
	return names, isAll
}

func (p *Program) keywords(call *syntax.Node) (names []string) {
	for _, t := range p.eval(Callee(call)) {
		if holder := cmp.Or(p.runs(t), t.scope); holder != nil {
			for name, b := range holder.Names {
				if b.Kind == Parameter || b.Kind == Field {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// MemberNames returns the names of the members of every class, shape and object in a language.
func (p *Program) MemberNames(language syntax.Language) (names []string) {
	for name := range p.named {
		if slices.ContainsFunc(p.Bindings(name), func(b *Binding) bool { return b.IsMember() && b.Scope.Module.Language == language }) {
			names = append(names, name)
		}
	}
	return names
}

// ModuleOf returns the project's module that a binding stands for, or nil.
func (p *Program) ModuleOf(b *Binding) *Module {
	for _, t := range p.valueOfBinding(b) {
		if t.sort == aModule && t.scope != nil {
			return t.scope.Module
		}
	}
	return nil
}
