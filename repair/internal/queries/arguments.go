package queries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
)

// This file writes values into the call that runs a query.

// entry is one item of a list of values.
type entry struct {
	code     string
	isSpread bool
	// position is how many of the given entries go before it.
	position int
}

func (p *plan) entries(values []*value) (entries []entry) {
	for _, v := range values {
		e := entry{code: v.code, isSpread: v.isList, position: p.position(v)}
		if v.guard != nil {
			yes, no := "["+p.spell([]entry{e})+"]", "[]"
			if !v.outcome {
				yes, no = no, yes
			}
			if e.code, e.isSpread = fmt.Sprintf("(%s ? %s : %s)", v.guard.Text, yes, no), true; p.file.Language == syntax.Python {
				e.code = fmt.Sprintf("(%s if %s else %s)", yes, v.guard.Text, no)
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// spell writes entries as the arguments of a call or the items of a list.
func (p *plan) spell(entries []entry) string {
	var codes []string
	for _, e := range entries {
		if e.isSpread {
			e.code = fmt.Sprintf(map[syntax.Language]string{syntax.Python: "*%s", syntax.JavaScript: "...%s", syntax.Go: "%s..."}[p.file.Language], e.code)
		}
		codes = append(codes, e.code)
	}
	return strings.Join(codes, ", ")
}

func isSpread(n *syntax.Node) bool { return n.Is("list_splat", "spread_element", "variadic_argument") }

var listName = regexp.MustCompile(`(?i)(params|parameters|values|args|bindings|replacements|list|ids)$`)

// givenLiteral returns the list in which the call spells out its values, or nil.
func (p *plan) givenLiteral() *syntax.Node {
	if len(p.given) == 1 && (!p.isVariadic || p.file.Language == syntax.JavaScript) {
		return listLiteral(p.given[0])
	}
	return nil
}

// givenItems returns the entries that the call has, and whether each is one value.
func (p *plan) givenItems() (given []entry, isSpeltOut bool) {
	nodes := p.given
	if list := p.givenLiteral(); list != nil {
		nodes = list.Children
	} else if len(nodes) == 1 && !isSpread(nodes[0]) && p.isCollection(nodes[0]) {
		return []entry{{code: pieces.Operand(nodes[0]), isSpread: true}}, false
	}
	for _, n := range nodes {
		if isSpread(n) {
			given = append(given, entry{code: n.At(0).Source(), isSpread: true})
		} else {
			given = append(given, entry{code: n.Text})
		}
	}
	return given, !slices.ContainsFunc(nodes, isSpread)
}

// isCollection reports whether the call's only argument for values holds them all. JavaScript's drivers take either.
func (p *plan) isCollection(n *syntax.Node) bool {
	if p.file.Language != syntax.JavaScript {
		return !p.isVariadic
	}
	steps := history(p.file, n)
	return len(p.marks) != 1 || p.marks[0].isRun || p.driver.style == numbered || listName.MatchString(origins.LastWord(n)) ||
		len(steps) > 0 && len(steps[0].values) > 0 && listLiteral(steps[0].values[0]) != nil
}

// hand merges entries with those that the call has.
func (p *plan) hand(entries []entry) error {
	given, isSpeltOut := p.givenItems()
	if len(entries) == 0 {
		return nil
	} else if slices.ContainsFunc(entries, func(e entry) bool { return e.position < 0 }) {
		return errOrder
	}
	nodes := p.given
	if list := p.givenLiteral(); list != nil {
		nodes = list.Children
	}
	hasSpread := !isSpeltOut || slices.ContainsFunc(entries, func(e entry) bool { return e.isSpread })
	isLoneItem := len(nodes) == 1 && (p.givenLiteral() == nil && (!p.isVariadic || !isSpeltOut) || p.givenLiteral().Is("tuple") && !strings.Contains(p.given[0].Text, "\n"))
	switch {
	case len(p.given) == 0:
		p.Edits = append(p.Edits, rewrite.Insert(p.at, p.before+p.argument(entries)+p.after))
	case len(nodes) == 0 || isLoneItem || p.file.Language == syntax.Go && hasSpread:
		var merged []entry
		for i := range len(given) + 1 {
			merged = slices.Concat(merged, at(entries, i), given[i:min(i+1, len(given))])
		}
		p.Edits = append(p.Edits, rewrite.Edit{Start: p.given[0].Start, End: p.given[len(p.given)-1].End(), Text: p.argument(merged)})
	default:
		for i, n := range nodes {
			if some := at(entries, i); len(some) > 0 {
				p.Edits = append(p.Edits, rewrite.Insert(n.Start, p.spell(some)+", "))
			}
		}
		if some := at(entries, len(nodes)); len(some) > 0 {
			p.Edits = append(p.Edits, rewrite.Insert(nodes[len(nodes)-1].End(), ", "+p.spell(some)))
		}
	}
	return nil
}

func at(entries []entry, position int) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.position != position })
}

// argument writes all of a call's values.
func (p *plan) argument(entries []entry) string {
	switch isLone := len(entries) == 1; {
	case p.file.Language == syntax.Go && slices.ContainsFunc(entries, func(e entry) bool { return e.isSpread }):
		return p.goSlice(entries) + map[bool]string{true: "..."}[p.isVariadic]
	case p.isVariadic:
		return p.spell(entries)
	case p.file.Language == syntax.Go:
		return "[]" + p.goAny() + "{" + p.spell(entries) + "}"
	case isLone && entries[0].code == p.list:
		return p.list
	case p.file.Language == syntax.JavaScript, p.driver == django, slices.ContainsFunc(entries, func(e entry) bool { return e.isSpread }):
		return "[" + p.spell(entries) + "]"
	case isLone:
		return "(" + p.spell(entries) + ",)"
	}
	return "(" + p.spell(entries) + ")"
}

// goSlice writes entries as one slice, since Go spreads only a last argument that stands alone.
func (p *plan) goSlice(entries []entry) (code string) {
	for len(entries) > 0 {
		count := slices.IndexFunc(entries, func(e entry) bool { return e.isSpread })
		if count < 0 {
			count = len(entries)
		}
		switch run := entries[:max(1, count)]; {
		case code != "":
			code = "append(" + code + ", " + p.spell(run) + ")"
		case count == 0:
			code = run[0].code
		default:
			code = "[]" + p.goAny() + "{" + p.spell(run) + "}"
		}
		entries = entries[max(1, count):]
	}
	return code
}

func (p *plan) goAny() string {
	if strings.Contains(p.file.Source, "interface{}") {
		return "interface{}"
	}
	return "any"
}

// handByName gives a Python call a dictionary, or keywords.
func (p *plan) handByName(inline []*value) {
	var pairs []string
	for _, v := range inline {
		if p.isVariadic {
			pairs = append(pairs, v.name+"="+v.code)
		} else {
			pairs = append(pairs, fmt.Sprintf("%q: %s", v.name, v.code))
		}
	}
	if p.list != "" {
		pairs = append(pairs, "**"+p.list)
	}
	switch all := strings.Join(pairs, ", "); {
	case len(p.given) == 0 && (p.isVariadic || len(inline) == 0):
		p.Edits = append(p.Edits, rewrite.Insert(p.at, p.before+map[bool]string{true: all, false: p.list}[p.isVariadic]+p.after))
	case len(p.given) == 0:
		p.Edits = append(p.Edits, rewrite.Insert(p.at, p.before+"{"+all+"}"+p.after))
	case p.given[0].Is("dictionary") && p.given[0].At(0) != nil:
		p.Edits = append(p.Edits, rewrite.Insert(p.given[0].At(-1).End(), ", "+all))
	default:
		p.Edits = append(p.Edits, rewrite.Replace(p.given[0], "{**"+pieces.Operand(p.given[0])+", "+all+"}"))
	}
}
