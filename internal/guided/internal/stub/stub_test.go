package stub_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"forge/internal/guided/internal/stub"
	"forge/internal/syntax"
)

// stubs writes an archive to a folder, with each file under after/ stubbed against its namesake under before/.
func stubs(t *testing.T, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	folder, before := t.TempDir(), map[string][]byte{}
	for _, file := range archive.Files {
		if name, isOld := strings.CutPrefix(file.Name, "before/"); isOld {
			before[name] = file.Data
			continue
		}
		name, isNew := strings.CutPrefix(file.Name, "after/")
		if isNew {
			file.Data = stub.Of(name, before[name], file.Data)
			t.Logf("%s:\n%s", name, file.Data)
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), file.Data, 0o600))
	}
	return folder
}

func TestStubsLoadAndDoNothingNew(t *testing.T) {
	for archive, command := range map[string][]string{
		"python.txtar":     {"python3", "check.py"},
		"javascript.txtar": {"node", "check.mjs"},
		"go.txtar":         {"go", "run", "."},
	} {
		t.Run(archive, func(t *testing.T) {
			t.Parallel()
			run := exec.CommandContext(t.Context(), command[0], command[1:]...)
			run.Dir = stubs(t, archive)
			output, err := run.CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Equal(t, "checked\n", string(output))
		})
	}
}

func TestTypeScriptStubsAreValid(t *testing.T) {
	source, err := os.ReadFile(filepath.Join(stubs(t, "typescript.txtar"), "shop.ts"))
	require.NoError(t, err)
	assert.Nil(t, syntax.Validate("shop.ts", source))
	assert.True(t, strings.HasPrefix(string(source), "#!/usr/bin/env node\n// @ts-nocheck\n"))
	assert.Contains(t, string(source), "super();; if (true as boolean) return;")
	assert.Contains(t, string(source), "return basename(file);")
	assert.Contains(t, string(source), `import { basename } from "./paths.js";`)
}

func TestOf(t *testing.T) {
	for name, c := range map[string]struct{ file, before, after, want string }{
		"another language":    {"index.html", "old\r\n", "new", "old\r\n"},
		"a new data file":     {"data.json", "", "{}", ""},
		"broken Go":           {"a.go", "package a\n", "package a\nfunc (", "package a\n"},
		"unchanged Python":    {"a.py", "def f():\n    return 1\nf()\n", "def f():\n    return 1\nf()\n", "def f():\n    return 1\nf()\n"},
		"a BOM and CRLF":      {"A.PY", "", "\ufeffdef f():\r\n    return 1\r\n", "def f():\n    return None\n"},
		"old text with CRLF":  {"a.py", "def f():\r\n    return 1\r\n", "def f():\n    return 2\n", "def f():\n    return 1\n"},
		"a namesake method":   {"a.py", "def f(): return 1\n", "class A:\n    def f(self): return 2\n", "class A:\n    def f(self): return None\n"},
		"an old main block":   {"a.py", "if __name__ == '__main__':\n    a()\n", "if __name__ == \"__main__\":\n    b()\n", "if __name__ == '__main__':\n    a()\n"},
		"a new route":         {"a.js", "app.get('/a', f);\n", "app.get('/a', f);\napp.get('/b', f);\n", "app.get('/a', f);\nif (false) app.get('/b', f);\n"},
		"a changed route":     {"a.js", "app.get('/a', () => 1)\n", "app.get('/a', () => 2)\n", "app.get('/a', () => 1);\n"},
		"a Go function":       {"a.go", "", "package a\nfunc F() int {return 1}", "package a\nfunc F() (_ int) { if true { return }; return 1}"},
		"a function with JSX": {"a.jsx", "", "export default () => <p/>", "export default () => (true) ? undefined : (<p/>)"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, string(stub.Of(c.file, []byte(c.before), []byte(c.after))))
		})
	}
}

func TestGoTests(t *testing.T) {
	assert.Equal(t, []string{"TestAdd", "Test", "Test_sub"}, stub.GoTests([]byte("\ufeff"+`package a
func TestAdd(t *testing.T) {}
func Test(t *tt.T) {}
func Test_sub(*testing.T) {}
func Testify(t *testing.T) {}
func TestMain(m *testing.M) {}
func TestHelper(t *testing.T, n int) {}
func (s suite) TestMethod(t *testing.T) {}
func BenchmarkAdd(b *testing.B) {}
// func TestComment(t *testing.T) {}
`)))
	assert.Empty(t, stub.GoTests([]byte("not Go")))
}

func FuzzOf(f *testing.F) {
	for _, name := range []string{"python", "javascript", "typescript", "go"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		require.NoError(f, err)
		f.Add(filepath.Ext(archive.Files[0].Name), archive.Files[0].Data, archive.Files[1].Data)
	}
	f.Fuzz(func(t *testing.T, extension string, before, after []byte) {
		name := "a" + extension
		result := stub.Of(name, before, after)
		stub.GoTests(after)
		if syntax.LanguageOf(name) == syntax.Go && syntax.Validate(name, after) == nil {
			assert.Nil(t, syntax.Validate(name, result), "%s", result)
		}
	})
}
