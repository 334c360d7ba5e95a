package suite

import (
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

// Proof is how a stack shows what the suite cannot.
type Proof struct {
	// Stack names it in a sentence.
	Stack string
	// TestID returns the id by which the stack's runner reports a test.
	TestID func(*File, Test) string
	// Technologies and Needs hold evidence by a technology's name, and by the kind of a need.
	Technologies map[string][]task.Evidence
	Needs        map[blueprint.NeedKind][]task.Evidence
}

// everywhere holds the evidence that is the same in every stack.
var everywhere = map[blueprint.NeedKind][]task.Evidence{
	blueprint.NeedService: {task.RouteAnswered("GET", "/health"), task.CheckPassed(task.Smoke)},
	blueprint.NeedTests:   {task.CheckPassed(task.Tests)},
	blueprint.NeedReadme:  {task.FileExists("README.md")},
	blueprint.NeedTyped:   {task.CheckPassed(task.Build)},
	blueprint.NeedLinted:  {task.CheckPassed(task.Lint)},
	blueprint.NeedDocker:  {task.FileExists("Dockerfile")},
}

var synonyms = map[string]blueprint.NeedKind{"openapi": blueprint.NeedAPIDocs, "jwt": blueprint.NeedLogin, "scrypt": blueprint.NeedLogin}

// Evidence returns the function that names what the battery must observe for a need to hold.
func (s *Suite) Evidence(proof Proof) func(blueprint.Need) ([]task.Evidence, error) {
	tests := map[blueprint.Need][]task.Evidence{}
	for _, f := range s.Files {
		for _, t := range f.Tests {
			for _, need := range t.shows {
				tests[need] = append(tests[need], task.TestPassed(proof.TestID(f, t)))
			}
		}
	}
	return func(need blueprint.Need) ([]task.Evidence, error) {
		if kind := synonyms[need.Name]; need.Kind == blueprint.NeedTechnology && kind != "" {
			need = blueprint.Need{Kind: kind}
		}
		evidence := slices.Concat(tests[need], everywhere[need.Kind], proof.Needs[need.Kind])
		table := s.service.Table(need.Entity)
		switch {
		case need.Kind == blueprint.NeedTechnology:
			if evidence = append(evidence, proof.Technologies[need.Name]...); len(evidence) == 0 {
				return nil, fmt.Errorf("the %s service does not use %s", proof.Stack, need.Name)
			}
		case need.Entity != "" && table == nil:
			return nil, fmt.Errorf("the project has no %s", need.Entity)
		case table != nil && len(table.Rows) == 0:
			return nil, fmt.Errorf("no row was found that keeps all the rules of %s, so they are untested", table.Plural)
		case table != nil && len(evidence) == 0:
			return nil, fmt.Errorf("no test of %s shows this", table.Plural)
		case len(evidence) == 0:
			return nil, fmt.Errorf("nothing in the %s service shows this (%s)", proof.Stack, need.Kind)
		}
		return evidence, nil
	}
}
