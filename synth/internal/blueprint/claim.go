package blueprint

// Request is what the caller asked for.
type Request struct {
	Goal         string
	Requirements []string
	// Stack is empty unless the caller named one.
	Stack string
	// Spec, if set, decides the entities and their fields. A reader does not change it.
	Spec *Blueprint
}

// Reading is what a reader made of the caller's input.
type Reading struct {
	// Blueprint is nil when nothing buildable was understood.
	Blueprint *Blueprint
	Claims    []Claim
	// Assumptions are sentences that say what the input left open and what was chosen.
	Assumptions []string
}

// Claim is one clause of the caller's input. It has either needs, which a stack turns into evidence, or an Unmet reason.
type Claim struct {
	Text  string
	Needs []Need
	Unmet string
}

// Need is one fact about the project that a claim depends on.
type Need struct {
	Kind   NeedKind
	Entity string
	Field  string
	Name   string
}

// NeedKind says what a need asks for, and which of its other fields count.
type NeedKind string

// Needs of the whole project.
const (
	NeedService     NeedKind = "service"     // it boots and answers HTTP with JSON, on /health at least
	NeedTechnology  NeedKind = "technology"  // it uses Name, in lower case: "python", "fastapi", "pydantic 2", "sqlite"
	NeedTests       NeedKind = "tests"       // it has tests, and they pass
	NeedPersistence NeedKind = "persistence" // its data outlives a restart
	NeedAPIDocs     NeedKind = "api_docs"    // it serves an OpenAPI document and a page for it
	NeedReadme      NeedKind = "readme"
	NeedTyped       NeedKind = "typed"  // the type checker passes
	NeedLinted      NeedKind = "linted" // the formatter and the linter pass
	NeedPinned      NeedKind = "pinned" // dependencies are pinned, and install
	NeedAsync       NeedKind = "async"  // the database is used asynchronously
	NeedOpenAccess  NeedKind = "open"   // routes answer with no credentials
	NeedObject      NeedKind = "object" // the SchemaObject called Name is in the database
)

// Needs of one entity, which Need.Entity names.
const (
	NeedEntity      NeedKind = "entity"       // every operation that it serves works
	NeedField       NeedKind = "field"        // Field is stored, and its type, bounds, default, uniqueness and reference hold
	NeedRules       NeedKind = "rules"        // its Unique sets and Comparisons hold
	NeedOperation   NeedKind = "operation"    // the Operation called Name works
	NeedNoOperation NeedKind = "no_operation" // the Operation called Name is not served
	NeedValidation  NeedKind = "validation"   // bad input and missing rows get their error codes
	NeedPagination  NeedKind = "pagination"
	NeedFilter      NeedKind = "filter" // the list filters by equality on Field, or on some field if that is empty
	NeedSort        NeedKind = "sort"   // the list sorts by Field, or by some field if that is empty
	NeedSearch      NeedKind = "search" // the list's q finds text in Field, or in some field if that is empty
)
