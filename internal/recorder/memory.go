package recorder

import (
	"slices"
	"strings"
	"sync"

	"forge/internal/model"
)

const (
	mostRememberedBytes = 128 << 20
	// overheadBytes is counted for each entry, message and call, besides its text.
	overheadBytes = 128
)

// memory holds the messages that the ids of responses and items stand for, and forgets the oldest first.
type memory struct {
	mu      sync.Mutex
	entries map[string]entry
	order   []string
	// room is in bytes.
	room int
}

type entry struct {
	messages []model.Message
	size     int
}

func newMemory(bytes int) *memory { return &memory{entries: map[string]entry{}, room: bytes} }

// get returns messages that the caller must not change.
func (m *memory) get(id string) ([]model.Message, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e, ok := m.entries[id]
	return e.messages, ok
}

func (m *memory) put(id string, messages []model.Message) {
	if id == "" {
		return
	}
	e := entry{messages: slices.Clone(messages), size: overheadBytes + len(id)}
	// A string from gjson would keep its whole document alive, images and all.
	own := func(texts ...*string) {
		e.size += overheadBytes
		for _, text := range texts {
			*text = strings.Clone(*text)
			e.size += len(*text)
		}
	}
	for i := range e.messages {
		message := &e.messages[i]
		own(&message.Text, &message.CallID)
		message.Calls = slices.Clone(message.Calls)
		for j := range message.Calls {
			own(&message.Calls[j].ID, &message.Calls[j].Name, &message.Calls[j].Arguments)
		}
	}
	id = strings.Clone(id)

	m.mu.Lock()
	defer m.mu.Unlock()
	old, isKnown := m.entries[id]
	if !isKnown {
		m.order = append(m.order, id)
	}
	m.entries[id], m.room = e, m.room+old.size-e.size
	for m.room < 0 {
		m.room += m.entries[m.order[0]].size
		delete(m.entries, m.order[0])
		m.order = m.order[1:]
	}
}
