package store

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// Leases are for a shared database, and go by its clock.

// Hold takes or renews a lease, and reports whether the holder has it now.
func (s *Store) Hold(ctx context.Context, name, holder string, length time.Duration) (isHeld bool, _ error) {
	err := s.write(ctx, func(tx *gorm.DB) error {
		done := tx.Exec(`INSERT INTO leases (name, holder, expires) VALUES (?, ?, now() + make_interval(secs => ?))
			ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires = excluded.expires
			WHERE leases.holder = excluded.holder OR leases.expires < now()`, name, holder, length.Seconds())
		isHeld = done.RowsAffected > 0
		return done.Error
	})
	return isHeld, err
}

// Release gives a lease up, and forgets those that have run out.
func (s *Store) Release(ctx context.Context, name, holder string) error {
	return s.in(ctx).Exec("DELETE FROM leases WHERE name = ? AND holder = ? OR expires < now()", name, holder).Error
}

// IsHeld reports whether anyone has a lease.
func (s *Store) IsHeld(ctx context.Context, name string) (isHeld bool, _ error) {
	err := s.in(ctx).Raw("SELECT count(*) > 0 FROM leases WHERE name = ? AND expires >= now()", name).Scan(&isHeld).Error
	return isHeld, err
}
