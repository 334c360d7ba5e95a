package store

import (
	"encoding/json"
	"time"

	"forge/internal/task"
)

// Record is a task, and what Forge keeps about it that callers do not see.
type Record struct {
	task.Task
	// Approved says that the caller has let the task go on past its plan.
	Approved bool
	Terms    Terms
	Work     Work
}

// Inputs are the parts of a request that its task does not show.
type Inputs struct {
	Spec      string            `json:"-"`
	AfterTool []string          `json:"after_tool,omitempty"`
	Files     map[string]string `json:"files,omitempty"`
	RepoURL   string            `json:"repo_url,omitempty"`
	LocalPath string            `json:"local_path,omitempty"`
}

// Terms are those on which a task's files are judged, whatever a model or a command has since made of its forge.toml.
type Terms struct {
	// Settings is the text of forge.toml.
	Settings    string         `json:"settings,omitempty"`
	Inherited   []task.Finding `json:"inherited,omitempty"`
	TestTimeout time.Duration  `json:"test_timeout,omitempty"`
}

// Work says what is to be done on a task, and by whom.
type Work struct {
	// Again is the latest work that was asked for after the build, if any. The task is then never built anew.
	Again string `json:"again,omitempty"`
	// Then is work that is to follow the first verification.
	Then string `json:"then,omitempty"`
	// Refactoring is the request of a refactoring that was queued, and Refactored its result.
	Refactoring json.RawMessage `json:"refactoring,omitempty"`
	Refactored  json.RawMessage `json:"refactored,omitempty"`
	IsPaused    bool            `json:"paused,omitempty"`
	// Ticket is that of the one job that may work on the task; it is empty for a build that no queue runs. Pass is that of
	// the one run of that job that may save.
	Ticket string `json:"ticket,omitempty"`
	Pass   string `json:"pass,omitempty"`
	// Callback is where to tell of the task. EnvelopeID is the caller's own name for it.
	Callback   string `json:"callback,omitempty"`
	EnvelopeID string `json:"envelope_id,omitempty"`
	// TellsStart says that the callback is for the start too.
	TellsStart bool `json:"tells_start,omitempty"`
	// Tree is the hash of the project as a shared database has it.
	Tree string `json:"tree,omitempty"`
	// Verified is the hash of the whole project as it was verified, if the report's leaves out files that git ignores.
	Verified string `json:"verified,omitempty"`
	// Seconds is how long the task took to its first verdict.
	Seconds float64 `json:"seconds,omitempty"`
	Course  Course  `json:"course,omitzero"`
}

// Course says where a task's replies come from, if not simply from the configured models.
type Course struct {
	// Source is the run that the task was made from. Follows says that its work is the one that its own run has pinned.
	Source  string `json:"source,omitempty"`
	Follows bool   `json:"follows,omitempty"`
	// Model takes the place of the configured ones, and Rules of all routing rules.
	Model string   `json:"model,omitempty"`
	Rules []string `json:"rules,omitempty"`
	// Tape is a run whose replies take the place of any model's, from the part of it that has the number TapePart.
	Tape     string `json:"tape,omitempty"`
	TapePart int    `json:"tape_part,omitempty"`
	// Renews lets the model past the limit that stopped it.
	Renews bool `json:"renews,omitempty"`
}

// row holds the task as one JSON document, beside the columns that queries need.
type row struct {
	Seq      int64 `gorm:"primaryKey"`
	ID       string
	State    task.State
	Approved bool
	Document task.Task `gorm:"serializer:json"`
	Spec     string
	Inputs   Inputs `gorm:"serializer:json"`
	Terms    Terms  `gorm:"serializer:json"`
	Work     Work   `gorm:"serializer:json"`
	// Touched is when it last changed, in Unix milliseconds.
	Touched int64
}

func (row) TableName() string { return "tasks" }

func rowOf(r Record) row {
	return row{ID: r.ID, State: r.State, Approved: r.Approved, Document: r.Task, Terms: r.Terms, Work: r.Work, Touched: Now().UnixMilli()}
}

func (r row) record() Record {
	return Record{Task: r.Document, Approved: r.Approved, Terms: r.Terms, Work: r.Work}
}
