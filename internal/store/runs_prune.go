package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
)

// PruneRuns removes those that belong to no task and have not grown since a time, and returns their ids.
func (s *Store) PruneRuns(ctx context.Context, since time.Time) (ids []string, _ error) {
	err := s.in(ctx).Model(&Run{}).Where("updated_at < ? AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = runs.id)", since.UTC()).Pluck("id", &ids).Error
	for i := 0; err == nil && i < len(ids); i++ {
		err = s.write(ctx, func(tx *gorm.DB) error { return s.deleteRun(tx, ids[i]) })
	}
	return ids, err
}

// deleteRun removes a run, and the steps and blobs that no other has.
func (s *Store) deleteRun(tx *gorm.DB, id string) error {
	var own, left []string
	err := errors.Join(s.serialise(tx, "runs"),
		tx.Raw("DELETE FROM runs WHERE id = ? RETURNING head", id).Scan(&own).Error,
		tx.Raw("DELETE FROM branches WHERE run = ? RETURNING head", id).Scan(&left).Error)
	hasGap := false
	for i, head := range slices.Concat(own, left) {
		missing, releaseErr := release(tx, head)
		// A branch's head may have gone with another run.
		hasGap, err = hasGap || missing != "" && (missing != head || i < len(own)), errors.Join(err, releaseErr)
	}
	if err == nil && hasGap {
		err = releaseStranded(tx)
	}
	return err
}

// release removes a step and those before it, as far back as one that a run ends in or another step follows. If it comes to
// one that is missing, it returns that hash.
func release(tx *gorm.DB, hash string) (missing string, _ error) {
	for hash != "" {
		var parents []string
		err := tx.Raw(`DELETE FROM steps WHERE hash = @hash AND NOT EXISTS (SELECT 1 FROM steps WHERE parent = @hash)
			AND NOT EXISTS (SELECT 1 FROM runs WHERE head = @hash) RETURNING parent`, map[string]any{"hash": hash}).Scan(&parents).Error
		if err != nil {
			return "", err
		} else if len(parents) == 0 {
			err := tx.Raw("SELECT coalesce((SELECT '' FROM steps WHERE hash = ?), ?)", hash, hash).Scan(&missing).Error
			return missing, err
		} else if err := releaseBlobs(tx, hash); err != nil {
			return "", err
		}
		hash = parents[0]
	}
	return "", nil
}

func releaseBlobs(tx *gorm.DB, step string) error {
	var blobs []string
	err := tx.Raw("DELETE FROM step_blobs WHERE step = ? RETURNING blob", step).Scan(&blobs).Error
	for some := range slices.Chunk(blobs, 1000) {
		err = errors.Join(err, tx.Exec("DELETE FROM blobs WHERE hash IN ? AND NOT EXISTS (SELECT 1 FROM step_blobs WHERE blob = blobs.hash)", some).Error)
	}
	return err
}

// releaseStranded removes what missing steps have cut off from their runs. It waits until no kept run has a gap, since there is
// no telling whose those steps are.
func releaseStranded(tx *gorm.DB) error {
	var gaps, ends, lost []string
	err := tx.Raw(`SELECT wanted FROM (SELECT parent AS wanted FROM steps UNION ALL SELECT head FROM runs) AS links
		WHERE wanted <> '' AND NOT EXISTS (SELECT 1 FROM steps WHERE hash = wanted) LIMIT 1`).Scan(&gaps).Error
	if err != nil || len(gaps) > 0 {
		return err
	}
	err = errors.Join(
		tx.Raw(`SELECT hash FROM steps s WHERE NOT EXISTS (SELECT 1 FROM steps WHERE parent = s.hash)
			AND NOT EXISTS (SELECT 1 FROM runs WHERE head = s.hash) AND hash NOT IN (SELECT head FROM branches)`).Scan(&ends).Error,
		tx.Raw("SELECT DISTINCT step FROM step_blobs WHERE NOT EXISTS (SELECT 1 FROM steps WHERE hash = step)").Scan(&lost).Error)
	for _, hash := range ends {
		_, releaseErr := release(tx, hash)
		err = errors.Join(err, releaseErr)
	}
	for _, hash := range lost {
		err = errors.Join(err, releaseBlobs(tx, hash))
	}
	return err
}
