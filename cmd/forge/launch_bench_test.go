package main

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/sandbox"
)

// BenchmarkLaunch times `sh -c true` each way. The ways take turns in bursts: within one, a launch follows the last at
// once, so that work which a way puts off or does ahead still counts against it.
func BenchmarkLaunch(b *testing.B) {
	const burst = 20
	dir := b.TempDir()
	outside := func(args ...string) func() {
		return func() {
			output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
			require.NoError(b, err, "%s", output)
		}
	}
	inside := func(tier sandbox.Tier) func() {
		box, err := sandbox.New(sandbox.Config{Tier: tier})
		require.NoError(b, err)
		b.Cleanup(func() { box.Close() })
		return func() {
			result, err := box.Run(b.Context(), sandbox.Command{Args: []string{"sh", "-c", "true"}, Dir: dir})
			require.NoError(b, err)
			require.Zero(b, result.ExitCode)
		}
	}
	u := realUser(b)
	u.env = append(u.env, "FORGE_SANDBOX=namespaces")
	_, address := u.serve()
	request := `{"command": "true", "task_id": "` + built(b, address) + `"}`
	ways := []struct {
		name   string
		launch func()
		times  []time.Duration
	}{
		{name: "bwrap", launch: outside("bwrap", "--unshare-all", "--ro-bind", "/", "/", "sh", "-c", "true")},
		{name: "bare", launch: outside("sh", "-c", "true")},
		{name: "namespaces", launch: inside(sandbox.Namespaces)},
		{name: "landlock", launch: inside(sandbox.Landlock)},
		{name: "execute", launch: func() { require.Equal(b, 0.0, post(b, address+"/execute", request)["exit_code"]) }},
	}
	for b.Loop() {
		for i, way := range ways {
			for range burst {
				ways[i].times = append(ways[i].times, timed(way.launch))
			}
			time.Sleep(100 * time.Millisecond) // the kernel takes namespaces apart afterwards
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, way := range ways {
		b.ReportMetric(median(way.times).Seconds()*1000, way.name+"-ms")
	}
	b.ReportMetric(median(ways[2].times).Seconds()/median(ways[0].times).Seconds(), "namespaces/bwrap")
	b.ReportMetric(median(ways[4].times).Seconds()/median(ways[0].times).Seconds(), "execute/bwrap")
}
