package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/workspaces"
)

var bandit = flag.String("bandit", "bandit", "the program to time beside Forge")

// standardLibrary copies Python's own, without its tests and installed packages, into dir.
func standardLibrary(b *testing.B, dir string) {
	output, err := exec.Command("python3", "-c", "import os; print(os.path.dirname(os.__file__))").Output()
	require.NoError(b, err)
	tree, err := workspaces.Folder(strings.TrimSpace(string(output))).Select(func(name string, isFolder bool) bool {
		return slices.Contains([]string{"site-packages", "test", "tests", "idle_test"}, filepath.Base(name)) || !isFolder && filepath.Ext(name) != ".py"
	})
	require.NoError(b, err)
	tree.Files = slices.DeleteFunc(tree.Files, func(file workspaces.File) bool { return file.Mode&fs.ModeSymlink != 0 })
	require.NoError(b, tree.CopyTo(dir))
}

// BenchmarkScan takes turns between bandit, Forge on the same tree, and Forge on ten copies of it.
func BenchmarkScan(b *testing.B) {
	u, dir := realUser(b), b.TempDir()
	for i := range 10 {
		standardLibrary(b, filepath.Join(dir, fmt.Sprint(i)))
	}
	times, peak := map[string][]time.Duration{}, int64(0)
	measure := func(name string, cmd *exec.Cmd, findsFaults int) {
		times[name] = append(times[name], timed(func() { require.Equal(b, findsFaults, u.finish(cmd).code) }))
		if name != "bandit" {
			peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
	}
	for b.Loop() {
		measure("bandit", exec.Command(*bandit, "-q", "-r", filepath.Join(dir, "0"), "-f", "json", "-o", os.DevNull), 1)
		measure("forge", u.command("verify", "--no-run", "--checks", "vulnerabilities", "--json", filepath.Join(dir, "0")), exitDidNotPass)
		measure("forge-x10", u.command("verify", "--no-run", "--checks", "vulnerabilities", "--json", dir), exitDidNotPass)
	}
	for name, taken := range times {
		b.ReportMetric(median(taken).Seconds(), name+"-s")
	}
	b.ReportMetric(median(times["bandit"]).Seconds()/median(times["forge"]).Seconds(), "times-faster")
	b.ReportMetric(median(times["forge-x10"]).Seconds()/median(times["forge"]).Seconds(), "growth")
	b.ReportMetric(float64(peak)/1000, "peak-MB")
}
