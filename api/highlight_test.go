package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
)

func TestAFileIsReadAsTokensOrSavedAndIsNeverAPage(t *testing.T) {
	c := start(t, api.Config{})
	path := c.call("POST /generate?wait=60", `{"goal": "Check", "mode": "verify_only", "files": {"notes.txt": "Nothing runs."}}`).header.Get("Location")
	highlighted := func(name, content string) response {
		require.Equal(t, http.StatusOK, c.call("PUT "+path+"/files/"+name, content).status)
		return c.call("GET "+path+"/highlighted/"+name, "")
	}
	assert.JSONEq(t, `{"binary": false, "truncated": false, "tokens": [{"text": "<"}, {"kind": "tag", "text": "p"}, {"text": ">\ufffd"}]}`,
		highlighted("site/index.html", "<p>\xff").text)
	assert.JSONEq(t, `{"binary": true, "truncated": false, "tokens": []}`, highlighted("app.db", "SQLite\x00").text)
	large := highlighted("large.py", strings.Repeat("x = 1\n", 200_000))
	assert.True(t, large.get("truncated").Bool())
	assert.Len(t, large.get("tokens.0.text").Str, 1<<20)
	assert.Equal(t, http.StatusNotFound, c.call("GET "+path+"/highlighted/none.py", "").status)

	for _, route := range []string{"/files/site/index.html", "/artifacts/report.json", "/archive"} {
		header := c.call("GET "+path+route, "").header
		assert.Regexp(t, "^application/(octet-stream|zip)$", header.Get("Content-Type"))
		assert.Regexp(t, "^attachment;", header.Get("Content-Disposition"))
		assert.Regexp(t, "^sandbox;", header.Get("Content-Security-Policy"))
		assert.Equal(t, "nosniff", header.Get("X-Content-Type-Options"))
	}
}
