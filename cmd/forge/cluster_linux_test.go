package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

func TestTwoServersWithNoDiskInCommon(t *testing.T) {
	t.Parallel()
	database := testkit.StartPostgres(t)
	another := func() server {
		return newUser(t, "FORGE_DATABASE_URL="+database.URL, "RATE_LIMIT_ENABLED=true", "READ_RATE_LIMIT=1000000").start()
	}
	a := another()
	id := a.submit(slowCheck("2"))
	path := "/api/v1/tasks/" + id
	a.until("GET "+path, "state", "VERIFYING")
	a.kill()
	b := another()
	require.Equal(t, "COMPLETED", b.verdict(id).Get("state").Str, "the other server takes the build over")

	c := another()
	assert.Equal(t, "SECONDS = 2\n", c.must("GET "+path+"/files/slow.py", "").text)
	assert.Contains(t, c.must("GET "+path+"/events", "").text, "event: task.stopped")
	assert.False(t, c.verdict(id).Get("report_stale").Bool())
	b.execute(id, "echo 'echo ran' > run.sh && chmod +x run.sh && rm test_slow.py", false)
	c.must("PUT "+path+"/files/note", "from c")
	for _, s := range []server{b, c} {
		assert.Equal(t, "ran\nfrom c", s.execute(id, "test ! -e test_slow.py && ./run.sh && cat note", false).Get("stdout").Str)
		assert.True(t, s.verdict(id).Get("report_stale").Bool())
	}
	started := b.execute(id, "echo up; sleep 600", true)
	assert.Equal(t, "95", started.header.Get("X-RateLimit-Remaining"), "three servers have taken five requests that start work")
	process := path + "/processes/" + started.Get("process_id").Str
	c.until("GET "+process, "stdout", "up\n")
	assert.Equal(t, "stopped", c.must("DELETE "+process, "").Get("state").Str)

	// Whichever server has the task, the other can end it.
	endless := b.submit(slowCheck("600"))
	b.until("GET /api/v1/tasks/"+endless, "state", "VERIFYING")
	idle := map[bool]server{true: b, false: c}[!strings.Contains(b.must("GET /metrics", "").text, "forge_stage_duration_seconds_count{stage=\"project\"} 2")]
	idle.must("POST /api/v1/tasks/"+endless+"/cancel", "")
	b.until("GET /status", "queue.running", "0")

	cutOff := b.submit(slowCheck("1"))
	database.Crash()
	for _, route := range []string{"GET /ready", "GET " + path, "POST /generate"} {
		assert.Equal(t, http.StatusServiceUnavailable, c.try(route, quickGoal).status, route)
	}
	c.until("GET /health", "database_connected", "false")
	database.Start()
	c.until("GET /ready", "status", "ready")
	assert.Equal(t, "COMPLETED", c.verdict(cutOff).Get("state").Str)
}

func TestABackupOfALiveServerGoesToEitherDatabaseAndBack(t *testing.T) {
	t.Parallel()
	users := []user{newUser(t), newUser(t, "FORGE_DATABASE_URL="+testkit.StartPostgres(t).URL), newUser(t)}
	s := users[0].start()
	done := s.submit(slowCheck("0"))
	s.execute(done, "echo 'echo ran' > run.sh && chmod +x run.sh", false)
	want := s.verdict(done).text
	running := s.submit(slowCheck("600"))
	s.until("GET /api/v1/tasks/"+running, "state", "VERIFYING")
	var file string
	for i, to := range users[1:] {
		file = filepath.Join(t.TempDir(), "backup.zip")
		assert.Contains(t, users[i].forge("backup", file).stdout, "has 2 tasks")
		assert.Equal(t, exitCouldNotRun, users[i].forge("backup", file).code, "nothing is overwritten")
		s.kill()
		s = to.start()
		restored := to.forge("restore", file)
		require.Contains(t, restored.stdout, "2 tasks restored", restored.stderr)
		assert.JSONEq(t, want, s.verdict(done).text)
		assert.Equal(t, "ran\n", s.execute(done, "./run.sh", false).Get("stdout").Str)
		s.until("GET /status", "queue.running", "1")
	}
	last := users[2]
	s.must("DELETE /api/v1/tasks/"+done+"/files/run.sh", "")
	assert.Contains(t, last.forge("restore", file).stdout, "2 tasks left as found")
	assert.Contains(t, last.forge("restore", "--replace", file).stdout, "2 tasks restored")
	s.must("GET /api/v1/tasks/"+done+"/files/run.sh", "")
	assert.Contains(t, last.forge("restore", last.program).stderr, "backup")
}
