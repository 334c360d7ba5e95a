package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"forge/internal/store"
	"forge/internal/task"
	"forge/repair"
)

// Action is work that a peer can delegate.
type Action string

// The actions.
const (
	ActionBuild    Action = "build"
	ActionFix      Action = "fix"
	ActionRefactor Action = "refactor"
	ActionReview   Action = "review"
)

var workOf = map[Action]string{ActionFix: againRepair, ActionRefactor: againRefactor, ActionReview: againVerify}

// Delegation is a peer's request. Those with the same Key are one, and must have the same Digest; an empty Key is no other's.
type Delegation struct {
	Action                  Action
	Key, Digest, EnvelopeID string
	// Target is the task to work on, or empty for a new one from Request. Its WebhookURL counts for both.
	Target      string
	Request     Request
	Refactoring Refactoring
	// Permit, unless nil, is asked before work starts, and not when it is joined.
	Permit func() error
}

// Outcome is how delegated work stands.
type Outcome struct {
	Task task.Task `json:"task"`
	// Refactored is the result of a refactoring that has ended.
	Refactored *repair.Refactored `json:"refactored,omitempty"`
}

func refactoredOf(r store.Record) (result *repair.Refactored) {
	_ = json.Unmarshal(r.Work.Refactored, &result) // it is empty, or Forge's own
	return result
}

// Delegate starts the work or joins it, and waits for a while for it to stop.
func (e *Engine) Delegate(ctx context.Context, d Delegation, patience time.Duration) (Outcome, error) {
	deadline := time.Now().Add(patience)
	if d.Key == "" {
		d.Key = rand.Text()
	}
	claim, err := e.stake(ctx, d, deadline)
	if err != nil {
		return Outcome{}, err
	} else if claim.Digest != d.Digest {
		return Outcome{}, task.Errorf(task.Conflict, "this idempotency key, or task_id, was used for %s with another payload", d.Action)
	}
	return e.outcomeOf(ctx, claim, time.Until(deadline))
}

// stake returns the claim that has the key, having started the work if there was none.
func (e *Engine) stake(ctx context.Context, d Delegation, deadline time.Time) (store.Claim, error) {
	// Retries that reach one server take turns, so that only the first asks for a permit.
	for {
		if _, isTaken := e.turns.LoadOrStore(d.Key, true); !isTaken {
			defer e.turns.Delete(d.Key)
			break
		} else if err := sleep(ctx, 10*time.Millisecond); err != nil {
			return store.Claim{}, err
		}
	}
	// A task that is busy is waited for, and so is a retry that has its turn on another server.
	deadline = deadline.Add(time.Second)
	for refusal := error(nil); ; {
		claim, err := e.store.Claim(ctx, d.Key)
		isBusy := (errors.Is(refusal, errNotStopped) || errors.Is(refusal, errBusy)) && time.Now().Before(deadline)
		switch {
		case err != nil || claim.TaskID != "":
			return claim, err
		case isBusy:
			if err := sleep(ctx, pollInterval); err != nil {
				return claim, err
			}
		case refusal != nil:
			return claim, refusal
		}
		if refusal == nil && d.Permit != nil {
			if err := d.Permit(); err != nil {
				return claim, err
			}
		}
		claim = store.Claim{Key: d.Key, Digest: d.Digest, EnvelopeID: d.EnvelopeID, Action: string(d.Action)}
		if refusal = e.startDelegated(ctx, d, &claim); refusal == nil {
			return claim, nil
		}
	}
}

func (e *Engine) startDelegated(ctx context.Context, d Delegation, claim *store.Claim) (err error) {
	work := store.Work{Then: workOf[d.Action], Callback: d.Request.WebhookURL, EnvelopeID: d.EnvelopeID}
	if d.Action == ActionRefactor {
		if work.Refactoring, err = json.Marshal(d.Refactoring); err == nil {
			err = d.Refactoring.check()
		}
	}
	if err != nil {
		return err
	}
	if d.Target == "" {
		t, err := e.accept(ctx, d.Request)
		if claim.TaskID = t.ID; err != nil {
			return err
		}
		return e.enqueue(ctx, store.Record{Task: t, Work: work}, d.Request, claim.Staking(ctx))
	}
	if claim.TaskID, err = e.Resolve(ctx, d.Target); err != nil {
		return err
	} else if err := e.checkCallback(work.Callback); err != nil {
		return err
	}
	_, err = e.start(ctx, claim.TaskID, func(r *store.Record) error {
		if r.Work.Refactoring = work.Refactoring; work.Callback != "" {
			r.Work.Callback, r.Work.EnvelopeID = work.Callback, work.EnvelopeID
		}
		return e.reopen(r, work.Then)
	}, claim.Staking(ctx))
	return err
}

// settleClaims keeps a verdict for the requests that asked for it, so that a retry gets that, whatever becomes of the task.
func settleClaims(ctx context.Context, tx *sql.Tx, r store.Record) error {
	if !r.Ended() {
		return nil
	}
	result, err := json.Marshal(Outcome{r.Task, refactoredOf(r)})
	return cmp.Or(err, store.Settle(ctx, tx, r.ID, result))
}

func (e *Engine) outcomeOf(ctx context.Context, claim store.Claim, patience time.Duration) (o Outcome, err error) {
	if claim.Result == "" {
		var record store.Record
		record, err = e.wait(ctx, claim.TaskID, patience)
		if o = (Outcome{e.shown(record), refactoredOf(record)}); err == nil && claim.Key != "" { // later work may have begun by now
			claim, err = e.store.Claim(ctx, claim.Key)
		}
	}
	if claim.Result != "" {
		o = Outcome{}
		err = json.Unmarshal([]byte(claim.Result), &o)
	}
	if claim.Action != string(ActionRefactor) {
		o.Refactored = nil
	} else if o.Refactored == nil && o.Task.State == task.Completed {
		o.Refactored = &repair.Refactored{Status: repair.Failed, Summary: "Other work on the task took the place of this refactoring."}
	}
	return o, err
}

// Resolve returns the id of the task that has this id, or else that last came in an envelope that had it.
func (e *Engine) Resolve(ctx context.Context, id string) (string, error) {
	claim, err := e.find(ctx, id)
	return claim.TaskID, err
}

func (e *Engine) find(ctx context.Context, id string) (store.Claim, error) {
	record, err := e.store.Get(ctx, id)
	claim := store.Claim{TaskID: record.ID}
	if record.Work.Refactored != nil {
		claim.Action = string(ActionRefactor)
	}
	if task.CodeOf(err) != task.NotFound {
		return claim, err
	}
	if claim, claimErr := e.store.ClaimOf(ctx, id); claimErr != nil || claim.TaskID != "" {
		if claim.Action == string(ActionBuild) { // which is the task itself, and goes on if that is resumed
			claim.Key, claim.Result = "", ""
		}
		return claim, claimErr
	}
	return claim, err
}

// Standing says how a task stands now, or once it has stopped. It takes the ids that Resolve does.
func (e *Engine) Standing(ctx context.Context, id string, patience time.Duration) (Outcome, error) {
	claim, err := e.find(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	return e.outcomeOf(ctx, claim, patience)
}
