package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

const (
	maxTries      = 3
	maxEventBytes = 16 << 20
)

// Event is what an agent writes to its stop hook.
type Event struct {
	// These are Claude Code's and Codex's.
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	IsActive  bool   `json:"stop_hook_active"`
	// These are Cursor's.
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Status         string   `json:"status"`
	LoopCount      int      `json:"loop_count"`
}

// ReadEvent reads one. No input is an empty event.
func ReadEvent(r io.Reader) (event Event, _ error) {
	data, err := io.ReadAll(io.LimitReader(r, maxEventBytes))
	if source := strings.TrimSpace(string(text.Decode(data))); err == nil && source != "" {
		err = json.Unmarshal([]byte(source), &event)
	}
	if err != nil {
		return event, task.Errorf(task.InvalidRequest, "standard input is not a hook's JSON of at most %d MiB: %v", maxEventBytes>>20, err)
	}
	return event, nil
}

// Sender tells the agent by the fields that it sent. Claude Code and Codex take the same replies.
func (e Event) Sender() Agent {
	if e.ConversationID+e.Status != "" {
		return agents[2]
	}
	return agents[0]
}

// WasAborted reports whether the user or an error stopped the agent, which must then stay stopped.
func (e Event) WasAborted() bool { return e.Status != "" && e.Status != "completed" }

// Folder returns the project that the agent works on. Its working folder may be one inside that.
func (e Event) Folder(agent Agent) (string, error) {
	if len(e.WorkspaceRoots) > 0 {
		return filepath.Abs(e.WorkspaceRoots[0])
	}
	start, err := filepath.Abs(cmp.Or(e.Cwd, os.Getenv("CLAUDE_PROJECT_DIR"), "."))
	home, _ := os.UserHomeDir() // whose settings mark no project
	for _, marks := range [][]string{{agent.File, ".git"}, {"forge.toml"}} {
		for dir := start; err == nil && dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if dir == os.Getenv("CLAUDE_PROJECT_DIR") || slices.ContainsFunc(marks, func(name string) bool {
				_, err := os.Lstat(filepath.Join(dir, name))
				return err == nil
			}) {
				return dir, nil
			}
		}
	}
	return start, err
}

// Verdict is the hook's answer. With neither text, it is silent.
type Verdict struct {
	// Feedback sends the agent back to work. Notice is for the user, and lets it stop.
	Feedback, Notice string
}

// memory is what the hook knows of one conversation's earlier stops.
type memory struct {
	Tree     string `json:"tree"`
	Feedback string `json:"feedback"`
	Tries    int    `json:"tries"`
}

// Stop judges a tree, known by its hash. It calls verify unless it has judged that tree already. What it remembers is
// kept in stateDir, apart for each conversation and subject: the folder, and how it is checked.
func Stop(event Event, stateDir, subject, tree string, verify func() (task.Report, error)) (verdict Verdict, _ error) {
	name := fmt.Sprintf("%x.json", sha256.Sum256([]byte(subject+"\x00"+cmp.Or(event.ConversationID, event.SessionID))))
	var known memory
	saved, _ := workspaces.Folder(stateDir).Text(name)
	_ = json.Unmarshal([]byte(saved), &known) // without it, the tree is judged afresh
	if known.Tree != tree {
		report, err := verify()
		if err != nil {
			return verdict, err
		}
		known.Tree, known.Feedback, verdict.Notice = tree, feedback(report), unavailable(report)
	} else if isSentBack := known.Tries > 0 && (event.IsActive || event.LoopCount > 0); !isSentBack {
		return verdict, nil
	}
	switch {
	case known.Feedback == "":
		known.Tries = 0
	case known.Tries >= maxTries:
		known.Tries, verdict.Notice = 0, fmt.Sprintf("Forge gave up after %d tries, and the checks still fail. `forge verify` lists why.", maxTries)
	default:
		known.Tries, verdict.Feedback = known.Tries+1, known.Feedback
	}
	data, err := json.Marshal(known)
	if err = errors.Join(err, os.MkdirAll(stateDir, 0o700)); err == nil {
		err = workspaces.Folder(stateDir).Write(name, data)
	}
	if err != nil { // a hook that cannot count its tries could hold the agent for ever
		return Verdict{}, fmt.Errorf("the hook cannot keep its state (FORGE_CACHE_DIR): %w", err)
	}
	return verdict, nil
}
