package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"forge/internal/model"
	"forge/internal/steps"
)

// File is one that the model is shown at the start.
type File = steps.File

// conversation is the same for every model. What one of them is sent is made from it for each call.
type conversation struct {
	steps.Prompt
	// turns each hold a reply, and what answered it.
	turns [][]model.Message
	// dropped counts the turns that have left the window. They stay out, so that a provider's cache of the rest holds.
	dropped int
	// asked is a person's latest request, if that is not the opening one, and askedIn counts the turns up to it. It stays in view.
	asked   string
	askedIn int
}

func resumed(talk steps.Talk) *conversation {
	c := &conversation{Prompt: talk.Opening}
	for _, message := range talk.Messages {
		c.add(message)
	}
	return c
}

func (c *conversation) add(message model.Message) {
	if message.Role == model.Assistant || len(c.turns) == 0 {
		c.turns = append(c.turns, nil)
	}
	c.turns[len(c.turns)-1] = append(c.turns[len(c.turns)-1], message)
}

// request fits the conversation into a share of a model's window. The oldest turns give way first, to a list of their
// calls, then the files that were shown, and then the middle of the longest messages.
func (c *conversation) request(traits model.Traits, share float64) model.Request {
	maxTokens := min(traits.MaxOutput, traits.Window/4, 32_000)
	room := int(share * float64(traits.Window-maxTokens))
	files := len(c.Files)
	build := func() model.Request { return c.build(traits.HasTools, files, maxTokens) }
	for files > 0 && model.Estimate(model.Request{System: build().System, Messages: []model.Message{{Text: c.first(files)}}}) > room*2/3 {
		files--
	}
	if model.Estimate(build()) > room {
		for c.dropped < len(c.turns)-1 && model.Estimate(build()) > room*3/4 {
			c.dropped++
		}
	}
	for files > 0 && model.Estimate(build()) > room {
		files--
	}
	request := build()
	for limit := 64_000; limit >= 250 && model.Estimate(request) > room; limit /= 2 {
		for i := 1; i < len(request.Messages); i++ {
			request.Messages[i] = shortened(request.Messages[i], limit)
		}
	}
	return request
}

func (c *conversation) build(hasTools bool, files, maxTokens int) model.Request {
	request := model.Request{System: c.System, Schema: c.Schema, MaxTokens: maxTokens}
	request.Messages = slices.Concat([]model.Message{{Role: model.User, Text: c.first(files) + c.summary()}}, slices.Concat(c.turns[c.dropped:]...))
	switch {
	case len(c.Tools) == 0:
	case hasTools:
		request.Tools = c.Tools
	default:
		request.System += "\n\n" + textProtocol(c.Tools)
		request.Messages = asText(request.Messages)
	}
	request.Messages = joined(request.Messages)
	return request
}

// first puts the files ahead of the request, which a small model heeds best when it comes last.
func (c *conversation) first(files int) string { return shown(c.Files[:files]) + c.Text }

func shown(files []File) string {
	var out strings.Builder
	for _, file := range files {
		out.WriteString(Fenced(file.Path, file.Content) + "\n")
	}
	return out.String()
}

// summary stands for the dropped turns. It keeps the last thing that they said to the model, which the rest answers.
func (c *conversation) summary() string {
	if c.dropped == 0 {
		return ""
	}
	var done []string
	gone := slices.Concat(c.turns[:c.dropped]...)
	for _, message := range gone {
		for _, call := range message.Calls {
			if line := steps.CallSummary(call); !slices.Contains(done, line) {
				done = append(done, line)
			}
		}
	}
	summary := fmt.Sprintf("\n\nYour first %d replies are left out, and the files may have changed since the start.", c.dropped)
	if len(done) > 0 {
		summary += " Among their calls: " + strings.Join(done[max(0, len(done)-30):], "; ") + "."
	}
	if c.askedIn > 0 && c.askedIn <= c.dropped {
		summary += "\n\nThat request is over. The one that you are working on is:\n\n" + c.asked
	}
	if last := gone[len(gone)-1]; last.Role == model.User && c.askedIn != c.dropped {
		summary += "\n\n" + Clip(last.Text, 1200)
	}
	return summary
}

// joined merges neighbouring messages of the user, since some chat templates want the roles to alternate.
func joined(messages []model.Message) (merged []model.Message) {
	for _, message := range messages {
		if last := len(merged) - 1; last >= 0 && message.Role == model.User && merged[last].Role == model.User {
			merged[last].Text += "\n\n" + message.Text
		} else {
			merged = append(merged, message)
		}
	}
	return merged
}

func shortened(message model.Message, limit int) model.Message {
	message.Text, message.Calls = Clip(message.Text, limit), slices.Clone(message.Calls)
	for i, call := range message.Calls {
		if len(call.Arguments) > limit {
			short, _ := json.Marshal(map[string]string{"left_out": steps.CallSummary(call)}) // strings always marshal
			message.Calls[i].Arguments = string(short)
		}
	}
	return message
}

// Clip leaves out the middle of a text that has more than limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes are not shown]\n%s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}
