package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

// label is a goal, and what must come of it. evals/README.md has the format.
type label struct {
	Goal, Kind, Stack, Must       string
	Requirements, Mentions, Unmet []string
	Expect                        task.State
	Entities                      map[string][]string
	Login                         *bool
}

// blueprint is the part of artifacts/blueprint.json that labels speak of.
type blueprint struct {
	Entities []entity
	Login    *struct{}
}

type entity struct {
	Name   string
	Fields []field
}

type field struct{ Name string }

func readLabels(file string) (labels []label, _ error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(text.Decode(data)), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var l label
		if err := json.Unmarshal([]byte(line), &l); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		if l.Expect = task.State(strings.ToUpper(string(l.Expect))); l.Goal == "" || l.Expect != task.Completed && l.Expect != task.Failed {
			return nil, fmt.Errorf(`%s:%d: it needs a "goal", and an "expect" of COMPLETED or FAILED`, file, i+1)
		}
		labels = append(labels, l)
	}
	if len(labels) == 0 {
		return nil, fmt.Errorf("%s has no goals", file)
	}
	return labels, nil
}

// misses returns each way in which the outcome is not as labelled.
func (l label) misses(got outcome) []string {
	var unmet []string
	for _, entry := range got.Ledger {
		if entry.Status == task.EntryUnmet {
			unmet = append(unmet, entry.Text)
		}
	}
	switch {
	case got.Error != nil && *got.Error != task.NeedsModel:
		return []string{string(*got.Error) + ": " + *got.ErrorMessage}
	case got.State != l.Expect:
		return []string{fmt.Sprintf("expected %s; unmet: %q", l.Expect, unmet)}
	case l.Expect == task.Failed:
		return l.missesOfRefusal(got, strings.ToLower(strings.Join(unmet, "\n")))
	}
	return l.missesOfProject(got)
}

// mustBeUnmet finds the first word of what a note such as "the charge is unmet" names.
var mustBeUnmet = regexp.MustCompile(`(?:^|; )(?:the )?(\w+)[^;]* is unmet`)

func (l label) missesOfRefusal(got outcome, unmet string) (misses []string) {
	words := slices.Clone(l.Unmet)
	if match := mustBeUnmet.FindStringSubmatch(l.Must); match != nil {
		words = append(words, match[1])
	}
	for _, word := range words {
		if !strings.Contains(unmet, strings.ToLower(word)) {
			misses = append(misses, fmt.Sprintf("%q is not among the unmet clauses", word))
		}
	}
	if strings.Contains(l.Must, "no files") && got.text != "" {
		misses = append(misses, "files were written")
	}
	return misses
}

func (l label) missesOfProject(got outcome) (misses []string) {
	miss := func(isMissed bool, format string, args ...any) {
		if isMissed {
			misses = append(misses, fmt.Sprintf(format, args...))
		}
	}
	miss(!strings.EqualFold(cmp.Or(l.Kind, got.Kind), got.Kind), "the kind should be %s", l.Kind)
	miss(!strings.EqualFold(cmp.Or(l.Stack, got.Stack), got.Stack), "the stack should be %s", l.Stack)
	hasLogin := got.blueprint.Login != nil
	miss(l.Login != nil && *l.Login != hasLogin, "login should be %v", !hasLogin)
	for _, name := range slices.Sorted(maps.Keys(l.Entities)) {
		at := slices.IndexFunc(got.blueprint.Entities, func(e entity) bool { return e.Name == name })
		if miss(at < 0, "there is no entity %s, only %v", name, got.blueprint.Entities); at < 0 {
			continue
		}
		fields := got.blueprint.Entities[at].Fields
		for _, wanted := range l.Entities[name] {
			miss(!slices.Contains(fields, field{wanted}), "%s has no field %s, only %v", name, wanted, fields)
		}
	}
	shown := strings.ToLower(html.UnescapeString(got.text))
	for _, mention := range l.Mentions {
		miss(!strings.Contains(shown, strings.ToLower(mention)), "no file mentions %q", mention)
	}
	return misses
}
