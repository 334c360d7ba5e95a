package sqlschema

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// change runs a schema statement, including the forms of ALTER TABLE that dumps rely on and SQLite lacks.
func (db *database) change(ctx context.Context, statement phrase) error {
	_, name, rest := subject(statement)
	if !statement.starts("ALTER TABLE") {
		return db.define(ctx, statement.sql())
	}
	switch {
	case rest.starts("ADD") && isConstraint(rest[1:]):
		return db.redefine(ctx, name, func(body phrase) phrase { return slices.Concat(body, parse(","), rest[1:]) })
	case rest.starts("ALTER COLUMN _") && (rest[3:].is("SET DEFAULT NEXTVAL ()") || rest[3:].starts("ADD GENERATED")):
		return db.redefine(ctx, name, func(body phrase) phrase { return markCounter(body, rest[2].value()) })
	}
	err := db.define(ctx, statement.sql())
	if !says(err, "error in view", "error in trigger") || !rest.starts("RENAME TO") {
		return err
	}
	// Migrations rebuild a table under another name, which leaves its views dangling until the name is restored.
	if err := db.exec(ctx, "PRAGMA legacy_alter_table = ON"); err != nil {
		return err
	}
	if err := db.define(ctx, statement.sql()); err != nil {
		return err
	}
	return db.exec(ctx, "PRAGMA legacy_alter_table = OFF")
}

// markCounter marks a column, in the body of a CREATE TABLE, as one that the database numbers.
func markCounter(body phrase, column string) phrase {
	for i, t := range body {
		if (i == 0 || body[i-1].is(",")) && sameName(t.value(), column) {
			return slices.Insert(body, i+1, parse(" "+countsUp)...)
		}
	}
	return body
}

// redefine makes a table again, with its indexes and triggers, after an edit to its list of columns and constraints.
func (db *database) redefine(ctx context.Context, table string, edit func(body phrase) phrase) error {
	entries, err := db.entries(ctx, "sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'view' AND sql NOT NULL", table)
	if err != nil {
		return err
	}
	if len(entries) == 0 || entries[0].Kind != "table" {
		return fmt.Errorf("no such table: %s", table)
	}
	definition := parse(entries[0].SQL)
	body := &definition[definition.find("()")]
	body.inner = edit(body.inner)
	statements := []string{"DROP TABLE " + quote(table), definition.sql()}
	for _, attached := range entries[1:] {
		statements = append(statements, attached.SQL)
	}
	if err := db.exec(ctx, "BEGIN"); err != nil {
		return err
	}
	if err := db.define(ctx, strings.Join(statements, ";")); err != nil {
		_ = db.exec(ctx, "ROLLBACK") // the first error is the one to report
		return err
	}
	return db.exec(ctx, "COMMIT")
}
