// Package keyboard reads what a person types at a terminal, with editing, history and pasting.
package keyboard

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// ErrInterrupted is Ctrl-C. Ctrl-D is io.EOF.
var ErrInterrupted = errors.New("interrupted")

// ErrTooLong is for a line that the editor has cut.
var ErrTooLong = errors.New("a line may have 4,095 characters at most; put the text in a file, and name that")

const (
	ctrlC                = 3
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	// longestLine is where term.Terminal stops taking keys.
	longestLine = 4096
)

// Keyboard is a terminal. It is in raw mode only while a line is read, so Ctrl-C is a signal at all other times.
type Keyboard struct {
	in      *os.File
	out     io.Writer
	history term.History
	// pending gets the byte of a read that is under way, which may outlast the call that began it.
	pending chan key
	// recent has the last few bytes. The editor itself does not tell of a paste that begins in the middle of a line.
	recent    string
	isPasting bool
}

type key struct {
	value byte
	err   error
}

// Open returns nil unless both files are terminals.
func Open(in, out *os.File) *Keyboard {
	if !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) {
		return nil
	}
	return &Keyboard{in: in, out: out, history: term.NewTerminal(nil, "").History}
}

// Text reads a request. It goes on after a line that was pasted or ends in a backslash.
func (k *Keyboard) Text(ctx context.Context, prompt string) (string, error) {
	return k.read(ctx, prompt, k.history)
}

// Reply is Text for what the history is not to keep.
func (k *Keyboard) Reply(ctx context.Context, prompt string) (string, error) {
	return k.read(ctx, prompt, nil)
}

// Discard drops what has been typed so far, which cannot be the answer to a question that is yet to be shown.
func (k *Keyboard) Discard(ctx context.Context) {
	const pause = 30 * time.Millisecond
	state, err := term.MakeRaw(int(k.in.Fd())) // or a line with no Enter would stay
	if err != nil {
		return // the next read meets it too
	}
	for err == nil {
		soon, cancel := context.WithTimeout(ctx, pause)
		_, err = k.next(soon, make([]byte, 1))
		cancel()
	}
	_ = term.Restore(int(k.in.Fd()), state) // likewise
}

func (k *Keyboard) read(ctx context.Context, prompt string, history term.History) (_ string, fault error) {
	state, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { fault = errors.Join(fault, term.Restore(int(k.in.Fd()), state)) }()
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{readerFunc(func(into []byte) (int, error) { return k.next(ctx, into) }), k.out}, prompt)
	if history != nil {
		editor.History = history
	}
	if width, height, err := term.GetSize(int(k.in.Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // reading will meet the same error
	}
	editor.SetBracketedPasteMode(true)
	defer editor.SetBracketedPasteMode(false)
	var lines []string
	for {
		line, err := editor.ReadLine()
		if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
			_, _ = io.WriteString(k.out, "\r\n") // err is the one to report
			return "", err
		}
		if utf8.RuneCountInString(line) >= longestLine {
			fault = ErrTooLong
		}
		goesOn := k.isPasting
		if !goesOn {
			line, goesOn = strings.CutSuffix(line, `\`)
		}
		if lines = append(lines, line); !goesOn {
			return strings.TrimSpace(strings.Join(lines, "\n")), fault
		}
		editor.SetPrompt("  ")
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

// next gives the editor one byte at a time, so that it takes nothing that was typed for a later line.
func (k *Keyboard) next(ctx context.Context, into []byte) (int, error) {
	if k.pending == nil {
		k.pending = make(chan key, 1)
		go func(got chan<- key) {
			var value [1]byte
			_, err := io.ReadFull(k.in, value[:])
			got <- key{value[0], err}
		}(k.pending)
	}
	select {
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	case got := <-k.pending:
		if k.pending = nil; got.err != nil {
			return 0, got.err
		}
		k.recent = k.recent[max(0, len(k.recent)-len(pasteStart)+1):] + string(got.value)
		if k.isPasting = k.recent == pasteStart || k.isPasting && k.recent != pasteEnd; got.value == ctrlC && !k.isPasting {
			return 0, ErrInterrupted
		}
		into[0] = got.value
		return 1, nil
	}
}
