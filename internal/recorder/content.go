package recorder

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/model"
)

// textOf reads content that is a string, a part or a list of parts.
func textOf(role model.Role, content gjson.Result) string {
	var parts []string
	for _, part := range content.Array() {
		parts = append(parts, partText(part))
	}
	return joinParts(role, parts)
}

// joinParts runs an assistant's parts together, as citations cut its sentences, and makes paragraphs of anyone else's.
func joinParts(role model.Role, parts []string) string {
	if role != model.Assistant {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	}
	if text := strings.Join(parts, ""); strings.TrimSpace(text) != "" {
		return text
	}
	return "" // clients drop a blank text from their echo
}

func partText(part gjson.Result) string {
	if !part.IsObject() {
		return part.String()
	}
	switch part.Get("type").Str {
	case "text", "input_text", "output_text":
		return part.Get("text").Str
	case "refusal":
		return part.Get("refusal").Str
	case "thinking", "redacted_thinking", "reasoning":
		return ""
	case "": // what a shell printed, for one
		return canonical(part.Raw)
	}
	return placeholder(part)
}

// placeholder stands for a part that is not text. Its digest leaves out what clients add to a part, or drop, in an echo.
func placeholder(part gjson.Result) string {
	digest := sha256.Sum256([]byte(marshal(essence(part.Value()))))
	return fmt.Sprintf("[%s %x]", part.Get("type").Str, digest[:6])
}

func essence(value any) any {
	switch value := value.(type) {
	case object:
		for key, field := range value {
			if field == nil || slices.Contains([]string{"cache_control", "prompt_cache_breakpoint", "id", "status"}, key) {
				delete(value, key)
			} else {
				essence(field)
			}
		}
	case []any:
		for _, element := range value {
			essence(element)
		}
	}
	return value
}

// argumentsOf reads a call's arguments, which are an object or a string that should hold one.
func argumentsOf(arguments gjson.Result) string {
	if text := arguments.String(); strings.TrimSpace(text) != "" {
		return canonical(text)
	}
	return "{}"
}

// canonical gives JSON one spelling, since clients parse arguments and write them anew. Other text stays as it is.
func canonical(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return text
	}
	return cmp.Or(marshal(plainNumbers(value)), text)
}

// plainNumbers makes 1.0 and 1e0 into 1, and keeps every digit of an integer.
func plainNumbers(value any) any {
	switch value := value.(type) {
	case object:
		for key, field := range value {
			value[key] = plainNumbers(field)
		}
	case []any:
		for i, element := range value {
			value[i] = plainNumbers(element)
		}
	case json.Number:
		if number, err := value.Float64(); err == nil && strings.ContainsAny(string(value), ".eE") {
			return number
		}
	}
	return value
}

// marshal sorts keys, and leaves <, > and & readable. It returns nothing for a number too large for JSON.
func marshal(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return ""
	}
	return strings.TrimSuffix(text.String(), "\n")
}
