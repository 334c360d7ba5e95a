package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/internal/store"
	"forge/internal/task"
)

// asBareServer makes the test binary a server that does nothing, as a peer to measure beside.
const asBareServer = "FORGE_TEST_AS_BARE_SERVER"

func init() {
	if os.Getenv(asBareServer) == "" {
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		fmt.Fprintf(os.Stderr, "\"listening\",\"url\":\"http://%s\"\n", listener.Addr())
		err = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"status":"ok"}`) }))
	}
	panic(err)
}

func quantile(times []time.Duration, q float64) float64 {
	slices.Sort(times)
	return times[int(q*float64(len(times)-1))].Seconds() * 1000
}

func (s server) timed(route string) time.Duration {
	started := time.Now()
	s.must(route, "")
	return time.Since(started)
}

// BenchmarkLoadOfBuilds asks /health and a bare server in turn, from before 200 builds are sent at once until all have ended.
func BenchmarkLoadOfBuilds(b *testing.B) {
	const builds = 200
	s, bare := newUser(b).start(), newUser(b, asBareServer+"=1").start()
	s.verdict(s.submit(quickGoal))
	var own, peer []time.Duration
	for b.Loop() {
		ctx, finish := context.WithTimeout(b.Context(), 30*time.Minute)
		ids := make([]string, builds)
		var sending sync.WaitGroup
		for i := range ids {
			sending.Go(func() { ids[i] = s.submit(quickGoal) })
		}
		go func() {
			defer finish()
			sending.Wait()
			for _, id := range ids {
				if got := s.verdict(id); got.Get("state").Str != "COMPLETED" {
					b.Error(got.text)
				}
			}
		}()
		for i := 0; ctx.Err() == nil; i++ {
			if time.Sleep(10 * time.Millisecond); i%2 == 0 {
				own = append(own, s.timed("GET /health"))
			} else {
				peer = append(peer, bare.timed("GET /health"))
			}
		}
	}
	b.ReportMetric(quantile(own, 0.99), "health-p99-ms")
	b.ReportMetric(quantile(peer, 0.99), "bare-p99-ms")
	b.ReportMetric(float64(len(own)), "probes")
}

// BenchmarkLoadOfStoredTasks asks two servers in turn. Their tasks are copies of a real one, with no workspace to hash.
func BenchmarkLoadOfStoredTasks(b *testing.B) {
	model := store.Record{Task: newUser(b).forge("build", "Python script that converts a CSV file to JSON", "--json").task(b)}
	sizes := []int{1000, 100_000}
	var servers []server
	for _, size := range sizes {
		dir := b.TempDir()
		database, err := store.Open(b.Context(), dir)
		require.NoError(b, err)
		for i := range size {
			model.ID, model.State = task.NewID(), map[bool]task.State{true: task.Failed, false: task.Completed}[i < 100]
			require.NoError(b, database.Create(b.Context(), model, store.Inputs{}))
		}
		require.NoError(b, database.Close())
		servers = append(servers, newUser(b, "FORGE_DATA_DIR="+dir).start())
	}
	routes := map[string]string{"list": "GET /api/v1/tasks", "oldest": "GET /api/v1/tasks?status=FAILED", "summary": "GET /api/v1/analytics/summary"}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, route := range routes {
			for i, s := range servers {
				metric := fmt.Sprint(name, "-", sizes[i], "-ms")
				times[metric] = append(times[metric], s.timed(route))
			}
		}
	}
	for metric, all := range times {
		b.ReportMetric(quantile(all, 0.5), metric)
	}
}

// BenchmarkLoadOfCommands gives the server's own memory, without the files that it maps, as /execute is called again and again.
func BenchmarkLoadOfCommands(b *testing.B) {
	s := newUser(b).start()
	id := s.submit(quickGoal)
	for b.Loop() {
		for i := 1; i <= 10_000; i++ {
			if s.execute(id, "true", false); i == 1000 || i%5000 == 0 {
				status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
				require.NoError(b, err)
				_, rest, _ := strings.Cut(string(status), "RssAnon:")
				kilobytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
				require.NoError(b, err)
				defer b.ReportMetric(kilobytes/1024, fmt.Sprint("MB-after-", i))
			}
		}
	}
}
