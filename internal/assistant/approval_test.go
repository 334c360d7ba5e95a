package assistant

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
	"forge/internal/task"
)

func TestReadsAreFreeAndLeaveOutWhatGitIgnores(t *testing.T) {
	d := newDesk(t, map[string]string{".gitignore": "out/\n", "out/built.txt": "package a"},
		calling(call("list", nil), call("search", object{"pattern": "package"})), "a.go\n```go\npackage b\n```\nwould do.")
	d.Yes = true
	outcome := d.say("What is here?")
	assert.Equal(t, []string{".gitignore\na.go\nforge.toml", "a.go:1: package a"}, d.texts(Returned))
	assert.Equal(t, Answered, outcome.Status)
	assert.Nil(t, outcome.Report)
	assert.Equal(t, "package a\n", d.file("a.go"), "code in an answer is no write")
	assert.Equal(t, []string{outcome.Answer}, d.texts(Text))
}

func TestOnceAlwaysAndNo(t *testing.T) {
	d := newDesk(t, nil, writing("1.txt", "1\n"), writing("2.txt", "2\n"), writing("3.txt", "3\n"), writing("4.txt", "4\n"), running("touch 5.txt"), "Done.")
	d.answers = []Answer{{Choice: Once}, {No, "not that one"}, {Choice: Always}, {Choice: No}}
	outcome := d.say("Write.")
	assert.Equal(t, []string{AboutWrite, AboutWrite, AboutWrite, AboutCommand}, d.kindsAsked())
	assert.Equal(t, "--- /dev/null\n+++ b/1.txt\n@@ -0,0 +1 @@\n+1\n", d.asked[0].Diff)
	assert.Contains(t, d.texts(Returned), "the person refused that: not that one")
	assert.Equal(t, []string{"1.txt", "3.txt", "4.txt"}, outcome.Files)
	assert.Equal(t, []string{"write 2.txt", "run touch 5.txt"}, outcome.Refused)
	assert.Equal(t, "(none)(none)", d.file("2.txt")+d.file("5.txt"))
	assert.Equal(t, Passed, outcome.Status)
}

func TestWithNobodyThereItRefuses(t *testing.T) {
	d := newDesk(t, nil, writing("b.txt", "b\n"), "I could not.", running("touch c.txt"), writing("b.txt", "b\n"), "Done.")
	outcome := d.say("Write.")
	assert.Equal(t, Refused, outcome.Status)
	assert.Equal(t, []string{"write b.txt: nobody could be asked; --accept-edits allows it"}, outcome.Refused)

	d.AcceptEdits, d.Resume = true, Latest
	d.open()
	outcome = d.say("Again.")
	assert.Equal(t, []string{"run touch c.txt: nobody could be asked; --yes allows it"}, outcome.Refused)
	assert.Equal(t, []string{"b.txt"}, outcome.Files)
	assert.Equal(t, 2, outcome.Turn)
}

func TestAnEditMadeWhileAQuestionWaitsIsKept(t *testing.T) {
	d := newDesk(t, nil, writing("a.go", "package b\n"), "Done.")
	d.will(Once)
	d.meanwhile = func() { d.put("a.go", "package mine\n") }
	assert.Empty(t, d.say("Write.").Files)
	assert.Equal(t, "package mine\n", d.file("a.go"))
}

func TestCommandsStayInTheSandboxAndLeaveGitAlone(t *testing.T) {
	d := newDesk(t, map[string]string{".gitignore": "*.log\n", "old.txt": "old\n", "tool.sh": "true\n"})
	outside := filepath.Join(t.TempDir(), "outside")
	d.script(model.Config{},
		running("git log --format=%s; git status --short"),
		running("touch "+outside+" "+string(d.Folder)+"/direct; echo x > new.txt; git add -A; git -c user.name=a -c user.email=a@b commit -qam x; rm -f .git old.txt; chmod +x tool.sh"),
		writing(".git/hooks/pre-commit", "x"), writing(".GIT/config", "x"), writing("../up.txt", "x"), "Done.")
	d.git("init", "-q")
	d.git("add", ".")
	d.git("commit", "-qm", "first")
	d.put("a.go", "package edited\n")
	index := d.file(".git/index")
	d.Yes = true
	outcome := d.say("Run.")
	assert.Equal(t, "exit code 0\nfirst\n M a.go", d.texts(Returned)[0])
	assert.Equal(t, []string{"new.txt", "old.txt", "tool.sh"}, outcome.Files)
	assert.Contains(t, outcome.Diff, "File tool.sh is now executable")
	assert.NoFileExists(t, outside)

	assert.Equal(t, index, d.file(".git/index"))
	_, err := d.talk.Revert(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, index, d.file(".git/index"))
	assert.Equal(t, "first\n M a.go\n", d.git("log", "--format=%s")+d.git("status", "--short", "--ignored"))
}

func TestACommandsChangesNeedApprovalToo(t *testing.T) {
	d := newDesk(t, nil, running("echo '// x' >> a.go; ln -s a.go link"), "Done.")
	d.will(Once, No)
	assert.Equal(t, Refused, d.say("Run.").Status)
	assert.Equal(t, []string{AboutCommand, AboutWrite}, d.kindsAsked())
	assert.Equal(t, "exit code 0\nNot kept, being ignored by git, a link, over 16 MiB or oddly named: link.\nIts changes were not kept: the person refused that", d.texts(Returned)[0])
	assert.Equal(t, "package a\n", d.file("a.go"))
}

func TestACommandHasThePersonsOwnPackages(t *testing.T) {
	d := newDesk(t, map[string]string{"package.json": "{}", "node_modules/own/index.js": "module.exports = 42\n"},
		running(`node -p 'require("own")'; echo 0 > node_modules/own/index.js`), "Done.")
	d.Yes = true
	d.say("Run.")
	assert.Contains(t, d.texts(Returned)[0], "\n42\n")
	assert.Equal(t, "module.exports = 42\n", d.file("node_modules/own/index.js"))
}

func TestPlanModeOnlyReadsUntilThePlanIsApproved(t *testing.T) {
	d := newDesk(t, nil, writing("early.txt", "x"), running("touch early.txt"), "1. Write b.", "1. Write c.", "1. Write d.", writing("d.txt", "d\n"), "Done.")
	d.Yes = true
	outcome := d.sayPlanning("Plan.", true)
	assert.Equal(t, Planned, outcome.Status, "--yes approves no plan")
	assert.Equal(t, "1. Write b.", d.asked[0].Detail)
	assert.Equal(t, "(none)", d.file("early.txt"))

	d.answers = []Answer{{No, "d is better"}, {Choice: Once}}
	outcome = d.sayPlanning("Not b.", true)
	assert.Contains(t, d.told()[1], "d is better")
	assert.Equal(t, Passed, outcome.Status)
	assert.Equal(t, []string{"d.txt"}, outcome.Files)
}

func TestAModelWithoutToolsWritesInFences(t *testing.T) {
	d := newDesk(t, nil)
	d.script(model.Config{Tools: "text"}, "```tool\n{\"name\": \"read\", \"arguments\": {\"path\": \"a.go\"}}\n```", "a.go\n```go\npackage b\n```", "a.go\n```go\npackage c\n```",
		"Like so:\n```go\nx := 1\n```")
	d.will(No, Once)
	assert.Equal(t, Passed, d.say("Rename the package.").Status)
	assert.Equal(t, []string{"read a.go: package a\n", "write a.go: the person refused that"}, d.told())
	assert.Equal(t, "package c\n", d.file("a.go"))
	assert.Equal(t, Answered, d.say("How do I declare one?").Status)
}

func TestAnInterruptedChangeIsCheckedByTheNextTurn(t *testing.T) {
	d := newDesk(t, nil, writing("a.go", "package (\n"), calling(call("run", object{"command": "true"}), call("list", nil)), "All is well.")
	d.AcceptEdits, d.MaxFixes = true, 0
	ctx, cancel := context.WithCancel(t.Context())
	d.meanwhile = cancel
	outcome, err := d.open().Ask(ctx, "Write.", false)
	require.NoError(t, err)
	assert.Equal(t, Interrupted, outcome.Status)
	assert.Nil(t, outcome.Report)
	assert.Equal(t, Failed, d.say("Go on.").Status)
	assert.Equal(t, []string{wasInterrupted, "Go on."}, d.told())
}

func TestLimitsStopTheModelAndTheChangeIsStillChecked(t *testing.T) {
	d := newDesk(t, nil, writing("b.txt", "b"), calling(call("list", nil)), object{"error": "down"})
	d.Yes, d.MaxReplies = true, 2
	outcome := d.say("Write.")
	assert.Equal(t, Stopped, outcome.Status)
	assert.Equal(t, "the model was stopped after 2 replies (max_replies)", outcome.Detail)
	assert.True(t, outcome.Report.Passed)
	assert.Equal(t, task.ProviderFailed, d.say("Go on.").Error)
}

func TestResuming(t *testing.T) {
	d := newDesk(t, nil, "One.")
	first := d.say("Say one.")
	other := d.Config
	for resume, code := range map[string]task.Code{Latest: task.Conflict, "run_0": task.InvalidRequest} {
		other.Resume = resume
		_, err := Open(t.Context(), other)
		assert.Equal(t, code, task.CodeOf(err), resume)
	}
	other.Folder = d.Folder.Sub("inner")
	require.NoError(t, os.Mkdir(string(other.Folder), 0o755))
	for resume, message := range map[string]string{Latest: "no conversation to resume", first.Run: "give that as --dir"} {
		other.Resume = resume
		_, err := Open(t.Context(), other)
		assert.ErrorContains(t, err, message)
	}
}

func TestFilesThatAPromptNamesAreShown(t *testing.T) {
	d := newDesk(t, map[string]string{".gitignore": ".env", ".env": "A=1"}, "One.", "Two.")
	d.say("Hello.")
	d.say("Compare `./a.go`, .env and ../a.go?")
	assert.Equal(t, []string{"a.go\n```go\npackage a\n```\n\nCompare `./a.go`, .env and ../a.go?"}, d.told())
}

func TestAMoveToWhereNothingIsKeptRemovesNothing(t *testing.T) {
	d := newDesk(t, map[string]string{".gitignore": "dist/\n"}, running("mkdir dist && mv a.go dist/"), "Done.")
	d.Yes = true
	assert.Empty(t, d.say("Move it.").Files)
	assert.Contains(t, d.texts(Returned)[0], "oddly named: dist.\nIts changes were not kept: it removed files too")
}

func TestAFileThatChangedSinceTheModelSawItIsNotReplaced(t *testing.T) {
	reading := calling(call("read", object{"path": "a.go"}))
	d := newDesk(t, map[string]string{"unread.txt": "old"}, reading, running("true"), writing("a.go", "package b\n"), calling(call("delete", object{"path": "unread.txt"})),
		reading, writing("a.go", "package c\n"), writing("a.go", "package d\n"), "Done.")
	d.AcceptEdits = true
	d.meanwhile = func() {
		d.put("a.go", "package mine\n")
		require.NoError(t, os.Chtimes(string(d.Folder.Sub("unread.txt")), time.Now(), time.Now()))
	}
	assert.Equal(t, []string{"a.go"}, d.say("Write.").Files)
	assert.Equal(t, "someone else has changed a.go since you saw it; read it again, and keep their change", d.texts(Returned)[2])
	assert.Equal(t, "package d\n", d.file("a.go"))
}

func TestACommandImportsTheProjectFromItsCopy(t *testing.T) {
	d := newDesk(t, map[string]string{"package.json": "{}", "lib/index.js": "module.exports = 1\n", "src/own.py": "V = 1\n", ".venv/pyvenv.cfg": "", "node_modules/@scope/other/x": ""},
		running(`echo 'module.exports = 2' > lib/index.js; echo 'V = 3' > src/own.py; node -p 'require("@scope/lib")'; python3 -c 'import own; print(own.V)'`), "Done.")
	require.NoError(t, os.Symlink("../../lib", string(d.Folder.Sub("node_modules/@scope/lib"))))
	d.put(".venv/lib/python3/site-packages/__editable__.own.pth", string(d.Folder.Sub("src"))+"\n")
	d.will(Once)
	d.say("Run.")
	assert.Contains(t, d.texts(Returned)[0], "exit code 0\n2\n3\n")
}
