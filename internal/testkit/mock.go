package testkit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
)

// Mock returns a model that gives a conversation the replies under whichever key its first message holds. It has no tool
// calling, and costs a dollar for a million tokens; mock/cheap gives the same for a tenth of that.
func Mock(t testing.TB, script map[string][]string) *model.Set {
	t.Helper()
	replies := []map[string]string{{"when": "never asked", "text": "unused"}}
	for when, texts := range script {
		for _, text := range texts {
			replies = append(replies, map[string]string{"when": when, "text": text})
		}
	}
	encoded, err := json.Marshal(replies)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "replies.json")
	require.NoError(t, os.WriteFile(file, encoded, 0o600))
	config, err := env.ParseAsWithOptions[model.Config](env.Options{Environment: map[string]string{
		"DEFAULT_PROVIDER": "mock", "DEFAULT_MODEL": "m", "FORGE_MOCK_REPLIES": file, "FORGE_MODEL_TOOLS": "text", "FORGE_MODEL_PRICES": "m=1/1,cheap=0.1/0.1",
	}})
	require.NoError(t, err)
	set, err := model.Open(config)
	require.NoError(t, err)
	return set
}
