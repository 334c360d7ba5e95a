package store

import (
	"context"
	"database/sql"
	"errors"

	"forge/internal/text"
)

// Claim ties a caller's request to the task that does its work, so that a retry finds that task.
type Claim struct {
	Key string `gorm:"primaryKey"`
	// Digest is that of the request's payload.
	Digest, EnvelopeID, TaskID, Action string
	// Result is set once the work has ended.
	Result string
	// At is in Unix milliseconds.
	At int64
}

// ErrClaimed says that another request has the key.
var ErrClaimed = errors.New("the key is claimed")

// Staking stores the claim, or fails with ErrClaimed.
func (c Claim) Staking(ctx context.Context) Also {
	return func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `INSERT INTO claims (key, digest, envelope_id, task_id, action, result, at)
			VALUES ($1, $2, $3, $4, $5, '', $6) ON CONFLICT DO NOTHING`, c.Key, c.Digest, c.EnvelopeID, c.TaskID, c.Action, Now().UnixMilli())
		if err != nil {
			return err
		} else if added, err := result.RowsAffected(); err != nil || added > 0 {
			return err
		}
		return ErrClaimed
	}
}

// Claim returns the one with a key. It has no TaskID if there is none.
func (s *Store) Claim(ctx context.Context, key string) (found Claim, _ error) {
	err := s.in(ctx).Where("key = ?", key).Limit(1).Find(&found).Error
	return found, err
}

// ClaimOf returns the latest that came in an envelope with this id.
func (s *Store) ClaimOf(ctx context.Context, envelopeID string) (found Claim, err error) {
	if envelopeID != "" && text.ValidString(envelopeID) {
		err = s.in(ctx).Where("envelope_id = ?", envelopeID).Order("at DESC").Limit(1).Find(&found).Error
	}
	return found, err
}

// Settle gives a result to those of a task's claims that have none.
func Settle(ctx context.Context, tx *sql.Tx, taskID string, result []byte) error {
	_, err := tx.ExecContext(ctx, "UPDATE claims SET result = $1 WHERE task_id = $2 AND result = ''", string(result), taskID)
	return err
}
