package verify_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/verify"
	"forge/workspaces"
)

const (
	anError  = "export const run = (text) => eval(text);\n"
	aWarning = "export const all = 'SELECT * FROM books';\n"
)

// read checks a folder without running it, and returns whether it passed and all its findings.
func read(t *testing.T, folder workspaces.Folder, options verify.Options) (passed bool, found []string) {
	options.NoRun = true
	report := checkAll(t, begin(t, folder, options))
	for _, made := range report.Checks {
		found = append(found, places(made)...)
	}
	return report.Passed, found
}

func TestProfilesAndRuleSettingsDecideWhatBlocks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		source, settings string
		passes           bool
	}{
		{anError, "", false},
		{aWarning, "", true},
		{aWarning, "profile = 'Strict'", false},
		{anError, "profile = 'lite'", true},
		{"let (", "profile = 'lite'\nrules.syntax-error = 'off'", false},
		{anError, "rules.eval = 'OFF'", true},
		{anError, "rules.eval = 'warning'", true},
		{aWarning, "rules.Select_Star = 'error'", false},
		{aWarning, "profile = 'strict'\nrules.select-star = 'info'", true},
		{anError, "exclude = ['src/a.*']", true},
		{anError, "skip = ['vulnerabilities']", true},
		{"function f(a) { if (a) return a ? 1 : 2; }", "profile = 'strict'\nmax_complexity = 2", false},
	} {
		folder := testkit.Folder(t, map[string]string{"src/a.js": c.source, "b.js": "", "forge.toml": "\uFEFF[verify]\r\n" + c.settings})
		passed, found := read(t, folder, verify.Options{})
		assert.Equal(t, c.passes, passed, "%s with %s: %v", c.source, c.settings, found)
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"[verify]\nprofle = 'lite'":     "forge.toml:2: there is no setting verify.profle",
		"[verfy]\nprofile = 'lite'":     "no setting verfy",
		"profile = 'lite'":              "no setting profile",
		"[verify]\nprofile = 'lax'":     "lite default strict",
		"[verify]\nskip = ['speling']":  `check "speling"`,
		"[verify.rules]\neval = 'nope'": "rules.eval",
		"\n[commands]\ntest = 3":        "forge.toml:3",
	} {
		_, err := verify.ParseConfig(source)
		assert.ErrorContains(t, err, want)
	}
	_, err := verify.ParseConfig("[other]\nkey = 1")
	assert.NoError(t, err)
}

func TestOnlyACommentWithAReasonSuppresses(t *testing.T) {
	t.Parallel()
	_, found := read(t, testkit.Folder(t, map[string]string{"a.js": `
eval(a); // forge:ignore eval the input is our own
eval(b);
// forge:ignore other, eval: a console for admins
eval(c);
eval(d); // forge:ignore eval
eval(e); /* forge:ignore eval -- */
eval(f); // forge:ignore select-star not this rule
/* forge:ignore eval */ eval(g);
eval(h, "// forge:ignore eval in a string");
eval(i); // forge:ignore eval // eslint-disable-line
`}), verify.Options{})
	assert.Equal(t, []string{"a.js:3 eval", "a.js:6 eval", "a.js:7 eval", "a.js:8 eval", "a.js:9 eval", "a.js:10 eval", "a.js:11 eval"}, found)
}

func TestTheBaselineSurvivesMovedLinesAndHidesNothingNew(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{"a.js": "eval(a);\n" + aWarning + "const key = '" + token + "';\n"})
	accept := func(checks ...task.CheckName) int {
		count, err := verify.WriteBaseline(folder, checkAll(t, begin(t, folder, verify.Options{NoRun: true, NoBaseline: true, Checks: checks})), true)
		require.NoError(t, err)
		return count
	}
	require.Equal(t, 3, accept())
	require.Equal(t, 3, accept(task.Lint), "the other checks' entries stay")
	saved, err := folder.Text(verify.BaselineFile)
	require.NoError(t, err)
	assert.NotContains(t, saved, token)
	require.NoError(t, folder.Write(verify.BaselineFile, []byte("\uFEFF"+strings.ReplaceAll(saved, "\n", "\r\n"))))

	require.NoError(t, folder.Write("a.js", []byte("\r\n"+aWarning+"if (a) {\r\n  eval(a);\r\n}\r\n")))
	passed, found := read(t, folder, verify.Options{})
	assert.True(t, passed)
	assert.Empty(t, found)

	require.NoError(t, folder.Write("a.js", []byte("eval(a);\neval(a);\neval(b);\n")))
	_, found = read(t, folder, verify.Options{})
	assert.Equal(t, []string{"a.js:2 eval", "a.js:3 eval"}, found)

	require.NoError(t, folder.Write("a.js", []byte("eval(\n a);\n")))
	accept()
	require.NoError(t, folder.Write("a.js", []byte("eval(\n b);\n")))
	_, found = read(t, folder, verify.Options{})
	assert.Equal(t, []string{"a.js:1 eval"}, found, "a change on a later line of the call")
}

func git(t *testing.T, folder workspaces.Folder, script string) {
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }; `+script)
	cmd.Dir = string(folder)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestWhatGitIgnoresIsLeftOutUnlessItIsTracked(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{
		".gitignore": "\uFEFF*.gen.js\r\n!kept.gen.js\r\n/app/out/\r\n", "app/.gitignore": "local.js",
		"app/a.gen.js": anError, "app/kept.gen.js": anError, "app/local.js": anError, "app/out/b.js": anError, "app/out/tracked.js": anError,
		"app/env/pyvenv.cfg": "", "app/env/c.js": anError, "app/main.js": "import './a.gen.js';",
	})
	git(t, folder, "git init -q; git add -f app/out/tracked.js")
	_, found := read(t, folder.Sub("app"), verify.Options{})
	assert.Equal(t, []string{"kept.gen.js:1 eval", "out/tracked.js:1 eval"}, found)
}

func TestOnlyChangedFilesCount(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{"app/old.js": "import './gone.js';\n" + anError, "app/gone.js": "", "app/edited.js": anError})
	_, err := testkit.Battery(t).Begin(t.Context(), folder, verify.Options{Since: "HEAD"})
	require.ErrorContains(t, err, "git repository")
	git(t, folder, "git init -q -b main")
	_, found := read(t, folder, verify.Options{Since: "HEAD"})
	assert.Len(t, found, 2, "before the first commit, all are new")

	git(t, folder, "git add .; git commit -qm one; git checkout -qb work; cd app; cp edited.js committed.js; git add .; git commit -qm two")
	passed, _ := read(t, folder, verify.Options{Since: "HEAD"})
	assert.True(t, passed)

	git(t, folder, "cd app; cp edited.js 'new one.js'; echo >>edited.js; rm gone.js")
	_, found = read(t, folder.Sub("app"), verify.Options{Since: "HEAD"})
	assert.Equal(t, []string{"old.js:1 unresolved-import", "edited.js:1 eval", "new one.js:1 eval"}, found)
	_, found = read(t, folder, verify.Options{Since: "main"})
	assert.Contains(t, found, "app/committed.js:1 eval")
	_, err = testkit.Battery(t).Begin(t.Context(), folder, verify.Options{Since: "--no-such"})
	assert.ErrorContains(t, err, `since "--no-such"`)
}

func TestSARIFValidatesAgainstItsSchema(t *testing.T) {
	t.Parallel()
	for want, files := range map[string]map[string]string{
		`"uri": "a%20b/%C3%A9.js"`: {"a b/é.js": anError + aWarning + anError[13:]},
		`"results": []`:            {"a.js": ""},
		`"ruleId": "no-source"`:    nil,
	} {
		var written bytes.Buffer
		require.NoError(t, verify.WriteSARIF(&written, checkAll(t, begin(t, testkit.Folder(t, files), verify.Options{NoRun: true})), "1.0"))
		assert.Contains(t, written.String(), want)
		_, err := sarif.FromBytes(written.Bytes(), sarif.WithStrictValidation())
		assert.NoError(t, err)
	}
}
