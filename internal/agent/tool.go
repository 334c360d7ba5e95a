package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/workspaces"
)

// maxResultBytes bounds what a tool tells the model.
const maxResultBytes = 40_000

// Tool is something that the model can have done.
type Tool struct {
	model.Tool
	// Run takes the arguments as the model wrote them. Its error is shown to the model.
	Run func(context.Context, *Files, string) (string, error)
	// IsParallel lets Converse make several calls of it at once.
	IsParallel bool
	changes    bool
}

// NewTool makes one whose arguments are the fields of A. Their tags are json, where omitempty makes one optional, and
// doc. An error of run is shown to the model.
func NewTool[A any](name, description string, run func(context.Context, *Files, A) (string, error)) Tool {
	properties, required := map[string]any{}, []string{}
	for field := range reflect.TypeFor[A]().Fields() {
		member, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := map[string]string{"type": cmp.Or(map[reflect.Kind]string{reflect.Int: "integer", reflect.Bool: "boolean"}[field.Type.Kind()], "string")}
		if doc := field.Tag.Get("doc"); doc != "" {
			property["description"] = doc
		}
		if properties[member] = property; options == "" {
			required = append(required, member)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required}) // strings always marshal
	return Tool{Tool: model.Tool{Name: name, Description: description, Schema: schema}, Run: func(ctx context.Context, files *Files, text string) (string, error) {
		var arguments A
		var given map[string]any
		text = cmp.Or(strings.TrimSpace(text), "{}")
		if err := cmp.Or(json.Unmarshal([]byte(text), &given), json.Unmarshal([]byte(text), &arguments)); err != nil {
			return "", fmt.Errorf("the arguments do not fit %s: %w", schema, err)
		}
		for _, member := range required {
			if given[member] == nil {
				return "", fmt.Errorf("%q is missing; the arguments are %s", member, schema)
			}
		}
		return run(ctx, files, arguments)
	}}
}

// Changing marks a tool that may change the folder.
func (t Tool) Changing() Tool {
	t.changes = true
	return t
}

// ReadingTools returns those that read the folder.
func ReadingTools() []Tool { return []Tool{listTool, readTool, searchTool} }

// WritingTools returns those that change its files.
func WritingTools() []Tool { return []Tool{writeTool, editTool, patchTool, deleteTool} }

// FileTools returns both.
func FileTools() []Tool { return append(ReadingTools(), WritingTools()...) }

// checkTool is answered by the job's Judge.
var checkTool = NewTool[struct{}]("check", "Have Forge check your work. The job ends once the check passes.", nil)

// Names returns the tools' names, and that of check.
func Names(tools []Tool) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return append(names, checkTool.Name)
}

func (j *Job) tool(name string) *Tool {
	if i := slices.IndexFunc(j.Tools, func(tool Tool) bool { return tool.Name == name }); i >= 0 {
		return &j.Tools[i]
	}
	return nil
}

type result = steps.Result

func (w *work) call(ctx context.Context, call model.Call) (result, error) {
	call, err := rungraph.Note(ctx, w.Run, rungraph.Call, model.Call{Name: call.Name, Arguments: call.Arguments})
	if err != nil {
		return result{}, err
	}
	w.model = cmp.Or(w.Routes[call.Name], w.model)
	if call.Name == checkTool.Name {
		remains, err := w.judge(ctx)
		if err != nil {
			return result{}, err
		}
		return rungraph.Note(ctx, w.Run, rungraph.Result, result{Text: cmp.Or(remains, "passed")})
	}
	tool, record := w.job.tool(call.Name), rungraph.Once[result]
	if tool != nil && tool.changes {
		record = rungraph.Changing[result]
	}
	return record(ctx, w.Run, rungraph.Result, func() (result, error) {
		got := w.job.use(ctx, w.Folder, call)
		if tool != nil && ctx.Err() == nil {
			w.Progress(steps.CallSummary(call) + map[bool]string{true: ": refused"}[got.IsError])
		}
		return got, context.Cause(ctx)
	})
}

// use runs a tool, and records nothing.
func (j *Job) use(ctx context.Context, folder workspaces.Folder, call model.Call) result {
	tool := j.tool(call.Name)
	if tool == nil {
		names := Names(j.Tools)
		return result{Text: "there is no such tool; there are " + strings.Join(names[:len(names)-1], ", "), IsError: true}
	}
	text, err := tool.Run(ctx, &Files{Folder: folder, guard: j.Guard, checkout: j.Checkout}, call.Arguments)
	if err != nil {
		return result{Text: Clip(err.Error(), maxResultBytes), IsError: true}
	}
	return result{Text: Clip(cmp.Or(text, "(nothing)"), maxResultBytes)}
}
