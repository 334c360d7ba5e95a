package python_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
	"forge/synth/internal/python"
	"forge/synth/internal/render"
	"forge/synth/internal/stacktest"
)

func rendered(t *testing.T, bp *blueprint.Blueprint) *render.Project {
	project, err := python.Render(bp)
	require.NoError(t, err)
	return project
}

func fromGoal(text string) *blueprint.Blueprint {
	return goal.Read(blueprint.Request{Goal: text}).Blueprint
}

func TestAProjectHoldsOnlyWhatItUses(t *testing.T) {
	assert.Equal(t, []string{
		".dockerignore", ".gitignore", "Dockerfile", "README.md", "app/__init__.py", "app/__main__.py", "app/config.py", "app/db.py", "app/main.py",
		"app/routes/__init__.py", "app/routes/health.py", "forge.toml", "pyproject.toml", "requirements-dev.txt",
		"requirements.txt", "tests/__init__.py", "tests/assertions.py", "tests/conftest.py", "tests/support.py",
		"tests/test_service.py", "tests/test_stack.py",
	}, slices.Sorted(maps.Keys(rendered(t, &blueprint.Blueprint{}).Files)))

	fields := string(rendered(t, fromGoal("API for members with an email")).Files["app/schemas/fields.py"])
	assert.Contains(t, fields, "EmailText")
	assert.NotContains(t, fields, "UrlText")
}

func TestWhatAProjectLacksHasNoEvidence(t *testing.T) {
	project := rendered(t, fromGoal("API for scores (points), no delete"))
	for _, need := range []blueprint.Need{
		{Kind: blueprint.NeedTechnology, Name: "django"},
		{Kind: blueprint.NeedEntity, Entity: "player"},
		{Kind: blueprint.NeedField, Entity: "score", Field: "name"},
		{Kind: blueprint.NeedOperation, Entity: "score", Name: "delete"},
		{Kind: blueprint.NeedNoOperation, Entity: "score", Name: "create"},
		{Kind: blueprint.NeedSearch, Entity: "score"},
		{Kind: blueprint.NeedObject, Name: "totals"},
	} {
		_, err := project.Evidence(need)
		assert.Error(t, err, "%+v", need)
	}
}

// Each fault is planted in another place, and one run must show them all.
func TestGeneratedTestsFailOnABrokenService(t *testing.T) {
	t.Parallel()
	project := rendered(t, fromGoal("API for shelves (label) and books (unique title, stars from 1 to 5). A book belongs to a shelf."))
	var ledger []task.Entry
	for _, fault := range []struct{ file, sound, broken, test string }{
		{"app/schemas/books.py", "le=5", "le=6", "refuses_bad_values"},
		{"app/models/books.py", `sa.UniqueConstraint("title", name="unique_title"),`, "", "refuses_a_duplicate"},
		{"app/db.py", "foreign_keys = ON", "foreign_keys = OFF", "reference_shelf_id_keeps_its_target"},
		{"app/listing.py", ".offset(query.offset)", "", "list_pages"},
		{"app/listing.py", "column.desc()", "column.asc()", "list_sorts"},
		{"app/listing.py", "== value", "!= value", "list_filters"},
		{"app/listing.py", "autoescape=True", "autoescape=False", "list_searches"},
		{"app/db.py", "await connection.run_sync(", "await connection.run_sync(Base.metadata.drop_all); await connection.run_sync(", "survives_restart"},
	} {
		require.Contains(t, string(project.Files[fault.file]), fault.sound)
		project.Files[fault.file] = bytes.Replace(project.Files[fault.file], []byte(fault.sound), []byte(fault.broken), 1)
		ledger = append(ledger, task.Entry{Text: fault.test, Awaited: []task.Evidence{task.TestPassed("tests/test_books.py::test_" + fault.test)}})
		require.Contains(t, string(project.Files["tests/test_books.py"]), "def test_"+fault.test+"(")
	}
	ledger = append(ledger, task.Entry{Text: "sound", Awaited: []task.Evidence{task.TestPassed("tests/test_books.py::test_create")}})
	for _, entry := range stacktest.Verify(t, project.Files, ledger).Ledger() {
		assert.Equal(t, entry.Text == "sound", entry.Status == task.EntryProven, entry.Text)
	}
}
