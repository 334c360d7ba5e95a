package assistant

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/assistant/kit"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/testkit"
)

type object = map[string]any

func call(name string, arguments object) object { return object{"name": name, "arguments": arguments} }

func calling(calls ...object) object { return object{"calls": calls} }

func writing(path, content string) object {
	return calling(call("write", object{"path": path, "content": content}))
}

func running(line string) object { return calling(call("run", object{"command": line})) }

// when gives replies to the conversation whose first message holds a text.
func when(opening string, replies ...any) (scripted []any) {
	for _, reply := range replies {
		one, isObject := reply.(object)
		if !isObject {
			one = object{"text": reply}
		}
		one["when"] = opening
		scripted = append(scripted, one)
	}
	return scripted
}

// onlySyntax keeps the battery quick where it is not what is tested.
const onlySyntax = "[verify]\nskip = ['lint', 'build', 'tests', 'smoke', 'secrets', 'vulnerabilities']\n"

// desk is a person with a checkout. They give their answers in order, and after those nobody is there.
type desk struct {
	t *testing.T
	Config
	talk *Conversation

	mu      sync.Mutex
	answers []Answer
	asked   []Question
	events  []Event
	// meanwhile happens while a question waits.
	meanwhile func()
}

func newDesk(t *testing.T, files map[string]string, replies ...any) *desk {
	t.Parallel()
	all := map[string]string{"forge.toml": onlySyntax, "a.go": "package a\n"}
	maps.Copy(all, files)
	database, err := store.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { database.Close() })
	d := &desk{t: t, meanwhile: func() {}}
	d.Config = Config{
		Settings: kit.Defaults(), Folder: testkit.Folder(t, all), ConfigDir: t.TempDir(), StateDir: t.TempDir(), Graph: rungraph.Graph{Store: database},
		Battery: testkit.Battery(t), MaxTokens: 1_000_000, Person: d,
	}
	d.script(model.Config{}, replies...)
	return d
}

func (d *desk) script(config model.Config, replies ...any) {
	config.Provider, config.MockReplies = "mock", filepath.Join(d.t.TempDir(), "replies.json")
	encoded, err := json.Marshal(append(replies, object{"when": "never asked"}))
	require.NoError(d.t, err)
	require.NoError(d.t, os.WriteFile(config.MockReplies, encoded, 0o600))
	d.Models, err = model.Open(config)
	require.NoError(d.t, err)
}

func (d *desk) Tell(event Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.events = append(d.events, event)
}

func (d *desk) Ask(_ context.Context, question Question) (answer Answer) {
	d.meanwhile()
	if d.asked = append(d.asked, question); len(d.answers) > 0 {
		answer, d.answers = d.answers[0], d.answers[1:]
	}
	return answer
}

func (d *desk) will(choices ...Choice) {
	for _, choice := range choices {
		d.answers = append(d.answers, Answer{Choice: choice})
	}
}

// open closes the conversation that is open, and opens one.
func (d *desk) open() *Conversation {
	if d.talk != nil {
		require.NoError(d.t, d.talk.Close())
	}
	talk, err := Open(d.t.Context(), d.Config)
	require.NoError(d.t, err)
	d.t.Cleanup(func() { talk.Close() })
	d.talk = talk
	return talk
}

func (d *desk) say(prompt string) Outcome { return d.sayPlanning(prompt, false) }

func (d *desk) sayPlanning(prompt string, isPlan bool) Outcome {
	if d.talk == nil {
		d.open()
	}
	outcome, err := d.talk.Ask(d.t.Context(), prompt, isPlan)
	require.NoError(d.t, err)
	return outcome
}

func (d *desk) file(name string) string {
	data, err := d.Folder.Read(name, 1<<20)
	if err != nil {
		return "(none)"
	}
	return string(data)
}

func (d *desk) put(name, content string) { require.NoError(d.t, d.Folder.Write(name, []byte(content))) }

func (d *desk) kindsAsked() (kinds []string) {
	for _, question := range d.asked {
		kinds = append(kinds, question.Kind)
	}
	return kinds
}

// texts returns those of the events of a type.
func (d *desk) texts(ofType string) (texts []string) {
	for _, event := range d.events {
		if event.Type == ofType {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

// told returns what the model has been sent as the user, after its first prompt.
func (d *desk) told() (texts []string) {
	past, err := d.talk.history(d.t.Context())
	require.NoError(d.t, err)
	for _, message := range steps.TalkOf(past.path).Messages {
		if message.Role == model.User {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func (d *desk) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = string(d.Folder)
	output, err := cmd.CombinedOutput()
	require.NoError(d.t, err, string(output))
	return string(output)
}
