package sqlschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sqlschema"
)

func mustRead(t *testing.T, sql string) blueprint.Reading {
	t.Helper()
	reading, err := sqlschema.Read(t.Context(), sql)
	require.NoError(t, err)
	require.NoError(t, reading.Blueprint.Validate())
	return reading
}

// outline writes a reading with a line for each entity, field, object, unmet claim and assumption.
func outline(r blueprint.Reading) string {
	var b strings.Builder
	for _, e := range r.Blueprint.Entities {
		fmt.Fprintln(&b, describeEntity(e))
		for _, f := range e.Fields {
			fmt.Fprintf(&b, "  %s %s\n", f.Name, describeField(f))
		}
	}
	for _, object := range r.Blueprint.Objects {
		fmt.Fprintln(&b, object.Kind, object.Name)
	}
	for _, claim := range r.Claims {
		if claim.Unmet != "" {
			fmt.Fprintf(&b, "unmet: %s: %s\n", claim.Text, claim.Unmet)
		}
	}
	for _, assumption := range r.Assumptions {
		fmt.Fprintln(&b, "assumed:", assumption)
	}
	return b.String()
}

func unmet(r blueprint.Reading) []string {
	var texts []string
	for _, claim := range r.Claims {
		if claim.Unmet != "" {
			texts = append(texts, claim.Text)
		}
	}
	return texts
}

type description []string

func (d *description) add(applies bool, format string, args ...any) {
	if applies {
		*d = append(*d, fmt.Sprintf(format, args...))
	}
}

func describeEntity(e blueprint.Entity) string {
	d := description{fmt.Sprintf("%s /%s table=%s key=%v", e.Name, e.Plural, e.Table, e.Key)}
	d.add(len(e.Unique) > 0, "unique=%v", e.Unique)
	d.add(len(e.Indexes) > 0, "indexes=%v", e.Indexes)
	for _, c := range e.Comparisons {
		d.add(true, "%s%s%s", c.Left, c.Op, c.Right)
	}
	return strings.Join(d, " ")
}

func describeField(f blueprint.Field) string {
	d := description{string(f.Type)}
	d.add(f.Scale > 0, "scale=%d", f.Scale)
	d.add(len(f.Values) > 0, "%s", strings.Join(f.Values, "|"))
	d.add(f.Optional, "optional")
	d.add(f.Unique, "unique")
	d.add(f.IgnoreCase, "nocase")
	d.add(f.Auto != "", "auto=%s", f.Auto)
	d.add(f.Expression != "", "(%s)", f.Expression)
	d.add(f.Default != nil, "default=%#v", f.Default)
	d.add(f.DefaultNow, "default=now")
	d.add(f.MinLength > 0, "length>=%d", f.MinLength)
	d.add(f.MaxLength > 0, "length<=%d", f.MaxLength)
	orEqual := map[bool]string{false: "="}
	if f.Min != nil {
		d.add(true, ">%s%v", orEqual[f.Min.Exclusive], f.Min.Value)
	}
	if f.Max != nil {
		d.add(true, "<%s%v", orEqual[f.Max.Exclusive], f.Max.Value)
	}
	if r := f.Reference; r != nil {
		d.add(true, "-> %s.%s %s", r.Entity, r.Field, r.OnDelete)
		d.add(r.Group > 0, "group=%d", r.Group)
	}
	return strings.Join(d, " ")
}
