package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

// server is a PostgreSQL database.
type server struct{}

// OpenPostgres opens the database at a postgres:// URL, and brings its schema up to date.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // whose text may quote the password
		return nil, errors.New("it is no URL of the form postgres://user:password@host:port/database")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 5*time.Second)
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		return &impatientConn{Conn: conn}, err
	}
	// A server that hangs in a transaction must not keep the others from its rows.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "20s"
	store, err := connect(postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}), server{}, 10)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	err = store.write(ctx, func(lock *gorm.DB) error {
		if err := errors.Join(lock.Exec("SET LOCAL idle_in_transaction_session_timeout = 0").Error, store.serialise(lock, "schema")); err != nil {
			return err
		}
		return store.migrate(ctx)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("migrate the database: %w", err), store.Close())
	}
	return store, nil
}

func (server) IsShared() bool { return true }

func (server) queue(pool *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(pool) }

func (server) present() error { return nil }

func (server) serialise(tx *gorm.DB, name string) error {
	return tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "forge "+name).Error
}

func (server) isOutage(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// A broken connection, a read-only standby, a deadlock, a lack of resources, a shutdown, a failing disk.
		return slices.Contains([]string{"08", "25", "40", "53", "57", "58"}, refusal.Code[:2])
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	_, isConnect := errors.AsType[*pgconn.ConnectError](err)
	return isNetwork || isConnect || errors.Is(err, errSilent) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF)
}
