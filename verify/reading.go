package verify

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"forge/internal/text"
	"forge/workspaces"
)

// maxSourceBytes is the largest file that Forge's own rules read. A larger one gets a note.
const maxSourceBytes = 2 << 20

// omissions are the files that a check left out, by the reason. It is safe for concurrent use.
type omissions struct {
	mu    sync.Mutex
	files map[string][]string
}

func (o *omissions) add(reason, file string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.files == nil {
		o.files = map[string][]string{}
	}
	o.files[reason] = append(o.files[reason], file)
}

func (o *omissions) notes() (notes []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, reason := range slices.Sorted(maps.Keys(o.files)) {
		notes = append(notes, reason+": "+text.Some(slices.Sorted(slices.Values(o.files[reason]))))
	}
	return notes
}

// eachText visits the text of files on all cores. What is no text, or cannot be read, is an omission.
func (s *selection) eachText(ctx context.Context, files []workspaces.File, left *omissions, visit func(i int, source []byte)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU()) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if reason := s.visitText(files[i], func(source []byte) { visit(i, source) }); reason != "" {
					left.add(reason, files[i].Path)
				}
			}
		})
	}
	workers.Wait()
}

func (s *selection) visitText(file workspaces.File, visit func([]byte)) (reason string) {
	defer func() {
		if cause := recover(); cause != nil {
			reason = fmt.Sprintf("not checked, for a fault in Forge (%v)", cause)
		}
	}()
	switch {
	case file.Mode.IsRegular() && file.Size > maxSourceBytes:
		return fmt.Sprintf("larger than %d MiB, and not read", maxSourceBytes>>20)
	case !file.Mode.IsRegular() && s.has[file.Path]:
		return "links, which are not followed"
	}
	data, err := s.Folder.Read(file.Path, maxSourceBytes)
	if err != nil {
		return "could not be read"
	}
	source := text.Decode(data)
	if bytes.IndexByte(source[:min(len(source), 8000)], 0) >= 0 {
		return "binary, and not read"
	}
	visit(source)
	return ""
}
