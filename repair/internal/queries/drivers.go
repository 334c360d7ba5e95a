package queries

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

// style is how a driver marks the place of a parameter.
type style int

const (
	question style = iota // ?
	percent               // %s
	numbered              // $1
	named                 // :name
)

// engine is a database, where that matters to the meaning of a query.
type engine int

const (
	anyEngine engine = iota
	sqlite
	mysql
	postgres
)

// driver is a library that runs SQL.
type driver struct {
	language syntax.Language
	// modules are the names under which it is imported or declared.
	modules string
	style   style
	engine  engine
	// isLayer tells that it runs on another driver, and so does not decide the style of plain calls.
	isLayer bool
	// isVariadic tells that values are arguments of the call, and not one list.
	isVariadic bool
	// prepares tells that values go to a statement that prepare returns.
	prepares bool
	// readsQuotes tells that it takes a mark for one even inside a quoted string.
	readsQuotes bool
	// keepsPercent tells that it does not read %% as %.
	keepsPercent bool
	// takesArrays tells that a list can be one parameter.
	takesArrays bool
	isAsync     bool
}

var (
	sqlAlchemy = &driver{language: syntax.Python, modules: "sqlalchemy flask_sqlalchemy sqlmodel databases", style: named, isLayer: true}
	django     = &driver{language: syntax.Python, modules: "django", style: percent, readsQuotes: true, isLayer: true}
	knex       = &driver{language: syntax.JavaScript, modules: "knex", readsQuotes: true, isLayer: true, isAsync: true}
	sequelize  = &driver{language: syntax.JavaScript, modules: "sequelize", readsQuotes: true, isLayer: true, isAsync: true}
	gorm       = &driver{language: syntax.Go, modules: "gorm.io/gorm github.com/jinzhu/gorm", readsQuotes: true, isLayer: true, isVariadic: true}
	asyncpg    = &driver{language: syntax.Python, modules: "asyncpg", style: numbered, engine: postgres, isVariadic: true, takesArrays: true, isAsync: true}
)

var drivers = []*driver{
	sqlAlchemy, django, knex, sequelize, gorm, asyncpg,
	{language: syntax.Python, modules: "sqlite3", engine: sqlite},
	{language: syntax.Python, modules: "aiosqlite", engine: sqlite, isAsync: true},
	{language: syntax.Python, modules: "pyodbc duckdb"},
	{language: syntax.Python, modules: "psycopg psycopg2 psycopg_pool", style: percent, engine: postgres, readsQuotes: true},
	{language: syntax.Python, modules: "pymysql MySQLdb mysqlclient flask_mysqldb", style: percent, engine: mysql, readsQuotes: true},
	{language: syntax.Python, modules: "aiomysql asyncmy", style: percent, engine: mysql, readsQuotes: true, isAsync: true},
	{language: syntax.Python, modules: "mysql", style: percent, engine: mysql, readsQuotes: true, keepsPercent: true},
	{language: syntax.JavaScript, modules: "better-sqlite3 node:sqlite bun:sqlite libsql", engine: sqlite, isVariadic: true, prepares: true},
	{language: syntax.JavaScript, modules: "sqlite3 sqlite", engine: sqlite, isAsync: true},
	{language: syntax.JavaScript, modules: "pg pg-promise pg-pool", style: numbered, engine: postgres, takesArrays: true, isAsync: true},
	{language: syntax.JavaScript, modules: "mysql mysql2 mariadb", engine: mysql, readsQuotes: true, isAsync: true},
	{language: syntax.Go, modules: "github.com/mattn/go-sqlite3 modernc.org/sqlite github.com/glebarez/go-sqlite github.com/ncruces/go-sqlite3", engine: sqlite, isVariadic: true},
	{language: syntax.Go, modules: "github.com/go-sql-driver/mysql", engine: mysql, isVariadic: true},
	{language: syntax.Go, modules: "github.com/lib/pq", style: numbered, engine: postgres, isVariadic: true},
	{language: syntax.Go, modules: "github.com/jackc/pgx", style: numbered, engine: postgres, isVariadic: true, takesArrays: true},
}

// owns reports whether a module, or a name resolved through one, is the driver's.
func (d *driver) owns(name string) bool {
	return slices.ContainsFunc(strings.Fields(d.modules), func(module string) bool {
		rest, found := strings.CutPrefix(name, module)
		return found && (rest == "" || strings.ContainsAny(rest[:1], "./("))
	})
}

// openedAs gives the module for each name that Go's sql.Open takes.
var openedAs = map[string]string{
	"sqlite": "modernc.org/sqlite", "sqlite3": "modernc.org/sqlite", "mysql": "github.com/go-sql-driver/mysql",
	"postgres": "github.com/lib/pq", "pgx": "github.com/jackc/pgx",
}

func importedBy(file *syntax.File) []*driver {
	var modules []string
	for _, dependency := range file.Imports {
		modules = append(modules, dependency.Module)
	}
	for _, call := range file.Calls {
		if file.Language == syntax.Go && strings.Contains(call.Name, "sql") && (strings.HasSuffix(call.Method, "Open") || strings.HasSuffix(call.Method, "Connect")) {
			modules = append(modules, openedAs[syntax.Unquoted(call.Argument(0, ""))])
		}
	}
	return owners(file.Language, modules)
}

func owners(language syntax.Language, modules []string) []*driver {
	return slices.DeleteFunc(slices.Clone(drivers), func(d *driver) bool { return d.language != language || !slices.ContainsFunc(modules, d.owns) })
}

var (
	manifests = map[syntax.Language]*regexp.Regexp{
		syntax.Python:     regexp.MustCompile(`^(requirements.*\.txt|pyproject\.toml|Pipfile)$`),
		syntax.JavaScript: regexp.MustCompile(`^package\.json$`),
		syntax.Go:         regexp.MustCompile(`^go\.mod$`),
	}
	packageName  = regexp.MustCompile(`[\w@][\w./-]*`)
	distribution = strings.NewReplacer("-binary", "", "-connector-python", "", "flask-", "flask_")
)

func declaredIn(p *rewrite.Project, language syntax.Language) []*driver {
	var names []string
	for _, name := range p.Files {
		if manifests[language].MatchString(path.Base(name)) {
			data, _ := p.Folder.Read(name, rewrite.MaxSourceBytes) // what cannot be read declares nothing
			names = append(names, packageName.FindAllString(distribution.Replace(strings.ToLower(string(text.Decode(data)))), -1)...)
		}
	}
	return owners(language, names)
}

// agreed returns the driver for plain calls, or nil if there is none or several that differ.
func agreed(found []*driver) *driver {
	if plain := slices.DeleteFunc(slices.Clone(found), func(d *driver) bool { return d.isLayer }); len(plain) > 0 {
		found = plain
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(d *driver) bool { return d.style != found[0].style || d.isVariadic != found[0].isVariadic }) {
		return nil
	}
	return found[0]
}
