package task

// EntryStatus says whether a ledger entry has been shown to hold.
type EntryStatus string

// The states of a ledger entry.
const (
	EntryPending EntryStatus = "pending"
	EntryProven  EntryStatus = "proven"
	EntryUnmet   EntryStatus = "unmet"
)

// Where an entry's evidence comes from.
const (
	SourceTemplate = "template"
	SourceModel    = "model"
	SourceCaller   = "caller"
)

// Entry is one clause of the goal, or one requirement, with what proves it.
type Entry struct {
	Text           string      `json:"text"`
	Status         EntryStatus `json:"status" enum:"pending,proven,unmet"`
	EvidenceSource string      `json:"evidence_source"`
	Evidence       []Evidence  `json:"evidence" doc:"What was observed"`
	Awaited        []Evidence  `json:"awaited,omitempty" doc:"What must still be observed"`
	Reason         string      `json:"reason,omitempty" doc:"Why the entry is unmet"`
}

// Evidence names one thing that the battery can observe.
type Evidence string

// TestPassed is observed when the test with this runner id, such as
// "tests/test_tasks.py::test_create", ran and passed in all its parameter sets.
func TestPassed(id string) Evidence { return Evidence(id) }

// DependencyUsed is observed when the package, named in lower case with hyphens, is both declared and imported.
func DependencyUsed(name string) Evidence { return Evidence("dependency " + name) }

// RouteAnswered is observed when the running service gave a 2xx for the operation.
// The path is the one in its OpenAPI document.
func RouteAnswered(method, path string) Evidence { return Evidence("route " + method + " " + path) }

// CheckPassed is observed when the named check passed.
func CheckPassed(name CheckName) Evidence { return Evidence("check " + string(name)) }

// FileExists is observed when the project has a non-empty file at this slash-separated path.
func FileExists(path string) Evidence { return Evidence("file " + path) }

// JourneyMade is observed when the browser made every step of the journey that forge.toml gives this name, and met no fault.
func JourneyMade(name string) Evidence { return Evidence("journey " + name) }
