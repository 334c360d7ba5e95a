package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// turn is one side's part of a conversation, in the strict form that every API accepts: turns alternate, the user has
// the first and the last, none is empty, and the results of a turn answer the calls before it, in order.
type turn struct {
	role    Role // User or Assistant
	results []Message
	text    string
	calls   []Call
}

// turns puts a conversation in that form, whichever models wrote it and wherever it was cut. In a request with no tools,
// calls and results become text. The same messages give the same turns, so that a provider's cache keeps its hits.
func turns(r Request) []turn {
	all := []turn{{role: User}}
	for _, m := range r.Messages {
		role := User
		if m.Role == Assistant {
			role = Assistant
		}
		if all[len(all)-1].role != role {
			all = append(all, turn{role: role})
		}
		all[len(all)-1].add(m, len(r.Tools) > 0)
	}
	if all[len(all)-1].role == Assistant {
		all = append(all, turn{role: User})
	}
	ids := callIDs{}
	for i := range all {
		t := &all[i]
		if t.role == Assistant {
			if t.text == "" && len(t.calls) == 0 {
				t.text = "(no reply)"
			}
			continue
		}
		var calls []Call
		if i > 0 {
			calls = all[i-1].calls
		}
		t.answer(calls, ids)
		if t.text == "" && len(t.results) == 0 {
			t.text = "Continue."
		}
	}
	return all
}

func (t *turn) add(m Message, hasTools bool) {
	switch {
	case m.Role == Result && hasTools:
		t.results = append(t.results, m)
	case m.Role == Result:
		t.text = paragraphs(t.text, resultText(m))
	default:
		t.text = paragraphs(t.text, m.Text)
	}
	for _, c := range m.Calls {
		if hasTools {
			t.calls = append(t.calls, c)
		} else {
			t.text = paragraphs(t.text, fmt.Sprintf("Called %s with %s", c.Name, c.Arguments))
		}
	}
}

// answer gives each call one result, and mends in both what an API would refuse. Results of no call become text.
func (t *turn) answer(calls []Call, ids callIDs) {
	left := t.results
	t.results = nil
	for i := range calls {
		c := &calls[i]
		result := Message{Role: Result, Text: "This call was not run.", IsError: true}
		if j := slices.IndexFunc(left, func(m Message) bool { return m.CallID == c.ID }); j >= 0 {
			result = left[j]
			left = slices.Delete(left, j, j+1)
		}
		c.ID = ids.claim(c.ID, nil)
		if !isIdentifier(c.Name, 64) {
			c.Name = "unknown"
		}
		if !strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") || !json.Valid([]byte(c.Arguments)) {
			c.Arguments = "{}"
		}
		result.CallID, result.Tool, result.Text = c.ID, c.Name, cmp.Or(paragraphs("", result.Text), "(no output)")
		t.results = append(t.results, result)
	}
	for _, m := range slices.Backward(left) {
		t.text = paragraphs(resultText(m), t.text)
	}
}

func resultText(m Message) string {
	if m.IsError {
		return fmt.Sprintf("Error from %s:\n%s", cmp.Or(m.Tool, "a tool"), m.Text)
	}
	return fmt.Sprintf("Result of %s:\n%s", cmp.Or(m.Tool, "a tool"), m.Text)
}

// paragraphs joins two texts. A blank second one is left out.
func paragraphs(first, second string) string {
	switch {
	case strings.TrimSpace(second) == "":
		return first
	case first == "":
		return second
	}
	return first + "\n\n" + second
}

// callIDs are those in use.
type callIDs map[string]bool

// claim returns id if it is free and every API takes it. Otherwise it derives one from id and the conversation so far.
func (used callIDs) claim(id string, history []Message) string {
	for !isIdentifier(id, 40) || used[id] {
		seed, _ := json.Marshal([]any{id, history}) // strings always marshal
		sum := sha256.Sum256(seed)
		id = fmt.Sprintf("call_%x", sum[:8])
	}
	used[id] = true
	return id
}

func isIdentifier(text string, longest int) bool {
	isOther := func(r rune) bool { return !isLetter(r) && !isDigit(r) && r != '_' && r != '-' }
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, isOther)
}

// schema returns the tool's, or that of an object if it has none.
func (t Tool) schema() json.RawMessage {
	if len(t.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Schema
}
