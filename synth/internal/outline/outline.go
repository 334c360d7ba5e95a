package outline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"forge/synth/internal/render"
)

// Outline is a model's answer.
type Outline struct {
	Kind     string
	Entities []Entity
	Login    bool
	Covers   []int
}

// Entity is a kind of record.
type Entity struct {
	Name   string
	Fields []Field
}

// Field is a value of a record. Min and Max bound a number, or the length of a text.
type Field struct {
	Name, Type       string
	Optional, Unique bool
	Values           []string
	Min, Max         *float64
	References       string
}

// Parse reads an answer. It may hold what the question did not ask for, which counts for nothing. Errors are worded for
// the model.
func (q Question) Parse(answer []byte) (o Outline, _ error) {
	answer = bytes.TrimPrefix(answer, []byte("\ufeff"))
	var object map[string]any
	if err := json.Unmarshal(answer, &object); err != nil {
		return o, fmt.Errorf("the outline must be one JSON object: %w", err)
	}
	if object != nil && object["kind"] == nil && len(q.Kinds) == 1 {
		object["kind"] = q.Kinds[0]
	}
	if kind, _ := object["kind"].(string); !slices.Contains(q.Kinds, kind) {
		return o, fmt.Errorf(`"kind" must be one of %s`, render.JSON(q.Kinds))
	}
	if err := validate(object); err != nil {
		return o, err
	}
	err := json.Unmarshal([]byte(render.JSON(object)), &o)
	o.Login = o.Login && q.AllowsLogin
	return o, err
}

func validate(object map[string]any) error {
	const mostFaults = 3
	var schema huma.Schema
	_, text := Question{Kinds: slices.Sorted(maps.Keys(kinds)), AllowsLogin: true}.Ask()
	if err := json.Unmarshal(text, &schema); err != nil {
		return err
	}
	schema.PrecomputeMessages()
	var result huma.ValidateResult
	huma.Validate(huma.NewMapRegistry("", huma.DefaultSchemaNamer), &schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, object, &result)
	var faults []string
	for _, err := range result.Errors {
		if detail, isDetail := errors.AsType[*huma.ErrorDetail](err); isDetail {
			faults = append(faults, strings.TrimPrefix(fmt.Sprintf("%.80s: %s", detail.Location, detail.Message), ": "))
		}
	}
	if slices.Sort(faults); len(faults) > 0 {
		return errors.New(strings.Join(faults[:min(len(faults), mostFaults)], "; "))
	}
	return nil
}
