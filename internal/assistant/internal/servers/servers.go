// Package servers connects to MCP servers, and calls their tools.
package servers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"forge/internal/assistant/kit"
	"forge/internal/model"
	"forge/internal/redact"
)

const (
	startTimeout = time.Minute
	callTimeout  = 15 * time.Minute
	maxTools     = 128
)

// Server is one that is connected.
type Server struct {
	Tools   []Tool
	session *mcp.ClientSession
	process *exec.Cmd
}

// Tool is one of a server's, under the name that a model knows.
type Tool struct {
	model.Tool
	// IsReadOnly is the server's own word.
	IsReadOnly bool
	ownName    string
	session    *mcp.ClientSession
}

// Connect starts or reaches a server, and lists its tools. A program gets no variable that holds one of Forge's own secrets.
func Connect(ctx context.Context, name string, config kit.Server, redactor redact.Redactor) (_ *Server, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it gave no answer in %s", startTimeout))
	defer cancel()
	s, complaints := &Server{}, &tail{}
	defer func() {
		if err != nil {
			s.Close()
			err = fmt.Errorf("%w%s", cmp.Or(context.Cause(ctx), err), redactor.String(complaints.String()))
		}
	}()
	transport, err := s.transport(config, redactor, complaints)
	if err != nil {
		return nil, err
	}
	if s.session, err = mcp.NewClient(&mcp.Implementation{Name: "forge", Version: "1"}, nil).Connect(ctx, transport, nil); err != nil {
		return nil, err
	}
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		} else if len(s.Tools) == maxTools {
			return nil, fmt.Errorf("it has more than %d tools", maxTools)
		}
		schema, _ := json.Marshal(tool.InputSchema) // it has just been decoded
		s.Tools = append(s.Tools, Tool{
			Tool:       model.Tool{Name: kit.ToolName(name, tool.Name), Description: cmp.Or(tool.Description, tool.Name), Schema: schema},
			IsReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint, ownName: tool.Name, session: s.session,
		})
	}
	return s, nil
}

func (s *Server) transport(config kit.Server, redactor redact.Redactor, complaints *tail) (mcp.Transport, error) {
	if config.URL != "" {
		// A redirect would carry the token, which the transport adds to every request, to another host.
		client := &http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
			if next.URL.Host != before[0].URL.Host || next.URL.Scheme != before[0].URL.Scheme || len(before) > 5 {
				return http.ErrUseLastResponse
			}
			return nil
		}}
		key, err := config.Key()
		if key != "" {
			client.Transport = &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: key})}
		}
		return &mcp.StreamableClientTransport{Endpoint: config.URL, HTTPClient: client, DisableStandaloneSSE: true}, err
	}
	line, err := config.Line()
	if err != nil {
		return nil, err
	}
	s.process = exec.Command(line[0], line[1:]...)
	s.process.Dir, s.process.Stderr, s.process.WaitDelay = config.Dir, complaints, time.Second
	s.process.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return redactor.Known(pair) != pair })
	for name, value := range config.Env {
		s.process.Env = append(s.process.Env, name+"="+value)
	}
	setApart(s.process)
	return &mcp.CommandTransport{Command: s.process, TerminateDuration: time.Second}, nil
}

// Close ends the connection, and all that the server's program has started.
func (s *Server) Close() {
	if s.session != nil {
		_ = s.session.Close() // how a server ends is no concern of the person's
	}
	if s.process != nil && s.process.Process != nil {
		endGroup(s.process)
	}
}

// Call returns the text of the tool's result.
func (t Tool) Call(ctx context.Context, arguments string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	result, err := t.session.CallTool(ctx, &mcp.CallToolParams{Name: t.ownName, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, textOf(content))
	}
	if parts == nil && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent) // it has just been decoded
		parts = []string{string(encoded)}
	}
	if result.IsError {
		return "", errors.New(strings.Join(parts, "\n"))
	}
	return strings.Join(parts, "\n"), nil
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return content.URI
	case *mcp.EmbeddedResource:
		if content.Resource != nil {
			return cmp.Or(content.Resource.Text, content.Resource.URI)
		}
	}
	return "(content that is no text)"
}

// tail keeps the end of what a program says on standard error.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(piece []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, piece...)
	t.kept = t.kept[max(0, len(t.kept)-1000):]
	return len(piece), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimRight("\n"+strings.ToValidUTF8(string(t.kept), ""), "\r\n")
}
