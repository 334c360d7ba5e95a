package sqlschema

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

// workingObjects returns the special indexes, the views and the triggers, each after what it uses. SQLite accepts a
// view or a trigger that names something missing, and fails only on use, so each is tried out alone.
func workingObjects(ctx context.Context, db *database, notes *notes) ([]blueprint.SchemaObject, error) {
	working, err := db.entries(ctx, `sqlite_schema WHERE type = 'index' AND name IN (
		SELECT list.name FROM sqlite_schema AS t, pragma_index_list(t.name) AS list
		WHERE t.type = 'table' AND NOT `+expressible+`)`)
	if err != nil {
		return nil, err
	}
	waiting, err := db.entries(ctx, "sqlite_schema WHERE type IN ('view', 'trigger')")
	if err != nil {
		return nil, err
	}
	for _, object := range waiting {
		if err := db.remove(ctx, object); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(waiting, func(a, b blueprint.SchemaObject) int { return strings.Compare(b.Kind, a.Kind) }) // views first

	faults := map[blueprint.SchemaObject]error{}
	for before := -1; before != len(waiting) && ctx.Err() == nil; {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(object blueprint.SchemaObject) bool {
			if faults[object] = db.install(ctx, object); faults[object] == nil {
				working = append(working, object)
			}
			return faults[object] == nil
		})
		for _, object := range waiting {
			if says(faults[object], "out of memory") {
				return nil, task.Invalidf("%s %s is refused: it needs too much memory", object.Kind, object.Name)
			}
		}
	}
	for _, object := range waiting {
		notes.LeaveOut(object.Kind+" "+object.Name, "it cannot work in the project's database: %v", faults[object])
	}
	return working, nil
}

func (db *database) remove(ctx context.Context, object blueprint.SchemaObject) error {
	return db.exec(ctx, fmt.Sprintf("DROP %s IF EXISTS %s", object.Kind, quote(object.Name)))
}

// install creates a view or a trigger, and keeps it only if a statement that uses it compiles.
func (db *database) install(ctx context.Context, object blueprint.SchemaObject) error {
	if err := db.define(ctx, object.SQL); err != nil {
		return err
	}
	use := "SELECT * FROM " + quote(object.Name)
	var err error
	if object.Kind == "trigger" {
		use, err = db.firing(ctx, readTrigger(object))
	}
	if err == nil {
		err = db.compile(ctx, use)
	}
	if err != nil {
		_ = db.remove(ctx, object) // the first error is the one to report
	}
	return err
}

// firing returns a statement that would fire the trigger.
func (db *database) firing(ctx context.Context, t trigger) (string, error) {
	switch t.event {
	case "insert":
		return "INSERT INTO " + quote(t.table) + " DEFAULT VALUES", nil
	case "delete":
		return "DELETE FROM " + quote(t.table), nil
	}
	assignments, err := query(ctx, db, func(s *string) []any { return []any{s} },
		`SELECT format('"%w" = NULL', name) FROM pragma_table_info(?)`, t.table)
	return "UPDATE " + quote(t.table) + " SET " + strings.Join(assignments, ", "), err
}

// trigger is the outline of a CREATE TRIGGER statement.
type trigger struct {
	event string // "insert", "update" or "delete"
	table string
	// always is true if no column list or WHEN narrows the event.
	always bool
	body   phrase
}

func readTrigger(object blueprint.SchemaObject) trigger {
	_, _, rest := subject(parse(object.SQL))
	rest = rest.from(rest.find("INSERT|UPDATE|DELETE"))
	target := rest.from(rest.find("ON") + 1)
	target = target.from(target.match("_ ."))
	return trigger{
		event:  fold(rest.at(0).text),
		table:  target.at(0).value(),
		always: rest.starts("_ ON") && target.starts("_ FOR? EACH? ROW? BEGIN"),
		body:   target.from(target.find("BEGIN") + 1),
	}
}

// adoptTriggers fits the triggers and the entities to each other.
func (s *schema) adoptTriggers() {
	for i, object := range s.objects {
		if object.Kind == "trigger" {
			s.markTouched(readTrigger(object))
			s.objects[i].SQL = s.nameInsertedColumns(parse(object.SQL)).sql()
		}
	}
}

// markTouched makes a column read-only if the trigger overwrites it with the present time on every update.
func (s *schema) markTouched(t trigger) {
	e := s.entity(t.table)
	where := t.body.find("WHERE")
	if e == nil || t.event != "update" || !t.always || !t.body.starts("UPDATE _ SET _ =") || where < 0 ||
		!sameName(t.body[1].value(), t.table) {
		return
	}
	f := e.field(t.body[3].value())
	if now, ok := readClock(t.body[5:where]); ok && now.gives == blueprint.DateTime && f != nil && e.setAutoUpdated(f) {
		s.Assume("%s is set on every write, as its trigger does, so callers cannot write it.", e.label(f))
	}
}

// nameInsertedColumns gives a column list to each INSERT that counts on the columns of a table that gained a key.
func (s *schema) nameInsertedColumns(statement phrase) phrase {
	for i := 0; i < len(statement); i++ {
		if !statement[i:].starts("INTO _ VALUES|SELECT") {
			continue
		}
		if e := s.entity(statement[i+1].value()); e != nil && len(e.Fields) > len(e.source.columns) {
			var names []string
			for _, c := range e.source.columns {
				if c.generated == nil {
					names = append(names, quote(c.name))
				}
			}
			statement = slices.Insert(statement, i+2, parse(" ("+strings.Join(names, ", ")+")")...)
		}
	}
	return statement
}
