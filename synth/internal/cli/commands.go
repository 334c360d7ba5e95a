package cli

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// command describes one that every entity has, unless it is withheld.
type command struct {
	name          blueprint.Command
	operand, help string
	// scenarios show that it works. The first is also played for each alias.
	scenarios []string
}

var commands = []command{
	{blueprint.CommandAdd, "--FIELD VALUE...", "Add a record", []string{"add"}},
	{blueprint.CommandList, "[--FIELD VALUE]...", "List the records, or those with the given values", []string{"list"}},
	{blueprint.CommandShow, "ID", "Show one record", []string{"show"}},
	{blueprint.CommandUpdate, "ID --FIELD VALUE...", "Change a record; an empty value clears an optional field", []string{"update"}},
	{blueprint.CommandDelete, "ID", "Delete a record", []string{"delete"}},
	{blueprint.CommandSearch, "TEXT", "List the records that contain the text, in any letter case", []string{"search"}},
	{blueprint.CommandClear, "--yes", "Delete all the records", []string{"clear"}},
	{blueprint.CommandImport, "FILE", "Add the records of a CSV or JSON file, all or none", []string{"import_csv", "import_json"}},
	{blueprint.CommandExport, "[FILE]", "Write the records as CSV or JSON, to a file or to stdout", []string{"export_csv", "export_json"}},
}

func commandNamed(name string) *command {
	if i := slices.IndexFunc(commands, func(c command) bool { return string(c.name) == name }); i >= 0 {
		return &commands[i]
	}
	return nil
}

// option is a flag that is not a field's. Value names its value, if it takes one.
type option struct{ Name, Value, Help string }

const uncheckedReferences = "unchecked-references"

// reservedFlags are the options of the commands that also take fields.
var reservedFlags = []string{"help", "file", "json", "sort", "desc", "limit", "offset"}

// Options returns the options of all the commands.
func (t *tool) Options() []option {
	options := []option{
		{"file", "PATH", "Where the records are kept (default: $DATABASE_PATH, else " + t.File + ")"},
		{"json", "", "Print JSON"},
		{"sort", "FIELD", "Order by this field"},
		{"desc", "", "Put the highest first"},
		{"limit", "N", "Print at most this many"},
		{"offset", "N", "Skip this many first"},
		{"yes", "", "Confirm the deletion"},
		{"format", "FORMAT", "csv or json (default: the file's extension; csv on stdout)"},
		{"force", "", "Overwrite the file if it exists"},
	}
	if t.HasReferences {
		options = append(options, option{uncheckedReferences, "", "Accept references to records that will be imported later"})
	}
	return options
}
