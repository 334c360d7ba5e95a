package names

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// scopedSweep is one round over the Python and JavaScript.
type scopedSweep struct {
	*sweep
	program *scope.Program
	// gone has the statements, and the items of lists, that are to go.
	gone map[*syntax.Node]bool
	// unparsed has the words of the sources whose mentions are not known.
	unparsed text.Set
}

var generated = regexp.MustCompile(`(?i)^(#|//|/?\s?\*).*(generated.*do not edit|@generated)`)

func (s *sweep) scoped(ctx context.Context) error {
	program, err := scope.Load(ctx, s.project)
	if err != nil {
		return err
	}
	r, unparsed := &scopedSweep{sweep: s, program: program, gone: map[*syntax.Node]bool{}}, slices.Clone(program.Unread)
	s.leaveUnread(program.Unread)
	var targets []*scope.Module
	for _, module := range program.Modules {
		switch {
		case module.Fault != nil:
			if unparsed = append(unparsed, module.Path); s.project.MayChange(module.Path) {
				s.result.Leave(module.Path, module.Fault.Line, "Forge cannot parse it")
			}
		case s.project.MayChange(module.Path) && !generated.MatchString(module.Source) && !strings.HasSuffix(module.Path, ".d.ts"):
			targets = append(targets, module)
			s.cuts[module.Path] = &cuts{source: module.Source}
			for _, comment := range module.Comments {
				s.cuts[module.Path].comments = append(s.cuts[module.Path].comments, spanOf(comment))
			}
		}
	}
	r.unparsed = s.wordsIn(unparsed)
	before := s.count()
	for _, module := range targets {
		r.unusedImports(module)
		r.unusedLocals(module)
		if s.wants(unreachable) {
			r.unreachable(module)
		}
	}
	if s.count() == before { // whether a module is in use shows only once the idle imports of it are gone
		r.unusedDefinitions(targets)
	}
	return nil
}

func (s *sweep) count() (n int) {
	for _, names := range s.removed {
		n += len(names)
	}
	return n
}

func (r *scopedSweep) stays(n *syntax.Node) bool { return !r.gone[n] }

// drop removes a statement. The last of a Python block becomes pass.
func (r *scopedSweep) drop(module *scope.Module, statement *syntax.Node, cut func(*cuts, span)) {
	r.gone[statement] = true
	block, c := statement.Parent, r.cuts[module.Path]
	switch {
	case block.Is("block") && !slices.ContainsFunc(block.Children, r.stays):
		c.replace(statement.Start, statement.End(), "pass")
	case !block.Is("block", "module", "program", "statement_block", "switch_case", "switch_default"):
		c.replace(statement.Start, statement.End(), ";")
	default:
		cut(c, spanOf(statement))
	}
}

// dropItems removes some of a list, or the statement if none would be left.
func (r *scopedSweep) dropItems(module *scope.Module, statement *syntax.Node, list []*syntax.Node) {
	if slices.ContainsFunc(list, r.stays) || statement == nil {
		r.cuts[module.Path].items(list, func(n *syntax.Node) bool { return r.gone[n] })
	} else {
		r.drop(module, statement, (*cuts).statement)
	}
}

// declarators returns those of a var, let or const, or else all of a node's children.
func declarators(statement *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(statement.Children), func(n *syntax.Node) bool { return n.Role == "kind" })
}

// harmless are the calls that only build a value.
var harmless = text.Words(`len dict set list tuple frozenset object str TypeVar NewType re.compile namedtuple Path Decimal timedelta
	Map Set WeakMap Date RegExp Symbol Object.freeze`)

// hasEffect reports whether evaluating an expression may do more than give a value.
func (r *scopedSweep) hasEffect(n *syntax.Node) bool {
	switch {
	case n == nil || n.Class() == syntax.Function:
		return false
	case n.Class() == syntax.Invocation:
		isCopy := slices.Contains([]string{"list", "set", "tuple", "dict"}, n.At(0).Text) && n.At(-1).At(0) != nil // it may drain an iterator
		return !harmless[n.At(0).Text] || isCopy || r.hasEffect(n.Child("arguments"))
	case n.Is("await", "await_expression", "yield", "yield_expression", "named_expression", "assignment", "assignment_expression",
		"augmented_assignment_expression", "update_expression", "class_static_block", "decorator", "delete"):
		return true
	case n.Is("subscript"):
		return n.Within(syntax.Function) != nil
	case n.Class() == syntax.Member || n.Class() == syntax.Binary || n.Class() == syntax.Index:
		isGetter := n.Class() == syntax.Member && slices.ContainsFunc(r.program.Bindings(n.At(-1).Text), func(b *scope.Binding) bool { return b.Kind == scope.Method })
		if isGetter || n.Enclosing("try_statement", "with_statement") != nil { // there it may be meant to fail
			return true
		}
	}
	return slices.ContainsFunc(n.Children, r.hasEffect)
}

// isExcused reports whether a comment on a node's lines, or just above, tells a linter to let it be.
func isExcused(module *scope.Module, n *syntax.Node) bool {
	start := rewrite.LineStart(module.Source, n.Start)
	above := module.Source[rewrite.LineStart(module.Source, max(0, start-1)):]
	return excuse.MatchString(module.Source[start:rewrite.LineEnd(module.Source, n.End()-1)]) ||
		excuseAbove.MatchString(above[:rewrite.LineEnd(above, 0)])
}

var (
	excuse      = regexp.MustCompile(`(?im)#.*(noqa\s*$|noqa[^:]|noqa:.*F(401|841)|unused-)|eslint-disable-line`)
	excuseAbove = regexp.MustCompile(`(es|ox)lint-disable-next-line|biome-ignore|@ts-expect-error`)
)

// isDynamic reports whether code in a scope looks names up by their text.
func isDynamic(s *scope.Scope, lookups ...string) bool {
	return slices.ContainsFunc(s.Module.Mentions, func(m *scope.Mention) bool {
		isCall := m.Node.Role == "function" && (m.Name != "vars" || m.Node.Parent.At(-1).At(0) == nil)
		return m.IsFree() && isCall && slices.Contains(lookups, m.Name) && s.Node.Holds(m.Node)
	})
}

func sortedBindings(table map[string]*scope.Binding) []*scope.Binding {
	return slices.SortedFunc(maps.Values(table), func(a, b *scope.Binding) int { return a.Sites[0].Start - b.Sites[0].Start })
}
