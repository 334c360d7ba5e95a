package advisories_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/advisories"
	"forge/workspaces"
)

func record(id, ecosystem, name, affected, more string) string {
	return fmt.Sprintf(`{"id": %q, "modified": "2026-01-02T03:04:05Z", %s "affected": [{"package": {"ecosystem": %q, "name": %q}, %s}]}`,
		id, more, ecosystem, name, affected)
}

func events(list string) string { return `"ranges": [{"type": "ECOSYSTEM", "events": [` + list + `]}]` }

func zipOf(t *testing.T, records ...string) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "all.zip"))
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	for i, text := range records {
		w, err := archive.Create(fmt.Sprint(i, ".json"))
		require.NoError(t, err)
		fmt.Fprint(w, text)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
	return file.Name()
}

func matches(t *testing.T, database advisories.Database, e advisories.Ecosystem, name, version string) string {
	found, _, err := database.Match(e, []advisories.Pin{{Name: name, Version: version}})
	require.NoError(t, err)
	var ids []string
	for _, match := range found {
		ids = append(ids, strings.TrimSpace(match.ID+" "+match.Fixed))
	}
	return strings.Join(ids, ", ")
}

func TestVersionsAreComparedAsTheirEcosystemDoes(t *testing.T) {
	database := advisories.Database(t.TempDir())
	require.NoError(t, database.Import(zipOf(t,
		record("A", "PyPI", "my_pkg", events(`{"introduced": "2.0"}, {"fixed": "2.10"}, {"introduced": "0"}, {"fixed": "1.5"}`), ""),
		record("B", "PyPI", "my-pkg", events(`{"introduced": "0"}, {"fixed": "1.5"}`), `"aliases": ["A"],`),
		record("C", "npm", "@a/b", events(`{"introduced": "1.0.0"}, {"last_affected": "1.2.0"}`), ""),
		record("D", "npm", "evil", `"versions": ["6.6.6"]`, ""),
		record("E", "Go", "example.com/m", events(`{"introduced": "0"}, {"fixed": "0.0.0-20240102000000-abcdefabcdef"}, {"introduced": "2.0.0"}`), ""),
		record("F", "npm", "evil", events(`{"introduced": "0"}`), `"withdrawn": "2026-01-01T00:00:00Z",`),
	)))
	for pin, want := range map[string]string{
		"PyPI My.Pkg 1.4": "A 1.5", "PyPI my-pkg 1.5.0": "", "PyPI my-pkg 2.9": "A 2.10", "PyPI my-pkg 2.10rc1": "A 2.10", "PyPI my-pkg 2.10": "",
		"npm @a/b 1.0.0": "C", "npm @a/b 1.2.0": "C", "npm @a/b 1.2.1": "", "npm @a/b 1.0.0-beta": "", "npm evil 6.6.6": "D", "npm evil 6.6.7": "", "npm other 1.0.0": "",
		"Go example.com/m v0.0.0-20230101000000-abcdefabcdef": "E 0.0.0-20240102000000-abcdefabcdef",
		"Go example.com/m v1.0.0":                             "", "Go example.com/m v2.1.0+incompatible": "E",
	} {
		words := strings.Fields(pin)
		assert.Equal(t, want, matches(t, database, advisories.Ecosystem(words[0]), words[1], words[2]), pin)
	}
}

func TestAnUpdateMergesAndAFaultyOneChangesNothing(t *testing.T) {
	database, all := advisories.Database(t.TempDir()), events(`{"introduced": "0"}`)
	first := zipOf(t, record("A", "PyPI", "a", all, ""), record("B", "PyPI", "a", all, ""),
		`{"id": "C", "affected": [{"package": {"ecosystem": "PyPI", "name": "c"}}, {"package": {"ecosystem": "npm", "name": "c"}}]}`)
	mirror := httptest.NewServer(http.StripPrefix("/PyPI", http.FileServer(http.Dir(filepath.Dir(first)))))
	defer mirror.Close()
	require.NoError(t, database.Download(t.Context(), mirror.URL, advisories.PyPI))
	require.ErrorContains(t, database.Download(t.Context(), mirror.URL, advisories.NPM), "404")
	_, _, err := database.Match(advisories.NPM, nil)
	require.ErrorIs(t, err, advisories.ErrNoCopy, "a record that names npm too is no copy of npm's")

	withdrawn := record("A", "PyPI", "a", all, `"withdrawn": "2026-01-01T00:00:00Z",`)
	require.ErrorContains(t, database.Import(zipOf(t, withdrawn, "{")), "1.json is no OSV record")
	require.ErrorContains(t, database.Import(zipOf(t)), "no advisory")
	assert.Equal(t, "A, B", matches(t, database, advisories.PyPI, "a", "1"))
	require.NoError(t, database.Import(zipOf(t, withdrawn)))
	assert.Equal(t, "B", matches(t, database, advisories.PyPI, "a", "1"))
}

func TestPinsAreFoundWithTheirLines(t *testing.T) {
	for file, c := range map[string][2]string{
		"requirements-dev.txt": {"# a==1\nFlask[async] == 2.0.1 ; python_version>'3' \\\n  --hash=sha256:0\nopen>=1\nwild==1.*\n-r more.txt\nbare", "Flask 2.0.1 2,open  4,wild  5,bare  7,included 1 1"},
		"pyproject.toml":       {"[project]\ndependencies = [\"a==1.0\", \"b>=2\",\"c[x]==3\"]\n# \"d==4\"", "a 1.0 2,b  2,c 3 2"},
		"a/pyproject.toml":     {"[tool.poetry.dependencies]\npython = '^3'\na = '5.3'\nb = {version = '^1'}\n[tool.setuptools]\npackages = ['no']", "a 5.3 3,b  4"},
		"Pipfile":              {"[packages]\na = '==1'\nb = '*'", "a 1 2,b  3"},
		"setup.cfg":            {"[options]\ninstall_requires =\n  a==1\n", "a 1 3"},
		"uv.lock":              {"[[package]]\nname = \"a\"\nversion = \"1.0\"\n", "a 1.0 2"},
		"Pipfile.lock":         {"{\"default\": {\n\"a\": {\"hashes\": [], \"version\": \"==1.0\"}}}", "a 1.0 2"},
		"package.json":         {"{\"dependencies\": {\n\"a\": \"1.0.0\",\n\"b\": \"^1.0.0\"}}", "a 1.0.0 2,b  3"},
		"package-lock.json":    {"{\"packages\": {\"\": {\"version\": \"9.0.0\"},\n\"node_modules/a/node_modules/@s/b\": {\"version\": \"1.0.0\"},\n\"node_modules/alias\": {\"name\": \"c\", \"version\": \"2.0.0\"}}}", "@s/b 1.0.0 2,c 2.0.0 3"},
		"npm-shrinkwrap.json":  {"{\"dependencies\": {\n\"a\": {\"version\": \"1.0.0\", \"dependencies\": {\n\"b\": {\"version\": \"2.0.0\"}}}}}", "a 1.0.0 2,b 2.0.0 3"},
		"yarn.lock":            {"\n\"@s/a@^1\", \"@s/a@^1.1\":\n  version \"1.2.0\"\n\n\"b@npm:^2\":\n  version: 2.0.0\n", "@s/a 1.2.0 2,b 2.0.0 5"},
		"pnpm-lock.yaml":       {"packages:\n  '@s/a@1.0.0':\n  b@2.0.0(c@3.0.0):\n  /d/4.0.0:\n", "@s/a 1.0.0 2,b 2.0.0 3,d 4.0.0 4"},
		"api/go.mod":           {"module m\nrequire (\n\ta.io/a v1.0.0\n\tb.io/b v1.0.0\n\tc.io/c v1.0.0\n)\nreplace b.io/b => b.io/fork v1.1.0\nreplace c.io/c => ../c\n", "a.io/a v1.0.0 3,b.io/fork v1.1.0 7"},
	} {
		require.NotEmpty(t, advisories.EcosystemOf(file), file)
		folder := workspaces.Folder(t.TempDir())
		require.NoError(t, errors.Join(folder.Write(file, []byte(c[0])), folder.Write("more.txt", []byte("included==1"))))
		pins, err := advisories.Pins(folder, file)
		require.NoError(t, err, file)
		var got []string
		for _, pin := range pins {
			got = append(got, fmt.Sprintf("%s %s %d", pin.Name, pin.Version, pin.Line))
		}
		assert.Equal(t, c[1], strings.Join(got, ","), file)
	}
}
