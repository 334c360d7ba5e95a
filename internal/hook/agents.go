// Package hook has a coding agent verify its work before it stops.
package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/task"
)

// timeoutSeconds is how long an agent lets the hook run.
const timeoutSeconds = 900

// Agent is a coding agent, and the formats of its stop hook.
type Agent struct {
	Name string
	// File holds its hooks, under a project's folder or the user's home.
	File string
	// Afterwards is what the user must still do, if anything.
	Afterwards string
	// homeSetting is the variable that moves its folder out of the user's home.
	homeSetting string
	// event is the list in that file that stop hooks go in.
	event string
	entry func(command string) any
	// version is the one that its file must state, or 0.
	version int
	reply   func(Verdict) map[string]string
}

// agents are those that Forge knows.
var agents = []Agent{
	{Name: "claude", File: ".claude/settings.json", homeSetting: "CLAUDE_CONFIG_DIR", event: "hooks.Stop", entry: group, reply: decision},
	{
		Name: "codex", File: ".codex/hooks.json", homeSetting: "CODEX_HOME", event: "hooks.Stop", entry: group, reply: decision,
		Afterwards: "Codex runs a hook only once it is trusted: review it there with /hooks.",
	},
	{Name: "cursor", File: ".cursor/hooks.json", event: "hooks.stop", entry: plainEntry, version: 1, reply: followUp},
}

// Named returns an agent.
func Named(name string) (Agent, error) {
	i := slices.IndexFunc(agents, func(agent Agent) bool { return strings.EqualFold(agent.Name, strings.TrimSpace(name)) })
	if i < 0 {
		return Agent{}, task.Errorf(task.InvalidRequest, "--agent %.40q is not claude, codex or cursor", name)
	}
	return agents[i], nil
}

// UserFile returns the file with the user's own settings.
func (a Agent) UserFile() (string, error) {
	if dir := os.Getenv(a.homeSetting); dir != "" {
		return filepath.Join(dir, filepath.Base(a.File)), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, a.File), err
}

// Reply returns the JSON object that tells the agent a verdict, or nil for silence.
func (a Agent) Reply(verdict Verdict) map[string]string { return a.reply(verdict) }

func group(command string) any {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	return map[string][]handler{"hooks": {{"command", command, timeoutSeconds}}}
}

// plainEntry lifts Cursor's limit of five follow-ups in a whole conversation, since Forge has its own.
func plainEntry(command string) any {
	return map[string]any{"command": command, "timeout": timeoutSeconds, "loop_limit": nil}
}

func decision(verdict Verdict) map[string]string {
	switch {
	case verdict.Feedback != "":
		return map[string]string{"decision": "block", "reason": verdict.Feedback}
	case verdict.Notice != "":
		return map[string]string{"systemMessage": verdict.Notice}
	}
	return nil
}

func followUp(verdict Verdict) map[string]string {
	if verdict.Feedback == "" {
		return nil
	}
	return map[string]string{"followup_message": verdict.Feedback}
}
