package synth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
	"forge/synth/internal/prose"
	"forge/synth/internal/scriptgoal"
	"forge/synth/internal/sitegoal"
)

// readers each know some kinds of project, and account for every word of a request. The first always gives claims;
// another gives none unless the request is for its kind.
var readers = []func(blueprint.Request) blueprint.Reading{
	goal.Read,
	scriptgoal.Read,
	sitegoal.Read,
}

// bestReading reads a request, and if need be once more without its small talk. That counts only if nothing is then unmet.
func bestReading(request blueprint.Request) blueprint.Reading {
	first := bestOfReaders(request)
	var doubted []string
	for _, claim := range first.Claims {
		if claim.Unmet != "" {
			doubted = append(doubted, claim.Text)
		}
	}
	if len(doubted) == 0 {
		return first
	}
	talk := prose.WithoutSmallTalk(request.Goal, doubted, goal.CouldAsk)
	if talk.Text == request.Goal {
		return first
	}
	request.Goal = talk.Text
	second := bestOfReaders(request)
	if second.Blueprint == nil || len(second.Claims) == 0 || unmetLength(second) > 0 || !standsAlone(second, talk) {
		return first
	}
	for _, story := range talk.Stories {
		second.Assumptions = append(second.Assumptions, fmt.Sprintf("%q is taken as background, and asks for nothing.", story))
	}
	return second
}

// bounded runs a reader. If that cannot finish, every clause is unmet.
func bounded(read func(blueprint.Request) blueprint.Reading, request blueprint.Request) (reading blueprint.Reading) {
	if prose.Finishes(func() { reading = read(request) }) {
		return reading
	}
	for _, claim := range baregoal.Claims(request) {
		reading.Claims = append(reading.Claims, blueprint.Claim{Text: claim.Text, Unmet: "the goal can be read in too many ways; write shorter sentences"})
	}
	return reading
}

var (
	pointsBack = regexp.MustCompile(`(?i)\b(them|those|these|such|they|their)\b`)
	saysOfData = regexp.MustCompile(`(?i)s are\b`)
)

// standsAlone reports whether a reading can be trusted without the small talk. A story may have said which files "them"
// are, or what is wrong with some rows. What was praised must be asked for, and records that are named only in praise
// ("fines would be a real help") are more likely a feature.
func standsAlone(reading blueprint.Reading, talk prose.Talk) bool {
	b := reading.Blueprint
	if b.Script != nil && len(talk.Stories) > 0 {
		if acts := b.Script.Sink.Medium.Acts(); acts && pointsBack.MatchString(talk.Text) || !acts && slices.ContainsFunc(talk.Stories, saysOfData.MatchString) {
			return false
		}
	}
	return !slices.ContainsFunc(talk.Praised, func(word string) bool {
		isClaimed := slices.ContainsFunc(reading.Claims, func(c blueprint.Claim) bool { return strings.Contains(strings.ToLower(c.Text), word) })
		word = blueprint.Singular(word)
		isRecords := slices.ContainsFunc(b.Entities, func(e blueprint.Entity) bool { return strings.HasSuffix(e.Name, word) })
		return !isClaimed || isRecords && len(b.Entities) > 1 && strings.Count(strings.ToLower(talk.Text), word) < 2
	})
}

// bestOfReaders prefers one that builds something, then the one that leaves the fewest letters unmet, then the later.
// A tool that keeps records gives way only to a reading with nothing unmet, as its words are often a script's too.
func bestOfReaders(request blueprint.Request) blueprint.Reading {
	var others []func() blueprint.Reading
	for _, read := range readers[1:] {
		other := sync.OnceValue(func() blueprint.Reading { return bounded(read, request) })
		others = append(others, other)
		go func() {
			defer func() { _ = recover() }() // the call below panics again, where the engine can catch it
			other()
		}()
	}
	best := bounded(readers[0], request)
	for _, other := range others {
		switch next := other(); {
		case len(next.Claims) == 0, best.Blueprint == nil && unmetLength(next) > 0 && goal.IsForLibrary(request.Goal):
		case best.Blueprint != nil && best.Blueprint.Kind == blueprint.KindCLI && unmetLength(next) > 0:
		case best.Blueprint == nil, next.Blueprint != nil && unmetLength(next) <= unmetLength(best):
			best = next
		}
	}
	return best
}

func unmetLength(reading blueprint.Reading) (length int) {
	for _, claim := range reading.Claims {
		if claim.Unmet != "" {
			length += len(claim.Text)
		}
	}
	return length
}
