package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

// Limits of a response. A stream wraps each token in a few hundred bytes.
const (
	mostErrorBytes  = 64 << 10
	mostEventBytes  = 2 * mostReplyBytes
	mostStreamBytes = 128 << 20
)

type object = map[string]any

// wire is the HTTP that all providers share.
type wire struct {
	client  *http.Client
	timeout time.Duration
}

func newWire(timeout time.Duration) *wire {
	return &wire{timeout: timeout, client: &http.Client{
		Transport: http.DefaultTransport.(*http.Transport).Clone(),
		// A redirect would take the prompt, and a key in any header but Authorization, to an address that nobody set.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// event is one piece of a response.
type event struct {
	gjson.Result
	// isWhole marks a response that is no stream, and isEnd the [DONE] that ends some streams.
	isWhole, isEnd bool
}

// exchange posts body, or gets if there is none, and hands over each event of the response. Its errors are failures.
func (w *wire) exchange(ctx context.Context, url string, header map[string]string, body object, each func(event) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := &failure{cause: silent, message: fmt.Sprintf("it sent nothing for %s; a slow server needs a longer FORGE_MODEL_TIMEOUT", w.timeout)}
	idle := time.AfterFunc(w.timeout, func() { cancel(silence) })
	defer idle.Stop()

	request, err := newRequest(ctx, url, header, body)
	if err != nil {
		return fatalf("the request cannot be written: %v", err)
	}
	response, err := w.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		err = read(response, func(e event) error {
			if e.Get("type").Str != "ping" { // a server that only pings is stuck too
				idle.Reset(w.timeout)
			}
			return each(e)
		})
	}
	_, isFailure := errors.AsType[*failure](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, isHuge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		return nil
	case isFailure:
		return err
	case errors.Is(context.Cause(ctx), silence):
		return silence
	case isHuge || errors.Is(err, bufio.ErrTooLong):
		return fatalf("its reply is over the limit of %d MiB", mostReplyBytes>>20)
	case isUntrusted || errors.Is(err, http.ErrSchemeMismatch):
		return fatalf("%v", err)
	case response == nil:
		return transientf("it cannot be reached: %v", err)
	}
	return transientf("its reply broke off: %v", err)
}

// stream is an exchange that fills a draft. An event that holds an error ends it.
func (w *wire) stream(ctx context.Context, url string, header map[string]string, body object, d *draft, each func(event) error) error {
	err := w.exchange(ctx, url, header, body, func(e event) error {
		if e.Get("error").String() != "" {
			return streamRefusal(e.Result)
		}
		err := each(e)
		if tooLarge := d.checkSize(); tooLarge != nil {
			return tooLarge
		}
		return cmp.Or(err, d.checkLoop())
	})
	if d.isLooping {
		return nil
	}
	return err
}

// fetch is an exchange whose response is one document.
func (w *wire) fetch(ctx context.Context, url string, header map[string]string, body object) (gjson.Result, error) {
	var document gjson.Result
	err := w.exchange(ctx, url, header, body, func(e event) error {
		document = e.Result
		return nil
	})
	return document, err
}

func newRequest(ctx context.Context, url string, header map[string]string, body object) (*http.Request, error) {
	method, payload := http.MethodGet, &bytes.Buffer{}
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "forge")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	return request, nil
}

func read(response *http.Response, each func(event) error) error {
	switch status := response.StatusCode; {
	case status >= 400:
		body, _ := io.ReadAll(io.LimitReader(response.Body, mostErrorBytes)) // the status says enough
		return refusal(status, response.Header, string(body))
	case status >= 300:
		target, _, _ := strings.Cut(response.Header.Get("Location"), "?")
		return fatalf("it redirects to %q, and Forge sends no key after a redirect; set the base URL to the address that answers", target)
	}
	if !strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), "event-stream") {
		body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, mostEventBytes))
		if err != nil {
			return err
		}
		if body = bytes.TrimPrefix(body, []byte("\ufeff")); !gjson.ValidBytes(body) {
			return misdirected("it answered with something other than JSON, as a web page would")
		}
		return each(event{Result: gjson.ParseBytes(body), isWhole: true})
	}
	// Some servers leave out the blank line that ends the last event.
	body := io.MultiReader(http.MaxBytesReader(nil, response.Body, mostStreamBytes), strings.NewReader("\n\n"))
	for raw, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: mostEventBytes}) {
		switch data := strings.TrimSpace(raw.Data); {
		case err != nil:
			return err
		case data == "":
		case data == "[DONE]":
			return each(event{isEnd: true})
		case !gjson.Valid(data):
			return transientf("its reply held an event that is not JSON")
		default:
			if err := each(event{Result: gjson.Parse(data)}); err != nil {
				return err
			}
		}
	}
	return nil
}
