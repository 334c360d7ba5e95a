package recorder

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

var errUnfinished = errors.New("its reply ended before it was whole")

// collector gathers a reply from the chunks of a body. Its methods return the reply once it is whole, and nothing before.
type collector interface {
	add(chunk []byte) (gjson.Result, error)
	// last is called when no more will come.
	last() (gjson.Result, error)
}

// tap passes a body on as it is. It calls end once, and before it gives up the chunk that makes the reply whole.
type tap struct {
	body  io.ReadCloser
	reply collector // nil after the end
	end   func(whole gjson.Result, err error)
	size  int
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.body.Read(p)
	if t.size += n; t.size > mostReplyBytes {
		t.settle(gjson.Result{}, fmt.Errorf("its reply is over the limit of %d MiB", mostReplyBytes>>20))
	}
	if t.reply != nil {
		t.settle(t.reply.add(p[:n]))
	}
	if err != nil {
		t.finish(err)
	}
	return n, err
}

func (t *tap) Close() error {
	t.finish(io.EOF)
	return t.body.Close()
}

func (t *tap) finish(cause error) {
	if t.reply == nil {
		return
	}
	whole, err := t.reply.last()
	if err != nil && !errors.Is(cause, io.EOF) {
		err = fmt.Errorf("its reply broke off: %w", cause)
	}
	t.settle(whole, err)
}

func (t *tap) settle(whole gjson.Result, err error) {
	if t.reply != nil && (whole.Exists() || err != nil) {
		t.reply = nil
		t.end(whole, err)
	}
}

// document collects a reply that is not streamed. It does not wait for the body to end, as a client's decoder need not.
type document struct{ body []byte }

func (d *document) add(chunk []byte) (gjson.Result, error) {
	d.body = append(d.body, chunk...)
	if !bytes.HasSuffix(bytes.TrimSpace(chunk), []byte("}")) {
		return gjson.Result{}, nil
	}
	return parse(d.body), nil
}

func (d *document) last() (gjson.Result, error) {
	return gjson.Result{}, errors.New("its reply is not a JSON object")
}
