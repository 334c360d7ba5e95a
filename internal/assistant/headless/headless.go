// Package headless lets a program be the agent's person, over lines of JSON. docs/agent-headless.md has the protocol.
package headless

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"forge/internal/assistant"
	"forge/internal/task"
)

// Protocol goes up only with a change that would break a client.
const Protocol = 1

// maxQueued bounds the messages that wait for their turn, and the answers that wait for their question.
const maxQueued = 1000

// Client is the program at the other end.
type Client struct {
	queued chan message
	// gone is closed once no more can come.
	gone chan struct{}

	writing sync.Mutex
	out     *json.Encoder

	mu sync.Mutex
	// asked counts the questions, and settled those that need no answer any more.
	asked, settled int
	answers        map[int]chan assistant.Answer
	// wanted ends with an interrupt, and with it all that was sent before that.
	wanted    context.Context
	interrupt context.CancelFunc
	// hasFailed says that the client was sent an error.
	hasFailed atomic.Bool
}

// head starts every line that is written.
type head struct {
	Type string `json:"type"`
}

// Greet writes the protocol's version, and starts to read. The reading ends only with the input.
func Greet(in io.Reader, out io.Writer) *Client {
	c := &Client{queued: make(chan message, maxQueued), gone: make(chan struct{}), out: json.NewEncoder(out), answers: map[int]chan assistant.Answer{}}
	c.wanted, c.interrupt = context.WithCancel(context.Background())
	c.out.SetEscapeHTML(false)
	c.send(map[string]any{"type": "hello", "protocol": Protocol})
	go c.read(in)
	return c
}

// send ends the request under way if the client no longer listens.
func (c *Client) send(line any) {
	c.writing.Lock()
	err := c.out.Encode(line)
	if c.writing.Unlock(); err != nil {
		c.stop()
	}
}

func (c *Client) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.interrupt()
	c.wanted, c.interrupt = context.WithCancel(context.Background())
}

// HasFailed reports whether the client was sent an error.
func (c *Client) HasFailed() bool { return c.hasFailed.Load() }

// stamped returns a message that the next interrupt is to end.
func (c *Client) stamped(m message) message {
	c.mu.Lock()
	defer c.mu.Unlock()
	m.wanted = c.wanted
	return m
}

// Fail tells the client of an error.
func (c *Client) Fail(err error) {
	c.hasFailed.Store(true)
	c.send(map[string]any{"type": "error", "error": task.CodeOf(err), "detail": err.Error()})
}

// Tell implements assistant.Person.
func (c *Client) Tell(event assistant.Event) { c.send(event) }

// Ask implements assistant.Person. Once the input has ended, nobody answers.
func (c *Client) Ask(ctx context.Context, question assistant.Question) assistant.Answer {
	c.mu.Lock()
	c.asked++
	id, answer := c.asked, c.slot(c.asked)
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.settled = id
		delete(c.answers, id)
	}()
	c.send(struct {
		head
		ID int `json:"id"`
		assistant.Question
	}{head{"approval"}, id, question})
	select {
	case got := <-answer:
		return got
	case <-ctx.Done():
	case <-c.gone:
		if len(answer) > 0 {
			return <-answer
		}
	}
	return assistant.Answer{}
}

// slot returns where the answer to a question goes. The caller holds mu.
func (c *Client) slot(id int) chan assistant.Answer {
	if c.answers[id] == nil {
		c.answers[id] = make(chan assistant.Answer, 1)
	}
	return c.answers[id]
}

// Serve does what the client asks, after a first prompt if there is one, until its input or ctx ends. It returns the last outcome.
func (c *Client) Serve(ctx context.Context, talk *assistant.Conversation, first string, isPlan bool) (last assistant.Outcome) {
	c.send(struct {
		head
		assistant.About
	}{head{"ready"}, talk.About()})
	if first != "" {
		c.do(ctx, talk, c.stamped(message{Type: "prompt", Text: first, IsPlan: &isPlan}), &last)
	}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case m, isOpen := <-c.queued:
			if !isOpen {
				return last
			} else if m.IsPlan == nil {
				m.IsPlan = &isPlan
			}
			c.do(ctx, talk, m, &last)
		}
	}
	return last
}

func (c *Client) do(ctx context.Context, talk *assistant.Conversation, m message, last *assistant.Outcome) {
	work, cancel := context.WithCancel(m.wanted)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	var line any
	var err error
	switch m.Type {
	case "prompt":
		var outcome assistant.Outcome
		if outcome, err = talk.Ask(work, m.Text, *m.IsPlan); err == nil {
			*last = outcome
		}
		line = struct {
			head
			assistant.Outcome
		}{head{"done"}, outcome}
	case "revert":
		var reverted assistant.Reverted
		reverted, err = talk.Revert(work, m.Turn)
		line = struct {
			head
			assistant.Reverted
		}{head{"reverted"}, reverted}
	case "turns":
		var turns []assistant.Turn
		turns, err = talk.Turns(ctx)
		line = map[string]any{"type": "turns", "turns": turns}
	}
	if err != nil {
		c.Fail(err)
	} else {
		c.send(line)
	}
}
