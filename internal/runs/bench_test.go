package runs_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/internal/engine"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/runs"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/workspaces"
)

// long returns a task whose run has turns of a reply, a call, a result and a snapshot, on 20 files. Each word makes other steps.
func (d desk) long(length int, word string) string {
	ctx, folder := d.t.Context(), workspaces.Folder(d.t.TempDir())
	planned, err := d.forge.Build(ctx, engine.Request{Goal: "Convert a CSV file to JSON", Mode: "plan_only"})
	require.NoError(d.t, err)
	run, err := d.forge.Graph().Open(ctx, store.Run{ID: planned.ID}, folder)
	require.NoError(d.t, errors.Join(err, run.Skip(1)))
	for i := range length / 4 {
		name, code := fmt.Sprintf("file%d.py", i%20), strings.Repeat("x = 1\n", 50)+fmt.Sprintf("y = '%s %d'\n", word, i)
		call := model.Call{Name: "write", Arguments: fmt.Sprintf(`{"path": %q, "content": %q}`, name, code)}
		_, replyErr := rungraph.Note(ctx, run, rungraph.Reply, steps.Reply{Reply: model.Reply{Message: model.Message{Calls: []model.Call{call}}}})
		_, callErr := rungraph.Note(ctx, run, rungraph.Call, call)
		require.NoError(d.t, errors.Join(replyErr, callErr, folder.Write(name, []byte(code)), run.Seal(ctx, rungraph.Result, steps.Result{Text: "wrote " + name})))
	}
	return planned.ID
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var used syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkLongRuns takes turns between runs of 1,000 and 10,000 steps in one database, and reports the medians of
// processor time. The short run is taken ten times, since its first call alone ends before its garbage is collected.
func BenchmarkLongRuns(b *testing.B) {
	ctx, d := b.Context(), open(b, b.TempDir(), nil)
	pairs := [][2]string{{d.long(1000, "a"), d.long(1000, "b")}, {d.long(10_000, "c"), d.long(10_000, "d")}}
	measure := func(name string, work func(pair [2]string) error) {
		b.Run(name, func(b *testing.B) {
			var first, short, long []time.Duration
			timed := func(pair [2]string) time.Duration {
				started := cpuTime(b)
				require.NoError(b, work(pair))
				return cpuTime(b) - started
			}
			for b.Loop() {
				runtime.GC()
				sum := timed(pairs[0])
				first = append(first, sum)
				for range 9 {
					sum += timed(pairs[0])
				}
				runtime.GC()
				short, long = append(short, sum/10), append(long, timed(pairs[1]))
			}
			median := func(all []time.Duration) float64 {
				return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() * 1000
			}
			b.ReportMetric(median(short), "ms/1,000")
			b.ReportMetric(median(long), "ms/10,000")
			b.ReportMetric(median(long)/median(short), "ratio")
			b.ReportMetric(median(long)/median(first), "ratio-to-first")
		})
	}
	measure("show", func(pair [2]string) error {
		_, err := d.Show(ctx, pair[0], true)
		return err
	})
	measure("diff", func(pair [2]string) error {
		_, err := d.Diff(ctx, pair[0], pair[1])
		return err
	})
	measure("fork", func(pair [2]string) error {
		_, err := d.Fork(ctx, pair[0], runs.Forking{At: "last", Hold: true})
		return err
	})
}
