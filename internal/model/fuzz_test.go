package model

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/task"
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// FuzzResponse gives a provider any body, with no network. A reply that it accepts must be fit to send back.
func FuzzResponse(f *testing.F) {
	vendors := []dialect{openAIDialect, anthropicDialect, geminiDialect}
	for i, d := range vendors {
		for _, c := range []canned{{text: "Grüße", stop: Length}, {text: "On it.", calls: []Call{{ID: "a", Name: "read", Arguments: `{"path":"é.py"}`}, {Name: "check"}}}} {
			recorder := httptest.NewRecorder()
			d.write(recorder, nil, c)
			f.Add(uint8(i), true, recorder.Body.String())
		}
		f.Add(uint8(i), true, "data: "+d.errorEvent+"\n\n")
	}
	f.Add(uint8(0), false, `{"choices":[{"message":{"content":"Hi","tool_calls":[{"id":"a","function":{"name":"read","arguments":{}}}]}}]}`)
	f.Add(uint8(2), false, `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"thoughtSignature":"`+"\xf1"+`","functionCall":{"name":"`+"\xf1"+`"}}]}}]}`)
	f.Fuzz(func(t *testing.T, vendor uint8, isStream bool, body string) {
		d := vendors[int(vendor)%len(vendors)]
		complete := func(request Request, body string, through func(io.Reader) io.Reader) (Reply, Usage, error) {
			s := open(t, d.config(t, "http://model.invalid"))
			s.sleep = func(context.Context, time.Duration) error { return nil }
			s.wire.client.Transport = transport(func(r *http.Request) (*http.Response, error) {
				if r.Method != http.MethodPost {
					return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
				}
				sent, err := io.ReadAll(r.Body)
				require.NoError(t, err)
				require.NoError(t, d.check(r, gjson.ParseBytes(sent)), "%s", sent)
				header := http.Header{"Content-Type": {map[bool]string{true: "text/event-stream", false: "application/json"}[isStream]}}
				return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(through(strings.NewReader(body)))}, nil
			})
			return s.Complete(t.Context(), s.Default(), request)
		}
		request := askWithTools("Read it.")
		reply, usage, err := complete(request, body, iotest.DataErrReader)
		require.True(t, usage.CachedInput >= 0 && usage.Input >= usage.CachedInput && usage.Output >= 0 && usage.Dollars >= 0, usage)
		if err != nil {
			var failed *task.Error
			require.ErrorAs(t, err, &failed)
			require.True(t, utf8.ValidString(err.Error()), err)
			return
		}
		require.NotEmpty(t, reply.Stop)
		var recorded Reply
		require.NoError(t, json.Unmarshal([]byte(marshal(reply)), &recorded))
		require.Equal(t, reply, recorded, "a replay would differ")

		saved := "\ufeff" + strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(strings.TrimPrefix(body, "\ufeff"))
		again, _, err := complete(request, saved, iotest.OneByteReader)
		require.NoError(t, err)
		require.Equal(t, strings.ReplaceAll(marshal(reply), `\r`, ""), strings.ReplaceAll(marshal(again), `\r`, ""))

		request.Messages = append(request.Messages, reply.Message)
		_, _, _ = complete(request, body, iotest.DataErrReader) // which checks what is sent
	})
}
