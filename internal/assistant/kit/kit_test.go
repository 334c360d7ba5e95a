package kit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
	"forge/internal/testkit"
)

func settingsOf(t *testing.T, source string) (Settings, error) {
	return ReadSettings(string(testkit.Folder(t, map[string]string{SettingsFile: source}).Sub(SettingsFile)))
}

func TestAnEndpointGetsOnlyItsOwnKey(t *testing.T) {
	t.Setenv("WORK_KEY", "work-key\r\n")
	s, err := settingsOf(t, "\ufeffEndpoint = 'Local'\r\n\r\n[endpoints.local]\r\nurl = 'http://localhost:1/v1'\r\ncontext = 4096\r\n"+
		"[endpoints.work]\r\nprovider = 'Anthropic'\r\nmodel = 'm'\r\nkey_env = 'WORK_KEY'\r\n[endpoints.unset]\r\nkey_env = 'sk-pasted'\r\n")
	require.NoError(t, err)
	given := model.Config{Provider: "openai", Model: "hosted", OpenAIKey: "hosted-key", Fallback: "other"}
	got, err := s.Providers(given)
	require.NoError(t, err)
	assert.Equal(t, model.Config{Provider: "openai", OpenAIURL: "http://localhost:1/v1", Context: 4096}, got)

	s.Endpoint = "work"
	got, err = s.Providers(given)
	require.NoError(t, err)
	assert.Equal(t, model.Config{Provider: "anthropic", Model: "m", AnthropicKey: "work-key", OpenAIKey: "hosted-key"}, got)
	assert.Contains(t, s.Secrets(), "work-key")

	for name, message := range map[string]string{
		"home":  `there is no endpoint "home"; config.toml has local, unset, work`,
		"unset": "the endpoint unset: the environment variable that its key_env names is not set",
	} {
		s.Endpoint = name
		_, err = s.Providers(given)
		assert.EqualError(t, err, message)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for source, message := range map[string]string{
		"\nofline = true":                    "config.toml:2: there is no setting ofline here",
		"[endpoints.a]\noffline = true":      "config.toml:2: there is no setting endpoints.a.offline here",
		"offline = yes":                      "config.toml:1: ",
		"budget = -1":                        "budget must be",
		"budget = nan":                       "budget must be",
		"max_depth = 9":                      "max_depth must be from 0 to 5",
		"disabled_tools = ['[']":             "neither a name nor a pattern",
		"[mcp_servers.a]":                    "needs either a command or a url",
		"[mcp_servers.a]\nurl = 'host:1'":    "must start with http",
		"[mcp_servers.a]\ncommand = '\"a'":   "open quote",
		"[mcp_servers.'a b']\ncommand = 'a'": "must start with a letter",
	} {
		_, err := settingsOf(t, source)
		assert.ErrorContains(t, err, message, source)
	}
}

func TestServersFromFlags(t *testing.T) {
	var s Settings
	for _, given := range []string{"python 'my server.py' --x=$HOME", "HTTP://localhost:1/mcp?a=b", "docs=docs-server"} {
		require.NoError(t, s.AddServer(given))
	}
	line, err := s.Servers["mcp"].Line()
	require.NoError(t, err)
	assert.Equal(t, []string{"python", "my server.py", "--x=$HOME"}, line)
	assert.Equal(t, "HTTP://localhost:1/mcp?a=b", s.Servers["mcp2"].URL)
	assert.Equal(t, "docs-server", s.Servers["docs"].Command)
}

func TestBadRolesAndToolsAreNamed(t *testing.T) {
	const tool = `{"description": "d", "kind": "read", "script": "t.py"`
	for _, bad := range [][3]string{
		{"agents/a.md", "Just words.", "must start with its description"},
		{"agents/a.md", "---\nname: a\n---\nWords.", "needs a description"},
		{"agents/a.md", "---\ndescription: d\ntools: []\n---\nWords.", "list of tools is empty"},
		{"agents/a b.md", "---\ndescription: d\n---\nWords.", "must start with a letter"},
		{"tools/t.json", tool + ",\n}", "t.json: line 2"},
		{"tools/t.json", tool + `, "kinds": 1}`, `unknown field "kinds"`},
		{"tools/t.json", tool + `, "kind": "root"}`, "is not read, write or execute"},
		{"tools/t.json", tool + `, "script": "../../t.py"}`, "must be a file beside it"},
		{"tools/t.json", tool + `, "schema": {"type": "string"}}`, `must have "type": "object"`},
		{"tools/t.json", tool + `, "schema": {"type": "object", "$ref": "http://localhost:1/"}}`, "its schema: "},
		{"config.toml", "accept_edits = true", "there is no setting accept_edits here"},
	} {
		_, err := OfRepository(testkit.Folder(t, map[string]string{".forge/tools/t.py": "", ".forge/" + bad[0]: bad[1]}))
		assert.ErrorContains(t, err, bad[2], bad[1])
	}
}
