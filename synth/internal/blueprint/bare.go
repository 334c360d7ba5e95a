package blueprint

// The kinds of project whose code a model writes.
const (
	KindLibrary  = "library"
	KindProgram  = "program"  // any command-line program but a keeper of records
	KindPage     = "page"     // a browser page with plain JavaScript
	KindExisting = "existing" // the caller's own code, for which nothing is rendered
)

// IsBare reports whether a project of this kind is rendered with no code of its own.
func IsBare(kind string) bool { return kind == KindLibrary || kind == KindProgram || kind == KindPage }

// Bare is a library, a program or a page.
type Bare struct {
	// Module is what the caller named the code, or is empty. It is a slash-separated path with no extension, whose parts
	// hold ASCII letters, digits, underscores and hyphens.
	Module string `json:"module,omitempty"`
	// IsJavaScript puts plain JavaScript in the place of Node's TypeScript.
	IsJavaScript bool `json:"is_javascript,omitempty"`
	// StandsAlone adds a test that the code has no dependency.
	StandsAlone bool `json:"stands_alone,omitempty"`
	// Purpose is the goal, and then each requirement.
	Purpose []string `json:"purpose"`
}

// Needs of a bare project, or of the caller's own.
const (
	NeedLibrary        NeedKind = "library" // it can be imported
	NeedModule         NeedKind = "module"  // its code is in the module called Name
	NeedNoDependencies NeedKind = "no_dependencies"
	NeedPassingTests   NeedKind = "passing_tests" // the tests that are there pass
	NeedPassingBuild   NeedKind = "passing_build" // it installs, compiles and type-checks
)
