package guess

import (
	"forge/internal/text"
	"forge/repair/internal/mend/lex"
)

// An oddity returns the strain of something at a token that parses, but that nobody means.
type oddity func(code *lex.Code, i int) float64

var pythonOddities = []oddity{calledLiteral, crowdedCall, unhashableItem, mixedItems, idleTuple, idleParentheses, textSlice}

var oneArgument = text.Words("len abs float str list set tuple input append sqrt ord chr repr bool")

// isDisplay reports whether a bracket makes a value of its own, and is no call or index.
func isDisplay(code *lex.Code, opener int) bool {
	return code.At(opener).Opens() && (!code.At(opener-1).EndsValue() || code.StartsStatement(opener))
}

// calledLiteral is a literal that is called, or a number or a display that is indexed by several values.
func calledLiteral(code *lex.Code, i int) float64 {
	t := code.At(i)
	if !t.Opens() || isDisplay(code, i) {
		return 0
	}
	before := code.At(i - 1)
	isLiteral := before.IsLiteral() || before.Closes() && before.Mate >= 0 && isDisplay(code, before.Mate) &&
		(!before.Is(")") || code.Find(before.Mate+1, i-1, ",") >= 0)
	if isLiteral && (t.Is("(") || before.Kind == lex.Number || before.Kind == lex.String && code.At(i+1).Kind == lex.String || code.Find(i+1, t.Mate, ",") >= 0) {
		return 4
	}
	return 0
}

// crowdedCall gives a second argument, or a comparison, to a function that takes one value.
func crowdedCall(code *lex.Code, i int) float64 {
	t := code.At(i)
	if t.Parent < 1 || t.Kind != lex.Sign || !code.At(t.Parent).Is("(") {
		return 0
	}
	callee := code.At(t.Parent - 1)
	switch {
	case t.Is(",") && oneArgument[callee.Text] && !code.At(i+1).Closes():
		return 2.5
	case t.Is("==", "!=", "<", ">") && callee.Is("len", "int", "float", "str"):
		return 2.5
	}
	return 0
}

// unhashableItem is a list or a dictionary as a member of a set, or as a key.
func unhashableItem(code *lex.Code, i int) float64 {
	if t := code.At(i); t.Is("{", "[") && code.At(t.Parent).Is("{") && code.At(i-1).Is("{", ",") {
		return 2.5
	}
	return 0
}

// mixedItems is a display in which a bracketed item follows or comes before a literal, where its neighbour has none.
func mixedItems(code *lex.Code, i int) float64 {
	t := code.At(i)
	if !t.Is(",") || !code.At(t.Parent).Is("[") {
		return 0
	}
	before, after := code.At(i-1), code.At(i+1)
	if before.IsLiteral() && after.Opens() || before.Closes() && isDisplay(code, before.Mate) && after.IsLiteral() {
		return 0.8
	}
	return 0
}

// idleTuple is a comma outside all brackets after a bracket: one that was closed too early, or never opened.
func idleTuple(code *lex.Code, i int) float64 {
	if t := code.At(i); t.Is(",") && t.Parent < 0 && code.At(i-1).Closes() {
		return 1.2
	}
	return 0
}

// textSlice is a slice from a string, or an annotation that annotates nothing.
func textSlice(code *lex.Code, i int) float64 {
	t := code.At(i)
	if !t.Is(":") {
		return 0
	}
	if code.At(t.Parent).Is("[") && code.At(i-1).Kind == lex.String {
		return 2
	}
	if t.Parent < 0 && code.At(i-1).First && code.At(i-1).Kind == lex.Name && !code.At(i+1).First {
		return 1.5
	}
	return 0
}

// idleStatement is a statement that starts with an operand and an operator, so computes a value for nobody.
func idleStatement(code *lex.Code, i int) float64 {
	t, before := code.At(i), code.At(i-1)
	if !t.First || t.Kind != lex.Name || t.Parent >= 0 && !code.At(t.Parent).Is("{") || !before.Is("{", ";", ":") && !before.EndsValue() {
		return 0
	}
	_, end := code.Line(i)
	for i < end && (code.At(i).Kind == lex.Name || code.At(i).Is(".") || code.At(i).Opens()) {
		i = max(i, code.At(i).Mate) + 1
	}
	if i < end && code.At(i).Is("+", "-", "/", "%", "==", "!=", "===", "!==", "<=", ">=", "<<", ">>", "^", "&", "as", "in") && !code.At(end-1).Is(",") {
		return 5
	}
	return 0
}

// idleParentheses are a pair right inside another that has the same contents, or around one token that needs none.
func idleParentheses(code *lex.Code, i int) float64 {
	t := code.At(i)
	if t.Mate < i || !t.Is("(") {
		return 0
	}
	isDoubled := code.At(i-1).Is("(") && code.At(i-1).Mate == t.Mate+1 && code.Find(i+1, t.Mate, "=", ",") < 0
	if isDoubled || t.Mate == i+2 && code.At(i-1).Kind == lex.Sign && !code.At(i-1).Closes() && !code.At(i-1).Is(">", ".") && !code.At(i+3).Is("=>", ":") {
		return 4
	}
	return 0
}

// idleInitializer is a statement before the condition of a Go "if" that assigns nothing.
func idleInitializer(code *lex.Code, i int) float64 {
	if !code.At(i).Is("if") {
		return 0
	}
	_, end := code.Line(i)
	if semicolon := code.Find(i, end, ";"); semicolon > 0 && code.Find(i, semicolon, ":=", "=") < 0 {
		return 5
	}
	return 0
}

// looseAngle is a "<" or ">" that is spaced like a bracket of type arguments, and has no mate.
func looseAngle(code *lex.Code, i int) float64 {
	const reach = 300
	isAngle := func(i int) bool {
		t := code.At(i)
		return t.Is("<") && (code.Gap(i+1) == "" || code.At(i+1).First) || t.Is(">") && (code.Gap(i) == "" || t.First)
	}
	t := code.At(i)
	if t.Kind != lex.Sign || !isAngle(i) {
		return 0
	}
	step, depth := 1, 0
	if t.Is(">") {
		step = -1
	}
	for at := i; at >= 0 && at < len(code.Tokens) && (at-i)*step < reach && code.At(at).Parent >= t.Parent; at += step {
		switch other := code.At(at); {
		case other.Parent != t.Parent:
		case other.Is(";"):
			return 4
		case isAngle(at) && other.Text == t.Text:
			depth++
		case isAngle(at):
			if depth--; depth == 0 {
				return 0
			}
		}
	}
	return 4
}
