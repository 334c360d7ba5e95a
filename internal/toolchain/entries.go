package toolchain

import (
	"errors"
	"slices"
	"strings"

	"forge/sandbox"
	"forge/workspaces"
)

// Kind is how a program is tried.
type Kind string

// The kinds of program.
const (
	Service Kind = "service"
	CLI     Kind = "cli"
	Library Kind = "library"
)

// Entry is a way to start the project, or a part of it.
type Entry struct {
	Kind Kind
	// Line is a shell line, to which a CLI's arguments are appended. Shown stands for it in reports.
	Line, Shown string
	// File is where a failure is put whose cause is not known.
	File string
	// IsDeclared says that the project itself names this as its start.
	IsDeclared bool
	Command    sandbox.Command
	part       *part
}

// Locate returns the place in the project that a program's output blames.
func (e Entry) Locate(output string) (file string, line int, found bool) {
	return e.part.locate(output)
}

// Entries returns the ways to start the project in a prepared copy, and what keeps any part from starting.
func (p *Project) Entries(work workspaces.Folder) ([]Entry, Outcome, error) {
	outcome, err := p.blockers()
	if line := p.Commands.Run; line != "" {
		if err != nil || len(outcome.Findings) > 0 {
			return nil, outcome, err
		}
		entry := Entry{Kind: CLI, Line: line, Shown: line, File: ConfigFile, IsDeclared: true, Command: p.shell(line, work, toolTimeout), part: p.whole()}
		if strings.Contains(line, "PORT") || slices.ContainsFunc(p.parts, (*part).serves) {
			entry.Kind = Service
		}
		return []Entry{entry}, outcome, nil
	}
	var all []Entry
	for _, part := range p.parts {
		if part.ready() != nil {
			continue
		}
		entries, partErr := part.tools.entries(work)
		err = errors.Join(err, partErr)
		for _, entry := range entries {
			entry.Command, entry.part, entry.File = part.command(work, "sh", "-c", entry.Line), part, part.path(entry.File)
			if entry.Shown == "" {
				entry.Shown = entry.Line
			}
			entry.Shown = part.shown(entry.Shown)
			all = append(all, entry)
		}
	}
	return all, outcome, err
}

func (p *part) serves() bool {
	return slices.ContainsFunc(p.code(), func(s Source) bool { return s.Serves })
}

// programKind is Service if the code listens for HTTP, else CLI.
func programKind(serves bool) Kind {
	if serves {
		return Service
	}
	return CLI
}
