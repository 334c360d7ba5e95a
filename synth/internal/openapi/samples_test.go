package openapi_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the .golden files in testdata")

func forEachSample(t *testing.T, test func(t *testing.T, path, text string)) {
	for _, name := range []string{"library.yaml", "tracker.json", "beyond.yaml"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name)
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			test(t, path, string(text))
		})
	}
}

func TestSamples(t *testing.T) {
	forEachSample(t, func(t *testing.T, path, text string) {
		got, golden := outline(mustRead(t, text)), strings.TrimSuffix(path, filepath.Ext(path))+".golden"
		if *update {
			require.NoError(t, os.WriteFile(golden, []byte(got), 0o644))
		}
		want, err := os.ReadFile(golden)
		require.NoError(t, err)
		require.Equal(t, string(want), got)
	})
}

func TestLayoutDoesNotMatter(t *testing.T) {
	layouts := map[string]func(string) string{
		"BOM":         func(text string) string { return "\uFEFF" + text },
		"CRLF":        strings.NewReplacer("\n", "\r\n").Replace,
		"CR":          strings.NewReplacer("\n", "\r").Replace,
		"blank lines": func(text string) string { return "\n" + strings.ReplaceAll(text, "\n", "  \n\n") },
		"no last end": strings.TrimSpace,
	}
	forEachSample(t, func(t *testing.T, _, text string) {
		want := mustRead(t, text)
		for name, change := range layouts {
			require.Equal(t, want, mustRead(t, change(text)), name)
		}
	})
}
