package model

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func TestAnthropicCachesThePromptAndPricesTheCache(t *testing.T) {
	r := startWith(t, anthropicDialect, func(c *Config, _ *http.ServeMux) { c.Model = "claude-sonnet-4-5-20250929" }, streamOf(
		`{"type":"message_start","message":{"usage":{"input_tokens":100,"cache_read_input_tokens":2000,"cache_creation_input_tokens":1000,"output_tokens":1}}}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":null,"output_tokens":10}}`,
		`{"type":"message_stop"}`))
	request := askWithTools("One.")
	request.Messages = append(request.Messages,
		Message{Role: Assistant, Text: "a"}, Message{Role: User, Text: "Two."}, Message{Role: Assistant, Text: "b"}, Message{Role: User, Text: "Three."})
	_, usage, err := r.complete(request)
	require.NoError(t, err)
	assert.Equal(t, Usage{Input: 3100, CachedInput: 2000, Output: 10, Dollars: (100*3 + 2000*0.3 + 1000*3.75 + 10*15) / 1e6}, usage)
	marked := r.sent()[0].Get(`[system.#(cache_control)#.text,tools.#(cache_control)#.name,messages.#.content.#(cache_control).text]`)
	assert.JSONEq(t, `[["Be brief."],["check"],["Two.","Three."]]`, marked.Raw)
}

func TestAnthropicGetsItsThinkingBackUnlessTheConversationChanged(t *testing.T) {
	calls := canned{text: "On it.", calls: []Call{{Name: "read"}, {Name: "check"}}}
	r := start(t, anthropicDialect, calls,
		refuse(http.StatusBadRequest, `{"error":{"message":"Invalid signature in thinking block. The block is bound to a different conversation."}}`), calls)
	request := askWithTools("Go.")
	reply, _, err := r.complete(request)
	require.NoError(t, err)
	request.Messages = append(request.Messages, reply.Message)
	_, _, err = r.complete(request)
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"thinking","thinking":"Hmm.","signature":"c2ln"}`, r.sent()[1].Get("messages.1.content.0").Raw)
	assert.Equal(t, `["thinking","text","tool_use","tool_use"]`, r.sent()[1].Get("messages.1.content.#.type").Raw)
	assert.Equal(t, `["text","tool_use","tool_use"]`, r.sent()[2].Get("messages.1.content.#.type").Raw)
}

func TestGeminiGetsItsSignaturesBack(t *testing.T) {
	calls := canned{calls: []Call{{Name: "read", Signature: "c2lnbmVk"}, {Name: "check"}}}
	r := start(t, geminiDialect, calls, refuse(http.StatusBadRequest, `{"error":{"code":400,"message":"Corrupted thought signature."}}`), calls)
	request := askWithTools("Go.")
	reply, _, err := r.complete(request)
	require.NoError(t, err)
	request.Messages = append(request.Messages, reply.Message)
	_, _, err = r.complete(request)
	require.NoError(t, err)
	const signatures = "contents.1.parts.#.thoughtSignature"
	assert.Equal(t, `["c2lnbmVk"]`, r.sent()[1].Get(signatures).Raw)
	assert.Equal(t, `["skip_thought_signature_validator"]`, r.sent()[2].Get(signatures).Raw, "one that another model signed is replaced")
}

func TestGeminiRetriesAMalformedCallAndReportsABlockedPrompt(t *testing.T) {
	r := start(t, geminiDialect,
		streamOf(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}],"usageMetadata":{"promptTokenCount":70,"thoughtsTokenCount":9}}`),
		streamOf(`{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"},"usageMetadata":{"promptTokenCount":70}}`))
	reply, usage, err := r.complete(ask("Go."))
	require.NoError(t, err)
	assert.Equal(t, Refused, reply.Stop)
	assert.Equal(t, Usage{Input: 140, Output: 9, Unpriced: 149}, usage)
}

// userCredentials saves a file as gcloud does, with a token endpoint of its own that knows the refresh token "granted".
func userCredentials(t *testing.T, refreshToken string) string {
	issued := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.FormValue("refresh_token") != "granted" {
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		issued++
		assert.Equal(t, 1, issued, "a token is kept until it expires")
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, key)
	}))
	t.Cleanup(server.Close)
	return saved(t, "credentials.json", "\uFEFF"+marshal(object{
		"type": "authorized_user", "client_id": "id", "client_secret": "secret", "refresh_token": refreshToken, "token_uri": server.URL,
		"quota_project_id": "payer",
	}))
}

func TestVertexNamesThePayerAndReportsRefusedCredentials(t *testing.T) {
	r := start(t, vertexDialect, canned{raw: func(w http.ResponseWriter, r *http.Request) {
		writeGemini(w, r, canned{text: r.Header.Get("X-Goog-User-Project")})
	}})
	reply, _, err := r.complete(ask("Who pays?"))
	require.NoError(t, err)
	assert.Equal(t, "payer", reply.Text)

	r = startWith(t, vertexDialect, func(c *Config, _ *http.ServeMux) { c.VertexCredentials = userCredentials(t, "revoked") })
	_, _, err = r.complete(ask("Hi."))
	assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
	require.ErrorContains(t, err, "invalid_grant; check GOOGLE_APPLICATION_CREDENTIALS")
	assert.Empty(t, r.waits)
}

func TestAnOutageOfTheGatewayIsA200(t *testing.T) {
	r := start(t, inferenceDialect,
		refuse(http.StatusOK, `{"content":""}`),
		refuse(http.StatusOK, `{"content":"","degraded":true,"error":"all providers are cooling down"}`))
	_, usage, err := r.complete(ask("Hi."))
	assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
	require.ErrorContains(t, err, "after 5 tries, the gateway has no model to answer with: all providers are cooling down")
	assert.Zero(t, usage)
	assert.Equal(t, "Be brief.\n\nHi.", r.sent()[0].Get("prompt").Str)
}

func TestAnOlderGatewayShowsACutReplyOnlyByItsCount(t *testing.T) {
	r := start(t, inferenceDialect, refuse(http.StatusOK, `{"content":"def ma","token_usage":{"completion_tokens":1000}}`))
	reply, _, err := r.complete(ask("Write."))
	require.NoError(t, err)
	assert.Equal(t, Length, reply.Stop)
}
