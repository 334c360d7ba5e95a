package assistant

import (
	"context"
	"slices"

	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
)

// history is a conversation as its run tells it.
type history struct {
	path  []store.Step
	turns []pastTurn
	// isUnchecked says that files were changed after the last check, and hasFailed that this did not pass.
	isUnchecked, hasFailed bool
}

type pastTurn struct {
	steps.Turn
	// after is the last step before it.
	after store.Step
	edits []rungraph.Edit
}

func (c *Conversation) history(ctx context.Context) (h history, err error) {
	h.path, err = c.config.Graph.Load(ctx, c.run.Record(), 1)
	for i, step := range h.path {
		switch {
		case step.Kind == rungraph.Turn && i > 0:
			h.turns = append(h.turns, pastTurn{Turn: steps.Read[steps.Turn](step), after: h.path[i-1]})
		case step.Kind == rungraph.Check:
			h.isUnchecked, h.hasFailed = false, !steps.Read[checked](step).Passed
		case step.Kind == rungraph.Snapshot && len(h.turns) > 0:
			last := &h.turns[len(h.turns)-1]
			last.edits, h.isUnchecked = append(last.edits, steps.Read[rungraph.Change](step).Edits...), true
		}
	}
	return h, err
}

// editsFrom returns those of the turn with an index, and of all later ones.
func (h history) editsFrom(first int) (edits []rungraph.Edit) {
	for _, turn := range h.turns[first:] {
		edits = append(edits, turn.edits...)
	}
	return edits
}

// Turns returns the requests so far.
func (c *Conversation) Turns(ctx context.Context) ([]Turn, error) {
	past, err := c.history(ctx)
	turns := []Turn{}
	for i, turn := range past.turns {
		files := []string{}
		for _, edit := range turn.edits {
			files = append(files, edit.Path)
		}
		slices.Sort(files)
		turns = append(turns, Turn{Number: i + 1, Prompt: c.config.Battery.Redactor.String(turn.Prompt), Files: slices.Compact(files)})
	}
	return turns, err
}
