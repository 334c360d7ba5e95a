package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestAnotherAgentsCallsAreRecordedAndViewed(t *testing.T) {
	t.Parallel()
	const key = "their-own-key-0123"
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, _ := io.ReadAll(r.Body)
		assert.Equal(t, "Bearer "+key, r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "[red]\u001b[2J `+gjson.GetBytes(asked, "model").Str+`"}}]}`)
	}))
	defer vendor.Close()
	u := newUser(t, "OPENAI_BASE_URL="+vendor.URL+"/v1", "ANTHROPIC_BASE_URL="+vendor.URL)
	recorded := u.forge("runs", "record", "--", "sh", "-c", `for model in first second; do curl -s --noproxy '*' "$OPENAI_BASE_URL/chat/completions" -H "Authorization: Bearer `+key+`" \
		-H 'Content-Type: application/json' -d '{"model": "'$model'", "messages": [{"role": "user", "content": "Hello, `+key+`"}]}'; done; exit 7`)
	require.Equal(t, 7, recorded.code, recorded.stderr)

	ids := gjson.Get(u.forge("runs", "list", "--json").stdout, "#.run_id").Array()
	require.Len(t, ids, 2, recorded.stderr)
	shown := u.forge("runs", "show", "--full", ids[0].Str[4:12]).stdout
	assert.Contains(t, shown, "Hello, [REDACTED]")
	assert.NotContains(t, shown, "\x1b")
	assert.Contains(t, u.forge("runs", "diff", ids[1].Str, ids[0].Str).stdout, "Shared prefix: 1 step.")
	assert.Contains(t, u.forge("runs", "view", "last").stderr, "needs a terminal")
	assert.Contains(t, u.forge("runs", "record", "--listen", "0.0.0.0:0").stderr, "must be on loopback")
	assert.Contains(t, u.forge("runs", "prune", "--older-than", "0").stderr, "above 0")
	assert.Equal(t, 9, u.forge("runs", "record", "sh", "-c", `trap 'exit 9' TERM; kill $PPID; for i in $(seq 300); do sleep 0.1; done`).code)
	large := filepath.Join(t.TempDir(), "large")
	require.NoError(t, os.WriteFile(large, bytes.Repeat([]byte("x\r\n"), 2<<20), 0o600))
	assert.Contains(t, u.forge("runs", "fork", "last", "--at", "2", "--hold", "--rewrite-file", large).stderr, "limit of 4 MiB")

	screen := u.inTerminal("runs", "view", ids[1].Str, ids[0].Str)
	assert.Contains(t, screen.see("+[red] [2J second"), "-[red] [2J first")
	screen.press("d")
	assert.Equal(t, 1, strings.Count(screen.see("B: step 2, reply"), "A: step 2, reply"))
	screen.press("q")
	screen.see("ended with 0")
}
