package browser

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

const maxBodyBytes = 64 << 20

// Site answers a page's requests to localhost, on any port.
type Site func(*http.Request) (*http.Response, error)

// answer fulfils one of the page's requests from the site, or refuses it. An error from the browser means that the page
// no longer wants the answer.
func (t *tab) answer(event *fetch.EventRequestPaused) {
	refuse := func() {
		_, _ = chromedp.Call(t.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonInternetDisconnected})
	}
	var sent bytes.Buffer
	for _, entry := range event.Request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	request, err := http.NewRequestWithContext(t.ctx, event.Request.Method, event.Request.URL, &sent)
	if err != nil || !slices.Contains([]string{"localhost", "127.0.0.1"}, request.URL.Hostname()) {
		t.mu.Lock()
		if len(t.visit.Outside) < maxProblems {
			t.visit.Outside = append(t.visit.Outside, event.Request.URL)
		}
		t.mu.Unlock()
		refuse()
		return
	}
	for name, value := range event.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	failed := func(why any) {
		if request.URL.Path != "/favicon.ico" && t.ctx.Err() == nil { // browsers ask for that one unbidden
			message := fmt.Sprintf("%s %.200s failed: %v", request.Method, request.URL.RequestURI(), why)
			t.problem(Problem{Rule: "failed-request", Message: message, Clue: path.Base(request.URL.Path)})
		}
	}
	reply, err := t.fetch(request)
	if err != nil {
		failed(err)
		refuse()
		return
	}
	if reply.ResponseCode >= http.StatusInternalServerError || reply.ResponseCode >= http.StatusBadRequest && !t.expectsRefusals {
		failed(reply.ResponseCode)
	}
	reply.RequestID = event.RequestID
	_, _ = chromedp.Call(t.ctx, fetch.FulfillRequest, reply)
}

func (t *tab) fetch(request *http.Request) (reply fetch.FulfillRequestParams, _ error) {
	response, err := t.site(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.ResponseCode = int64(response.StatusCode)
	for name, values := range response.Header {
		for _, value := range values {
			reply.ResponseHeaders = append(reply.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	if response.Header.Get("Content-Type") != "text/event-stream" { // which has no end
		reply.Body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBodyBytes))
	}
	return reply, err
}
