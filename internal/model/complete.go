package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"forge/internal/task"
)

const (
	mostTries = 5
	// mostSilences is lower, since each takes the whole timeout.
	mostSilences = 2
	firstBackoff = time.Second
	longestWait  = 2 * time.Minute
)

// completion is one call of Complete.
type completion struct {
	*Set
	ref     Ref
	request Request
	prompt  int // by Estimate
	usage   Usage
	// asked is the MaxTokens of the last attempt, and quirks are those that it had or that its refusal calls for.
	asked           int
	quirks          quirk
	tries, silences int
	// hasSpoken says that OnText has had some of an attempt.
	hasSpoken bool
}

// Complete asks a model for the next message. The Usage is that of all attempts, and counts with an error too. An error
// is that of ctx, or else carries task.ProviderFailed or task.BudgetExceeded.
func (s *Set) Complete(ctx context.Context, ref Ref, request Request) (Reply, Usage, error) {
	c := &completion{Set: s, ref: ref, request: request, prompt: Estimate(request)}
	for ctx.Err() == nil {
		reply, err := c.attempt(ctx)
		if err == nil {
			return reply, c.usage, nil
		}
		if ctx.Err() != nil {
			break
		}
		if f, ok := errors.AsType[*failure](err); ok {
			err = c.mend(ctx, f)
		}
		if err != nil {
			return Reply{}, c.usage, err
		}
	}
	return Reply{}, c.usage, ctx.Err()
}

func (c *completion) attempt(ctx context.Context) (Reply, error) {
	p, err := c.profile(ctx, c.ref)
	if p.described.name == "" {
		return Reply{}, cmp.Or(err, fatalf("it has no name"))
	}
	traits := c.traits(c.ref, p)
	if len(c.request.Tools) > 0 && !traits.HasTools {
		return Reply{}, c.failed(ErrNoTools, "it takes no tools")
	}
	want := traits.MaxOutput
	if c.request.MaxTokens > 0 {
		want = min(want, c.request.MaxTokens)
	}
	least := min(want, usefulReply)
	if c.prompt+least > traits.Window {
		if err != nil { // the window is only a guess, and the server's trouble is the news
			return Reply{}, err
		}
		return Reply{}, c.failed(ErrTooLong, fmt.Sprintf("a prompt of about %d tokens leaves no room for a reply in its window of %d; %s",
			c.prompt, traits.Window, windowHint))
	}
	cost := c.priceOf(Ref{Provider: c.ref.Provider, Model: p.described.name})
	affordable, err := c.afford(cost, least)
	if err != nil {
		return Reply{}, err
	}
	c.asked, c.quirks = min(want, traits.Window-c.prompt, affordable), c.quirks|p.quirks
	a := attempt{Request: c.request, model: p.described.name, quirks: c.quirks}
	a.MaxTokens = c.asked

	d := &draft{}
	if onText := c.request.OnText; onText != nil {
		lead := map[bool]string{true: brokeOff}[c.hasSpoken]
		d.onText = func(piece string) {
			onText(lead + piece)
			lead, c.hasSpoken = "", true
		}
	}
	err = c.providers[c.ref.Provider].send(ctx, a, d)
	c.usage.Add(cost.of(d.used(c.prompt)))
	if err == nil && d.stop == "" {
		err = transientf("its reply broke off before the end")
	}
	if err != nil {
		return Reply{}, err
	}
	c.update(c.ref, func(p *profile) { p.quirks |= c.quirks &^ ofRequest }) // only now is the form known to work
	return d.reply(c.request.Messages), nil
}

const brokeOff = "\n[That reply broke off, and starts again.]\n"

const windowHint = "give the server a larger context, or set FORGE_MODEL_CONTEXT if it has one"

// mend learns from a failure, and waits if need be. It returns nil if another attempt may do better.
func (c *completion) mend(ctx context.Context, f *failure) error {
	switch {
	case f.cause == tooLong:
		c.learnWindow(c.ref, f.limit, c.prompt+c.asked)
		return c.failed(ErrTooLong, "the prompt is over its window: "+f.message)
	case f.cause == toolsRefused && len(c.request.Tools) > 0:
		if c.ref.Provider == c.config.Provider && c.config.Tools == toolsNative {
			return c.failed(nil, f.message+"; FORGE_MODEL_TOOLS is native, and auto or text would do without")
		}
		c.update(c.ref, func(p *profile) { p.refusesTools = true })
		return c.failed(ErrNoTools, f.message)
	case f.cause == outputTooLarge && f.limit > 0 && f.limit < c.asked && c.tries < mostTries:
		c.tries++
		c.update(c.ref, func(p *profile) { p.maxOutput = f.limit })
		return nil
	case f.quirk&^c.quirks != 0:
		c.quirks |= f.quirk
		return nil
	case f.cause == silent:
		c.silences++
	case f.cause != transient:
		return c.failed(nil, f.message)
	}
	if f.wait > longestWait {
		return c.failed(nil, fmt.Sprintf("it asks for a wait of %s, and Forge waits %s at most: %s", f.wait.Round(time.Second), longestWait, f.message))
	}
	if c.tries++; c.tries >= mostTries || c.silences >= mostSilences {
		return c.failed(nil, fmt.Sprintf("after %d tries, %s", c.tries, f.message))
	}
	// The jitter keeps tasks that failed together from returning together.
	backoff := firstBackoff << (c.tries - 1)
	return c.sleep(ctx, max(f.wait, backoff)+rand.N(backoff/2))
}

// failed returns an error for the caller, which is also sentinel if that is set. Servers quote keys in their messages.
func (c *completion) failed(sentinel error, message string) error {
	err := task.Errorf(task.ProviderFailed, "%s", shorten(c.redactor.String(c.ref.String()+" failed: "+message)))
	if sentinel == nil {
		return err
	}
	return markedError{err, sentinel}
}

type markedError struct {
	error
	sentinel error
}

func (e markedError) Unwrap() []error { return []error{e.error, e.sentinel} }

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
