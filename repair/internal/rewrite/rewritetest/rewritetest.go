// Package rewritetest holds a refactoring against an archive of cases.
package rewritetest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// Case is one top folder of an archive, and a project.
type Case struct {
	// Ask is the text of its file ASK, for the test to read as it likes.
	Ask string
	// Files is the project, and Want what it must become: a file with a ".want" beside it that, and the others the same.
	Files, Want map[string]string
	// Only has the words of its file ONLY: the files that may change.
	Only []string
	// Left has the lines of its file LEFT. Each is a part of one entry of the result's, in order.
	Left []string
}

// Run tries each case of a txtar archive. Unless tools are given, which are slow, it does so again with CRLF line ends
// and a byte order mark.
func Run(t *testing.T, archive string, tools *toolchain.Set, choose func(Case) rewrite.Refactoring) {
	t.Helper()
	cases := read(t, archive)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := *cases[name]
			c.try(t, tools, choose(c))
			if tools == nil {
				c.Files, c.Want = asOnWindows(c.Files), asOnWindows(c.Want)
				c.try(t, tools, choose(c))
			}
		})
	}
}

func read(t *testing.T, archive string) map[string]*Case {
	cases, files := map[string]*Case{}, testkit.Files(t, archive)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		folder, name, _ := strings.Cut(path, "/")
		if cases[folder] == nil {
			cases[folder] = &Case{Files: map[string]string{}, Want: map[string]string{}}
		}
		switch c, content := cases[folder], files[path]; {
		case name == "ASK":
			c.Ask = strings.TrimSpace(content)
		case name == "ONLY":
			c.Only = strings.Fields(content)
		case name == "LEFT":
			c.Left = strings.Split(strings.TrimSpace(content), "\n")
		case strings.HasSuffix(name, ".want"):
			c.Want[strings.TrimSuffix(name, ".want")] = content
		default:
			c.Files[name], c.Want[name] = content, content
		}
	}
	require.NotEmpty(t, cases)
	return cases
}

func asOnWindows(files map[string]string) map[string]string {
	saved := map[string]string{}
	for name, content := range files {
		if saved[name] = strings.ReplaceAll(content, "\n", "\r\n"); strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".ts") {
			saved[name] = "\uFEFF" + saved[name]
		}
	}
	return saved
}

func (c Case) try(t *testing.T, tools *toolchain.Set, refactoring rewrite.Refactoring) {
	folder := testkit.Folder(t, c.Files)
	project, err := rewrite.Open(folder, tools, c.Only)
	require.NoError(t, err)
	result, err := refactoring(t.Context(), project)
	require.NoError(t, err)
	files, err := folder.List()
	require.NoError(t, err)
	assert.Len(t, files, len(c.Want))
	for _, file := range files {
		data, err := folder.Read(file.Path, rewrite.MaxSourceBytes)
		require.NoError(t, err)
		assert.Equal(t, c.Want[file.Path], string(data), file.Path)
	}
	require.Len(t, result.Left, len(c.Left), strings.Join(result.Left, "\n"))
	for i, part := range c.Left {
		assert.Contains(t, result.Left[i], part)
	}
}
