package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var benchSpec = flag.String("spec", "", "a spec to time as well, by its absolute path")

// realUser runs the binary that `go build` makes, which is smaller than the tests' own.
func realUser(b *testing.B) user {
	u := newUser(b)
	u.program = filepath.Join(b.TempDir(), "forge")
	output, err := exec.Command("go", "build", "-o", u.program, ".").CombinedOutput()
	require.NoError(b, err, "%s", output)
	return u
}

func shell(b *testing.B, dir, script string) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", output)
}

func timed(action func()) time.Duration {
	start := time.Now()
	action()
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// byHand is what a person would run on a new project. mypy has seen the libraries before, as it has in Forge.
const byHand = `
export PATH="$PWD/../venv/bin:$PATH" PORT=0 DATABASE_PATH="$PWD/app.db"
ruff format --check --no-cache
ruff check --no-cache
mypy --cache-dir ../types
python -m pytest -q
mkfifo log
python -m app >/dev/null 2>log &
exec 3<log
url=$(sed -n '/running on/{s/.*running on \([^ ]*\).*/\1/p;q;}' <&3)
curl -fs "$url/health" "$url/openapi.json" >/dev/null
kill $!
`

// BenchmarkGoalToVerdict takes turns between a whole `forge build` and the same tools run one after another.
func BenchmarkGoalToVerdict(b *testing.B) {
	builds := map[string][]string{"goal": taskTracker}
	if *benchSpec != "" {
		builds["spec"] = []string{"build", "REST API for this schema", "--spec", *benchSpec}
	}
	tools, err := filepath.Abs("../../internal/toolchain/python_tools.txt")
	require.NoError(b, err)
	for name, args := range builds {
		b.Run(name, func(b *testing.B) {
			u := realUser(b)
			require.Zero(b, u.forge(append(slices.Clone(args), "--out", "project")...).code)
			shell(b, u.dir, fmt.Sprintf(`python3 -m venv venv && venv/bin/pip -q install -r project/requirements-dev.txt -r %q
				venv/bin/mypy --strict --cache-dir libraries -c 'import fastapi, pydantic, sqlalchemy.ext.asyncio, sqlalchemy.orm, uvicorn'`, tools))
			var forge, hand []time.Duration
			for b.Loop() {
				forge = append(forge, timed(func() { require.Zero(b, u.forge(args...).code) }))
				shell(b, u.dir, "rm -rf copy types && cp -r project copy && cp -r libraries types")
				hand = append(hand, timed(func() { shell(b, filepath.Join(u.dir, "copy"), byHand) }))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(forge).Seconds(), "forge-s")
			b.ReportMetric(median(hand).Seconds(), "by-hand-s")
			b.ReportMetric(median(forge).Seconds()/median(hand).Seconds(), "ratio")
		})
	}
}

// post sends JSON to a server, and returns the object that comes back.
func post(t testing.TB, url, body string) (fields map[string]any) {
	reply, err := http.Post(url, "application/json", strings.NewReader(body))
	require.NoError(t, err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &fields))
	return fields
}

func built(t testing.TB, address string) (id string) {
	task := post(t, address+"/generate?wait=600", `{"goal": "API for notes"}`)
	require.Equal(t, "COMPLETED", task["state"], task["error_message"])
	return task["id"].(string)
}

// megabytes adds up one line of smaps_rollup over some processes.
func megabytes(b *testing.B, line string, pids ...string) (total float64) {
	for _, pid := range pids {
		text, err := os.ReadFile("/proc/" + pid + "/smaps_rollup")
		require.NoError(b, err)
		kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(line + `:\s+(\d+)`).FindSubmatch(text)[1]), 64)
		require.NoError(b, err)
		total += kilobytes * 1024 / 1e6
	}
	return total
}

// BenchmarkIdleServer reads the memory of a server at rest, when new and after two builds. PSS adds its wardens, and
// counts what they share once.
func BenchmarkIdleServer(b *testing.B) {
	u := realUser(b)
	for b.Loop() {
		server, address := u.serve()
		pid := strconv.Itoa(server.Process.Pid)
		rest := func(when string, pause time.Duration) {
			time.Sleep(pause)
			wardens, err := exec.Command("pgrep", "-P", pid).Output()
			require.NoError(b, err)
			b.ReportMetric(megabytes(b, "Rss", pid), when+"-RSS-MB")
			b.ReportMetric(megabytes(b, "Pss", append(strings.Fields(string(wardens)), pid)...), when+"-PSS-MB")
		}
		rest("new", 2*time.Second)
		built(b, address)
		built(b, address)
		rest("used", 15*time.Second)
		b.ReportMetric(0, "ns/op")
		require.NoError(b, server.Process.Signal(os.Interrupt))
	}
}
