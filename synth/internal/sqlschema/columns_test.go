package sqlschema_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// columnTests give what follows the name of a column x, and the field over it.
var columnTests = []struct {
	sql, want string
	unmet     bool
}{
	{sql: "NVARCHAR(40) NOT NULL", want: "string length<=40"},
	{sql: "[nvarchar](40) NULL", want: "string optional length<=40"},
	{sql: "[decimal](8, 2) NOT NULL", want: "decimal scale=2"},
	{sql: "UNSIGNED BIG INT", want: "integer optional >=0"},
	{sql: "DOUBLE PRECISION", want: "number optional"},
	{sql: "NUMERIC(5)", want: "integer optional"},
	{sql: "TINYINT(1)", want: "boolean optional"},
	{sql: "TIMESTAMP WITH TIME ZONE", want: "datetime optional"},
	{sql: "POINT", want: "string optional"},
	{sql: "INT[3]", want: "json optional"},
	{sql: "", want: "string optional"},
	{sql: "TEXT UNIQUE COLLATE NOCASE", want: "string optional unique nocase"},
	{sql: "INT AS (id * 2) STORED", want: "integer optional auto=computed (id * 2)"},
	{sql: "TEXT COLLATE RTRIM", want: "string optional", unmet: true},
	{sql: "INT UNIQUE ON CONFLICT REPLACE", want: "integer optional unique", unmet: true},
	{sql: "SERIAL", want: "integer optional", unmet: true},

	{sql: "INT NOT NULL DEFAULT (-1)", want: "integer default=-1"},
	{sql: "INT DEFAULT 9223372036854775807", want: "integer optional default=9223372036854775807"},
	{sql: "TEXT DEFAULT 'it''s'", want: `string optional default="it's"`},
	{sql: `TEXT DEFAULT "new"`, want: `string optional default="new"`},
	{sql: "TEXT DEFAULT CURRENT_DATE", want: "date optional default=now"},
	{sql: "TEXT DEFAULT (datetime('now', 'localtime'))", want: "datetime optional default=now"},
	{sql: "TIMESTAMP DEFAULT LOCALTIMESTAMP", want: "datetime optional default=now"},
	{sql: "DATETIME DEFAULT '2020-01-02 03:04:05'", want: `datetime optional default="2020-01-02T03:04:05Z"`},
	{sql: "DATETIME DEFAULT (datetime('now', '+1 day'))", want: "datetime optional", unmet: true},
	{sql: "TEXT DEFAULT (hex(randomblob(8)))", want: "string optional", unmet: true},
	{sql: "TEXT DEFAULT CURRENT_USER", want: "string optional", unmet: true},
	{sql: "INT DEFAULT 0 CHECK (x > 0)", want: "integer optional >0", unmet: true},

	{sql: "INT CHECK (x BETWEEN 1 AND 5)", want: "integer optional >=1 <=5"},
	{sql: "REAL CHECK (-1.5 < x AND (t.x <= 2))", want: "number optional >-1.5 <=2"},
	{sql: "DECIMAL(6,2) CHECK (x >= '0.01')", want: "decimal scale=2 optional >=0.01"},
	{sql: "INT CHECK (x IS NULL OR x > 0)", want: "integer optional >0"},
	{sql: "INT CHECK (x IS NOT NULL)", want: "integer"},
	{sql: "INT CHECK (x IN (0, 1)) DEFAULT 1", want: "boolean optional default=true"},
	{sql: "INT CHECK (x IN (3, 1, 2))", want: "integer optional >=1 <=3"},
	{sql: "INT CHECK (typeof(x) = 'integer')", want: "integer"},
	{sql: "INT CHECK (x IS NULL OR typeof(x) = 'integer')", want: "integer optional"},
	{sql: "TEXT CHECK (x = 'a' OR x IN ('b', 'c'))", want: "enum a|b|c optional"},
	{sql: "TEXT CHECK (x <> '')", want: "string optional length>=1"},
	{sql: "TEXT CHECK (length(x) > 2 AND length(x) < 9)", want: "string optional length>=3 length<=8"},
	{sql: "TEXT CHECK (x IS date(x))", want: "date optional"},
	{sql: "TEXT CHECK (date(x) IS NOT NULL)", want: "date"},
	{sql: "TEXT CHECK (json_valid(x))", want: "json optional"},
	{sql: "TEXT CHECK (x LIKE '%_@_%._%')", want: "email optional"},
	{sql: "INT CHECK (x > 0 AND x % 2 = 0)", want: "integer optional >0", unmet: true},
	{sql: "INT CHECK (x > 0 AND x < 5 OR x = 9)", want: "integer optional", unmet: true},
	{sql: "INT CHECK (x NOT BETWEEN 1 AND 5)", want: "integer optional", unmet: true},
	{sql: "INT CHECK (x > 1 + 2)", want: "integer optional", unmet: true},
	{sql: "INT CHECK (x IN (1, 3))", want: "integer optional", unmet: true},
	{sql: "INT CHECK (x IS 3)", want: "integer optional", unmet: true},
	{sql: "INT CHECK (x > 1) CHECK (x < 2)", want: "integer optional >1", unmet: true},
	{sql: "TEXT CHECK (x NOT IN ('a'))", want: "string optional", unmet: true},
	{sql: "TEXT CHECK (x GLOB '[0-9]*')", want: "string optional", unmet: true},
	{sql: "INT, y INT, CHECK (y IS NULL OR x > 0)", want: "integer optional", unmet: true},
	{sql: "INT, y INT, CHECK (x IS NOT NULL OR y IS NOT NULL)", want: "integer optional", unmet: true},

	{sql: "INT REFERENCES T ON DELETE SET NULL", want: "integer optional -> t.id set_null"},
	{sql: "TEXT REFERENCES t (ID)", want: "integer optional -> t.id restrict"},
	{sql: "INT NOT NULL REFERENCES t", want: "integer optional -> t.id restrict"},
	{sql: "TEXT REFERENCES t (code), code TEXT UNIQUE", want: "string optional -> t.code restrict"},
	{sql: "TEXT REFERENCES t (code), code TEXT", want: "string optional", unmet: true},
	{sql: "INT REFERENCES nowhere", want: "integer optional", unmet: true},
}

func TestColumns(t *testing.T) {
	for _, test := range columnTests {
		t.Run(test.sql, func(t *testing.T) {
			reading := mustRead(t, "CREATE TABLE t (id INTEGER PRIMARY KEY, x "+test.sql+")")
			require.Equal(t, test.want, describeField(*reading.Blueprint.Entity("t").Field("x")))
			require.Equal(t, test.unmet, len(unmet(reading)) > 0, "unmet: %v", unmet(reading))
		})
	}
}
