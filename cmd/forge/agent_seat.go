package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"forge/cmd/forge/internal/keyboard"
	"forge/internal/assistant"
	"forge/internal/text"
)

// seat is the agent's person at a terminal, or nobody if it has no keys.
type seat struct {
	*console
	keys *keyboard.Keyboard
	// interrupt ends the work under way.
	interrupt func()

	// mu keeps children from writing over each other, and over a question.
	mu        sync.Mutex
	isMidLine bool
}

// results is where replies and diffs go. With --json, standard output has the outcome alone.
func (s *seat) results() io.Writer {
	if s.json {
		return s.log
	}
	return s.out
}

func (s *seat) endLine() {
	if s.isMidLine {
		fmt.Fprintln(s.results())
	}
	s.isMidLine = false
}

func labelOf(agent string) string {
	if agent == "" {
		return ""
	}
	return "[" + agent + "] "
}

func (s *seat) Tell(event assistant.Event) {
	const mostOutput = 12
	s.mu.Lock()
	defer s.mu.Unlock()
	if event.Type == assistant.Text {
		if event.Agent == "" { // a child's words are for its parent
			fmt.Fprint(s.results(), text.Printable(event.Text))
			s.isMidLine = !strings.HasSuffix(event.Text, "\n")
		}
		return
	}
	switch s.endLine(); event.Type {
	case assistant.Called:
		s.progressf("* %s%s\n", labelOf(event.Agent), event.Text)
	case assistant.Returned:
		if lines := strings.Split(strings.TrimSpace(event.Text), "\n"); event.IsError || event.Tool == "run" {
			if more := len(lines) - mostOutput; more > 1 {
				lines = append([]string{lines[0], fmt.Sprintf("(%d more lines)", more)}, lines[more+1:]...)
			}
			s.progressf("%s\n", indent(labelOf(event.Agent)+strings.Join(lines, "\n"), 4))
		}
	case assistant.Changed:
		if !event.WasAsked {
			paintDiff(s.results(), event.Diff)
		}
	case assistant.Progress:
		s.progressf("forge: %s\n", event.Text)
	case assistant.Notice:
		s.progressf("forge: note: %s\n", event.Text)
	}
}

// paintDiff colours one on a terminal.
func paintDiff(w io.Writer, diff string) {
	file, isFile := w.(*os.File)
	hasColour := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	for line := range strings.Lines(text.Printable(strings.ReplaceAll(diff, "\r\n", "\n"))) {
		if colour := map[byte]string{'+': "32", '-': "31", '@': "36"}[line[0]]; hasColour && colour != "" {
			line = "\x1b[" + colour + "m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}
		fmt.Fprint(w, line)
	}
}

func (s *seat) Ask(ctx context.Context, q assistant.Question) assistant.Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endLine(); s.keys != nil {
		s.keys.Discard(ctx)
	}
	paintDiff(s.log, q.Diff)
	if s.keys == nil {
		return assistant.Answer{}
	}
	if q.Detail != "" && q.Kind != assistant.AboutPlan { // that has just been shown
		s.progressf("%s\n", indent(q.Detail, 4))
	}
	for _, warning := range q.Warnings {
		s.progressf("Warning: %s\n", warning)
	}
	choices := "y: yes, n [why]: no"
	if q.Always != "" {
		choices = "y: once, a: always (" + q.Always + "), n [why]: no"
	}
	s.progressf("%s%s\n", labelOf(q.Agent), q.Text)
	for {
		line, err := s.keys.Reply(ctx, text.Printable(choices)+" > ")
		if errors.Is(err, keyboard.ErrTooLong) {
			continue
		} else if err != nil {
			s.interrupt()
			return assistant.Answer{Choice: assistant.No}
		} else if answer := parseAnswer(line); answer.Choice != assistant.Nobody {
			return answer
		}
	}
}

// parseAnswer approves only on a word by itself, and not on a sentence that was typed ahead and starts with one.
func parseAnswer(line string) assistant.Answer {
	end := strings.IndexFunc(line+" ", func(r rune) bool { return !unicode.IsLetter(r) })
	word, rest := strings.ToLower(line[:end]), strings.TrimLeft(line[end:], " \t,.:;!")
	switch {
	case text.Words("n no")[word]:
		return assistant.Answer{Choice: assistant.No, Reason: rest}
	case rest == "" && text.Words("y yes o once")[word]:
		return assistant.Answer{Choice: assistant.Once}
	case rest == "" && text.Words("a always")[word]:
		return assistant.Answer{Choice: assistant.Always}
	}
	return assistant.Answer{}
}

func (s *seat) showOutcome(o assistant.Outcome) {
	s.endLine()
	if o.Report != nil && (o.Status != assistant.Answered || !o.Report.Passed) {
		s.printf("\nChecks\n")
		s.showReport(*o.Report)
	}
	for _, what := range o.Refused {
		s.printf("Refused: %s\n", what)
	}
	for _, warning := range o.Warnings {
		s.printf("Warning: %s\n", warning)
	}
	switch o.Status {
	case assistant.Stopped:
		s.progressf("forge: %s\n", strings.TrimPrefix(string(o.Error)+": "+o.Detail, ": "))
	case assistant.Interrupted:
		s.progressf("forge: interrupted\n")
	case assistant.Unchecked:
		s.printf("NOT CHECKED in full\n")
	case assistant.Planned:
		s.progressf("forge: the plan is not approved\n")
	}
	changed := "it wrote no file"
	if len(o.Files) > 0 {
		changed = "it changed " + text.Some(o.Files) + map[bool]string{true: ", which is NOT CHECKED"}[o.Report == nil]
	}
	s.progressf("Turn %d of %s: %s; %s\n", o.Turn, o.Run, changed, spent(o.Usage))
}
