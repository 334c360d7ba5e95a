package site

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/stacktest"
)

func TestRandomSitesPass(t *testing.T) {
	t.Parallel()
	stacktest.EachSeed(t, func(t *testing.T, seed uint64) {
		site := random(seed)
		stacktest.RequirePasses(t, rendered(t, site), needsOf(site))
	})
}

func TestASiteOfHostileTextPasses(t *testing.T) {
	t.Parallel()
	site := hostileSite(hostile)
	stacktest.RequirePasses(t, rendered(t, site), needsOf(site))
}

func TestTheBatteryCatchesAWrongTotalAndADeadSwitch(t *testing.T) {
	t.Parallel()
	files := rendered(t, shop()).Files
	for name, fault := range map[string][2]string{
		"js/cart.js":  {"total += quantity * ", "total += "},
		"js/theme.js": {"root.dataset.theme = otherTheme();", ""},
	} {
		require.Contains(t, string(files[name]), fault[0])
		files[name] = bytes.Replace(files[name], []byte(fault[0]), []byte(fault[1]), 1)
	}
	report := stacktest.Verify(t, files, nil).Report()
	assert.False(t, report.Passed)
	var failures strings.Builder
	for _, check := range report.Checks {
		for _, finding := range check.Findings {
			if finding.Rule == "journey-failed" {
				failures.WriteString(finding.Message)
			}
		}
	}
	assert.Contains(t, failures.String(), "Total 9,00 €")
	assert.Contains(t, failures.String(), "Switch to light theme")
}

func TestFormsPostToTheirEndpointAndSayWhatItAnswered(t *testing.T) {
	t.Parallel()
	site := shop()
	site.Endpoint = "/inbox"
	files := rendered(t, site).Files
	for name, source := range map[string]string{"inbox.py": "testdata/inbox.py", "forge.toml": "testdata/inbox.toml"} {
		var err error
		files[name], err = os.ReadFile(source)
		require.NoError(t, err)
	}
	ledger := []task.Entry{{Text: "forms post", Awaited: []task.Evidence{task.JourneyMade("write, and order")}}}
	report := stacktest.Verify(t, files, ledger).Report()
	for _, check := range report.Checks {
		if check.Name == task.Browser || check.Name == task.Requirements {
			assert.Equal(t, task.CheckOK, check.Status, "%+v", check.Findings)
		}
	}
}
