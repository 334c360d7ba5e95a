// Command evalmend measures syntax repair: on pairs of broken and fixed Python, and on real files with one token mutated.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"forge/internal/toolchain"
	"forge/sandbox"
)

var (
	pairsFile = flag.String("pairs", "", "a file of JSON lines with broken and fixed Python")
	half      = flag.String("half", "report", `"tune" or "report": which half of the pairs, and which seed`)
	goFolder  = flag.String("go", "", "a folder of Go files to mutate")
	tsFolder  = flag.String("ts", "", "a folder of TypeScript files to mutate")
	pyFolder  = flag.String("py", "", "a folder of Python files to mutate")
	count     = flag.Int("count", 300, "how many mutants of each sort")
	only      = flag.String("only", "", "measure only the mutations whose name has this")
	misses    = flag.Bool("misses", false, "print each miss; for the tuning half only")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "evalmend:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	seed := slices.Index([]string{"tune", "report"}, *half)
	if seed < 0 || *misses && seed > 0 {
		return fmt.Errorf(`-half is "tune" or "report", and -misses needs "tune"`)
	}
	box, err := sandbox.New(sandbox.Config{})
	if err != nil {
		return err
	}
	defer box.Close()
	// Repair installs nothing, so the cache stays empty.
	newTools := func() *toolchain.Set { return toolchain.New(box, os.TempDir(), os.Getenv("FORGE_PYTHON")) }
	if *pairsFile != "" {
		if err := measurePairs(ctx, box, newTools, byte(seed)); err != nil {
			return err
		}
	}
	for _, c := range []corpus{
		{language: "Go", folder: *goFolder, extensions: []string{".go"}},
		{language: "TypeScript", folder: *tsFolder, extensions: []string{".ts", ".tsx"}},
		{language: "Python", folder: *pyFolder, extensions: []string{".py"}},
	} {
		if c.folder != "" {
			if err := c.measure(ctx, newTools(), uint64(seed)); err != nil {
				return err
			}
		}
	}
	return nil
}

// tally is what came of some broken files.
type tally struct {
	parsed, same int
	times        []time.Duration
}

func (t *tally) percentile(p int) time.Duration {
	slices.Sort(t.times)
	return t.times[(len(t.times)-1)*p/100].Round(100 * time.Microsecond)
}

func (t *tally) print(name string) {
	share := func(n int) float64 { return 100 * float64(n) / float64(len(t.times)) }
	fmt.Printf("%-36s %5d files  %5.1f%% parse  %5.1f%% same tree  median %v  95th %v  most %v\n",
		name, len(t.times), share(t.parsed), share(t.same), t.percentile(50), t.percentile(95), t.percentile(100))
}

func (t *tally) add(parses, same bool) {
	if parses {
		t.parsed++
	}
	if same {
		t.same++
	}
}
