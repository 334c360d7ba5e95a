package manifests_test

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/packages"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/repair/internal/manifests"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
	"forge/verify"
	"forge/workspaces"
)

// blocking returns what the battery finds in some checks.
func blocking(ctx context.Context, battery verify.Battery, folder workspaces.Folder, names ...task.CheckName) (findings []task.Finding, _ error) {
	run, err := battery.Begin(ctx, folder, verify.Options{})
	if err != nil {
		return nil, err
	}
	defer run.Close()
	checks, err := run.Check(ctx, names...)
	for _, check := range checks {
		findings = append(findings, check.Findings...)
	}
	return slices.DeleteFunc(findings, func(f task.Finding) bool { return !f.Blocking }), err
}

func fix(ctx context.Context, p *rewrite.Project, findings []task.Finding, asked string) ([]string, error) {
	known, err := packages.Load("")
	if err != nil {
		return nil, err
	}
	dropped, dropErr := manifests.DropStandard(ctx, p, findings)
	declared, declareErr := manifests.Declare(ctx, p, findings, known, asked)
	tidied, tidyErr := manifests.TidyGo(ctx, p, findings, known, asked)
	return slices.Concat(dropped, declared, tidied), errors.Join(dropErr, declareErr, tidyErr)
}

// repair answers what the battery finds in the check that a case's first line names, or else pip's error on that line:
// an install that fails is slow, and never cached. The rest is the caller's goal.
func repair(battery verify.Battery) func(rewritetest.Case) rewrite.Refactoring {
	return func(c rewritetest.Case) rewrite.Refactoring {
		return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
			check, asked, _ := strings.Cut(c.Ask, "\n")
			findings := []task.Finding{task.Fault("install-failed", "requirements.txt", 1, check)}
			if !strings.HasPrefix(check, "ERROR") {
				var err error
				if findings, err = blocking(ctx, battery, p.Folder, task.CheckName(cmp.Or(check, "build"))); err != nil {
					return rewrite.Result{}, err
				}
			}
			p.Tools = battery.Tools
			notes, err := fix(ctx, p, findings, asked)
			return rewrite.Result{Left: notes}, err
		}
	}
}

func TestStandardNamesAreDropped(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/standard.txtar", nil, repair(testkit.Battery(t)))
}

func TestWhatTheBatteryFindsIsRepaired(t *testing.T) {
	t.Parallel()
	battery := testkit.Battery(t)
	rewritetest.Run(t, "testdata/repairs.txtar", battery.Tools, repair(battery))
}

func TestAStandardNameKeepsTheSetupCommandFromRunning(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{"a.py": "", "requirements.txt": "# ours\nSQLite3>=3\n"})
	var options verify.Options
	options.Commands.Setup = "exit 1"
	run, err := testkit.Battery(t).Begin(t.Context(), folder, options)
	require.NoError(t, err)
	defer run.Close()
	checks, err := run.Check(t.Context(), task.Build)
	require.NoError(t, err)
	require.Len(t, checks[0].Findings, 1)
	assert.Equal(t, toolchain.StandardRequirement, checks[0].Findings[0].Rule)
	assert.Equal(t, 2, checks[0].Findings[0].Line)
}

func TestNpmPackagesAreDeclared(t *testing.T) {
	t.Parallel()
	battery := testkit.Battery(t)
	folder := testkit.Folder(t, map[string]string{
		"index.js":  "require('ms/index.js');\nrequire('@acme/leftpadx/pad');\n",
		"a.test.js": "require('picocolors');\nrequire('node:test');\nrequire('clsx/lite');\n",
	})
	findings, err := blocking(t.Context(), battery, folder, task.Build, task.Tests)
	require.NoError(t, err)
	p, err := rewrite.Open(folder, battery.Tools, nil)
	require.NoError(t, err)
	notes, err := fix(t.Context(), p, findings, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"@acme/leftpadx is not a known package, so it is not installed"}, notes)
	manifest, _ := folder.Text("package.json")
	assert.JSONEq(t, `{"private": true, "dependencies": {"ms": ""}, "devDependencies": {"clsx": "", "picocolors": ""}}`,
		regexp.MustCompile(`\d[\d.]+`).ReplaceAllString(manifest, ""))
	lock, _ := folder.Text("package-lock.json")
	assert.Contains(t, lock, "node_modules/ms")
	assert.NotContains(t, lock, "resolved")
}

func TestARegistryThatIsDownIsNoFaultOfTheProject(t *testing.T) {
	var mu sync.Mutex
	var asked []string
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.URL.Path)
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(registry.Close)
	for _, setting := range []string{"PIP_INDEX_URL", "NPM_CONFIG_REGISTRY", "npm_config_registry", "GOPROXY"} {
		t.Setenv(setting, registry.URL)
	}
	battery := testkit.Battery(t)
	for _, c := range []struct{ file, source, message string }{
		{"a.py", "import absent", "no declared dependency provides absent"},
		{"a.js", "import 'absent'", "package.json does not declare absent"},
		{"a.go", "package a\nimport _ \"a.test/absent\"", "go.mod is missing"},
	} {
		folder := testkit.Folder(t, map[string]string{c.file: c.source})
		p, err := rewrite.Open(folder, battery.Tools, nil)
		require.NoError(t, err)
		findings, before := []task.Finding{task.Fault("undeclared-import", c.file, 1, c.message)}, len(asked)

		notes, err := fix(t.Context(), p, findings, "")
		require.NoError(t, err)
		assert.Len(t, notes, 1)
		assert.Len(t, asked, before, "an unknown package is not looked up")

		_, err = fix(t.Context(), p, findings, "Dependencies: absent, a.test/absent")
		assert.Equal(t, task.ToolMissing, task.CodeOf(err), "%s: %v", c.file, err)
		assert.Greater(t, len(asked), before)
		files, _ := folder.List()
		assert.Len(t, files, 1)
	}
}
