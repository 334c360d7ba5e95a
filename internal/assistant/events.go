package assistant

import (
	"context"

	"forge/internal/task"
)

// Person is whom the agent works for. Its methods are called from several goroutines, but for one Ask at a time.
type Person interface {
	Tell(Event)
	// Ask must return once ctx has ended.
	Ask(context.Context, Question) Answer
}

// The types of Event. Their JSON is part of the headless protocol, as is that of all types in this file.
const (
	Text     = "text"     // a piece of a reply, as it arrives
	Replied  = "reply"    // a whole reply
	Called   = "call"     // a tool is about to be used
	Returned = "result"   // what it gave
	Changed  = "change"   // files were written
	Progress = "progress" // what Forge is doing
	Notice   = "notice"   // what the person should know
)

// Event is something that has happened.
type Event struct {
	Type string `json:"type"`
	// Agent names the child that it comes from, such as explore-2.
	Agent     string   `json:"agent,omitempty"`
	Text      string   `json:"text,omitempty"`
	Tool      string   `json:"tool,omitempty"`
	Arguments string   `json:"arguments,omitempty"`
	IsError   bool     `json:"is_error,omitempty"`
	Files     []string `json:"files,omitempty"`
	Diff      string   `json:"diff,omitempty"`
	// WasAsked says that a Question has just shown the diff.
	WasAsked bool `json:"-"`
}

// The kinds of Question.
const (
	AboutWrite   = "write"
	AboutCommand = "command"
	AboutFetch   = "fetch"
	AboutPlan    = "plan"
	AboutTrust   = "trust"
	AboutRevert  = "revert"
)

// Question asks for approval.
type Question struct {
	Kind  string `json:"kind"`
	Agent string `json:"agent,omitempty"`
	Tool  string `json:"tool,omitempty"`
	// Text is the question, and Detail the command, the arguments, the plan or the list that it is about.
	Text     string   `json:"text"`
	Detail   string   `json:"detail,omitempty"`
	Files    []string `json:"files,omitempty"`
	Diff     string   `json:"diff,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Always says what that answer would allow. Where it is empty, that answer is the same as Once.
	Always string `json:"always,omitempty"`
}

// Choice is the gist of an Answer.
type Choice string

// The choices. Nobody stands for a person who cannot be asked.
const (
	Once   Choice = "once"
	Always Choice = "always"
	No     Choice = "no"
	Nobody Choice = ""
)

// Answer is a person's. The model is told the Reason for a No.
type Answer struct {
	Choice Choice
	Reason string
}

func (a Answer) isYes() bool { return a.Choice == Once || a.Choice == Always }

// Status says how a request ended.
type Status string

// The statuses.
const (
	Answered    Status = "answered"    // no file was changed
	Planned     Status = "planned"     // there is a plan, which has not been approved
	Passed      Status = "passed"      // files were changed, and the checks pass
	Failed      Status = "failed"      // files were changed, and they do not
	Unchecked   Status = "unchecked"   // none fails, but one could not be made, or none has read some of the changed code
	Refused     Status = "refused"     // no file was changed, and something was not approved
	Stopped     Status = "stopped"     // a limit or an error ended the model's work
	Interrupted Status = "interrupted" // the person did
)

// Outcome is the end of one request.
type Outcome struct {
	Status Status `json:"status"`
	Run    string `json:"run"`
	Turn   int    `json:"turn"`
	Answer string `json:"answer"`
	// Error and Detail say what stopped the work.
	Error  task.Code `json:"error,omitempty"`
	Detail string    `json:"detail,omitempty"`
	Files  []string  `json:"modified_files"`
	Diff   string    `json:"diff"`
	// Report is nil unless the checks were made on the files as the request left them.
	Report   *task.Report `json:"report"`
	Refused  []string     `json:"refused"`
	Warnings []string     `json:"warnings"`
	// Usage counts the children's too.
	Usage task.Usage `json:"usage"`
	// IsPlanning says that the request began in plan mode, and no plan was approved.
	IsPlanning bool `json:"-"`
}

// Turn is one request of a conversation.
type Turn struct {
	Number int      `json:"turn"`
	Prompt string   `json:"prompt"`
	Files  []string `json:"modified_files"`
}

// Reverted is what Revert did.
type Reverted struct {
	// Turn is the first that was undone, and Prompt what it asked.
	Turn   int      `json:"turn"`
	Prompt string   `json:"prompt"`
	Files  []string `json:"restored_files"`
	// Left names the files that could not be restored.
	Left []string `json:"left_files"`
	// KeptAs is the run that holds what was undone.
	KeptAs string `json:"kept_as"`
}
