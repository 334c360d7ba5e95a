package model

import (
	"context"
	"regexp"
	"strings"
)

// kinds are the providers.
var kinds = []kind{
	{"openai", openAILacks, openOpenAI},
	{"anthropic", anthropicLacks, openAnthropic},
	{"gemini", geminiLacks, openGemini},
	{"inference", inferenceLacks, openInference},
	{"mock", mockLacks, openMock},
}

type kind struct {
	name string
	// lacks says why the provider cannot be used, if it cannot: "needs ANTHROPIC_API_KEY".
	lacks func(Config) string
	open  func(Config, *wire) (provider, error)
}

// provider speaks one API. The budget, the window and retries are the Set's.
type provider interface {
	defaultModel() string
	// describe tells what is known of a model, asking its server if need be. With an error it gives its best guess.
	describe(ctx context.Context, model string) (description, error)
	// send makes one attempt. It fills the draft as far as it gets, so that a broken reply is paid for too.
	send(ctx context.Context, a attempt, d *draft) error
}

type description struct {
	Traits
	// name is the one that the server knows. It is empty if the server had to be asked, and did not say.
	name string
}

// attempt is a Request whose MaxTokens fits the window and the budget.
type attempt struct {
	Request
	model  string
	quirks quirk
}

// quirk is a set of changes to the usual form of a request, each made because a server refused that form.
type quirk uint

const (
	otherLimitName quirk = 1 << iota
	noTemperature
	noStreamUsage
	noReasoning
	noSchema
	noSignatures

	// ofRequest are those that say nothing of the model's next request.
	ofRequest = noSchema | noSignatures
)

// remedy is the quirk that answers a refusal with any of these words, which are in lower case.
type remedy struct {
	quirk quirk
	// applies is whether the request had the part that the quirk changes.
	applies bool
	words   []string
}

// Limits of one reply, whatever a server makes of MaxTokens.
const (
	mostReplyBytes = 4 << 20
	mostCalls      = 256
)

// draft is a reply as it arrives.
type draft struct {
	onText func(string)
	text   strings.Builder
	calls  []*draftCall
	// stop stays empty until the server says that the reply is whole.
	stop Stop
	// tokens are as the server counted them, or zero.
	tokens tokens
	// written counts the bytes of all output, and thought estimates the tokens of the reasoning in it.
	written, thought int
	// checked is how long the text was when it was last looked at for a loop.
	checked   int
	isLooping bool
}

type draftCall struct {
	id, name, signature, thinking string
	arguments                     strings.Builder
}

// tokens are those of one attempt. input counts the cached and the newly cached too.
type tokens struct{ input, cached, cacheWrite, output int }

func (d *draft) write(text string) {
	d.written += len(text)
	d.text.WriteString(text)
	if text != "" && d.onText != nil {
		d.onText(text)
	}
}

// think drops reasoning, which is paid for all the same.
func (d *draft) think(text string) {
	d.written += len(text)
	d.thought += estimateText(text)
}

func (d *draft) call(id, name string) *draftCall {
	d.written += len(id) + len(name)
	d.calls = append(d.calls, &draftCall{id: id, name: name})
	return d.calls[len(d.calls)-1]
}

func (d *draft) argue(c *draftCall, arguments string) {
	d.written += len(arguments)
	c.arguments.WriteString(arguments)
}

func (d *draft) checkSize() error {
	if d.written > mostReplyBytes || len(d.calls) > mostCalls {
		return fatalf("its reply is over the limit of %d MiB or %d calls", mostReplyBytes>>20, mostCalls)
	}
	return nil
}

// reply returns the message that follows history.
func (d *draft) reply(history []Message) Reply {
	reply := Reply{Message: Message{Role: Assistant, Text: storable(d.text.String())}, Stop: d.stop}
	ids := callIDs{}
	for _, m := range history {
		for _, c := range m.Calls {
			ids[c.ID] = true
		}
	}
	for _, c := range d.calls {
		arguments := storable(c.arguments.String())
		if strings.TrimSpace(arguments) == "" && d.stop == Finished {
			arguments = "{}"
		}
		reply.Calls = append(reply.Calls, Call{
			ID: ids.claim(c.id, history), Name: storable(c.name), Arguments: arguments, Signature: storable(c.signature), Thinking: c.thinking,
		})
	}
	return reply
}

// storable returns a text that JSON keeps as it is, so that a replay gets the same.
func storable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// used returns the server's counts, with estimates for what it left out. An attempt with no output cost nothing.
func (d *draft) used(prompt int) tokens {
	t := d.tokens
	t.cached = max(0, min(t.cached, t.input))
	t.cacheWrite = max(0, min(t.cacheWrite, t.input-t.cached))
	if t.input <= 0 {
		t.input = 0
		if d.written > 0 || d.stop != "" {
			t.input = prompt
		}
	}
	if t.output <= 0 || d.stop == "" {
		seen := d.thought + estimateText(d.text.String())
		for _, c := range d.calls {
			seen += estimateText(c.name) + estimateText(c.arguments.String())
		}
		t.output = max(t.output, seen)
	}
	return t
}

// matches compiles its pattern when it is needed, which is seldom, so that no start of Forge pays for it.
func matches(pattern, text string) []string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)
}
