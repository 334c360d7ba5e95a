package mesh

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	memoraTimeout = 5 * time.Second
	maxMemories   = 5
)

// HasMemora reports whether there is one to ask and to tell.
func (m *Mesh) HasMemora() bool { return m.config.Memora != "" }

// Recall returns a few of Memora's memories about a goal, each cut short. They are a stranger's text.
func (m *Mesh) Recall(ctx context.Context, goal string) (memories []string, _ error) {
	query := url.Values{"q": {fmt.Sprintf("%.500s", goal)}, "limit": {fmt.Sprint(maxMemories)}, "min_score": {"0"}}
	status, reply, err := m.send(ctx, strings.TrimRight(m.config.Memora, "/")+"/v1/memories/search?"+query.Encode(), nil, m.identity(), memoraTimeout)
	var found []struct {
		Text string `json:"content_text"`
	}
	switch {
	case err != nil:
		return nil, err
	case status != http.StatusOK:
		return nil, fmt.Errorf("it answered %d", status)
	case json.Unmarshal(reply, &found) != nil:
		return nil, errors.New("its answer is not a list of memories")
	}
	for _, memory := range found {
		if memory.Text != "" && len(memories) < maxMemories {
			memories = append(memories, fmt.Sprintf("%.500s", memory.Text))
		}
	}
	return memories, nil
}

// Build is a verified one, as Memora is told of it.
type Build struct {
	TaskID     string `json:"task_id"`
	Kind       string `json:"kind"`
	Stack      string `json:"stack"`
	TreeSHA256 string `json:"tree_sha256"`
	Goal       string `json:"goal"`
	Summary    string `json:"summary"`
}

// Remember tells Memora of a build. Its error is a *Refusal if trying again is of no use.
func (m *Mesh) Remember(ctx context.Context, b Build) error {
	body, err := json.Marshal(map[string]any{
		"user_text": b.Goal, "agent_text": b.Summary, "agent_name": "forge", "event_type": "swe_build_verified",
		"tags": []string{"forge", b.Kind, b.Stack}, "metadata": map[string]string{"task_id": b.TaskID, "tree_sha256": b.TreeSHA256},
	})
	if err != nil {
		return err
	}
	status, _, err := m.send(ctx, strings.TrimRight(m.config.Memora, "/")+"/v1/memories/record-interaction", body, m.identity(), memoraTimeout)
	return outcomeOf(status, err)
}
