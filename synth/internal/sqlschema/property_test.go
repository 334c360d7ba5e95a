package sqlschema_test

import (
	"database/sql"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/sqlschema"
)

// TestMain seeds the properties. -rapid.seed=0 and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func drawSchema(t *rapid.T) string {
	tables := []string{"user", "Users", `"order"`, "[Order Details]", "docs", "`größe`", `"?"`}
	columns := []string{"id", "UserId", "user_id", `"group"`, "[2nd]", "名前"}
	var b strings.Builder
	for _, table := range rapid.SliceOfNDistinct(rapid.SampledFrom(tables), 1, 4, rapid.ID).Draw(t, "tables") {
		own := rapid.SliceOfNDistinct(rapid.SampledFrom(columns), 1, 4, rapid.ID).Draw(t, "columns")
		var items []string
		for _, name := range own {
			items = append(items, strings.Join([]string{
				name,
				pick(t, "INTEGER", "TEXT", "VARCHAR(3)", "DECIMAL(5,2)", "DATE", "BOOL", "BLOB", ""),
				pick(t, "", "NOT NULL", "UNIQUE", "NOT NULL UNIQUE"),
				pick(t, "", "DEFAULT 0", "DEFAULT 'a'", "DEFAULT CURRENT_TIMESTAMP"),
				pick(t, "", "REFERENCES "+pick(t, tables...)+pick(t, "", " (id)", " ON DELETE SET NULL")),
			}, " "))
		}
		one, other := pick(t, own...), pick(t, own...)
		items = append(items, fmt.Sprintf("CHECK (%s %s)", one, pick(t, "> 0", "IN (0, 1)", "IN ('a', 'b')", "< "+other, "NOT NULL")))
		pair := fmt.Sprintf("(%s, %s)", one, other)
		items = append(items,
			pick(t, "PRIMARY KEY ("+own[0]+")", "PRIMARY KEY "+pair, "UNIQUE "+pair),
			pick(t, "CHECK ("+other+" <> '')", "FOREIGN KEY "+pair+" REFERENCES "+pick(t, tables...)))
		fmt.Fprintf(&b, "CREATE TABLE %s (%s);\n", table, strings.Join(items, ", "))
	}
	return b.String()
}

func TestEverySchemaGivesOneValidBlueprint(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		schema := drawSchema(rt)
		reading, err := sqlschema.Read(t.Context(), schema)
		require.NoError(rt, err, schema)
		require.NoError(rt, reading.Blueprint.Validate(), schema)
		require.Len(rt, reading.Blueprint.Entities, strings.Count(schema, "CREATE TABLE"))

		again, err := sqlschema.Read(t.Context(), schema)
		require.NoError(rt, err)
		require.Equal(rt, reading, again)
	})
}

func TestDamagedSchemasAreReadOrRefused(t *testing.T) {
	forEachSample(t, func(t *testing.T, _, schema string) {
		rapid.Check(t, func(rt *rapid.T) {
			words := strings.SplitAfter(schema, " ")
			for range 2 {
				words[rapid.IntRange(0, len(words)-1).Draw(rt, "place")] = pick(rt, "", ", ", "() ", "; ", pick(rt, words...))
			}
			if _, err := sqlschema.Read(t.Context(), strings.Join(words, "")); err != nil {
				var refusal *task.Error
				require.ErrorAs(rt, err, &refusal)
				require.Equal(rt, task.InvalidRequest, refusal.Code)
			}
		})
	})
}

func drawCondition(t *rapid.T, depth int) string {
	if depth > 0 && rapid.Bool().Draw(t, "compound") {
		joined := drawCondition(t, depth-1) + pick(t, " AND ", " AND ", " OR ") + drawCondition(t, depth-1)
		return fmt.Sprintf(pick(t, "%s", "(%s)", "NOT (%s)"), joined)
	}
	n, m := pick(t, "-2", "0", "1", "1.5", "3", "'2'"), pick(t, "-1", "2", "4")
	operator := pick(t, " < ", " <= ", " > ", " >= ", " = ", " <> ", " IS ")
	return pick(t, "x"+operator+n, n+operator+"x", "x BETWEEN "+n+" AND "+m, "x IN ("+n+", "+m+")", "x IS NULL", "x IS NOT NULL")
}

func inRange(f *blueprint.Field, value float64) bool {
	low, high := blueprint.Bound{Value: math.Inf(-1)}, blueprint.Bound{Value: math.Inf(1)}
	if f.Min != nil {
		low = *f.Min
	}
	if f.Max != nil {
		high = *f.Max
	}
	return (value > low.Value || value == low.Value && !low.Exclusive) && (value < high.Value || value == high.Value && !high.Exclusive)
}

func TestAMetCheckAcceptsWhatSQLiteAccepts(t *testing.T) {
	db, err := sql.Open("sqlite3", ":memory:")
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)

	rapid.Check(t, func(rt *rapid.T) {
		schema := "CREATE TABLE t (id INTEGER PRIMARY KEY, x INT CHECK (" + drawCondition(rt, 2) + "))"
		reading, err := sqlschema.Read(t.Context(), schema)
		require.NoError(rt, err)
		f := reading.Blueprint.Entities[0].Field("x")
		if len(unmet(reading)) > 0 || f.Type != blueprint.Integer {
			return
		}
		_, err = db.Exec("DROP TABLE IF EXISTS t; " + schema)
		require.NoError(rt, err)
		_, err = db.Exec("INSERT INTO t (x) VALUES (NULL)")
		require.Equal(rt, err == nil, f.Optional, "null in %s", schema)
		for value := -4; value <= 6; value++ {
			_, err = db.Exec("INSERT INTO t (x) VALUES (?)", value)
			require.Equal(rt, err == nil, inRange(f, float64(value)), "%d in %s", value, schema)
		}
	})
}
