package sqlschema

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	maxStatementTokens = 100_000
	// headTokens is how much is kept of a statement that will not run: enough to tell what it is.
	headTokens = 40
)

// The first words of statements.
const (
	schemaVerbs  = "CREATE|ALTER|DROP"
	dataVerbs    = "INSERT|REPLACE|UPDATE|DELETE|TRUNCATE"
	refusedVerbs = "ATTACH|DETACH"
	idleVerbs    = "PRAGMA|BEGIN|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE|ANALYZE|REINDEX|VACUUM|SELECT|WITH|EXPLAIN|" +
		"SET|USE|START|LOCK|UNLOCK|COMMENT"
	// accessVerbs are idle too, but name the other verbs as privileges.
	accessVerbs = "GRANT|REVOKE"
)

// includesFile matches the commands of sqlite3 and psql that take tables from another file.
var includesFile = regexp.MustCompile(`^(read|restore|i|ir|include|include_relative)\s`)

// script cuts a text into statements, as the sqlite3 shell would.
type script struct{ *lexer }

// statement returns the next statement, or nil at the end. A schema statement is whole, with its groups nested. Of
// any other, only the first tokens are kept, so that rows cost no memory.
func (s script) statement() (phrase, error) {
	first := s.next()
	for first.is(";") || s.isBatchEnd(first) || s.skipsShellLine(first) {
		first = s.next()
	}
	switch {
	case first.kind == endOfText:
		return nil, s.err
	case first.fits(schemaVerbs):
		return s.whole(first)
	case first.fits(dataVerbs) || first.fits(idleVerbs) || first.fits(accessVerbs):
		return s.head(first)
	case first.fits(refusedVerbs):
		return nil, refusal(first.line, strings.ToUpper(first.text))
	case first.is("COPY") && strings.Contains(fold(s.restOfLine()), " from "):
		return nil, invalidAt(first.line, "SQLite cannot read COPY, which is PostgreSQL; export with pg_dump --schema-only")
	case first.is(".", `\`) && includesFile.MatchString(s.restOfLine()):
		return nil, invalidAt(first.line, "%q needs another file; give the whole schema as one text", first.text+s.restOfLine())
	}
	opening := phrase{first, {kind: word, text: s.restOfLine()}}
	if dialect := dialectOf(phrase{first}); dialect != "" {
		return nil, invalidAt(first.line, "SQLite cannot read %q; %s", opening, dialect)
	}
	return nil, invalidAt(first.line, "%q is not SQL; %s", opening, giveSQL)
}

// skipsShellLine passes the rest of a # comment, or of a command to sqlite3 or psql that adds nothing to the schema.
func (s script) skipsShellLine(t token) bool {
	if !t.is("#") && (!t.is(".", `\`) || includesFile.MatchString(s.restOfLine())) {
		return false
	}
	s.take(len(s.restOfLine()))
	return true
}

// isBatchEnd reports whether the token is GO on a line of its own.
func (s script) isBatchEnd(t token) bool {
	return t.is("GO") && strings.HasPrefix(t.gap, "\n") && strings.TrimSpace(s.restOfLine()) == ""
}

func (s script) whole(first token) (phrase, error) {
	flat := phrase{first}
	inBody := false // of a trigger, where only "; END" lets a semicolon end the statement
	for t := s.next(); t.kind != endOfText; t = s.next() {
		last := flat[len(flat)-1]
		if !inBody && (t.is(";") || !last.is(",", "(") && s.isBatchEnd(t)) {
			break
		}
		switch {
		case t.is("CREATE"):
			return nil, unfinished(first, t)
		case !utf8.ValidString(t.text):
			return nil, invalidAt(t.line, "the text is not UTF-8")
		case len(flat) == maxStatementTokens:
			return nil, invalidAt(first.line, "the statement is too long; the limit is %d tokens", maxStatementTokens)
		case t.is("BEGIN") && !last.is("."):
			inBody = flat.starts("CREATE TEMP|TEMPORARY? TRIGGER")
		case t.is("END") && last.is(";"):
			inBody = false
		}
		flat = append(flat, t)
	}
	if s.err != nil {
		return nil, s.err
	}
	return nest(flat)
}

func (s script) head(first token) (phrase, error) {
	head := phrase{first}
	for t := s.next(); t.kind != endOfText && !t.is(";") && !s.isBatchEnd(t); t = s.next() {
		switch {
		case t.fits(schemaVerbs) && !first.fits(accessVerbs):
			return nil, unfinished(first, t)
		case t.is("load_extension") && strings.HasPrefix(s.rest, "("):
			return nil, refusal(t.line, "load_extension")
		case t.kind == literal && strings.HasSuffix(t.text, `\'`) && wordSize(s.rest) > 0:
			return nil, invalidAt(t.line, `SQLite cannot read \' in a string, which is MySQL; export the schema without rows`)
		case len(head) < headTokens:
			head = append(head, t)
		}
	}
	return head, s.err
}

func unfinished(first, next token) error {
	return invalidAt(next.line, "%s begins before the statement on line %d has ended; a semicolon is missing",
		strings.ToUpper(next.text), first.line)
}

func refusal(line int, what string) error {
	return invalidAt(line, "%s is refused: only statements that define tables, indexes, views and triggers are read", what)
}

// subject returns the kind of thing that a schema statement is about, in lower case, with its name and what follows.
func subject(statement phrase) (kind, name string, rest phrase) {
	rest = statement.from(max(1, statement.match("CREATE OR REPLACE")))
	rest = rest.from(rest.match("TEMP|TEMPORARY|UNIQUE|VIRTUAL"))
	kind, rest = fold(rest.at(0).text), rest.from(1)
	rest = rest.from(rest.match("IF NOT? EXISTS"))
	rest = rest.from(rest.match("_ ."))
	return kind, rest.at(0).value(), rest.from(1)
}
