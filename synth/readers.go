package synth

import (
	"sync"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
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

// bestReading prefers one that builds something, then the one that leaves the fewest letters unmet, then the later.
// A tool that keeps records gives way only to a reading with nothing unmet, as its words are often a script's too.
func bestReading(request blueprint.Request) blueprint.Reading {
	var others []func() blueprint.Reading
	for _, read := range readers[1:] {
		other := sync.OnceValue(func() blueprint.Reading { return read(request) })
		others = append(others, other)
		go func() {
			defer func() { _ = recover() }() // the call below panics again, where the engine can catch it
			other()
		}()
	}
	best := readers[0](request)
	for _, other := range others {
		switch next := other(); {
		case len(next.Claims) == 0:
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
