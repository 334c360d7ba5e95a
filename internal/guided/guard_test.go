package guided

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/agent"
	"forge/synth"
)

const rendered = `VALID = {"guest": "Guest 1", "size": 1}


async def test_create(api):
    assert_reply(await api.send("POST", "/bookings?guest=a", VALID), 201, '{"id": 3}')
    assert api.count() == 3
`

func coding() *Build {
	return &Build{
		Project:  &synth.Project{Kind: "service", Files: map[string][]byte{"tests/test_bookings.py": []byte(rendered)}},
		base:     map[string]string{"tests/test_bookings.py": "hash"},
		clauses:  []*clause{{file: "tests/test_clause_1.py", frozen: "hash"}},
		isCoding: true,
	}
}

func TestOnlyTheValuesOfAGeneratedTestMayChange(t *testing.T) {
	for edit, isAllowed := range map[[2]string]bool{
		{"Guest 1", "Ann"}: true, {`"size": 1`, `"size": 12`}: true, {"guest=a", "guest=b"}: true, {`"id": 3`, `"id": 4`}: true,
		{"201", "409"}: false, {"/bookings", "/health"}: false, {"POST", "GET"}: false, {`{"id": 3}`, "{}"}: false, {"== 3", "!= 3"}: false,
		{`"size"`, `"other"`}: false, {"    assert api", "    return\n    assert api"}: false, {"async def", "@skip\nasync def"}: false,
		{"test_create", "old_create"}: false, {"assert api", "assert not api"}: false, {"    assert api", "    # assert api"}: false,
	} {
		err := coding().guard(agent.Change{Path: "tests/test_bookings.py", Before: rendered, After: strings.Replace(rendered, edit[0], edit[1], 1)})
		assert.Equal(t, isAllowed, err == nil, "%q: %v", edit, err)
	}
}

func TestWhatAModelMayNotWrite(t *testing.T) {
	for name, content := range map[string]string{
		"tests/test_clause_1.py": "", "tests/test_more.py": "", "conftest.py": "", "a/b_test.go": "", "src/a.test.ts": "",
		"forge.toml": "", "web/tsconfig.build.json": "", "jest.config.cjs": "", "Ruff.toml": "", ".gitignore": "", "pytest.py": "", "app/sitecustomize.py": "",
		"app/main.pyi": "", "requirements-dev.txt": "", "web/package.json": "", "go.mod": "", "setup.py": "",
		"a.py": "x = 1  # type: ignore", "b.py": "# ruff: noqa", "c.py": "import pytest", "d.py": "os.environ['PYTEST_CURRENT_TEST']",
		"a.ts": "// @ts-nocheck", "a.go": "import \"testing\"", "b.go": "//go:build ignore",
	} {
		assert.Error(t, coding().guard(agent.Change{Path: name, After: content, IsNew: true}), name)
	}
	for name, content := range map[string]string{"app/contest.py": "x = 1", "README.md": "Run `import pytest  # noqa`", "app/requirements.py": ""} {
		assert.NoError(t, coding().guard(agent.Change{Path: name, After: content, IsNew: true}), name)
	}
	assert.NoError(t, coding().guard(agent.Change{Path: "a.py", Before: "x = 1  # noqa", After: "x = 2  # noqa"}), "the caller's own stays")
}
