package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var benchSpec = flag.String("spec", "", "a SQL schema to time as well, by its absolute path")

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

// BenchmarkIdleServer reads the resident memory of a server that has been up for two seconds.
func BenchmarkIdleServer(b *testing.B) {
	u := realUser(b)
	for b.Loop() {
		server, _ := u.serve()
		time.Sleep(2 * time.Second)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
		require.NoError(b, err)
		kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)[1]), 64)
		require.NoError(b, err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(kilobytes*1024/1e6, "RSS-MB")
		require.NoError(b, server.Process.Signal(os.Interrupt))
	}
}
