package main

import (
	"cmp"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnsafeOrUnclearSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for setting, cause := range map[string]string{
		"FORGE_ENV=Production":   "FORGE_API_KEY",
		"FORGE_ENV=prod":         "FORGE_ENV",
		"FORGE_HOST=0.0.0.0":     "loopback only",
		"API_KEY_REQUIRED=true":  "FORGE_API_KEY",
		"API_KEY_REQUIRED=maybe": "API_KEY_REQUIRED",
		"PORT=70000":             "PORT",
		"FORGE_RETENTION=soon":   "", "FORGE_MAX_QUEUE=0": "", "DEFAULT_RATE_LIMIT=-1": "", "READ_RATE_LIMIT=0": "", "RATE_LIMIT_ENABLED=often": "",
		"CORS_ORIGINS=*": "", "CORS_ORIGINS=example.com": "", "FORGE_TRUSTED_PROXIES=caddy": "", "FORGE_CALLBACK_HOSTS=https://a.example": "",
		"MEMORA_URL=memora:8000": "", "CORTEX_URL=http://cortex:99999": "", "FORGE_REPO_HOSTS=https://github.com": "", "FRIDAY_API_KEY=a\nb": "", "API_KEY_REQUIRED=Yes": "FORGE_API_KEY",
		"FORGE_DATABASE_URL=mysql://a": "", "FORGE_MAX_REPAIR_ATTEMPTS=99": "",
	} {
		name, _, _ := strings.Cut(setting, "=")
		cause = cmp.Or(cause, name+": ")
		got := newUser(t, "FORGE_API_KEY=", "FRIDAY_API_KEY=", setting).forge("serve")
		assert.Equal(t, exitCouldNotRun, got.code, setting)
		assert.Contains(t, got.stderr, cause)
	}
}

func TestAServerSharesItsFolderWithTheCLIAndStopsCleanly(t *testing.T) {
	t.Parallel()
	u := newUser(t, "FORGE_API_KEY=a-key-saved-on-windows\r")
	server, address := u.serve()
	planned := u.forge("build", "API for notes", "--mode", "plan_only", "--json").task(t)

	request, err := http.NewRequest(http.MethodGet, address+"/api/v1/tasks/"+planned.ID, strings.NewReader(""))
	require.NoError(t, err)
	request.Header.Set("X-API-Key", "a-key-saved-on-windows")
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	reply.Body.Close()
	assert.Equal(t, http.StatusOK, reply.StatusCode)

	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, server.Wait())
}
