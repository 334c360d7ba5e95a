package queries

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// plan is the change to one query.
type plan struct {
	*query
	sweep.Finding
	// lists names the list of values that each statement of the file is to start.
	lists map[*syntax.Node]string
	// list is the variable that collects this query's values, if one does, and additions the edits that fill it.
	list      string
	additions []rewrite.Edit
	// listStart is the offset of the statement that starts the list.
	listStart int
}

var errOrder = errors.New("its values cannot be put in order with the parameters that it has; add them by hand")

func (p *plan) make() error {
	switch {
	case p.stuck != "":
		return errors.New(p.stuck)
	case p.isDefinition():
		return errors.New("a statement of this kind takes no parameters; check or quote what goes into it")
	case secondStart.MatchString(p.seen):
		return errors.New("several statements in one call take no parameters; run each on its own")
	case p.refusal != "":
		return errors.New(p.refusal)
	case p.driver == nil:
		return errors.New("the project's imports and manifests do not tell which driver runs it, and so how to mark a parameter")
	}
	for _, v := range p.values {
		if v.trouble != "" {
			return errors.New(v.trouble)
		} else if p.isEvaluatedTwice(v) {
			return errors.New("a call whose result it uses twice would run twice; keep the result in a variable")
		}
		p.carriers = append(p.carriers, v.through...)
	}
	if err := p.pass(); err != nil {
		return err
	}
	p.Edits = append(append(p.Edits, p.also...), p.additions...)
	return p.rewriteText()
}

func (p *plan) isEvaluatedTwice(v *value) bool {
	count := 0
	for _, slot := range v.slots() {
		for _, other := range pieces.Slots(v.Pieces) {
			if other != slot && other.Value == slot.Value && !origins.IsPure(p.file, slot.Value) {
				count++
			}
		}
	}
	return count > 0
}

// pass gives each value its mark, and hands it to the call.
func (p *plan) pass() error {
	hasNames := slices.ContainsFunc(p.marks, func(m mark) bool { return markName.MatchString(m.text) })
	hasNumbers := slices.ContainsFunc(p.marks, func(m mark) bool { return m.number() > 0 })
	switch {
	case p.driver.style == named, hasNames && p.file.Language == syntax.Python:
		return p.passByName()
	case hasNames && p.driver.prepares && len(p.given) == 1 && !slices.ContainsFunc(p.marks, func(m mark) bool { return m.text[0] == '?' }):
		// The object with the named values goes first, and the others follow it.
		p.marks, p.at, p.before, p.after, p.given = nil, p.given[0].End(), ", ", "", nil
		for _, v := range p.values {
			v.marksBefore = 0
		}
	case hasNames, hasNumbers && p.driver.style != numbered:
		return errOrder
	case p.driver.style == numbered:
		return p.passByNumber()
	}
	for _, v := range p.values {
		if !v.isList {
			v.write(map[style]string{question: "?", percent: "%s"}[p.driver.style])
		}
	}
	return p.passInOrder()
}

var markName = regexp.MustCompile(`^(?:%\(|[:@$])([A-Za-z_]\w*)`)

func (v *value) write(mark string) {
	v.written = v.Pieces[v.from].WithText(fmt.Sprintf(v.around, mark))
}

// isAtCall reports whether a value can be evaluated where the query is run, and need not be kept from where it was built.
func (p *plan) isAtCall(v *value) bool {
	call := origins.Statement(p.holder.Node)
	if v.isList && p.file.Language == syntax.Go || !v.isSure {
		return false
	} else if v.statement == call {
		return true
	}
	siblings := call.Parent.Children
	isNext := slices.Index(siblings, v.statement) >= 0 && slices.Index(siblings, v.statement)+1 == slices.Index(siblings, call) &&
		origins.Scope(p.file, call) == origins.Scope(p.file, p.holder.Node) && call.Class() != syntax.Loop && p.holder.Within(syntax.Block) == call.Parent
	return p.lasts(v, p.holder.Start) && (isNext || p.isPure(v))
}

func (p *plan) nodesOf(v *value) (nodes []*syntax.Node) {
	for _, slot := range v.slots() {
		nodes = append(nodes, slot.Value)
	}
	if v.guard != nil {
		nodes = append(nodes, v.guard)
	}
	return nodes
}

func (p *plan) isPure(v *value) bool {
	return !slices.ContainsFunc(p.nodesOf(v), func(n *syntax.Node) bool { return !origins.IsPure(p.file, n) })
}

// lasts reports whether what a value is made from stays the same from its statement up to an offset.
func (p *plan) lasts(v *value, offset int) bool {
	return !slices.ContainsFunc(p.nodesOf(v), func(n *syntax.Node) bool { return !origins.IsStable(p.file, n, v.statement.End(), offset) })
}

func (p *plan) passInOrder() error {
	first := slices.IndexFunc(p.values, func(v *value) bool { return !p.isAtCall(v) || p.position(v) < 0 })
	if first < 0 {
		return p.hand(p.entries(p.values))
	}
	end := len(p.values)
	for p.isAtCall(p.values[end-1]) && p.position(p.values[end-1]) >= 0 {
		end--
	}
	if steps := p.givenList(); steps != nil {
		if err := p.addToGiven(steps, p.values[first:end]); err != nil {
			return err
		}
		return p.hand(p.entries(slices.Concat(p.values[:first], p.values[end:])))
	}
	for first > 0 && p.values[first-1].statement.Start <= p.values[first].statement.Start && p.values[first-1].marksBefore == p.values[first].marksBefore {
		first--
	}
	for end < len(p.values) && p.values[end].statement == p.values[end-1].statement && p.values[end].marksBefore == p.values[end-1].marksBefore &&
		!p.values[end].statement.Holds(p.holder.Node) {
		end++
	}
	kept := p.values[first:end]
	if p.position(kept[0]) < 0 || kept[0].marksBefore != kept[len(kept)-1].marksBefore {
		return errOrder
	} else if err := p.collect(kept); err != nil {
		return err
	}
	list := entry{code: p.list, isSpread: true, position: p.position(kept[0])}
	return p.hand(slices.Concat(p.entries(p.values[:first]), []entry{list}, p.entries(p.values[end:])))
}

// position returns how many of the given entries go before a value, or -1 if that is not known.
func (p *plan) position(v *value) int {
	given, isSpeltOut := p.givenItems()
	isCounted := !slices.ContainsFunc(p.marks, func(m mark) bool { return m.isRun || !m.fragment.isSure || m.fragment.guard != nil })
	switch {
	case isSpeltOut && isCounted && len(given) == len(p.marks):
		return v.marksBefore
	case isSpeltOut && isCounted, len(given) == 0:
		return -1
	case v.marksBefore == len(p.marks):
		return len(given)
	case v.marksBefore == 0:
		return 0
	}
	return -1
}

func (p *plan) passByNumber() error {
	highest, isComputed := 0, false
	for _, m := range p.marks {
		highest, isComputed = max(highest, m.number()), isComputed || m.code != "" || m.isRun || !m.fragment.isSure
	}
	given, isSpeltOut := p.givenItems()
	if slices.ContainsFunc(p.values, func(v *value) bool { return v.guard != nil }) || isSpeltOut && (isComputed || highest != len(given)) {
		return errOrder
	}
	if !isComputed && !slices.ContainsFunc(p.values, func(v *value) bool { return !p.isAtCall(v) }) {
		for i, v := range p.values {
			v.write("$" + strconv.Itoa(highest+i+1))
		}
		return p.hand(atEnd(p.entries(p.values), len(given)))
	}
	call := origins.Statement(p.holder.Node)
	inline := slices.DeleteFunc(slices.Clone(p.values), func(v *value) bool { return v.statement != call })
	kept := slices.DeleteFunc(slices.Clone(p.values), func(v *value) bool { return v.statement == call })
	slices.SortStableFunc(kept, func(a, b *value) int { return a.statement.Start - b.statement.Start })
	entries, offset := p.entries(inline), 0
	if isSpeltOut {
		if err := p.collect(kept); err != nil {
			return err
		}
		entries, offset = append([]entry{{code: p.list, isSpread: true}}, entries...), len(given)
	} else if err := p.addNumberedToGiven(kept, highest); err != nil {
		return err
	}
	p.writeNumbers(offset)
	return p.hand(atEnd(entries, len(given)))
}

// writeNumbers numbers each value by the length of the list when its statement runs.
func (p *plan) writeNumbers(offset int) {
	counts := map[*syntax.Node]int{}
	for _, v := range p.values {
		counts[v.statement]++
		length := map[syntax.Language]string{syntax.Python: "len(%s) + %d", syntax.Go: "len(%s)+%d", syntax.JavaScript: "%s.length + %d"}[p.file.Language]
		slot := v.Pieces[v.from+slices.IndexFunc(v.Pieces[v.from:], func(piece pieces.Piece) bool { return piece.Slot != nil })]
		number := slot.WithNumber(p.file.Language, fmt.Sprintf(length, p.list, offset+counts[v.statement]))
		if strings.HasPrefix(number.Slot.Code, "strconv.") {
			p.Module(p.file, v.statement, "strconv")
		}
		before, after, _ := strings.Cut(v.around, "%s")
		v.written = slices.Concat(v.Pieces[v.from].WithText(before+"$"), []pieces.Piece{number}, v.Pieces[v.to-1].WithText(after))
	}
}

func atEnd(entries []entry, position int) []entry {
	for i := range entries {
		entries[i].position = position
	}
	return entries
}

var notWord = regexp.MustCompile(`\W+`)

func (p *plan) passByName() error {
	taken := strings.Fields("from in is as and or not if else for class def pass global return import with") // no keyword argument has these names
	for _, m := range p.marks {
		match := markName.FindStringSubmatch(m.text)
		if match == nil {
			return errOrder
		}
		taken = append(taken, match[1])
	}
	var inline, kept []*value
	for _, v := range p.values {
		if loop := v.statement.Within(syntax.Loop); v.isList || v.guard != nil || !v.isSure && loop != nil && !loop.Holds(p.holder.Node) {
			return errors.New("its values are repeated or chosen as it is built, and each needs a name of its own")
		}
		word := "value"
		if slots := v.slots(); len(slots) > 0 {
			word = cmp.Or(strings.TrimLeft(notWord.ReplaceAllString(origins.LastWord(slots[0].Value), "_"), "_0123456789"), word)
		}
		v.name = sweep.FreeName(nil, taken, word)
		taken = append(taken, v.name)
		if v.write(":" + v.name); p.driver.style == percent {
			v.write("%(" + v.name + ")s")
		}
		if p.isAtCall(v) {
			inline = append(inline, v)
		} else {
			kept = append(kept, v)
		}
	}
	slices.SortStableFunc(kept, func(a, b *value) int { return a.statement.Start - b.statement.Start })
	if err := p.collect(kept); err != nil {
		return err
	}
	p.handByName(inline)
	return nil
}

// rewriteText puts the marks into the fragments.
func (p *plan) rewriteText() error {
	var edits []rewrite.Edit
	for _, f := range p.fragments {
		changed, isChanged := p.rewritten(f, &edits)
		if !isChanged {
			continue
		} else if f.trouble != "" && !slices.ContainsFunc(p.values, func(v *value) bool { return v.fragment == f }) && len(f.Templates()) > 0 {
			return errors.New(f.trouble)
		}
		own, ok := f.Edits(changed)
		if !ok {
			return errors.New("a comment among its values would be lost; move the comment")
		} else if sweep.Overlap(edits, own) {
			return errors.New("one part of it is used twice")
		}
		edits, p.carriers = append(edits, own...), append(p.carriers, f.through...)
	}
	p.Edits = append(p.Edits, edits...)
	if p.file.Language == syntax.Go {
		p.Unused = []string{"fmt", "strconv", "strings"}
	}
	return nil
}

// rewritten returns a fragment's new pieces. It takes over those of the edits so far that lie inside its slots.
func (p *plan) rewritten(f *fragment, edits *[]rewrite.Edit) (changed []pieces.Piece, isChanged bool) {
	for i := 0; i < len(f.Pieces); i++ {
		piece := f.Pieces[i]
		if at := slices.IndexFunc(p.values, func(v *value) bool { return v.fragment == f && v.from == i }); at >= 0 {
			changed, i, isChanged = append(changed, p.values[at].written...), p.values[at].to-1, true
			continue
		} else if piece.Text == "%" && len(p.given) == 0 && p.doublesPercent() {
			changed, isChanged = append(changed, piece), true
		} else if piece.Slot != nil {
			if code := absorb(piece.Slot.Value, edits); code != piece.Slot.Value.Text {
				piece, isChanged = piece.WithCode(code), true
			}
		}
		changed = append(changed, piece)
	}
	return changed, isChanged
}

// absorb returns a node's code with those of some edits made that lie inside it, and takes them from the list.
func absorb(n *syntax.Node, edits *[]rewrite.Edit) string {
	slices.SortFunc(*edits, func(a, b rewrite.Edit) int { return b.Start - a.Start })
	code := n.Text
	*edits = slices.DeleteFunc(*edits, func(e rewrite.Edit) bool {
		isInside := n.Start <= e.Start && e.End <= n.End()
		if isInside {
			code = code[:e.Start-n.Start] + e.Text + code[e.End-n.Start:]
		}
		return isInside
	})
	return code
}
