package sqlschema

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// maxLiveTables stops a script that is far past the limit, while leaving room for tables that it drops later.
const maxLiveTables = 5 * blueprint.MaxEntities

// shadowSuffixes end the names of the tables in which FTS and R*Tree keep a virtual table.
var shadowSuffixes = strings.Fields("_data _idx _content _docsize _config _segments _segdir _stat _node _parent _rowid")

// loader applies a script to the database.
type loader struct {
	db     *database
	notes  *notes
	tables int
	// virtual names the virtual tables, which are never made.
	virtual []string
	// waiting holds the views, triggers and indexes that SQLite did not take where they stood.
	waiting []phrase
}

func load(ctx context.Context, db *database, text string, notes *notes) error {
	l := &loader{db: db, notes: notes}
	for statements := (script{newLexer(text)}); ctx.Err() == nil; {
		statement, err := statements.statement()
		switch {
		case err != nil:
			return err
		case statement == nil:
			return l.finish(ctx)
		case statement.starts(schemaVerbs):
			err = l.apply(ctx, statement)
		default:
			err = l.skip(statement)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// skip passes a statement that leaves the schema alone.
func (l *loader) skip(head phrase) error {
	if head.starts("VACUUM") && head.find("INTO") >= 0 {
		return refusal(head[0].line, "VACUUM INTO")
	}
	if !head.starts(dataVerbs) {
		return nil
	}
	target := head.from(head.match("_ OR? ABORT|FAIL|IGNORE|REPLACE|ROLLBACK? INTO|FROM?"))
	name := target.at(target.match("_ .")).value()
	if !sameName(name, "sqlite_schema") && !sameName(name, "sqlite_master") {
		if !isInternal(name) {
			l.notes.assume("The schema's data statements are skipped: the project's database starts empty.")
		}
		return nil
	}
	// This is how .dump writes a virtual table.
	for _, t := range head {
		if definition := parse(t.value()); t.kind == literal && definition.starts("CREATE VIRTUAL TABLE") {
			_, name, _ := subject(definition)
			l.virtual = append(l.virtual, name)
			return nil
		}
	}
	return refusal(head[0].line, "writing to "+name)
}

func (l *loader) apply(ctx context.Context, statement phrase) error {
	kind, name, rest := subject(statement)
	switch {
	case isInternal(name), statement.starts("CREATE|DROP DATABASE|SCHEMA|EXTENSION"):
		return nil
	case statement.starts("CREATE VIRTUAL TABLE"):
		l.virtual = append(l.virtual, name)
		return nil
	case statement.starts("DROP"):
		return l.drop(ctx, statement)
	case statement.starts("CREATE") && kind == "table":
		if l.tables++; l.tables > maxLiveTables {
			return invalidAt(statement[0].line, "there are too many tables; the limit is %d", blueprint.MaxEntities)
		}
		if rest.starts("AS") {
			return l.copyColumns(ctx, statement)
		}
	}
	tried, err := l.run(ctx, statement)
	switch {
	case err == nil:
		return nil
	case kind == "view" || kind == "trigger" || kind == "index" && says(err, "no such table"):
		l.waiting = append(l.waiting, statement)
		return nil
	}
	return l.explain(ctx, tried, err)
}

// run applies a statement as it was written or, failing that, in translation. It returns the form that it tried last.
func (l *loader) run(ctx context.Context, statement phrase) (phrase, error) {
	err := l.change(ctx, statement)
	if err == nil || says(err, "already exists") {
		return statement, err
	}
	translation := translate(statement)
	if len(translation) == 1 && translation[0].sql() == statement.sql() {
		return statement, err
	}
	for _, part := range translation {
		if err := l.change(ctx, part); err != nil {
			return part, err
		}
	}
	l.notes.assume("Parts of the schema are in another SQL dialect, and were read as their SQLite equivalents.")
	return statement, nil
}

func (l *loader) change(ctx context.Context, statement phrase) error {
	_, name, rest := subject(statement)
	if statement.starts("ALTER TABLE") && rest.starts("ADD") && isConstraint(rest.from(1)) {
		return l.addConstraint(ctx, name, rest.from(1))
	}
	err := l.db.define(ctx, statement.sql())
	if !says(err, "error in view", "error in trigger") || !rest.starts("RENAME TO") {
		return err
	}
	// Migrations rebuild a table under another name, which leaves its views dangling until the name is restored.
	if err := l.db.exec(ctx, "PRAGMA legacy_alter_table = ON"); err != nil {
		return err
	}
	if err := l.db.define(ctx, statement.sql()); err != nil {
		return err
	}
	return l.db.exec(ctx, "PRAGMA legacy_alter_table = OFF")
}

// drop accepts the removal of what does not exist, with which many scripts begin.
func (l *loader) drop(ctx context.Context, statement phrase) error {
	kind, name, _ := subject(statement)
	if l.tables == 0 && len(l.virtual) == 0 && len(l.waiting) == 0 {
		return nil
	}
	l.virtual = slices.DeleteFunc(l.virtual, func(table string) bool { return kind == "table" && sameName(table, name) })
	l.waiting = slices.DeleteFunc(l.waiting, func(object phrase) bool {
		objectKind, objectName, _ := subject(object)
		return objectKind == kind && sameName(objectName, name)
	})
	if tried, err := l.run(ctx, statement); err != nil && !says(err, "no such") {
		return l.explain(ctx, tried, err)
	}
	return l.db.conn.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE type IN ('table', 'view')").Scan(&l.tables)
}

// addConstraint makes the table again with one more constraint, since SQLite's ALTER TABLE cannot add a key.
func (l *loader) addConstraint(ctx context.Context, table string, constraint phrase) error {
	entries, err := l.db.entries(ctx, "sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'view' AND sql NOT NULL", table)
	if err != nil {
		return err
	}
	if len(entries) == 0 || entries[0].Kind != "table" {
		return fmt.Errorf("no such table: %s", table)
	}
	definition := parse(entries[0].SQL)
	body := &definition[definition.find("()")]
	body.inner = slices.Concat(body.inner, parse(","), constraint)
	statements := []string{"DROP TABLE " + quote(table), definition.sql()}
	for _, attached := range entries[1:] {
		statements = append(statements, attached.SQL)
	}
	if err := l.db.exec(ctx, "BEGIN"); err != nil {
		return err
	}
	if err := l.db.define(ctx, strings.Join(statements, ";")); err != nil {
		_ = l.db.exec(ctx, "ROLLBACK") // the first error is the one to report
		return err
	}
	return l.db.exec(ctx, "COMMIT")
}

// copyColumns gives CREATE TABLE AS SELECT its columns without running the query.
func (l *loader) copyColumns(ctx context.Context, statement phrase) error {
	_, name, rest := subject(statement)
	if !rest.starts("AS SELECT") || rest.find("FROM") < 0 || rest.mentions("RECURSIVE") {
		return refusal(statement[0].line, "a CREATE TABLE AS that generates rows")
	}
	const view = "forge table as select"
	if err := l.db.define(ctx, "CREATE VIEW "+quote(view)+" "+rest.sql()); err != nil {
		return l.explain(ctx, statement, err)
	}
	columns, err := l.db.columns(ctx, view)
	if err != nil {
		return l.explain(ctx, statement, err)
	}
	definitions := make([]string, len(columns))
	for i, c := range columns {
		definitions[i] = quote(c.name) + " " + c.declared
	}
	opening := statement[:len(statement)-len(rest)].sql()
	if err := l.db.define(ctx, fmt.Sprintf("DROP VIEW %s; %s (%s)", quote(view), opening, strings.Join(definitions, ", "))); err != nil {
		return invalidAt(statement[0].line, "table %s cannot be made: %v", name, err)
	}
	return nil
}

// finish retries what was waiting, and removes from the database what the project will not have.
func (l *loader) finish(ctx context.Context) error {
	for _, statement := range l.waiting {
		if _, err := l.run(ctx, statement); err != nil {
			kind, name, _ := subject(statement)
			l.notes.leaveOut(kind+" "+name, "SQLite cannot create it: %v", err)
		}
	}
	var drops []string
	for _, name := range l.virtual {
		l.notes.leaveOut("virtual table "+name, "virtual tables are not supported")
		for _, suffix := range shadowSuffixes {
			drops = append(drops, "DROP TABLE IF EXISTS "+quote(name+suffix))
		}
	}
	temporary, err := l.db.entries(ctx, "sqlite_temp_schema WHERE type != 'index' AND name NOT LIKE 'sqlite%'")
	if err != nil {
		return err
	}
	for _, entry := range temporary {
		l.notes.assume("The temporary %s %s ends with the script, so the project does not have it.", entry.Kind, entry.Name)
		drops = append(drops, fmt.Sprintf("DROP %s IF EXISTS temp.%s", entry.Kind, quote(entry.Name)))
	}
	for _, drop := range drops {
		if err := l.db.exec(ctx, drop); err != nil && !says(err, "use DROP VIEW") {
			return err
		}
	}
	return nil
}
