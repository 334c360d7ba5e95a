package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/toolchain"
	"forge/synth"
	"forge/workspaces"
)

const libraryGoal = `Library API with login and CORS.
- Author: name, optional website
- Book: title, unique isbn, positive price, rating from 1 to 5, format (paper, ebook, audio), optional published date, signed (boolean), optional sold_at (datetime); belongs to an author
- Note: text
- Genre: name
Books have many genres, and genres have many books. Users only see their own notes.`

var exchangeLine = regexp.MustCompile(`^(\S+) (\S+) (\S+) ?(.*) -> (\d+) ?(.*)$`)

// The stacks' own tests come from the code that renders them. This suite is written apart, and knows only HTTP.
func TestEveryStackAnswersAlike(t *testing.T) {
	t.Parallel()
	var replies sync.Map // the first stack's, by line
	for _, stack := range synth.Stacks() {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			c := client{t: t, address: builtAndStarted(t, stack), tokens: map[string]string{}}
			suite, err := os.ReadFile("testdata/blackbox.txt")
			require.NoError(t, err)
			for i, line := range strings.Split(string(suite), "\n") {
				if line != "" && line[0] != '#' {
					reply := c.exchange(line)
					first, _ := replies.LoadOrStore(i, reply)
					assert.Equal(t, first, reply, "another stack's reply to %s", line)
				}
			}
			_, document := c.send(http.MethodGet, "/openapi.json", "", http.Header{})
			assert.Regexp(t, `"maximum":5,"minimum":1\b`, steady(document), "a range is described")
			reply, _ := c.send(http.MethodOptions, "/books", "", http.Header{"Origin": {"http://localhost:5173"}, "Access-Control-Request-Method": {"PATCH"}})
			assert.Less(t, reply.status, 300)
			assert.Equal(t, "*", reply.header.Get("Access-Control-Allow-Origin"))
			assert.Contains(t, reply.header.Get("Access-Control-Allow-Methods"), "PATCH")
		})
	}
}

// builtAndStarted runs the project's own run command, on the cached dependencies.
func builtAndStarted(t *testing.T, stack string) (address string) {
	u := newUser(t)
	built := u.forge("build", libraryGoal, "--stack", stack, "--out", "project")
	require.Zero(t, built.code, built.stdout)
	commands, err := toolchain.ReadCommands(workspaces.Folder(filepath.Join(u.dir, "project")))
	require.NoError(t, err)
	line := map[string]string{"node": "npm run build && "}[stack] + "PORT=0 " + strings.TrimPrefix(commands.Run, ".venv/bin/") + " 1>&2"
	return u.startUntil(u.command("exec", "--dir", "project", "--network", "--timeout", "600", "--", "sh", "-c", line), `http://127\.0\.0\.1:\d+`)
}

type client struct {
	t       *testing.T
	address string
	tokens  map[string]string
}

type head struct {
	status int
	header http.Header
}

func (c client) send(method, path, body string, header http.Header) (_ head, reply any) {
	request, err := http.NewRequest(method, c.address+path, strings.NewReader(body))
	require.NoError(c.t, err)
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	if response.StatusCode != http.StatusNoContent && method != http.MethodOptions {
		require.NoError(c.t, json.Unmarshal(data, &reply), "%s %s gave %s", method, path, data)
	}
	return head{response.StatusCode, response.Header}, reply
}

// exchange plays a line of the suite, and returns the reply without what differs from run to run.
func (c client) exchange(line string) any {
	parts := exchangeLine.FindStringSubmatch(strings.Replace(line, " -> ", "  -> ", 1))
	require.NotNil(c.t, parts, line)
	caller, header := parts[1], http.Header{"Content-Type": {"application/json"}}
	if token := c.tokens[caller]; token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	got, reply := c.send(parts[2], parts[3], strings.TrimSpace(parts[4]), header)
	assert.Equal(c.t, parts[5], strconv.Itoa(got.status), "%s gave %v", line, reply)
	assert.NotRegexp(c.t, "scrypt|long enough", reply)

	object, _ := reply.(map[string]any)
	if token, isLogin := object["access_token"].(string); isLogin {
		c.tokens[caller] = token
	}
	if got.status >= http.StatusBadRequest {
		assert.NotEmpty(c.t, object["detail"], line)
		if reply = nil; parts[6] != "" {
			reply = namesAtFault(object["detail"])
		}
	}
	if parts[6] != "" {
		var want any
		require.NoError(c.t, json.Unmarshal([]byte(parts[6]), &want), line)
		assert.Equal(c.t, want, narrowed(reply, want), line)
	}
	return steady(reply)
}

func namesAtFault(detail any) (names []any) {
	problems, _ := detail.([]any)
	for _, problem := range problems {
		loc := problem.(map[string]any)["loc"].([]any)
		names = append(names, loc[min(1, len(loc)-1)])
	}
	slices.SortFunc(names, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	return slices.Compact(names)
}

// narrowed drops the members that the like of it does not have.
func narrowed(value, like any) any {
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	switch like := like.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name := range like {
			if member, has := object[name]; has {
				kept[name] = member
			}
		}
		return kept
	case []any:
		if len(list) == len(like) && list != nil {
			kept := make([]any, len(list))
			for i := range list {
				kept[i] = narrowed(list[i], like[i])
			}
			return kept
		}
	}
	return value
}

var changing = regexp.MustCompile(`("(?:access_token|created_at|updated_at)":)"[^"]+"`)

func steady(reply any) string {
	text, _ := json.Marshal(reply)
	return changing.ReplaceAllString(string(text), `$1""`)
}
