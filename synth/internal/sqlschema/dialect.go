package sqlschema

import (
	"fmt"
	"slices"
	"strings"
)

// Words that a translation puts in front of a column's type, to carry through SQLite what it has no syntax for.
const (
	countsUp     = "SERIAL"
	tracksWrites = "ON_UPDATE_NOW"
)

// rewrite replaces the tokens that fit a pattern. In the replacement, $1 stands for the first of them, and so on.
type rewrite struct {
	pattern, with string
	// mark is a word to put in front of the column's type.
	mark string
}

// statementRewrites apply at every depth of any statement.
var statementRewrites = []rewrite{
	{pattern: ":: _ VARYING|PRECISION? ()?"},
	{pattern: "WITH|WITHOUT TIME ZONE"},
	{pattern: "CLUSTERED|NONCLUSTERED|CONCURRENTLY"},
	{pattern: "USING BTREE|HASH"},
	{pattern: "TABLE ONLY", with: "$1"},
	{pattern: "CREATE OR REPLACE", with: "$1"},
	{pattern: "CHAR_LENGTH|CHARACTER_LENGTH|LEN ()", with: "length $2"},
	{pattern: "NOW|GETDATE|GETUTCDATE|SYSDATETIME|CURRENT_TIMESTAMP ()", with: "CURRENT_TIMESTAMP"},
	{pattern: "CURDATE ()", with: "CURRENT_DATE"},
}

// columnRewrites apply to a column's definition, after its name.
var columnRewrites = []rewrite{
	{pattern: "GENERATED ALWAYS|BY DEFAULT? AS IDENTITY ()?", mark: countsUp},
	{pattern: "AUTO_INCREMENT|AUTOINCREMENT|IDENTITY ()?", mark: countsUp},
	{pattern: "DEFAULT NEXTVAL ()", mark: countsUp},
	{pattern: "ON UPDATE CURRENT_TIMESTAMP", mark: tracksWrites},
	{pattern: "DEFAULT N '", with: "$1 $3"},
	{pattern: "() UNSIGNED ZEROFILL?", with: "$2 $1"},
	{pattern: "CHARACTER SET _"},
	{pattern: "COMMENT '"},
	{pattern: "FOREIGN KEY REFERENCES", with: "$3"},
}

// translate returns SQLite's way to say what a statement of PostgreSQL, MySQL or SQL Server says, as far as their
// common habits go. It is only for statements that SQLite has refused: in valid SQLite these words can be names.
func translate(statement phrase) []phrase {
	statement = generalize(statement)
	kind, name, rest := subject(statement)
	opening := statement[:len(statement)-len(rest)]
	switch {
	case statement.starts("DROP") && rest.is("CASCADE|RESTRICT"):
		return []phrase{opening}
	case statement.starts("ALTER TABLE") && rest.starts("ADD") && !isConstraint(rest.from(1)):
		add := rest.match("ADD COLUMN?")
		return []phrase{slices.Concat(opening, rest[:add], translateColumn(rest[add:]))}
	case !statement.starts("CREATE") || kind != "table" || !rest.starts("()"):
		return []phrase{statement}
	}
	body, options := rest[0], rest[1:]
	if options.starts("ENGINE|DEFAULT|CHARSET|CHARACTER|COLLATE|AUTO_INCREMENT|COMMENT|ON") {
		options = nil
	}
	var indexes []phrase
	body.inner, indexes = translateBody(name, body.inner)
	return append([]phrase{slices.Concat(opening, phrase{body}, options)}, indexes...)
}

// translateBody puts columns before constraints, and turns MySQL's inline indexes into statements.
func translateBody(table string, body phrase) (translated phrase, indexes []phrase) {
	var columns, constraints []phrase
	for _, item := range body.split(",") {
		last := item.at(len(item) - 1)
		switch {
		case item.starts("UNIQUE KEY|INDEX") && last.kind == group:
			constraints = append(constraints, phrase{item[0], last})
		case item.starts("KEY|INDEX") && len(item) <= 3 && last.kind == group && last.inner.at(0).kind != number:
			name := fmt.Sprintf("%s index %d", table, len(indexes))
			indexes = append(indexes, fill("CREATE INDEX "+quote(name)+" ON "+quote(table)+" $1", phrase{last}))
		case isConstraint(item):
			constraints = append(constraints, item)
		default:
			columns = append(columns, translateColumn(item))
		}
	}
	for i, item := range append(columns, constraints...) {
		if i > 0 {
			translated = append(translated, token{kind: symbol, text: ",", line: translated.at(len(translated) - 1).line})
		}
		translated = append(translated, item...)
	}
	return translated, indexes
}

func translateColumn(definition phrase) phrase {
	if len(definition) < 2 {
		return definition
	}
	name := definition[:1]
	rest, marks := rewriteAll(definition[1:], columnRewrites)
	if rest.starts("ENUM ()") {
		rest = slices.Concat(fill("TEXT", name), rest[2:], fill("CHECK ($1 IN $2)", phrase{name[0], rest[1]}))
	}
	if rest.starts("_ ()") && rest[1].inner.is("MAX") {
		rest = slices.Delete(rest, 1, 2)
	}
	if i := rest.find("DEFAULT _ ()"); i >= 0 {
		rest = slices.Replace(rest, i, i+3, fill("$1 ($2 $3)", rest[i:])...)
	}
	if i := rest.find("COLLATE _"); i >= 0 && strings.Contains(rest[i+1].text, "_") {
		collation := "BINARY"
		if strings.Contains(fold(rest[i+1].text), "_ci") {
			collation = "NOCASE"
		}
		rest[i+1] = fill(collation, name)[0]
	}
	return slices.Concat(name, fill(strings.Join(marks, " "), name), rest)
}

// generalize applies the statement rewrites, and removes the names of default schemas.
func generalize(p phrase) phrase {
	var plain phrase
	for i := 0; i < len(p); i++ {
		t := p[i]
		if p.at(i+1).is(".") && i+2 < len(p) && (sameName(t.value(), "public") || sameName(t.value(), "dbo")) {
			i += 2
			t, t.gap = p[i], " "
		}
		t.inner = generalize(t.inner)
		plain = append(plain, t)
	}
	plain, _ = rewriteAll(plain, statementRewrites)
	return plain
}

func rewriteAll(p phrase, rewrites []rewrite) (rewritten phrase, marks []string) {
	for len(p) > 0 {
		i := slices.IndexFunc(rewrites, func(r rewrite) bool { return p.starts(r.pattern) })
		if i < 0 {
			rewritten, p = append(rewritten, p[0]), p[1:]
			continue
		}
		n := p.match(rewrites[i].pattern)
		rewritten, p = append(rewritten, fill(rewrites[i].with, p[:n])...), p[n:]
		marks = append(marks, rewrites[i].mark)
	}
	return rewritten, marks
}

// fill parses a template, and puts the given tokens in place of $1, $2 and so on. New tokens take the line of the first.
func fill(template string, given phrase) phrase {
	var visit func(phrase) phrase
	visit = func(p phrase) phrase {
		for i, t := range p {
			if t.kind == word && len(t.text) == 2 && t.text[0] == '$' {
				p[i] = given[t.text[1]-'1']
				p[i].gap = t.gap
			} else {
				p[i].line, p[i].inner = given[0].line, visit(t.inner)
			}
		}
		return p
	}
	return visit(parse(" " + template))
}
