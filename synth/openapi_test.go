package synth

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/stacktest"
)

func readDocument(t *testing.T, name, goal, stack string) *Reading {
	text, err := os.ReadFile("internal/openapi/testdata/" + name)
	require.NoError(t, err)
	reading, err := Read(t.Context(), Input{Goal: goal, Stack: stack, Spec: string(text)})
	require.NoError(t, err)
	return reading
}

func TestDocumentsPass(t *testing.T) {
	eachStack(t, func(t *testing.T, stack string) {
		for _, name := range []string{"library.yaml", "tracker.json"} {
			t.Run(name, func(t *testing.T) {
				if (name == "library.yaml") == (stack == blueprint.Go) { // each stack, and each document, is still run
					stacktest.SkipIfShort(t)
				}
				reading := readDocument(t, name, "REST API for this spec", stack)
				var needs []blueprint.Need
				for _, claim := range reading.claims {
					require.Empty(t, claim.Unmet, claim.Text)
					needs = append(needs, claim.Needs...)
				}
				stacktest.RequirePasses(t, stacktest.Covered(t, rendered(t, reading.blueprint, blueprint.KindService, stack)), needs)
			})
		}
	})
}

func unmetIn(t *testing.T, reading *Reading) (texts []string) {
	project, err := reading.Render()
	require.NoError(t, err)
	for _, entry := range project.Ledger {
		if entry.Status == task.EntryUnmet {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

func TestAGoalCannotQuietlyUndoADocument(t *testing.T) {
	require.Equal(t, []string{"DELETE /tickets/{ticket_id}/"}, unmetIn(t, readDocument(t, "tracker.json", "REST API for this spec, without delete", "")))
}

func TestPagesAreUnmetOverADocumentsOwnConventions(t *testing.T) {
	require.Contains(t, unmetIn(t, readDocument(t, "library.yaml", "React web app for this spec", "")), "the pages for /api/books")
}

func TestOtherJSONIsNoSpec(t *testing.T) {
	_, err := Read(t.Context(), Input{Spec: `{"tables": []}`})
	require.ErrorContains(t, err, "give an OpenAPI 3 document, or a SQL schema")
}
