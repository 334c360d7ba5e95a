package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// tool is what the templates see of a blueprint.
type tool struct {
	Title, Slug, Stack, File string
	Language                 *language
	Entities                 []*entity
	// Aliases holds the further names of each command that has any.
	Aliases map[string][]string

	HasFields, HasReferences, HasComparisons, HasTransitions bool

	storage blueprint.Storage
}

func newTool(bp *blueprint.Blueprint) *tool {
	t := &tool{Stack: bp.Stack, Language: languages[bp.Stack], Aliases: map[string][]string{}, storage: cmp.Or(bp.CLI.Storage, blueprint.JSONFile)}
	t.Title, t.Slug = render.Title(bp, render.Label(bp.Entities[0].Plural))
	t.File = cmp.Or(bp.CLI.File, t.Slug+map[blueprint.Storage]string{blueprint.JSONFile: ".data.json", blueprint.SQLite: ".db"}[t.storage])
	for _, alias := range slices.Sorted(maps.Keys(bp.CLI.Aliases)) {
		command := string(bp.CLI.Aliases[alias])
		t.Aliases[command] = append(t.Aliases[command], alias)
	}
	tables := sample.Tables(asSampled(bp))
	for i := range bp.Entities {
		e := newEntity(t, bp, &bp.Entities[i], tables[bp.Entities[i].Name])
		t.Entities = append(t.Entities, e)
		t.HasFields = t.HasFields || len(e.Fields) > 1
		t.HasReferences = t.HasReferences || len(e.Links()) > 0
		t.HasComparisons = t.HasComparisons || len(e.Comparisons) > 0
		t.HasTransitions = t.HasTransitions || len(e.Transitions) > 0
	}
	for _, e := range t.Entities {
		e.Suite = newSuite(e)
	}
	return t
}

// asSampled returns the blueprint as its scenarios see it: with every operation, and with no empty text, which a tool
// reads as no value.
func asSampled(bp *blueprint.Blueprint) *blueprint.Blueprint {
	sampled := &blueprint.Blueprint{Entities: slices.Clone(bp.Entities)}
	for i := range sampled.Entities {
		e := &sampled.Entities[i]
		e.Without, e.Fields = nil, slices.Clone(e.Fields)
		for j := range e.Fields {
			if f := &e.Fields[j]; f.Default == "" {
				f.Default, f.Optional = nil, true
			}
		}
	}
	return sampled
}

// SQLite reports whether the records are kept in SQLite, and not in a JSON file.
func (t *tool) SQLite() bool { return t.storage == blueprint.SQLite }

// IsGrouped reports whether a command follows the name of its entity.
func (t *tool) IsGrouped() bool { return len(t.Entities) > 1 }

// Run is the shell line that starts the tool.
func (t *tool) Run() string { return t.Language.run(t) }

func (t *tool) entity(name string) *entity {
	if i := slices.IndexFunc(t.Entities, func(e *entity) bool { return e.Name == name }); i >= 0 {
		return t.Entities[i]
	}
	return nil
}

// lead returns the entity whose scenarios also cover what all entities share: the one with most samples.
func (t *tool) lead() *entity {
	return slices.MaxFunc(t.Entities, func(a, b *entity) int { return len(a.Rows) - len(b.Rows) })
}

func hyphenated(name string) string { return strings.ReplaceAll(name, "_", "-") }
