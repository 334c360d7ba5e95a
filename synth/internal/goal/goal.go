// Package goal reads a goal written in English into a blueprint and a list of claims.
package goal

import "forge/synth/internal/blueprint"

// Input is what the caller asked for.
type Input struct {
	Goal         string
	Requirements []string
	Stack        string
	Spec         *blueprint.Blueprint
}

// Read understands no words yet, and says so.
func Read(in Input) blueprint.Reading {
	return blueprint.Reading{Claims: []blueprint.Claim{{Text: in.Goal, Unmet: "these words were not understood"}}}
}
