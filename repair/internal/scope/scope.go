// Package scope resolves the names of a Python or JavaScript project: which definition each mention means, across files.
// It runs no code. Where a receiver's type cannot be told from the source, the mention says so and has no target.
package scope

import (
	"iter"
	"slices"
	"strings"

	"forge/internal/syntax"
)

// Kind is what a name stands for.
type Kind string

// The kinds of binding.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Type      Kind = "type"
	Variable  Kind = "variable"
	Constant  Kind = "constant"
	Parameter Kind = "parameter"
	Field     Kind = "field"
	Import    Kind = "import"
	Export    Kind = "export"
)

// Form is what opens a scope.
type Form uint8

// The forms of scope.
const (
	OfModule Form = iota
	OfFunction
	OfBlock // also a comprehension
	OfClass
	OfShape // an interface or an object type
	OfObject
)

// Scope is a region with names of its own.
type Scope struct {
	Form   Form
	Node   *syntax.Node
	Parent *Scope
	Module *Module
	// Names are visible bare, and Fields only after a dot. A JavaScript module's fields are its exports.
	Names, Fields map[string]*Binding

	// outer has the names that Python declares global (true) or nonlocal (false) here.
	outer map[string]bool
	// bases are the expressions that it inherits from, or that are spread into it.
	bases []*syntax.Node
	heirs []*Scope
}

// Binding is one name of one scope.
type Binding struct {
	Name  string
	Kind  Kind
	Scope *Scope
	// Sites define or assign it, and there is at least one. Uses are its other mentions, in any file.
	Sites, Uses []*Mention

	isType, isValue bool
}

// Way is how a mention finds its meaning.
type Way uint8

// The ways.
const (
	Defining Way = iota
	Bare         // looked up through the scopes
	Dotted       // a member of some receiver
	Imported     // a member of the module that an import names
	Keyword      // a Python keyword argument
)

// Mention is one place at which a name is written. A shorthand such as {a} is two mentions of the same bytes.
type Mention struct {
	Name  string
	Start int
	// Node is the identifier, or the string that holds the name.
	Node  *syntax.Node
	Scope *Scope
	Way   Way
	// Targets are the bindings that it may mean.
	Targets []*Binding
	// IsUnsure says that it may also mean something that could not be traced, and IsForeign that this is parsed
	// input or what a library returned.
	IsUnsure, IsForeign bool
	// Local is, for the key of a shorthand, the mention of the variable. Joint goes between the two when they differ.
	Local *Mention
	Joint string

	// tied is a mention that is renamed along with this one, such as the local name of an import.
	tied    *Mention
	isWrite bool
	// isExample says that it is in a doctest, which may have variables and imports of its own.
	isExample bool
	receiver  func() value
	given     func() value // what a site binds, where the syntax around it does not tell
}

// Path returns the mention's file.
func (m *Mention) Path() string { return m.Scope.Module.Path }

// Line returns the mention's line.
func (m *Mention) Line() int {
	return m.Node.Line + strings.Count(m.Node.Text[:m.Start-m.Node.Start], "\n")
}

// IsFree reports whether the mention is of a bare name that the project does not define there.
func (m *Mention) IsFree() bool { return m.Way == Bare && len(m.Targets) == 0 && !m.isExample }

// Name returns what the function, class or object that opens the scope is called, or "".
func (s *Scope) Name() string {
	if name := s.Node.Child("name"); name != nil {
		return name.Text
	} else if s.Node.Parent.Is("variable_declarator", "type_alias_declaration", "public_field_definition") {
		return s.Node.Parent.Child("name").Source()
	}
	return ""
}

// IsMember reports whether the binding belongs to a class, a shape or an object.
func (b *Binding) IsMember() bool {
	return b.Scope.Form >= OfClass && b.Kind != Type || b.Scope.Form != OfModule && b.Scope.Fields[b.Name] == b
}

// Chain yields the scopes in which a bare name is looked up, from the inside out.
func (s *Scope) Chain() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) {
		for at := s; at != nil; at = at.Parent {
			isHidden := at != s && at.Form == OfClass && s.Module.isPython()
			if !isHidden && !yield(at) {
				return
			}
		}
	}
}

// Ancestors yields the scope and all those around it.
func (s *Scope) Ancestors() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) {
		for at := s; at != nil && yield(at); {
			at = at.Parent
		}
	}
}

// Own returns what a bare name means in this scope itself, counting star imports and the globals that scripts share.
func (s *Scope) Own(name string) *Binding {
	if b := s.Names[name]; b != nil || s.Form != OfModule {
		return b
	} else if s.Module.isPython() {
		return s.Module.starred(name, map[*Module]bool{})
	}
	return s.Module.program.global(name, s.Module)
}

func (s *Scope) nearest(forms ...Form) *Scope {
	for s != nil && !slices.Contains(forms, s.Form) {
		s = s.Parent
	}
	return s
}

// lookup resolves a bare name.
func (m *Mention) lookup() *Binding {
	for s := range m.Scope.Chain() {
		if s.outer[m.Name] {
			return s.Module.Top.Own(m.Name)
		} else if b := s.Own(m.Name); b != nil && m.sees(b) {
			return b
		}
	}
	return nil
}

func (m *Mention) sees(b *Binding) bool {
	switch {
	case m.Scope.Module.isPython(): // a class body reads the outer name until it has bound its own
		return b.Scope.Form != OfClass || m.Start >= b.Sites[0].Node.Parent.End()
	case m.Node.Parent.Is("export_specifier", "export_statement", "nested_type_identifier"):
		return true
	case m.Node.Is("type_identifier"):
		return b.isType
	}
	return b.isValue
}

func (s *Scope) open(form Form, n *syntax.Node) *Scope {
	inner := &Scope{Form: form, Node: n, Parent: s, Module: s.Module}
	s.Module.Scopes = append(s.Module.Scopes, inner)
	s.Module.program.opened[n] = inner
	return inner
}

func (s *Scope) mention(way Way, n *syntax.Node) *Mention {
	m := s.mentionIn(way, n, n.Text, n.Start)
	s.Module.program.written[n] = m
	return m
}

func (s *Scope) mentionIn(way Way, n *syntax.Node, name string, start int) *Mention {
	m := &Mention{Name: name, Start: start, Node: n, Scope: s, Way: way}
	s.Module.Mentions = append(s.Module.Mentions, m)
	s.Module.program.named[name] = append(s.Module.program.named[name], m)
	return m
}

// dotted records a member's name, which is an identifier or all of a string.
func (s *Scope) dotted(n *syntax.Node, receiver func() value) *Mention {
	var m *Mention
	if n.Class() == syntax.String {
		name := syntax.Unquoted(n)
		m = s.mentionIn(Dotted, n, name, n.Start+max(0, strings.LastIndex(n.Text, name)))
		s.Module.program.written[n] = m
	} else {
		m = s.mention(Dotted, n)
	}
	m.receiver = receiver
	return m
}

// define makes a mention a site of a bare name of this scope.
func (s *Scope) define(m *Mention, kind Kind) *Mention { return s.bind(&s.Names, m, kind) }

// defineField makes a mention a site of a member of this scope.
func (s *Scope) defineField(m *Mention, kind Kind) *Mention {
	if s.Module.isPython() && s.Names[m.Name] != nil {
		return s.define(m, kind)
	}
	return s.bind(&s.Fields, m, kind)
}

func (s *Scope) bind(table *map[string]*Binding, m *Mention, kind Kind) *Mention {
	if *table == nil {
		*table = map[string]*Binding{}
	}
	b := (*table)[m.Name]
	if b == nil {
		b = &Binding{Name: m.Name, Kind: kind, Scope: s}
		(*table)[m.Name] = b
	} else if b.Kind == Import {
		b.Kind = kind
	}
	b.isType = b.isType || kind == Type || kind == Class || kind == Import
	b.isValue = b.isValue || kind != Type || m.Node.Is("identifier") // an enum or a namespace is both
	b.Sites = append(b.Sites, m)
	m.Way, m.Targets = Defining, []*Binding{b}
	return m
}
