package queries

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// This file keeps values in a list as the text of a query is built.

var errFar = errors.New("its parts are not built in the order of its text, so their values cannot be collected in order")

// collect starts a new list, and adds each value to it beside the statement that had it.
func (p *plan) collect(values []*value) error {
	if len(values) == 0 {
		return nil
	}
	anchor, err := p.anchor(values)
	if err != nil {
		return err
	}
	if p.lists[anchor] == "" {
		scope := origins.Scope(p.file, anchor)
		var taken []string
		for other, name := range p.lists {
			if scope.Holds(other) || origins.Scope(p.file, other).Holds(anchor) {
				taken = append(taken, name)
			}
		}
		if p.lists[anchor] = sweep.FreeName(scope, taken, "params", "sql_params"); p.file.Language != syntax.Python {
			p.lists[anchor] = sweep.FreeName(scope, taken, map[syntax.Language]string{syntax.Go: "args", syntax.JavaScript: "params"}[p.file.Language], "sqlParams")
		}
	}
	p.list, p.listStart = p.lists[anchor], anchor.Start
	groups := byStatement(values)
	switch first := groups[0]; {
	case p.driver.style == numbered || !isSimple(anchor) || anchor.Holds(p.holder.Node):
		p.additions = append(p.additions, p.lineBefore(anchor, p.declaration(nil)))
	case first[0].statement == anchor && !p.isTypeScript() && first[0].name == "" && !slices.ContainsFunc(first, func(v *value) bool { return v.isList }):
		p.additions, groups = append(p.additions, p.linesAfter(anchor, p.declaration(first))...), groups[1:]
	default:
		p.additions = append(p.additions, p.linesAfter(anchor, p.declaration(nil))...)
	}
	for _, group := range groups {
		p.addBeside(group[0].statement, group)
	}
	return nil
}

// anchor returns the statement beside which a list for some values starts, so that it starts again whenever their text does.
func (p *plan) anchor(values []*value) (*syntax.Node, error) {
	anchor := values[0].statement
	for i, v := range values {
		for _, c := range v.through {
			if c.origin.Start < anchor.Start && origins.Scope(p.file, c.origin) == origins.Scope(p.file, v.statement) {
				anchor = c.origin
			}
		}
		if i > 0 && v.name == "" && p.driver.style != numbered && !p.follows(values[i-1], v) {
			return nil, errFar
		}
	}
	for anchor.Parent.Class() != syntax.Block || !anchor.Parent.Holds(p.holder.Node) {
		anchor = anchor.Parent
	}
	for _, v := range values {
		if p.restartsWithout(v, anchor) || origins.Scope(p.file, v.Node) != origins.Scope(p.file, anchor) || !isSimple(v.statement) && v.statement.Parent.Class() != syntax.Block {
			return nil, errFar
		}
	}
	return anchor, nil
}

// restartsWithout reports whether a loop around the query starts a value's text again, but not a list beside a statement.
func (p *plan) restartsWithout(v *value, anchor *syntax.Node) bool {
	start := v.statement
	if len(v.through) > 0 {
		start = v.through[len(v.through)-1].origin
	}
	for loop := start.Within(syntax.Loop); loop != nil; loop = loop.Within(syntax.Loop) {
		if loop.Holds(p.holder.Node) && (loop == anchor || !loop.Holds(anchor)) {
			return true
		}
	}
	return false
}

// follows reports whether a value that comes after another in the text is always evaluated after it too.
func (p *plan) follows(earlier, later *value) bool {
	loop := later.statement.Within(syntax.Loop)
	sharesLoop := loop.Holds(earlier.statement) && !loop.Holds(p.holder.Node)
	sameVariable := len(earlier.through) == len(later.through) && (len(later.through) == 0 || earlier.through[len(later.through)-1].name == later.through[len(later.through)-1].name)
	return earlier.statement.Start <= later.statement.Start && (!sharesLoop || sameVariable)
}

// isTypeScript matters because there only a list that starts empty takes the types of all that is added.
func (p *plan) isTypeScript() bool { return strings.Contains(path.Ext(p.file.Path), "ts") }

func isSimple(statement *syntax.Node) bool {
	return statement.Is("expression_statement", "lexical_declaration", "variable_declaration", "short_var_declaration", "assignment_statement", "var_declaration")
}

func byStatement(values []*value) (groups [][]*value) {
	for i, v := range values {
		if i == 0 || values[i-1].statement != v.statement {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], v)
	}
	return groups
}

// givenList returns the steps of the list that the call is given, if values can be added to it, and takes it as the plan's.
func (p *plan) givenList() []step {
	if len(p.given) != 1 {
		return nil
	}
	use := p.given[0]
	if isSpread(use) {
		use = use.At(0)
	}
	steps := history(p.file, use)
	for i, s := range steps {
		if i > 0 && s.replaces || i == 0 && len(s.values) > 0 && !listLiteral(s.values[0]).Is("list", "array", "literal_value") && len(s.items()) > 0 {
			return nil
		}
	}
	if len(steps) == 0 || len(steps[0].values) > 0 && steps[0].values[0].Is("tuple") || origins.Scope(p.file, steps[0].site) == p.file.Root && origins.Scope(p.file, use) != p.file.Root {
		return nil
	}
	for _, s := range steps {
		p.consumed = append(p.consumed, s.self)
	}
	p.list, p.listStart, p.consumed = use.Text, steps[0].site.Start, append(p.consumed, use)
	p.carriers = append(p.carriers, carrier{name: use.Text, steps: steps})
	return steps
}

// countBefore returns how many values some steps have put in a list by an offset, or -1 if that is not known.
func countBefore(steps []step, offset int) (count int) {
	if steps[0].site.End() > offset {
		return -1
	}
	for _, s := range steps {
		if s.site.End() > offset {
			break
		}
		addsList := s.site.At(0).At(-1).Source() == "extend" || s.site.Is("augmented_assignment")
		if slices.ContainsFunc(s.items(), isSpread) || addsList && listLiteral(s.values[0]) == nil {
			return -1
		}
		count += len(s.items())
	}
	return count
}

// addToGiven adds each value to the call's own list, at the first place after its statement where the list has one value for
// each mark before it.
func (p *plan) addToGiven(steps []step, values []*value) error {
	if countBefore(steps, p.holder.Start) != len(p.marks) || slices.ContainsFunc(p.marks, func(m mark) bool { return m.isRun }) {
		return errOrder
	}
	var places []*syntax.Node
	groups := map[*syntax.Node][]*value{}
	for i, v := range values {
		place := v.statement
		for place != nil && countBefore(steps, place.End()) < v.marksBefore {
			place = place.Parent.At(slices.Index(place.Parent.Children, place) + 1)
		}
		loop := v.statement.Within(syntax.Loop)
		if place == nil || countBefore(steps, place.End()) != v.marksBefore || i > 0 && !p.follows(values[i-1], v) ||
			place != v.statement && (v.statement.Parent.Class() != syntax.Block || place.End() > p.holder.Start || !p.lasts(v, place.End())) ||
			loop.Holds(p.holder.Node) && !loop.Holds(steps[0].site) {
			return errOrder
		}
		if groups[place] == nil {
			places = append(places, place)
		}
		groups[place] = append(groups[place], v)
	}
	for _, place := range places {
		p.addBeside(place, groups[place])
	}
	return nil
}

// addNumberedToGiven adds values to the call's own list, if none of the marks that it has would then mean another value.
func (p *plan) addNumberedToGiven(values []*value, highest int) error {
	steps := p.givenList()
	if steps == nil {
		return errOrder
	}
	for _, v := range values {
		loop := v.statement.Within(syntax.Loop)
		if countBefore(steps, v.statement.Start) < highest || loop.Holds(p.holder.Node) && !loop.Holds(steps[0].site) {
			return errOrder
		}
	}
	for _, m := range p.marks {
		if m.isRun || m.code != "" && (!strings.Contains(m.code, p.list) || slices.ContainsFunc(values, func(v *value) bool { return v.fragment == m.fragment })) {
			return errOrder
		}
	}
	for _, group := range byStatement(values) {
		p.addBeside(group[0].statement, group)
	}
	return nil
}

func (p *plan) declaration(first []*value) string {
	items := p.spell(p.entries(first))
	switch function := origins.Scope(p.file, p.holder.Node); {
	case p.isTypeScript() && function.Start > p.listStart:
		return "const " + p.list + ": unknown[] = []" // its type is not inferred for a closure
	case p.file.Language == syntax.JavaScript:
		return "const " + p.list + " = [" + items + "]"
	case p.file.Language == syntax.Go && len(first) == 0:
		return "var " + p.list + " []" + p.goAny()
	case p.file.Language == syntax.Go:
		return p.list + " := []" + p.goAny() + "{" + items + "}"
	case function.Child("return_type") == nil && !strings.Contains(function.Child("parameters").Source(), ":"):
		return p.list + map[bool]string{false: " = [" + items + "]", true: " = {}"}[p.values[0].name != ""]
	}
	return p.list + map[bool]string{false: ": list[object] = [" + items + "]", true: ": dict[str, object] = {}"}[p.values[0].name != ""]
}

// addBeside adds values to the list after a statement, or before it if it runs the query.
func (p *plan) addBeside(statement *syntax.Node, values []*value) {
	var lines []string
	switch entries := p.entries(values); {
	case values[0].name != "":
		for _, v := range values {
			lines = append(lines, fmt.Sprintf("%s[%q] = %s", p.list, v.name, v.code))
		}
	case p.file.Language == syntax.JavaScript:
		lines = []string{p.list + ".push(" + p.spell(entries) + ")"}
	case p.file.Language == syntax.Go:
		lines = p.goAdditions(entries)
	case len(entries) > 1:
		lines = []string{p.list + ".extend([" + p.spell(entries) + "])"}
	default:
		lines = []string{p.list + map[bool]string{false: ".append(", true: ".extend("}[entries[0].isSpread] + entries[0].code + ")"}
	}
	if statement.Holds(p.holder.Node) {
		p.additions = append(p.additions, p.lineBefore(statement, lines...))
	} else {
		p.additions = append(p.additions, p.linesAfter(statement, lines...)...)
	}
}

func (p *plan) goAdditions(entries []entry) (lines []string) {
	add := p.list + " = append(" + p.list + ", "
	for i, e := range entries {
		switch {
		case e.isSpread:
			lines = append(lines, "for _, item := range "+e.code+" {\n\t"+add+"item)\n}")
		case i > 0 && !entries[i-1].isSpread:
			lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], ")") + ", " + e.code + ")"
		default:
			lines = append(lines, add+e.code+")")
		}
	}
	return lines
}

// block writes statements on lines of their own, in the manner of another.
func (p *plan) block(like *syntax.Node, lines []string) string {
	indent, end := sweep.Indent(p.file, like), "\n"
	if p.file.Language == syntax.JavaScript && strings.Contains(origins.Scope(p.file, like).Text, ";") {
		end = ";\n"
	}
	var all strings.Builder
	for _, line := range lines {
		if p.file.Language == syntax.Go {
			line = strings.ReplaceAll(line, "\n", "\n"+indent)
		}
		all.WriteString(indent + line + end)
	}
	return all.String()
}

func (p *plan) startsLine(n *syntax.Node) bool {
	return strings.TrimSpace(p.file.Source[rewrite.LineStart(p.file.Source, n.Start):n.Start]) == ""
}

func (p *plan) lineBefore(statement *syntax.Node, lines ...string) rewrite.Edit {
	if !p.startsLine(statement) {
		return rewrite.Insert(statement.Start, strings.Join(lines, "; ")+"; ")
	}
	return rewrite.Insert(rewrite.LineStart(p.file.Source, statement.Start), p.block(statement, lines))
}

func (p *plan) linesAfter(statement *syntax.Node, lines ...string) []rewrite.Edit {
	end := rewrite.LineEnd(p.file.Source, statement.End()-1)
	rest := strings.TrimSpace(p.file.Source[min(end, statement.End()):end])
	inline := "; " + strings.Join(lines, "; ")
	if strings.HasSuffix(statement.Text, ";") {
		inline = inline[1:] + ";"
	}
	switch {
	case statement.Parent.Class() != syntax.Block: // the body of an if without braces
		return []rewrite.Edit{rewrite.Insert(statement.Start, "{ "), rewrite.Insert(statement.End(), inline+" }")}
	case p.startsLine(statement) && p.file.Source[end-1] == '\n' && (rest == "" || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//")):
		return []rewrite.Edit{rewrite.Insert(end, p.block(statement, lines))}
	}
	return []rewrite.Edit{rewrite.Insert(statement.End(), inline)}
}
