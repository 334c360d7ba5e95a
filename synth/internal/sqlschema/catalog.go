package sqlschema

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

// table is what SQLite knows of a table.
type table struct {
	name        string
	columns     []column
	indexes     []index
	foreignKeys []foreignKey
	checks      []phrase
	// resolvesConflicts is true if a constraint says ON CONFLICT IGNORE or REPLACE.
	resolvesConflicts bool
}

type column struct {
	name, declared string
	notNull        bool
	defaultSQL     string
	keyPosition    int // from 1; 0 if it is not in the primary key
	collation      string
	generated      phrase
}

// index is a whole index over plain columns.
type index struct {
	name    string
	unique  bool
	columns []indexColumn
}

type indexColumn struct{ name, collation string }

type foreignKey struct {
	table string
	// to is empty where the target's primary key is meant.
	from, to           []string
	onDelete, onUpdate string
}

// expressible is true of a row of pragma_index_list, called "list", if the blueprint has a way to say that index.
const expressible = "(NOT list.partial AND NOT EXISTS (SELECT 1 FROM pragma_index_xinfo(list.name) WHERE cid = -2))"

// entries returns rows of a catalogue table in the order of their making. source is the table and a WHERE clause.
func (db *database) entries(ctx context.Context, source string, args ...any) ([]blueprint.SchemaObject, error) {
	return query(ctx, db, func(o *blueprint.SchemaObject) []any { return []any{&o.Kind, &o.Name, &o.SQL} },
		"SELECT type, name, sql FROM "+source+" ORDER BY rowid", args...)
}

// tables describes the caller's tables. lines gives, by folded name, the line to report for each.
func (db *database) tables(ctx context.Context, lines map[string]int) ([]table, error) {
	entries, err := db.entries(ctx, `sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`)
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0:
		return nil, task.Invalidf("the spec defines no tables that can be served; %s", giveSQL)
	case len(entries) > blueprint.MaxEntities:
		return nil, invalidAt(lines[fold(entries[blueprint.MaxEntities].Name)], "there are %d tables; the limit is %d",
			len(entries), blueprint.MaxEntities)
	}
	tables := make([]table, len(entries))
	for i, entry := range entries {
		t := &tables[i]
		t.name = entry.Name
		if err := db.describe(ctx, t); err != nil {
			return nil, fmt.Errorf("describing table %s: %w", t.name, err)
		}
		if err := t.servable(); err != nil {
			return nil, invalidAt(lines[fold(t.name)], "%v", err)
		}
		t.readDefinition(parse(entry.SQL))
	}
	return tables, nil
}

func (t *table) servable() error {
	switch {
	case t.name == "" || slices.ContainsFunc(t.columns, func(c column) bool { return c.name == "" }):
		return errors.New("a table or one of its columns has an empty name")
	case len(t.columns) > blueprint.MaxFields:
		return fmt.Errorf("table %s has %d columns; the limit is %d", t.name, len(t.columns), blueprint.MaxFields)
	case len(t.columns) == blueprint.MaxFields && len(t.primaryKey()) == 0:
		return fmt.Errorf("table %s has no primary key and no room for one; the limit is %d columns", t.name, blueprint.MaxFields)
	}
	return nil
}

func (db *database) describe(ctx context.Context, t *table) (err error) {
	if t.columns, err = db.columns(ctx, t.name); err != nil {
		return err
	}
	if t.indexes, err = db.indexes(ctx, t.name); err != nil {
		return err
	}
	t.foreignKeys, err = db.foreignKeys(ctx, t.name)
	return err
}

func (db *database) columns(ctx context.Context, table string) ([]column, error) {
	return query(ctx, db, func(c *column) []any { return []any{&c.name, &c.declared, &c.notNull, &c.defaultSQL, &c.keyPosition} },
		`SELECT name, type, "notnull", ifnull(dflt_value, ''), pk FROM pragma_table_xinfo(?) ORDER BY cid`, table)
}

func (db *database) indexes(ctx context.Context, table string) ([]index, error) {
	indexes, err := query(ctx, db, func(x *index) []any { return []any{&x.name, &x.unique} },
		`SELECT name, "unique" FROM pragma_index_list(?) AS list WHERE `+expressible+` ORDER BY seq DESC`, table)
	for i := 0; err == nil && i < len(indexes); i++ {
		indexes[i].columns, err = query(ctx, db, func(c *indexColumn) []any { return []any{&c.name, &c.collation} },
			"SELECT name, coll FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno", indexes[i].name)
	}
	return indexes, err
}

func (db *database) foreignKeys(ctx context.Context, table string) ([]foreignKey, error) {
	type pair struct {
		key      foreignKey
		position int
		from, to string
	}
	pairs, err := query(ctx, db, func(p *pair) []any {
		return []any{&p.position, &p.from, &p.to, &p.key.table, &p.key.onDelete, &p.key.onUpdate}
	}, `SELECT seq, "from", ifnull("to", ''), "table", on_delete, on_update FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq`, table)
	var keys []foreignKey
	for _, p := range pairs {
		if p.position == 0 {
			keys = append(keys, p.key)
		}
		key := &keys[len(keys)-1]
		key.from = append(key.from, p.from)
		if p.to != "" {
			key.to = append(key.to, p.to)
		}
	}
	return keys, err
}

func isConstraint(item phrase) bool { return item.starts("CONSTRAINT|PRIMARY|UNIQUE|CHECK|FOREIGN") }

// readDefinition takes from CREATE TABLE what no pragma tells: checks, collations and generating expressions.
func (t *table) readDefinition(definition phrase) {
	for position, item := range definition.at(definition.find("()")).inner.split(",") {
		for i := range item {
			if item[i:].starts("CHECK ()") {
				t.checks = append(t.checks, item[i+1].inner)
			}
		}
		t.resolvesConflicts = t.resolvesConflicts || item.find("ON CONFLICT IGNORE|REPLACE") >= 0
		if position >= len(t.columns) {
			continue
		}
		if item[1:].starts("_ ()") && item[1].text != item[1].value() { // SQLite drops what follows a quoted type: [nvarchar](40)
			t.columns[position].declared = item[1].value() + item[2:3].sql()
		}
		if i := item.find("COLLATE _"); i >= 0 {
			t.columns[position].collation = item[i+1].value()
		}
		if i := item.find("AS ()"); i >= 0 {
			t.columns[position].generated = item[i+1].inner
		}
	}
}

// primaryKey returns the names of the key's columns, in its order.
func (t *table) primaryKey() []string {
	columns := slices.DeleteFunc(slices.Clone(t.columns), func(c column) bool { return c.keyPosition == 0 })
	slices.SortFunc(columns, func(a, b column) int { return a.keyPosition - b.keyPosition })
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}
