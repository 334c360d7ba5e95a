package repair

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"forge/internal/task"
	"forge/repair/internal/wish"
)

// rewrite makes the changes that need no model, and keeps all of them or none.
func (s *refactoring) rewrite(ctx context.Context) error {
	for _, c := range s.clauses {
		switch {
		case len(c.left) > 0 || c.Aim > wish.Remove:
		case c.Do == nil:
			c.left = []string{needsModel}
		case c.Aim == wish.Remove && s.has(wish.Restrict):
			c.left = []string{"the goal has a restriction that Forge cannot heed, so nothing was removed"}
		default:
			if err := s.do(ctx, c); err != nil {
				return err
			}
		}
	}
	changes, err := s.drafted()
	if err != nil || len(changes) == 0 {
		return err
	}
	if err := s.observeBest(ctx); err != nil {
		return err
	}
	weighed, err := s.weigh(ctx)
	if err != nil {
		return err
	}
	if weighed.Rejected != nil {
		for _, c := range s.clauses {
			c.left = append(c.left, "the change was not kept")
		}
	}
	return s.settle(weighed)
}

func (s *refactoring) do(ctx context.Context, c *clause) error {
	project, err := s.project(c)
	if err != nil {
		return err
	} else if len(project.Targets()) == 0 {
		c.left = []string{"none of the files is Python, Go, JavaScript or TypeScript"}
		return nil
	}
	result, err := c.Do(ctx, project)
	if c.said, c.left = result.Summary, result.Left; task.CodeOf(err) == task.ToolMissing {
		c.left, err = append(c.left, err.Error()), nil
	}
	return err
}

// weighed is the battery's word on a draft.
type weighed struct {
	Seen     Observation `json:"seen"`
	Rejected *rejection  `json:"rejected,omitempty"`
}

// weigh lays the draft out and verifies it. It leaves the draft as the project is to be.
func (s *refactoring) weigh(ctx context.Context) (weighed, error) {
	changes, err := s.drafted()
	if err == nil {
		err = s.layOut(ctx, changes.Files())
	}
	if err == nil && !slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.only != nil }) {
		err = s.updateManifests(ctx)
	}
	if err != nil {
		return weighed{}, err
	}
	seen, err := s.observe(ctx)
	if err != nil {
		return weighed{}, err
	}
	c := comparison{before: *s.seen, after: seen, renames: s.has(wish.Rename)}
	why := c.broken()
	if added := slices.DeleteFunc(c.added(), func(f fault) bool { return f.class == task.LintFault }); why == "" && len(added) > 0 {
		why = "it brings new faults: " + some(added)
	}
	if why == "" {
		return weighed{Seen: seen}, s.keepArtifacts(seen.Report)
	}
	changes, err = s.drafted()
	return weighed{Rejected: &rejection{why, s.shown(changes), seen.Report}}, errors.Join(err, s.rollBack())
}

// hidesFindings matches the notes of a check that lists less than it found.
var hidesFindings = regexp.MustCompile(`not listed|in the baseline|before this change|^excluded`)

// layOut has the formatter and the linter's fixes follow a change, in the files that they had nothing against before.
// There they can touch nothing but what the change has touched.
func (s *refactoring) layOut(ctx context.Context, files []string) error {
	lint := s.seen.check(task.Lint)
	isWhole := !slices.ContainsFunc(lint.Notes, hidesFindings.MatchString) && lint.Status != task.CheckSkipped && lint.Status != task.CheckUnavailable
	files = slices.DeleteFunc(files, func(name string) bool {
		return !isWhole || slices.ContainsFunc(lint.Findings, func(f task.Finding) bool {
			return f.File == name && f.Confidence == "" && (f.Blocking || f.Rule == "unformatted") // Forge's own rules have no fixes
		})
	})
	if err := s.Battery.Tools.Tidy(ctx, s.draft, files); task.CodeOf(err) != task.ToolMissing {
		return err
	}
	return nil
}

// updateManifests has them follow the imports that the change has added or removed.
func (s *refactoring) updateManifests(ctx context.Context) error {
	report, err := s.glance(ctx)
	if err != nil {
		return err
	}
	only := &fixing{mayChange: func(string) bool { return true }, banned: map[string]bool{}}
	for _, f := range fixers {
		only.banned[f.name] = f.name != "packages" && f.name != "go-mod"
	}
	_, err = s.fixOnce(ctx, only, comparison{before: *s.seen, after: Observation{Report: report}}.added())
	return err
}

// settle takes the draft for the best, unless it was rejected.
func (s *refactoring) settle(w weighed) error {
	if w.Rejected != nil {
		s.rejected = w.Rejected
		return nil
	}
	changes, err := s.drafted()
	s.seen, s.kept = &w.Seen, s.kept.Then(changes)
	return errors.Join(err, changes.ApplyTo(s.best))
}
