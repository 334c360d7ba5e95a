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
	db    *database
	notes *notes
	// lines gives, by folded name, the line on which each table got its name.
	lines map[string]int
	// begun is true once a schema statement has run, and uncommitted while one stands in an open transaction.
	begun, uncommitted bool
	// virtual names the virtual tables, which are never made.
	virtual []string
	// waiting holds the views, triggers and indexes that SQLite did not take where they stood.
	waiting []phrase
}

func (l *loader) load(ctx context.Context, text string) error {
	l.noteHiddenObjects(text)
	for statements := (script{newLexer(text)}); ctx.Err() == nil; {
		statement, err := statements.statement()
		switch {
		case err != nil:
			return err
		case statement == nil:
			return l.finish(ctx)
		case statement.starts(schemaVerbs) && !isAdministration(statement):
			err = l.apply(ctx, statement)
			l.begun, l.uncommitted = l.begun || statement.starts("CREATE"), true
		default:
			err = l.skip(statement)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *loader) apply(ctx context.Context, statement phrase) error {
	kind, name, rest := subject(statement)
	switch {
	case isInternal(name):
		return nil
	case statement.starts("CREATE VIRTUAL TABLE"):
		l.virtual = append(l.virtual, name)
		return nil
	case statement.starts("DROP"):
		return l.drop(ctx, statement)
	case statement.starts("CREATE") && kind == "table":
		if err := l.admitTable(statement); err != nil {
			return err
		}
		if rest.starts("AS") {
			return l.copyColumns(ctx, statement)
		}
	case rest.is("RENAME TO _"):
		delete(l.lines, fold(name))
		l.lines[fold(rest[2].value())] = statement[0].line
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

// admitTable records where a table is made, and refuses what SQLite would take in another sense than was meant.
func (l *loader) admitTable(statement phrase) error {
	_, name, rest := subject(statement)
	if l.lines[fold(name)] == 0 {
		l.lines[fold(name)] = statement[0].line
	}
	if len(l.lines) > maxLiveTables {
		return invalidAt(statement[0].line, "there are too many tables; the limit is %d", blueprint.MaxEntities)
	}
	for _, item := range rest.at(0).inner.split(",") {
		if item.starts("LIKE _") && l.lines[fold(item[1].value())] > 0 {
			return invalidAt(item[0].line, "SQLite cannot read `%s`; list the table's columns instead", item)
		}
	}
	return nil
}

// run applies a statement as it was written or, failing that, in translation. It returns the form that it tried last.
func (l *loader) run(ctx context.Context, statement phrase) (phrase, error) {
	err := l.db.change(ctx, statement)
	if err == nil || says(err, "already exists") {
		return statement, err
	}
	translation := translate(statement)
	if len(translation) == 1 && translation[0].sql() == statement.sql() {
		return statement, err
	}
	for _, part := range translation {
		if err := l.db.change(ctx, part); err != nil {
			return part, err
		}
	}
	l.notes.Assume("Parts of the schema are in another SQL dialect, and were read as their SQLite equivalents.")
	return statement, nil
}

// drop accepts the removal of what does not exist, with which many scripts begin.
func (l *loader) drop(ctx context.Context, statement phrase) error {
	kind, name, _ := subject(statement)
	if !l.begun {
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
	if kind == "table" {
		delete(l.lines, fold(name))
	}
	return nil
}

// copyColumns gives CREATE TABLE AS SELECT its columns without running the query.
func (l *loader) copyColumns(ctx context.Context, statement phrase) error {
	_, name, rest := subject(statement)
	if !rest.starts("AS SELECT") || rest.find("FROM") < 0 || rest.flat().find("WITH") >= 0 {
		return refusal(statement[0].line, "a CREATE TABLE AS that is not a plain SELECT ... FROM")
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
			l.notes.LeaveOut(kind+" "+name, "SQLite cannot create it: %v", err)
		}
	}
	var drops []string
	for _, name := range l.virtual {
		l.notes.LeaveOut("virtual table "+name, "virtual tables are not supported")
		for _, suffix := range shadowSuffixes {
			drops = append(drops, "DROP TABLE IF EXISTS "+quote(name+suffix))
		}
	}
	temporary, err := l.db.entries(ctx, "sqlite_temp_schema WHERE type != 'index' AND name NOT LIKE 'sqlite%'")
	if err != nil {
		return err
	}
	for _, entry := range temporary {
		l.notes.Assume("The temporary %s %s ends with the script, so the project does not have it.", entry.Kind, entry.Name)
		drops = append(drops, fmt.Sprintf("DROP %s IF EXISTS temp.%s", entry.Kind, quote(entry.Name)))
	}
	for _, drop := range drops {
		if err := l.db.exec(ctx, drop); err != nil && !says(err, "use DROP VIEW") {
			return err
		}
	}
	return nil
}
