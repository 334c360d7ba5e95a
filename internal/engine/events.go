package engine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"forge/internal/store"
	"forge/internal/task"
)

// eventTimeout keeps work from hanging on a database that does.
const eventTimeout = 15 * time.Second

// EventKind says what happened.
type EventKind string

// The kinds of event, and the fields that each sets.
const (
	Created        EventKind = "task.created"    // State
	Resumed        EventKind = "task.resumed"    // State
	Cancelled      EventKind = "task.cancelled"  // State; Stopped follows
	FileChanged    EventKind = "file.changed"    // Message, which is the path
	CalledBack     EventKind = "callback"        // Result, and Message unless it was delivered
	StageStarted   EventKind = "stage.started"   // Stage
	StageEnded     EventKind = "stage.ended"     // Stage, Message
	Progressed     EventKind = "progress"        // Message
	Verified       EventKind = "verified"        // Report, Result
	Stopped        EventKind = "task.stopped"    // State
	Executed       EventKind = "executed"        // Message, which is the command, ExitCode, and ProcessID if it ran in the background
	ProcessStarted EventKind = "process.started" // Message, ProcessID
	Repaired       EventKind = "repair"          // Repair, and Message
	Refactored     EventKind = "refactored"      // Message
	ModelCalled    EventKind = "model.called"    // Provider, Model, Usage, and Message if the call failed
)

// Event is something that happened to a task.
type Event struct {
	// ID rises from one event to the next. Only those that are read back have it.
	ID        int64        `json:"id,omitempty"`
	Time      time.Time    `json:"time"`
	Kind      EventKind    `json:"event"`
	TaskID    string       `json:"task_id"`
	Stage     task.Stage   `json:"stage,omitzero"`
	State     task.State   `json:"state,omitempty"`
	Message   string       `json:"message,omitempty"`
	Result    string       `json:"result,omitempty"`
	ExitCode  *int         `json:"exit_code,omitempty"`
	ProcessID string       `json:"process_id,omitempty"`
	Provider  string       `json:"provider,omitempty"`
	Model     string       `json:"model,omitempty"`
	Usage     task.Usage   `json:"usage,omitzero"`
	Report    *task.Report `json:"-"`
	Repair    *task.Repair `json:"-"`
}

// events hands each event to the listeners, one at a time, and wakes those who wait for a task to stop.
type events struct {
	mu        sync.Mutex
	listeners []func(Event)
	// These are closed and replaced whenever a task stops, and at every event.
	stopped, happened chan struct{}
}

func newEvents() *events { return &events{stopped: make(chan struct{}), happened: make(chan struct{})} }

// Listen has every later event passed to listener, which must not block.
func (e *Engine) Listen(listener func(Event)) {
	e.events.mu.Lock()
	defer e.events.mu.Unlock()
	e.events.listeners = append(e.events.listeners, listener)
}

func (ev *events) nextStop() <-chan struct{} {
	ev.mu.Lock()
	defer ev.mu.Unlock()
	return ev.stopped
}

func (ev *events) next() <-chan struct{} {
	ev.mu.Lock()
	defer ev.mu.Unlock()
	return ev.happened
}

func (e *Engine) emit(event Event) {
	event.Time, event.Message = store.Now(), e.config.Redactor.String(event.Message)
	if err := e.keep(event); err != nil {
		e.config.Log.Warn("the task's log cannot be written", "task_id", event.TaskID, "error", err)
	}
	e.events.mu.Lock()
	defer e.events.mu.Unlock()
	for _, listener := range e.events.listeners {
		listener(event)
	}
	close(e.events.happened)
	if e.events.happened = make(chan struct{}); event.Kind == Stopped {
		close(e.events.stopped)
		e.events.stopped = make(chan struct{})
	}
}

// keep stores an event for those who follow the task, and adds it to the workspace's log.
func (e *Engine) keep(event Event) error {
	if event.TaskID == "" { // it is about a folder
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), eventTimeout)
	defer cancel()
	line, err := json.Marshal(event)
	return errors.Join(err, e.store.AddEvent(ctx, event.TaskID, line), e.appendToLog(event.TaskID, line))
}

func (e *Engine) appendToLog(id string, line []byte) error {
	workspace, err := e.workspaces.Get(id)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(string(workspace.Logs), "events.jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if os.IsNotExist(err) { // the task has no workspace yet
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(append(line, '\n'))
	return err
}
