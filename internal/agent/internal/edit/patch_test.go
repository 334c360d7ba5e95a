package edit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/agent/internal/edit"
)

type files map[string]string

func (f files) read(path string) (string, bool, error) {
	if strings.Contains(path, "..") {
		return "", false, errors.New("outside the project")
	}
	content, exists := f[path]
	return content, exists, nil
}

const header = "--- a/x\n+++ b/x\n"

func TestHunksArePlacedByTheirContext(t *testing.T) {
	for name, c := range map[string]struct{ before, hunks, want string }{
		"wrong numbers":        {"a\nb\nc\n", "@@ -40,9 +40,2 @@\n a\n-b\n+x\n c\n", "a\nx\nc\n"},
		"a bare @@":            {"a\nb\nc\n", "@@\n-c\n+y\n@@ ... @@\n-a\n+x\n\n", "x\nb\ny\n"},
		"no @@":                {"a\nb\n", " a\n+x\n", "a\nx\nb\n"},
		"bare blank context":   {"a\n\nb\n", "@@\n a\n\n+x\n b\n", "a\n\nx\nb\n"},
		"blank lines left out": {"a\n\nb\nc\n", "@@\n a\n-b\n \n+x\n c\n", "a\n\nx\nc\n"},
		"unmarked context":     {"if a:\n    b\n", "@@\nif a:\n    b\n+    c\n", "if a:\n    b\n    c\n"},
		"a tie and a number":   {"a\nb\nc\nd\na\n", "@@ -4 +4 @@\n-a\n+x\n", "a\nb\nc\nd\nx\n"},
		"a tie and a heading":  {"f:\na\ng:\na\nh:\na\n", "@@ g:\n-a\n+x\n", "f:\na\ng:\nx\nh:\na\n"},
		"a tie and order":      {"a\nb\na\n", "@@\n-b\n+y\n@@\n-a\n+x\n", "a\ny\nx\n"},
		"shared context":       {"a\nb\nc\n", "@@\n-a\n b\n@@\n b\n-c\n", "b\n"},
		"no context":           {"a\nb\n", "@@ -1,0 +2 @@\n+x\n", "a\nx\nb\n"},
		"CRLF and tabs":        {"\ufefff {\r\n\ta\r\n}\r\n", "@@\n f {\n-    a\n+    b\n }\n", "\ufefff {\r\n\tb\r\n}\r\n"},
		"a line end added":     {"a", "@@\n-a\n\\ No newline at end of file\n+a\n", "a\n"},
		"a line end removed":   {"a\n", "@@\n-a\n+b\n\\ No newline at end of file\n", "b"},
		"lines like a header":  {"-- a\nc\n", "@@\n--- a\n+++ b\n c\n", "++ b\nc\n"},
		"a repeated header":    {"a\nb\n", "@@\n-a\n+x\n" + header + "@@\n a\n-b\n+y\n", "x\ny\n"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			changes, err := edit.Patch(strings.ReplaceAll(header+c.hunks, "\n", lineEnd), files{"x": c.before}.read)
			require.NoError(t, err, name)
			assert.Equal(t, []edit.Change{{Path: "x", Content: c.want}}, changes, name)
		}
	}
}

func TestPatchMakesRemovesAndRenamesFiles(t *testing.T) {
	project := files{"x": "a\n", "a/x": "a\n", "my file": "a\n"}
	made, removed := edit.Change{Path: "y", Content: "b\n"}, edit.Change{Path: "x", Removes: true}
	for diff, want := range map[string][]edit.Change{
		"--- /dev/null\n+++ b/y\n@@ -0,0 +1 @@\n+b\n--- a/x\n+++ /dev/null\n@@\n-a\n": {made, removed},
		"--- a/y\n+++ b/y\n@@\n+b\n": {made},
		"diff --git a/x b/y\nrename from x\nrename to y\n--- a/x\n+++ b/y\n@@\n-a\n+b\n":           {removed, made},
		"diff --git a/x b/y\nrename from x\nrename to y\ndiff --git a/z b/z\nnew file mode 100644": {removed, {Path: "y", Content: "a\n"}, {Path: "z"}},
		"diff --git a/x b/x\ndeleted file mode 100644\n":                                           {removed},
		"--- a/x\t2020-01-01\n+++ a/x\t2020-01-02\n@@\n-a\n+b\n":                                   {{Path: "a/x", Content: "b\n"}},
		"--- \"a/my file\"\n+++ \"b/my file\"\n@@\n-a\n+b\n":                                       {{Path: "my file", Content: "b\n"}},
		"--- x.orig\n+++ x\n@@\n-a\n+b\n":                                                          {{Path: "x", Content: "b\n"}},
		"*** Begin Patch\n*** Add File: y\n+b\n*** Delete File: x\n*** End Patch\n":                {made, removed},
	} {
		changes, err := edit.Patch(diff, project.read)
		require.NoError(t, err, diff)
		assert.Equal(t, want, changes, diff)
	}
}

func TestPatchIsAllOrNothing(t *testing.T) {
	for rest, want := range map[string]string{
		header + "@@\n b\n-z\n":               "hunk 1 is not in x. Copy the lines exactly, without their numbers. The nearest are:\n1\ta\n2\tb",
		header + "@@\n-a\n":                   "at lines 1, 3",
		header + "@@\n+z\n":                   "has no context",
		header + "@@\n-b\n@@\n-b\n+c\n":       "an earlier hunk",
		"--- a/z\n+++ b/z\n@@\n-a\n":          "z does not exist",
		"--- /dev/null\n+++ b/x\n@@\n+a\n":    "x already exists",
		"--- /dev/null\n+++ b/../x\n@@\n+a\n": "outside the project",
	} {
		changes, err := edit.Patch("--- /dev/null\n+++ b/y\n@@\n+y\n"+rest, files{"x": "a\nb\na\n"}.read)
		require.ErrorContains(t, err, want, rest)
		assert.Empty(t, changes)
	}
	for diff, want := range map[string]string{"@@\n-a\n": "names no file", header + "@@\n a\n": "changes nothing"} {
		_, err := edit.Patch(diff, files{"x": "a\n"}.read)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a\n\n\tb\r\na", header+"@@ -1,2 +1 @@ a\n a\n\n-  b\n+  c\n\\ No newline\n@@ -3,0 +3 @@\n+d\n")
	f.Add("a\n", "diff --git a/x b/y\n*** Update File: y\n*** Move to: z\n@@\n-a\n")
	f.Fuzz(func(t *testing.T, before, diff string) {
		changes, err := edit.Patch(diff, files{"x": before}.read)
		assert.Equal(t, err == nil, len(changes) > 0)
		for _, change := range changes {
			assert.NotEmpty(t, change.Path)
			assert.True(t, !change.Removes || change.Path == "x")
		}
	})
}
