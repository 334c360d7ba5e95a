package guided

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/syntax"
	"forge/internal/text"
)

const system = "You are a careful programmer, working on a project that Forge checks by running it. Write complete, plain, typed code. " +
	"Do what the goal says for every input, not only for those in the tests."

// maxShownBytes bounds the files that a conversation opens with. The model can read others.
const maxShownBytes = 40_000

func (b *Build) shown(names []string) (files []agent.File) {
	size := 0
	for _, name := range names {
		content := string(text.Decode([]byte(b.read(name))))
		if content != "" && size+len(content) <= maxShownBytes && !manifests.MatchString(name) &&
			!slices.ContainsFunc(files, func(f agent.File) bool { return f.Path == name }) {
			files, size = append(files, agent.File{Path: name, Content: content}), size+len(content)
		}
	}
	return files
}

func (b *Build) brief() string {
	brief := fmt.Sprintf("The goal:\n%s\n\n%s\n", b.Asked, strings.TrimSpace(b.Project.Guide.Notes))
	if len(b.Project.Files) == 0 {
		names := slices.Sorted(maps.Keys(b.base))
		brief += "The project's files: " + agent.Clip(strings.Join(names, " "), 2000) + "\n"
	}
	return brief
}

func (b *Build) example() string {
	return "A test file has this form:" + agent.Fenced("", b.Project.Guide.Example)
}

func (b *Build) testsPrompt() string {
	var out strings.Builder
	out.WriteString(b.brief() + "\n")
	if b.Project.Kind != "library" { // whose tests need no example, and a small model would only copy one
		out.WriteString(b.example() + "\n")
	}
	out.WriteString("Step 1 is the tests: one short file for each clause, with the clause's own examples and its edge cases. " +
		"They must fail against a stub, and are then frozen, so get the expected values right.\n")
	for _, c := range b.clauses {
		fmt.Fprintf(&out, "- %s: %s\n", c.file, c.text)
	}
	if source := b.Project.Guide.Source; source != "" {
		fmt.Fprintf(&out, "Any new function or class that the tests import must exist, so first declare it in %s. Its body can wait for step 2.\n", source)
	}
	return out.String()
}

func (b *Build) nextPrompt(awaited []*clause) string {
	prompt := fmt.Sprintf("Now write %s, with tests for this clause: %s", awaited[0].file, awaited[0].text)
	if len(awaited) > 1 {
		prompt += "\nStill to come: " + text.Some(b.awaitedFiles()[1:]) + "."
	}
	return prompt
}

func (b *Build) codePrompt(remains string) string {
	if len(b.Project.Files) > 0 && !b.isBare() {
		remains += "\n\n" + valuesOnly
	}
	return fmt.Sprintf("%s\nThe check finds these faults:\n%s\n\nStep 2 is the code. The tests are frozen: write the code that meets the goal and passes them.", b.brief(), remains)
}

var (
	hasTests       = regexp.MustCompile(`(?m)^\s*((async )?def test|func Test\w*\(\w+ \*testing\.T|(test|it|describe)\()`)
	hasDefinitions = regexp.MustCompile(`(?m)^((async )?def|class|func|export|(async )?function) `)
)

// place names the file for code that came with no path, where there can be only one.
func (b *Build) place(code string) string {
	source := b.Project.Guide.Source
	switch awaited := b.awaited(); {
	case hasTests.MatchString(code) && !b.isCoding && len(awaited) > 0:
		return awaited[0].file
	case hasTests.MatchString(code) || !hasDefinitions.MatchString(code) || syntax.LanguageOf(source) == "":
		return ""
	case !b.isBare():
		return "" // it has code of its own, which a fragment must not replace
	}
	return source
}
