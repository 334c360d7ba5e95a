// Package task holds the types and error codes that the rest of Forge shares. Their JSON is the public contract.
package task

import (
	"crypto/rand"
	"encoding/hex"
	"regexp"
	"slices"
	"time"
)

// State is where a task is in its life.
type State string

// The states of a task.
const (
	Pending   State = "PENDING"
	Ready     State = "READY"
	Running   State = "RUNNING"
	Verifying State = "VERIFYING"
	Blocked   State = "BLOCKED"
	Completed State = "COMPLETED"
	Failed    State = "FAILED"
	Cancelled State = "CANCELLED"
)

// States lists every state.
var States = []State{Pending, Ready, Running, Verifying, Blocked, Completed, Failed, Cancelled}

// Mode says how far a task goes by itself.
type Mode string

// The modes of a task.
const (
	Autonomous  Mode = "autonomous"
	PlanOnly    Mode = "plan_only"
	Interactive Mode = "interactive"
	VerifyOnly  Mode = "verify_only"
)

// StageName is one of the eight stages.
type StageName string

// The eight stages.
const (
	StageProject        StageName = "project"
	StageRequirements   StageName = "requirements"
	StageArchitecture   StageName = "architecture"
	StageImplementation StageName = "implementation"
	StageIntegration    StageName = "integration"
	StageVerification   StageName = "verification"
	StageSecurity       StageName = "security"
	StageRelease        StageName = "release"
)

// StageStatus is how far a stage has come.
type StageStatus string

// The states of a stage.
const (
	StagePending StageStatus = "pending"
	StageRunning StageStatus = "running"
	StageDone    StageStatus = "done"
	StageFailed  StageStatus = "failed"
	StageSkipped StageStatus = "skipped"
)

// Stage is one step of a task's plan.
type Stage struct {
	Stage      StageName   `json:"stage"`
	Status     StageStatus `json:"status" enum:"pending,running,done,failed,skipped"`
	DurationMS int64       `json:"duration_ms"`
}

// Task is one goal, and all that is known of its build.
type Task struct {
	TaskID         string         `json:"task_id"`
	ID             string         `json:"id" doc:"The same as task_id"`
	Goal           string         `json:"goal"`
	Requirements   []string       `json:"requirements"`
	Mode           Mode           `json:"mode"`
	Kind           string         `json:"kind" doc:"Empty until the goal is understood"`
	Stack          string         `json:"stack"`
	State          State          `json:"state" enum:"PENDING,READY,RUNNING,VERIFYING,BLOCKED,COMPLETED,FAILED,CANCELLED"`
	Progress       float64        `json:"progress_percentage"`
	WorkspacePath  string         `json:"workspace_path" doc:"Relative to the data folder"`
	MaxBudget      float64        `json:"max_budget" doc:"US dollars of model use"`
	BudgetConsumed float64        `json:"budget_consumed"`
	Usage          Usage          `json:"usage"`
	CreatedAt      time.Time      `json:"created_at"`
	UpdatedAt      time.Time      `json:"updated_at"`
	Plan           []Stage        `json:"plan"`
	Ledger         []Entry        `json:"ledger"`
	Assumptions    []string       `json:"assumptions"`
	Report         OptionalReport `json:"report"`
	ReportStale    bool           `json:"report_stale" doc:"The files differ from those that were verified"`
	Repairs        []Repair       `json:"repairs"`
	Error          *Code          `json:"error"`
	ErrorMessage   *string        `json:"error_message"`
}

// OptionalReport is a report, or {} in JSON until the battery has run.
type OptionalReport struct{ *Report }

var idPattern = regexp.MustCompile(`^task_[0-9a-f]{12}$`)

// NewID returns a random task id.
func NewID() string { return "task_" + randomName() }

// NewRunID returns a random id for a run that has no task.
func NewRunID() string { return "run_" + randomName() }

func randomName() string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	return hex.EncodeToString(random[:])
}

// ValidID reports whether id has the form that NewID gives, and so is safe as a folder name.
func ValidID(id string) bool { return idPattern.MatchString(id) }

// Stopped reports whether the task will do nothing more unless it is asked to.
func (t *Task) Stopped() bool {
	if t.State == Ready {
		return t.Mode == PlanOnly && t.StageDone(StageArchitecture)
	}
	return t.State == Blocked || t.Ended()
}

// Ended reports whether the task has its verdict or was cancelled.
func (t *Task) Ended() bool { return slices.Contains([]State{Completed, Failed, Cancelled}, t.State) }

// HasFiles reports whether the task's project was written.
func (t *Task) HasFiles() bool { return t.StageDone(StageImplementation) }

// StageDone reports whether the named stage has finished well.
func (t *Task) StageDone(name StageName) bool {
	return slices.ContainsFunc(t.Plan, func(s Stage) bool { return s.Stage == name && s.Status == StageDone })
}
