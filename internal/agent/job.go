package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/agent/internal/reply"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
)

// Job is one conversation's work. All in it must follow from the run's steps and the folder, or a resumed run pays again.
type Job struct {
	// Name tells it from the other conversations of a run.
	Name           string
	System, Prompt string
	Files          []File
	// Tools are offered with check, which is Judge.
	Tools []Tool
	// Judge looks at the folder, and returns what remains to be done. Only its empty answer ends the job well.
	Judge func(context.Context) (remains string, _ error)
	// Guard, if set, may refuse a change to a file, with a reason for the model.
	Guard func(Change) error
	// Place, if set, may name the file for code that a model wrote as text with no path.
	Place func(code string) string
	// MoreTurns adds to the limit, for a job that has several parts.
	MoreTurns int

	// Checkout, if set, lists and changes the folder in the tools' stead. OnReply is told of each reply by Converse.
	Checkout Checkout
	OnReply  func(text string)
}

func (j *Job) opening() steps.Prompt {
	start := steps.Prompt{Name: j.Name, System: j.System, Text: j.Prompt, Files: j.Files}
	for _, tool := range j.Tools {
		start.Tools = append(start.Tools, tool.Tool)
	}
	return start
}

// maxRepeats is how often the same calls may end in the same files. maxCalls bounds those of one reply.
const (
	maxRepeats = 3
	maxCalls   = 50
)

const (
	cutOff   = "Your reply was cut off at the token limit, and its unfinished part was dropped. Send less at a time: one short file, or an edit."
	repeated = "You did that before, with the same result. Do something different."
)

// work is a job under way.
type work struct {
	*Agent
	job   *Job
	talk  *conversation
	model model.Ref
	seen  map[string]int
	// callsTools says that the model has called one natively. Code in its text is then only there to be read.
	callsTools bool
	isDone     bool
}

// Work has the model do a job. The error is a *GaveUp if it reached a limit, other than the budget, first.
func (a *Agent) Work(ctx context.Context, job Job) error {
	job.Tools = append(slices.Clone(job.Tools), checkTool)
	talk, err := a.open(ctx, job.opening())
	if err != nil {
		return err
	}
	w := &work{Agent: a, job: &job, talk: talk, model: a.first(), seen: map[string]int{}}
	return a.bounded(ctx, w.finish)
}

func (w *work) finish(ctx context.Context) error {
	turns := w.Limits.Turns + w.job.MoreTurns
	for {
		for range turns {
			if err := w.turn(ctx); err != nil || w.isDone {
				return err
			}
		}
		if err := w.giveUp(ctx, fmt.Sprintf("after %d turns (FORGE_MAX_TURNS)", turns)); err != nil {
			return err
		}
	}
}

// giveUp returns nil if the work is renewed.
func (w *work) giveUp(ctx context.Context, why string) error {
	if isRenewed, err := w.Renewed(ctx, why); err != nil || isRenewed {
		return err
	}
	return &GaveUp{Why: why}
}

func (a *Agent) open(ctx context.Context, start steps.Prompt) (*conversation, error) {
	a.place = steps.Place{Conversation: start.Name, Nth: a.opened[start.Name]}
	a.opened[start.Name]++
	start, err := rungraph.Note(ctx, a.Run, rungraph.Prompt, start)
	return &conversation{Prompt: start}, err
}

// hear adds the model's next reply to a conversation, without its reasoning, and without calls that may be unfinished.
func (a *Agent) hear(ctx context.Context, talk *conversation, ref model.Ref) (steps.Reply, error) {
	answer, err := a.next(ctx, talk, ref)
	if err != nil {
		return answer, err
	}
	answer.Role, answer.Text = model.Assistant, reply.Answer(answer.Text)
	if answer.Stop == model.Length {
		answer.Calls = answer.Calls[:max(0, len(answer.Calls)-1)]
	}
	answer.Calls = answer.Calls[:min(len(answer.Calls), maxCalls)]
	answer.Text = said(answer.Text, answer.Calls)
	kept := answer.Message
	if answer.Stop == model.Length { // a small model would take up a long loop again
		kept.Text = Clip(kept.Text, 1000)
	}
	talk.add(kept)
	if answer.Stop == model.Refused {
		return answer, &GaveUp{Why: "by its provider, which refused the request", ForGood: true}
	}
	return answer, nil
}

// said returns a reply's text, or a stand-in if it is empty, which providers refuse to be sent back.
func said(text string, calls []model.Call) string {
	if strings.TrimSpace(text) == "" && len(calls) == 0 {
		return "(no reply)"
	}
	return text
}

func (a *Agent) say(ctx context.Context, talk *conversation, text string) error {
	kept, err := rungraph.Note(ctx, a.Run, rungraph.Prompt, steps.Prompt{Text: text})
	talk.add(model.Message{Role: model.User, Text: kept.Text})
	return err
}

func (w *work) turn(ctx context.Context) error {
	answer, err := w.hear(ctx, w.talk, w.model)
	if err != nil {
		return err
	}
	w.model, w.callsTools = w.first(), w.callsTools || len(answer.Calls) > 0
	calls, remarks := w.callsOf(answer)
	key, wantsToGoOn := "", len(answer.Calls) > 0
	for _, call := range calls {
		result, err := w.call(ctx, call)
		if err != nil || w.isDone {
			return err
		}
		key += call.Name + call.Arguments
		tool := w.job.tool(call.Name)
		if wantsToGoOn = wantsToGoOn || tool != nil && !tool.changes; call.ID != "" {
			w.talk.add(model.Message{Role: model.Result, CallID: call.ID, Tool: call.Name, Text: result.Text, IsError: result.IsError})
		} else if result.IsError || !tool.changes {
			remarks = append(remarks, steps.CallSummary(call)+": "+result.Text)
		}
	}
	// A reply of nothing but files is as good as "done", and spares the model a turn.
	if !wantsToGoOn {
		remains, err := w.judge(ctx)
		if err != nil || w.isDone {
			return err
		}
		key, remarks = remains, append(remarks, remains)
	}
	key += w.Run.Tree()
	if w.seen[key]++; w.seen[key]%maxRepeats == 0 {
		if err := w.giveUp(ctx, "for repeating itself"); err != nil {
			return err
		}
	}
	if w.seen[key] > 1 {
		remarks = append(remarks, repeated)
	}
	if len(remarks) == 0 {
		return nil
	}
	return w.say(ctx, w.talk, strings.Join(remarks, "\n\n"))
}

// callsOf returns a reply's calls, native or written, and what the model must be told of those that were not taken.
func (w *work) callsOf(answer steps.Reply) (calls []model.Call, remarks []string) {
	if calls = answer.Calls; len(calls) == 0 {
		calls, remarks = w.job.written(answer.Reply)
		if w.callsTools && answer.HadTools && len(calls)+len(remarks) > 0 {
			calls, remarks = nil, []string{"Code in your text is not written to files: call the tools for that."}
		}
	}
	if answer.Stop == model.Length {
		remarks = append(remarks, cutOff)
	}
	return calls[:min(len(calls), maxCalls)], remarks
}

func (w *work) judge(ctx context.Context) (string, error) {
	remains, err := w.job.Judge(ctx)
	w.isDone, w.model = err == nil && remains == "", cmp.Or(w.Routes[checkTool.Name], w.model)
	return remains, err
}
