// Package assistant is `forge agent`: a model at work in a person's own checkout, with their approval, and under the battery.
package assistant

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"forge/internal/assistant/internal/checkout"
	"forge/internal/assistant/internal/servers"
	"forge/internal/assistant/internal/webfetch"
	"forge/internal/assistant/kit"
	"forge/internal/git"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
	"forge/verify"
	"forge/workspaces"
)

// Latest is the Config.Resume of the folder's last conversation.
const Latest = "last"

var errInterrupted = errors.New("interrupted")

// Config is what a Conversation works with.
type Config struct {
	kit.Settings
	// Folder is an absolute path with no link in it.
	Folder workspaces.Folder
	// ConfigDir holds the person's own agents and tools, and StateDir what they have trusted.
	ConfigDir, StateDir string
	Graph               rungraph.Graph
	Battery             verify.Battery
	Models              *model.Set
	// MaxTokens bounds a request to a model that has no price.
	MaxTokens int
	Person    Person
	// Yes approves all writes and commands, and Trust the repository's tools and servers.
	Yes, Trust bool
	// Resume is the id of a run, or Latest.
	Resume string

	// fetcher stands in for the machine's network in tests.
	fetcher *webfetch.Fetcher
}

// Conversation is one person's. Its methods are for one goroutine.
type Conversation struct {
	config   Config
	checkout checkout.Checkout
	id       string
	run      *rungraph.Run
	lock     *flock.Flock
	routes   map[string]model.Ref
	roles    []kit.Role
	tools    []tool
	servers  []*servers.Server
	seen     sights

	// writing is held from a write's first read until it is made and recorded, and while the checkout is copied.
	writing sync.Mutex
	// asking is held for a question. It guards allowed, which has what the person has said "always" to.
	asking  sync.Mutex
	allowed map[string]bool
}

// Open begins or resumes a conversation, and connects its servers. It may ask the person for their trust.
func Open(ctx context.Context, config Config) (_ *Conversation, err error) {
	c := &Conversation{
		config: config, seen: sights{}, allowed: map[string]bool{AboutWrite: config.AcceptEdits},
		checkout: checkout.Checkout{Folder: config.Folder, Sandbox: config.Battery.Sandbox, Tools: config.Battery.Tools, IsOffline: config.Offline},
	}
	if isInGit(filepath.ToSlash(string(config.Folder))) {
		return nil, task.Invalidf("%s is git's own folder", config.Folder)
	} else if _, err := c.checkout.Tree(ctx); err != nil {
		return nil, err
	} else if c.routes, err = config.Models.Routes(nil); err != nil {
		return nil, err
	}
	if repository := git.Find(c.checkout.Sandbox, string(config.Folder)); repository != nil && repository.Prefix != "" {
		c.noticef("commands and checks see this folder alone, without git or what lies above it; for those, give --dir %s", repository.Top)
	}
	if err = c.openRun(ctx); err == nil {
		err = c.equip(ctx)
	}
	if ctx.Err() != nil {
		err = errInterrupted
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Conversation) openRun(ctx context.Context) (err error) {
	record := store.Run{ID: task.NewRunID(), Kind: store.AgentRun, Folder: string(c.config.Folder)}
	if c.config.Resume != "" {
		if record, err = c.stored(ctx); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(c.config.StateDir, 0o700); err != nil {
		return err
	}
	lock := flock.New(string(workspaces.Folder(c.config.StateDir).Sub(record.ID + ".lock")))
	if isOurs, err := lock.TryLock(); err != nil {
		return err
	} else if !isOurs {
		return task.Errorf(task.Conflict, "the conversation %s is open in another forge agent", record.ID)
	}
	c.id, c.lock = record.ID, lock
	c.run, err = c.config.Graph.OpenAtEnd(ctx, record)
	return err
}

func (c *Conversation) stored(ctx context.Context) (store.Run, error) {
	database, folder := c.config.Graph.Store, string(c.config.Folder)
	if c.config.Resume != Latest {
		run, err := database.Run(ctx, c.config.Resume)
		if err == nil && (run.Kind != store.AgentRun || run.Purpose == forChild) {
			err = task.Invalidf("the run %s is no conversation with forge agent", run.ID)
		} else if err == nil && run.Folder != folder {
			err = task.Invalidf("the conversation %s was in %s; give that as --dir", run.ID, run.Folder)
		}
		return run, err
	}
	runs, err := database.Runs(ctx, store.Run{Kind: store.AgentRun, Folder: folder}, -1, 0)
	if runs = slices.DeleteFunc(runs, func(run store.Run) bool { return run.Purpose != "" }); err == nil && len(runs) == 0 {
		err = task.Errorf(task.NotFound, "there is no conversation to resume in %s", folder)
	}
	if err != nil {
		return store.Run{}, err
	}
	return slices.MaxFunc(runs, func(a, b store.Run) int { return a.UpdatedAt.Compare(b.UpdatedAt) }), nil
}

// Close ends the servers, and lets another process resume the conversation.
func (c *Conversation) Close() error {
	for _, server := range c.servers {
		server.Close()
	}
	if c.lock == nil {
		return nil
	}
	_ = os.Remove(c.lock.Path()) // one that stays does no harm
	return c.lock.Close()
}

// About describes a conversation at its start.
type About struct {
	Run    string   `json:"run"`
	Dir    string   `json:"dir"`
	Model  string   `json:"model"`
	Tools  []string `json:"tools"`
	Agents []string `json:"agents"`
}

// About returns that of this one.
func (c *Conversation) About() About {
	about := About{Run: c.id, Dir: string(c.config.Folder), Model: c.config.Models.Default().String(), Tools: []string{}}
	for _, tool := range c.tools {
		about.Tools = append(about.Tools, tool.Name)
	}
	for _, role := range c.roles {
		about.Agents = append(about.Agents, role.Name)
	}
	return about
}

// tell masks what looks like a secret, but in a piece of text, which may hold half of one.
func (c *Conversation) tell(event Event) {
	if mask := c.config.Battery.Redactor.String; event.Type != Text {
		event.Text, event.Arguments, event.Diff = mask(event.Text), mask(event.Arguments), mask(event.Diff)
	}
	c.config.Person.Tell(event)
}

func (c *Conversation) noticef(format string, args ...any) {
	c.tell(Event{Type: Notice, Text: fmt.Sprintf(format, args...)})
}
