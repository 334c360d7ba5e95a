package packages

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func load(t *testing.T, extra string) (*Known, error) {
	file := filepath.Join(t.TempDir(), "known.txt")
	require.NoError(t, os.WriteFile(file, []byte(extra), 0o644))
	return Load(file)
}

func TestTheBuiltInListsAreSound(t *testing.T) {
	known, err := Load("")
	require.NoError(t, err)
	for stack, eco := range ecosystems {
		data, err := builtIn.ReadFile("known/" + stack + ".txt")
		require.NoError(t, err)
		entries, err := parse(stack, data)
		require.NoError(t, err)
		require.Len(t, known.lists()[stack], len(entries), "no name is there twice")
		for _, p := range known.lists()[stack] {
			for _, name := range append([]string{p.Name}, p.Imports...) {
				allowed, err := known.Allow(stack, name, "", "")
				require.NoError(t, err)
				assert.Equal(t, p, allowed)
				assert.Regexp(t, eco.version, allowed.Version)
			}
		}
	}
}

// Asking for a package that a generated project has must not move it to another version.
func TestKnownVersionsAreThoseOfGeneratedProjects(t *testing.T) {
	known, err := Load("")
	require.NoError(t, err)
	for file, in := range map[string]struct{ stack, pin string }{
		"python/templates/requirements.txt.tmpl":     {"python", `(?m)^([\w-]+)==([\w.]+)`},
		"python/templates/requirements-dev.txt.tmpl": {"python", `(?m)^([\w-]+)==([\w.]+)`},
		"manifest/npm-lock.json":                     {"node", `"node_modules/(@types/[\w-]+|commander|cors|csv-\w+|express|jose|libsql|react|react-dom|zod)": \{\s*"version": "(.*?)"`},
		"manifest/golang.go":                         {"go", `([\w./-]+) (v[\w.-]+)`},
	} {
		source, err := os.ReadFile("../../synth/internal/" + file)
		require.NoError(t, err)
		compared := 0
		for _, pin := range regexp.MustCompile(in.pin).FindAllStringSubmatch(string(source), -1) {
			if p, isKnown := known.Find(in.stack, pin[1]); isKnown {
				compared++
				assert.Equal(t, pin[2], p.Version, p.Name)
			}
		}
		assert.NotZero(t, compared, file)
	}
}

func TestWhatIsAllowed(t *testing.T) {
	known, err := load(t, "[python]\nPyYAML 6.0.1\nflask 3.1.0\n[node]\nzod 4.1.0\n[go]\ngithub.com/stretchr/testify v1.9.0")
	require.NoError(t, err)
	for _, c := range []struct{ stack, name, version, asked, want string }{
		{"python", "yaml", "", "", "PyYAML 6.0.1"},
		{"python", " pyyaml==5.1 ", "", "", "PyYAML 6.0.1"},
		{"python", "yaml.constructor", "latest", "", "PyYAML 6.0.1"},
		{"python", "yaml", "", "Read it\r\nPyYAML==5.4", "PyYAML 5.4"},
		{"python", "flask", "", "A site using Flask 3.", "flask 3.1.0"},
		{"python", "flask", "", "A site using Flask 2 and SQLite", "flask 2.*"},
		{"python", "flask", "2.3.3", "A site\nflask<3", "flask 2.3.3"},
		{"python", "foo", "", "A parser using foo", "foo "},
		{"python", "foo", "1.0", "A parser, using Foo to read dates.", "foo 1.0"},
		{"python", "foo_bar", "", "A parser with the `foo-bar` package", "foo_bar "},
		{"python", "bar", "", "Use the libraries foo, bar and baz.", "bar "},
		{"python", "foo", "9", "A parser (`foo==1.2`).", "foo 1.2"},
		{"python", "foo", "", "Parse dates; pip install foo first", "foo "},
		{"python", "bar", "", "Run `pip install -U foo bar` first", "bar "},
		{"python", "foo", "", "\uFEFFA parser\r\n\r\n- foo \r\n", "foo "},
		{"python", "bar", "", "A parser. Dependencies: foo, bar", "bar "},
		{"node", "zod/v4", "", "", "zod 4.1.0"},
		{"node", "zod", "", "Check it using zod@3", "zod 3"},
		{"node", "@a/b@1.0.0", "", "Draw it with @a/b", "@a/b 1.0.0"},
		{"node", "@types/foo", "", "npm i foo", "@types/foo "},
		{"go", "github.com/stretchr/testify/assert", "", "", "github.com/stretchr/testify v1.9.0"},
		{"go", "a.test/b/c", "1.0.0", "Log with a.test/b/c.", "a.test/b/c v1.0.0"},
		{"go", "a.test/b/c", "", "go get a.test/b/c@v1.2.3", "a.test/b/c v1.2.3"},
	} {
		p, err := known.Allow(c.stack, c.name, c.version, c.asked)
		if assert.NoError(t, err, c) {
			assert.Equal(t, c.want, p.Name+" "+p.Version, c)
		}
	}
}

func TestAWordThatMerelyOccursNamesNoPackage(t *testing.T) {
	known, err := Load("")
	require.NoError(t, err)
	for asked, name := range map[string]string{
		"A library with a function slugger":    "slugger",
		"Build the foo library":                "foo",
		"A Python package named foo":           "foo",
		"A parser using the standard library":  "standard",
		"Sort it using binary search":          "binary",
		"Solve it using recursion.":            "recursion",
		"A list with paging":                   "paging",
		"A parser, without using foo":          "foo",
		"Do not use the foo package":           "foo",
		"Don't ever use foo.":                  "foo",
		"A parser using foo-bar":               "foo",
		"A parser using foo":                   "foo-bar",
		"pip install foo before parsing dates": "dates",
		"Keep rows where price>=9.99":          "price",
		"fizzbuzz":                             "fizzbuzz",
		"An API\npagination":                   "pagination",
	} {
		_, err := known.Allow("python", name, "", asked)
		assert.Equal(t, task.Forbidden, task.CodeOf(err), asked)
	}
	_, err = known.Allow("go", "a.test/b/other", "", "Log using a.test/b/c")
	assert.Equal(t, task.Forbidden, task.CodeOf(err))
	_, err = known.Allow("python", "yaml-easy", "", "")
	assert.ErrorContains(t, err, "one of these: PyYAML")
}

func TestWhatIsNoPackageIsRefusedWithTheReason(t *testing.T) {
	known, err := Load("")
	require.NoError(t, err)
	for words, byStack := range map[string]map[string][]string{
		"nothing needs installing": {"python": {"sqlite3", "os.path"}, "node": {"node:test", "fs", "fs/promises"}, "go": {"net/http", "fmt"}},
		"no URL, path, flag": {
			"python": {"", "-e .", "./a", "https://a.test/a.whl", "requests>=2", "requests[socks]", "a b"},
			"node":   {"a/b", "github:a/b", "../a", "--force"}, "go": {"./a", "https://a.test/b", "a.test/b/...", "a.test/../b"},
		},
		"not one exact version": {"python": {"requests==2.*"}, "node": {"zod@^4.0.0", "zod@npm:a", "zod@next"}, "go": {"a.test/b@master"}},
		"use python, node":      {"ruby": {"rails"}},
	} {
		for stack, names := range byStack {
			for _, name := range names {
				_, err := known.Allow(stack, name, "", "A tool using "+name)
				assert.ErrorContains(t, err, words, name)
			}
		}
	}
}

func TestAnOperatorsFile(t *testing.T) {
	known, err := load(t, "\uFEFF# ours\r\n\r\n[ Python ]\r\nacme-sdk\t1.0 Import=acme,acme2 types=types-acme@1.1 # why\r\npyyaml==5.4\r\n")
	require.NoError(t, err)
	p, _ := known.Find("python", "acme2")
	assert.Equal(t, Package{
		Stack: "python", Name: "acme-sdk", Version: "1.0", Imports: []string{"acme", "acme2"},
		Types: &Package{Stack: "python", Name: "types-acme", Version: "1.1"},
	}, p)
	p, _ = known.Find("python", "yaml")
	assert.Equal(t, "5.4", p.Version)
	assert.Equal(t, "types-PyYAML", p.Types.Name)

	for source, words := range map[string]string{
		"a 1.0": "known.txt:1: a package comes under", "[ruby]": "is not [python]", "[node]\n\na": "known.txt:3:",
		"[node]\na ^1.0.0": "one exact version", "[node]\na 1.0.0 types=b": "neither",
	} {
		_, err := load(t, source)
		assert.ErrorContains(t, err, words)
	}
	_, err = Load(filepath.Join(t.TempDir(), "missing"))
	assert.ErrorContains(t, err, "FORGE_KNOWN_PACKAGES")
}
