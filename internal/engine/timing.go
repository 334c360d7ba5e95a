package engine

import (
	"context"
	"sync"
	"time"
)

// every calls do at once, and then at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	for {
		do()
		if sleep(ctx, interval) != nil {
			return
		}
	}
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// alongside runs do until the function that it returns is called, which waits for it.
func alongside(ctx context.Context, do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { do(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
