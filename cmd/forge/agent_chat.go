package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"forge/cmd/forge/internal/keyboard"
	"forge/internal/assistant"
	"forge/internal/task"
	"forge/internal/text"
)

const chatHelp = `  /plan [PROMPT]   only read, until you approve a plan; /plan alone turns that on or off
  /turns           list the turns so far
  /revert [N]      take the files and the conversation back to before turn N, or the last
  /tools           list the tools and the child agents
  /quit            leave, as Ctrl-D does; --resume comes back
Ctrl-C stops a turn. A line that ends in \ goes on.
`

// chatCommand does not match a prompt that starts with a path.
var chatCommand = regexp.MustCompile(`(?s)^/([A-Za-z?]*)(?:\s+(.*))?$`)

// chat takes requests until the person leaves. Here Ctrl-C ends a turn, and not Forge.
func (s *seat) chat(ctx context.Context, talk *assistant.Conversation, isPlan bool) error {
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	about := talk.About()
	s.progressf("%s in %s. /help lists the commands.\n", about.Model, about.Dir)
	if err := s.showTurns(ctx, talk); err != nil {
		return err
	}
	for {
		line, err := s.keys.Text(ctx, map[bool]string{false: "> ", true: "plan> "}[isPlan])
		switch {
		case errors.Is(err, io.EOF), ctx.Err() != nil:
			return nil
		case errors.Is(err, keyboard.ErrInterrupted):
			s.progressf("/quit or Ctrl-D leaves.\n")
		case errors.Is(err, keyboard.ErrTooLong):
			s.fail(err)
		case err != nil:
			return err
		case line != "":
			turn, cancel := signal.NotifyContext(ctx, os.Interrupt)
			s.interrupt = cancel
			err := s.obey(turn, talk, line, &isPlan)
			if cancel(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				s.fail(err)
			}
		}
	}
}

// obey does what one line asks. Its error is io.EOF if that is to leave.
func (s *seat) obey(ctx context.Context, talk *assistant.Conversation, line string, isPlan *bool) error {
	command := chatCommand.FindStringSubmatch(line)
	if command == nil {
		outcome, err := talk.Ask(ctx, line, *isPlan)
		if err == nil {
			s.showOutcome(outcome)
			*isPlan = outcome.IsPlanning
		}
		return err
	}
	switch name, argument := strings.ToLower(command[1]), command[2]; name {
	case "plan":
		if *isPlan = !*isPlan || argument != ""; argument != "" {
			return s.obey(ctx, talk, " "+argument, isPlan)
		}
	case "turns", "history":
		return s.showTurns(ctx, talk)
	case "revert", "undo":
		return s.revert(ctx, talk, argument)
	case "tools":
		s.printf("Tools: %s\nAgents: %s\n", strings.Join(talk.About().Tools, ", "), strings.Join(talk.About().Agents, ", "))
	case "quit", "exit":
		return io.EOF
	case "help", "?", "":
		s.printf("%s", chatHelp)
	default:
		return task.Invalidf("there is no command /%s; /help lists them, and a prompt cannot start like one", name)
	}
	return nil
}

func (s *seat) showTurns(ctx context.Context, talk *assistant.Conversation) error {
	turns, err := talk.Turns(ctx)
	for _, turn := range turns {
		s.printf("%3d  %.80s", turn.Number, strings.Join(strings.Fields(turn.Prompt), " "))
		if len(turn.Files) > 0 {
			s.printf("  (%s)", text.Some(turn.Files))
		}
		s.printf("\n")
	}
	return err
}

func (s *seat) revert(ctx context.Context, talk *assistant.Conversation, argument string) error {
	turn, err := strconv.Atoi(argument)
	if argument != "" && (err != nil || turn < 1) {
		return task.Invalidf("give the number of a turn, as /turns lists them")
	}
	reverted, err := talk.Revert(ctx, turn)
	if err != nil {
		return err
	}
	s.printf("Back to before turn %d, with %s restored. What was undone is kept as %s.\n", reverted.Turn, text.Count(len(reverted.Files), "file"), reverted.KeptAs)
	for _, name := range reverted.Left {
		s.printf("Warning: %s is left as it is: it cannot be read, or had a key that Forge does not store.\n", name)
	}
	return nil
}
