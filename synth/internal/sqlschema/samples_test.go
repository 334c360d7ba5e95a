package sqlschema_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the .golden files in testdata")

func forEachSample(t *testing.T, test func(t *testing.T, path, sql string)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sql, err := os.ReadFile(path)
			require.NoError(t, err)
			test(t, path, string(sql))
		})
	}
}

func TestSamples(t *testing.T) {
	forEachSample(t, func(t *testing.T, path, sql string) {
		got, golden := outline(mustRead(t, sql)), strings.TrimSuffix(path, ".sql")+".golden"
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
		"BOM":         func(sql string) string { return "\uFEFF" + sql },
		"CRLF":        strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines": strings.NewReplacer("\n", "\n\n \t\n").Replace,
		"comments":    strings.NewReplacer(",\n", ", -- it's; (\n", ";\n", "; /* DROP TABLE t;\n ' */\n").Replace,
		"no last end": func(sql string) string { return strings.TrimRight(sql, ";\n") },
	}
	forEachSample(t, func(t *testing.T, _, sql string) {
		want := mustRead(t, sql)
		for name, change := range layouts {
			require.Equal(t, want, mustRead(t, change(sql)), name)
		}
	})
}
