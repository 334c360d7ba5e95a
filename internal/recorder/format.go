package recorder

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/model"
)

const messagesRoute = "/messages"

// newFormats returns those of the recorded routes.
func newFormats() map[string]format {
	return map[string]format{
		"/chat/completions": chat{},
		"/responses":        responses{newMemory(mostRememberedBytes)},
		messagesRoute:       messages{},
	}
}

// format is one API's. A stream is first put together as the document that the call would have had without one, and
// that is read by the code that reads a request's history. So a reply and its echo cannot come out differently.
type format interface {
	newAssembler() assembler
	// read gives all of the Exchange but its Model and Secrets.
	read(request, reply gjson.Result) (Exchange, error)
}

// assembler puts the events of a stream together.
type assembler interface {
	// take tells whether the event is the last.
	take(event gjson.Result) (isEnd bool)
	// whole returns errUnfinished until the upstream has said that the reply is complete.
	whole() (gjson.Result, error)
}

// system is the role of instructions until newExchange has placed them.
const system model.Role = "system"

func roleOf(message gjson.Result) model.Role {
	switch message.Get("role").Str {
	case "assistant":
		return model.Assistant
	case "system", "developer":
		return system
	case "tool", "function":
		return model.Result
	}
	return model.User
}

// newExchange sets the leading instructions apart, marks later ones as such, and names each result's tool.
func newExchange(history []model.Message, reply model.Message, stop model.Stop) Exchange {
	exchange := Exchange{Reply: model.Reply{Message: reply, Stop: cmp.Or(stop, model.Finished)}}
	exchange.Reply.Role = model.Assistant
	var leading []string
	tools := map[string]string{}
	for _, m := range history {
		for _, c := range m.Calls {
			tools[c.ID] = c.Name
		}
		switch {
		case m.Role == system && len(exchange.Messages) == 0:
			leading = append(leading, m.Text)
			continue
		case m.Role == system:
			m.Role, m.Text = model.User, "[system] "+m.Text
		case m.Role == model.Result:
			m.Tool = cmp.Or(tools[m.CallID], m.Tool)
		}
		exchange.Messages = append(exchange.Messages, m)
	}
	exchange.System = joinParts(system, leading)
	return exchange
}

// toolsOf reads the tools of any of the APIs. It takes three fields only, since that of an MCP server holds credentials.
func toolsOf(list gjson.Result) []model.Tool {
	var tools []model.Tool
	for _, t := range list.Array() {
		kind := t.Get("type").Str
		if kind == "namespace" {
			tools = append(tools, toolsOf(t.Get("tools"))...)
			continue
		}
		t = first(t.Get("function"), t.Get("custom"), t)
		schema := cmp.Or(first(t.Get("parameters"), t.Get("input_schema")).Raw, `{"type":"object"}`)
		tools = append(tools, model.Tool{Name: cmp.Or(t.Get("name").Str, kind), Description: t.Get("description").Str, Schema: json.RawMessage(schema)})
	}
	return tools
}

// first returns the first value that is there and is not null.
func first(values ...gjson.Result) gjson.Result {
	if i := slices.IndexFunc(values, func(v gjson.Result) bool { return v.Type != gjson.Null }); i >= 0 {
		return values[i]
	}
	return gjson.Result{}
}

// count reads a number of tokens, within bounds that keep sums and prices sane.
func count(from gjson.Result, path string) int { return int(max(0, min(from.Get(path).Int(), 1<<28))) }

// parse returns nothing for what is not JSON. The standard library judges that, as it bounds the depth.
func parse(data []byte) gjson.Result {
	if !json.Valid(data) {
		return gjson.Result{}
	}
	return gjson.Parse(strings.ToValidUTF8(string(data), "\uFFFD"))
}

// encode makes a document of an assembler's values.
func encode(value object) (gjson.Result, error) {
	data, err := json.Marshal(value)
	return gjson.ParseBytes(data), err
}
