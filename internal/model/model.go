// Package model talks to language models. Its types are the same for every provider, so a conversation can move from
// one to another, and their JSON is what the run graph stores.
package model

import "encoding/json"

// Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	// Result answers one Call of the Assistant message before it.
	Result Role = "tool"
)

// Message is one part of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Calls are an Assistant's.
	Calls []Call `json:"calls,omitempty"`
	// CallID, Tool and IsError are a Result's.
	CallID  string `json:"call_id,omitempty"`
	Tool    string `json:"tool,omitempty"`
	IsError bool   `json:"is_error,omitempty"`
}

// Call asks for a tool to be run.
type Call struct {
	// ID is never empty in a Reply, and differs from that of every other call in the conversation.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is what the model wrote, which should be a JSON object and may be anything.
	Arguments string `json:"arguments"`
	// Signature is Gemini's, which wants it back with the call.
	Signature string `json:"signature,omitempty"`
	// Thinking is Anthropic's, which wants back the blocks that came before the call. It is a JSON array.
	Thinking string `json:"thinking,omitempty"`
}

// Tool describes one that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of an object.
	Schema json.RawMessage `json:"schema"`
}

// Request asks for the next message of a conversation.
type Request struct {
	System   string
	Messages []Message
	// Tools must be empty for a model whose Traits say that it has none.
	Tools []Tool
	// Schema, if set, asks for JSON of that schema, where the provider can enforce one. The caller still checks the reply.
	Schema json.RawMessage
	// MaxTokens is the most that the reply may have. It is lowered to what the Allowance can pay for.
	MaxTokens int
	// Allowance is what is left of the budget.
	Allowance Allowance
	// OnText, if set, gets the reply's text as it arrives. A retry starts over, after a line that says so.
	OnText func(string)
}

// Allowance bounds a call, with all its retries: in dollars if the model has a price, else in tokens.
type Allowance struct {
	Dollars float64
	Tokens  int
}

// Stop says why a reply ended.
type Stop string

// The reasons. Finished covers a reply that ends in calls.
const (
	Finished Stop = "finished"
	Length   Stop = "length"
	Refused  Stop = "refused"
)

// Reply is an Assistant's message, whole.
type Reply struct {
	Message
	Stop Stop `json:"stop"`
}

// Usage is what calls consumed. Input counts the cached tokens too.
type Usage struct {
	Input       int     `json:"input_tokens"`
	CachedInput int     `json:"cached_input_tokens"`
	Output      int     `json:"output_tokens"`
	Dollars     float64 `json:"cost"`
	// Unpriced counts the tokens, in and out, of models that have no price.
	Unpriced int `json:"unpriced_tokens"`
}

// Add counts other too.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.CachedInput += other.CachedInput
	u.Output += other.Output
	u.Dollars += other.Dollars
	u.Unpriced += other.Unpriced
}

// Ref names a model. Its text is "provider/model".
type Ref struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

func (r Ref) String() string { return r.Provider + "/" + r.Model }

// Traits are what a caller must know of a model to write a request for it.
type Traits struct {
	// Window holds the request and the reply. It and MaxOutput are in tokens.
	Window, MaxOutput int
	HasTools          bool
}
