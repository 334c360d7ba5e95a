package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"forge/internal/task"
	"forge/sandbox"
)

const (
	// MaxParseBatch is the most sources that one call of Parse takes.
	MaxParseBatch = 32
	parseTimeout  = 4 * time.Second
	parserLife    = time.Hour
	// The sandbox passes on only the first half of MaxOutput while a command runs, so a process is retired well before.
	parserOutput = sandbox.MaxOutput / 3
)

// ErrParserGaveUp says that CPython crashed on a source, or took too long over it.
var ErrParserGaveUp = errors.New("CPython crashed or ran out of time while parsing")

// Parsed is what CPython says of one source. Lines count from 1, columns in characters from 1, and 0 is unknown.
type Parsed struct {
	Parses, Compiles                 bool
	Line, Column, EndLine, EndColumn int
	Message                          string
}

// PythonParser keeps one CPython running, to judge many sources quickly. It is safe for concurrent use.
type PythonParser struct {
	python  *Python
	turn    chan struct{} // holds a value while process is in use
	process *parserProcess
}

// Parser returns one that starts CPython when it is first needed, and again after a crash. The caller closes it.
func (p *Python) Parser() *PythonParser {
	return &PythonParser{python: p, turn: make(chan struct{}, 1)}
}

// Close ends the process.
func (p *PythonParser) Close() {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	p.retire()
}

// Parse judges up to MaxParseBatch sources.
func (p *PythonParser) Parse(ctx context.Context, sources []string) ([]Parsed, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if p.process != nil && p.process.isSpent() {
		p.retire()
	}
	if p.process == nil {
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	verdicts, err := p.process.ask(ctx, sources)
	if err != nil {
		p.retire()
	}
	return verdicts, err
}

func (p *PythonParser) start(ctx context.Context) error {
	base, err := p.python.Interpreter(ctx)
	if err != nil {
		return err
	}
	// The process outlives the call that starts it, which may only end the wait for its turn.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	input, feed := io.Pipe()
	replies := make(replyLines, MaxParseBatch)
	process, err := p.python.box.Start(life, sandbox.Command{
		Args: []string{base.Executable, "-I", "-S", "-c", script("python_parser.py")},
		Read: base.folders(), Stdin: input, Stdout: replies, Timeout: parserLife,
	})
	if ctx.Err() == nil && err != nil {
		return task.Errorf(task.ToolMissing, "%s does not start in the sandbox: %v", base.Executable, err)
	} else if err != nil {
		return context.Cause(ctx)
	}
	p.process = &parserProcess{Process: process, feed: feed, replies: replies, started: time.Now()}
	return nil
}

func (p *PythonParser) retire() {
	if p.process != nil {
		p.process.feed.Close()
		p.process.Stop()
		p.process = nil
	}
}

type parserProcess struct {
	*sandbox.Process
	feed    *io.PipeWriter
	replies replyLines
	started time.Time
	printed int
}

func (p *parserProcess) isSpent() bool {
	select {
	case <-p.Done():
		return true
	default:
		return p.printed > parserOutput || time.Since(p.started) > parserLife-time.Minute
	}
}

// ask leaves the process unfit for use if it fails.
func (p *parserProcess) ask(ctx context.Context, sources []string) ([]Parsed, error) {
	var header strings.Builder
	for _, source := range sources {
		header.WriteString(strconv.Itoa(len(source)) + " ")
	}
	// The write ends once the process has read it all or feed is closed. If it fails, no reply comes.
	go func() { _, _ = io.WriteString(p.feed, header.String()+"\n"+strings.Join(sources, "")) }()
	timeout := time.After(parseTimeout)
	verdicts := make([]Parsed, len(sources))
	for i := range verdicts {
		select {
		case reply := <-p.replies:
			p.printed += len(reply)
			verdicts[i] = readParsed(reply)
		case <-p.Done():
			return nil, ErrParserGaveUp
		case <-timeout:
			return nil, ErrParserGaveUp
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return verdicts, nil
}

func readParsed(reply string) Parsed {
	var v Parsed
	var stage string
	rest := strings.NewReader(reply)
	_, _ = fmt.Fscan(rest, &stage, &v.Line, &v.Column, &v.EndLine, &v.EndColumn) // what cannot be read does not parse
	v.Message = strings.TrimSpace(reply[len(reply)-rest.Len():])
	v.Parses, v.Compiles = stage == "none" || stage == "compile", stage == "none"
	return v
}

// replyLines takes the whole lines that the sandbox passes on. It never blocks: lines that nobody asked for are lost.
type replyLines chan string

func (r replyLines) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		select {
		case r <- line:
		default:
		}
	}
	return len(lines), nil
}
