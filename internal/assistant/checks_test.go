package assistant

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func calculator(body string) map[string]string {
	return map[string]string{
		"forge.toml":   "[verify]\nskip = ['lint', 'smoke', 'secrets', 'vulnerabilities', 'build']\n",
		"package.json": `{"type": "module", "scripts": {"test": "node --test"}}`, "a.go": "",
		"calc.js":      "export const add = (a, b) => " + body + ";\n",
		"calc.test.js": "import assert from 'node:assert';\nimport test from 'node:test';\nimport { add } from './calc.js';\ntest('adds', () => assert.equal(add(1, 2), 3));\n",
	}
}

func newCalculator(t *testing.T, body string, replies ...any) *desk {
	d := newDesk(t, calculator(body), replies...)
	require.NoError(t, d.Folder.Remove("a.go"))
	d.Yes = true
	return d
}

func adding(body string) object { return writing("calc.js", calculator(body)["calc.js"]) }

func TestAFailingChangeGoesBackToTheModel(t *testing.T) {
	d := newCalculator(t, "a + b", adding("a - b"), "Done, and all tests pass.", adding("b + a"), "Fixed.")
	outcome := d.say("Tidy it.")
	require.Len(t, d.told(), 1)
	assert.Contains(t, d.told()[0], "[test-failed] ")
	assert.NotContains(t, d.told()[0], "before your change too")
	assert.Equal(t, Passed, outcome.Status)
	assert.Equal(t, "Fixed.", outcome.Answer)
}

func TestTheResultIsReportedAsItIs(t *testing.T) {
	d := newCalculator(t, "a - b", adding("a * b"), "Done, and all tests pass.", "They do pass.", "Yes.")
	outcome := d.say("Fix the test.")
	assert.Contains(t, d.told()[0], "before your change too")
	assert.Equal(t, Failed, outcome.Status)
	assert.False(t, outcome.Report.Passed)
	assert.Equal(t, []string{"The checks failed after an earlier turn's change, and have not been made since."}, d.say("Is it done?").Warnings)
}

func TestOnlyFindingsFromBeforeTheConversationAreAccepted(t *testing.T) {
	const unsafe = "import os\n\n\ndef run(name: str) -> None:\n    os.system('ls ' + name)\n"
	d := newDesk(t, map[string]string{"old.py": unsafe, "forge.toml": "[verify]\nskip = ['lint', 'build', 'tests', 'smoke', 'secrets']\n"},
		writing("b.txt", "b"), "Done.", writing("new.py", unsafe), "Done.", writing("c.txt", "c"), "Done.")
	d.Yes, d.MaxFixes = true, 0
	assert.Equal(t, Passed, d.say("Write b.").Status)
	assert.Equal(t, Failed, d.say("Write new.").Status)
	outcome := d.say("Write c.")
	assert.Equal(t, Failed, outcome.Status)
	for _, check := range outcome.Report.Checks {
		if check.Name == task.Vulnerabilities {
			require.Len(t, check.Findings, 1)
			assert.Equal(t, "new.py", check.Findings[0].File)
		}
	}
}

func TestAChangeToTheChecksThemselvesIsPointedOut(t *testing.T) {
	d := newDesk(t, map[string]string{"a_test.go": "package a\n\nfunc TestA() {}\n"},
		writing("a_test.go", "package a\n"), writing("forge.toml", "[verify\n"), "Done.")
	d.Yes, d.MaxFixes = true, 0
	outcome := d.say("Make it pass.")
	assert.Equal(t, []string{"Tests that were there in a_test.go are changed or removed.", "forge.toml decides how the project is checked."}, outcome.Warnings)
	assert.Equal(t, Failed, outcome.Status)
}

func TestCodeThatNoCheckReadsHasNotPassed(t *testing.T) {
	d := newDesk(t, map[string]string{".gitignore": "dist/\n.env\n"}, writing("dist/x.py", "def (:"), "Done.", writing("main.rs", "fn {{{"), "Done.", writing(".env", "A=1"), "Done.")
	d.Yes = true
	for _, want := range []Status{Unchecked, Unchecked, Passed} {
		outcome := d.say("Write.")
		assert.Equal(t, want, outcome.Status)
		assert.Contains(t, outcome.Warnings[0], "No check has read "+outcome.Files[0])
	}
}

func TestTheModelIsNotSentBackForWhatAProjectNeverHad(t *testing.T) {
	d := newDesk(t, nil, calling(call(checkName, nil)), writing("notes.txt", "x"), "Done.")
	require.NoError(t, d.Folder.Remove("a.go"))
	d.AcceptEdits = true
	outcome := d.say("Write.")
	assert.Equal(t, []string{"check: nobody could be asked; --yes allows it"}, outcome.Refused)
	assert.Equal(t, Failed, outcome.Status)
	assert.Equal(t, []string{"What fails did so before this conversation's changes too."}, outcome.Warnings)
}
