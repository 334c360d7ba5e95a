package main

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/mend"
)

// The sizes of the files that are drawn, in bytes, and how many tokens are tried in one before another is drawn.
const smallest, largest, tries = 500, 200_000, 20

// corpus is a folder of real files.
type corpus struct {
	language, folder string
	extensions       []string
	python           *toolchain.PythonParser
}

func (c corpus) isValid(ctx context.Context, name, source string) (bool, error) {
	if syntax.LanguageOf(name) != syntax.Python {
		return syntax.Validate(name, []byte(source)) == nil, nil
	}
	verdicts, err := c.python.Parse(ctx, []string{source})
	return err == nil && verdicts[0].Parses, err
}

type mutant struct{ name, original, broken, shape string }

func (c corpus) files() ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(c.folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == "site-packages" || entry.Name() == "test" && c.language == "Python" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil && slices.Contains(c.extensions, filepath.Ext(path)) && !strings.HasSuffix(path, ".d.ts") && info.Size() >= smallest && info.Size() <= largest {
			files = append(files, filepath.Join(c.folder, path))
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no %s files", c.folder, c.language)
	}
	return files, err
}

func (c corpus) measure(ctx context.Context, tools *toolchain.Set, seed uint64) error {
	files, err := c.files()
	if err != nil {
		return err
	}
	mender := mend.New(tools)
	defer mender.Close()
	c.python = tools.Python.Parser()
	defer c.python.Close()
	for n, m := range mutations {
		if !strings.Contains(m.name, *only) {
			continue
		}
		var all tally
		for random := rand.New(rand.NewPCG(seed, uint64(n))); len(all.times) < *count; {
			drawn, err := c.draw(ctx, files[random.IntN(len(files))], m, random)
			if err == nil && drawn != nil {
				err = drawn.repair(ctx, mender, &all)
			}
			if err != nil {
				return err
			}
		}
		all.print(c.language + ": " + m.name)
	}
	return nil
}

// draw returns a mutant of a valid file that no longer parses, or nil.
func (c corpus) draw(ctx context.Context, name string, m mutation, random *rand.Rand) (*mutant, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if valid, err := c.isValid(ctx, name, string(data)); !valid {
		return nil, err
	}
	original, err := readTree(ctx, name, string(data))
	if err != nil || !original.isSound || len(original.tokens) < 2 {
		return nil, err
	}
	for range tries {
		broken := m.apply(string(data), original.tokens, random.IntN(len(original.tokens)), random)
		if broken == string(data) {
			continue
		}
		if valid, err := c.isValid(ctx, name, broken); !valid {
			return &mutant{name, string(data), broken, original.shape}, err
		}
	}
	return nil, nil
}

func (m *mutant) repair(ctx context.Context, mender *mend.Mender, all *tally) error {
	started := time.Now()
	result, err := mender.Mend(ctx, m.name, []byte(m.broken))
	if err != nil {
		return err
	}
	all.times = append(all.times, time.Since(started))
	isSame := string(result.Source) == m.original
	if !isSame && result.Fault == nil {
		repaired, err := readTree(ctx, m.name, string(result.Source))
		if err != nil {
			return err
		}
		isSame = repaired.shape == m.shape
	}
	if all.add(result.Fault == nil, isSame); *misses && !isSame {
		at := 0
		for at < min(len(m.broken), len(m.original)) && m.broken[at] == m.original[at] {
			at++
		}
		around := func(source string) string { return source[max(0, at-30):min(len(source), at+30)] }
		fmt.Printf("%s:%d %v %v\n\twas %q\n\tgot %q\n", filepath.Base(m.name), text.LineAt(m.original, at), result.Edits, result.Fault, around(m.original), around(m.broken))
	}
	return nil
}
