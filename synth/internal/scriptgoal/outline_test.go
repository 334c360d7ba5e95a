package scriptgoal_test

import (
	"fmt"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// describe writes a script as a pipeline, and then each unmet clause after "! ".
func describe(r blueprint.Reading) string {
	switch {
	case len(r.Claims) == 0:
		return "not a script"
	case r.Blueprint == nil:
		return "nothing"
	}
	source, sink, when := r.Blueprint.Script.Source, r.Blueprint.Script.Sink, render.When
	parts := []string{words(string(source.Medium), strings.Join(source.Paths, " "), when(source.Merges, "merged"), when(source.Apart, "apart"), when(source.Recursive, "deep"))}
	for _, s := range r.Blueprint.Script.Steps {
		parts = append(parts, outline(s))
	}
	var last strings.Builder
	last.WriteString(words(string(sink.Medium), sink.Path, when(sink.Folders != "", "by "+sink.Folders), when(sink.Flat, "flat"),
		when(sink.Stamp != "", "with the "+sink.Stamp), when(sink.Counts, "counted"), when(sink.Shows, "shown")))
	for _, edit := range sink.Edits {
		last.WriteString(" " + edit.Kind + when(edit.Text.Text+edit.With.Text != "", "("+terms(edit.Text, edit.With)+")"))
	}
	var text strings.Builder
	text.WriteString(strings.Join(append(parts, last.String()), " | "))
	for _, claim := range r.Claims {
		text.WriteString(when(claim.Unmet != "", "\n! "+claim.Text))
	}
	return text.String()
}

func outline(s blueprint.ScriptStep) string {
	parts := []string{string(s.Kind)}
	for i, column := range s.Columns {
		parts = append(parts, render.When(s.Descending != nil && s.Descending[i], "-")+terms(column))
	}
	for i, all := range s.Where {
		parts = append(parts, render.When(i > 0, "or"))
		for _, c := range all {
			parts = append(parts, "["+words(terms(c.Column), render.When(c.Not, "not"), c.Op, terms(c.Values...), c.Against, c.Unit)+"]")
		}
	}
	for _, figure := range s.Figures {
		parts = append(parts, fmt.Sprintf("%s(%s)", figure.Func, terms(figure.Column)))
	}
	return words(append(parts, render.When(s.Names != nil, "to "+strings.Join(s.Names, ",")), terms(s.Value), render.When(s.IgnoresCase, "any case"))...)
}

func terms(list ...blueprint.Term) string {
	var texts []string
	for _, t := range list {
		if t.Option != "" {
			t.Text = "--" + t.Option + render.When(t.IsDefault, "="+t.Text)
		} else if strings.Contains(t.Text, " ") {
			t.Text = "'" + t.Text + "'"
		}
		texts = append(texts, t.Text)
	}
	return strings.Join(render.Present(texts...), ",")
}

func words(parts ...string) string { return strings.Join(render.Present(parts...), " ") }
