// Package sqlschema reads a SQL schema into a blueprint.
//
// The text is split into statements, of which an in-memory SQLite runs only those that shape the schema. What SQLite
// then holds is mapped to entities. Whatever the blueprint cannot carry becomes an unmet claim.
package sqlschema

import (
	"context"
	"fmt"
	"time"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

type notes = blueprint.Notes

const timeLimit = 5 * time.Second

// Read returns the blueprint of a schema, with a claim for each table and object. The blueprint is valid, and the same
// text gives the same reading. A text that cannot be read gives a task.InvalidRequest; if ctx ends, its error.
func Read(ctx context.Context, text string) (blueprint.Reading, error) {
	if err := refuseOtherFormats(text); err != nil {
		return blueprint.Reading{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	reading, err := read(limited, text)
	switch {
	case ctx.Err() != nil:
		return blueprint.Reading{}, ctx.Err()
	case limited.Err() != nil:
		return blueprint.Reading{}, task.Invalidf("the schema takes too long to read; the limit is %s", timeLimit)
	}
	return reading, err
}

func read(ctx context.Context, text string) (blueprint.Reading, error) {
	db, err := openDatabase(ctx)
	if err != nil {
		return blueprint.Reading{}, fmt.Errorf("opening SQLite: %w", err)
	}
	defer db.close()

	notes := &notes{}
	loader := &loader{db: db, notes: notes, lines: map[string]int{}}
	if err := loader.load(ctx, text); err != nil {
		return blueprint.Reading{}, err
	}
	tables, err := db.tables(ctx, loader.lines)
	if err != nil {
		return blueprint.Reading{}, err
	}
	objects, err := workingObjects(ctx, db, notes)
	if err != nil {
		return blueprint.Reading{}, err
	}
	reading := newSchema(tables, objects, notes).reading()
	if err := reading.Blueprint.Validate(); err != nil {
		return blueprint.Reading{}, task.Invalidf("the schema cannot be served: %v", err)
	}
	return reading, nil
}

func invalidAt(line int, format string, args ...any) error {
	return task.Invalidf("line %d of the schema: %s", line, fmt.Sprintf(format, args...))
}
