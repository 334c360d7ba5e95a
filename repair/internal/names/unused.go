package names

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

// The kinds of unused code.
const (
	imports     = "imports"
	variables   = "variables"
	functions   = "functions"
	classes     = "classes"
	unreachable = "unreachable"
)

var allKinds = []string{imports, variables, functions, classes, unreachable}

// sweep is one removal of unused code, which goes on in rounds until one finds nothing.
type sweep struct {
	project *rewrite.Project
	kinds   []string
	round   int
	// spared has what was unused from the start and is of a kind not asked for. What a removal leaves unused goes.
	spared  map[[2]string]bool
	removed map[string][]string

	// These are of the current round.
	cuts   map[string]*cuts
	kept   []string
	result rewrite.Result
}

// RemoveUnused removes what nothing uses, of these kinds: "imports", "variables", "functions", "classes" (types too) and
// "unreachable". None is all.
func RemoveUnused(kinds ...string) rewrite.Refactoring {
	if len(kinds) == 0 {
		kinds = allKinds
	}
	return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
		if i := slices.IndexFunc(kinds, func(kind string) bool { return !slices.Contains(allKinds, kind) }); i >= 0 {
			return rewrite.Result{}, fmt.Errorf("%q is no kind of unused code", kinds[i])
		}
		s := &sweep{project: p, kinds: kinds, spared: map[[2]string]bool{}, removed: map[string][]string{}}
		for ; ; s.round++ {
			if isChanged, err := s.once(ctx); err != nil || !isChanged {
				s.result.Summary = s.summary()
				return s.result, err
			}
		}
	}
}

func (s *sweep) once(ctx context.Context) (isChanged bool, _ error) {
	s.cuts, s.kept, s.result = map[string]*cuts{}, nil, rewrite.Result{}
	if err := s.scoped(ctx); err != nil {
		return false, err
	} else if err := s.golang(ctx); err != nil {
		return false, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.cuts)) {
		edits := s.cuts[name].edits()
		if err := s.project.Apply(&syntax.File{Path: name, Source: s.cuts[name].source}, edits...); err != nil {
			return false, err
		}
		isChanged = isChanged || len(edits) > 0
	}
	return isChanged, nil
}

func (s *sweep) wants(kind string) bool { return slices.Contains(s.kinds, kind) }

// takes reports whether something unused is to go: because its kind is asked for, or because a removal left it so.
func (s *sweep) takes(kind, file, name string) bool {
	if s.round == 0 && !s.wants(kind) {
		s.spared[[2]string{file, name}] = true
	}
	return !s.spared[[2]string{file, name}]
}

func (s *sweep) note(kind, name string) { s.removed[kind] = append(s.removed[kind], name) }

func (s *sweep) leaveUnread(unread []string) {
	for _, name := range unread {
		if s.project.MayChange(name) {
			s.result.Leave(name, 0, "Forge cannot parse it")
		}
	}
}

// wordsIn returns the words of some files.
func (s *sweep) wordsIn(files []string) text.Set {
	words := text.Set{}
	for _, name := range files {
		source, _ := s.project.Folder.Text(name) // one that cannot be read is in the result
		addWords(words, source)
	}
	return words
}

func (s *sweep) summary() string {
	var parts []string
	labels := map[string]string{classes: "classes and types", unreachable: "unreachable code at"}
	for _, kind := range allKinds {
		if names := s.removed[kind]; len(names) > 0 {
			parts = append(parts, cmp.Or(labels[kind], kind)+" "+some(names))
		}
	}
	summary := "removed " + strings.Join(parts, "; ")
	if len(parts) == 0 {
		summary = "found nothing unused to remove"
	}
	if len(s.kept) > 0 {
		summary += "; kept as public, or as reachable from outside: " + some(s.kept)
	}
	return summary
}

func some(names []string) string {
	return text.UpTo(20, slices.Compact(slices.Sorted(slices.Values(names))))
}

// definition is something at the top level that may go if nothing live refers to it.
type definition struct {
	name, kind string
	// isKept says that the outside may reach it, and isUsed that some other code refers to it.
	isKept, isUsed, isLive bool
	needs                  []*definition
	remove                 func()
}

// refer records a reference from within a definition, or from code that stays if that is nil.
func (d *definition) refer(from *definition) {
	switch {
	case d == nil || d == from:
	case from == nil:
		d.isUsed, d.isLive = true, true
	default:
		d.isUsed, from.needs = true, append(from.needs, d)
	}
}

// removeDead removes the definitions that neither the code that stays nor the outside can reach.
func (s *sweep) removeDead(all []*definition) {
	var live []*definition
	for _, d := range all {
		if d.isKept && !d.isUsed && s.wants(d.kind) && !strings.HasPrefix(d.name, "__") {
			s.kept = append(s.kept, d.name)
		}
		if d.isLive = d.isLive || d.isKept || !s.wants(d.kind); d.isLive {
			live = append(live, d)
		}
	}
	for i := 0; i < len(live); i++ {
		for _, d := range live[i].needs {
			if !d.isLive {
				d.isLive, live = true, append(live, d)
			}
		}
	}
	for _, d := range all {
		if !d.isLive {
			s.note(d.kind, d.name)
			d.remove()
		}
	}
}
