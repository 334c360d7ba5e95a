package recorder_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/model"
	"forge/internal/recorder"
	"forge/internal/testkit"
)

// lookUp is the first reply of each API in testdata.
var lookUp = model.Message{Role: model.Assistant, Text: "Let me look.", Calls: []model.Call{
	{ID: "call_1", Name: "weather", Arguments: `{"city":"Zürich","days":1}`},
	{ID: "call_2", Name: "weather", Arguments: `{"city":"Oslo"}`},
}}

func TestVendorsPythonClients(t *testing.T) {
	t.Parallel()
	files := replies(t)
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		turn, form := "-calls", ".json"
		if strings.Contains(string(body), "Sun in Oslo") {
			turn = "-answer"
		}
		if gjson.GetBytes(body, "stream").Bool() {
			form = ".sse"
		}
		replying(files[path.Base(r.URL.Path)+turn+form])(w, r)
	})
	script := exec.CommandContext(t.Context(), testkit.ClientsPython(t), "-W", "ignore", "testdata/clients.py")
	script.Env = []string{
		"OPENAI_BASE_URL=" + b.url + "/v1", "OPENAI_API_KEY=" + openAIKey, "ANTHROPIC_BASE_URL=" + b.url, "ANTHROPIC_API_KEY=" + anthropicKey,
	}
	output, err := script.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, strings.Repeat("Sun in both.\n", 8), string(output))
	require.Empty(t, b.warnings)
	require.Len(t, b.kept, 16)

	for _, mode := range []string{"-whole", "-stream"} {
		for _, api := range []string{"chat", "responses", "responses-chained", "messages"} {
			want := recorder.Exchange{
				Model: model.Ref{Provider: "openai", Model: api + mode}, System: "Be brief.", Secrets: []string{openAIKey},
				Tools: []model.Tool{{
					Name: "weather", Description: "Tells the weather.", Schema: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}}}`),
				}},
				Messages: []model.Message{{Role: model.User, Text: "Weather in Zürich and Oslo?"}},
				Reply:    model.Reply{Message: lookUp, Stop: model.Finished},
				Usage:    model.Usage{Input: 30, CachedInput: 20, Output: 7},
			}
			if api == "messages" {
				want.Model.Provider, want.Secrets = "anthropic", []string{anthropicKey}
			}
			assert.Equal(t, want, <-b.kept)
			want.Messages = append(want.Messages, lookUp,
				model.Message{Role: model.Result, Text: "Sun in Zürich", CallID: "call_1", Tool: "weather"},
				model.Message{Role: model.Result, Text: "Sun in Oslo", CallID: "call_2", Tool: "weather"})
			want.Reply.Message = model.Message{Role: model.Assistant, Text: "Sun in both."}
			assert.Equal(t, want, <-b.kept)
		}
	}
}
