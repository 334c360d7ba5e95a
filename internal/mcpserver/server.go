// Package mcpserver offers the engine's work as tools of the Model Context Protocol, over stdio and HTTP.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"forge/internal/engine"
	"forge/internal/task"
)

const instructions = "Forge builds a project from a goal in plain words, runs it in a sandbox, and scores it on ten checks. " +
	"Each build is a task, named by its task_id, whose files stay with Forge. " +
	"A call that returns without an error has not always passed: read passed, status or exit_code, and report only what they say."

// Config is what the tools work with.
type Config struct {
	// Engine has workers, or works alone.
	Engine  *engine.Engine
	Version string
	// Permit, if set, is asked before each call that starts work. Its context has the values of the HTTP request's.
	Permit func(context.Context) error
	// Explain returns what a caller is told of an error.
	Explain func(context.Context, error) (task.Code, string)
}

type server struct {
	Config
	// isLocal says that the caller is the user who runs Forge, and so may name folders.
	isLocal bool
}

// tools are all that are offered.
func tools() []offer {
	return []offer{
		generateTool(), executeTool(), verifyTool(), repairTool(), refactorTool(),
		listFilesTool(), readFileTool(), writeFileTool(), getTaskTool(), listTasksTool(), cancelTaskTool(), exportTaskTool(),
	}
}

func (s *server) protocol() *mcp.Server {
	protocol := mcp.NewServer(&mcp.Implementation{Name: "forge", Title: "Forge", Version: s.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // no logging, and the list never changes
	})
	for _, tool := range tools() {
		tool.addTo(protocol, s)
	}
	return protocol
}

// Serve answers the user's own client until its input or ctx ends, and then ends the calls under way.
func Serve(ctx context.Context, config Config, in io.ReadCloser, out io.WriteCloser) error {
	s := &server{Config: config, isLocal: true}
	err := s.protocol().Run(carrying(ctx), &mcp.IOTransport{Reader: in, Writer: out})
	if err != nil && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("the exchange with the MCP client broke off: %w", err)
	}
	return nil
}

// Handler answers streamable HTTP, and keeps no session. Its caller admits each request, and bounds its body.
func Handler(config Config) http.Handler {
	protocol := (&server{Config: config}).protocol()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
		Stateless: true, MaxRequestBodyBytes: -1,
		DisableLocalhostProtection: true, // it would refuse a proxy on this machine, key or no key
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(carrying(r.Context())))
	})
}

type carrierKey struct{}

// carrying marks ctx as the one whose end also ends the calls that come in under it. The SDK hands on only its values.
func carrying(ctx context.Context) context.Context { return context.WithValue(ctx, carrierKey{}, ctx) }

// carried returns a call's context, which also ends with its carrier's.
func carried(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(ctx.Value(carrierKey{}).(context.Context), cancel)
	return ctx, func() {
		detach()
		cancel()
	}
}
