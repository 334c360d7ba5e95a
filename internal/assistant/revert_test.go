package assistant

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/redact"
	"forge/internal/task"
)

func TestRevertTakesBackFilesAndConversation(t *testing.T) {
	const original = "\ufeffone\r\ntwo\r\n"
	d := newDesk(t, map[string]string{"notes.txt": original, "empty.txt": ""},
		calling(call("edit", object{"path": "notes.txt", "old": "one", "new": "uno"})), "First.",
		calling(call("delete", object{"path": "empty.txt"}), call("write", object{"path": "deep/new.txt", "content": "new"})), "Second.")
	d.Yes = true
	private := string(d.Folder.Sub("empty.txt"))
	require.NoError(t, os.Chmod(private, 0o600))
	d.say("One.")
	d.say("Two.")
	d.put("mine.txt", "mine")
	d.Resume = Latest
	reverted, err := d.open().Revert(t.Context(), 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"deep/new.txt", "empty.txt"}, reverted.Files)
	assert.Equal(t, []string{"\ufeffuno\r\ntwo\r\n", "", "(none)", "mine"}, []string{d.file("notes.txt"), d.file("empty.txt"), d.file("deep/new.txt"), d.file("mine.txt")})
	info, err := os.Stat(private)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	assert.Equal(t, "Second.", d.say("Two, once more.").Answer, "the mock counts the replies that it is sent")
	assert.Equal(t, []string{"Two, once more."}, d.told())

	_, err = d.talk.Revert(t.Context(), 3)
	assert.EqualError(t, err, "there is no turn 3; give one from 1 to 2")
	_, err = d.talk.Revert(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, original, d.file("notes.txt"))
	assert.Empty(t, d.asked)
	turns, err := d.open().Turns(t.Context())
	require.NoError(t, err)
	assert.Empty(t, turns)
}

func TestRevertAsksBeforeItOverwritesThePersonsEdits(t *testing.T) {
	for name, isBetweenTurns := range map[string]bool{"after the last turn": false, "between turns": true} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, nil, writing("b.txt", "agent\n"), "First.", calling(call("edit", object{"path": "b.txt", "old": "agent", "new": "model"})), "Second.")
			d.Yes = true
			d.say("One.")
			if d.put("b.txt", "agent\nmine\n"); isBetweenTurns {
				d.say("Two.")
			}
			_, err := d.talk.Revert(t.Context(), 1)
			assert.Equal(t, task.Conflict, task.CodeOf(err), "--yes does not answer this")
			assert.Contains(t, d.file("b.txt"), "mine")
			assert.Contains(t, d.asked[0].Diff, "-mine")

			d.will(Once)
			theirs := d.file("b.txt")
			reverted, err := d.talk.Revert(t.Context(), 1)
			require.NoError(t, err)
			assert.Equal(t, "(none)", d.file("b.txt"))

			d.Resume = reverted.KeptAs
			past, err := d.open().history(t.Context())
			require.NoError(t, err)
			edits := past.editsFrom(0)
			kept, err := d.Graph.Contents(t.Context(), edits[len(edits)-1].Before.Hash)
			require.NoError(t, err)
			assert.Equal(t, theirs, string(kept))
		})
	}
}

func TestRevertNeverWritesAMaskOverAKey(t *testing.T) {
	const key = "key-0123456789"
	d := newDesk(t, map[string]string{"kept.env": "KEY=" + key + "\nA=1\n", "gone.env": "KEY=" + key + "\n"},
		calling(call("edit", object{"path": "kept.env", "old": "A=1", "new": "A=2"}), call("write", object{"path": "gone.env", "content": "none\n"})), "Done.")
	d.Yes, d.Graph.Redactor, d.Battery.Redactor = true, redact.New(key), redact.New(key)
	assert.NotContains(t, d.say("Edit.").Diff, key)
	reverted, err := d.talk.Revert(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, "KEY="+key+"\nA=1\n", d.file("kept.env"))
	assert.Equal(t, []string{"gone.env"}, reverted.Left)
	assert.Equal(t, "none\n", d.file("gone.env"))
}
