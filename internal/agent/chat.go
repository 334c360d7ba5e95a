package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"forge/internal/agent/internal/reply"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
)

// chat is a person's request under way. The folder is theirs, so no part of it is ever run again from the record, and
// the run takes no snapshots of its own accord.
type chat struct {
	*Agent
	job   *Job
	talk  *conversation
	model model.Ref
	seen  map[string]int
}

// Converse adds the job's Prompt to a conversation, which may be empty, and returns the model's answer. The job needs no
// Judge; one that it has is asked after each answer. The time limit does not hold, since a person may be slow to approve.
func (a *Agent) Converse(ctx context.Context, job Job, past steps.Talk) (answer string, err error) {
	c := &chat{Agent: a, job: &job, model: a.first(), seen: map[string]int{}}
	if past.Settle(); past.Opening.Name == "" {
		c.talk, err = a.open(ctx, job.opening())
	} else {
		c.talk = resumed(withoutReasoning(past))
		c.talk.System, c.talk.Tools = job.System, job.opening().Tools
		err = a.say(ctx, c.talk, shown(job.Files)+job.Prompt)
		c.talk.asked, c.talk.askedIn = a.Run.Scrub(job.Prompt), len(c.talk.turns)
	}
	for turn, isDone := 0, false; err == nil && !isDone; turn++ {
		if turn == a.Limits.Turns {
			return answer, &GaveUp{Why: fmt.Sprintf("after %d replies (max_replies)", turn)}
		}
		answer, isDone, err = c.turn(ctx)
	}
	return answer, err
}

// withoutReasoning does to recorded replies what hear did when they came.
func withoutReasoning(talk steps.Talk) steps.Talk {
	talk.Messages = slices.Clone(talk.Messages)
	for i, message := range talk.Messages {
		if message.Role == model.Assistant {
			talk.Messages[i].Text = said(reply.Answer(message.Text), message.Calls)
		}
	}
	return talk
}

func (c *chat) turn(ctx context.Context) (answer string, isDone bool, _ error) {
	got, err := c.hear(ctx, c.talk, c.model)
	if err != nil {
		return "", false, err
	}
	c.model = c.first()
	c.job.OnReply(got.Text)
	calls, remarks := c.callsOf(got)
	results, err := c.perform(ctx, calls)
	if err != nil {
		return got.Text, false, err
	}
	key, goesOn := "", len(got.Calls)+len(remarks) > 0
	for i, call := range calls {
		key += call.Name + call.Arguments + results[i].Text
		if call.ID != "" {
			c.talk.add(model.Message{Role: model.Result, CallID: call.ID, Tool: call.Name, Text: results[i].Text, IsError: results[i].IsError})
		} else if results[i].IsError || !c.job.tool(call.Name).changes {
			remarks, goesOn = append(remarks, steps.CallSummary(call)+": "+results[i].Text), true
		}
	}
	if !goesOn {
		remains := ""
		if c.job.Judge != nil {
			remains, err = c.job.Judge(ctx)
		}
		if err != nil || remains == "" {
			return got.Text, true, err
		}
		return got.Text, false, c.say(ctx, c.talk, remains)
	}
	if c.seen[key]++; c.seen[key] > maxRepeats {
		return got.Text, false, &GaveUp{Why: "for repeating itself"}
	} else if c.seen[key] == maxRepeats {
		remarks = append(remarks, repeated)
	}
	if len(remarks) > 0 {
		err = c.say(ctx, c.talk, strings.Join(remarks, "\n\n"))
	}
	return got.Text, false, err
}

// callsOf takes no code in the text of a model that has tools for a file: in an answer, it is there to be read.
func (c *chat) callsOf(got steps.Reply) (calls []model.Call, remarks []string) {
	if calls = got.Calls; len(calls) == 0 {
		calls, remarks = c.job.written(got.Reply)
		remarks = slices.DeleteFunc(remarks, func(remark string) bool { return got.HadTools || remark == unnamedCode })
		calls = slices.DeleteFunc(calls, func(call model.Call) bool {
			tool := c.job.tool(call.Name)
			return tool == nil || tool.changes && got.HadTools
		})
	}
	if got.Stop == model.Length {
		remarks = append(remarks, cutOff)
	}
	return calls[:min(len(calls), maxCalls)], remarks
}

// perform makes the calls in order, and those of parallel tools that follow one another side by side.
func (c *chat) perform(ctx context.Context, calls []model.Call) (results []result, _ error) {
	isSerial := func(call model.Call) bool {
		tool := c.job.tool(call.Name)
		return tool == nil || !tool.IsParallel
	}
	for len(calls) > 0 {
		size := slices.IndexFunc(calls, isSerial)
		if size < 0 {
			size = len(calls)
		}
		made := make([]result, size)
		var running sync.WaitGroup
		for i := range made {
			running.Go(func() { made[i] = c.job.use(ctx, c.Folder, calls[i]) })
		}
		running.Wait() // the run is for one goroutine, and their tools may add to it
		for i, call := range calls[:max(size, 1)] {
			kept, err := c.record(ctx, call, func() result {
				if size == 0 {
					return c.job.use(ctx, c.Folder, call)
				}
				return made[i]
			})
			if results = append(results, kept); err != nil {
				return nil, err
			}
		}
		if calls = calls[max(size, 1):]; ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return results, nil
}

func (c *chat) record(ctx context.Context, call model.Call, do func() result) (result, error) {
	if c.model = cmp.Or(c.Routes[call.Name], c.model); c.job.tool(call.Name) == nil {
		c.Progress("the model asked for " + steps.CallSummary(call) + ", and has no such tool")
	}
	if _, err := rungraph.Note(ctx, c.Run, rungraph.Call, model.Call{Name: call.Name, Arguments: call.Arguments}); err != nil {
		return result{}, err
	}
	return rungraph.Note(ctx, c.Run, rungraph.Result, do())
}
