package origin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

const cloneTimeout = 5 * time.Minute

// gitSettings leave git with no configuration but Forge's, and so with no filter, credential helper or rewritten URL.
var gitSettings = []string{
	"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ATTR_NOSYSTEM=1",
	"GIT_ALLOW_PROTOCOL=https", "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "LC_ALL=C",
}

// The steps of a clone, for sh. The download is kept as one file, so that the limit on a file's size, in blocks of 512
// bytes, bounds it. The listing tells how large the files are before any is written.
var (
	fetchStep = fmt.Sprintf(`ulimit -f %d 2>/dev/null; git init -q --template= . && exec git -c http.followRedirects=false `+
		`-c http.lowSpeedLimit=1 -c http.lowSpeedTime=60 -c fetch.unpackLimit=1 -c gc.auto=0 -c maintenance.auto=false `+
		`fetch -q --depth=1 --no-tags --no-recurse-submodules -- "$1" "$2"`, maxBytes/512+1)
	listStep     = fmt.Sprintf(`git ls-tree -r -l FETCH_HEAD | head -n %d >.git/listing`, maxFiles+1)
	checkoutStep = `exec git -c core.hooksPath=/dev/null -c core.protectHFS=true checkout -q --detach FETCH_HEAD`
)

var redirected = regexp.MustCompile(`returned error: 30\d`)

// checkout is a temporary folder that git works in.
type checkout struct {
	workspaces.Folder
	box *sandbox.Sandbox
}

func (p Policy) clone(ctx context.Context, box *sandbox.Sandbox, given string, into workspaces.Folder) (err error) {
	repo, err := p.repository(given)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "forge-clone-")
	if err != nil {
		return err
	}
	work := checkout{workspaces.Folder(dir), box}
	defer func() { err = errors.Join(err, work.Destroy()) }()
	ctx, cancel := context.WithTimeoutCause(ctx, cloneTimeout,
		task.Errorf(task.Unavailable, "%s was not cloned within the limit of %.0f minutes", repo.url, cloneTimeout.Minutes()))
	defer cancel()
	if err := work.fetch(ctx, repo); err != nil {
		return err
	}
	if err := work.measure(ctx, repo); err != nil {
		return err
	}
	if result, err := work.run(ctx, checkoutStep); err != nil {
		return err
	} else if result.ExitCode != 0 {
		return notCloned(repo, result)
	}
	return copyTree(ctx, "repo_url", work.Folder, into, func(string, bool) bool { return false })
}

func (c checkout) run(ctx context.Context, step string, args ...string) (sandbox.Result, error) {
	return c.box.Run(ctx, sandbox.Command{
		Args: append([]string{"sh", "-c", step, "sh"}, args...), Dir: string(c.Folder), Env: gitSettings,
		Network: step == fetchStep, Timeout: cloneTimeout,
	})
}

func (c checkout) fetch(ctx context.Context, repo repository) error {
	result, err := c.run(ctx, fetchStep, repo.url, repo.ref)
	// GitLab redirects to the address that ends in .git.
	if err == nil && redirected.MatchString(result.Stderr) && !strings.HasSuffix(repo.url, ".git") {
		if again, err := c.run(ctx, fetchStep, repo.url+".git", repo.ref); err != nil || !strings.Contains(again.Stderr, "not found") {
			result = again
		}
		err = context.Cause(ctx)
	}
	if err != nil || result.ExitCode == 0 {
		return err
	}
	packs, _ := c.Sub(".git/objects/pack").List() // with none, git's own words tell
	for _, pack := range packs {
		if err := checkSize("repo_url", 0, pack.Size); err != nil {
			return err
		}
	}
	return notCloned(repo, result)
}

func (c checkout) measure(ctx context.Context, repo repository) error {
	if result, err := c.run(ctx, listStep); err != nil {
		return err
	} else if result.ExitCode != 0 || result.Stderr != "" {
		return notCloned(repo, result)
	}
	listing, err := c.Text(".git/listing")
	if err != nil {
		return err
	}
	files, size := 0, int64(0)
	for line := range strings.Lines(listing) {
		if files++; len(strings.Fields(line)) > 3 {
			bytes, _ := strconv.ParseInt(strings.Fields(line)[3], 10, 64) // a submodule has none
			size += min(bytes, maxBytes+1)
		}
	}
	return checkSize("repo_url", files, size)
}

// notCloned words git's failure.
func notCloned(repo repository, result sandbox.Result) error {
	const exitNoProgram = 127
	said := strings.Join(strings.Fields(result.Stderr), " ")
	switch {
	case result.ExitCode == exitNoProgram:
		return task.Errorf(task.ToolMissing, "repo_url needs git: install it, and put it on PATH")
	case result.LimitHit != "":
		return task.Errorf(task.PayloadTooLarge, "cloning %s reached the sandbox's limit on %s", repo.url, result.LimitHit)
	case redirected.MatchString(said):
		return task.Errorf(task.InvalidRequest, "%s redirects to another address, and redirects are not followed: give the one that it has now", repo.url)
	case strings.Contains(said, "could not read Username") || strings.Contains(said, "' not found"):
		return task.Errorf(task.InvalidRequest, "there is no public repository at %s", repo.url)
	case strings.Contains(said, "couldn't find remote ref") || strings.Contains(said, "not our ref"):
		return task.Errorf(task.InvalidRequest, "%s has no branch, tag or commit %q; a commit needs its whole hash", repo.url, repo.ref)
	}
	return task.Errorf(task.Unavailable, "%s could not be cloned: %.500s", repo.url, said)
}
