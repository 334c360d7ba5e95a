package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// effect is what a tool may do to what was there before it.
type effect int

const (
	reads effect = iota
	adds
	changes
)

// tool is one of the tools. The tags of In and Out give its schemas, as they do those of the HTTP routes.
type tool[In, Out any] struct {
	name, title, description string
	// locally is added to the description for the user's own client.
	locally string
	// local arguments are offered to that client alone, and withheld ones to none.
	local, withheld []string
	isLocalOnly     bool
	// reworded describes the arguments whose tags speak of a withheld one, or say nothing.
	reworded map[string]string

	effect       effect
	isIdempotent bool
	// startsWork is true of the tools that count against the quota for work. They are also those that may use the network.
	startsWork bool
	run        func(*call, context.Context, In) (Out, error)
}

type offer interface{ addTo(*mcp.Server, *server) }

// call is one use of a tool.
type call struct {
	*server
	*progress
}

func (t tool[In, Out]) addTo(protocol *mcp.Server, s *server) {
	if t.isLocalOnly && !s.isLocal {
		return
	} else if s.isLocal && t.locally != "" {
		t.description += " " + t.locally
	}
	accepted := newArguments(reflect.TypeFor[In](), t.local, t.withheld, s.isLocal)
	for name, description := range t.reworded {
		accepted.schema.Properties[name].Description = description
	}
	protocol.AddTool(&mcp.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: accepted.schema, OutputSchema: schemaOf(reflect.TypeFor[Out]()),
		Annotations: &mcp.ToolAnnotations{
			Title: t.title, ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == changes),
			IdempotentHint: t.isIdempotent || t.effect == reads, OpenWorldHint: new(t.startsWork),
		},
	}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, release := carried(ctx)
		defer release()
		result, err := t.answer(ctx, s, accepted, request)
		if err != nil {
			code, detail := s.Explain(ctx, err)
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: string(code) + ": " + detail}}}, nil
		}
		return &mcp.CallToolResult{StructuredContent: result, Content: []mcp.Content{&mcp.TextContent{Text: string(result)}}}, nil
	})
}

func (t tool[In, Out]) answer(ctx context.Context, s *server, accepted arguments, request *mcp.CallToolRequest) (_ json.RawMessage, err error) {
	defer func() { // the SDK calls this on a goroutine of its own, where a panic would end Forge
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	var in In
	if err := accepted.read(request.Params.Arguments, &in); err != nil {
		return nil, err
	}
	if t.startsWork && s.Permit != nil {
		if err := s.Permit(ctx); err != nil {
			return nil, err
		}
	}
	c := &call{s, startProgress(ctx, request)}
	defer c.endProgress()
	out, err := t.run(c, ctx, in)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // a model reads code in this text
	err = encoder.Encode(out)
	return bytes.TrimSpace(encoded.Bytes()), err
}
