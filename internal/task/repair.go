package task

// FaultClass is the kind of a failure, which decides what may repair it.
type FaultClass string

// The classes.
const (
	SyntaxFault      FaultClass = "syntax"
	DependencyFault  FaultClass = "dependency"
	RuntimeFault     FaultClass = "runtime"
	LogicFault       FaultClass = "logic"
	LintFault        FaultClass = "lint"
	EnvironmentFault FaultClass = "environment"
)

// RepairOutcome is how an attempt ended.
type RepairOutcome string

// The outcomes. Only the first two leave a patch in the project.
const (
	RepairFixed      RepairOutcome = "fixed"       // the report passes now
	RepairImproved   RepairOutcome = "improved"    // some faults are gone, and nothing broke
	RepairRolledBack RepairOutcome = "rolled_back" // it broke something, or left the same faults
	RepairRefused    RepairOutcome = "refused"     // nothing was run: it was tried before, or touches what is frozen
	RepairNoPatch    RepairOutcome = "no_patch"    // the model changed nothing
	RepairReported   RepairOutcome = "reported"    // a fault that is not the code's, or that nothing here may fix
)

// Repair is one attempt of the repair loop.
type Repair struct {
	Attempt int           `json:"attempt" doc:"From 1, and afresh once someone else has changed the files; 0 for an entry that only reports"`
	Class   FaultClass    `json:"class" enum:"syntax,dependency,runtime,logic,lint,environment"`
	Fixer   string        `json:"fixer" doc:"Those that made the patch, joined by +, or model"`
	Hash    string        `json:"hash" doc:"The SHA-256 of the patch"`
	Diff    string        `json:"diff" doc:"With secrets masked"`
	Outcome RepairOutcome `json:"outcome" enum:"fixed,improved,rolled_back,refused,no_patch,reported"`
	Reason  string        `json:"reason"`
	Files   []string      `json:"files"`
	// Base, Tree and Proposed are how LoopGuard knows what has been tried.
	Base     string `json:"base_sha256" doc:"The files before the patch"`
	Tree     string `json:"tree_sha256" doc:"The files with the patch"`
	Proposed string `json:"proposed_sha256,omitempty" doc:"The files as the model left them, if fixers then changed them"`
}

// IsKept reports whether the patch stayed in the project.
func (r Repair) IsKept() bool { return r.Outcome == RepairFixed || r.Outcome == RepairImproved }
