package blueprint

// CLI is a program that keeps the blueprint's entities. Each has the key "id", which is automatic, and no field is JSON,
// binary or computed.
type CLI struct {
	Storage Storage `json:"storage"`
	// File is the name of the file that holds the records, if the caller gave one.
	File string `json:"file,omitempty"`
	// Aliases maps further names, in lower case with hyphens, to commands: "remove" to Delete.
	Aliases     map[string]Command `json:"aliases,omitempty"`
	Transitions []Transition       `json:"transitions,omitempty"`
}

// Storage is where a CLI keeps its records.
type Storage string

// The storages.
const (
	JSONFile Storage = "json"
	SQLite   Storage = "sqlite"
)

// Command is one that every entity of a CLI has, unless Entity.Without lists the operation that it needs.
type Command string

// The commands. Import and export take CSV and JSON.
const (
	CommandAdd    Command = "add"
	CommandList   Command = "list"
	CommandShow   Command = "show"
	CommandUpdate Command = "update"
	CommandDelete Command = "delete"
	CommandSearch Command = "search"
	CommandClear  Command = "clear" // deletes all the records
	CommandImport Command = "import"
	CommandExport Command = "export"
)

// Commands maps each command to the operation that it needs.
var Commands = map[Command]Operation{
	CommandAdd: Create, CommandList: List, CommandShow: Read, CommandUpdate: Update, CommandDelete: Delete,
	CommandSearch: List, CommandClear: Delete, CommandImport: Create, CommandExport: List,
}

// Transition is a command that gives one field of a record a fixed value, as "complete" sets done.
type Transition struct {
	// Command is in lower case with hyphens, and is no other command's name or alias.
	Command string `json:"command"`
	Entity  string `json:"entity"`
	Field   string `json:"field"`
	// Value is a bool for a Boolean field, or one of an Enum's values.
	Value any `json:"value"`
}

// Needs of a CLI, besides those of its entities.
const (
	NeedCLI     NeedKind = "cli"     // it starts, and prints its help
	NeedStorage NeedKind = "storage" // records outlive the process, in the Storage called Name
	NeedCommand NeedKind = "command" // Entity has a command, an alias or a transition called Name, and it works
	NeedImport  NeedKind = "import"  // Entity's records are read from the format called Name: "csv" or "json"
	NeedExport  NeedKind = "export"  // and written to it
)
