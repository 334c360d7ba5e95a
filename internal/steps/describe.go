package steps

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
)

// Summary returns a step's gist, whose first line will do for a list. It picks from the commonest kinds without decoding
// them whole, since it is called for every step of a run.
func Summary(step store.Step) string {
	switch step.Kind {
	case rungraph.Turn:
		return Read[Turn](step).Prompt
	case rungraph.Goal:
		return Read[Goal](step).Goal
	case rungraph.Work:
		return gjson.Get(step.Content, "work").Str + " " + gjson.Get(step.Content, "refactoring.goal").Str
	case rungraph.Prompt:
		prompt := Read[struct{ Name, Text string }](step)
		return strings.TrimPrefix(prompt.Name+": "+prompt.Text, ": ")
	case rungraph.Reply:
		var said []string
		for _, call := range gjson.Get(step.Content, "calls").Array() {
			said = append(said, callGist(call))
		}
		return cmp.Or(strings.Join(said, "; "), gjson.Get(step.Content, "text").Str, "(nothing)")
	case rungraph.Call:
		return callGist(gjson.Parse(step.Content))
	case rungraph.Result:
		return map[bool]string{true: "error: "}[gjson.Get(step.Content, "is_error").Bool()] + gjson.Get(step.Content, "text").Str
	case rungraph.Snapshot:
		changed := Read[rungraph.Change](step)
		written := slices.Sorted(maps.Keys(changed.Written))
		return strings.Join(slices.Concat(labelled("wrote ", written), labelled("removed ", changed.Removed)), "; ")
	case rungraph.Verdict:
		verdict := Read[Verdict](step)
		return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", verdict.State, verdict.Error, verdict.Message), " : ")
	}
	if attempt, isOne := AttemptOf(step); isOne {
		return fmt.Sprintf("%s by %s: %s", attempt.Outcome, attempt.Fixer, attempt.Reason)
	} else if remains := gjson.Get(step.Content, "remains"); remains.Exists() {
		return cmp.Or(remains.Str, "nothing to fix")
	} else if dropped := gjson.Get(step.Content, "dropped"); dropped.Exists() {
		return cmp.Or(strings.Join(labelled("dropped the unused tests in ", Read[struct{ Dropped []string }](step).Dropped), ""), "no test to drop")
	}
	return cmp.Or(laidOut(step.Content), "nothing to report")
}

func labelled(label string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{label + text.Some(names)}
}

// CallSummary gives a call in a few words.
func CallSummary(call model.Call) string {
	var arguments struct{ Path, Command, Pattern, Name, URL string }
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // the name alone will do
	subject := cmp.Or(arguments.Command, arguments.Pattern, arguments.Path, arguments.Name, arguments.URL)
	return strings.Join(strings.Fields(fmt.Sprintf("%.40s %.100s", call.Name, subject)), " ")
}

// callGist is not cut short, which could leave part of a secret unmasked. Of a tool that Forge does not know, it has all arguments.
func callGist(call gjson.Result) string {
	words, arguments := []string{call.Get("name").Str}, gjson.Parse(call.Get("arguments").Str)
	for _, name := range []string{"command", "pattern", "path"} {
		if subject := arguments.Get(name).Str; subject != "" {
			return words[0] + " " + subject
		}
	}
	arguments.ForEach(func(name, value gjson.Result) bool {
		words = append(words, name.Str+": "+value.String())
		return true
	})
	return strings.Join(words, " ")
}

// AttemptOf returns the attempt at a repair that a step tells of, if it does.
func AttemptOf(step store.Step) (attempt task.Repair, isOne bool) {
	switch step.Kind {
	case rungraph.Repair:
		attempt = Read[task.Repair](step)
	case rungraph.Check:
		attempt = Read[struct{ Attempt task.Repair }](step).Attempt
	}
	return attempt, attempt.Outcome != ""
}

// Text returns all that a step holds, for people.
func Text(step store.Step) string {
	var parts []string
	switch attempt, isAttempt := AttemptOf(step); {
	case step.Kind == rungraph.Prompt:
		parts = promptParts(Read[Prompt](step))
	case step.Kind == rungraph.Reply:
		reply := Read[Reply](step)
		parts = []string{reply.Text}
		for _, call := range reply.Calls {
			parts = append(parts, "[call] "+callText(call))
		}
		if reply.Stop == model.Length || reply.Stop == model.Refused {
			parts = append(parts, "[stopped] "+string(reply.Stop))
		}
	case step.Kind == rungraph.Call:
		parts = []string{callText(Read[model.Call](step))}
	case step.Kind == rungraph.Snapshot:
		changed := Read[rungraph.Change](step)
		for _, name := range slices.Sorted(maps.Keys(changed.Written)) {
			parts = append(parts, "wrote "+name)
		}
		for _, name := range changed.Removed {
			parts = append(parts, "removed "+name)
		}
		return strings.Join(parts, "\n")
	case isAttempt, step.Kind == rungraph.Result:
		parts = []string{Summary(step), strings.Join(attempt.Files, "\n")}
	default:
		parts = []string{cmp.Or(laidOut(step.Content), Summary(step))}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func promptParts(prompt Prompt) []string {
	parts := []string{prompt.Text}
	if prompt.System != "" {
		parts = append(parts, "[system]\n"+prompt.System)
	}
	var tools []string
	for _, tool := range prompt.Tools {
		tools = append(tools, tool.Name)
	}
	if tools != nil {
		parts = append(parts, "[tools] "+strings.Join(tools, ", "))
	}
	for _, file := range prompt.Files {
		parts = append(parts, "[file] "+file.Path+"\n"+file.Content)
	}
	return parts
}

func callText(call model.Call) string {
	return strings.TrimSpace(call.Name + "\n" + laidOut(call.Arguments))
}

// laidOut shows JSON as YAML, in which text keeps its lines. What is not JSON stays as it is.
func laidOut(document string) string {
	var value any
	if json.Unmarshal([]byte(document), &value) != nil {
		return document
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if encoder.Encode(value) != nil {
		return document
	} else if laid := strings.TrimSpace(out.String()); !slices.Contains([]string{"null", "{}", "[]"}, laid) {
		return laid
	}
	return ""
}
