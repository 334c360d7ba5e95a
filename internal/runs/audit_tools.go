package runs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"forge/internal/guided"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// ToolAudit is how the cheaper model did on the turns after one tool.
type ToolAudit struct {
	Tool    string  `json:"tool"`
	Passed  int     `json:"passed" doc:"Tasks, or turns of runs with no task"`
	Failed  int     `json:"failed"`
	Skipped int     `json:"skipped"`
	Saving  float64 `json:"saving" doc:"US dollars, over those that passed"`
	Reason  string  `json:"reason,omitempty" doc:"Why the last was skipped"`
}

func (t *ToolAudit) count(passes bool, saving float64) {
	if passes {
		t.Passed, t.Saving = t.Passed+1, t.Saving+saving
	} else {
		t.Failed++
	}
}

func (a *audit) tool(name string) *ToolAudit {
	if a.tools[name] == nil {
		a.tools[name] = &ToolAudit{Tool: name}
	}
	return a.tools[name]
}

// toolsBefore returns those whose results the reply at the end of a path answers. In a task, Forge checks unasked too.
func toolsBefore(path []store.Step, isTask bool) (tools []string) {
	for _, step := range slices.Backward(path[:len(path)-1]) {
		switch {
		case step.Kind == rungraph.Reply:
			return tools
		case steps.Opens(step):
			return nil
		case step.Kind == rungraph.Call:
			tools = append(tools, steps.Read[model.Call](step).Name)
		case step.Kind == rungraph.Check && isTask:
			tools = append(tools, "check")
		}
	}
	return nil
}

// tryRules makes a task again for each tool, from the first turn after it, with the one rule that gives those turns to the target.
func (a *audit) tryRules(ctx context.Context, stored store.Run) {
	run, err := a.load(ctx, stored.ID)
	if err != nil {
		return // its own line tells of that
	}
	build := steps.Parts(run.path)[0]
	seen := map[string]bool{}
	for i, step := range build {
		if step.Kind != rungraph.Reply {
			continue
		}
		for _, tool := range toolsBefore(build[:i+1], true) {
			if !seen[tool] && slices.Contains(guided.ToolNames(), tool) {
				seen[tool] = true
				a.tryRule(ctx, run.Run, build, i, a.tool(tool))
			}
		}
	}
}

func (a *audit) tryRule(ctx context.Context, source store.Run, build []store.Step, turn int, tally *ToolAudit) {
	rule := tally.Tool + ":" + a.TargetModel
	tried, err := a.tryWithin(ctx, source, build[turn-1], store.Course{Model: source.Model, Rules: []string{rule}})
	if err == nil && !slices.ContainsFunc(tried.part[min(turn, len(tried.part)):], func(step store.Step) bool {
		return step.Kind == rungraph.Reply && steps.Read[steps.Reply](step).Model.String() == a.TargetModel
	}) {
		err = task.Invalidf("the rule gave the model no turn")
	}
	if err != nil {
		tally.Skipped, tally.Reason = tally.Skipped+1, a.masked(err.Error())
		return
	}
	tally.count(tried.State == task.Completed, steps.Cost(build).Dollars-steps.Cost(tried.part).Dollars)
	a.Progress(fmt.Sprintf("%s with %s: %s", source.ID, rule, tried.State))
}

// advice suggests the rules that never failed, and saved something. Forge refuses a rule for another agent's tool.
func (a *audit) advice() (tools []ToolAudit, rules []string) {
	tools, rules = []ToolAudit{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(a.tools)) {
		tally := *a.tools[name]
		if tools = append(tools, tally); tally.Passed > 0 && tally.Failed == 0 && tally.Saving > 0 && slices.Contains(guided.ToolNames(), name) {
			rules = append(rules, name+":"+a.TargetModel)
		}
	}
	return tools, rules
}
