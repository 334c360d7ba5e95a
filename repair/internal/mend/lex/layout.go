package lex

// Misfits returns the tokens that start a line whose indentation disagrees with the brackets around it.
func (c *Code) Misfits() []int {
	var misfits []int
	// bodies has the first line within each bracket, and 0 once that bracket has had a misfit: one is evidence enough.
	bodies := map[int]int{}
	for i := 1; i < len(c.Tokens); i++ {
		t := &c.Tokens[i]
		if !t.First {
			continue
		}
		if t.Closes() {
			if t.Mate >= 0 && c.Language != Python && t.Indent != c.Tokens[c.Head(t.Mate)].Indent && t.Indent != c.Tokens[t.Mate].Indent {
				misfits = append(misfits, i)
			}
			continue
		}
		body, seen := bodies[t.Parent]
		if !seen {
			body, bodies[t.Parent] = i, i
		}
		if body > 0 && c.isMisfit(i, body) {
			misfits, bodies[t.Parent] = append(misfits, i), 0
		}
	}
	return misfits
}

func (c *Code) isMisfit(i, body int) bool {
	t, before := &c.Tokens[i], c.At(i-1)
	if c.Language == Python {
		return t.Parent >= 0 && t.Indent <= c.Tokens[t.Parent].Indent && !before.Is(",") && !before.Opens()
	}
	if t.Is("case", "default") || c.Language == Go && c.At(i+1).Is(":") {
		return false
	}
	if t.Parent >= 0 && t.Indent <= c.Tokens[c.Head(t.Parent)].Indent {
		return true
	}
	follows := before.Is(";", "}") || c.Language == Go && before.EndsValue()
	return follows && t.Kind != Sign && t.Indent != c.Tokens[body].Indent && !c.Tokens[body].Is("case", "default")
}

// Head returns a token on the first line of the construct that a bracket belongs to, such as an "if" with a long condition.
func (c *Code) Head(opener int) int {
	const reach = 200
	for i := opener; i >= max(0, opener-reach); i-- {
		t := &c.Tokens[i]
		switch {
		case t.Closes() && t.Mate >= 0 && !t.First:
			i = t.Mate + 1
		case t.First && (t.Closes() || !c.At(i-1).Is("&&", "||", "+", "|", ".") || !c.Tokens[opener].Is("{")):
			return i
		}
	}
	return opener
}
