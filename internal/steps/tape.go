package steps

import (
	"forge/internal/rungraph"
	"forge/internal/store"
)

// Place is where a reply stands in a piece of work. Both numbers count from 0.
type Place struct {
	// Conversation is the name of one, and Nth counts those of that name before it.
	Conversation string
	Nth, Turn    int
}

// Tape is recorded replies, each of which answers in its own place, however the work has gone until then.
type Tape map[Place]store.Step

// TapeOf takes the replies of one piece of work.
func TapeOf(part []store.Step) Tape {
	tape, had := Tape{}, map[string]int{}
	var next Place
	for _, step := range part {
		if step.Kind == rungraph.Reply {
			tape[next] = step
			next.Turn++
		} else if name := opened(step); name != "" {
			next = Place{Conversation: name, Nth: had[name]}
			had[name]++
		}
	}
	return tape
}

// Opens reports whether a step is the first of a conversation.
func Opens(step store.Step) bool { return opened(step) != "" }

// opened returns the name of the conversation that a step opens, if it does.
func opened(step store.Step) string {
	if step.Kind != rungraph.Prompt {
		return ""
	}
	return Read[struct{ Name string }](step).Name
}
