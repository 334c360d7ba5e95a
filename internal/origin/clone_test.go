package origin_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/origin"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/workspaces"
)

// Check alone is called here, and it contacts nothing.
func TestARepositoryMustBeOnAListedHost(t *testing.T) {
	policy := origin.Policy{RepoHosts: []string{" Git.Test", "other.test:8443"}}
	check := func(url string) error { return policy.Check(origin.Origin{RepoURL: url}) }
	for _, url := range []string{"https://git.test/a/b", " HTTPS://GIT.TEST:443/a/b.git/#feature/x\n", "https://other.test:8443/a#"} {
		assert.NoError(t, check(url), url)
	}
	for _, url := range []string{"https://a.git.test/a", "https://git.test.a.test/a", "https://git.test:8443/a", "https://other.test/a"} {
		assertRefused(t, check(url), task.Forbidden, "FORGE_REPO_HOSTS")
	}
	for url, words := range map[string]string{
		"http://git.test/a": "https", "git@git.test:a/b": "https", "file:///a": "https", "-a": "https",
		"https://me:hunter2@git.test/a": "password", "https://hunter2@a.test/a": "password", "https://git.test/a?token=hunter2": "query",
		"https://git.test": "no repository", "https://git.test/a/../b": "no repository", "https://git.test/a%0Ab": "no repository",
		"https://git.test/a#--depth=9": "no branch", "https://git.test/a#a:b": "no branch",
	} {
		assertRefused(t, check(url), task.InvalidRequest, words)
		assert.NotContains(t, fmt.Sprint(check(url)), "hunter2")
	}
}

func git(t *testing.T, dir workspaces.Folder, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=a", "-c", "user.email=a@a.test"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Env = string(dir), strings.NewReader(input), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	return strings.TrimSpace(string(output))
}

// branchOfCopies makes a branch whose files all have the same contents, which is small to download.
func branchOfCopies(t *testing.T, repo workspaces.Folder, name string, count int, contents string) {
	blob := git(t, repo, contents, "hash-object", "-w", "--stdin")
	var listing strings.Builder
	for i := range count {
		fmt.Fprintf(&listing, "100644 blob %s\t%d\n", blob, i)
	}
	git(t, repo, "", "branch", name, git(t, repo, "", "commit-tree", "-m", name, git(t, repo, listing.String(), "mktree")))
}

func TestARepositoryIsCloned(t *testing.T) {
	var strays atomic.Int32
	elsewhere := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer elsewhere.Close()

	modules := "[submodule \"sub\"]\npath = sub\nurl = " + elsewhere.URL + "/sub\n"
	root := testkit.Folder(t, map[string]string{"a.git/main.py": "one\r\n", "a.git/.gitmodules": modules, "a.git/.gitattributes": "*.py filter=lfs\n"})
	repo := root.Sub("a.git")
	git(t, repo, "", "init", "-q")
	git(t, repo, "", "add", ".")
	git(t, repo, "", "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",sub")
	git(t, repo, "", "commit", "-qm", "one")
	git(t, repo, "", "tag", "-am", "v1", "v1")
	first := git(t, repo, "", "rev-parse", "HEAD")
	require.NoError(t, repo.Write("main.py", []byte("two")))
	git(t, repo, "", "commit", "-qm", "two", "main.py")
	branchOfCopies(t, repo, "many", 20_001, "")
	branchOfCopies(t, repo, "large", 201, strings.Repeat("a", 1<<20))

	program, err := exec.LookPath("git")
	require.NoError(t, err)
	routes := http.NewServeMux()
	routes.Handle("/a.git/", &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + string(root), "GIT_HTTP_EXPORT_ALL=1"}})
	routes.Handle("/a/", http.RedirectHandler("/a.git/info/refs?service=git-upload-pack", http.StatusMovedPermanently))
	routes.Handle("/moved/", http.RedirectHandler(elsewhere.URL+"/a/info/refs?service=git-upload-pack", http.StatusFound))
	routes.HandleFunc("/private/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="a"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	server := httptest.NewTLSServer(routes)
	defer server.Close()
	require.NoError(t, root.Write("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	t.Setenv("GIT_SSL_CAINFO", string(root.Sub("ca.pem")))
	t.Setenv("no_proxy", "127.0.0.1")
	policy, box := origin.Policy{RepoHosts: []string{server.Listener.Addr().String()}}, testkit.Sandbox(t)

	for path, want := range map[string]string{"/a.git": "two", "/a": "two", "/a.git#v1": "one\r\n", "/a.git#" + first: "one\r\n"} {
		files, err := fetch(t, policy, box, origin.Origin{RepoURL: server.URL + path, Files: map[string]string{"b.py": "b"}})
		require.NoError(t, err, path)
		assert.Equal(t, map[string]string{"main.py": want, "b.py": "b", ".gitmodules": modules, ".gitattributes": "*.py filter=lfs\n"}, files)
	}
	for path, want := range map[string]struct {
		code  task.Code
		words string
	}{
		"/a.git#gone":  {task.InvalidRequest, `no branch, tag or commit "gone"`},
		"/gone":        {task.InvalidRequest, "no public repository"},
		"/private":     {task.InvalidRequest, "no public repository"},
		"/moved":       {task.InvalidRequest, "redirects"},
		"/a.git#many":  {task.PayloadTooLarge, "20000 files"},
		"/a.git#large": {task.PayloadTooLarge, "200 MiB"},
	} {
		files, err := fetch(t, policy, box, origin.Origin{RepoURL: server.URL + path})
		assertRefused(t, err, want.code, want.words)
		assert.Empty(t, files)
	}
	assert.Zero(t, strays.Load(), "neither the submodule nor the redirect is followed")
}
