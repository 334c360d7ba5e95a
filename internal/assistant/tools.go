package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"forge/internal/agent"
	"forge/internal/assistant/internal/servers"
	"forge/internal/assistant/internal/webfetch"
	"forge/internal/assistant/kit"
	"forge/internal/model"
	"forge/internal/steps"
)

const (
	checkName = "check"
	childName = "agent"
	fetchName = "web_fetch"
)

// tool is one that any of a conversation's agents may be given.
type tool struct {
	agent.Tool
	kind kit.Kind
}

func (t tool) hasNameOf(other tool) bool { return strings.EqualFold(t.Name, other.Name) }

type workerKey struct{}

// workerOf returns the one that is using a tool.
func workerOf(ctx context.Context) *worker { return ctx.Value(workerKey{}).(*worker) }

// newTool is agent.NewTool for one that needs its worker, and not the files.
func newTool[A any](kind kit.Kind, name, description string, run func(*worker, context.Context, A) (string, error)) tool {
	return tool{agent.NewTool(name, description, func(ctx context.Context, _ *agent.Files, in A) (string, error) { return run(workerOf(ctx), ctx, in) }), kind}
}

// foreignTool is one whose schema is not Forge's. Its arguments are an object, and come on one line.
func foreignTool(kind kit.Kind, described model.Tool, run func(context.Context, *worker, string) (string, error)) tool {
	return tool{agent.Tool{Tool: described, Run: func(ctx context.Context, _ *agent.Files, arguments string) (string, error) {
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(arguments), "{}")), &object); err != nil || object == nil {
			return "", fmt.Errorf("the arguments must be a JSON object that fits %s", described.Schema)
		}
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(object); err != nil {
			return "", err
		}
		return run(ctx, workerOf(ctx), line.String())
	}}, kind}
}

func (c *Conversation) ownTools() (tools []tool) {
	for _, reading := range agent.ReadingTools() {
		tools = append(tools, tool{reading, kit.Read})
	}
	for _, writing := range agent.WritingTools() {
		run := writing.Run
		writing.Run = func(ctx context.Context, files *agent.Files, arguments string) (string, error) {
			c.writing.Lock()
			defer c.writing.Unlock()
			return run(ctx, files, arguments)
		}
		tools = append(tools, tool{writing, kit.Write})
	}
	tools = append(tools,
		newTool(kit.Execute, "run", runDescription, (*worker).runLine),
		newTool(kit.Execute, checkName, "Have Forge build, lint and test the project now.", (*worker).checkNow))
	if c.config.WebFetch && c.config.Offline {
		c.noticef("%s is off, since Forge is offline", fetchName)
	} else if c.config.WebFetch {
		tools = append(tools, newTool(kit.Read, fetchName, "Get the text of a public web page.", (*worker).fetch))
	}
	if c.config.MaxDepth > 0 && c.config.MaxChildren > 0 {
		tools = append(tools, c.childTool())
	}
	return tools
}

// bound returns a tool as one worker uses it: in view of the person, and not to change anything while that is barred.
func (w *worker) bound(t tool) agent.Tool {
	bound := t.Tool
	bound.Run = func(ctx context.Context, files *agent.Files, arguments string) (result string, err error) {
		w.tell(Event{Type: Called, Agent: w.name, Tool: t.Name, Arguments: arguments, Text: steps.CallSummary(model.Call{Name: t.Name, Arguments: arguments})})
		if t.kind != kit.Read && w.isPlanning {
			err = errors.New("nothing can be written or run before the person has approved a plan; answer with yours")
		} else {
			result, err = t.Run(context.WithValue(ctx, workerKey{}, w), files, arguments)
		}
		if err != nil && ctx.Err() != nil {
			err = errInterrupted
		}
		event := Event{Type: Returned, Agent: w.name, Tool: t.Name, Text: result, IsError: err != nil}
		if err != nil {
			event.Text = err.Error()
		}
		event.Text = agent.Clip(w.config.Battery.Redactor.String(event.Text), 16_000)
		w.tell(event)
		return result, err
	}
	return bound
}

// fetch asks although it only reads, since an address can carry what the model has read to anyone.
func (w *worker) fetch(ctx context.Context, in struct {
	URL string `json:"url"`
}) (string, error) {
	address := strings.TrimSpace(in.URL)
	if err := w.permit(ctx, Question{Kind: AboutFetch, Tool: fetchName, Text: "Fetch this page?", Detail: address, Always: "every page"}); err != nil {
		return "", err
	}
	return cmp.Or(w.config.fetcher, new(webfetch.System())).Text(ctx, address)
}

func serverTool(offered servers.Tool) tool {
	if offered.IsReadOnly {
		return foreignTool(kit.Read, offered.Tool, func(ctx context.Context, _ *worker, arguments string) (string, error) {
			return offered.Call(ctx, arguments)
		})
	}
	return foreignTool(kit.Execute, offered.Tool, func(ctx context.Context, w *worker, arguments string) (string, error) {
		if err := w.permitCall(ctx, offered.Name, arguments); err != nil {
			return "", err
		}
		// A server is outside the sandbox, and may write the checkout.
		w.writing.Lock()
		defer w.writing.Unlock()
		before := w.treeHash(ctx)
		result, err := offered.Call(ctx, arguments)
		if w.treeHash(context.WithoutCancel(ctx)) != before {
			w.isUnchecked, w.hasStrayChange, w.report = true, true, nil
			w.warn("Files changed while " + offered.Name + " ran. That change is in no diff, and a revert does not undo it.")
		}
		return result, err
	})
}

// treeHash is empty if the files cannot be read.
func (c *Conversation) treeHash(ctx context.Context) (hash string) {
	if tree, err := c.checkout.Tree(ctx); err == nil {
		hash, _ = tree.Hash()
	}
	return hash
}
