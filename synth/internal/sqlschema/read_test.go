package sqlschema_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/sqlschema"
)

const oneTable = "CREATE TABLE t (id INTEGER PRIMARY KEY);\n"

// repeat formats the numbers from 1 to n.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1)
	}
	return b.String()
}

func TestRefusals(t *testing.T) {
	const endless = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT * FROM c"
	tests := []struct {
		name, sql string
		line      int // 0 if the fault is the whole text's
		cause     string
	}{
		{"blank", " \n-- nothing\n", 0, "no tables"},
		{"only rows", "INSERT INTO t VALUES (1);", 0, "no tables"},
		{"all dropped", oneTable + "DROP TABLE t;", 0, "no tables"},
		{"prose", "\n\nhello world", 3, "is not SQL"},
		{"database file", "SQLite format 3\x00\x10", 0, "binary SQLite database"},
		{"UTF-16", "\xff\xfeC\x00R\x00", 0, "save it as UTF-8"},
		{"Latin-1", oneTable + "CREATE TABLE caf\xe9 (x);", 2, "not UTF-8"},
		{"syntax", "CREATE TABLE t (\n a INT,\n b INT NOT NUL,\n c INT\n);", 3, `near "NUL"`},
		{"last comma", "CREATE TABLE t (\r\n a INT,\r\n);", 3, `near ")"`},
		{"no semicolon", "CREATE TABLE a (x)\nCREATE TABLE b (x)", 2, "a semicolon is missing"},
		{"open quote", oneTable + "INSERT INTO t VALUES ('a);", 2, "never closed"},
		{"open comment", oneTable + "/* CREATE TABLE u (x);", 2, "never closed"},
		{"open parenthesis", oneTable + "CREATE TABLE u (x;", 2, "never closed"},
		{"table twice", oneTable + oneTable, 2, "already exists"},
		{"empty name", oneTable + `CREATE TABLE u ("" INT);`, 2, "empty name"},

		{"ATTACH", oneTable + "ATTACH 'other.db' AS other;", 2, "ATTACH is refused"},
		{"VACUUM INTO", oneTable + "VACUUM INTO 'copy.db';", 2, "VACUUM INTO is refused"},
		{"extension", oneTable + "SELECT load_extension('x');", 2, "load_extension is refused"},
		{"catalogue", oneTable + "UPDATE sqlite_master SET sql = '';", 2, "writing to sqlite_master"},
		{"endless table", oneTable + "CREATE TABLE u AS " + endless, 2, "CREATE TABLE AS"},
		{"endless subquery", oneTable + "CREATE OR REPLACE TABLE u AS SELECT * FROM (" + endless + ")", 2, "CREATE TABLE AS"},
		{"other file", oneTable + ".read more.sql", 2, "needs another file"},
		{"rolled back", "BEGIN;\n" + oneTable + "ROLLBACK;", 3, "ROLLBACK undoes"},

		{"many tables", repeat(101, "CREATE TABLE t%d (x);\n"), 101, "101 tables; the limit is 100"},
		{"very many tables", repeat(5000, "CREATE TABLE t%d (x);\n"), 501, "the limit is 100"},
		{"many columns", oneTable + "CREATE TABLE u (" + repeat(200, "c%d, ") + "z);", 2, "201 columns; the limit is 200"},
		{"no room for a key", "CREATE TABLE u (" + repeat(199, "c%d, ") + "z);", 1, "the limit is 200"},
		{"deep", "CREATE TABLE u (x CHECK " + strings.Repeat("(", 200), 1, "the limit is 100"},
		{"long", "CREATE VIEW v AS SELECT " + strings.Repeat("1+", 60_000), 1, "the limit is 100000"},

		{"enum type", "CREATE TYPE mood AS ENUM ('sad');", 1, "PostgreSQL"},
		{"inheritance", oneTable + "CREATE TABLE u (x int) INHERITS (t);", 2, "PostgreSQL"},
		{"LIKE", oneTable + "CREATE TABLE u (LIKE t INCLUDING DEFAULTS);", 2, "list the table's columns"},
		{"COPY", oneTable + "COPY t (id) FROM stdin;\n1\n\\.", 2, "--schema-only"},
		{"other schema", "CREATE TABLE sales.t (x int);", 1, "unknown database sales"},
		{"SET column", "CREATE TABLE t (x SET('a','b'));", 1, "MySQL"},
		{"backslash", oneTable + `INSERT INTO t VALUES ('it\'s');`, 2, "MySQL"},
		{"DELIMITER", oneTable + "DELIMITER ;;", 2, "MySQL"},
		{"SELECT INTO", oneTable + "SELECT * INTO u FROM t;", 2, "SELECT INTO is refused"},
	}
	folder := t.TempDir()
	t.Chdir(folder)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := sqlschema.Read(t.Context(), test.sql)
			var refusal *task.Error
			require.ErrorAs(t, err, &refusal)
			require.Equal(t, task.InvalidRequest, refusal.Code)
			require.ErrorContains(t, err, test.cause)
			if test.line > 0 {
				require.ErrorContains(t, err, fmt.Sprintf("line %d of the schema", test.line))
			}
		})
	}
	written, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Empty(t, written)
}

func TestScriptsThatEndAsOneTable(t *testing.T) {
	want := mustRead(t, oneTable).Blueprint
	for _, sql := range []string{
		"create table t (id integer primary key)",
		"DROP TABLE IF EXISTS a, b CASCADE; DROP VIEW v;\n" + oneTable,
		".mode column\n# it's a comment\nPRAGMA journal_mode = WAL;;\n" + oneTable + "VACUUM; ANALYZE;",
		oneTable + "BEGIN; INSERT INTO t VALUES (1); ROLLBACK;",
		oneTable + repeat(2000, "INSERT INTO t VALUES (%d);\n"),
		oneTable + "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) INSERT INTO t SELECT x FROM c;",
		strings.Repeat("CREATE TABLE IF NOT EXISTS t (id INTEGER PRIMARY KEY);", 600),
		repeat(600, "CREATE TABLE u%[1]d (x); DROP TABLE u%[1]d;") + oneTable,
		"CREATE VIEW v AS SELECT 1; DROP VIEW v;" + oneTable,
		oneTable + "CREATE TEMP TABLE scratch (x);",
		"CREATE TABLE u (n INTEGER PRIMARY KEY, x); ALTER TABLE u DROP x; ALTER TABLE u RENAME n TO id; ALTER TABLE u RENAME TO t;",
		"CREATE TABLE t (id integer NOT NULL); ALTER TABLE t ADD PRIMARY KEY (id);",
		"CREATE TABLE t (id bigint); ALTER TABLE t ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (START WITH 1);",
		"CREATE TABLE t (id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY);",
		"CREATE TABLE t (id SERIAL PRIMARY KEY);",
	} {
		require.Equal(t, want, mustRead(t, sql).Blueprint, "%.200s", sql)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := sqlschema.Read(ctx, oneTable)
	require.ErrorIs(t, err, context.Canceled)
}

func TestNamesAndClaims(t *testing.T) {
	reading := mustRead(t, `
		CREATE TABLE [InvoiceLine] ([InvoiceLineId] INTEGER PRIMARY KEY, "Größe" INT, grosse INT, UNIQUE ("Größe", grosse));
		CREATE TABLE health ("select" TEXT PRIMARY KEY);
		CREATE VIEW "all lines" AS SELECT * FROM InvoiceLine;`)

	line := reading.Blueprint.Entity("invoice_line")
	require.Equal(t, "InvoiceLineId", line.Field("invoice_line_id").Column)
	require.Equal(t, "Größe", line.Field("grosse").Column)
	require.Equal(t, "grosse", line.Field("grosse_2").Column)
	require.False(t, blueprint.ReservedPath(reading.Blueprint.Entity("health").Plural))

	require.Len(t, reading.Claims, 3)
	require.Equal(t, "table InvoiceLine", reading.Claims[0].Text)
	require.Contains(t, reading.Claims[0].Needs, blueprint.Need{Kind: blueprint.NeedRules, Entity: "invoice_line"})
	require.Equal(t, []blueprint.Need{{Kind: blueprint.NeedObject, Name: "all lines"}}, reading.Claims[2].Needs)
}

func TestObjects(t *testing.T) {
	reading := mustRead(t, `
		CREATE TRIGGER early AFTER INSERT ON t BEGIN INSERT INTO log VALUES (new.id); END;
		CREATE TABLE t (id INTEGER PRIMARY KEY);
		CREATE TABLE log (entry INT);
		CREATE VIEW outer_view AS SELECT * FROM inner_view;
		CREATE VIEW inner_view AS SELECT sqrt(id) FROM t;
		CREATE VIEW broken AS SELECT missing FROM t;
		CREATE VIEW ring AS SELECT * FROM ring;
		CREATE INDEX stray ON nowhere (x);
		CREATE TABLE rebuilt (id INTEGER PRIMARY KEY, x INT);
		DROP TABLE t;
		ALTER TABLE rebuilt RENAME TO t;
		CREATE TABLE copy AS SELECT id, x FROM t;`)

	var names []string
	for _, object := range reading.Blueprint.Objects {
		names = append(names, object.Name)
	}
	require.Equal(t, []string{"inner_view", "early", "outer_view"}, names)
	require.Contains(t, reading.Blueprint.Objects[1].SQL, `INTO log ("entry") VALUES`, "log gains a key column")
	require.ElementsMatch(t, []string{"index stray", "view broken", "view ring"}, unmet(reading))
	require.Equal(t, blueprint.Integer, reading.Blueprint.Entity("copy").Field("x").Type)
}

func TestViewsThatExpandWithoutBound(t *testing.T) {
	// The first view is large, so that its copies fill the memory before SQLite's own cap on references refuses them.
	var sql strings.Builder
	sql.WriteString(oneTable + "CREATE VIEW v0 AS SELECT id FROM t WHERE id != '" + strings.Repeat("x", 100_000) + "';\n")
	for i := range 30 {
		fmt.Fprintf(&sql, "CREATE VIEW v%d AS SELECT id FROM v%[2]d UNION SELECT id FROM v%[2]d;\n", i+1, i)
	}
	_, err := sqlschema.Read(t.Context(), sql.String())
	require.Regexp(t, "too much memory|takes too long", err)
}
