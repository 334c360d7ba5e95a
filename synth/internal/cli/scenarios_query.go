package cli

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/sample"
)

func (e *entity) rowsThat(keep func(sample.Row) bool) []sample.Row {
	return slices.DeleteFunc(slices.Clone(e.Rows), func(row sample.Row) bool { return !keep(row) })
}

func playFilter(s *scenario) {
	if len(s.flagged()) > 0 {
		s.loadAll()
	}
	for _, f := range s.flagged() {
		wanted := text(s.last()[f.Name])
		s.fields = append(s.fields, f.Name)
		s.run("list", s.flags(sample.Row{f.Name: s.last()[f.Name]})...).showsIDs(s.rowsThat(func(row sample.Row) bool {
			return text(row[f.Name]) == wanted || f.IgnoreCase && strings.EqualFold(text(row[f.Name]), wanted)
		}))
	}
}

func playSearch(s *scenario) {
	if len(s.searched()) == 0 {
		return
	}
	s.loadAll()
	for _, f := range s.searched() {
		whole := []rune(strings.ToLower(text(s.last()[f.Name])))
		if len(whole) == 0 {
			continue
		}
		part := cmp.Or(strings.TrimLeft(string(whole[1:]), "- "), string(whole))
		shouted := strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' { // languages differ on the capitals of some other letters
				return r - 'a' + 'A'
			}
			return r
		}, part)
		s.fields = append(s.fields, f.Name)
		s.run("search", shouted).showsIDs(s.rowsThat(func(row sample.Row) bool {
			return slices.ContainsFunc(s.searched(), func(in *field) bool { return strings.Contains(strings.ToLower(text(row[in.Name])), part) })
		}))
	}
	s.run("search", "nowhere", "to be found").shows()
}

func playSort(s *scenario) {
	s.loadAll()
	for _, f := range s.Columns {
		s.fields = append(s.fields, f.Name)
		s.run("list", "--sort", f.Name).showsIDs(f.sorted(s.Rows, 1))
	}
	f := s.Columns[len(s.Columns)-1]
	s.run("list", "--sort", hyphenated(f.Name), "--desc").showsIDs(f.sorted(s.Rows, -1))
}

// sorted orders rows as the tool does. The direction is 1 or -1.
func (f *field) sorted(rows []sample.Row, direction int) []sample.Row {
	rank := func(value any) float64 {
		switch v := value.(type) {
		case int64:
			return float64(v)
		case float64:
			return v
		}
		return float64(slices.Index(choicesOf(f.Field), value))
	}
	return slices.SortedStableFunc(slices.Values(rows), func(first, second sample.Row) int {
		a, b := first[f.Name], second[f.Name]
		if a == nil || b == nil {
			isUnset := map[bool]int{true: 1}
			return isUnset[a == nil] - isUnset[b == nil]
		}
		return direction * cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(strings.ToLower(text(a)), strings.ToLower(text(b))))
	})
}

func playPage(s *scenario) {
	s.loadAll()
	s.run("list", "--limit", "1").showsIDs(s.Rows[:1])
	s.run("list", "--limit", "1", "--offset", "1").showsIDs(s.Rows[1:min(2, len(s.Rows))])
	s.run("list", "--offset", "99").shows()
}
