package assistant

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"forge/internal/patch"
)

// sights has the hash of each file as one agent last saw it. They keep it from replacing what someone else has written since.
type sights map[string][sha256.Size]byte

// Saw is told by the file tools of what the model reads.
func (w *worker) Saw(path, content string) { w.seen[path] = sha256.Sum256([]byte(content)) }

// checkSeen refuses a file that has changed since the agent saw it or, if it has not seen it, since it set to work.
func (w *worker) checkSeen(change patch.Change) error {
	sum, wasSeen := w.seen[change.Path]
	info, err := os.Lstat(string(w.config.Folder.Sub(change.Path)))
	if err == nil && (wasSeen && sum != sha256.Sum256(change.Before) || !wasSeen && info.ModTime().After(w.started) && !info.ModTime().After(time.Now())) {
		return fmt.Errorf("someone else has changed %s since you saw it; read it again, and keep their change", change.Path)
	}
	return nil
}

// sawWritten takes in the agent's own change, unless that was made to contents which it had not seen.
func (w *worker) sawWritten(made patch.Patch) {
	for _, change := range made {
		if sum, wasSeen := w.seen[change.Path]; !wasSeen || change.Before == nil || sum == sha256.Sum256(change.Before) {
			w.Saw(change.Path, string(change.After))
		}
	}
}
