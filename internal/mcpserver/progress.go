package mcpserver

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"forge/internal/agent"
	"forge/internal/engine"
)

// heartbeat is the longest that a call is silent. Clients may take progress as a reason to wait on.
const heartbeat = 10 * time.Second

// progress tells a client that asked for it how its call is going. It is safe for concurrent use.
type progress struct {
	mu sync.Mutex
	// notify is nil if the client did not ask, and once the call has ended.
	notify func(count int, message string)
	count  int
	timer  *time.Timer
}

func startProgress(ctx context.Context, request *mcp.CallToolRequest) *progress {
	p, token, started := &progress{}, request.Params.GetProgressToken(), time.Now()
	if token == nil {
		return p
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notify = func(count int, message string) {
		// If the client has gone, the call's context says so.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
	}
	p.timer = time.AfterFunc(heartbeat, func() { p.tell(fmt.Sprintf("still working, after %.0f s", time.Since(started).Seconds())) })
	return p
}

func (p *progress) tell(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify != nil && message != "" {
		p.count++
		p.notify(p.count, agent.Clip(message, mostMessage))
		p.timer.Reset(heartbeat)
	}
}

func (p *progress) isWanted() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.notify != nil
}

// endProgress makes sure that no notification follows the result.
func (p *progress) endProgress() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify != nil {
		p.notify = nil
		p.timer.Stop()
	}
}

func (p *progress) tellOf(event engine.Event) {
	switch event.Kind {
	case engine.Created, engine.Resumed:
		p.tell(fmt.Sprintf("%s is %s", event.TaskID, event.State))
	case engine.StageStarted, engine.StageEnded:
		p.tell(strings.TrimSuffix(fmt.Sprintf("%s %s: %s", event.Stage.Stage, event.Stage.Status, event.Message), ": "))
	case engine.ModelCalled:
		p.tell(strings.TrimSuffix(fmt.Sprintf("called %s/%s: %s", event.Provider, event.Model, event.Message), ": "))
	case engine.Progressed, engine.Repaired:
		p.tell(event.Message)
	}
}

// follow tells of a task's events after the one with an ID, until stop has told the last.
func (c *call) follow(ctx context.Context, id string, after int64) (stop func()) {
	if !c.isWanted() {
		return func() {}
	}
	send := func(events []engine.Event) {
		for _, event := range events {
			c.tellOf(event)
			after = event.ID
		}
	}
	// The call itself meets any fault of the task or the database, and reports it.
	following, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		_ = c.Engine.Follow(following, engine.Following{TaskID: id, After: after}, func(events []engine.Event) error {
			send(events)
			return nil
		})
	})
	return func() {
		const mostLeft = 100
		cancel()
		running.Wait()
		rest, _ := c.Engine.Logs(ctx, id, after, mostLeft)
		send(rest)
	}
}
