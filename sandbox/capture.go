package sandbox

import (
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"forge/internal/redact"
)

// MaxOutput is the most characters that a Result keeps of each stream: half from its start, half from its end.
const MaxOutput = 200_000

const (
	cutMark   = "\n[... output cut here ...]\n"
	halfChars = (MaxOutput - len(cutMark)) / 2
	// halfBytes holds half of the output in any script, and the margin that redaction needs at a cut.
	halfBytes = MaxOutput/2*utf8.UTFMax + redact.Margin
)

// capture keeps the head and the tail of a stream in bounded memory, and redacts only what it kept.
type capture struct {
	redactor redact.Redactor
	mu       sync.Mutex
	head     []byte
	tail     []byte // a ring, once it is halfBytes long
	oldest   int    // where the ring starts
	dropped  bool

	live      io.Writer
	stream    *redact.Stream // nil once no more can be passed on early
	liveBytes int
}

func newCapture(redactor redact.Redactor, live io.Writer) *capture {
	c := &capture{redactor: redactor, live: live}
	if live != nil {
		c.stream = redactor.Stream()
	}
	return c
}

func (c *capture) Write(piece []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	toHead := min(len(piece), halfBytes-len(c.head))
	c.head = append(c.head, piece[:toHead]...)
	c.passOn(piece[:toHead])

	rest := piece[toHead:]
	toTail := min(len(rest), halfBytes-len(c.tail))
	c.tail = append(c.tail, rest[:toTail]...)
	for rest = rest[toTail:]; len(rest) > 0; {
		n := copy(c.tail[c.oldest:], rest)
		c.oldest, rest, c.dropped = (c.oldest+n)%halfBytes, rest[n:], true
	}
	return len(piece), nil
}

// passOn gives the live writer the lines that are sure to be in the final text.
func (c *capture) passOn(piece []byte) {
	if c.stream == nil {
		return
	}
	lines := valid(c.stream.Next(piece))
	if c.liveBytes+len(lines) > halfChars || len(c.head) > halfBytes-redact.Margin {
		c.stream = nil
		return
	}
	c.liveBytes += len(lines)
	if lines != "" {
		_, _ = io.WriteString(c.live, lines) // a watcher that went away must not stop the command
	}
}

// finish returns the whole text, and gives the live writer the part that it has not had.
func (c *capture) finish() (text string, truncated bool) {
	text, truncated = c.text()
	if c.live != nil && len(text) > c.liveBytes {
		_, _ = io.WriteString(c.live, text[c.liveBytes:])
	}
	return text, truncated
}

func (c *capture) text() (text string, truncated bool) {
	c.mu.Lock()
	head, tail, dropped := string(c.head), string(slices.Concat(c.tail[c.oldest:], c.tail[:c.oldest])), c.dropped
	c.mu.Unlock()
	if dropped {
		head = valid(c.redactor.Window(head, 0, runeStart(head, len(head)-redact.Margin)))
		tail = valid(c.redactor.Window(tail, runeStart(tail, redact.Margin), len(tail)))
	} else {
		head = valid(c.redactor.String(head + tail))
		if utf8.RuneCountInString(head) <= MaxOutput {
			return head, false
		}
		tail = head
	}
	first, last := []rune(head), []rune(tail)
	return string(first[:min(len(first), halfChars)]) + cutMark + string(last[max(0, len(last)-halfChars):]), true
}

// runeStart moves a byte offset back to the start of its character.
func runeStart(text string, offset int) int {
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}

func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
