// Package baregoal reads a goal whose code a model will write. It does not try to understand the clauses: it cuts them,
// finds those that a template proves and those that no test can, and notes what the goal plainly says of the project.
package baregoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// Unwritten is the reason for a clause that asks for behaviour.
const Unwritten = "no test shows it yet"

// Claims has one for each clause of the goal and for each requirement, unless that asks for nothing. There is at least one.
func Claims(in blueprint.Request) (claims []blueprint.Claim) {
	texts, module := cut(in.Goal), Module(in)
	for _, requirement := range in.Requirements {
		texts = append(texts, tidy(requirement))
	}
	for _, text := range texts {
		if needs, isGeneric := genericNeeds(text, module); !isGeneric {
			claims = append(claims, blueprint.Claim{Text: text, Unmet: Unwritten})
		} else if len(needs) > 0 {
			claims = append(claims, blueprint.Claim{Text: text, Needs: needs})
		}
	}
	if len(claims) == 0 && in.Goal != "" {
		return []blueprint.Claim{{Text: tidy(in.Goal), Unmet: "it does not say what the code must do"}}
	}
	return claims
}

// Refused returns the claims of a request that only a model can build.
func Refused(in blueprint.Request) []blueprint.Claim {
	claims := Claims(in)
	for i, claim := range claims {
		claims[i] = blueprint.Claim{Text: claim.Text, Unmet: "a library, a game or a calculation takes a model"}
	}
	return claims
}

// placeOfError matches a file that is named only to say where a fault is, which the checks find for themselves.
var placeOfError = lazily(`(?i)(\berrors?) in [\w./-]+\.(py|go|[jt]sx?)\b`)

// genericNeeds returns those of a clause, if each of its words is filler or names something that a template can show.
func genericNeeds(text, module string) (needs []blueprint.Need, isGeneric bool) {
	text = placeOfError().ReplaceAllString(text, "$1")
	if at, name := naming(text); name != "" && name == module {
		text = text[:at[0]] + " , " + text[at[1]:]
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedModule, Name: name})
	}
	w := wordsOf(text)
	isAfterTopic := false
	for i := 0; i < len(w); {
		length, value := w.phrase("generic", i)
		if idle, _ := w.phrase("idle", i); length == 0 || idle > length {
			if idle == 0 && !isMark(w[i], ".,;:!()*/-&") {
				return nil, false
			}
			i, isAfterTopic = i+max(idle, 1), false
			continue
		}
		if isAfterTopic && w.sees("project", i) { // "a testing library"
			return nil, false
		}
		for word := range strings.FieldsSeq(value) {
			kind, name, _ := strings.Cut(word, ":")
			if need := (blueprint.Need{Kind: blueprint.NeedKind(kind), Name: name}); !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
		i, isAfterTopic = i+length, !w.sees("describes project", i)
	}
	return needs, true
}

// IsRule reports whether a clause says how records must behave, and not only what they hold.
func IsRule(text string) bool { return spoken(text).holds("rule") }

// Words returns those of a clause, without the ones about logging in if that is built.
func Words(text string, hasLogin bool) (kept []string) {
	w := spoken(text)
	for i := 0; i < len(w); i++ {
		if length, _ := w.phrase("login", i); length > 0 && hasLogin {
			i += length - 1
		} else {
			kept = append(kept, w[i])
		}
	}
	return kept
}

func whole(in blueprint.Request) string {
	return strings.Join(append([]string{tidy(in.Goal)}, in.Requirements...), " .\n")
}
