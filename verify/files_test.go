package verify_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/verify"
)

func TestOddFilesAreReadOrNoted(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{
		"windows.py": "\uFEFFimport os\r\n\r\nos.system(input())\r\n",
		"mac.py":     "x = 1\reval(input())\r",
		"windows.go": "\uFEFFpackage a\r\n",
		"latin.py":   "# coding: latin-1\nNAME = '\xe9'\neval(input())\n",
		"latin.js":   "const name = '\xe9';\neval(prompt());\n",
		"wide.txt":   "\xff\xfe" + strings.Join(strings.Split("\n"+token+"\n", ""), "\x00") + "\x00",
		"video.ts":   "G\x00\x11\x00",
		"huge.py":    strings.Repeat("x = 1\n", 400_000),
		"bundle.js":  strings.Repeat("eval(a);", 1000),
		"deep.js":    strings.Repeat("[\n", 2000) + strings.Repeat("]\n", 2000),
		"types.d.ts": "export const a: number;",
	})
	require.NoError(t, os.WriteFile(string(folder.Sub("caf\xe9.py")), []byte("eval(input())\nkey = '"+token+"'\n"), 0o600))
	require.NoError(t, os.Symlink(".", string(folder.Sub("loop"))))
	require.NoError(t, os.Symlink("self.py", string(folder.Sub("self.py"))))
	require.NoError(t, syscall.Mkfifo(string(folder.Sub("pipe.py")), 0o600))
	for _, noRun := range []bool{true, false} {
		checks := check(t, begin(t, folder, verify.Options{NoRun: noRun}), task.Syntax, task.Vulnerabilities, task.Secrets)
		assert.Empty(t, checks[0].Findings)
		assert.Equal(t, []string{"latin.js:2 eval", "latin.py:3 eval", "mac.py:2 eval", "windows.py:3 shell-from-strings"}, places(checks[1]))
		assert.Equal(t, []string{"caf\xe9.py:2 github-pat", "wide.txt:2 github-pat"}, places(checks[2]))
		for i, names := range []string{"caf latin.js video.ts huge.py types.d.ts self.py pipe.py", "bundle.js deep.js video.ts huge.py", "loop video.ts huge.py pipe.py"} {
			for name := range strings.FieldsSeq(names) {
				assert.Contains(t, strings.Join(checks[i].Notes, "\n"), name, checks[i].Name)
			}
		}
	}
}

func TestValidCodeGetsNoSyntaxFinding(t *testing.T) {
	t.Parallel()
	made := only(t, task.Syntax, map[string]string{
		"go.mod":              "module example.com/a\n\nrequire example.com/a/v2 v2.0.0\n",
		"a.go":                "package a\n\nimport _ \"example.com/a/v2/b\"\n\nvar p = new(42)\n",
		"a.ts":                "export type * from './b.js';\nimport './dist/made';\nimport './c';\nimport logo from './logo.svg?url';\n@tag class A { constructor(@tag a: A) {} }",
		"b.ts":                "export const a = <T,>(b: T) => b satisfies T;",
		"c/index.jsx":         "#!/usr/bin/env node\nconst a = <b />;\ntry { require('./optional'); } catch (error) { throw error; }\nreturn;",
		"logo.svg":            "",
		"src/pkg/__init__.py": "from .six.moves import a\nfrom ._speedups import b\nfrom pkg._version import c\nimport email.message",
		"src/pkg/six.py":      "", "src/pkg/_speedups.pyx": "", "email/draft.py": "",
		"testdata/bad.py": "print 'a'",
	})
	assert.Equal(t, task.CheckOK, made.Status)
	assert.Empty(t, made.Findings)
}

func TestSecretsAreToldFromNamesAndTestData(t *testing.T) {
	t.Parallel()
	const secret = "q8Zr2Lw9" + "Xv4Tn7Bk1Md6"
	made := only(t, task.Secrets, map[string]string{
		"a.py":         "RegEnumKey = win32api.RegEnumKey\nAPI_KEY = \\\n    1\napi_key = '" + secret + "'\nauth_token =\n '" + secret + "'\n",
		"b.py":         "key = '" + token + "'  # gitleaks:allow\n",
		"bootstrap.js": "f(1 '" + secret + "', '" + token + "')", "yarn.lock": "api_key = '" + secret + "'\n",
		"test_a.py": "api_key = '" + secret + "'\n",
	})
	assert.Equal(t, []string{"a.py:4 generic-api-key", "a.py:5 generic-api-key", "bootstrap.js:1 github-pat", "test_a.py:1 generic-api-key"}, places(made))
	assert.False(t, made.Findings[3].Blocking)
	assert.Contains(t, made.Notes, "1 finding suppressed by a comment")
	quoting := only(t, task.Syntax, map[string]string{"a.js": "f(1 '" + secret + "')"})
	assert.Contains(t, quoting.Findings[0].Message, "REDACTED")
}

func TestCodeForANewerPythonIsUnavailableAndNotWrong(t *testing.T) {
	t.Parallel()
	made := only(t, task.Syntax, map[string]string{"pyproject.toml": "[project]\nrequires-python = '>=3.99'", "a.py": "lazy new import a"})
	assert.Equal(t, task.CheckUnavailable, made.Status)
	assert.Contains(t, made.Summary, "FORGE_PYTHON")
}
