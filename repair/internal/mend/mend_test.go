package mend_test

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/repair/internal/mend"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newMender(t *testing.T, python string) *mend.Mender {
	t.Helper()
	mender := mend.New(toolchain.New(testkit.Sandbox(t), t.TempDir(), python))
	t.Cleanup(func() { require.NoError(t, mender.Close()) })
	return mender
}

func repair(t *testing.T, mender *mend.Mender, name, source string) mend.Result {
	t.Helper()
	result, err := mender.Mend(t.Context(), name, []byte(source))
	require.NoError(t, err)
	return result
}

func requireLeft(t *testing.T, result mend.Result, source, message string) {
	t.Helper()
	require.Equal(t, source, string(result.Source))
	require.Empty(t, result.Edits)
	require.NotNil(t, result.Fault)
	require.Contains(t, result.Fault.Message, message)
}

// sides returns the two texts of a case, in which «old→new» is a place that the repair changes.
func sides(marked string) (broken, fixed string) {
	for {
		before, rest, found := strings.Cut(marked, "«")
		if broken, fixed = broken+before, fixed+before; !found {
			return broken, fixed
		}
		old, rest, _ := strings.Cut(rest, "→")
		now, rest, _ := strings.Cut(rest, "»")
		broken, fixed, marked = broken+old, fixed+now, rest
	}
}

func TestRepairs(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	cases := testkit.Files(t, "testdata/repairs.txtar")
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			broken, fixed := sides(cases[name])
			result := repair(t, mender, name, broken)
			assert.Equal(t, fixed, string(result.Source))
			assert.Nil(t, result.Fault)
			assert.NotEmpty(t, result.Edits)
			if path.Ext(name) == ".py" {
				windows := strings.NewReplacer("\n", "\r\n").Replace
				assert.Equal(t, "\uFEFF"+windows(fixed), string(repair(t, mender, name, "\uFEFF"+windows(broken)).Source))
			}
		})
	}
}

func TestWhatCannotBeRepairedIsLeft(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	for _, c := range []struct{ name, source, message string }{
		{"prose.py", "Here is what I tried so far\nx = (1\n", "invalid syntax"},
		{"handler.py", "try:\n    run()\n", "expected 'except'"},
		{"return.py", "x = 1\nreturn x\n", "'return' outside function"},
		{"magic.py", "%load_ext autoreload now\n", "invalid syntax"},
		{"wide.py", "\xFF\xFEx\x00 \x00=\x00", "UTF-16"},
		{"latin.py", "name = '\xE9'\n", "decode"},
		{"deep.py", "x = " + strings.Repeat("(", 5000), "too many nested"},
		{"deep.ts", strings.Repeat("[", 100_000), "nested too deeply"},
		{"signs.js", strings.Repeat("!", 100_000), "nested too deeply"},
		{"twice.js", "let a = 1;\nlet a = 2;\n", "already been declared"},
		{"types.d.ts", "declare function f(;\n", "cannot be judged"},
		{"flow.js", "// @flow\nfunction f(a: ?string {}\n", "cannot be judged"},
		{"empty.go", "", "expected 'package'"},
	} {
		t.Run(c.name, func(t *testing.T) { requireLeft(t, repair(t, mender, c.name, c.source), c.source, c.message) })
	}
}

func TestBytesOutsideTheEditsStay(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	for name, marked := range map[string]string{
		"mixed.py":     "a = 1\r\nif a«→:»\n\tb = 2\r\n\tc = 3",
		"latin.py":     "# coding: latin-1\nname = ['\xE9\xE8'«→,» 1]\n",
		"mac.py":       "def f()«→:»\r    return 1\r",
		"inserted.py":  "def f():\r\n    # later«→\r\n    pass»\r\n",
		"invisible.py": "x =«\u00A0→ »1«\u200B→»\ny = 'a\u00A0b'\n",
		"windows.go":   "\uFEFFpackage p\r\n\r\nvar x = f(1«→)»\r\n",
		"windows.ts":   "\uFEFFconst é = f('é', 2«→)»;\r\n",
	} {
		broken, fixed := sides(marked)
		assert.Equal(t, fixed, string(repair(t, mender, name, broken).Source), name)
	}
}

func TestEditsAreAtLinesOfTheInput(t *testing.T) {
	t.Parallel()
	result := repair(t, newMender(t, ""), "a.py", "```python\ndef f(x)\n    return g(x\n```\n")
	assert.Equal(t, []mend.Edit{
		{Line: 1, What: "removed a code fence"}, {Line: 2, What: `inserted ":"`}, {Line: 3, What: `inserted ")"`}, {Line: 4, What: "removed a code fence"},
	}, result.Edits)
}

func TestLongFilesWithSeveralErrors(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	for name, c := range map[string]struct{ head, function string }{
		"long.py": {"class Long:\n", "    def f%d(self, a)«→:»\n        b = g(a, [1, 2]«→)»\n        return b\n\n"},
		"long.go": {"package p\n", "\nfunc f%d(a int) int {\n\tif a > 0 {\n\t\tg(a)\n«→\t}\n»\treturn a\n}\n"},
		"long.ts": {"", "export function f%d(a: number) {\n  if (a > 0) {\n    g(a);\n«→  }\n»  return a;\n}\n\n"},
	} {
		marked := []byte(c.head)
		_, sound := sides(c.function)
		for i := range 120 {
			if i%50 == 7 {
				marked = fmt.Appendf(marked, c.function, i)
			} else {
				marked = fmt.Appendf(marked, sound, i)
			}
		}
		broken, fixed := sides(string(marked))
		assert.Equal(t, fixed, string(repair(t, mender, name, broken).Source), name)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "no-such-python")
	for name, c := range map[string]struct {
		source string
		code   task.Code
	}{
		"a.rb": {"x", task.InvalidRequest}, "a.go": {strings.Repeat(" ", mend.MaxSize+1), task.InvalidRequest}, "a.py": {"x", task.ToolMissing},
	} {
		_, err := mender.Mend(t.Context(), name, []byte(c.source))
		assert.Equal(t, c.code, task.CodeOf(err), name)
	}
	assert.Nil(t, repair(t, mender, "a.js", "f(1;").Fault, "only Python needs a tool")
}

func TestACancelledCallLeavesTheMenderUsable(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	_, err := mender.Mend(ctx, "a.py", []byte("f(1"))
	require.NoError(t, err)
	cancel()
	for _, name := range []string{"a.py", "a.ts"} {
		_, err := mender.Mend(ctx, name, []byte("f(1"))
		require.ErrorIs(t, err, context.Canceled)
	}
	var calls sync.WaitGroup
	for i := range 4 {
		calls.Go(func() {
			result, err := mender.Mend(t.Context(), "a.py", fmt.Appendf(nil, "f(%d", i))
			assert.NoError(t, err)
			assert.Equal(t, fmt.Sprintf("f(%d)", i), string(result.Source))
		})
	}
	calls.Wait()
}
