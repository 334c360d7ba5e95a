package repair

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/guard"
	"forge/internal/patch"
	"forge/internal/rungraph"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/repair/internal/wish"
)

const refactorSystem = "You are a careful programmer, refactoring a project. Change only what is asked, and keep its behaviour, comments and " +
	"layout. Tests, manifests and checker settings are frozen. Well-known packages that you import are added for you."

// askModel gives a model each clause that is still open, one after another, so that each has a difference of its own to show.
func (s *refactoring) askModel(ctx context.Context, r Refactoring) error {
	var model *agent.Agent
	for _, c := range s.clauses {
		isOpen := c.Aim <= wish.Remove && len(c.left) > 0 && (c.Do != nil && c.Aim != wish.Rename || c.left[0] == needsModel)
		if s.Model == nil || !isOpen {
			continue
		}
		var err error
		if model == nil {
			model, err = s.Model(ctx, s.draft)
		}
		if err == nil {
			err = s.observeBest(ctx)
		}
		if err == nil {
			err = (&modelClause{refactoring: s, clause: c, agent: model, guard: &loopGuard{limit: max(1, s.Attempts)}}).work(ctx, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// modelClause is a model's work on one clause, under LoopGuard.
type modelClause struct {
	*refactoring
	clause *clause
	agent  *agent.Agent
	guard  *loopGuard
	// why says why the clause does not hold yet.
	why string
}

func (m *modelClause) work(ctx context.Context, r Refactoring) error {
	project, err := m.project(m.clause)
	if err != nil {
		return err
	}
	var places []place
	for _, name := range project.Targets() {
		if !syntax.IsTest(name) {
			places = append(places, place{file: name})
		}
	}
	prompt := "The whole request:\n" + strings.TrimSpace(r.Goal+"\n"+r.Instructions) + "\n\n"
	if m.clause.Do != nil {
		prompt += "Forge has done what it can. This is left:\n" + strings.Join(atMost(m.clause.left), "\n") + "\n\n"
	}
	if m.clause.only != nil {
		prompt += "Only these files may change: " + strings.Join(m.clause.only, ", ") + "\n\n"
	}
	if err := m.snapshot(ctx); err != nil {
		return err
	}
	m.why = "the model changed nothing"
	err = m.agent.Work(ctx, agent.Job{
		Name: "refactor", System: refactorSystem, Prompt: prompt + "Refactor now: " + m.clause.Text, Files: m.show(places).Files, Tools: m.tools(), Judge: m.judge,
		Guard: func(change agent.Change) error {
			if !m.clause.covers(change.Path) {
				return fmt.Errorf("%s is not among the files that may change", change.Path)
			}
			return m.permit(change, guard.AsksForRemoval(m.clause.Text))
		},
	})
	if err != nil && !isModelsLimit(err) {
		return err
	} else if err != nil {
		m.why += "; " + err.Error()
	}
	if m.why != "" {
		m.clause.left = append(slices.DeleteFunc(m.clause.left, func(reason string) bool { return reason == needsModel }), m.why)
	}
	return m.rollBack() // of what the model left unchecked
}

// snapshot has the run record the draft as it is.
func (m *modelClause) snapshot(ctx context.Context) error {
	_, err := rungraph.Changing(ctx, m.agent.Run, rungraph.Check, func() (map[string]string, error) {
		return map[string]string{"clause": m.clause.Text, "open": m.why}, nil
	})
	return err
}

func (m *modelClause) judge(ctx context.Context) (remains string, _ error) {
	changes, err := m.drafted()
	if err != nil || len(changes) == 0 {
		return "You have changed nothing.", err
	}
	attempt := task.Repair{Hash: changes.Hash()}
	if attempt.Tree, err = m.draft.Hash(); err != nil {
		return "", err
	} else if why := m.guard.repeats(attempt.Hash, attempt.Tree); why != "" {
		return "", nil
	}
	m.guard.add(attempt)
	if err := errors.Join(m.try(ctx), m.snapshot(ctx)); err != nil || m.why == "" || !m.guard.allowsMore() {
		return "", err
	}
	return "Your change was not kept: " + m.why + ".\nThe files are as they were before it. Try another way.", nil
}

var aboutWords = regexp.MustCompile(`(?i)comment|doc(s|string|ument)|readme|licen[sc]e|header|typo|spelling|format|indent|blank|layout|\.(md|txt|rst)\b`)

func changesCode(c patch.Change) bool {
	bare := func(source []byte) string {
		return strings.Join(strings.Fields(guard.Code(c.Path, string(source))), "")
	}
	return !slices.Contains([]string{".md", ".txt", ".rst"}, path.Ext(c.Path)) && bare(c.Before) != bare(c.After)
}

// try keeps the draft if the clause holds in it, as far as Forge can tell, and nothing broke.
func (m *modelClause) try(ctx context.Context) error {
	proof := *m.clause
	if proof.left = nil; proof.Do != nil {
		if err := m.do(ctx, &proof); err != nil {
			return err
		}
	}
	if len(proof.left) > 0 {
		m.why = "after the model's change, " + strings.Join(atMost(proof.left), "; ")
		return m.rollBack()
	}
	changes, err := m.drafted()
	if err != nil {
		return err
	}
	if !aboutWords.MatchString(m.clause.Text) && !slices.ContainsFunc(changes, changesCode) {
		m.why = "the model changed only comments, documents or layout"
		return m.rollBack()
	}
	weighed, err := m.weigh(ctx)
	if err != nil {
		return err
	} else if weighed.Rejected != nil {
		m.why = weighed.Rejected.Why
		return m.settle(weighed)
	}
	if left, err := m.drafted(); err != nil || len(left) == 0 {
		m.why = "the model changed only the layout"
		return err
	}
	said := fmt.Sprintf("The model changed %s for %.120q", text.Some(changes.Files()), m.clause.Text)
	if proof.Do == nil {
		said += "; Forge saw that nothing broke, and cannot tell more"
	}
	m.why, m.clause.left, m.clause.said = "", nil, said
	return m.settle(weighed)
}
