// Package wish reads a refactoring's goal. A clause is understood only if every word of it is accounted for, so that no
// part of a goal is dropped in silence.
package wish

import (
	"regexp"
	"slices"
	"strings"

	"forge/repair/internal/rewrite"
)

// Wish is one clause of a goal.
type Wish struct {
	Text string
	// Kind is empty for a clause that was not understood.
	Kind string
	// Do is nil for a clause that only a model can answer.
	Do rewrite.Refactoring
	// Files are those that the clause names, as it spells them.
	Files []string
	// Against are the battery's rules, or checks, whose findings show that the clause does not hold.
	Against []string
	Aim     Aim
}

// Aim tells the wishes apart that their reader must treat in a way of their own.
type Aim int

// The aims.
const (
	Change     Aim = iota
	Rename         // tests may get other names by it
	Remove         // it cannot heed a restriction
	Unbroken       // nothing may break: the battery answers it
	SpareTests     // the tests must stay as they are
	Restrict       // something else must not happen, which Forge did not understand
)

const maxJoined = 8

var (
	sentenceEnd = regexp.MustCompile(`[.!?;]+(\s+|$)|\n\s*(?:[-*•]|\d+[.)])\s+|\n\s*\n`)
	listMarker  = regexp.MustCompile(`^(?:[-*•]|\d+[.)])\s+`)
	joint       = regexp.MustCompile(`(?i)(?:\s*(?:,|\n|\s&\s|\s\+\s|\b(?:and|then|also|plus|as well as|while|but)\s))+\s*|\s+without\s`)
	restriction = regexp.MustCompile(`(?i)\b(not|don'?t|never|except|unless|apart from|other than|without|keep(ing)?|leav(e|ing)|preserv\w+|skip|ignore|but|only)\b`)
)

// Read returns the clauses of a goal and its instructions. Words that ask for nothing make none, but there is at least one.
func Read(texts ...string) (wishes []Wish) {
	clean := strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n", "’", "'", "‘", "'", "“", `"`, "”", `"`, "e.g.", "like", "i.e.", "like")
	for _, text := range texts {
		for _, sentence := range sentenceEnd.Split(clean.Replace(text), -1) {
			wishes = append(wishes, readSentence(listMarker.ReplaceAllString(strings.TrimSpace(sentence), ""))...)
		}
	}
	if !slices.ContainsFunc(wishes, func(w Wish) bool { return w.Aim <= Remove }) {
		goal := strings.TrimSpace(clean.Replace(texts[0]))
		return append([]Wish{{Text: goal}}, slices.DeleteFunc(wishes, func(w Wish) bool { return strings.Contains(goal, w.Text) })...)
	}
	return wishes
}

// piece is a part of a sentence between joints. Lead is where the joint before it starts.
type piece struct{ lead, start, end int }

func cut(sentence string) (pieces []piece) {
	next := piece{}
	for _, at := range joint.FindAllStringIndex(sentence, -1) {
		if next.end = at[0]; next.end > next.start {
			pieces = append(pieces, next)
		}
		next = piece{lead: at[0], start: at[1]}
		if strings.Contains(strings.ToLower(sentence[at[0]:at[1]]), "without") {
			next.start = at[1] - len("without ")
		}
	}
	if next.end = len(sentence); next.end > next.start {
		pieces = append(pieces, next)
	}
	return pieces
}

func readSentence(sentence string) (wishes []Wish) {
	pieces := cut(sentence)
	// unread is where the run of pieces that no kind takes began, or -1.
	unread, last := -1, Wish{}
	for i := 0; i < len(pieces); {
		w, count := longest(sentence, pieces[i:], last)
		switch p := pieces[i]; {
		case count > 0:
			wishes, unread, last = append(wishes, w), -1, w
		case unread < 0 && isIdle(sentence[p.start:p.end]):
		case unread >= 0:
			wishes[len(wishes)-1] = unknown(sentence[unread:p.end])
		case len(wishes) > 0 && last.Aim <= Remove && restriction.MatchString(sentence[p.lead:p.end]): // it limits the clause before it
			unread = strings.LastIndex(sentence[:p.lead], last.Text)
			wishes[len(wishes)-1] = unknown(sentence[unread:p.end])
		default:
			wishes, unread, last = append(wishes, unknown(sentence[p.start:p.end])), p.start, Wish{}
		}
		i += max(count, 1)
		if count == 0 && len(wishes) > 0 && wishes[len(wishes)-1].Aim == Restrict && i < len(pieces) { // "do not a and b" forbids b too
			wishes[len(wishes)-1] = unknown(sentence[max(unread, 0):])
			break
		}
	}
	return wishes
}

var prohibition = regexp.MustCompile(`(?i)^(please )?(do not|don'?t|never|without|keep|leave|preserve|except|skip|ignore)\b`)

func unknown(text string) Wish {
	if prohibition.MatchString(text) {
		return Wish{Text: text, Aim: Restrict}
	}
	return Wish{Text: text}
}

var (
	imperative = regexp.MustCompile(`(?i)^(please )?(use|switch|migrate|convert|rewrite|replace|change|turn|update|apply|adopt|make|remove|delete|drop|` +
		`strip|move|read|load|put|store|fix|pass|build|execute|call|upgrade|bring|take|pull|stop|avoid|eliminate|get|extract)\b`)
	aboutTheSame = regexp.MustCompile(`(?i)^\w+ (it|them|those|these)\b|\binstead$`)
)

// isRequest reports whether a piece asks for something of its own, and so cannot lean on the words before it.
func isRequest(piece string) bool {
	return imperative.MatchString(piece) && !aboutTheSame.MatchString(piece)
}

// longest returns the wish that the most pieces at the start make up.
func longest(sentence string, pieces []piece, last Wish) (Wish, int) {
	for count := min(len(pieces), maxJoined); count > 0; count-- {
		text := sentence[pieces[0].start:pieces[count-1].end]
		w, ok := readRename(text, last.Aim == Rename)
		if !ok && !slices.ContainsFunc(pieces[1:count], func(p piece) bool { return isRequest(sentence[p.start:p.end]) }) {
			w, ok = readKind(text)
		}
		if w.Text = text; ok {
			return w, count
		}
	}
	return Wish{}, 0
}
