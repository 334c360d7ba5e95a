package secrets

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// This file writes the code that reads a variable.

// goHelper is for Go, whose older versions have no expression for this.
const goHelper = `
// envOrRandom returns a variable's value or, if it is unset, one that nobody can guess.
func envOrRandom(name string) string {
	if value := %s.Getenv(name); value != "" {
		return value
	}
	random := make([]byte, 32)
	if _, err := %s.Read(random); err != nil {
		panic(err)
	}
	return %s.EncodeToString(random)
}
`

// read returns an expression for a secret's variable, and whether an operator beside it would split it.
func (m *mover) read(f *sweep.Finding, file *syntax.File, s *secret, isGuard bool) (code string, isLoose bool) {
	name, top := pieces.Quoted(file, s.variable), topStatement(file, s.node)
	switch {
	case s.fallsBackFor != "" && !isGuard:
		return pieces.Quoted(file, ""), false
	case file.Language == syntax.Go && !isGuard:
		return f.Module(file, top, "os") + ".Getenv(" + name + ")", false
	case file.Language == syntax.Go:
		if !m.isInGoPackage(file, "func envOrRandom(") {
			helper := fmt.Sprintf(goHelper, f.Module(file, top, "os"), f.Module(file, top, "crypto/rand"), f.Module(file, top, "encoding/hex"))
			f.Edits = append(f.Edits, rewrite.Insert(len(file.Source), helper))
		}
		return "envOrRandom(" + name + ")", false
	case file.Language == syntax.JavaScript && !isGuard:
		return "process.env." + s.variable + " ?? " + pieces.Quoted(file, ""), true
	case file.Language == syntax.JavaScript && m.isInSeveralFiles(s): // they must agree on what stands in for it
		return "(process.env." + s.variable + " ||= " + f.Named(file, "crypto", "randomUUID") + "())", false
	case file.Language == syntax.JavaScript && s.isInPlace():
		return f.Named(file, "crypto", "randomUUID") + "()", false
	case file.Language == syntax.JavaScript:
		return "process.env." + s.variable + " || " + f.Named(file, "crypto", "randomUUID") + "()", true
	}
	os := f.Module(file, top, "os")
	if !isGuard {
		return os + ".environ.get(" + name + `, "")`, false
	} else if s.isInPlace() {
		return os + ".urandom(32).hex()", false
	}
	return os + ".environ.get(" + name + ") or " + os + ".urandom(32).hex()", true
}

// isInPlace reports whether a secret is the default of a read that is made once.
func (s *secret) isInPlace() bool {
	return s.fallsBackFor != "" && s.node.Within(syntax.Function) == nil
}

func (m *mover) isInSeveralFiles(s *secret) bool {
	literal := regexp.MustCompile(`["']` + regexp.QuoteMeta(strings.ToValidUTF8(s.value, "")) + `["']`)
	first := slices.IndexFunc(m.sources, literal.MatchString)
	return first >= 0 && slices.ContainsFunc(m.sources[first+1:], literal.MatchString)
}

// isInGoPackage reports whether any source beside a file has some code now.
func (m *mover) isInGoPackage(file *syntax.File, code string) bool {
	return slices.ContainsFunc(m.project.Sources, func(name string) bool {
		if path.Dir(name) != path.Dir(file.Path) || syntax.IsTest(name) {
			return false
		}
		data, _ := m.project.Folder.Read(name, rewrite.MaxSourceBytes) // what cannot be read is not seen to have it
		return strings.Contains(string(data), code)
	})
}

func topStatement(file *syntax.File, n *syntax.Node) *syntax.Node {
	for n.Parent != file.Root {
		n = n.Parent
	}
	return n
}

// hoist declares a variable of the file above a statement and the comments that lead into it.
func hoist(file *syntax.File, statement *syntax.Node, name, code string) rewrite.Edit {
	start := rewrite.LineStart(file.Source, statement.Start)
	for _, comment := range slices.Backward(file.Comments) {
		lineStart := rewrite.LineStart(file.Source, comment.Start)
		if comment.Start == lineStart && lineStart > 0 && rewrite.LineEnd(file.Source, comment.End()-1) == start {
			start = lineStart
		}
	}
	line := name + " = " + code
	switch {
	case file.Language == syntax.Go:
		line = "var " + line + "\n"
	case file.Language == syntax.JavaScript:
		line = "const " + line + map[bool]string{true: ";"}[strings.Contains(file.Source, ";")] + "\n"
	case strings.HasSuffix(statement.Kind, "definition"):
		line += "\n\n"
	}
	return rewrite.Insert(start, line+"\n")
}

// replacement returns the code for a secret's whole literal, given that for the secret.
func (s *secret) replacement(file *syntax.File, code string, isLoose bool) string {
	switch {
	case len(s.before)+len(s.after) > 0:
		return pieces.Compose(file, slices.Concat(s.before, []pieces.Piece{{Slot: &pieces.Slot{Code: code}}}, s.after))
	case isLoose && (isOperand(s.node) || s.isBytes):
		code = "(" + code + ")"
	}
	if s.isBytes {
		code += ".encode()"
	}
	return code
}

// edit puts code in the place of a secret's literal.
func (s *secret) edit(file *syntax.File, code string, isGuard bool) rewrite.Edit {
	parent := s.node.Parent
	if parent.Is("as_expression") && strings.HasSuffix(parent.Text, "const") {
		return rewrite.Replace(parent, code)
	} else if call := parent.Parent; isGuard && call.Is("call") && len(parent.Children) == 2 && s.fallsBackFor != "" && strings.HasPrefix(file.Call(call).Name, "os.") {
		// A default does not stand in for a variable that is set but empty.
		if code = call.At(0).Text + "(" + parent.At(0).Text + ") or " + code; isOperand(call) {
			code = "(" + code + ")"
		}
		return rewrite.Replace(call, code)
	}
	return rewrite.Replace(s.node, code)
}

func isOperand(n *syntax.Node) bool {
	parent := n.Parent
	return parent.Class() == syntax.Binary || parent.Class() == syntax.Member || parent.Class() == syntax.Choice ||
		parent.Is("comparison_operator", "not_operator") || parent.Is("as_expression") && !strings.HasSuffix(parent.Text, "const")
}

// unconst makes a variable of the Go constant that holds a literal, which is to be the code. It fails if it must stay one.
func (m *mover) unconst(file *syntax.File, literal *syntax.Node, code string) (edits []rewrite.Edit, ok bool) {
	spec := literal.Enclosing("const_spec")
	declaration, name := spec.Parent, spec.Child("name").Text
	for _, other := range m.project.Sources {
		if parsed, err := m.project.Parse(other); err == nil && path.Dir(other) == path.Dir(file.Path) && hasConstantFrom(parsed, name) {
			return nil, false
		}
	}
	if kind := spec.Child("type").Source(); kind != "" && kind != "string" {
		code = kind + "(" + code + ")"
	}
	if !slices.ContainsFunc(declaration.Children, func(other *syntax.Node) bool { return !m.holdsSecret(other) }) {
		return []rewrite.Edit{{Start: declaration.Start, End: declaration.Start + len("const"), Text: "var"}, rewrite.Replace(literal, code)}, true
	} else if strings.Contains(declaration.Text, "iota") || len(spec.Child("value").Children) > 1 {
		return nil, false
	}
	start, end := rewrite.LineStart(file.Source, spec.Start), rewrite.LineEnd(file.Source, spec.End()-1)
	for _, comment := range slices.Backward(file.CommentsIn(declaration)) {
		if lineStart := rewrite.LineStart(file.Source, comment.Start); rewrite.LineEnd(file.Source, comment.End()-1) == start && strings.TrimSpace(file.Source[lineStart:comment.Start]) == "" {
			start = lineStart
		}
	}
	indent := sweep.Indent(file, declaration)
	lead := strings.TrimLeft(strings.ReplaceAll(file.Source[start:spec.Start], "\n\t", "\n"), "\t")
	moved := indent + lead + "var " + name + " = " + file.Source[spec.Child("value").Start:literal.Start] + code + file.Source[literal.End():end]
	return []rewrite.Edit{{Start: start, End: end}, rewrite.Insert(rewrite.LineEnd(file.Source, declaration.End()-1), "\n"+moved)}, true
}

func (m *mover) holdsSecret(n *syntax.Node) bool {
	return slices.ContainsFunc(m.found, func(s *secret) bool { return n.Holds(s.node) })
}

func hasConstantFrom(file *syntax.File, name string) bool {
	for spec := range file.Root.Find("const_spec") {
		if origins.Mentions(spec.Child("value"), name) {
			return true
		}
	}
	return false
}
