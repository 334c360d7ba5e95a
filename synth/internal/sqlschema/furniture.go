package sqlschema

import (
	"regexp"
	"strings"
)

// hiddenObject matches a view or a trigger that mysqldump wrote inside a comment that only MySQL runs.
var hiddenObject = regexp.MustCompile("(?i)/\\*!\\d+\\s+(?:CREATE\\s+)?(VIEW|TRIGGER)\\s+`?([^`\\s]+)")

func (l *loader) noteHiddenObjects(text string) {
	for _, match := range hiddenObject.FindAllStringSubmatch(text, -1) {
		l.notes.LeaveOut(strings.ToLower(match[1])+" "+match[2], "it is written for MySQL, inside a /*! comment")
	}
}

// isAdministration reports whether a schema statement is about a database server, and leaves the tables alone.
func isAdministration(statement phrase) bool {
	return statement.starts("_ DATABASE|SCHEMA|EXTENSION|SEQUENCE") ||
		statement.starts("ALTER") && statement.from(max(0, len(statement)-3)).is("OWNER TO _")
}

// skip passes a statement that leaves the schema alone, and refuses one that only seems to.
func (l *loader) skip(head phrase) error {
	switch {
	case head.starts("VACUUM|SELECT") && head.find("INTO") >= 0:
		return refusal(head[0].line, strings.ToUpper(head[0].text)+" INTO")
	case head.starts("ROLLBACK") && l.uncommitted:
		return invalidAt(head[0].line, "ROLLBACK undoes part of the schema; remove it, or the statements that it undoes")
	case head.starts("BEGIN|START|COMMIT|END|SAVEPOINT"):
		l.uncommitted = false
	case head.starts(dataVerbs):
		return l.skipData(head)
	}
	return nil
}

func (l *loader) skipData(head phrase) error {
	target := head.from(head.match("_ OR? ABORT|FAIL|IGNORE|REPLACE|ROLLBACK? INTO|FROM?"))
	name := target.at(target.match("_ .")).value()
	if !sameName(name, "sqlite_schema") && !sameName(name, "sqlite_master") {
		if !isInternal(name) {
			l.notes.Assume("The schema's data statements are skipped: the project's database starts empty.")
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
