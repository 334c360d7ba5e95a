package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"forge/internal/text"
)

// scripted is one reply of the mock. docs/providers.md describes its fields.
type scripted struct {
	When  string `json:"when"`
	Model string `json:"model"`
	Text  string `json:"text"`
	Calls []struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"calls"`
	Stop  Stop `json:"stop"`
	Usage struct {
		Input  int `json:"input_tokens"`
		Cached int `json:"cached_input_tokens"`
		Output int `json:"output_tokens"`
	} `json:"usage"`
	Error   string `json:"error"`
	DelayMS int    `json:"delay_ms"`
}

func readScript(path string) ([]scripted, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var replies []scripted
	if data = text.Decode(data); strings.EqualFold(filepath.Ext(path), ".txtar") {
		for _, section := range txtar.Parse(data).Files {
			if section.Name == "*" { // a section must have a name
				section.Name = ""
			}
			replies = append(replies, scripted{When: section.Name, Text: string(section.Data)})
		}
	} else if replies, err = parseReplies(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(replies) == 0 {
		return nil, fmt.Errorf("%s holds no reply", path)
	}
	return replies, nil
}

// parseReplies reads replies, or arrays of them, one after another.
func parseReplies(data []byte) ([]scripted, error) {
	var replies []scripted
	for decoder := json.NewDecoder(bytes.NewReader(data)); len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0; {
		var value json.RawMessage
		start := int(decoder.InputOffset())
		if err := decoder.Decode(&value); err != nil {
			// The decoder's own offsets leave out the space between values.
			offset := len(data)
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data[start:], &value)); ok {
				offset = start + int(syntax.Offset)
			}
			return nil, fmt.Errorf("line %d: %w", text.LineAt(string(data), offset-1), err)
		}
		values := []json.RawMessage{value}
		if value[0] == '[' {
			values = nil
			_ = json.Unmarshal(value, &values) // it is a valid array
		}
		for _, value := range values {
			reply, err := parseReply(value)
			if err != nil {
				return nil, fmt.Errorf("reply %d: %w", len(replies)+1, err)
			}
			replies = append(replies, reply)
		}
	}
	return replies, nil
}

func parseReply(value json.RawMessage) (scripted, error) {
	var reply scripted
	if value[0] == '"' {
		err := json.Unmarshal(value, &reply.Text)
		return reply, err
	}
	if value[0] != '{' {
		return reply, errors.New("it is neither a string nor an object")
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&reply); err != nil {
		return reply, err
	}
	if reply.Stop = Stop(strings.ToLower(string(reply.Stop))); !slices.Contains([]Stop{"", Finished, Length, Refused}, reply.Stop) {
		return reply, fmt.Errorf("its stop, %q, is not finished, length or refused", reply.Stop)
	}
	if min(reply.Usage.Input, reply.Usage.Cached, reply.Usage.Output, reply.DelayMS) < 0 {
		return reply, errors.New("its usage or its delay is negative")
	}
	return reply, nil
}
