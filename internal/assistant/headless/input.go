package headless

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"forge/internal/assistant"
	"forge/internal/task"
	"forge/internal/text"
)

// maxLineBytes holds the longest prompt, however it is escaped.
const maxLineBytes = 2 << 20

// message is any line that a client writes.
type message struct {
	Type     string `json:"type"`
	Protocol int    `json:"protocol"`
	Text     string `json:"text"`
	IsPlan   *bool  `json:"plan"`
	ID       int    `json:"id"`
	Answer   string `json:"answer"`
	Reason   string `json:"reason"`
	Turn     int    `json:"turn"`
	wanted   context.Context
}

func (c *Client) read(in io.Reader) {
	defer close(c.gone)
	defer close(c.queued)
	lines := bufio.NewReaderSize(in, maxLineBytes)
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			c.Fail(task.Errorf(task.PayloadTooLarge, "a line is longer than %d bytes", maxLineBytes))
			for line = nil; errors.Is(err, bufio.ErrBufferFull); {
				_, err = lines.ReadSlice('\n')
			}
		}
		isLast, fault := c.take(bytes.TrimSpace(text.Decode(line)))
		if fault != nil {
			c.Fail(fault)
		}
		if isLast || err != nil {
			return
		}
	}
}

// take acts on what cannot wait, and queues the rest.
func (c *Client) take(line []byte) (isLast bool, _ error) {
	if len(line) == 0 {
		return false, nil
	}
	var m message
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields() // a misspelt "plan" must not let the agent write
	if err := decoder.Decode(&m); err != nil {
		return false, task.Errorf(task.BadRequest, "a line is no message: %v", err)
	} else if decoder.InputOffset() != int64(len(line)) {
		return false, task.Errorf(task.BadRequest, "a line has more than one message")
	} else if cmp.Or(m.Protocol, Protocol) != Protocol {
		return false, task.Invalidf("this Forge speaks protocol %d, and not %d", Protocol, m.Protocol)
	}
	switch m.Type = strings.ToLower(m.Type); m.Type {
	case "answer":
		return false, c.answer(m)
	case "interrupt":
		c.stop()
	case "quit":
		return true, nil
	case "prompt", "revert", "turns":
		if len(c.queued) == maxQueued {
			return false, task.Errorf(task.RateLimited, "%d messages are waiting already", maxQueued)
		}
		c.queued <- c.stamped(m)
	default:
		return false, task.Invalidf("the type %.40q is not prompt, answer, interrupt, revert, turns or quit", m.Type)
	}
	return false, nil
}

// answer may come before its question, as it does from a file.
func (c *Client) answer(m message) error {
	choice := assistant.Choice(strings.ToLower(m.Answer))
	if !slices.Contains([]assistant.Choice{assistant.Once, assistant.Always, assistant.No}, choice) {
		return task.Invalidf("the answer %.40q is not once, always or no", m.Answer)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.ID <= c.settled || m.ID > c.settled+maxQueued || len(c.slot(m.ID)) > 0 {
		return task.Invalidf("no approval with the id %d waits for an answer", m.ID)
	}
	c.slot(m.ID) <- assistant.Answer{Choice: choice, Reason: m.Reason}
	return nil
}
