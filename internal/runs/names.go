package runs

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
)

var (
	runName    = regexp.MustCompile(`^(task_|run_)?[0-9a-f]{1,64}$`)
	hashPrefix = regexp.MustCompile(`^[0-9a-f]{4,64}$`)
)

// find returns the run that a name gives: "last", or the start of its id, of its head's hash, or of the hash of a step that
// no other has.
func (s *Service) find(ctx context.Context, name string) (store.Run, error) {
	found, err := s.named(ctx, text.Fold(name))
	switch {
	case err != nil:
		return store.Run{}, err
	case len(found) == 0:
		return store.Run{}, task.Errorf(task.NotFound, "there is no run %.80q; a task that has not started, or only verifies, has none", name)
	case len(found) > 1:
		return store.Run{}, task.Invalidf("%q could be the run %s", name, text.Some(idsOf(found)))
	}
	return found[0], nil
}

func (s *Service) named(ctx context.Context, name string) (found []store.Run, _ error) {
	database := s.graph.Store
	switch {
	case name == "last":
		return database.Runs(ctx, store.Run{}, 1, 0)
	case !runName.MatchString(name):
		return nil, nil
	case strings.Contains(name, "_"):
		return database.RunsNamed(ctx, name)
	}
	add := func(runs []store.Run, err error) error {
		found = append(found, slices.DeleteFunc(runs, func(run store.Run) bool { return slices.Contains(idsOf(found), run.ID) })...)
		return err
	}
	for _, prefix := range []string{"task_", "run_"} {
		if err := add(database.RunsNamed(ctx, prefix+name)); err != nil {
			return nil, err
		}
	}
	if !hashPrefix.MatchString(name) {
		return found, nil
	} else if err := add(database.RunsEndingIn(ctx, name)); err != nil || len(found) > 0 {
		return found, err
	}
	matches, err := database.StepsNamed(ctx, name)
	for i := 0; err == nil && i < len(matches); i++ {
		err = add(database.RunsThrough(ctx, matches[i].Hash))
	}
	return found, err
}

// locate returns the step of a run that a name gives, by its number or the start of its hash, and the steps after it. It reads
// none of those before.
func (s *Service) locate(ctx context.Context, run store.Run, name string) ([]store.Step, error) {
	name = text.Fold(name)
	if name == "last" || name == "head" {
		return s.graph.Load(ctx, run, run.Length)
	}
	if hashPrefix.MatchString(name) {
		if rest, err := s.locateHash(ctx, run, name); err != nil || rest != nil {
			return rest, err
		}
	}
	number, err := strconv.Atoi(strings.TrimPrefix(name, "#"))
	if err != nil || number < 1 || number > run.Length {
		return nil, task.Errorf(task.NotFound, "the run %s has no step %.80q; give a number from 1 to %d, or 4 or more digits of a hash", run.ID, name, run.Length)
	}
	return s.graph.Load(ctx, run, number)
}

func (s *Service) locateHash(ctx context.Context, run store.Run, prefix string) (found []store.Step, _ error) {
	matches, err := s.graph.Store.StepsNamed(ctx, prefix)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	rest, err := s.graph.Load(ctx, run, slices.MinFunc(matches, func(a, b store.Step) int { return a.Number - b.Number }).Number)
	for i, step := range rest {
		if !strings.HasPrefix(step.Hash, prefix) {
			continue
		} else if found != nil {
			return nil, task.Invalidf("%q could be step %d (%.12s) or step %d (%.12s)", prefix, found[0].Number, found[0].Hash, step.Number, step.Hash)
		}
		found = rest[i:]
	}
	if number, _ := strconv.Atoi(prefix); found != nil && number >= 1000 && number <= run.Length && number != found[0].Number {
		return nil, task.Invalidf("%q could be a step's number or a hash: write #%[1]s, or %.12s", prefix, found[0].Hash)
	}
	return found, err
}

// Name returns the run that a name gives; or else, if it gives a step, one run that has it, and the step's hash.
func (s *Service) Name(ctx context.Context, name string) (run, step string, _ error) {
	found, err := s.find(ctx, name)
	if name = text.Fold(name); !hashPrefix.MatchString(name) || err == nil && (strings.Contains(found.ID, "_"+name) || strings.HasPrefix(found.Head, name)) {
		return found.ID, "", err
	}
	matches, _ := s.graph.Store.StepsNamed(ctx, name) // err tells as much
	if len(matches) != 1 {
		return found.ID, "", err
	}
	through, throughErr := s.graph.Store.RunsThrough(ctx, matches[0].Hash)
	if len(through) == 0 {
		return "", "", err
	}
	return through[0].ID, matches[0].Hash, throughErr
}
