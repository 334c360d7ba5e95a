package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"forge/internal/agent/internal/reply"
	"forge/internal/model"
	"forge/internal/steps"
)

// A model with no tool calling writes whole files, and calls the other tools in fenced blocks.

func textProtocol(tools []model.Tool) string {
	var others []string
	writing := ""
	for _, tool := range tools {
		var schema struct{ Properties map[string]any }
		if tool.Name == writeTool.Name {
			writing = "\nTo write a file, give its path on a line of its own, and then the whole file in a fenced code block. Leave out nothing, and explain nothing."
		} else if json.Unmarshal(tool.Schema, &schema) == nil {
			others = append(others, tool.Name+"("+strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")+")")
		}
	}
	return "Only if you need one, call a tool with a block fenced as `tool` that holds " + `{"name": ..., "arguments": {...}}: ` +
		strings.Join(others, ", ") + "." + writing
}

var languages = map[string]string{".py": "python", ".ts": "typescript", ".js": "javascript", ".md": "markdown"}

// Fenced shows a file in the form in which a model is to write one.
func Fenced(name, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	language := cmp.Or(languages[path.Ext(name)], strings.TrimPrefix(path.Ext(name), "."))
	return name + "\n" + fence + language + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence + "\n"
}

// asText rewrites the calls that another model made, and their results.
func asText(messages []model.Message) []model.Message {
	for i, message := range messages {
		if message.Role == model.Result {
			messages[i] = model.Message{Role: model.User, Text: message.Tool + ": " + message.Text}
			continue
		}
		for _, call := range message.Calls {
			var file writeArguments
			if call.Name == writeTool.Name && json.Unmarshal([]byte(call.Arguments), &file) == nil && file.Content != nil {
				message.Text += "\n" + Fenced(file.Path, *file.Content)
			} else {
				message.Text += fmt.Sprintf("\n```tool\n{\"name\": %q, \"arguments\": %s}\n```\n", call.Name, call.Arguments)
			}
		}
		messages[i] = model.Message{Role: message.Role, Text: message.Text}
	}
	return messages
}

const unnamedCode = "Your code was not written: put the file's path on the line above its block."

// written returns the calls in the text of a reply, and what the model must be told of those that were not taken.
func (j *Job) written(answer model.Reply) (calls []model.Call, remarks []string) {
	var names []string
	for _, tool := range j.Tools {
		names = append(names, tool.Name)
	}
	reading := reply.Read(answer.Text, names)
	for _, action := range reading.Actions {
		calls = append(calls, model.Call{Name: action.Tool, Arguments: action.Arguments})
	}
	remarks = reading.Problems
	if answer.Stop == model.Length {
		// A file with fences of its own can look whole when it is not.
		if last := len(calls) - 1; last >= 0 && (reading.Unclosed == "" || strings.HasSuffix(steps.CallSummary(calls[last]), ".md")) {
			calls = calls[:last]
		}
	} else if reading.Unclosed != "" {
		remarks = append(remarks, "The fence of "+reading.Unclosed+" was not closed, so it was not written.")
	}
	for _, block := range reading.Unnamed {
		name := ""
		if j.Place != nil {
			name = j.Place(block.Content)
		}
		if name == "" || slices.ContainsFunc(calls, func(c model.Call) bool { return steps.CallSummary(c) == writeTool.Name+" "+name }) {
			continue
		}
		arguments, _ := json.Marshal(writeArguments{Path: name, Content: &block.Content}) // strings always marshal
		calls = append(calls, model.Call{Name: writeTool.Name, Arguments: string(arguments)})
	}
	if len(calls) == 0 && len(reading.Unnamed) > 0 {
		remarks = append(remarks, unnamedCode)
	}
	return calls, remarks
}
