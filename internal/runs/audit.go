package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
)

// Audit asks which runs a cheaper model could have made.
type Audit struct {
	TargetModel string   `json:"target_model" doc:"[provider/]model"`
	Runs        []string `json:"runs,omitempty" doc:"By default the latest that another model made, once for each goal"`
	Limit       int      `json:"limit,omitempty" doc:"How many of those; 20 by default, 500 at most"`
	ByTool      bool     `json:"by_tool,omitempty" doc:"Also try the model on only the turns after each tool"`
	JudgeModel  string   `json:"judge_model,omitempty" doc:"Judges the runs that have no report"`
	MaxBudget   *float64 `json:"max_budget,omitempty" doc:"US dollars for the whole audit; 10 by default"`
}

// Audited is the answer.
type Audited struct {
	TargetModel string       `json:"target_model"`
	Runs        []AuditedRun `json:"runs"`
	Passed      int          `json:"passed"`
	Failed      int          `json:"failed"`
	Skipped     int          `json:"skipped"`
	Saving      float64      `json:"saving" doc:"US dollars, over the runs that still pass"`
	Tools       []ToolAudit  `json:"tools"`
	Rules       []string     `json:"rules" doc:"For FORGE_AFTER_TOOL. Each was tried alone"`
	Usage       task.Usage   `json:"usage" doc:"What the audit paid for"`
}

// AuditedRun is how one run went on the cheaper model.
type AuditedRun struct {
	RunID   string     `json:"run_id"`
	Title   string     `json:"title"`
	Model   string     `json:"model"`
	Status  string     `json:"status" enum:"passed,failed,skipped"`
	Judge   string     `json:"judge,omitempty" doc:"battery, or the model that judged"`
	Reason  string     `json:"reason,omitempty"`
	TrialID string     `json:"trial_id,omitempty" doc:"The run that the audit made"`
	Before  task.Usage `json:"before"`
	After   task.Usage `json:"after"`
	Saving  float64    `json:"saving" doc:"US dollars; 0 unless it passed"`
}

// The statuses of an audited run.
const (
	passed  = "passed"
	failed  = "failed"
	skipped = "skipped"
)

type audit struct {
	*Service
	Audit
	purse         purse
	target, judge *agent.Agent
	tools         map[string]*ToolAudit
}

// Audit makes runs again on another model, for as long as its budget lasts.
func (s *Service) Audit(ctx context.Context, request Audit) (result Audited, err error) {
	a := &audit{Service: s, Audit: request, tools: map[string]*ToolAudit{}}
	if a.Limit = cmp.Or(a.Limit, 20); text.Fold(a.TargetModel) == "" || a.Limit < 1 || max(a.Limit, len(a.Runs)) > 500 {
		return result, task.Invalidf("an audit needs a target_model, and takes from 1 to 500 runs")
	} else if a.purse, err = newPurse(a.MaxBudget); err != nil {
		return result, err
	} else if a.target, err = s.speaker(a.TargetModel, a.purse); err != nil {
		return result, err
	}
	defer a.target.Models.Close()
	if a.TargetModel = a.target.Models.Default().String(); a.JudgeModel != "" {
		if a.judge, err = s.speaker(a.JudgeModel, a.purse); err != nil {
			return result, err
		}
		defer a.judge.Models.Close()
	}
	chosen, err := a.choose(ctx)
	result = Audited{TargetModel: a.TargetModel, Runs: []AuditedRun{}}
	for _, run := range chosen {
		result.add(a.one(ctx, run))
	}
	for i := 0; a.ByTool && i < len(chosen); i++ { // after the rest, which the budget is for first
		if chosen[i].Kind == store.TaskRun && result.Runs[i].Before.Calls > 0 {
			a.tryRules(ctx, chosen[i])
		}
	}
	result.Tools, result.Rules = a.advice()
	result.Usage = a.purse.meter.Usage()
	return result, cmp.Or(err, context.Cause(ctx))
}

func (a *Audited) add(run AuditedRun) {
	a.Runs, a.Saving = append(a.Runs, run), a.Saving+run.Saving
	*map[string]*int{passed: &a.Passed, failed: &a.Failed, skipped: &a.Skipped}[run.Status]++
}

func (a *audit) choose(ctx context.Context) (chosen []store.Run, _ error) {
	for _, name := range a.Runs {
		run, err := a.find(ctx, name)
		if err != nil {
			return nil, err
		} else if !slices.Contains(idsOf(chosen), run.ID) {
			chosen = append(chosen, run)
		}
	}
	const page = 1000
	seen := map[string]bool{}
	for offset := 0; len(a.Runs) == 0 && len(chosen) < a.Limit; offset += page {
		runs, err := a.graph.Store.Runs(ctx, store.Run{}, page, offset)
		if err != nil || len(runs) == 0 {
			return chosen, err
		}
		states, err := a.graph.Store.States(ctx, idsOf(runs))
		for _, run := range runs {
			if err != nil || len(chosen) == a.Limit {
				return chosen, err
			} else if run.Model == "" || run.Model == a.TargetModel || run.Purpose != "" && run.Purpose != forFork || run.Kind == store.TaskRun && states[run.ID] != task.Completed {
				continue
			} else if goal := a.goalOf(ctx, run); !seen[goal] {
				chosen, seen[goal] = append(chosen, run), true
			}
		}
	}
	return chosen, nil
}

// goalOf is the same for tasks that were asked the same.
func (a *audit) goalOf(ctx context.Context, run store.Run) string {
	if path, err := a.graph.Load(ctx, run, 1); err == nil && run.Kind == store.TaskRun {
		inputs, _ := a.graph.Store.Inputs(ctx, run.ID) // its trial will tell of an error
		return fmt.Sprint(path[0].Hash, inputs.Files, inputs.RepoURL, inputs.LocalPath)
	}
	return run.ID
}

func (a *audit) one(ctx context.Context, stored store.Run) AuditedRun {
	result := AuditedRun{RunID: stored.ID, Title: a.masked(stored.Title), Model: stored.Model}
	run, err := a.load(ctx, stored.ID)
	if err == nil && run.isTask() {
		err = a.ofTask(ctx, run, &result)
	} else if err == nil {
		err = a.ofTalk(ctx, run, &result)
	}
	if err != nil {
		result.Status, result.Reason = skipped, err.Error()
	} else if result.Status == passed {
		result.Saving = result.Before.Dollars - result.After.Dollars
	}
	result.Reason = a.masked(result.Reason)
	a.Progress(fmt.Sprintf("%s %s", stored.ID, result.Status))
	return result
}

func (a *audit) ofTask(ctx context.Context, run loaded, result *AuditedRun) error {
	build := steps.Parts(run.path)[0]
	verdict, _ := steps.Last(build, rungraph.Verdict)
	if steps.Read[steps.Verdict](verdict).State != task.Completed {
		return task.Invalidf("its build did not pass in the first place")
	} else if result.Before = steps.Cost(build); result.Before.Calls == 0 {
		return task.Invalidf("its build used no model")
	}
	tried, err := a.tryWithin(ctx, run.Run, openingOf(build), store.Course{Model: a.TargetModel})
	result.TrialID, result.After, result.Judge, result.Status = tried.ID, tried.Usage, "battery", passed
	if err == nil && tried.State != task.Completed {
		result.Status, result.Reason = failed, *tried.ErrorMessage
	}
	return err
}

// tryWithin fails if the budget, or anything but the model's work, decided the trial.
func (a *audit) tryWithin(ctx context.Context, source store.Run, from store.Step, course store.Course) (trial, error) {
	if a.purse.limit > 0 && *a.purse.left() == 0 {
		return trial{}, task.Errorf(task.BudgetExceeded, "the audit's budget is spent")
	}
	tried, err := a.try(ctx, source, forAudit, from, course, a.purse)
	if err = cmp.Or(err, inconclusive(tried.Task)); err != nil && tried.ID != "" && tried.Usage.Calls == 0 && a.remove(ctx, tried.ID) == nil {
		tried.ID = ""
	}
	return tried, err
}

// ofTalk asks for each reply anew, after the recorded steps before it.
func (a *audit) ofTalk(ctx context.Context, run loaded, result *AuditedRun) error {
	if a.judge == nil {
		return task.Invalidf("it has no report for the battery to judge by: give a judge_model")
	}
	result.Judge, result.Status = a.judge.Models.Default().String(), passed
	var talk steps.Talk
	for i, step := range run.path {
		if step.Kind == rungraph.Reply && steps.Cost(run.path[i:i+1]).Calls > 0 && (result.Status == passed || a.ByTool) {
			talk.Settle()
			if err := a.ofTurn(ctx, talk, run.path[:i+1], result); err != nil {
				return err
			}
		}
		talk.Add(step)
	}
	if result.Before = steps.Cost(run.path); result.Before.Calls == 0 {
		return task.Invalidf("it has no reply of a model")
	}
	return nil
}

// ofTurn takes the path up to a reply.
func (a *audit) ofTurn(ctx context.Context, talk steps.Talk, path []store.Step, result *AuditedRun) error {
	recorded := last(path)
	reply, err := a.target.Respond(ctx, talk)
	if result.After.Add(steps.Paid(reply.Usage, count(err == nil))); err != nil {
		return err
	}
	candidate, err := a.graph.After(store.Step{}, rungraph.Reply, reply)
	if err != nil {
		return err
	}
	passes, reason, err := judge(ctx, a.judge, talk, recorded, candidate)
	if err != nil {
		return err
	} else if !passes && result.Status == passed {
		result.Status, result.Reason = failed, fmt.Sprintf("step %d: %s", recorded.Number, reason)
	}
	for _, tool := range slices.Compact(slices.Sorted(slices.Values(toolsBefore(path, false)))) {
		if a.ByTool {
			a.tool(tool).count(passes, steps.Read[steps.Reply](recorded).Usage.Dollars-reply.Usage.Dollars)
		}
	}
	return nil
}
