package script

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// sample is an input of the whole script, and what must come of it.
type sample struct {
	Arguments     []string
	Input, Output grid
	// Files holds the path, size and time of each file of a folder.
	Files  [][]string
	Chosen []string
	Moves  [][2]string
	// IsHuge is set if the files are too large to make, so that the tests only feign their sizes.
	IsHuge bool
}

const (
	ordinaryRows = 7
	mostSkipped  = 100
	largestFile  = 2 << 20
	// otherColumn is one that no step names.
	otherColumn = "row_label"
)

// maker draws rows for some steps.
type maker struct {
	grid
	filters         []blueprint.ScriptStep
	ordinary, edges [][]string
	// finish makes a row of the cells that were drawn for the nth, or returns nil if they make none.
	finish func(cells []string, n int) []string
	// finished has the columns of what finish makes.
	finished grid
}

func newMaker(columns []string, steps []blueprint.ScriptStep) *maker {
	m := &maker{grid: grid{columns: columns}, finished: grid{columns: append(slices.Clone(columns), otherColumn)}}
	m.finish = func(cells []string, n int) []string { return append(slices.Clone(cells), "Row "+strconv.Itoa(n+1)) }
	for _, column := range columns {
		ordinary, edges := pool(column, steps)
		m.ordinary, m.edges = append(m.ordinary, ordinary), append(m.edges, edges)
	}
	for _, s := range steps {
		if s.Kind == blueprint.StepGroup {
			break
		}
		if len(s.Where) > 0 {
			m.filters = append(m.filters, s)
		}
	}
	return m
}

// misses counts the criteria that keep the nth row from passing. Rows take turns among a filter's alternatives.
func (m *maker) misses(cells []string, n int) (count int) {
	row := m.finish(cells, n)
	if row == nil {
		return 2 * blueprint.MaxSteps
	}
	for _, filter := range m.filters {
		if lacks := func(name string) bool { return blueprint.ColumnIndex(m.finished.columns, name) < 0 }; slices.ContainsFunc(filter.Reads(), lacks) {
			continue
		}
		// Each part is a filter that the row can pass by itself.
		parts := slices.Chunk(filter.Where, 1)
		if filter.Kind == blueprint.StepKeep {
			var singles [][]blueprint.Criterion
			parts = slices.Chunk(slices.AppendSeq(singles, slices.Chunk(filter.Where[n%len(filter.Where)], 1)), 1)
		}
		for part := range parts {
			if !m.finished.passes(row, blueprint.ScriptStep{Kind: filter.Kind, Where: part}) {
				count++
			}
		}
	}
	return count
}

// passing returns the nth row that the filters let through.
func (m *maker) passing(n int) []string { return m.search(n, m.misses) }

// failing returns a row that the filters stop: no criterion for keeping it holds, and each for discarding it does.
func (m *maker) failing() []string {
	var wanted []bool
	for _, filter := range m.filters {
		wanted = append(wanted, slices.Repeat([]bool{filter.Kind == blueprint.StepDiscard}, len(slices.Concat(filter.Where...)))...)
	}
	return m.search(0, func(cells []string, n int) (count int) {
		for i, holds := range m.outcome(cells) {
			if holds != wanted[i] || m.finish(cells, n) == nil {
				count++
			}
		}
		return count
	})
}

// search draws the nth row, and changes a cell at a time to lessen its faults.
func (m *maker) search(n int, faults func(cells []string, n int) int) []string {
	var cells []string
	for i, ordinary := range m.ordinary {
		cells = append(cells, ordinary[(n*(1+i%3)+i)%len(ordinary)])
	}
	least := faults(cells, n)
	for i := 0; i < len(cells) && least > 0; i++ {
		choices := slices.Concat(m.edges[i], m.ordinary[i])
		for j := 0; j < len(choices) && least > 0; j++ {
			tried := slices.Clone(cells)
			tried[i] = choices[(j+n*3)%len(choices)]
			if count := faults(tried, n); count < least {
				cells, least = tried, count
			}
		}
	}
	return cells
}

// draw returns rows that pass the filters, one that fails them, and rows that differ from one of those in one cell. Of
// the last it keeps at most the given number for each way in which a column's criteria can come out.
func (m *maker) draw(alike int) grid {
	g := m.finished
	add := func(cells []string) {
		if row := m.finish(cells, len(g.rows)); row != nil {
			g.rows = append(g.rows, row)
		}
	}
	bases := 1
	for _, filter := range m.filters {
		bases = max(bases, len(filter.Where))
	}
	for n := range max(ordinaryRows, bases) {
		add(m.passing(n))
	}
	seen := map[string]int{}
	for n := range bases + min(1, len(m.filters)) {
		base := m.passing(n)
		if n == bases {
			base = m.failing()
			add(base)
		}
		for i, edges := range m.edges {
			for j, edge := range slices.Concat(edges, m.ordinary[i][:min(len(edges), 1)]) {
				cells := slices.Clone(base)
				cells[i] = edge
				if key := fmt.Sprint(i, m.outcome(cells)); seen[key] < alike && (n == 0 || j > 0) {
					seen[key]++
					add(cells)
				}
			}
		}
	}
	return g
}

// outcome says which criteria hold for a row.
func (m *maker) outcome(cells []string) (holds []bool) {
	row := m.finish(cells, 0)
	for _, filter := range m.filters {
		for _, c := range slices.Concat(filter.Where...) {
			holds = append(holds, row != nil && meets(c, func(column string) string {
				if at := blueprint.ColumnIndex(m.finished.columns, column); at >= 0 {
					return row[at]
				}
				return ""
			}))
		}
	}
	return holds
}

// rowSample returns rows on which each of the steps has something to do.
func rowSample(steps []blueprint.ScriptStep, alike int) grid {
	columns := slices.Clone((&blueprint.Script{Steps: steps}).InputColumns())
	has := func(kinds ...blueprint.StepKind) bool {
		return slices.ContainsFunc(steps, func(s blueprint.ScriptStep) bool { return slices.Contains(kinds, s.Kind) })
	}
	if len(columns) == 0 {
		columns = []string{"sample_value"}
	}
	m := newMaker(columns, steps)
	if has(blueprint.StepDescribe) && len(m.edges[0]) == 0 && slices.Equal(m.ordinary[0], textCells) {
		m.ordinary[0] = numberCells
	}
	g := m.draw(alike)
	if has(blueprint.StepUnique, blueprint.StepRepeated) {
		alike := slices.Clone(g.rows[1])
		alike[len(columns)] = "Nearly row 2"
		g.rows = append(g.rows, g.rows[0], alike)
		if slices.ContainsFunc(steps, func(s blueprint.ScriptStep) bool { return s.IgnoresCase }) {
			g.rows = append(g.rows, grid{rows: g.rows[2:3]}.mapped(func(row []string) []string { return strings.Split(render.Join(row, "\x00", swapCase), "\x00") })...)
		}
	}
	if has(blueprint.StepTrim, blueprint.StepFill, blueprint.StepComplete, blueprint.StepGaps) {
		g.rows = append(g.rows, append(make([]string, len(columns)), "Empty"))
	}
	return g
}

// stepSample returns a table for one step, and what the step must make of it.
func stepSample(s blueprint.ScriptStep) (input, output grid) {
	if s.Kind == blueprint.StepTwins || s.Kind == blueprint.StepSpares {
		return input, output
	}
	input = rowSample([]blueprint.ScriptStep{s}, 4)
	switch s.Kind {
	case blueprint.StepTrim:
		input.rows = append(input.rows, slices.Repeat([]string{" padded  text "}, len(input.columns)))
	case blueprint.StepParent:
		input.rows = [][]string{{"top.txt", "Row 1"}, {"outer/inner/deep.txt", "Row 2"}}
	case blueprint.StepHeadings:
		input = grid{[]string{"First Name", "zipCode"}, [][]string{{"Ada", "007"}}}
	case blueprint.StepRound:
		input.rows = append(input.rows, slices.Repeat([]string{"1.2345678"}, len(input.columns)))
	case blueprint.StepNonBlank:
		input.rows = append(input.rows, []string{"", " "}, []string{"", "half"})
	}
	return input, expect(input, s)
}

var words = strings.Fields("Maple birch Oak cedar Willow ash Pine elm Larch yew Hazel fir Rowan lime Alder teak")

// folderSample returns a folder's files, in the order in which the script lists them.
func folderSample(script *blueprint.Script) grid {
	m := newMaker([]string{"name", "size", "modified"}, script.Steps)
	m.ordinary = [][]string{nil, sizeCells, dateCells}
	m.ordinary[0], m.edges[0] = namePool(script)
	m.finished.columns = blueprint.FileColumns
	m.finish = func(cells []string, n int) []string {
		name := strings.Replace(cells[0], ownWord, words[n%len(words)]+render.When(n >= len(words), strconv.Itoa(n)), 1)
		_, suffix := splitName(name)
		if _, err := strconv.ParseUint(cells[1], 10, 63); err != nil || len(cells[2]) != len(dateCells[0]) || moment(cells[2]).Year() < 1971 ||
			strings.Contains(name, "/") || strings.HasPrefix(name, ".") && sparesHidden(script) {
			return nil
		}
		inside := render.When(script.Source.Recursive && n%3 == 1, "deeper/") + name
		return []string{inside, name, strings.ToLower(strings.TrimPrefix(suffix, ".")), cells[1], cells[2]}
	}
	g := m.draw(1)
	// A step that skips some files must leave others.
	for _, s := range script.Steps {
		count, _ := strconv.Atoi(s.Value.Text)
		for n := range min(count, mostSkipped) {
			if row := m.finish(m.passing(n), len(g.rows)); row != nil && s.Kind == blueprint.StepSkip {
				g.rows = append(g.rows, row)
			}
		}
	}
	slices.SortFunc(g.rows, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	g.rows = slices.CompactFunc(g.rows, func(a, b []string) bool { return a[0] == b[0] })
	return g
}

func (p *project) newSample() (s sample) {
	for _, o := range p.options {
		if o.IsAsked() {
			s.Arguments = append(s.Arguments, o.flag(), o.Text)
		}
	}
	if p.IsFolder() {
		s.Input = folderSample(p.Script)
	} else {
		s.Input = rowSample(p.Script.Steps, 1)
	}
	s.Output = expect(s.Input, p.Script.Steps...)
	if !p.IsFolder() {
		return s
	}
	for _, row := range s.Input.rows {
		size, _ := strconv.Atoi(row[3])
		s.Files, s.IsHuge = append(s.Files, []string{row[0], row[3], row[4]}), s.IsHuge || size > largestFile
	}
	if !p.Source.Recursive {
		s.Files = append(s.Files, []string{"deeper/" + s.Files[0][0], s.Files[0][1], s.Files[0][2]})
	}
	if p.Sink.Medium.Acts() {
		for _, row := range s.Output.rows {
			s.Chosen = append(s.Chosen, row[0])
		}
		s.Moves = p.moves(s.Output, p.Sink.Edits)
	}
	return s
}

// moves returns the old and new path of each file that gets one.
func (p *project) moves(files grid, edits []blueprint.NameEdit) (moves [][2]string) {
	for i, row := range files.rows {
		inside, name, extension, modified := row[0], row[1], row[2], row[4]
		root := cmp.Or(render.When(p.NeedsDestination(), "out"), "in")
		target := path.Join(root, inside)
		switch {
		case p.Sink.Medium == blueprint.ToRename:
			target = path.Join("in", path.Dir(inside), newName(name, modified, i+1, edits))
		case p.Sink.Flat:
			target = path.Join(root, name)
		case p.Sink.Folders == "extension":
			target = path.Join(root, cmp.Or(extension, "no_extension"), name)
		case p.Sink.Folders == "kind":
			target = path.Join(root, kindOf(extension), name)
		case p.Sink.Folders != "":
			target = path.Join(root, datePart(modified, p.Sink.Folders), name)
		}
		if target != "in/"+inside {
			moves = append(moves, [2]string{"in/" + inside, target})
		}
	}
	return moves
}
