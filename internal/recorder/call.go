package recorder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"forge/internal/model"
	"forge/internal/redact"
)

// Limits of what is recorded. A stream wraps each token in a few hundred bytes.
const (
	mostRequestBytes = 64 << 20
	mostReplyBytes   = 128 << 20
	keepTimeout      = 30 * time.Second
)

// call is a request on a recorded route. It ends in one Keep or one warning, unless the upstream refuses it.
type call struct {
	config        Config
	format        format
	vendor, route string
	secrets       []string
	request       []byte
}

// begin copies the request's body, which it leaves readable, and tells whether the call can be recorded.
func (c *call) begin(r *http.Request) bool {
	if r.Method != http.MethodPost {
		if r.Header.Get("Upgrade") != "" {
			c.warn(errors.New("it uses a WebSocket"))
		}
		return false
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, mostRequestBytes+1))
	rest := io.Reader(r.Body)
	switch {
	case err != nil:
		err = fmt.Errorf("its request broke off: %w", err)
	case len(body) > mostRequestBytes:
		err = fmt.Errorf("its request is over the limit of %d MiB", mostRequestBytes>>20)
	default:
		rest = http.NoBody // the server closes the original once the reply starts, and a read would then fail the call
		if isCompressed(r.Header) {
			err = errors.New("its request is compressed")
		}
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), rest))
	if err != nil {
		c.warn(err)
		return false
	}
	c.request = body
	return true
}

// watch has the call recorded as the response's body is read.
func (c *call) watch(ctx context.Context, response *http.Response) {
	switch {
	case response.StatusCode/100 != 2:
		return
	case isCompressed(response.Header):
		c.warn(errors.New("the upstream compressed its reply, though asked not to"))
		return
	}
	var reply collector = &document{}
	if strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), "event-stream") {
		reply = &stream{assembler: c.format.newAssembler()}
	}
	response.Body = &tap{body: response.Body, reply: reply, end: func(whole gjson.Result, err error) {
		if err == nil {
			err = c.record(ctx, whole)
		} else if left := leaving(ctx); left != nil {
			err = left
		}
		if err != nil {
			c.warn(err)
		}
	}}
}

func (c *call) record(ctx context.Context, reply gjson.Result) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // it would cut the client's reply short
			err = fmt.Errorf("recording it failed: %v", cause)
		}
	}()
	request := parse(c.request)
	if !request.IsObject() {
		return errors.New("its request is not a JSON object")
	}
	exchange, err := c.format.read(request, reply)
	if err != nil {
		return err
	}
	exchange.Model, exchange.Secrets = model.Ref{Provider: c.vendor, Model: request.Get("model").Str}, c.secrets
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTimeout)
	defer cancel()
	if err := c.config.Keep(ctx, exchange); err != nil {
		return fmt.Errorf("storing it failed: %w", err)
	}
	return nil
}

func (c *call) warn(reason error) {
	c.config.Warn(redact.New(c.secrets...).String(fmt.Sprintf("a call to %s's %s was not recorded: %v", c.vendor, c.route, reason)))
}

// leaving returns an error if the client has left.
func leaving(ctx context.Context) error {
	if ctx.Err() != nil {
		return errors.New("the client left before the end of the reply")
	}
	return nil
}

func isCompressed(header http.Header) bool {
	encoding := header.Get("Content-Encoding")
	return encoding != "" && !strings.EqualFold(encoding, "identity")
}
