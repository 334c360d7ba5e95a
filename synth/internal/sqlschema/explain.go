package sqlschema

import (
	"context"
	"slices"
	"sort"
	"strings"
)

// dialectSigns are phrases that SQLite cannot read, and that tell which database a schema was written for.
var dialectSigns = []struct{ dialect, pattern string }{
	{"PostgreSQL", "CREATE|ALTER TYPE|DOMAIN|POLICY|MATERIALIZED"},
	{"PostgreSQL", "INHERITS|EXCLUDE|ILIKE|::|~|$$"},
	{"PostgreSQL", "USING gin|gist|brin"},
	{"PostgreSQL", "ALTER COLUMN _ TYPE|SET"},
	{"MySQL", "DELIMITER|FULLTEXT|SPATIAL|MODIFY|ENGINE|AUTO_INCREMENT"},
	{"MySQL", "SET ("},
	{"MySQL", "ADD UNIQUE? KEY|INDEX"},
	{"SQL Server", "EXEC|DECLARE|PRINT|NOCHECK|PAD_INDEX|CLUSTERED|OBJECT_ID"},
	{"Oracle", "VARCHAR2|TABLESPACE"},
	{"another SQL dialect", "CREATE OR? REPLACE? FUNCTION|PROCEDURE|ROLE|USER"},
	{"another SQL dialect", "PARTITION"},
}

// dialectOf returns a remark on the dialect that the tokens are in, or "" if they show none.
func dialectOf(flat phrase) string {
	for _, sign := range dialectSigns {
		if flat.find(sign.pattern) >= 0 {
			return "this looks like " + sign.dialect + ", so write that part for SQLite"
		}
	}
	return ""
}

// says reports whether the error's message holds any of the texts. SQLite gives all faults of SQL the same code.
func says(err error, texts ...string) bool {
	return err != nil && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(err.Error(), text) })
}

// explain turns SQLite's complaint about a statement into an error for the caller.
func (l *loader) explain(ctx context.Context, statement phrase, err error) error {
	flat := statement.flat()
	line := flat[0].line
	switch {
	case says(err, "not authorized"):
		return invalidAt(line, "the statement is refused: %v", err)
	case says(err, "out of memory", "too big"):
		return invalidAt(line, "the statement is refused: it needs too much memory")
	case says(err, "syntax error", "unrecognized token"):
		// The driver hides the offset. The shortest prefix that draws the same complaint ends at the fault.
		fault := sort.Search(len(flat), func(i int) bool { return says(l.db.compile(ctx, flat[:i+1].sql()), err.Error()) })
		line = max(line, flat.at(fault).line)
	}
	onLine := slices.DeleteFunc(slices.Clone(flat), func(t token) bool { return t.line != line })
	if dialect := dialectOf(flat); dialect != "" && says(err, "syntax error", "unrecognized token") {
		return invalidAt(line, "SQLite cannot read `%s`: %v; %s", onLine, err, dialect)
	}
	return invalidAt(line, "SQLite cannot read `%s`: %v", onLine, err)
}
