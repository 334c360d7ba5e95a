package edit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/agent/internal/edit"
	"forge/internal/task"
)

func TestWhole(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"a last line end":  {"", "a", "a\n"},
		"an empty file":    {"", "", ""},
		"CRLF and a BOM":   {"\ufeffa\r\n", "a\nb", "\ufeffa\r\nb\r\n"},
		"the model's CRLF": {"a\n", "\ufeffb\r\n", "b\n"},
		"mixed line ends":  {"a\r\nb\nc\r\n", "x\nb\ny\n", "x\r\nb\ny\r\n"},
		"UTF-16":           {"\xff\xfea\x00\r\x00\n\x00", "b", "\xff\xfeb\x00\r\x00\n\x00"},
	} {
		got, err := edit.Whole("a.txt", c.before, c.after)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
}

func TestTheRestIsUnchangedInPlaceOfCode(t *testing.T) {
	const before = "start()\nmiddle()\nend()\n"
	for _, note := range []string{
		"# ... the rest is unchanged", "... the rest is unchanged", "// ... existing code ...", "/* rest of the file */", "# Rest of the code remains the same",
		"<!-- ... existing markup ... -->", "{/* ... other components ... */}", "# (previous code here)", "// … remaining methods …", "-- rest unchanged",
		"# Existing imports...", "// Other functions remain unchanged", "# implementation omitted for brevity", "[... rest of file ...]", "# ...", "...",
		"// same as before", "pass  # existing implementation", "function f() { /* unchanged */ }", "# Keep existing code", "# Everything else stays the same.",
		"// ... (keep all your other routes as they are)", "# your existing code goes here", "# add() remains unchanged", "// No changes below",
	} {
		_, err := edit.Whole("a.py", before, "start()\n    "+note+"\nnew()\n")
		require.ErrorContains(t, err, "a.py was not changed: line 2", note)
		assert.Equal(t, task.InvalidRequest, task.CodeOf(err))
		_, err = edit.Replace("a.py", before, "middle()", note)
		require.ErrorContains(t, err, "stands in place of code", note)
		_, err = edit.Patch("--- a.py\n+++ a.py\n@@\n-middle()\n+"+note, files{"a.py": before}.read)
		require.ErrorContains(t, err, "stands in place of code", note)
		_, err = edit.Whole("a.py", before+note+"\n", "start()\n"+note+"\n")
		require.NoError(t, err, "it was there: %s", note)
	}
	_, err := edit.Whole("a.py", "", "# ... rest of the code\n")
	require.Error(t, err)
	_, err = edit.Whole("README.md", "# A\nText.\n", "# A\n[... the rest is unchanged ...]\n")
	require.Error(t, err)
}

func TestWhatOnlyLooksLikeAnElision(t *testing.T) {
	for line, path := range map[string]string{
		"...rest,": "a.js", "...existing": "a.js", "[...other, ...unchanged]": "a.js", "...(same ? a : b),": "a.js", `print("... the rest is unchanged")`: "a.py",
		"# Other imports": "a.py", "# Skip the rest of the line": "a.py", "# The original list is unchanged": "a.py", "# Loading other files...": "a.py",
		"x = 1  # unchanged": "a.py", "class A(Protocol):\n  def f(self):\nstart()\n    ...": "a.py", "...": "a.pyi", "// Remove the existing file": "a.go",
		"The rest is unchanged.": "a.md", "# Existing code": "a.md", "```\n// ... existing code ...\n```": "a.md", "<p>The rest is unchanged</p>": "a.html",
	} {
		_, err := edit.Whole(path, "start()\nmiddle()\n", "start()\n"+line+"\n")
		assert.NoError(t, err, line)
	}
	_, err := edit.Whole("a.py", "a = 1\n", "a = 1\nclass Gone(Exception):\n    ...\n# unchanged\n")
	assert.NoError(t, err)
}

func TestAnEditToACRLFFileOrOneWhoseIndentationIsOff(t *testing.T) {
	const class = "class A:\n    def f(self):\n        return 1\n"
	for name, c := range map[string]struct{ before, old, new, want string }{
		"part of a line":   {"a = f(1)", "f(1)", "g(2)", "a = g(2)"},
		"CRLF and a BOM":   {"\ufeffa\r\nb\r\nc\r\n", "a\nb\n", "a\nx\ny\n", "\ufeffa\r\nx\r\ny\r\nc\r\n"},
		"mixed line ends":  {"a\nb\r\nc\r\na\r\nd\n", "b\nc", "x\nc", "a\nx\r\nc\r\na\r\nd\n"},
		"trailing space":   {"a  \nb\n", "a\nb", "a\nc", "a  \nc\n"},
		"blank lines":      {"a\n\nb\n\nc\n", "\na\nb\n", "\nx\n", "x\n\nc\n"},
		"outdented":        {class, "def f(self):\n    return 1", "def f(self):\n    if x:\n        y\n    return 1", "class A:\n    def f(self):\n        if x:\n            y\n        return 1\n"},
		"one outdented":    {class, "return 1", "x = 1\nreturn x", "class A:\n    def f(self):\n        x = 1\n        return x\n"},
		"one, then a def":  {class, "return 1", "return 2\n\ndef g():\n    pass", "class A:\n    def f(self):\n        return 2\n\ndef g():\n    pass\n"},
		"a line removed":   {"if x:\n    a\n    b\nc\n", "b\n", "", "if x:\n    a\nc\n"},
		"too far in":       {"if x:\n  a\n", "    if x:\n        a", "    if x:\n        if y:\n            a\n    b", "if x:\n  if y:\n    a\nb\n"},
		"spaces for tabs":  {"func f() {\n\ta()\n}\n", "    a()\n", "    if x {\n        a()\n    }\n", "func f() {\n\tif x {\n\t\ta()\n\t}\n}\n"},
		"tabs for spaces":  {class, "\t\treturn 1", "\t\treturn 2\n\tx = 1", "class A:\n    def f(self):\n        return 2\n    x = 1\n"},
		"numbers and tabs": {class, "  2\t    def f(self):\n  3\t        return 1", "  2\t    def f(self):\n  3\t        return 2", strings.Replace(class, "1", "2", 1)},
		"numbers and bars": {class, "3 |         return 1", "        return 2", strings.Replace(class, "1", "2", 1)},
		"numbers as data":  {"1: a \n2: b\n", "1: a\n2: b", "1: a\n2: c", "1: a \n2: c\n"},
	} {
		got, err := edit.Replace("a.py", c.before, c.old, c.new)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
}

func TestReplaceSaysWhatToSendInstead(t *testing.T) {
	const before = "def a():\n    return 1\n\n\ndef b():\n    return 1\n\n\ndef total(items):\n    return sum(items)\n"
	for old, want := range map[string]string{
		"return 1": "at lines 2, 6", "\treturn  1": "at lines 2, 6", " \n": "is empty", "def a():": "changes nothing", "zzz": "nothing there is like it",
		"def total(items):\n    return len(items)": "\n9\tdef total(items):\n10\t    return sum(items)", "def totals(item):": "\n9\tdef total(items):",
	} {
		_, err := edit.Replace("a.py", before, old, "def a():")
		assert.ErrorContains(t, err, want, old)
	}
	_, err := edit.Replace("a.py", strings.Repeat("a\n", 4_000), strings.Repeat("a \n", 2_000), "b")
	assert.ErrorContains(t, err, "too often")
}

func FuzzReplace(f *testing.F) {
	f.Add("\ufeffif x:\r\n\ta\r\n\r\n\tb\n", "1: a\n2: b", "  c\n# ...")
	f.Add("  a\n    b\n", "a\n", "if x:\n  a\nb")
	f.Fuzz(func(t *testing.T, before, old, fresh string) {
		if got, err := edit.Replace("a.py", before, old, fresh); err == nil && strings.HasPrefix(before, "\ufeff") {
			assert.True(t, strings.HasPrefix(got, "\ufeff"))
		}
		if got, err := edit.Whole("a.py", "", fresh); err == nil && got != "" {
			assert.True(t, strings.HasSuffix(got, "\n"))
		}
	})
}
