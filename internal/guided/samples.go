package guided

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/workspaces"
)

// The tests that a stack renders use sample values, which a new rule may refuse: a booking that ends before it starts.
// A model may change those values and nothing else, and the tests must still pass on the code as it was rendered. So
// they go on expecting just what they did.

func (b *Build) valuesOnly() string {
	if b.isExisting() || b.isBare() {
		return ""
	}
	return " But if a generated test fails only because its sample values break a new rule, change those values, and nothing else in it."
}

// hasSamples reports whether a file is one of those. The helpers that tests share are not.
func (b *Build) hasSamples(name string) bool {
	return syntax.IsTest(name) && hasTests.Match(b.Project.Files[name]) && !b.isBare() || slices.Contains(b.Project.Guide.Adjustable, name)
}

var (
	status   = regexp.MustCompile(`^[2-5]\d\d$`)
	negative = regexp.MustCompile(`^-[\d.]+$`)
	verbatim = regexp.MustCompile("^[\"'`](/[^?]*|GET|POST|PUT|PATCH|DELETE|--?[a-z][a-z-]*)")
)

// shape lists what a file says apart from its values. Of a string it keeps a path, a method or a flag, and the marks that
// give JSON and queries their form.
func shape(name, source string) (parts []string) {
	file, err := syntax.Parse(name, []byte(source))
	if err != nil {
		return []string{source}
	}
	var add func(*syntax.Node)
	add = func(n *syntax.Node) {
		switch {
		case n.Is("unary_operator", "unary_expression") && negative.MatchString(n.Text), n.Is("true", "false"), n.Is("integer", "float", "number", "int_literal", "float_literal") && !status.MatchString(n.Text):
			parts = append(parts, "value")
		case n.Is("string", "interpreted_string_literal", "raw_string_literal") && n.Role != "key" && !strings.HasPrefix(n.Text, "f"):
			parts = append(parts, "text "+verbatim.FindString(n.Text)+strings.Map(func(r rune) rune {
				if strings.ContainsRune(`{}[]",&=`, r) {
					return r
				}
				return -1
			}, n.Text[1:max(1, len(n.Text)-1)]))
		case len(n.Children) == 0 || n.Is("string", "template_string"):
			parts = append(parts, n.Text)
		default:
			parts = append(parts, n.Kind)
			for _, child := range n.Children {
				add(child)
			}
			parts = append(parts, "end")
		}
	}
	add(file.Root)
	return parts
}

// adjusted returns the files of samples that the model has changed.
func (b *Build) adjusted() []string {
	return slices.DeleteFunc(b.changed(), func(name string) bool { return !b.hasSamples(name) })
}

// samplesState tells one set of adjustments from another. It is empty for none.
func (b *Build) samplesState() (state string) {
	files := b.Agent.Run.Files()
	for _, name := range b.adjusted() {
		state += files[name]
	}
	return state
}

// vetSamples runs the adjusted tests on the code as it was rendered, and returns what failed.
func (b *Build) vetSamples(ctx context.Context) (outcome, error) {
	options := b.Options
	options.Checks = []task.CheckName{task.Tests}
	report, _, err := b.checkOther(ctx, func(folder workspaces.Folder) error {
		for name, hash := range b.base {
			contents, err := b.Agent.Run.Contents(ctx, hash)
			if b.hasSamples(name) {
				contents = []byte(b.read(name))
			}
			if err = errors.Join(err, folder.Write(name, contents)); err != nil {
				return err
			}
		}
		return nil
	}, options)
	if faults := b.faults(report, func(task.CheckName, task.Finding) bool { return true }); faults != "" {
		return outcome{Remains: "With the values that you changed, the generated tests no longer pass on the code as it was generated:\n" + faults}, err
	}
	return outcome{}, err
}
