package agent

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/model"
	"forge/internal/steps"
)

func TestEveryRequestFitsTheWindowAndKeepsCallsWithTheirResults(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		traits := model.Traits{Window: rapid.IntRange(4096, 16_000).Draw(rt, "window"), MaxOutput: 4096, HasTools: rapid.Bool().Draw(rt, "tools")}
		some := func() string { return strings.Repeat("wörd ", rapid.IntRange(1, 6000).Draw(rt, "words")) }
		c := &conversation{Prompt: steps.Prompt{Text: "THE GOAL", Files: []File{{Path: "a.py", Content: some()}, {Path: "b.py", Content: some()}}, Tools: []model.Tool{writeTool.Tool, readTool.Tool}}}
		for i := range rapid.IntRange(0, 8).Draw(rt, "turns") {
			id := fmt.Sprint("call", i)
			c.add(model.Message{Role: model.Assistant, Calls: []model.Call{{ID: id, Name: "write", Arguments: mustJSON(t, scripted{"path": id, "content": some()})}}})
			c.add(model.Message{Role: model.Result, CallID: id, Tool: "write", Text: some() + id})

			request := c.request(traits, 1)
			require.LessOrEqual(rt, model.Estimate(request)+request.MaxTokens, traits.Window)
			require.Contains(rt, request.Messages[0].Text, "THE GOAL")
			require.True(rt, strings.HasSuffix(request.Messages[len(request.Messages)-1].Text, id))
			for at, message := range request.Messages {
				if message.Role == model.Result {
					require.Equal(rt, message.CallID, request.Messages[at-1].Calls[0].ID)
				}
				require.True(rt, traits.HasTools || message.Calls == nil && message.Role == []model.Role{model.User, model.Assistant}[at%2])
			}
			if c.dropped > 0 {
				require.Contains(rt, request.Messages[0].Text, "write call0")
			}
		}
	})
}

func TestAnotherModelsCallsAreShownAsText(t *testing.T) {
	shown := asText([]model.Message{
		{Role: model.Assistant, Calls: []model.Call{
			{ID: "1", Name: "write", Arguments: `{"path":"README.md","content":"` + "```sh\\nrun\\n```" + `\n"}`}, {ID: "2", Name: "list", Arguments: "{}"},
		}},
	})
	calls, _ := (&Job{Tools: FileTools()}).written(model.Reply{Message: shown[0]})
	require.Len(t, calls, 2)
	assert.JSONEq(t, `{"path":"README.md","content":"`+"```sh\\nrun\\n```"+`\n"}`, calls[0].Arguments)
	assert.Equal(t, "list", calls[1].Name)
}

func TestTheLatestRequestStaysInAFullWindow(t *testing.T) {
	c := &conversation{asked: "Now the second thing.", askedIn: 1}
	c.Text = "The first thing."
	c.add(model.Message{Role: model.Assistant, Text: "Done."})
	c.add(model.Message{Role: model.User, Text: c.asked})
	for range 20 {
		c.add(model.Message{Role: model.Assistant, Text: strings.Repeat("word ", 400)})
		c.add(model.Message{Role: model.User, Text: "Go on."})
	}
	request := c.request(model.Traits{Window: 4096, MaxOutput: 512}, 1)
	assert.Contains(t, request.Messages[0].Text, "The one that you are working on is:\n\nNow the second thing.")
}
