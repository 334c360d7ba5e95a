package assistant

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
	"forge/internal/store"
	"forge/internal/task"
)

func child(name, prompt string) object {
	return call(childName, object{"name": name, "prompt": prompt})
}

// meeting lets no child read until all of them are about to.
type meeting struct {
	*desk
	all sync.WaitGroup
}

func (m *meeting) Tell(event Event) {
	if m.desk.Tell(event); event.Type == Called && event.Tool == "read" {
		m.all.Done()
		m.all.Wait()
	}
}

func TestChildrenWorkSideBySideWithinTheirRoles(t *testing.T) {
	reading := func() object { return calling(call("read", object{"path": "a.go"})) }
	d := newDesk(t, map[string]string{".forge/agents/Critic.MD": "\ufeff\r\n---\r\nDescription: Judges.\r\ntools: Read, search\r\ncolor: red\r\n---\r\nBe harsh.\r\n"}, slices.Concat(
		when("main task", calling(child("explore", "look"), child("general", "make"), child("CRITIC", "judge"), child("nobody", "x")), "Done."),
		when("look", reading(), writing("explorer.txt", "x"), "Looked."),
		when("make", reading(), writing("made.txt", "x"), "Made."),
		when("judge", reading(), calling(call("list", nil)), "Judged."))...)
	m := &meeting{desk: d}
	m.all.Add(3)
	d.Person = m
	d.will(Once)
	outcome := d.say("Main task.")
	assert.Equal(t, Passed, outcome.Status)
	assert.Equal(t, []string{"made.txt"}, outcome.Files)
	assert.Regexp(t, `^general-\d$`, d.asked[0].Agent)
	assert.Subset(t, d.texts(Returned), []string{"Looked.", "Made.", "Judged.", "give a prompt, and one of these names: explore, general, plan, critic"})
	assert.NotContains(t, d.texts(Called), "list")
	assert.Equal(t, 11, outcome.Usage.Calls)

	runs, err := d.Graph.Store.Runs(t.Context(), store.Run{Source: outcome.Run, Purpose: forChild}, 10, 0)
	require.NoError(t, err)
	assert.Len(t, runs, 3)
	_, err = d.talk.Revert(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, "(none)", d.file("made.txt"))
}

func TestAChildCanDoNoMoreThanItsParent(t *testing.T) {
	d := newDesk(t, nil, slices.Concat(
		when("main task", calling(child("explore", "first")), "Done."),
		when("first", calling(child("general", "second")), "One."),
		when("second", writing("b.txt", "x"), calling(child("general", "third")), "Two."))...)
	d.Yes = true
	outcome := d.say("Main task.")
	assert.Equal(t, []string{"Two.", "One."}, d.texts(Returned), "the second has no write, and is too deep for a child")
	assert.Empty(t, outcome.Files)
}

func TestChildrenAreCountedAndShareTheBudget(t *testing.T) {
	d := newDesk(t, nil)
	costly := func(reply object) object {
		reply["usage"] = object{"output_tokens": 250}
		return reply
	}
	var looks []any
	for i := range 20 {
		looks = append(looks, costly(calling(call("search", object{"pattern": strings.Repeat("x", i+1)}))))
	}
	d.script(model.Config{Prices: "mock/scripted=0/1000"}, slices.Concat(
		when("main task", costly(calling(child("explore", "look"), child("explore", "look"), child("explore", "look"), child("explore", "look"))), "Done."),
		when("look", looks...))...)
	d.Budget, d.MaxChildren = 3.1, 3
	outcome := d.say("Main task.")
	assert.Contains(t, d.texts(Returned), "one request may start 3 agents (max_children), and has; do this yourself")
	assert.Equal(t, task.BudgetExceeded, outcome.Error)
	assert.InDelta(t, 3.0, outcome.Usage.Dollars, 1e-9)
}
