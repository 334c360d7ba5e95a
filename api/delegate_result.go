package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"forge/internal/engine"
	"forge/internal/task"
)

// The statuses of a result, besides BLOCKED.
const (
	statusSuccess   = "SUCCESS"
	statusFailed    = "FAILED"
	statusPartial   = "PARTIAL_FAILURE"
	statusRunning   = "RUNNING"
	statusPlanned   = "PLANNED"
	statusCancelled = "CANCELLED"
	statusError     = "ERROR"
)

// result answers an envelope. It has no field "state", which one caller would read in the place of Status.
type result struct {
	TaskID          string         `json:"task_id" doc:"The envelope's, if it had one; result.forge_task_id is Forge's"`
	TargetAgent     string         `json:"target_agent"`
	Status          string         `json:"status" enum:"SUCCESS,FAILED,PARTIAL_FAILURE,RUNNING,PLANNED,BLOCKED,CANCELLED,ERROR"`
	Summary         string         `json:"summary"`
	Error           *string        `json:"error"`
	ExecutionTimeMS int64          `json:"execution_time_ms"`
	Result          map[string]any `json:"result"`
	Manifest        *manifest      `json:"verification_manifest,omitempty"`
	Receipt         *receipt       `json:"receipt,omitempty" doc:"Only once the work has ended"`

	// evidence is what was observed of a success.
	evidence map[string]any
}

type receipt struct {
	RequestedAction string         `json:"requested_action"`
	Target          string         `json:"target"`
	Decision        string         `json:"authorization_decision"`
	Timestamp       time.Time      `json:"execution_timestamp"`
	Result          map[string]any `json:"result"`
	Evidence        map[string]any `json:"verification_evidence"`
	FailureReason   *string        `json:"failure_reason"`
}

func (r result) isUnfinished() bool {
	return r.Status == statusRunning || r.Status == string(task.Blocked)
}

func (r result) httpStatus(readsOnlyThat bool) int {
	switch {
	case r.isUnfinished():
		return http.StatusAccepted
	case r.Error != nil && readsOnlyThat:
		return http.StatusUnprocessableEntity
	}
	return http.StatusOK
}

func (r result) named(id string) result {
	own, _ := r.Result["forge_task_id"].(string)
	r.TaskID, r.TargetAgent = cmp.Or(id, own, task.NewID()), "forge"
	return r
}

// withReceipt spells the action and the target as the envelope does, since callers compare them exactly.
func (r result) withReceipt(e envelope) result {
	if r.isUnfinished() || r.Status == statusPlanned {
		return r
	}
	if r.evidence == nil {
		r.evidence = map[string]any{}
	}
	r.Receipt = &receipt{
		RequestedAction: cmp.Or(e.Action, e.action()), Target: cmp.Or(e.TargetAgent, "forge"), Decision: "AUTHORIZED",
		Timestamp: time.Now().UTC().Truncate(time.Millisecond), Result: map[string]any{"verified": r.Error == nil}, Evidence: r.evidence, FailureReason: r.Error,
	}
	return r
}

func (s *server) resultOf(ctx context.Context, o engine.Outcome) result {
	t := o.Task
	r := result{Result: map[string]any{
		"forge_task_id": t.ID, "goal": t.Goal, "state": t.State, "mode": t.Mode, "progress_percentage": t.Progress, "created_at": t.CreatedAt,
		"plan_stages": t.Plan, "report_stale": t.ReportStale, "artifacts": []string{},
	}}
	r.Status, r.Summary = judge(o)
	if !t.Ended() {
		return r
	}
	if r.Status != statusSuccess {
		r.Error = &r.Summary
	}
	r.Result["error_code"], r.Result["ledger"], r.Result["assumptions"], r.Result["repairs"] = t.Error, t.Ledger, t.Assumptions, t.Repairs
	r.Result["provider"] = s.Engine.ProviderOf(t)
	r.Result["artifacts"], r.Result["primary_source"] = s.Engine.Sample(ctx, t.ID)
	if report := t.Report.Report; report != nil && t.State != task.Cancelled {
		r.Manifest = manifestOf(t)
		r.Result["manifest"] = r.Manifest
		r.evidence = map[string]any{"all_passed": r.Manifest.AllPassed, "score": report.Score, "tree_sha256": report.TreeSHA256}
	}
	if done := o.Refactored; done != nil && r.evidence != nil {
		r.evidence["refactoring"] = done.Status
		r.Result["refactor_status"], r.Result["modified_files"], r.Result["diff"], r.Result["unmet"] = done.Status, done.ModifiedFiles, done.Diff, done.Unmet
	}
	return r
}

func judge(o engine.Outcome) (status, summary string) {
	switch t, done := o.Task, o.Refactored; {
	case t.State == task.Cancelled:
		return statusCancelled, "The task was cancelled"
	case t.State == task.Blocked:
		return string(task.Blocked), "The task waits to be resumed"
	case !t.Stopped():
		return statusRunning, "The task has no verdict yet; send the envelope again, or ask for its status"
	case !t.Ended():
		return statusPlanned, "The task has its plan; nothing was built or checked"
	case done != nil && done.IsCompleted():
		return statusSuccess, done.Summary
	case done != nil:
		return map[bool]string{true: statusPartial, false: statusFailed}[done.Status == "PARTIAL"], strings.Join(append([]string{done.Summary}, done.Unmet...), " ")
	case t.State == task.Completed:
		return statusSuccess, fmt.Sprintf("Verified: all %d checks that apply passed", len(manifestOf(t).Stages))
	case *t.Error == task.NeedsModel && t.HasFiles():
		return statusPartial, *t.ErrorMessage
	default:
		return statusFailed, *t.ErrorMessage
	}
}
