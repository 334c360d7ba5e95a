package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const (
	quickGoal = `{"goal": "Python script that converts a CSV file to JSON"}`
	patience  = 5 * time.Minute
)

// server is a running `forge serve`.
type server struct {
	t   testing.TB
	cmd *exec.Cmd
	url string
}

func (u user) start() server {
	cmd, url := u.serve()
	return server{u.t, cmd, url}
}

type answer struct {
	status int
	header http.Header
	gjson.Result
	text string
}

// try takes a route as "GET /health". Its status is 0 if no answer came.
func (s server) try(route, body string) answer {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	require.NoError(s.t, err)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{text: err.Error()}
	}
	defer reply.Body.Close()
	data, _ := io.ReadAll(reply.Body) // what was cut off is no valid JSON
	return answer{reply.StatusCode, reply.Header, gjson.ParseBytes(data), string(data)}
}

func (s server) must(route, body string) answer {
	s.t.Helper()
	got := s.try(route, body)
	require.Equal(s.t, 2, got.status/100, "%s: %s", route, got.text)
	return got
}

func (s server) submit(request string) (id string) {
	return s.must("POST /generate", request).Get("task_id").Str
}

func (s server) verdict(id string) answer { return s.must("GET /api/v1/tasks/"+id+"?wait=600", "") }

func (s server) execute(id, command string, isBackground bool) answer {
	body, _ := json.Marshal(map[string]any{"task_id": id, "command": command, "background": isBackground})
	return s.must("POST /execute", string(body))
}

func (s server) until(route, field, value string) {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return s.try(route, "").Get(field).String() == value }, patience, 20*time.Millisecond, "%s: %s", route, field)
}

func (s server) kill() {
	require.NoError(s.t, s.cmd.Process.Kill())
	_ = s.cmd.Wait() // it was killed
}

// slowCheck asks for the verification of a project whose test takes some seconds.
func slowCheck(seconds string) string {
	body, _ := json.Marshal(map[string]any{"goal": "Check", "mode": "verify_only", "files": map[string]string{
		"forge.toml": "[commands]\ntest = \"python -m unittest\"\n", "slow.py": "SECONDS = " + seconds + "\n",
		"test_slow.py": "import time\nimport unittest\n\nimport slow\n\n\nclass Slow(unittest.TestCase):\n    def test_it(self):\n        self.assertIsNone(time.sleep(slow.SECONDS))\n",
	}})
	return string(body)
}

// marked returns a user all of whose processes have a mark in their environment, and a count of those that are alive.
func marked(t testing.TB, env ...string) (_ user, alive func() int) {
	mark := "FORGE_TEST_MARK=" + t.TempDir()
	return newUser(t, append(env, mark, "SAFE_HOST_ENV_ALLOWLIST=FORGE_TEST_MARK")...), func() (count int) {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
		for _, name := range environments {
			if data, _ := os.ReadFile(name); bytes.Contains(data, []byte(mark+"\x00")) {
				count++
			}
		}
		return count
	}
}
