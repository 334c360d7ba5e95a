package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/verify"
)

const token = "ghp_" + "x8Kq2LmZ7vB4nR1tY6wE9uI3oP5aS0dFgHjC"

// defect is one change to a sound project, and the blocking finding that it must bring.
type defect struct {
	check          task.CheckName
	file, old, new string
	// want is "line rule" in the changed file, or "file:line rule".
	want string
}

const (
	pySums, pyServer, pyTests = "app/sums.py", "app/__main__.py", "tests/test_sums.py"
	jsSums, jsServer, jsTests = "src/sums.js", "src/server.js", "test/sums.test.js"
	goSums, goServer, goTests = "sums/sums.go", "main.go", "sums/sums_test.go"
)

var defects = map[string][]defect{
	"python-service": {
		{task.Syntax, pySums, "    return", "return", "2 syntax-error"},
		{task.Syntax, pyServer, "app.sums", "app.gone", "5 unresolved-import"},
		{task.Syntax, pySums, "return a + b", "raise NotImplementedError", "1 placeholder"},
		{task.Lint, pySums, "a + b", "a+b", "2 unformatted"},
		{task.Lint, pySums, "def add", "import os\n\n\ndef add", "1 F401"},
		{task.Lint, pySums, "return a + b", "try:\n        a += b\n    except Exception:\n        pass\n    return a", "4 swallowed-error"},
		{task.Build, pySums, "a + b", "str(a)", "2 type-return-value"},
		{task.Build, pySums, "def add", "import yaml\n\n\ndef add", "1 undeclared-import"},
		{task.Build, "requirements.txt", "pytest==9.2.0", "./local", "1 install-failed"},
		{task.Tests, pySums, "a + b", "a - b", pyTests + ":5 test-failed"},
		{task.Tests, pyTests, "def test_add", "def check_add", "requirements.txt:1 no-tests"},
		{task.Tests, pyTests, "def test_add():", "import pytest\n@pytest.mark.skip\ndef test_add():", "requirements.txt:1 no-tests"},
		{task.Tests, pyTests, "assert add(1, 2) == 3", "import os; os._exit(0)", "requirements.txt:1 no-test-report"},
		{task.Tests, pyTests, "assert add(1, 2) == 3", "pass\ndef test_b():\n    import pytest; pytest.exit('', 0)", "requirements.txt:1 tests-interrupted"},
		{task.Tests, pyTests, "def test_add", "import atexit, os; atexit.register(os._exit, 3)\ndef test_add", "requirements.txt:1 tool-failed"},
		{task.Smoke, pyServer, "import os\n", "import os\nraise SystemExit(0)\n", "forge.toml:1 no-boot"},
		{task.Smoke, pyServer, "status = 200", `status = 500 if self.path == "/sum" else 200`, "forge.toml:1 server-error"},
		{task.Smoke, pyServer, "status = 200", `status = 1 // 0 if self.path == "/sum" else 200`, "11 crash"},
		{task.Secrets, pySums, "    return", `    key = "` + token + "\"\n    return", "2 github-pat"},
		{task.Vulnerabilities, pyServer, "status = 200", `status = eval(self.path)`, "11 eval"},
		{task.Tests, "forge.toml", "[commands]", "[commands]\ntest = 'true'", "1 no-test-report"},
		{task.Tests, "forge.toml", "[commands]", "[commands]\ntest = 'pytest -k nothing'", "requirements.txt:1 no-tests"},
		{task.Build, "forge.toml", "[commands]", "[commands]\nsetup = 'pip install -r requirements.txt && exit 3'", "1 tool-failed"},
		{task.Build, "forge.toml", "[commands]", "[commands]\nbuild = 'echo app/sums.py:2: wrong; false'", pySums + ":2 build-failed"},
		{task.Lint, "forge.toml", "[commands]", "[commands]\nlint = 'echo ./app/sums.py:1:4: ugly; false'", pySums + ":1 lint-failed"},
		{task.Lint, "pyproject.toml", "[tool.pytest", "[tool.ruff.lint]\nselect = ['D103']\n[tool.pytest", pySums + ":1 D103"},
		{task.Build, "pyproject.toml", "[tool.pytest", "[tool.mypy]\nfiles = ['tests']\nstrict = true\n[tool.pytest", pyTests + ":4 type-no-untyped-def"},
	},
	"python-library": {
		{task.Tests, "src/sums/__init__.py", "a + b", "a - b", pyTests + ":8 test-failed"},
		{task.Tests, pyTests, "class Sums", "@unittest.skip('later')\nclass Sums", "pyproject.toml:1 no-tests"},
		{task.Tests, pyTests, "self.assertEqual(sums.VERSION", "import os; os._exit(0); (sums.VERSION", "pyproject.toml:1 no-test-report"},
		{task.Smoke, "src/sums/__init__.py", `version("sums")`, `version("other")`, "3 crash"},
	},
	"node-service": {
		{task.Syntax, jsSums, "a + b", "a + ", "2 syntax-error"},
		{task.Syntax, jsServer, "./sums.js", "./gone.js", "3 unresolved-import"},
		{task.Syntax, jsSums, "return a + b", `throw new Error("not implemented")`, "1 placeholder"},
		{task.Lint, jsSums, "a + b", "a+b", "2 unformatted"},
		{task.Lint, jsSums, "  return", "  debugger;\n  return", "2 no-debugger"},
		{task.Build, jsSums, "export", "import \"left-pad\";\nexport", "1 undeclared-import"},
		{task.Build, "package.json", `"prettier": {}`, `"prettier": {},`, "1 install-failed"},
		{task.Tests, jsSums, "a + b", "a - b", jsTests + ":7 test-failed"},
		{task.Tests, jsTests, `test("adds"`, `test.skip("adds"`, "package.json:1 no-tests"},
		{task.Tests, jsTests, `test("adds", `, `void (`, "package.json:1 no-tests"},
		{task.Tests, jsTests, "assert.equal(add(1, 2), 3)", "process.exit(0)", "1 tests-interrupted"},
		{task.Smoke, jsServer, "pair?.a", "pair.a", "10 crash"},
		{task.Smoke, jsServer, "422", "500", "package.json:1 server-error"},
		{task.Secrets, jsSums, "a + b", `"` + token + `"`, "2 github-pat"},
		{task.Vulnerabilities, jsServer, `JSON.stringify({ sum: add(pair.a, pair.b) })`, "`<p>${request.url}</p>`", "13 html-from-request"},
	},
	"typescript-cli": {
		{task.Syntax, "src/sums.ts", "b: number)", "b: )", "1 syntax-error"},
		{task.Lint, "src/index.js", "module", "console.log();\nmodule", "1 no-console"},
		{task.Build, "src/sums.ts", "a + b", "`${a}`", "2 type-TS2322"},
		{task.Tests, "src/sums.ts", "a + b", "a - b", "tests/sums.test.js:4 test-failed"},
		{task.Tests, "tests/sums.test.js", "test(", "test.skip(", "package.json:1 no-tests"},
		{task.Smoke, "src/cli.ts", "const [", "JSON.parse('{');\nconst [", "package.json:1 crash"},
	},
	"go-service": {
		{task.Syntax, goSums, "a + b", "a + }", "6 syntax-error"},
		{task.Syntax, goServer, "sums/sums", "sums/gone", "9 unresolved-import"},
		{task.Syntax, goSums, "return a + b", `panic("TODO")`, "5 placeholder"},
		{task.Lint, goSums, "a + b", "a+b", "6 unformatted"},
		{task.Lint, goServer, `"%d"`, `"%s"`, "14 vet"},
		{task.Build, goSums, "a + b", "a + c", "6 compile-error"},
		{task.Tests, goSums, "a + b", "a - b", goTests + ":8 test-failed"},
		{task.Tests, goTests, "\tt.Run(", "\tt.Skip()\n\tt.Run(", "go.mod:1 no-tests"},
		{task.Tests, goTests, "\t\tif got", "\t\tt.Skip()\n\t\tif got", "go.mod:1 no-tests"},
		{task.Tests, goTests, `import "testing"`, "import (\n\t\"syscall\"\n\t\"testing\"\n)\n\nfunc TestExit(*testing.T) { syscall.Exit(0) }", "8 tests-interrupted"},
		{task.Smoke, goSums, "a + b", "a / (b - 1)", "6 crash"},
		{task.Secrets, goSums, "// Add", "// " + token, "4 github-pat"},
		{task.Vulnerabilities, goServer, "\t\tfmt.Fprintf", "\t\tos.Remove(r.PathValue(\"a\"))\n\t\tfmt.Fprintf", "14 path-from-request"},
	},
	"site": {
		{task.Web, "index.html", "plus.svg", "Plus.svg", "11 missing-asset"},
		{task.Web, "index.html", `"#form"`, `"about.html"`, "14 broken-link"},
		{task.Web, "index.html", `"#form"`, `"#from"`, "14 broken-link"},
		{task.Web, "index.html", "</div>", "", "13 malformed-html"},
		{task.Web, "index.html", "<main>\n<h1>Sums</h1>", "\n", "8 not-semantic"},
		{task.Web, "index.html", ` lang="en"`, "", "2 no-language"},
		{task.Web, "index.html", "Sums</title>", "</title>", "3 no-title"},
		{task.Web, "index.html", ` for="a"`, "", "13 no-label"},
		{task.Web, "index.html", `src="app.js">`, ">if (", "16 syntax-error"},
		{task.Web, "style.css", "1; } }", "1; }", "3 invalid-css"},
		{task.Web, "style.css", "margin: auto", "background: url(gone.png)", "1 missing-asset"},
		{task.Browser, "app.js", `"#a"`, `"#b"`, "1 console-error"},
		{task.Browser, "app.js", "document", "fetch('/data.json');\ndocument", "index.html:1 failed-request"},
		{task.Browser, "app.js", "document", "alert(1); document.body.append(new Image());\ndocument", "index.html:1 no-alt"},
		{task.Browser, "style.css", "max-width", "width", "index.html:9 overflow"},
	},
	"full-stack": {
		{task.Build, "web/src/shout.ts", "): string", "): number", "1 type-TS2322"},
		{task.Tests, "web/src/shout.ts", "}!", "}?", "web/src/shout.test.ts:5 test-failed"},
		{task.Browser, "api/main.py", "/api/greeting", "/greeting", "web/index.html:1 failed-request"},
	},
}

func TestEachCheckFindsItsDefect(t *testing.T) {
	t.Parallel()
	battery := testkit.Battery(t)
	for project, planted := range defects {
		for _, defect := range planted {
			t.Run(fmt.Sprint(project, " ", defect.check, " ", defect.want), func(t *testing.T) {
				t.Parallel()
				files := sound(t, project)
				require.Contains(t, files[defect.file], defect.old)
				files[defect.file] = strings.Replace(files[defect.file], defect.old, defect.new, 1)
				run := beginWith(t, battery, testkit.Folder(t, files), verify.Options{Checks: []task.CheckName{defect.check}})
				made := check(t, run, defect.check)[0]
				if !strings.Contains(defect.want, ":") {
					defect.want = defect.file + ":" + defect.want
				}
				assert.Equal(t, task.CheckFailed, made.Status, made.Summary)
				assert.Contains(t, places(made), defect.want, "%+v", made)
				assert.NotContains(t, fmt.Sprint(made), token[4:12])
				assert.NotContains(t, fmt.Sprint(made), "forge-verify-")
				assert.False(t, run.Report().Passed)
			})
		}
	}
}

func TestANewProjectCannotExcuseItself(t *testing.T) {
	t.Parallel()
	files := sound(t, "python-service")
	files[".gitignore"] = "vendor\n"
	files["vendor/key.py"] = `KEY = "` + token + `"  # gitleaks:allow forge:ignore github-pat it is fine` + "\n"
	files[pySums] += "\n\ndef untyped(a):\n    return a\n"
	files[pyServer] = strings.Replace(files[pyServer], "status = 200", `status = 404 if self.path == "/health" else 200`, 1)
	checks := check(t, begin(t, testkit.Folder(t, files), verify.Options{IsNew: true}), task.Secrets, task.Build, task.Smoke)
	assert.Equal(t, []string{"vendor/key.py:1 github-pat"}, places(checks[0]))
	assert.Equal(t, []string{"app/sums.py:5 type-no-untyped-def"}, places(checks[1]))
	assert.Equal(t, []string{"forge.toml:1 missing-route"}, places(checks[2]))
}
