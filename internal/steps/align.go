package steps

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
)

// incidental matches what differs each time the same work is done: durations, temp folders, addresses and ports.
var incidental = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`duration_ms\\?"?:? ?[\d.]+|\b\d+\.\d+ ?m?s\b|\b\d+ ?ms\b|forge-[a-z-]*\d{4,}|pytest-\d+|\b0x[0-9a-f]{8,}|(127\.0\.0\.1|localhost):\d{5}`)
})

// Meaning returns what a step says, whoever said it and at whatever cost.
func Meaning(step store.Step) string {
	switch step.Kind {
	case rungraph.Reply:
		reply := Read[Reply](step)
		parts := []string{strings.TrimSpace(reply.Text)}
		for _, call := range reply.Calls {
			parts = append(parts, CallKey(call))
		}
		return strings.Join(parts, "\x00")
	case rungraph.Call:
		return CallKey(Read[model.Call](step))
	case rungraph.Snapshot:
		changes, _, _ := strings.Cut(step.Content, `,"whole":true`)
		return strings.TrimSuffix(changes, "}")
	}
	return step.Content
}

type likeness [sha256.Size]byte

func likenesses(path []store.Step) []likeness {
	all := make([]likeness, len(path))
	for i, step := range path {
		meaning := Meaning(step)
		if !slices.Contains([]string{rungraph.Goal, rungraph.Reply, rungraph.Call, rungraph.Snapshot}, step.Kind) {
			meaning = incidental().ReplaceAllLiteralString(meaning, "")
		}
		all[i] = sha256.Sum256([]byte(step.Kind + "\n" + meaning))
	}
	return all
}

// Pair is a step of each of two paths that stand in the same place. One is nil if the other has no counterpart.
type Pair struct {
	A, B   *store.Step
	IsSame bool
}

// Shared counts the steps that two paths have in common.
func Shared(a, b []store.Step) int {
	return sort.Search(min(len(a), len(b)), func(i int) bool { return a[i].Hash != b[i].Hash })
}

type alignment struct {
	a, b         []store.Step
	likeA, likeB []likeness
	i, j         int
	pairs        []Pair
}

// Align pairs the steps of two paths, in O(n log n): first those that are alike and unique in both, then those between, by kind.
func Align(a, b []store.Step) []Pair {
	l := &alignment{a: a, b: b, likeA: likenesses(a), likeB: likenesses(b), pairs: make([]Pair, 0, max(len(a), len(b)))}
	for _, anchor := range l.anchors() {
		l.fill(anchor[0], anchor[1])
		l.take(true, true)
	}
	l.fill(len(a), len(b))
	return l.pairs
}

// anchors returns the longest series of unique matches that keeps its order in both paths.
func (l *alignment) anchors() (series [][2]int) {
	inA, inB := uniquePlaces(l.likeA), uniquePlaces(l.likeB)
	// ends has, for each length, the place in a of the series' end that is lowest in b. before links each to its predecessor.
	var ends []int
	before := make([]int, len(l.a))
	for i, like := range l.likeA {
		j, exists := inB[like]
		if !exists || j < 0 || inA[like] < 0 {
			continue
		}
		length := sort.Search(len(ends), func(k int) bool { return inB[l.likeA[ends[k]]] > j })
		if before[i] = -1; length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = before[i] {
			series = append(series, [2]int{i, inB[l.likeA[i]]})
		}
	}
	slices.Reverse(series)
	return series
}

// uniquePlaces gives -1 for one that occurs twice.
func uniquePlaces(all []likeness) map[likeness]int {
	places := make(map[likeness]int, len(all))
	for i, like := range all {
		if _, isSeen := places[like]; isSeen {
			i = -1
		}
		places[like] = i
	}
	return places
}

// fill pairs the steps before these places. Where the kinds differ, the path that comes sooner to the other's kind gives way.
func (l *alignment) fill(endA, endB int) {
	const lookAhead = 32
	distance := func(path []store.Step, kind string) int {
		if i := slices.IndexFunc(path[:min(len(path), lookAhead)], func(step store.Step) bool { return step.Kind == kind }); i >= 0 {
			return i
		}
		return lookAhead
	}
	for l.i < endA && l.j < endB {
		toA, toB := distance(l.a[l.i:endA], l.b[l.j].Kind), distance(l.b[l.j:endB], l.a[l.i].Kind)
		l.take(toA <= toB, toA == 0 || toA > toB)
	}
	for l.i < endA || l.j < endB {
		l.take(l.i < endA, l.j < endB)
	}
}

func (l *alignment) take(fromA, fromB bool) {
	pair := Pair{IsSame: fromA && fromB && l.likeA[l.i] == l.likeB[l.j]}
	if fromA {
		pair.A, l.i = &l.a[l.i], l.i+1
	}
	if fromB {
		pair.B, l.j = &l.b[l.j], l.j+1
	}
	l.pairs = append(l.pairs, pair)
}
