package modern

import (
	"go/version"
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// rules returns those of a language's tool that the topics need.
func (r *run) rules(language syntax.Language) (rules []string) {
	for _, t := range r.topics {
		if t.language == language {
			rules = append(rules, t.rules...)
		}
	}
	return rules
}

// formOf returns a tool's suggestion as a form.
func formOf(file *syntax.File, s toolchain.Suggestion) form {
	f := form{at: s.Start, what: s.Message}
	for _, t := range allTopics {
		if t.language == file.Language {
			if f.topic = t.name; slices.Contains(t.rules, s.Rule) {
				break
			}
		}
	}
	for _, edit := range s.Edits {
		if edit.End > len(file.Source) || s.IsUnsafe {
			f.why = "the tool's fix may change what the code does"
		} else if edit.Text != file.Source[edit.Start:edit.End] { // Ruff marks an import that it needs with an edit that changes nothing
			f.edits = append(f.edits, rewrite.Edit(edit))
		}
	}
	return f
}

// leaveTooNew reports the old forms that the caller named, in a file whose version of the language lacks the new ones.
func (r *run) leaveTooNew(name, supported string) error {
	file, err := r.project.Parse(name)
	if err != nil || !r.areNamed || supported == "" {
		return err
	}
	for _, t := range r.topics {
		if t.language != file.Language || t.since == "" || !isOlder(supported, t.since) {
			continue
		}
		for _, at := range regexp.MustCompile(t.sign).FindAllStringIndex(file.Source, -1) {
			r.result.Leave(name, text.LineAt(file.Source, at[0]), "%s came with %s %s, and the project supports %s", t.name, t.language, t.since, supported)
		}
	}
	return nil
}

// isOlder compares two versions of a language. Python's are ordered as Go's are.
func isOlder(a, b string) bool { return version.Compare("go"+a, "go"+b) < 0 }
