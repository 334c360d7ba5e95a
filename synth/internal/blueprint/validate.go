package blueprint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits on what one project holds. Readers refuse or leave out what passes them, and say so.
const (
	MaxEntities = 100
	MaxFields   = 200
)

// ReservedPath reports whether every service already serves this path segment, so that no entity may take it.
func ReservedPath(segment string) bool {
	return slices.Contains([]string{"health", "docs", "redoc", "auth"}, segment)
}

// Validate returns the first way in which the blueprint breaks the rules that stacks rely on.
func (b *Blueprint) Validate() error {
	if len(b.Entities) > MaxEntities {
		return fmt.Errorf("%d entities; the limit is %d", len(b.Entities), MaxEntities)
	}
	seen := map[string]bool{}
	for i := range b.Entities {
		entity := &b.Entities[i]
		for _, name := range []string{"name " + entity.Name, "path " + entity.Plural, "table " + strings.ToLower(entity.Table)} {
			if seen[name] {
				return fmt.Errorf("two entities have the %s", name)
			}
			seen[name] = true
		}
		if err := b.validateEntity(entity); err != nil {
			return fmt.Errorf("entity %q: %w", entity.Name, err)
		}
	}
	if cycle := b.RequiredCycle(); cycle != nil {
		return fmt.Errorf("required references form a cycle: %s", strings.Join(cycle, ", "))
	}
	return nil
}

func isName(name string) bool { return len(name) <= MaxNameLength && validName.MatchString(name) }

// IsFieldName reports whether a field can have this name.
func IsFieldName(name string) bool {
	return len(name) <= MaxNameLength && validFieldName.MatchString(name)
}

func (b *Blueprint) validateEntity(e *Entity) error {
	switch {
	case !isName(e.Name) || !isName(e.Plural) || e.Table == "":
		return errors.New("its names are missing or not snake_case")
	case ReservedPath(e.Plural):
		return fmt.Errorf("the path /%s is reserved", e.Plural)
	case len(e.Key) == 0:
		return errors.New("it has no key")
	case len(e.Fields) > MaxFields:
		return fmt.Errorf("%d fields; the limit is %d", len(e.Fields), MaxFields)
	}
	for i := range e.Fields {
		field := &e.Fields[i]
		if err := b.validateField(e, field); err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	named := slices.Concat(e.Key, slices.Concat(e.Unique...), slices.Concat(e.Indexes...))
	for _, comparison := range e.Comparisons {
		named = append(named, comparison.Left, comparison.Right)
	}
	for _, name := range named {
		if e.Field(name) == nil {
			return fmt.Errorf("it has no field %q", name)
		}
	}
	return b.validateAccess(e)
}

func (b *Blueprint) validateField(e *Entity, f *Field) error {
	switch {
	case !IsFieldName(f.Name) || f.Column == "":
		return errors.New("its names are missing or not snake_case")
	case e.Field(f.Name) != f:
		return errors.New("it appears twice")
	case (f.Type == Enum) != (len(f.Values) > 0):
		return errors.New("an enum, and only an enum, has values")
	case f.Optional && slices.Contains(e.Key, f.Name):
		return errors.New("a key cannot be optional")
	case f.Auto == AutoID && (f.Type != Integer || !slices.Equal(e.Key, []string{f.Name})):
		return errors.New("only a sole integer key can be an automatic id")
	case f.HasShape() && f.Type != JSON, f.Pattern != "" && f.Type != String, (f.RefusesNull || f.OmitsNull) && !f.Optional:
		return errors.New("only JSON has a shape, only a string a pattern, and only an optional field a rule for null")
	case !f.Satisfiable():
		return errors.New("no value fits its limits")
	case f.Reference == nil:
		return nil
	}
	target := b.Entity(f.Reference.Entity)
	if target == nil || target.Field(f.Reference.Field) == nil {
		return fmt.Errorf("it refers to %s.%s, which does not exist", f.Reference.Entity, f.Reference.Field)
	}
	if target.Field(f.Reference.Field).Type != f.Type {
		return errors.New("its type differs from that of the field that it refers to")
	}
	return nil
}

// RequiredCycle returns the names of entities whose required references form a cycle, so that no first row can be
// made, or nil if there is none.
func (b *Blueprint) RequiredCycle() []string {
	cleared := map[string]bool{}
	var visit func(name string, path []string) []string
	visit = func(name string, path []string) []string {
		if i := slices.Index(path, name); i >= 0 {
			return path[i:]
		}
		entity := b.Entity(name)
		if cleared[name] || entity == nil {
			return nil
		}
		for _, field := range entity.Fields {
			if field.Reference != nil && !field.Optional {
				if cycle := visit(field.Reference.Entity, append(path, name)); cycle != nil {
					return cycle
				}
			}
		}
		cleared[name] = true
		return nil
	}
	for _, entity := range b.Entities {
		if cycle := visit(entity.Name, nil); cycle != nil {
			return cycle
		}
	}
	return nil
}
