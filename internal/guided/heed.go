package guided

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"forge/internal/guard"
	"forge/internal/syntax"
)

// A test that fails against the stub may still be about something else. These are the signs of that which can be seen.

var (
	// spelt finds an exception, and a quoted or numeric example.
	spelt = regexp.MustCompile(`\b([A-Z]\w+(?:Error|Exception))\b|"([^"\\\n]{1,60})"|(?:^|[\s(])'([^'\\\n]{1,60})'|` +
		`(?:gives|prints|becomes|->|=>|→) (\d[\d.]*\d|\d)\b`)
	// slot is a part of an example that stands for a value, as in "Hello, <name>!".
	slot      = regexp.MustCompile(`<[^>]*>|\{[^}]*\}|\.\.\.|…|%[sd]|\b[A-Z]\b|\b(?:NAME|YYYY\S*|HH\S*)`)
	signature = regexp.MustCompile(`\b([A-Za-z_]\w+)\(`)
	framing   = regexp.MustCompile(`^(import |from |package |(async )?def |func Test|(test|it|describe)\(.*\{$|\W*$)`)
)

// code returns a file without its comments.
func (b *Build) code(name string) string { return guard.Code(name, b.read(name)) }

// unheeded says how a clause's tests fail to be about it, if they do.
func (b *Build) unheeded(c *clause, others []*clause) string {
	var wanted, missing []string
	for _, match := range spelt.FindAllStringSubmatch(c.text, -1) {
		wanted = append(wanted, slot.Split(strings.Join(match[1:], ""), -1)...)
	}
	for _, match := range signature.FindAllStringSubmatch(c.text, -1) {
		if b.Project.Kind == "library" || b.Project.Kind == "page" || b.isExisting() { // elsewhere it may be an entity with its fields
			wanted = append(wanted, match[1])
		}
	}
	code := b.code(c.file)
	body := strings.ToLower(strings.Join(statements(code), "\n"))
	for _, word := range wanted {
		isDecorator := strings.Contains(code, "@"+word)
		if word = strings.TrimSpace(word); !strings.Contains(body, strings.ToLower(word)) && !isDecorator && !slices.Contains(missing, word) {
			missing = append(missing, word)
		}
	}
	if len(missing) > 0 {
		return "its tests leave out what the clause spells out: " + strings.Join(missing, ", ") + ". Test the clause as it is written: " + c.text
	}
	own := statements(code)
	for _, other := range others {
		own = without(own, statements(b.code(other.file)))
	}
	if len(own) == 0 {
		return "it only repeats the tests of other clauses. Assert what this one adds: " + c.text
	}
	return ""
}

// statements returns the lines of tests, without those that only import or name them.
func statements(code string) (lines []string) {
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if isOneLiner := strings.HasPrefix(line, "func Test") && strings.HasSuffix(line, "}"); isOneLiner || !framing.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// newlyDefined returns those that the model has added to the source.
func (b *Build) newlyDefined(ctx context.Context) (names []string, _ error) {
	for _, name := range b.changed() {
		before, err := b.Agent.Run.Contents(ctx, b.base[name])
		if err != nil {
			return nil, err
		} else if !syntax.IsTest(name) {
			names = append(names, without(guard.Definitions(name, b.read(name)), guard.Definitions(name, string(before)))...)
		}
	}
	return names, nil
}

func without(all, some []string) []string {
	return slices.DeleteFunc(all, func(one string) bool { return slices.Contains(some, one) })
}
