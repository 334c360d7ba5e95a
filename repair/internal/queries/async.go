package queries

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// opener is a way to reach a database.
type opener struct {
	language syntax.Language
	// name matches a resolved call in Python, and else an imported module.
	name *regexp.Regexp
	// advice is empty for what is asynchronous.
	advice string
}

var openers = []opener{
	{syntax.Python, regexp.MustCompile(`^sqlalchemy\.ext\.asyncio\.\w+$|^(aiosqlite|asyncpg|aiomysql|asyncmy|aiopg)\.(connect|create_pool)$|` +
		`^psycopg(_pool)?\.AsyncConnection(Pool|\.connect)$|^databases\.Database$|^motor\.[\w.]+Client$|^pymongo\.AsyncMongoClient$|^tortoise\.Tortoise\.init$`), ""},
	{syntax.Python, regexp.MustCompile(`^sqlite3\.connect$`), "use aiosqlite"},
	{syntax.Python, regexp.MustCompile(`^psycopg2?\.connect$|^psycopg(2\.pool|_pool)\.\w*ConnectionPool$`), "use asyncpg, or psycopg's AsyncConnection"},
	{syntax.Python, regexp.MustCompile(`^(pymysql|MySQLdb|mysql\.connector|pyodbc|duckdb)\.connect$|^flask_mysqldb\.MySQL$`), "use an asynchronous driver"},
	{syntax.Python, regexp.MustCompile(`^(sqlalchemy(\.orm|\.engine)?|sqlmodel)\.(create_engine|Session|scoped_session|sessionmaker)$|^flask_sqlalchemy\.SQLAlchemy$`),
		"use create_async_engine and AsyncSession"},
	{syntax.Python, regexp.MustCompile(`^django\.db\.connection\.cursor$|^pymongo\.MongoClient$|^peewee\.\w+Database$`), "use an asynchronous interface"},
	{syntax.JavaScript, regexp.MustCompile(`^(better-sqlite3|node:sqlite|bun:sqlite|libsql)$`), "use a driver that returns promises"},
	{syntax.JavaScript, regexp.MustCompile(`^(sqlite3?|pg|pg-promise|postgres|mysql2?(/promise)?|mariadb|knex|sequelize|typeorm|mongodb|mongoose|@prisma/client|@libsql/client|libsql/promise)$`), ""},
	{syntax.Go, regexp.MustCompile(`^(database/sql|gorm\.io/gorm|github\.com/(jackc/pgx|jmoiron/sqlx).*)$`),
		"Go has no asynchronous sessions, and a query holds up only its own goroutine"},
}

// access is a place where a file reaches a database.
type access struct {
	file, name, advice string
	line               int
}

// SeeAsync changes nothing, and leaves nothing only if database access is seen to be asynchronous. If the files that may
// change open no database themselves, the rest of the project answers for them.
func SeeAsync(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
	files, err := sources(ctx, p)
	if err != nil {
		return rewrite.Result{}, err
	}
	result, _, err := sweep.Run(ctx, p, func(*syntax.File) []*sweep.Finding { return nil })
	var all []access
	for _, file := range files {
		all = append(all, accessIn(file)...)
	}
	if own := slices.DeleteFunc(slices.Clone(all), func(a access) bool { return !p.MayChange(a.file) }); len(own) > 0 {
		all = own
	}
	var names []string
	for _, a := range all {
		if a.advice != "" {
			result.Leave(a.file, a.line, "%s is synchronous: %s", a.name, a.advice)
		} else if !slices.Contains(names, a.name) {
			names = append(names, a.name)
		}
	}
	switch {
	case len(all) == 0:
		result.Summary = "no database access was seen"
		result.Left = append(result.Left, "no database access was seen in the project, so none is seen to be asynchronous")
	case len(result.Left) > 0:
		result.Summary = "database access is not seen to be asynchronous, and is not converted without a model"
	default:
		result.Summary = fmt.Sprintf("database access is asynchronous already, through %s", text.Some(names))
	}
	return result, err
}

func accessIn(file *syntax.File) (found []access) {
	note := func(name string, line int) {
		if i := slices.IndexFunc(openers, func(o opener) bool { return o.language == file.Language && o.name.MatchString(name) }); i >= 0 {
			found = append(found, access{file.Path, name, openers[i].advice, line})
		}
	}
	if file.Language != syntax.Python {
		for _, dependency := range file.Imports {
			note(dependency.Module, dependency.Line)
		}
		return found
	}
	for _, call := range file.Calls {
		if call.Method == "sessionmaker" && strings.HasSuffix(call.Argument(-1, "class_").Source(), "AsyncSession") {
			continue
		} else if call.Method == "query" && strings.Contains(call.Name, ".Session()") || djangoQuery.MatchString(call.Name) && strings.Contains(file.Source, "django") {
			found = append(found, access{file.Path, call.Method, "await an asynchronous form of it", call.Line})
		}
		note(call.Name, call.Line)
	}
	return found
}

var djangoQuery = regexp.MustCompile(`\.objects\.(get|create|count|first|raw|get_or_create)$`)
