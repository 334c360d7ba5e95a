// Package secrets moves credentials out of source code.
package secrets

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// mover is one run over a project.
type mover struct {
	project *rewrite.Project
	// sources are the texts of its code, as they were at the start.
	sources []string
	// values has the secret that each variable stands for.
	values map[string]string
	guards text.Set
	// found are the secrets of the file at hand.
	found []*secret
}

// ToEnvironment puts a read of an environment variable in the place of each literal credential. No part of the result
// holds a secret's text.
func ToEnvironment(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
	m := &mover{project: p, values: map[string]string{}, guards: text.Set{}}
	for _, name := range p.Sources {
		if data, err := p.Folder.Read(name, rewrite.MaxSourceBytes); err == nil && !syntax.IsTest(name) {
			m.sources = append(m.sources, string(data))
		}
	}
	result, variables, err := sweep.Run(ctx, p, m.examine)
	if err != nil {
		return result, err
	}
	leaveSettings(p, &result)
	slices.Sort(variables)
	variables = slices.Compact(variables)
	result.Summary = m.summary(variables, len(result.Left) > 0)
	return result, addExamples(p, variables)
}

func (m *mover) summary(variables []string, anyLeft bool) string {
	switch {
	case len(variables) == 0 && anyLeft:
		return "no secret could be moved"
	case len(variables) == 0:
		return "no hard-coded secret was seen"
	}
	summary := fmt.Sprintf("set %s in the environment; the values were removed from the source and should be rotated", strings.Join(variables, ", "))
	if guards := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return !m.guards[name] }); len(guards) > 0 {
		summary += fmt.Sprintf("; while unset, a random value stands in for %s", strings.Join(guards, ", "))
	}
	return summary
}

func (m *mover) examine(file *syntax.File) (findings []*sweep.Finding) {
	m.found = secretsIn(file)
	for _, s := range m.found {
		findings = append(findings, m.move(file, s))
	}
	for _, comment := range file.Comments {
		if holdsSecret(comment.Text, false) {
			findings = append(findings, sweep.Leave(comment, "a comment holds a secret; delete it there, and rotate it"))
		}
	}
	return slices.DeleteFunc(findings, func(f *sweep.Finding) bool { return f == nil })
}

func (m *mover) move(file *syntax.File, s *secret) *sweep.Finding {
	switch n := s.node; {
	case n.Parent.Is("expression_statement") && strings.HasSuffix(s.variable, "PASSWORD"):
		return nil // an example in a docstring
	case n.Parent.Is("expression_statement"):
		return sweep.Leave(n, "a docstring holds a secret; delete it there, and rotate it")
	case sweep.RunsInBrowser(file):
		return sweep.Leave(n, "a secret is in code for the browser, which has no environment and hides nothing; keep it on a server, and rotate it")
	case n.Enclosing("case_pattern", "literal_type", "enum_assignment", "interpolation") != nil, n.Role == "key" && file.Language == syntax.JavaScript:
		return sweep.Leave(n, "a secret stands where the language wants a constant; read it from the environment, and rotate it")
	case isNeededOnLoading(file, s):
		return sweep.Leave(n, "a key is needed as the file loads, which would fail while its variable is unset; make the cipher on first use")
	}
	isGuard := m.isGuard(s)
	m.name(s, isGuard)
	f := sweep.Change(s.node, s.variable)
	code, isLoose := m.read(f, file, s, isGuard)
	if first, isShared := m.firstLike(s); isGuard && (isShared || s.node.Within(syntax.Function) != nil) {
		// What stands in for it must be the same at each use.
		name := sweep.FreeName(file.Root, m.takenNames(file, first), constantName(file, first.variable), constantName(file, first.variable+"_FROM_ENV"))
		if first == s {
			whole := *s
			whole.fallsBackFor = ""
			code, _ = m.read(f, file, &whole, true)
			f.Edits = append(f.Edits, hoist(file, topStatement(file, s.node), name, code))
		}
		code, isLoose = name, false
	}
	code = s.replacement(file, code, isLoose)
	if s.node.Enclosing("const_spec") == nil {
		f.Edits = append(f.Edits, s.edit(file, code, isGuard))
	} else if edits, ok := m.unconst(file, s.node, code); ok {
		f.Edits = append(f.Edits, edits...)
	} else {
		return sweep.Leave(s.node, "a secret is in a constant that other constants depend on; make them variables, and read it from the environment")
	}
	return f
}

// name gives a secret a variable that stands for no other. All that guard with one value share theirs.
func (m *mover) name(s *secret, isGuard bool) {
	for _, other := range slices.Sorted(maps.Keys(m.values)) {
		if isGuard && m.guards[other] && m.values[other] == s.value && s.fallsBackFor == "" {
			s.variable = other
		}
	}
	if s.variable == "" || !unicode.IsLetter(rune(s.variable[0])) {
		s.variable = "APP_" + strings.TrimLeft(s.variable, "_")
	}
	base := s.variable
	for i := 2; s.fallsBackFor == "" && m.values[s.variable] != "" && m.values[s.variable] != s.value; i++ {
		s.variable = fmt.Sprintf("%s_%d", base, i)
	}
	m.values[s.variable], m.guards[s.variable] = s.value, m.guards[s.variable] || isGuard
}

// firstLike returns the file's first guard with the value of a secret, and whether there are several.
func (m *mover) firstLike(s *secret) (first *secret, isShared bool) {
	like := slices.DeleteFunc(slices.Clone(m.found), func(other *secret) bool { return other != s && (other.value != s.value || !m.isGuard(other)) })
	return like[0], len(like) > 1
}

// takenNames returns those of a secret's names that another file of its Go package may have declared.
func (m *mover) takenNames(file *syntax.File, s *secret) (taken []string) {
	for _, name := range []string{constantName(file, s.variable), constantName(file, s.variable+"_FROM_ENV")} {
		if file.Language == syntax.Go && m.isInGoPackage(file, name) {
			taken = append(taken, name)
		}
	}
	return taken
}

func constantName(file *syntax.File, variable string) string {
	if file.Language != syntax.Go {
		return variable
	}
	words := strings.FieldsFunc(strings.ToLower(variable), func(c rune) bool { return c == '_' })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
