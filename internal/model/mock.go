package model

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"forge/internal/text"
)

// mock answers from a script. It keeps no state, so tasks that run at once or resume get the right replies.
type mock struct{ replies []scripted }

func mockLacks(c Config) string {
	switch {
	case c.Production:
		return "is refused in production"
	case c.MockReplies == "":
		return "needs FORGE_MOCK_REPLIES"
	}
	return ""
}

func openMock(c Config, _ *wire) (provider, error) {
	replies, err := readScript(c.MockReplies)
	if err != nil {
		return nil, badSetting("FORGE_MOCK_REPLIES", "%v", err)
	}
	return mock{replies}, nil
}

func (mock) defaultModel() string { return "scripted" }

func (mock) describe(_ context.Context, model string) (description, error) {
	return describeListed(model, Traits{Window: 128_000, MaxOutput: 16_384, HasTools: true}), nil
}

func (m mock) send(ctx context.Context, a attempt, d *draft) error {
	reply, err := m.choose(a)
	if err != nil {
		return err
	}
	if err := sleep(ctx, time.Duration(reply.DelayMS)*time.Millisecond); err != nil {
		return err
	}
	d.tokens = tokens{input: reply.Usage.Input, cached: reply.Usage.Cached, output: reply.Usage.Output}
	if reply.Error != "" {
		return fatalf("%s", reply.Error)
	}
	d.write(reply.Text)
	for _, c := range reply.Calls {
		d.argue(d.call("", c.Name), gjson.ParseBytes(c.Arguments).String()) // a string stands for its text, which may be broken JSON
	}
	d.stop = cmp.Or(reply.Stop, Finished)
	return nil
}

// choose takes, of the replies for this conversation, the one after those that it has had.
func (m mock) choose(a attempt) (scripted, error) {
	var opening string
	if i := slices.IndexFunc(a.Messages, func(m Message) bool { return m.Role == User }); i >= 0 {
		opening = strings.ToLower(a.Messages[i].Text)
	}
	had := 0
	for _, message := range a.Messages {
		if message.Role == Assistant {
			had++
		}
	}
	isForOther := func(r scripted) bool { return r.Model != "" && r.Model != a.model && r.Model != "mock/"+a.model }
	// One model's error adds no message, so it takes no turn from the model that is asked next.
	replies := slices.DeleteFunc(slices.Clone(m.replies), func(r scripted) bool {
		return !strings.Contains(opening, strings.ToLower(r.When)) || r.Error != "" && isForOther(r)
	})
	if had >= len(replies) {
		start, _, _ := strings.Cut(strings.TrimSpace(opening), "\n")
		return scripted{}, fatalf("FORGE_MOCK_REPLIES has run out: it scripts %s for the conversation that starts %.80q, and this is turn %d",
			text.Count(len(replies), "turn"), start, had+1)
	}
	if isForOther(replies[had]) {
		return scripted{}, fatalf("FORGE_MOCK_REPLIES scripts turn %d for the model %s", had+1, replies[had].Model)
	}
	return replies[had], nil
}
