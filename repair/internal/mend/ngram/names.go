package ngram

import (
	"slices"

	"forge/repair/internal/mend/lex"
)

// learnNames notes each name of the file under the three tokens around it, taken two to the left and two to the right.
func (m *Model) learnNames() {
	const most = 2
	m.names = map[uint64][]string{}
	for i := 2; i+2 < len(m.tokens); i++ {
		if t := m.tokens[i-2 : i+3]; t[2].Kind == lex.Name {
			for _, key := range surroundings(&t[0], &t[1], &t[3], &t[4]) {
				if known := m.names[key]; len(known) <= most && !slices.Contains(known, t[2].Text) {
					m.names[key] = append(known, t[2].Text)
				}
			}
		}
	}
	for key, known := range m.names {
		if len(known) > most {
			delete(m.names, key)
		}
	}
}

func surroundings(a, b, c, d *lex.Token) [2]uint64 {
	inner := mix(hash(b.Text), hash(c.Text))
	return [2]uint64{mix(inner, hash(a.Text)), mix(inner+1, hash(d.Text))}
}

// Between returns the names that the file has in the middle of four tokens like these, unless it has many there.
func (m *Model) Between(a, b, c, d *lex.Token) []string {
	keys := surroundings(a, b, c, d)
	return slices.Compact(slices.Concat(m.names[keys[0]], m.names[keys[1]]))
}

// IsFresh reports whether a name is not to be found in the top-level declaration at fault, before the fault's line.
func (m *Model) IsFresh(name string) bool {
	for i := m.code.Index(m.line) - 1; i >= 0; i-- {
		if t := m.code.At(i); t.Text == name {
			return false
		} else if t.First && t.Indent == 0 && t.Kind == lex.Keyword {
			break
		}
	}
	return true
}
