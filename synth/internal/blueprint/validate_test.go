package blueprint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
)

func staff() *blueprint.Blueprint {
	boss := blueprint.Field{
		Name: "boss_id", Column: "boss_id", Type: blueprint.Integer, Optional: true, Reference: &blueprint.Reference{Entity: "employee", Field: "id"},
	}
	return &blueprint.Blueprint{Entities: []blueprint.Entity{
		{Name: "employee", Plural: "employees", Table: "employees", Key: []string{"id"}, Fields: []blueprint.Field{blueprint.ID(), boss}},
	}}
}

func TestValidateNamesTheBrokenRule(t *testing.T) {
	require.NoError(t, staff().Validate())
	for cause, spoil := range map[string]func(*blueprint.Entity){
		"not snake_case":     func(e *blueprint.Entity) { e.Name = "Employee" },
		"reserved":           func(e *blueprint.Entity) { e.Plural = "health" },
		"no key":             func(e *blueprint.Entity) { e.Key = nil },
		"appears twice":      func(e *blueprint.Entity) { e.Fields = append(e.Fields, blueprint.ID()) },
		`no field "absent"`:  func(e *blueprint.Entity) { e.Unique = [][]string{{"id", "absent"}} },
		"does not exist":     func(e *blueprint.Entity) { e.Fields[1].Reference.Entity = "absent" },
		"type differs":       func(e *blueprint.Entity) { e.Fields[1].Type = blueprint.String },
		"references form a ": func(e *blueprint.Entity) { e.Fields[1].Optional = false },
		"no value fits": func(e *blueprint.Entity) {
			e.Fields[1].Min, e.Fields[1].Max = &blueprint.Bound{Value: 1, Exclusive: true}, &blueprint.Bound{Value: 2, Exclusive: true}
		},
	} {
		b := staff()
		spoil(&b.Entities[0])
		assert.ErrorContains(t, b.Validate(), cause)
	}
}
