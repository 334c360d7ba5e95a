package agent

import (
	"context"
	"encoding/json"

	"forge/internal/agent/internal/reply"
	"forge/internal/steps"
)

// Ask has the model answer with JSON of a schema, and tells it what accept found wrong, up to twice.
func (a *Agent) Ask(ctx context.Context, prompt string, schema json.RawMessage, accept func(json.RawMessage) error) error {
	talk, err := a.open(ctx, steps.Prompt{Name: "outline", System: "You plan software projects. Answer with one JSON object, and nothing else.", Text: prompt, Schema: schema})
	if err != nil {
		return err
	}
	return a.bounded(ctx, func(ctx context.Context) error {
		for attempt := 1; ; attempt++ {
			answer, err := a.hear(ctx, talk, a.first())
			if err != nil {
				return err
			}
			document, fault := reply.JSON(answer.Text)
			if fault == nil {
				fault = accept(document)
			}
			if fault == nil {
				return nil
			} else if attempt == maxRepeats {
				return &GaveUp{Why: "after three answers that were not valid: " + fault.Error()}
			}
			if err := a.say(ctx, talk, "That is not valid: "+fault.Error()+"\nAnswer again, with the whole object."); err != nil {
				return err
			}
		}
	})
}

// JSON returns the object in a reply's text, whatever a model has put around it.
func JSON(text string) (json.RawMessage, error) { return reply.JSON(reply.Answer(text)) }
