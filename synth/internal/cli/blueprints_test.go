package cli

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/blueprint/blueprinttest"
)

var stacks = []string{blueprint.Python, blueprint.Node, blueprint.Go}

func entityOf(name string, fields ...blueprint.Field) blueprint.Entity {
	for i := range fields {
		fields[i].Column = fields[i].Name
	}
	plural := blueprint.Plural(name)
	return blueprint.Entity{Name: name, Plural: plural, Table: plural, Key: []string{"id"}, Fields: append([]blueprint.Field{blueprint.ID()}, fields...)}
}

func referenceTo(name, entity string, onDelete blueprint.OnDelete) blueprint.Field {
	return blueprint.Field{
		Name: name, Type: blueprint.Integer, Optional: onDelete == blueprint.SetNull,
		Reference: &blueprint.Reference{Entity: entity, Field: "id", OnDelete: onDelete},
	}
}

// todo is as small as a tool gets, so the most of its generic code is idle.
func todo(stack string, storage blueprint.Storage) *blueprint.Blueprint {
	return &blueprint.Blueprint{
		Title: "Todo", Kind: blueprint.KindCLI, Stack: stack,
		Entities: []blueprint.Entity{entityOf("task",
			blueprint.Field{Name: "title", Type: blueprint.String}, blueprint.Field{Name: "done", Type: blueprint.Boolean, Default: false},
		)},
		CLI: &blueprint.CLI{
			Storage: storage, Aliases: map[string]blueprint.Command{"remove": blueprint.CommandDelete},
			Transitions: []blueprint.Transition{{Command: "complete", Entity: "task", Field: "done", Value: true}},
		},
	}
}

// library has every type and rule, and names and text that could be taken for something else.
func library(stack string, storage blueprint.Storage) *blueprint.Blueprint {
	const odd = "50% {off} `it's` \"${x}\" \\"
	optional := func(name string, t blueprint.Type) blueprint.Field {
		return blueprint.Field{Name: name, Type: t, Optional: true}
	}
	author := entityOf("author",
		blueprint.Field{Name: "name", Type: blueprint.String, MaxLength: 30},
		blueprint.Field{Name: "email", Type: blueprint.Email, Optional: true, Unique: true, IgnoreCase: true},
		referenceTo("best_book_id", "book", blueprint.SetNull), referenceTo("mentor_id", "author", blueprint.SetNull),
	)
	book := entityOf("book",
		blueprint.Field{Name: "title", Type: blueprint.String}, referenceTo("author_id", "author", blueprint.Restrict),
		blueprint.Field{Name: "price", Type: blueprint.Decimal, Scale: 2, Optional: true, Min: &blueprint.Bound{Exclusive: true}},
		blueprint.Field{Name: "status", Type: blueprint.Enum, Values: []string{"new", odd, "lent"}, Default: "new"},
	)
	loan := entityOf("loan",
		referenceTo("book_id", "book", blueprint.Cascade), blueprint.Field{Name: "from", Type: blueprint.Date, DefaultNow: true},
		optional("due_date", blueprint.Date), blueprint.Field{Name: "no_show", Type: blueprint.Boolean, Default: false},
		blueprint.Field{Name: "created_at", Type: blueprint.DateTime, Auto: blueprint.AutoCreated},
		blueprint.Field{Name: "updated_at", Type: blueprint.DateTime, Auto: blueprint.AutoUpdated},
	)
	loan.Unique, loan.Comparisons = [][]string{{"book_id", "from"}}, []blueprint.Comparison{{Left: "from", Op: "<=", Right: "due_date"}}
	help := entityOf("help",
		optional("help", blueprint.String), optional("json", blueprint.Number), optional("sort", blueprint.Time),
		optional("file", blueprint.URL), optional("file_field", blueprint.UUID), optional("constructor", blueprint.DateTime),
		optional("words", blueprint.Integer), blueprint.Field{Name: "class", Type: blueprint.String, Default: odd},
	)
	help.Without = []blueprint.Operation{blueprint.Delete}
	return &blueprint.Blueprint{
		Title: "Library " + odd, Kind: blueprint.KindCLI, Stack: stack, Entities: []blueprint.Entity{author, book, loan, help},
		CLI: &blueprint.CLI{
			Storage: storage, File: "my books.data",
			Aliases:     map[string]blueprint.Command{"rm": blueprint.CommandDelete, "look-up": blueprint.CommandSearch},
			Transitions: []blueprint.Transition{{Command: "mark-down", Entity: "book", Field: "status", Value: odd}},
		},
	}
}

// random turns a random service into a tool: every key becomes an id, and what a tool cannot keep becomes text.
func random(seed uint64, entities int, stack string) *blueprint.Blueprint {
	bp := blueprinttest.Random(seed, entities)
	bp.Kind, bp.Stack = blueprint.KindCLI, stack
	bp.CLI = &blueprint.CLI{
		Storage: []blueprint.Storage{blueprint.JSONFile, blueprint.SQLite}[seed%2],
		Aliases: map[string]blueprint.Command{"new": blueprint.CommandAdd, "dump": blueprint.CommandExport},
	}
	for i := range bp.Entities {
		e := &bp.Entities[i]
		if e.Key = []string{"id"}; e.Field("id") == nil {
			e.Fields = append(e.Fields, blueprint.ID())
		}
		for j := range e.Fields {
			switch f := &e.Fields[j]; {
			case f.Reference != nil:
				f.Type, f.Reference.Field, f.Reference.Group = blueprint.Integer, "id", 0
			case f.Is(blueprint.JSON, blueprint.Binary):
				f.Type = blueprint.String
			case f.Is(blueprint.Boolean, blueprint.Enum):
				move := blueprint.Transition{Command: "set-" + hyphenated(f.Name), Entity: e.Name, Field: f.Name, Value: choicesOf(f)[0]}
				bp.CLI.Transitions = append(bp.CLI.Transitions, move)
			}
		}
		// No command can break a rule that takes in an automatic field.
		e.Unique = slices.DeleteFunc(e.Unique, func(set []string) bool { return e.Field(set[0]).Auto != "" || e.Field(set[1]).Auto != "" })
	}
	return bp
}
