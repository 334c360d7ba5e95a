package guess

import (
	"fmt"
	"strings"

	"forge/repair/internal/mend/lex"
)

// Splice puts Text in place of the bytes from Start to End.
type Splice struct {
	Start, End int
	Text       string
}

// Change is one edit that a person may have meant.
type Change struct {
	// Splices are in order, and do not overlap.
	Splices []Splice
	// Cost says how unlikely the change is, roughly in nats.
	Cost float64

	what string
	// isLocal says that it is one splice of a token or two, which the tokens around it speak for or against.
	isLocal bool
	// isRemark says that it may uncover a comment, which was one to its author all along.
	isRemark bool
}

// Apply returns the text with the change made.
func (c Change) Apply(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 16)
	at := 0
	for _, s := range c.Splices {
		out.WriteString(text[at:s.Start])
		out.WriteString(s.Text)
		at = s.End
	}
	out.WriteString(text[at:])
	return out.String()
}

// Moved returns where an offset is once the change is made.
func (c Change) Moved(offset int) int {
	moved := offset
	for _, s := range c.Splices {
		if s.Start <= offset {
			moved += len(s.Text) - (min(s.End, offset) - s.Start)
		}
	}
	return moved
}

// Describe says what the change does to a text.
func (c Change) Describe(text string) string {
	if c.what != "" {
		return c.what
	}
	var parts []string
	for _, s := range c.Splices {
		switch old, now := strings.TrimSpace(text[s.Start:s.End]), strings.TrimSpace(s.Text); {
		case old == "" && now == "":
			parts = append(parts, "inserted a space")
		case old == "":
			parts = append(parts, fmt.Sprintf("inserted %q", now))
		case now == "":
			parts = append(parts, fmt.Sprintf("deleted %q", old))
		default:
			parts = append(parts, fmt.Sprintf("replaced %q with %q", old, now))
		}
	}
	return strings.Join(parts, " and ")
}

func at(offset int, text string) Splice { return Splice{offset, offset, text} }

func over(t *lex.Token, text string) Splice { return Splice{t.Start, t.End(), text} }
