package assistant

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"forge/internal/agent"
	"forge/internal/assistant/kit"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

//go:embed prompts/child.md
var childPrompt string

// The purposes of the runs that a conversation makes beside its own.
const (
	forChild  = "child"
	forRevert = "revert"
)

// worker is the agent that the person talks to, which has no name, or one of its children.
type worker struct {
	*request
	name  string
	depth int
	given []tool
	// seen is the conversation's for the first, and started is when it set to work.
	seen    sights
	started time.Time
}

func (w *worker) converse(ctx context.Context, run *rungraph.Run, job agent.Job, past steps.Talk) (string, error) {
	const mostOfGuide = 16_000
	if guide, err := w.config.Folder.Text("AGENTS.md"); err == nil {
		job.System += "\nThe project's AGENTS.md says:\n\n" + agent.Clip(guide, mostOfGuide)
	}
	job.Checkout, job.OnReply = w, func(text string) { w.tell(Event{Type: Replied, Agent: w.name, Text: text}) }
	for _, tool := range w.given {
		job.Tools = append(job.Tools, w.bound(tool))
	}
	return agent.New(agent.Config{
		Models: w.config.Models, Routes: w.routes, Limits: agent.Limits{Turns: w.config.MaxReplies}, Purse: w.purse, Run: run, Folder: w.config.Folder,
		OnCall:   func(model.Ref, task.Usage, error) {},
		OnText:   func(piece string) { w.tell(Event{Type: Text, Agent: w.name, Text: piece}) },
		Progress: func(message string) { w.noticef("%s", message) },
	}).Converse(ctx, job, past)
}

func (c *Conversation) childTool() tool {
	lines := []string{"Start another agent, which sees only your prompt, and get its report. Several calls in one reply run side by side. The agents:"}
	for _, role := range c.roles {
		lines = append(lines, fmt.Sprintf("- %s: %.300s", role.Name, role.Description))
	}
	made := newTool(kit.Read, childName, strings.Join(lines, "\n"), (*worker).delegate) // a child can do no more than its parent
	made.IsParallel = true
	return made
}

func (w *worker) delegate(ctx context.Context, in struct {
	Name   string `json:"name" doc:"Which agent"`
	Prompt string `json:"prompt" doc:"Its whole task"`
}) (string, error) {
	i := slices.IndexFunc(w.roles, func(role kit.Role) bool { return strings.EqualFold(role.Name, strings.TrimSpace(in.Name)) })
	if i < 0 || strings.TrimSpace(in.Prompt) == "" {
		return "", fmt.Errorf("give a prompt, and one of these names: %s", strings.Join(w.About().Agents, ", "))
	}
	number := int(w.children.Add(1))
	if number > w.config.MaxChildren {
		return "", fmt.Errorf("one request may start %d agents (max_children), and has; do this yourself", w.config.MaxChildren)
	}
	role := w.roles[i]
	child := &worker{request: w.request, name: fmt.Sprintf("%s-%d", role.Name, number), depth: w.depth + 1, seen: sights{}, started: time.Now()}
	child.given = slices.DeleteFunc(slices.Clone(w.given), func(t tool) bool {
		return t.Name == checkName || t.Name == childName && child.depth >= w.config.MaxDepth ||
			role.IsReadOnly && t.kind != kit.Read || role.Tools != nil && !kit.Matches(role.Tools, t.Name)
	})
	run, err := w.config.Graph.OpenAtEnd(ctx, store.Run{
		ID: task.NewRunID(), Kind: store.AgentRun, Title: fmt.Sprintf("%s: %.280s", role.Name, in.Prompt), Folder: string(w.config.Folder), Source: w.id, Purpose: forChild,
	})
	if err != nil {
		return "", err
	}
	defer w.purse.Join()()
	report, err := child.converse(ctx, run, agent.Job{Name: role.Name, System: childPrompt + "\n" + role.Prompt, Prompt: in.Prompt, Files: child.mentioned(ctx, in.Prompt)}, steps.Talk{})
	if err != nil {
		return "", fmt.Errorf("%s did not finish: %w. Its last words: %s", child.name, err, cmp.Or(report, "none"))
	}
	return report, nil
}
