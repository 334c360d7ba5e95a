package names

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/scope"
)

// holdsResource matches what ends, or may be collected, once no variable holds it.
var holdsResource = regexp.MustCompile(`Temporary|create_task|ensure_future|QApplication|PhotoImage|Animation\(`)

func (r *scopedSweep) unusedLocals(module *scope.Module) {
	for _, s := range module.Scopes {
		if s.Form > scope.OfBlock || s.Node.Is("internal_module", "module") {
			continue
		}
		for _, b := range sortedBindings(s.Names) {
			if len(b.Uses) > 0 || strings.HasPrefix(b.Name, "_") || b.Kind == scope.Parameter || b.Kind == scope.Import || b.Kind == scope.Type ||
				isExcused(module, b.Sites[0].Node) || isDynamic(s, "locals", "vars", "eval", "exec") {
				continue
			}
			r.unusedLocal(module, b)
		}
	}
}

func (r *scopedSweep) unusedLocal(module *scope.Module, b *scope.Binding) {
	kind := variables
	if b.Kind == scope.Function {
		kind = functions
	}
	var steps []func()
	for _, site := range b.Sites {
		step, obstacle := r.unbind(module, site.Node)
		if obstacle != "" && r.wants(kind) {
			r.result.Leave(module.Path, site.Line(), "%s is never read, but %s", b.Name, obstacle)
		}
		if step == nil {
			return
		}
		steps = append(steps, step)
	}
	if r.wants(kind) {
		r.note(kind, b.Name)
		for _, step := range steps {
			step()
		}
	}
}

// unbind returns what removes one binding of a local, or why that is not safe. With neither, the name is part of the
// statement's form, as a loop's variable or one of a tuple is.
func (r *scopedSweep) unbind(module *scope.Module, name *syntax.Node) (step func(), obstacle string) {
	c := r.cuts[module.Path]
	switch holder := name.Parent; {
	case holder.Is("function_definition", "function_declaration", "generator_function_declaration") && !holder.Parent.Is("decorated_definition"):
		return func() { r.drop(module, holder, (*cuts).definition) }, ""
	case holder.Is("as_pattern_target") && holder.Parent.Parent.Is("except_clause", "with_item"):
		return func() { c.replace(holder.Parent.At(0).End(), holder.End(), "") }, ""
	case holder.Is("assignment") && (holder.Parent.Is("assignment") || holder.Child("right").Is("assignment")):
		return func() { c.replace(holder.Start, holder.Child("right").Start, "") }, ""
	case holder.Is("assignment", "assignment_expression") && holder.Parent.Is("expression_statement"):
		return r.unassign(module, holder.Parent, holder.Child("right"))
	case holder.Is("variable_declarator") && holder.Parent.Parent.Is("statement_block", "switch_case", "switch_default"):
		if len(declarators(holder.Parent)) == 1 {
			return r.unassign(module, holder.Parent, holder.Child("value"))
		} else if r.hasEffect(holder.Child("value")) {
			return nil, "its value may have an effect, and it is declared with others"
		}
		return r.oneItem(module, holder), ""
	case holder.Is("object_pattern") && holder.Parent.Is("variable_declarator") && len(holder.Children) > 1 && !holder.At(-1).Is("rest_pattern"):
		return r.oneItem(module, name), ""
	case holder.Is("object_pattern") && holder.Parent.Is("variable_declarator") && len(holder.Children) == 1:
		return r.unbind(module, holder)
	}
	return nil, ""
}

// oneItem returns what removes an item of a list, unless another goes in this round.
func (r *scopedSweep) oneItem(module *scope.Module, item *syntax.Node) func() {
	if slices.ContainsFunc(item.Parent.Children, func(n *syntax.Node) bool { return r.gone[n] }) {
		return nil
	}
	return func() {
		r.gone[item] = true
		r.dropItems(module, nil, declarators(item.Parent))
	}
}

func (r *scopedSweep) unassign(module *scope.Module, statement, value *syntax.Node) (step func(), obstacle string) {
	switch {
	case !r.hasEffect(value):
		return func() { r.drop(module, statement, (*cuts).statement) }, ""
	case holdsResource.MatchString(value.Text):
		return nil, "it may keep its value alive"
	case module.Language != syntax.Python && (strings.ContainsAny(value.Text[:1], "{([`/<+-") || value.Is("class")):
		return nil, "its value may have an effect, and cannot stand as a statement"
	}
	return func() { r.cuts[module.Path].replace(statement.Start, value.Start, "") }, ""
}

// unreachable removes the statements after one that always leaves its block.
func (r *scopedSweep) unreachable(module *scope.Module) {
	for block := range module.Root.Find("block", "statement_block", "switch_case", "switch_default") {
		exit := slices.IndexFunc(block.Children, leaves)
		if exit < 0 {
			continue
		}
		isNoted := false
		for _, statement := range block.Children[exit+1:] {
			if statement.Is("function_declaration", "generator_function_declaration", "interface_declaration", "type_alias_declaration", "empty_statement") ||
				statement.Has("yield") {
				continue // these count where they stand
			} else if name := outlivingName(module, statement, block.Children[exit].End()); name != "" {
				r.result.Leave(module.Path, statement.Line, "it cannot be reached, but declares %s, which other code uses", name)
				break
			}
			if !isNoted {
				r.note(unreachable, place{module.Path, statement.Line}.String())
			}
			isNoted = true
			r.drop(module, statement, (*cuts).definition)
		}
	}
}

// leaves reports whether control never passes from a statement to the next.
func leaves(statement *syntax.Node) bool {
	switch {
	case statement.Is("block", "statement_block"):
		return slices.ContainsFunc(statement.Children, leaves)
	case statement.Is("else_clause", "elif_clause"):
		return leaves(statement.At(-1))
	case statement.Is("if_statement"):
		return statement.At(-1).Is("else_clause") && !slices.ContainsFunc(statement.Children[1:], func(n *syntax.Node) bool { return !leaves(n) })
	}
	return statement.Is("return_statement", "raise_statement", "throw_statement", "break_statement", "continue_statement")
}

// outlivingName returns a name that only unreachable code declares, and that code which stays mentions, or "".
func outlivingName(module *scope.Module, statement *syntax.Node, from int) string {
	stays := func(m *scope.Mention) bool {
		isHoisted := m.Node.Enclosing("function_declaration")
		return m.Start < from || m.Start >= statement.Parent.End() || isHoisted != nil && isHoisted.Start >= from
	}
	for _, m := range module.Mentions {
		if m.Way != scope.Defining || !statement.Holds(m.Node) || statement.Holds(m.Targets[0].Scope.Node) || m.Targets[0].IsMember() {
			continue
		}
		b := m.Targets[0]
		isDeclaredElsewhere := slices.ContainsFunc(b.Sites, func(site *scope.Mention) bool { return site.Way == scope.Defining && stays(site) })
		if !isDeclaredElsewhere && slices.ContainsFunc(slices.Concat(b.Uses, b.Sites), stays) {
			return b.Name
		}
	}
	return ""
}
