package model

import (
	"math"

	"forge/internal/task"
)

const (
	// usefulReply is the fewest tokens that a reply is lowered to. With less room or money, no call is made.
	usefulReply = 256
	// promptMargin covers a tokenizer that cuts finer than Estimate does, since money spent cannot be had back.
	promptMargin = 1.25
)

// afford returns the most tokens of reply that what is left of the Allowance can pay for, if that is at least least. It
// takes the worst case, in which no part of the prompt is cached and all of it is written to the cache.
func (c *completion) afford(cost price, least int) (int, error) {
	if cost.isFree() {
		left := c.request.Allowance.Tokens - c.usage.Unpriced
		if left < c.prompt+least {
			return 0, task.Errorf(task.BudgetExceeded, "%s has no price, so it is held to FORGE_MAX_TOKENS: its next call needs about %d, and %d are left",
				c.ref, c.prompt+least, max(0, left))
		}
		return left - c.prompt, nil
	}
	most := float64(c.prompt) * promptMargin
	r := cost.at(int(most))
	left := c.request.Allowance.Dollars - c.usage.Dollars
	prompt := most * max(r.input, r.cacheWrite) / million
	if need := prompt + float64(least)*r.output/million; left <= 0 || left < need || math.IsNaN(left) {
		return 0, task.Errorf(task.BudgetExceeded, "the next call to %s needs about $%.4f, and $%.4f of max_budget is left", c.ref, need, max(0, left))
	}
	if r.output == 0 {
		return math.MaxInt32, nil
	}
	return int(min((left-prompt)*million/r.output, math.MaxInt32)), nil
}

// of returns the usage of one attempt.
func (p price) of(t tokens) Usage {
	usage := Usage{Input: t.input, CachedInput: t.cached, Output: t.output}
	if p.isFree() {
		usage.Unpriced = t.input + t.output
		return usage
	}
	r := p.at(t.input)
	fresh := t.input - t.cached - t.cacheWrite
	usage.Dollars = (float64(fresh)*r.input + float64(t.cached)*r.cached + float64(t.cacheWrite)*r.cacheWrite + float64(t.output)*r.output) / million
	return usage
}
