package agent

import (
	"context"
	"sync"

	"forge/internal/model"
	"forge/internal/steps"
	"forge/internal/task"
)

// Purse is a budget that agents draw on side by side. Each call sets aside what it may cost, so together they stay within it.
type Purse struct {
	// turn is shared by the calls that make do with a share, and held alone by one that needs all that is left.
	turn sync.RWMutex

	mu sync.Mutex
	// left is neither spent nor set aside, and idle counts the members that have no call under way.
	left  model.Allowance
	idle  int
	spent task.Usage
}

// NewPurse returns one that holds the Dollars and Tokens of some limits.
func NewPurse(limits Limits) *Purse {
	return &Purse{left: model.Allowance{Dollars: limits.Dollars, Tokens: limits.Tokens}}
}

// Join has shares kept for one more agent, until it leaves.
func (p *Purse) Join() (leave func()) {
	p.change(func() { p.idle++ })
	return func() { p.change(func() { p.idle-- }) }
}

// Spent returns what all calls have cost.
func (p *Purse) Spent() (usage task.Usage) {
	p.change(func() { usage = p.spent })
	return usage
}

func (p *Purse) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

// complete is that of models, for a share of what is left, or for all of it once the other calls have ended.
func (p *Purse) complete(ctx context.Context, models *model.Set, ref model.Ref, request model.Request) (reply model.Reply, usage model.Usage, err error) {
	attempt := func(lock sync.Locker, isShared bool) {
		lock.Lock()
		defer lock.Unlock()
		p.change(func() {
			shares := 1
			if isShared {
				shares = max(1, p.idle)
			}
			request.Allowance = model.Allowance{Dollars: max(0, p.left.Dollars) / float64(shares), Tokens: max(0, p.left.Tokens) / shares}
			p.left.Dollars, p.left.Tokens, p.idle = p.left.Dollars-request.Allowance.Dollars, p.left.Tokens-request.Allowance.Tokens, p.idle-1
		})
		var used model.Usage
		reply, used, err = models.Complete(ctx, ref, request)
		usage.Add(used)
		p.change(func() {
			p.left.Dollars += request.Allowance.Dollars - used.Dollars
			p.left.Tokens += request.Allowance.Tokens - used.Unpriced
			p.idle++
			p.spent.Add(paid(used, err))
		})
	}
	if attempt(p.turn.RLocker(), true); task.CodeOf(err) == task.BudgetExceeded {
		attempt(&p.turn, false)
	}
	return reply, usage, err
}

// paid counts a call unless it failed at no cost.
func paid(usage model.Usage, err error) task.Usage {
	if err == nil || usage != (model.Usage{}) {
		return steps.Paid(usage, 1)
	}
	return task.Usage{}
}
