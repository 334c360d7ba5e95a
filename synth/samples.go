package synth

import (
	"fmt"

	"forge/synth/internal/blueprint"
)

// Stacks returns the names of the stacks, the default first.
func Stacks() []string { return []string{blueprint.Python, blueprint.Node, blueprint.Go} }

// Samples returns the files of some small projects which, between them, have each set of dependencies that a project of
// this stack can have.
func Samples(stack string) (samples []map[string][]byte, _ error) {
	withLogin := &blueprint.Blueprint{Kind: blueprint.KindWebApp, Entities: sampleEntities()}
	withLogin.AddAccounts("user")
	for _, bp := range []*blueprint.Blueprint{
		{Kind: blueprint.KindService, Entities: sampleEntities()},
		{Kind: blueprint.KindService},
		{Kind: blueprint.KindCLI, Entities: sampleEntities(), CLI: &blueprint.CLI{Storage: blueprint.SQLite}},
		{Kind: blueprint.KindCLI, Entities: sampleEntities(), CLI: &blueprint.CLI{Storage: blueprint.JSONFile}},
		withLogin,
		{Kind: blueprint.KindLibrary, Bare: &blueprint.Bare{}},
	} {
		bp.Title, bp.Stack = "Sample", stack
		render, known := renderers[target{bp.Kind, stack}]
		if !known {
			return nil, fmt.Errorf("there is no stack called %q", stack)
		}
		project, err := render(bp)
		if err != nil {
			return nil, err
		}
		samples = append(samples, project.Files)
	}
	return samples, nil
}

func sampleEntities() []blueprint.Entity {
	fields := []blueprint.Field{blueprint.ID()}
	for _, t := range []blueprint.Type{blueprint.String, blueprint.Email, blueprint.URL, blueprint.UUID, blueprint.Decimal, blueprint.DateTime} {
		fields = append(fields, blueprint.Field{Name: "a_" + string(t), Column: "a_" + string(t), Type: t})
	}
	return []blueprint.Entity{{Name: "note", Plural: "notes", Table: "notes", Key: []string{"id"}, Fields: fields}}
}
