package assistant

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"forge/internal/agent"
	"forge/internal/patch"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/task"
	"forge/internal/text"
)

// MaxPromptBytes bounds one request.
const MaxPromptBytes = 200_000

//go:embed prompts/system.md
var systemPrompt string

const (
	planPrompt     = "\n\n(Plan first: you can only read for now. Look at the code, and answer with a short numbered plan for the person to approve.)"
	planIsOver     = "\n\n(You are no longer planning: you may write and run things.)"
	wasInterrupted = "(The person stopped that request. Do not go on with it unless they ask you to.)"
	planApproved   = "The plan is approved, and you may now write and run things. Carry it out."
)

// request is one turn under way, which the agent and its children share.
type request struct {
	*Conversation
	purse      *agent.Purse
	isPlanning bool
	children   atomic.Int32
	// refused is guarded by asking, and the rest by writing.
	refused  []string
	changes  patch.Patch
	warnings []string
	checks
}

// Ask has the agent work on a request to its end, which ctx may bring about. With isPlan it only reads until the person has
// approved its plan. An error means that nothing was begun.
func (c *Conversation) Ask(ctx context.Context, prompt string, isPlan bool) (Outcome, error) {
	if prompt = strings.TrimSpace(string(text.Decode([]byte(prompt)))); prompt == "" {
		return Outcome{}, task.Invalidf("the prompt is empty")
	} else if len(prompt) > MaxPromptBytes {
		return Outcome{}, task.Errorf(task.PayloadTooLarge, "the prompt is longer than %d bytes; put it in a file, and name that", MaxPromptBytes)
	}
	lasting := context.WithoutCancel(ctx) // a request that is interrupted at once still has its outcome
	past, err := c.history(lasting)
	if err != nil {
		return Outcome{}, err
	} else if err := c.begin(lasting, steps.Turn{Prompt: prompt, IsPlan: isPlan}); err != nil {
		return Outcome{}, err
	}
	r := &request{Conversation: c, isPlanning: isPlan, purse: agent.NewPurse(agent.Limits{Dollars: c.config.Budget, Tokens: c.config.MaxTokens})}
	r.isUnchecked = past.isUnchecked && !isPlan
	if isPlan {
		prompt += planPrompt
	} else if len(past.turns) > 0 && past.turns[len(past.turns)-1].IsPlan {
		prompt += planIsOver
	}
	answer, err := r.work(ctx, prompt)
	if ctx.Err() != nil {
		_, err = rungraph.Note(lasting, c.run, rungraph.Prompt, steps.Prompt{Text: wasInterrupted})
	} else if r.isUnchecked {
		err = cmp.Or(err, r.check(ctx))
	}
	if r.report == nil && !r.isUnchecked && past.hasFailed {
		r.warn("The checks failed after an earlier turn's change, and have not been made since.")
	}
	outcome := r.outcome(ctx, err)
	outcome.Turn, outcome.Answer = len(past.turns)+1, c.config.Battery.Redactor.String(answer)
	return outcome, nil
}

// begin opens the run if this is its first turn. That step stays even if all turns are reverted.
func (c *Conversation) begin(ctx context.Context, turn steps.Turn) (err error) {
	if record := c.run.Record(); record.Head == "" {
		record.Title = fmt.Sprintf("%.300s", turn.Prompt)
		if c.run, err = c.config.Graph.OpenAtEnd(ctx, record); err != nil {
			return err
		} else if _, err = rungraph.Note(ctx, c.run, rungraph.Goal, steps.Goal{Goal: "Work in " + record.Folder}); err != nil {
			return err
		}
	}
	_, err = rungraph.Note(ctx, c.run, rungraph.Turn, turn)
	return err
}

func (r *request) work(ctx context.Context, prompt string) (string, error) {
	main := &worker{request: r, given: r.tools, seen: r.seen, started: time.Now()}
	for {
		past, err := r.history(ctx)
		if err != nil {
			return "", err
		}
		job := agent.Job{Name: "agent", System: systemPrompt, Prompt: prompt, Files: main.mentioned(ctx, prompt), Judge: r.judge}
		answer, err := main.converse(ctx, r.run, job, steps.TalkOf(past.path))
		if err != nil || !r.isPlanning {
			return answer, err
		}
		switch verdict := r.ask(ctx, Question{Kind: AboutPlan, Text: "Carry out this plan?", Detail: answer}); {
		case verdict.isYes():
			r.isPlanning, prompt = false, planApproved
		case verdict.Reason != "":
			prompt = "The plan is not approved: " + verdict.Reason + planPrompt
		default:
			return answer, context.Cause(ctx)
		}
	}
}

func (r *request) warn(warning string) {
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

func (r *request) outcome(ctx context.Context, err error) Outcome {
	mask := r.config.Battery.Redactor.String
	o := Outcome{
		Status: Answered, Run: r.id, Files: r.changes.Files(), Diff: mask(diffOf(r.changes)), Report: r.report, Usage: r.purse.Spent(),
		IsPlanning: r.isPlanning, Refused: []string{}, Warnings: append([]string{}, slices.Concat(r.warnings, warningsOf(r.changes), r.remarks())...),
	}
	for _, what := range r.refused {
		if what = mask(what); !slices.Contains(o.Refused, what) {
			o.Refused = append(o.Refused, what)
		}
	}
	switch _, gaveUp := errors.AsType[*agent.GaveUp](err); {
	case ctx.Err() != nil:
		o.Status = Interrupted
	case gaveUp:
		o.Status, o.Detail = Stopped, err.Error()
	case err != nil:
		o.Status, o.Error, o.Detail = Stopped, task.CodeOf(err), mask(r.reworded(err))
	case r.isPlanning:
		o.Status = Planned
	case !r.hasChanged() && len(o.Refused) > 0:
		o.Status = Refused
	case !r.hasChanged():
	case r.hasFailed():
		o.Status = Failed
	case !r.report.Passed || slices.ContainsFunc(r.unseen, isSource):
		o.Status = Unchecked
	default:
		o.Status = Passed
	}
	return o
}

var keyVariable = regexp.MustCompile(`\b[A-Z]+_API_KEY\b`)

// reworded names the agent's settings where an error names a task's.
func (r *request) reworded(err error) string {
	detail := strings.ReplaceAll(err.Error(), "max_budget", "the budget")
	if r.config.Endpoint != "" {
		detail = keyVariable.ReplaceAllLiteralString(detail, "the key_env of the endpoint "+r.config.Endpoint)
	}
	return detail
}
