package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"forge/internal/text"
)

// ask masks only Forge's own secrets, which no model has seen. The person must see all else that they approve.
func (c *Conversation) ask(ctx context.Context, question Question) Answer {
	mask := c.config.Battery.Redactor.Known
	question.Detail, question.Diff = mask(question.Detail), mask(question.Diff)
	return c.config.Person.Ask(ctx, question)
}

// permit returns nil if the person approves, or has before. Its error is for the model.
func (w *worker) permit(ctx context.Context, question Question) error {
	_, err := w.permitAsking(ctx, question)
	return err
}

func (w *worker) permitAsking(ctx context.Context, question Question) (wasAsked bool, _ error) {
	w.asking.Lock()
	defer w.asking.Unlock()
	scope := question.Kind + question.Tool
	if w.config.Yes || w.allowed[scope] || ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	question.Agent = w.name
	answer := w.ask(ctx, question)
	if w.allowed[scope] = answer.Choice == Always; answer.isYes() || ctx.Err() != nil {
		return true, context.Cause(ctx)
	}
	what := strings.TrimSpace(fmt.Sprintf("%s %.200s", cmp.Or(question.Tool, AboutWrite), cmp.Or(text.Some(question.Files), question.Detail)))
	if answer.Choice == Nobody {
		flag := map[bool]string{true: "--accept-edits", false: "--yes"}[question.Kind == AboutWrite]
		w.refused = append(w.refused, what+": nobody could be asked; "+flag+" allows it")
		return true, errors.New("that needs approval, and nobody is there to give it; do not try again, and say what you would have done")
	}
	w.refused = append(w.refused, what)
	return true, errors.New(strings.TrimSuffix("the person refused that: "+answer.Reason, ": "))
}

func (w *worker) permitCall(ctx context.Context, tool, arguments string) error {
	return w.permit(ctx, Question{Kind: AboutCommand, Tool: tool, Text: "Call " + tool + "?", Detail: strings.TrimSpace(arguments), Always: "every call of " + tool})
}
