// Package synth turns a goal into a blueprint, and a blueprint into files, with a ledger of what they must prove.
package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// Capabilities says, for a caller whose goal went beyond it, what can be built with no model.
const Capabilities = "REST services, React web apps and record-keeping command-line tools in Python, Node or Go, over entities " +
	"with typed fields, references and login, from a goal, a SQL schema or an OpenAPI document; Python scripts over CSV, " +
	"JSON and folders; and static sites"

// Input is what the caller asked for.
type Input struct {
	Goal         string
	Requirements []string
	// Stack is empty unless the caller named one.
	Stack string
	// Spec is a SQL schema or an OpenAPI document, or empty.
	Spec string
}

var asTyped = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n")

// request is the input without what an editor adds in saving it, which no reader then has to allow for.
func (in Input) request(spec *blueprint.Blueprint) blueprint.Request {
	request := blueprint.Request{Goal: asTyped.Replace(in.Goal), Stack: in.Stack, Spec: spec}
	for _, requirement := range in.Requirements {
		request.Requirements = append(request.Requirements, asTyped.Replace(requirement))
	}
	return request
}

// Reading is what was understood of an Input.
type Reading struct {
	// Assumptions say what the input left open, and what was chosen.
	Assumptions []string
	blueprint   *blueprint.Blueprint
	claims      []blueprint.Claim
	request     blueprint.Request
	spec        blueprint.Reading

	// isFilled is set once nothing is left for an outline.
	isFilled bool
	// before is the blueprint without what the outline added, and covered the claims that this is said to meet.
	before  *blueprint.Blueprint
	covered []int
	// paths are those of existing code.
	paths []string
}

// Read understands as much of the input as it can. It fails only if the spec cannot be read.
func Read(ctx context.Context, in Input) (*Reading, error) {
	var spec blueprint.Reading
	if in.Spec != "" {
		var err error
		if spec, err = readSpec(ctx, in.Spec); err != nil {
			return nil, err
		}
	}
	request := in.request(spec.Blueprint)
	words := bounded(bestReading, request)
	reading := &Reading{request: request, spec: spec, blueprint: words.Blueprint, claims: words.Claims, Assumptions: append([]string{}, words.Assumptions...)}
	if reading.isMisread() {
		reading.blueprint, reading.claims, reading.Assumptions = nil, baregoal.Refused(request), []string{}
	} else if words.Blueprint != nil {
		reading.claims = slices.Concat(reading.claims, spec.Claims, pageClaims(words.Blueprint))
		reading.Assumptions = append(reading.Assumptions, spec.Assumptions...)
	}
	return reading, nil
}

// Buildable reports whether anything was understood that a stack can build.
func (r *Reading) Buildable() bool { return r.blueprint != nil }

// Summary says in a few words what was understood.
func (r *Reading) Summary() string {
	if r.blueprint == nil {
		return "nothing that can be built"
	}
	if r.blueprint.Kind == blueprint.KindExisting {
		return "a change to a " + r.blueprint.Stack + " project"
	}
	summary := "a " + strings.TrimSpace(r.blueprint.Stack+" "+r.blueprint.Kind)
	var names []string
	for _, entity := range r.blueprint.Entities {
		names = append(names, entity.Plural)
	}
	if len(names) == 0 {
		return summary
	}
	return summary + " for " + strings.Join(names, ", ")
}

// Ledger has an entry for each clause: unmet if it was not understood, else pending with no evidence named yet.
func (r *Reading) Ledger() []task.Entry {
	ledger := make([]task.Entry, len(r.claims))
	for i, claim := range r.claims {
		ledger[i] = task.Entry{Text: claim.Text, Status: task.EntryPending, EvidenceSource: task.SourceTemplate, Evidence: []task.Evidence{}}
		if claim.Unmet != "" || r.blueprint == nil {
			ledger[i].Status, ledger[i].Reason = task.EntryUnmet, cmp.Or(claim.Unmet, "no project was built")
		}
	}
	return ledger
}

// Project is a rendered blueprint.
type Project struct {
	Kind, Stack string
	// Blueprint is the description that was rendered, as JSON.
	Blueprint []byte
	// Files maps slash-separated paths to contents.
	Files map[string][]byte
	// Ledger names, for each clause that the files answer, the evidence that would prove it.
	Ledger []task.Entry
	Guide  Guide
	// Before has the files as they would be without what an outline added. It is nil if that was nothing.
	Before map[string][]byte
	// Covered and Impossible are indexes of unmet entries: those that an outline says its entities and fields meet, and
	// those that no test may prove.
	Covered, Impossible []int
}

// Render makes the project of a buildable reading. The same reading gives the same bytes.
func (r *Reading) Render() (*Project, error) {
	if !r.Buildable() {
		return nil, task.Errorf(task.NeedsModel, "nothing was understood that can be built")
	}
	renderer, known := renderers[target{r.blueprint.Kind, r.blueprint.Stack}]
	if !known {
		return nil, task.Errorf(task.NeedsModel, "%s cannot be built", r.Summary())
	}
	if err := r.blueprint.Validate(); err != nil {
		return nil, fmt.Errorf("the blueprint is not valid: %w", err)
	}
	rendered, err := renderer(r.blueprint)
	if err != nil {
		return nil, err
	}
	project := &Project{Kind: r.blueprint.Kind, Stack: r.blueprint.Stack, Files: rendered.Files, Ledger: r.Ledger()}
	for i, claim := range r.claims {
		if entry := &project.Ledger[i]; entry.Status == task.EntryPending {
			if entry.Awaited, err = evidenceFor(claim, rendered); err != nil {
				entry.Status, entry.Reason = task.EntryUnmet, err.Error()
			}
		}
	}
	if err := r.guide(project); err != nil {
		return nil, err
	}
	project.Blueprint, err = json.MarshalIndent(r.blueprint, "", "  ")
	return project, err
}

func evidenceFor(claim blueprint.Claim, project *render.Project) ([]task.Evidence, error) {
	var all []task.Evidence
	for _, need := range claim.Needs {
		found, err := project.Evidence(need)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("nothing in the project shows its %s", need.Kind)
		}
		for _, evidence := range found {
			if !slices.Contains(all, evidence) {
				all = append(all, evidence)
			}
		}
	}
	return all, nil
}
