package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"forge/internal/toolchain"
	"forge/repair/internal/mend"
	"forge/sandbox"
)

//go:embed same_tree.py
var sameTreeScript string

type pair struct{ Broken, Fixed string }

// readPairs returns those whose broken text has a SHA-256 with a first byte of this parity.
func readPairs(parity byte) ([]pair, error) {
	data, err := os.ReadFile(*pairsFile)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for line := range bytes.Lines(data) {
		var p pair
		if err := json.Unmarshal(line, &p); err != nil {
			return nil, fmt.Errorf("%s: %w", *pairsFile, err)
		}
		if sha256.Sum256([]byte(p.Broken))[0]%2 == parity {
			pairs = append(pairs, p)
		}
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%s has no pairs in this half", *pairsFile)
	}
	return pairs, nil
}

func measurePairs(ctx context.Context, box *sandbox.Sandbox, newTools func() *toolchain.Set, parity byte) error {
	pairs, err := readPairs(parity)
	if err != nil {
		return err
	}
	tools := newTools()
	mender := mend.New(tools)
	defer mender.Close()
	var all tally
	var texts [][2]string
	for _, p := range pairs {
		started := time.Now()
		result, err := mender.Mend(ctx, "snippet.py", []byte(p.Broken))
		if err != nil {
			return err
		}
		all.times, texts = append(all.times, time.Since(started)), append(texts, [2]string{string(result.Source), p.Fixed})
	}
	marks, err := compareTrees(ctx, box, tools, texts)
	if err != nil {
		return err
	}
	for i, m := range marks {
		all.add(m.Parses, m.Same)
		if *misses && !m.Same {
			line, _ := json.Marshal(map[string]any{"broken": pairs[i].Broken, "fixed": pairs[i].Fixed, "repair": texts[i][0], "ms": all.times[i].Milliseconds()})
			fmt.Printf("%s\n", line)
		}
	}
	all.print("Python pairs")
	return measureColdStarts(ctx, newTools, pairs[:min(len(pairs), 50)])
}

type mark struct{ Parses, Same bool }

func compareTrees(ctx context.Context, box *sandbox.Sandbox, tools *toolchain.Set, texts [][2]string) ([]mark, error) {
	python, err := tools.Python.Interpreter(ctx)
	if err != nil {
		return nil, err
	}
	input, _ := json.Marshal(texts) // strings always encode
	result, output, err := toolchain.RunToFile(ctx, box, sandbox.Command{
		Args: []string{python.Executable, "-I", "-c", sameTreeScript}, Read: []string{python.Prefix, python.Executable}, Stdin: bytes.NewReader(input),
	})
	if err != nil {
		return nil, err
	}
	var marks []mark
	if err := json.Unmarshal([]byte(output), &marks); err != nil {
		return nil, fmt.Errorf("compare trees: %w: %s", err, result.Stderr)
	}
	return marks, nil
}

// measureColdStarts times what one file alone takes: finding CPython, starting it, the repair, and stopping it.
func measureColdStarts(ctx context.Context, newTools func() *toolchain.Set, pairs []pair) error {
	var cold tally
	for _, p := range pairs {
		started := time.Now()
		mender := mend.New(newTools())
		_, err := mender.Mend(ctx, "snippet.py", []byte(p.Broken))
		if mender.Close(); err != nil {
			return err
		}
		cold.times = append(cold.times, time.Since(started))
	}
	fmt.Printf("%-36s %5d files  median %v\n", "Python, starting CPython for each", len(pairs), cold.percentile(50))
	return nil
}
