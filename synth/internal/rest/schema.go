package rest

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// OnDelete holds SQL's words for each action. NO ACTION refuses like RESTRICT, but only once cascades have run.
var OnDelete = map[blueprint.OnDelete]string{blueprint.Restrict: "NO ACTION", blueprint.Cascade: "CASCADE", blueprint.SetNull: "SET NULL"}

// Name quotes that of a table or a column.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Text quotes a string for SQL.
func Text(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// UniqueName names the constraint over a set of fields.
func UniqueName(set []string) string { return "unique_" + strings.Join(set, "_") }

// RuleName names a comparison's constraint. A caller who breaks it is told this name.
func RuleName(e *blueprint.Entity, c blueprint.Comparison) string {
	relation := map[string]string{"<": "be less than", "<=": "be at most", "!=": "differ from"}
	if e.Field(c.Left).Is(blueprint.Date, blueprint.DateTime, blueprint.Time) {
		relation["<"], relation["<="] = "be before", "not be after"
	}
	return c.Left + " must " + relation[c.Op] + " " + c.Right
}

// Indexes returns the entity's own, and one for each reference that no other index begins with.
func Indexes(e *blueprint.Entity) [][]string {
	indexes := slices.Clone(e.Indexes)
	for _, link := range e.Links() {
		names := sample.Names(link)
		leads := func(set []string) bool { return slices.Equal(set[:min(len(set), len(names))], names) }
		if !leads(e.Key) && !slices.ContainsFunc(e.UniqueSets(), leads) && !slices.ContainsFunc(indexes, leads) {
			indexes = append(indexes, names)
		}
	}
	return indexes
}

// IndexNames returns a scope in which the names of tables, views and the caller's indexes are taken, in lower case.
func (s *Service) IndexNames() render.Scope {
	names := render.Scope{}
	for _, object := range s.Objects {
		names[strings.ToLower(object.Name)] = true
	}
	for _, t := range s.Tables {
		names[strings.ToLower(t.Table)] = true
	}
	return names
}

// IndexName returns a name for an index that is not yet in the scope.
func IndexName(names render.Scope, e *blueprint.Entity, set []string) string {
	return names.Take(strings.ToLower("ix_"+e.Plural+"_"+strings.Join(set, "_")), "", "")
}

// schemaSQL returns a script that makes the tables which a database lacks.
func (s *Service) schemaSQL() string {
	var script strings.Builder
	script.WriteString("-- This runs at each start. It makes what is missing, and alters nothing.\n")
	names := s.IndexNames()
	for _, t := range s.Tables {
		fmt.Fprintf(&script, "\nCREATE TABLE IF NOT EXISTS %s (\n  %s\n);\n", Name(t.Table), strings.Join(s.definitions(t.Entity), ",\n  "))
		for _, set := range Indexes(t.Entity) {
			fmt.Fprintf(&script, "CREATE INDEX IF NOT EXISTS %s ON %s (%s);\n", Name(IndexName(names, t.Entity, set)), Name(t.Table), columns(t.Entity, set))
		}
	}
	if accounts := s.Accounts(); accounts != nil {
		fmt.Fprintf(&script, loginTables, Name(accounts.Table))
	}
	return script.String()
}

const loginTables = `
-- A token is good only for the session that it names, and logging out begins the next one.
CREATE TABLE IF NOT EXISTS auth_credentials (
  account_id INTEGER PRIMARY KEY REFERENCES %s ON DELETE CASCADE,
  password_hash TEXT NOT NULL,
  session INTEGER NOT NULL DEFAULT 0
);

-- The one key that signs tokens, unless $TOKEN_SECRET gives another.
CREATE TABLE IF NOT EXISTS auth_keys (
  id INTEGER PRIMARY KEY,
  value TEXT NOT NULL
);
`

var createObject = regexp.MustCompile(`^CREATE (UNIQUE )?\w+ `)

// objectsSQL returns a script that makes the caller's views, triggers and indexes, or is empty.
func (s *Service) objectsSQL() (script string) {
	for _, object := range s.Objects {
		script += createObject.ReplaceAllString(object.SQL, "${0}IF NOT EXISTS ") + "\n;\n" // it may end in a comment
	}
	return script
}

func columns(e *blueprint.Entity, fields []string) string {
	return render.List(fields, func(name string) string { return Name(e.Field(name).Column) })
}

func (s *Service) definitions(e *blueprint.Entity) []string {
	var lines, checks []string
	check := func(name, condition string) {
		checks = append(checks, fmt.Sprintf("CONSTRAINT %s CHECK (%s)", Name(name), condition))
	}
	for i := range e.Fields {
		f := &e.Fields[i]
		lines = append(lines, column(f))
		for _, b := range Bounds(f) {
			check(f.Name+" must be "+b.Words+" "+b.Value, Name(f.Column)+" "+b.Operator+" "+b.Value)
		}
		if values := slices.Clone(f.Values); len(values) > 0 {
			for i, value := range values {
				values[i] = Text(value)
			}
			check(f.Name+" must be a known value", Name(f.Column)+" IN ("+strings.Join(values, ", ")+")")
		}
	}
	for _, c := range e.Comparisons {
		check(RuleName(e, c), columns(e, []string{c.Left})+" "+c.Op+" "+columns(e, []string{c.Right}))
	}
	if e.Field(e.Key[0]).Auto != blueprint.AutoID {
		lines = append(lines, "PRIMARY KEY ("+columns(e, e.Key)+")")
	}
	for _, set := range e.UniqueSets() {
		lines = append(lines, fmt.Sprintf("CONSTRAINT %s UNIQUE (%s)", Name(UniqueName(set)), columns(e, set)))
	}
	for _, link := range e.Links() {
		target := s.Entity(link.To().Entity)
		lines = append(lines, fmt.Sprintf("FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s",
			columns(e, sample.Names(link)), Name(target.Table), columns(target, targets(link)), OnDelete[link.To().OnDelete]))
	}
	return append(lines, checks...)
}

// targets names the fields that a reference points at.
func targets(link blueprint.Link) (names []string) {
	for _, f := range link {
		names = append(names, f.Reference.Field)
	}
	return names
}

var columnTypes = map[blueprint.Type]string{
	blueprint.Integer: "INTEGER", blueprint.Boolean: "INTEGER", blueprint.Number: "REAL", blueprint.Decimal: "REAL", blueprint.Binary: "BLOB",
}

func column(f *blueprint.Field) string {
	kind, isKnown := columnTypes[f.Type]
	if !isKnown {
		kind = "TEXT"
	}
	fallback := storedDefault(f)
	return strings.Join(render.Present(
		Name(f.Column), kind,
		render.When(f.Auto == blueprint.AutoID, "PRIMARY KEY AUTOINCREMENT"), // an id is never used twice
		render.When(f.IgnoreCase && f.IsText(), "COLLATE NOCASE"),
		render.When(!f.Optional && f.Auto != blueprint.AutoID, "NOT NULL"),
		render.When(fallback != "", "DEFAULT "+fallback),
		render.When(f.Auto == blueprint.AutoComputed, "AS ("+f.Expression+")"),
	), " ")
}

// storedDefault is the default in the form that the column stores, for rows that triggers and other programs insert.
func storedDefault(f *blueprint.Field) string {
	switch value := sample.Default(f); {
	case f.DefaultNow || f.IsTimestamp():
		return map[blueprint.Type]string{blueprint.Date: "CURRENT_DATE", blueprint.DateTime: "CURRENT_TIMESTAMP", blueprint.Time: "CURRENT_TIME"}[f.Type]
	case value == nil:
		return ""
	case f.Type == blueprint.Boolean || f.IsNumeric():
		return strings.ToUpper(render.JSON(value))
	case f.Type == blueprint.Binary:
		data, _ := base64.StdEncoding.DecodeString(fmt.Sprint(value)) // the blueprint's defaults are valid
		return fmt.Sprintf("x'%x'", data)
	case f.Type == blueprint.DateTime:
		return Text(strings.NewReplacer("T", " ", "Z", "").Replace(fmt.Sprint(value)))
	default:
		return Text(fmt.Sprint(value))
	}
}
