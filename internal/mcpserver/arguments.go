package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"forge/internal/task"
	"forge/internal/text"
)

// arguments are those that a tool takes from one kind of client. Only their names and types are checked here: their
// values are the engine's to judge.
type arguments struct {
	schema *huma.Schema
	local  []string
	// hasTarget is true of a tool that works on either a task or a folder.
	hasTarget bool
}

func newArguments(t reflect.Type, local, withheld []string, isLocal bool) arguments {
	a := arguments{schema: schemaOf(t), local: local}
	maps.DeleteFunc(a.schema.Properties, func(name string, _ *huma.Schema) bool {
		return slices.Contains(withheld, name) || !isLocal && slices.Contains(local, name)
	})
	if id := a.schema.Properties["task_id"]; id != nil {
		id.Description = "As generate or list_tasks gave it"
		if a.hasTarget = a.schema.Properties["dir"] != nil; a.hasTarget {
			id.Description += "; give either this or dir"
			a.schema.Required = slices.DeleteFunc(a.schema.Required, func(name string) bool { return name == "task_id" })
		}
	}
	a.schema.AdditionalProperties = false
	a.schema.PrecomputeMessages()
	return a
}

// read checks what a client sent, and decodes it. A null is taken as left out.
func (a arguments) read(sent json.RawMessage, into any) error {
	given := map[string]any{}
	if len(sent) > 0 && json.Unmarshal(sent, &given) != nil {
		return task.Invalidf("the arguments must be a JSON object")
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for _, check := range []func(map[string]any) error{a.checkNames, a.checkTypes, a.checkTarget} {
		if err := check(given); err != nil {
			return err
		}
	}
	checked, _ := json.Marshal(given) // it has just been decoded
	err := json.Unmarshal(checked, into)
	if unfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return task.Invalidf("%s is out of range", unfit.Field)
	}
	return err
}

// checkNames refuses an unknown argument, where a route would ignore it: a misspelt dry_run must not write.
func (a arguments) checkNames(given map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch {
		case a.schema.Properties[name] != nil:
		case slices.Contains(a.local, name):
			return task.Invalidf("%s is for a folder on the caller's machine, which only `forge mcp` can reach; over HTTP, give generate the code as files", name)
		default:
			return task.Invalidf("there is no argument %.40q; this tool takes %s", name, strings.Join(slices.Sorted(maps.Keys(a.schema.Properties)), ", "))
		}
	}
	return nil
}

// checkTypes quotes no value, since one may be huge or secret.
func (a arguments) checkTypes(given map[string]any) error {
	var result huma.ValidateResult
	huma.Validate(inline{}, a.schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, given, &result)
	var faults []string
	for _, err := range result.Errors {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			faults = append(faults, strings.TrimPrefix(fmt.Sprintf("%.100s: %s", detail.Location, detail.Message), ": "))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return task.Invalidf("%s", text.Some(faults))
}

func (a arguments) checkTarget(given map[string]any) error {
	isSet := func(name string) bool { // some models fill in every argument, with its zero
		value := reflect.ValueOf(given[name])
		return value.IsValid() && !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0)
	}
	switch {
	case a.schema.Properties["task_id"] == nil:
	case !a.hasTarget && !isSet("task_id"):
		return task.Invalidf("task_id is empty")
	case a.hasTarget && isSet("task_id") == isSet("dir"):
		return task.Invalidf("give either task_id or dir")
	case a.hasTarget && isSet("task_id"):
		if i := slices.IndexFunc(a.local, isSet); i >= 0 {
			return task.Invalidf("%s goes with dir, and not with task_id", a.local[i])
		}
	}
	return nil
}
