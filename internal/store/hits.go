package store

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// hit is one request that counts toward a limit. At is in Unix milliseconds.
type hit struct {
	Bucket string
	At     int64
}

// Window is what a bucket holds of the last period.
type Window struct {
	Hits int64
	// Oldest is the time of the first of them, in Unix milliseconds.
	Oldest int64
	// IsFull says that the hits that were offered did not fit, and were not counted.
	IsFull bool
}

// Hit counts some hits at a time, unless the period before it would then hold more than limit.
func (s *Store) Hit(ctx context.Context, bucket string, at time.Time, period time.Duration, count, limit int64) (w Window, _ error) {
	err := s.write(ctx, func(tx *gorm.DB) error {
		if err := s.serialise(tx, bucket); err != nil {
			return err
		}
		err := tx.Raw("SELECT count(*) AS hits, coalesce(min(at), ?) AS oldest FROM hits WHERE bucket = ? AND at > ?",
			at.UnixMilli(), bucket, at.Add(-period).UnixMilli()).Scan(&w).Error
		w.IsFull = w.Hits+max(count, 1) > limit
		for ; err == nil && !w.IsFull && count > 0; count-- {
			w.Hits, err = w.Hits+1, tx.Create(&hit{bucket, at.UnixMilli()}).Error
		}
		return err
	})
	return w, err
}

// ForgetHits removes those before a time. An empty bucket means all.
func (s *Store) ForgetHits(ctx context.Context, bucket string, before time.Time) error {
	return s.in(ctx).Where(&hit{Bucket: bucket}).Where("at < ?", before.UnixMilli()).Delete(&hit{}).Error
}
