package python

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

// This file writes an entity's SQLAlchemy side.

// sqlName writes the name of a table or a column. SQLAlchemy quotes every keyword of SQLite but two.
func sqlName(name string) string {
	if isAmong("nothing returning", name) {
		return render.Call("sa.quoted_name", literal(name), "quote=True")
	}
	return literal(name)
}

func (e *entity) TableName() string { return sqlName(e.Table) }

func (f *field) StoredType() string { return f.orNone(pythonTypes[f.Type].stored) }

// ColumnArgs returns the arguments of mapped_column, which are none if the annotation says it all.
func (f *field) ColumnArgs() []string {
	isSimpleReference := f.Target != nil && len(f.Owner.LinkOf(f.Field)) == 1
	args := []string{render.When(sqlName(f.Column) != literal(f.Attr), sqlName(f.Column)), f.columnType()}
	if isSimpleReference {
		args = append(args, render.Call("sa.ForeignKey", f.Target.address(), f.onDeleteArg()))
	}
	if f.Auto == blueprint.AutoComputed {
		args = append(args, render.Call("sa.Computed", literal(strings.ReplaceAll(f.Expression, ":", `\:`)))) // a bare colon starts a parameter
	}
	return render.Present(append(args,
		render.When(f.IsKey && f.Owner.keyInOrder(), "primary_key=True"),
		render.When(f.IsKey && f.Type == blueprint.Integer && len(f.Owner.Keys) == 1 && f.Auto == "", "autoincrement=False"),
		render.When(f.Optional && f.Type == blueprint.JSON, "nullable=True"),
		render.When(f.IsTimestamp(), "default=utc_now"),
		render.When(f.Auto == blueprint.AutoUUID && f.Type == blueprint.UUID, "default=uuid4"),
		render.When(f.Auto == blueprint.AutoUUID && f.Type != blueprint.UUID, "default=lambda: str(uuid4())"),
		render.When(f.Auto == blueprint.AutoOwner && f.Owner.Private, `info={"hides": True}`),
		render.When(f.Auto == blueprint.AutoUpdated, "onupdate=utc_now"),
		render.When(f.serverDefault() != "", "server_default="+f.serverDefault()),
	)...)
}

func (f *field) columnType() string {
	switch {
	case f.IsText() && (f.MaxLength > 0 || f.IgnoreCase):
		return render.Call("sa.String", render.When(f.MaxLength > 0, fmt.Sprint(f.MaxLength)), render.When(f.IgnoreCase, `collation="NOCASE"`))
	case f.Type == blueprint.Decimal:
		return render.Call("sa.Numeric", fmt.Sprint(f.Digits()), fmt.Sprint(f.Scale))
	case f.Type == blueprint.DateTime:
		return "UTCDateTime"
	case f.Type == blueprint.JSON:
		return "JSONText"
	}
	return ""
}

// serverDefault is the default in the form that the column stores, for rows that triggers and other programs insert.
func (f *field) serverDefault() string {
	switch value := sample.Default(f.Field); {
	case f.DefaultNow || f.IsTimestamp():
		clock := map[blueprint.Type]string{blueprint.Date: "date", blueprint.DateTime: "timestamp", blueprint.Time: "time"}
		return "sa.func.current_" + clock[f.Type] + "()"
	case value == nil:
		return ""
	case f.Type == blueprint.Boolean:
		return fmt.Sprintf("sa.%t()", value)
	case f.IsNumeric():
		return render.Call("sa.text", literal(literal(value)))
	case f.Type == blueprint.Binary:
		return render.Call("sa.text", literal("x'"+f.defaultHex()+"'"))
	case f.Type == blueprint.UUID:
		return literal(strings.ReplaceAll(fmt.Sprint(value), "-", ""))
	case f.Type == blueprint.DateTime:
		return literal(strings.NewReplacer("T", " ", "Z", "").Replace(fmt.Sprint(value)))
	default:
		return literal(fmt.Sprint(value))
	}
}

// address names the column as the target of a foreign key.
func (f *field) address() string {
	if strings.Contains(f.Owner.Table+f.Column, ".") {
		return render.Call("", literal(f.Owner.Table), literal(f.Column))
	}
	return literal(f.Owner.Table + "." + f.Column)
}

func (f *field) onDeleteArg() string {
	return render.When(f.Reference.OnDelete != blueprint.Restrict, "ondelete="+literal(rest.OnDelete[f.Reference.OnDelete]))
}

func (f *field) sqlColumn() string { return render.Call("sa.column", sqlName(f.Column)) }

func (e *entity) columns(names []string) string {
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = e.Field(name).Column
	}
	return literals(columns)
}

// keyInOrder reports whether the key has its fields in the table's order, which is the one that primary_key=True gives.
func (e *entity) keyInOrder() bool {
	return slices.Equal(e.Keys, filter(e.Fields, func(f *field) bool { return f.IsKey }))
}

func (e *entity) tableArgs() []string {
	var args []string
	if !e.keyInOrder() {
		args = append(args, render.Call("sa.PrimaryKeyConstraint", e.columns(e.Key)))
	}
	for _, link := range e.Links() {
		var names, targets []string
		for _, f := range link {
			names, targets = append(names, f.Name), append(targets, e.field(f.Name).Target.address())
		}
		if len(link) > 1 {
			args = append(args, render.Call("sa.ForeignKeyConstraint", "["+e.columns(names)+"]", "["+strings.Join(targets, ", ")+"]", e.field(names[0]).onDeleteArg()))
		}
	}
	for _, set := range e.UniqueSets() {
		args = append(args, render.Call("sa.UniqueConstraint", e.columns(set), "name="+literal(rest.UniqueName(set))))
	}
	args = append(args, e.checks()...)
	for _, set := range rest.Indexes(e.Entity) {
		name := rest.IndexName(e.service.indexNames, e.Entity, set)
		args = append(args, render.Call("sa.Index", literal(name), e.columns(set)))
	}
	return render.Present(append(args, render.When(e.autoID() != nil, `{"sqlite_autoincrement": True}`))...) // an id is never used twice
}

// checks returns the table's CHECK constraints. A caller who breaks one is told its name.
func (e *entity) checks() []string {
	var checks []string
	add := func(condition, name string) {
		checks = append(checks, render.Call("sa.CheckConstraint", condition, "name="+literal(name)))
	}
	for _, f := range e.Fields {
		for _, b := range rest.Bounds(f.Field) {
			add(f.sqlColumn()+" "+b.Operator+" "+b.Value, f.Name+" must be "+b.Words+" "+b.Value)
		}
		if f.Type == blueprint.Enum {
			add(f.sqlColumn()+".in_(["+literals(f.Values)+"])", f.Name+" must be a known value")
		}
	}
	for _, c := range e.Comparisons {
		add(e.field(c.Left).sqlColumn()+" "+c.Op+" "+e.field(c.Right).sqlColumn(), rest.RuleName(e.Entity, c))
	}
	return checks
}
