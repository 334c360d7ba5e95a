package engine

import (
	"context"
	"time"

	"github.com/ulule/limiter/v3"

	"forge/internal/store"
)

// QuotaPeriod is that of every quota.
const QuotaPeriod = time.Hour

// Quotas returns a limiter's store whose window slides: no period, wherever it starts, holds more than the limit. It is
// kept in the database, so it holds across restarts and servers. A request that is refused does not count.
func (e *Engine) Quotas() limiter.Store { return slidingWindow{e.store} }

type slidingWindow struct{ store *store.Store }

func (s slidingWindow) Get(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.Increment(ctx, key, 1, rate)
}

func (s slidingWindow) Peek(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.Increment(ctx, key, 0, rate)
}

func (s slidingWindow) Reset(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	if err := s.store.ForgetHits(ctx, key, time.Now().Add(time.Millisecond)); err != nil {
		return limiter.Context{}, err
	}
	return s.Peek(ctx, key, rate)
}

// Increment's Reset is the second by which the oldest request has left the window.
func (s slidingWindow) Increment(ctx context.Context, key string, count int64, rate limiter.Rate) (limiter.Context, error) {
	window, err := s.store.Hit(ctx, key, time.Now(), rate.Period, count, rate.Limit)
	reset := time.UnixMilli(window.Oldest).Add(rate.Period + time.Second - time.Millisecond)
	return limiter.Context{Limit: rate.Limit, Remaining: max(0, rate.Limit-window.Hits), Reset: reset.Unix(), Reached: window.IsFull}, err
}
