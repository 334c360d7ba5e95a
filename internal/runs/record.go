package runs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"forge/internal/engine"
	"forge/internal/model"
	"forge/internal/recorder"
	"forge/internal/redact"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// mostThreads is how far back in a conversation a known prefix is looked for.
const mostThreads = 5000

// Record adds another agent's call to the run whose conversation it carries on. If none ends where the call picks up, it
// starts one, which shares what is known of its prefix.
func (s *Service) Record(ctx context.Context, call recorder.Exchange) (Run, error) {
	s.recording.Lock()
	defer s.recording.Unlock()
	call.Usage = model.Price(s.engine.Models().Providers, call.Model, call.Usage)
	graph := s.graph
	graph.Redactor = graph.Redactor.With(call.Secrets...)
	drafts := draftsOf(call, graph.Redactor)
	run, head, err := s.thread(ctx, drafts[:len(drafts)-1])
	if err != nil {
		return Run{}, err
	} else if run.ID == "" {
		run = store.Run{ID: task.NewRunID(), Kind: store.RecordedRun, Title: engine.Title(graph.Redactor.Known(drafts[0].content.(steps.Prompt).Text))}
	}
	var added []store.Step
	for _, d := range drafts[slices.IndexFunc(drafts, func(d draft) bool { return d.thread == head.Thread })+1:] {
		if head, err = graph.After(head, d.kind, d.content); err != nil {
			return Run{}, err
		}
		head.Thread = d.thread
		added = append(added, head)
	}
	run.Model = call.Model.String()
	run.Usage.Add(steps.Paid(call.Usage, 1))
	if err := graph.Advance(ctx, &run, head, added...); err != nil {
		return Run{}, err
	}
	return s.current(ctx, run.ID)
}

// thread returns the run that ends in a request's last reply, if one does, and the step that the request goes on from.
func (s *Service) thread(ctx context.Context, asked []draft) (run store.Run, head store.Step, err error) {
	var threads []string
	lastReply := ""
	for _, d := range asked[max(0, len(asked)-mostThreads):] {
		if threads = append(threads, d.thread); d.kind == rungraph.Reply {
			lastReply = d.thread
		}
	}
	if run, err = s.graph.Store.RecordedUpTo(ctx, lastReply); err == nil && run.ID != "" {
		head, err = s.graph.Step(ctx, run.Head)
	} else if err == nil {
		head, err = s.graph.Store.FurthestOf(ctx, threads)
	}
	return run, head, err
}

// draft is a step to be. Its thread is a hash of what has been said up to it, which a reply and its echo in a later request share.
type draft struct {
	kind, thread string
	content      any
}

func draftsOf(call recorder.Exchange, redactor redact.Redactor) (drafts []draft) {
	thread := ""
	add := func(kind string, content any, said ...string) {
		thread = fmt.Sprintf("%x", sha256.Sum256([]byte(redactor.Known(thread+kind+strings.Join(said, "\x00")))))
		drafts = append(drafts, draft{kind, thread, content})
	}
	calls := map[string]model.Call{}
	addReply := func(reply steps.Reply) {
		said := []string{strings.TrimSpace(reply.Text)}
		for _, c := range reply.Calls {
			said, calls[c.ID] = append(said, steps.CallKey(c)), model.Call{Name: c.Name, Arguments: c.Arguments}
		}
		add(rungraph.Reply, reply, said...)
	}
	opening, messages := steps.Prompt{Name: store.RecordedRun, System: call.System, Tools: call.Tools}, call.Messages
	if len(messages) > 0 && messages[0].Role == model.User {
		opening.Text, messages = messages[0].Text, messages[1:]
	}
	add(rungraph.Prompt, opening, opening.System, opening.Text)
	for _, message := range messages {
		switch message.Role {
		case model.Assistant:
			addReply(steps.Reply{Reply: model.Reply{Message: message, Stop: model.Finished}})
		case model.Result:
			asked := cmp.Or(calls[message.CallID], model.Call{Name: message.Tool})
			add(rungraph.Call, asked, steps.CallKey(asked))
			add(rungraph.Result, steps.Result{Text: message.Text, IsError: message.IsError}, message.Text)
		default:
			add(rungraph.Prompt, steps.Prompt{Text: message.Text}, message.Text)
		}
	}
	addReply(steps.Reply{Reply: call.Reply, Model: call.Model, Usage: call.Usage, HadTools: len(call.Tools) > 0})
	return drafts
}
