package sqlschema

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// settings keep the database off the disk and small. The heap limit is the only bound on what SQLite allocates while
// it expands nested views. It holds for every SQLite connection in the process, so it is far above what they need.
const settings = `
	PRAGMA temp_store = MEMORY;
	PRAGMA foreign_keys = OFF;
	PRAGMA hard_heap_limit = 268435456`

const maxValueBytes = 1 << 20

// mathFunctions are in the usual builds of SQLite, but not in the one that is linked here. Nothing is ever evaluated,
// so it is enough that their names resolve.
var mathFunctions = strings.Fields(`acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln
	log log10 log2 mod pi pow power radians sin sinh sqrt tan tanh trunc`)

// database is an in-memory SQLite that never holds a row of the caller's, and never runs a query of theirs.
type database struct {
	pool *sql.DB
	conn *sql.Conn
	// guarded is true while SQL from the caller runs, and altering if that is an ALTER statement.
	guarded, altering bool
}

// connector opens private in-memory databases, with no entry in the global list of drivers.
type connector struct{ *sqlite3.SQLiteDriver }

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Open(":memory:") }
func (c connector) Driver() driver.Driver                        { return c.SQLiteDriver }

func openDatabase(ctx context.Context) (*database, error) {
	db := &database{}
	db.pool = sql.OpenDB(connector{&sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
		conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
		conn.RegisterAuthorizer(func(action int, first, second, _ string) int {
			// The driver cannot interrupt the compiling of a statement, so the deadline is also kept here.
			if ctx.Err() != nil || db.guarded && !db.admits(action, first, second) {
				return sqlite3.SQLITE_DENY
			}
			return sqlite3.SQLITE_OK
		})
		_, err := conn.Exec(settings, nil)
		for _, name := range mathFunctions {
			err = errors.Join(err, conn.RegisterFunc(name, func(...any) float64 { return 0 }, true))
		}
		return err
	}}})
	var err error
	if db.conn, err = db.pool.Conn(ctx); err != nil {
		db.pool.Close()
		return nil, err
	}
	return db, nil
}

func (db *database) close() {
	db.conn.Close()
	db.pool.Close()
}

// admits reports whether a schema statement needs the action. The meaning of the two arguments depends on the action.
func (db *database) admits(action int, first, second string) bool {
	switch action {
	case sqlite3.SQLITE_CREATE_TABLE, sqlite3.SQLITE_CREATE_INDEX, sqlite3.SQLITE_CREATE_VIEW, sqlite3.SQLITE_CREATE_TRIGGER,
		sqlite3.SQLITE_CREATE_TEMP_TABLE, sqlite3.SQLITE_CREATE_TEMP_INDEX, sqlite3.SQLITE_CREATE_TEMP_VIEW,
		sqlite3.SQLITE_CREATE_TEMP_TRIGGER,
		sqlite3.SQLITE_DROP_TABLE, sqlite3.SQLITE_DROP_INDEX, sqlite3.SQLITE_DROP_VIEW, sqlite3.SQLITE_DROP_TRIGGER,
		sqlite3.SQLITE_DROP_TEMP_TABLE, sqlite3.SQLITE_DROP_TEMP_INDEX, sqlite3.SQLITE_DROP_TEMP_VIEW,
		sqlite3.SQLITE_DROP_TEMP_TRIGGER,
		sqlite3.SQLITE_ALTER_TABLE, sqlite3.SQLITE_REINDEX, sqlite3.SQLITE_READ,
		sqlite3.SQLITE_DELETE: // DROP TABLE asks for it
		return true
	case sqlite3.SQLITE_SELECT:
		return db.altering // ALTER TABLE queries the catalogue; any other query would be a CREATE TABLE AS
	case sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE:
		return isInternal(first)
	case sqlite3.SQLITE_FUNCTION:
		return !sameName(second, "load_extension")
	case sqlite3.SQLITE_PRAGMA:
		return first == "quick_check" // ALTER TABLE runs it after adding a constraint
	}
	return false
}

// isInternal reports whether SQLite keeps the name for itself.
func isInternal(name string) bool { return strings.HasPrefix(fold(name), "sqlite_") }

// define runs SQL that came from the caller.
func (db *database) define(ctx context.Context, statement string) error {
	db.guarded, db.altering = true, newLexer(statement).next().is("ALTER")
	defer func() { db.guarded = false }()
	return db.exec(ctx, statement)
}

func (db *database) exec(ctx context.Context, statement string) error {
	_, err := db.conn.ExecContext(ctx, statement)
	return err
}

// compile finds the faults of a CREATE, ALTER, DROP or data statement without running it.
func (db *database) compile(ctx context.Context, statement string) error {
	compiled, err := db.conn.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	return compiled.Close()
}

// query returns a value for each row. fields gives the addresses that a row's columns are scanned into.
func query[T any](ctx context.Context, db *database, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := db.conn.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
