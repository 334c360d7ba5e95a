package reply

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const callTag = "<tool_call>"

// prose reads the calls that stand outside fences.
func (r *reader) prose(lines []string) {
	text, from := strings.Join(lines, "\n"), 0
	for _, found := range objectsIn(text) {
		tagged := strings.HasSuffix(strings.TrimSpace(text[from:found.start]), callTag)
		from = found.end
		call, err := callOf(found)
		switch known := slices.Contains(r.tools, call.Tool); {
		case !tagged && !known:
		case errors.Is(err, errUnfinished):
			r.Unclosed = cmp.Or(r.Unclosed, someBlock)
		case tagged || err != nil || takesArguments(found):
			r.call(call, err)
		}
	}
}

// toolBlock reads a block that can only be meant as calls. Whether its tools exist is for the caller to say.
func (r *reader) toolBlock(content string) {
	objects := objectsIn(content)
	if len(objects) == 0 {
		r.call(Action{}, errors.New("it holds no JSON object"))
	}
	for _, found := range objects {
		r.call(callOf(found))
	}
}

// callsOnly reads a block as calls if it is JSON that names nothing but tools, and reports whether it was.
func (r *reader) callsOnly(content string) bool {
	start := strings.TrimLeft(content, " \t\n[")
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, callTag) {
		return false
	}
	objects := objectsIn(content)
	for _, found := range objects {
		if call, err := callOf(found); !slices.Contains(r.tools, call.Tool) || err == nil && !takesArguments(found) {
			return false
		}
	}
	for _, found := range objects {
		r.call(callOf(found))
	}
	return len(objects) > 0
}

func (r *reader) call(call Action, err error) {
	if err != nil {
		r.Problems = append(r.Problems, "A tool call was not made: "+err.Error()+`. Write it as {"name": "...", "arguments": {...}}.`)
		return
	}
	r.Actions = append(r.Actions, call)
}

// callOf reads an object as a call. The tool's name comes with an error too, if it can be made out.
func callOf(found object) (Action, error) {
	call := unwrapped(found)
	action := Action{Tool: cmp.Or(call.Get("name").Str, call.Get("tool").Str), Arguments: "{}"}
	if found.err != nil {
		return action, found.err
	}
	if action.Tool == "" {
		return action, errors.New("it names no tool")
	}
	switch arguments := argumentsOf(call); {
	case arguments.IsObject():
		action.Arguments = arguments.Raw
	case arguments.String() != "":
		inner := objectsIn(arguments.Str)
		if len(inner) != 1 || inner[0].err != nil {
			return action, errors.New("its arguments are not a JSON object")
		}
		action.Arguments = inner[0].json
	}
	return action, nil
}

// unwrapped takes off the wrapping that OpenAI's API has around a call.
func unwrapped(found object) gjson.Result {
	call := gjson.Parse(found.json)
	if function := call.Get("function"); function.IsObject() {
		return function
	}
	return call
}

func argumentsOf(call gjson.Result) gjson.Result {
	for _, key := range []string{"arguments", "parameters", "args", "input"} {
		if value := call.Get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// takesArguments tells a call from data that has a tool's name, such as a package.json or the tool's own description.
func takesArguments(found object) bool {
	call := unwrapped(found)
	arguments := argumentsOf(call)
	return len(call.Map()) == 1 || arguments.Exists() && !arguments.Get("properties").IsObject()
}
