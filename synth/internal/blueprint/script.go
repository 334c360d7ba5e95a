package blueprint

import (
	"slices"
	"strings"
)

// Script is a source, steps and a sink. What flows between them is a table; a folder is one with FileColumns.
type Script struct {
	Source ScriptSource `json:"source"`
	Steps  []ScriptStep `json:"steps"`
	Sink   ScriptSink   `json:"sink"`
}

// ScriptSource is what a script reads.
type ScriptSource struct {
	Medium Medium `json:"medium"`
	// Paths are the defaults of its argument, where "-" is standard input. Only a source that IsSeveral has more.
	Paths []string `json:"paths,omitempty"`
	// Merges is set if the rows of several files, or of a folder's files, are read as one table.
	Merges bool `json:"merges,omitempty"`
	// Apart is set if each of them gets a result of its own instead, beside it or in the sink's folder.
	Apart     bool `json:"apart,omitempty"`
	Recursive bool `json:"recursive,omitempty"`
	// Flattens turns nested JSON objects into columns with dotted names.
	Flattens bool `json:"flattens,omitempty"`
}

// IsSeveral reports whether the source is any number of data files.
func (s ScriptSource) IsSeveral() bool { return s.Merges || s.Apart }

// ScriptSink is what a script does with its result.
type ScriptSink struct {
	Medium Medium `json:"medium"`
	// Path is the default output file, archive or destination folder.
	Path string `json:"path,omitempty"`
	// Folders sorts copied or moved files into a folder for each "extension", "kind" (of FileKinds), "year", "month" or "day".
	Folders string     `json:"folders,omitempty"`
	Edits   []NameEdit `json:"edits,omitempty"`
	// Flat puts copied or moved files straight into the destination, whatever subfolder they were in.
	Flat bool `json:"flat,omitempty"`
	// Stamp puts the "day" or the "time" in an archive's default name.
	Stamp string `json:"stamp,omitempty"`
	// Counts reports how many rows were read and written. Shows also prints a result that goes to a file.
	Counts bool `json:"counts,omitempty"`
	Shows  bool `json:"shows,omitempty"`
}

// Medium is a kind of source or sink.
type Medium string

// The media. Those after AsTable act on the files of a folder.
const (
	FromFolder Medium = "folder"
	AsCSV      Medium = "csv"
	AsTSV      Medium = "tsv"
	AsJSON     Medium = "json"
	AsJSONL    Medium = "jsonl"
	AsTable    Medium = "table"
	ToZip      Medium = "zip"
	ToTar      Medium = "tar.gz"
	ToCopy     Medium = "copy"
	ToMove     Medium = "move"
	ToRename   Medium = "rename"
	ToDelete   Medium = "delete"
)

// IsData reports whether files of rows have this format.
func (m Medium) IsData() bool { return slices.Contains([]Medium{AsCSV, AsTSV, AsJSON, AsJSONL}, m) }

// Archives reports whether the sink packs files.
func (m Medium) Archives() bool { return m == ToZip || m == ToTar }

// Destroys reports whether the sink takes files from where they are.
func (m Medium) Destroys() bool { return m == ToMove || m == ToRename || m == ToDelete }

// Acts reports whether the sink works on files, and writes no rows.
func (m Medium) Acts() bool { return m.Archives() || m.Destroys() || m == ToCopy }

// FileColumns are the columns of a folder.
var FileColumns = []string{"path", "name", "extension", "size", "modified"}

// FileKinds are the folders for each kind of file, with their extensions. Any other file goes to "Other".
var FileKinds = map[string]string{
	"Images": "jpg jpeg png gif webp heic bmp tiff svg", "Videos": "mp4 mov mkv avi webm", "Audio": "mp3 wav flac m4a ogg",
	"Documents": "pdf doc docx odt txt rtf md xls xlsx csv ppt pptx", "Archives": "zip tar gz tgz rar 7z",
}

// Term is a column's name or a value. If Option is set, the user gives it as that option, and Text is an example,
// or with IsDefault, what it is unless the user says otherwise.
type Term struct {
	Text      string `json:"text"`
	Option    string `json:"option,omitempty"`
	IsDefault bool   `json:"is_default,omitempty"`
}

// IsAsked reports whether the user must give the term.
func (t Term) IsAsked() bool { return t.Option != "" && !t.IsDefault }

// NameEdit is one change to a file's name.
type NameEdit struct {
	// Kind is "lower", "upper", "title", "lower_extension", "replace" (Text with With), "prefix", "suffix", "unprefix",
	// "unsuffix", "extension", "second_extension", "number" (before the name), "sequence" (Text and a number of With digits in its place),
	// "date_prefix" or "date_suffix" (Text is "today", "now" or "modified").
	Kind string `json:"kind"`
	Text Term   `json:"text,omitzero"`
	With Term   `json:"with,omitzero"`
}

// StepKind says what a step does, and which of its fields count.
type StepKind string

// The steps.
const (
	StepKeep     StepKind = "keep"     // the rows that meet all the conditions of any one of Where
	StepDiscard  StepKind = "discard"  // the other rows
	StepComplete StepKind = "complete" // the rows with no empty cell
	StepGaps     StepKind = "gaps"     // the other rows
	StepNonBlank StepKind = "nonblank" // the rows with some cell that is not empty
	StepTrim     StepKind = "trim"     // spaces around the cells of Columns, or of all
	StepLower    StepKind = "lower"    // the cells of Columns
	StepUpper    StepKind = "upper"
	StepTitle    StepKind = "title"
	StepFill     StepKind = "fill"    // the empty cells of Columns, or of all, with Value
	StepNumbers  StepKind = "numbers" // columns of numbers in text become numbers
	StepRound    StepKind = "round"   // the numbers in Columns, to Value places
	StepPeriod   StepKind = "period"  // adds the column Value, "year", "quarter", "month", "week", "weekday" or "day", from the date in Columns, unless it is there
	StepParent   StepKind = "parent"  // adds the column Value: the outermost folder of the path in Columns, or "."
	StepSelect   StepKind = "select"  // Columns
	StepDrop     StepKind = "drop"
	StepRename   StepKind = "rename"   // Columns to Names
	StepHeadings StepKind = "headings" // all columns' names to the case Value: "lower", "upper" or "snake"
	StepSort     StepKind = "sort"     // by Columns, each Descending or not
	StepFirst    StepKind = "first"    // Value rows
	StepLast     StepKind = "last"
	StepSkip     StepKind = "skip"     // all but the first Value rows
	StepUnique   StepKind = "unique"   // the first row, or if Value is "last" the last, of those equal in Columns, or in all
	StepRepeated StepKind = "repeated" // the rows that equal another in Columns, or in all
	StepGroup    StepKind = "group"    // one row of Figures for each value of Columns; one in all if there are none
	StepDescribe StepKind = "describe" // describedColumns for each of Columns, or for each column of numbers
	StepTwins    StepKind = "twins"    // the files whose bytes equal another's, numbered in the column "set"
	StepSpares   StepKind = "spares"   // the same, less the first of each set
)

// describedColumns are the columns that StepDescribe gives.
var describedColumns = []string{"column", "count", "sum", "mean", "median", "min", "max", "stdev"}

// ScriptStep makes one table of another.
type ScriptStep struct {
	Kind       StepKind      `json:"kind"`
	Columns    []Term        `json:"columns,omitempty"`
	Names      []string      `json:"names,omitempty"`
	Descending []bool        `json:"descending,omitempty"`
	Value      Term          `json:"value,omitzero"`
	Where      [][]Criterion `json:"where,omitempty"`
	Figures    []Figure      `json:"figures,omitempty"`
	// IgnoresCase applies to StepUnique and StepRepeated.
	IgnoresCase bool `json:"ignores_case,omitempty"`
}

// Criterion is a condition on one cell. It holds if it does for any of Values, or with Not, for none.
type Criterion struct {
	Column Term `json:"column"`
	// Op is "empty"; "is", "contains", "starts", "ends" or "matches" (a pattern with * and ?), which ignore letter case;
	// "<", "<=", ">" or ">=", with a number, a date as YYYY-MM-DD or the column Against; "older" or "newer" than a number
	// of Units; or "during" "today", "yesterday", this "week", "month" or "year". An empty cell is in no order.
	Op      string `json:"op"`
	Values  []Term `json:"values,omitempty"`
	Against string `json:"against,omitempty"`
	Unit    string `json:"unit,omitempty"` // "minutes", "hours" or "days"
	Not     bool   `json:"not,omitempty"`
}

// Orders reports whether the criterion is one of <, <=, > and >=.
func (c Criterion) Orders() bool { return strings.ContainsAny(c.Op, "<>") }

// Figure is a number that is worked out for a group of rows.
type Figure struct {
	// Func is "count", which has no Column, or "distinct", "total", "average", "median", "min", "max" or "stdev"; or of
	// dates, "earliest" or "latest".
	Func   string `json:"func"`
	Column Term   `json:"column,omitzero"`
}

// OfDates reports whether the figure's column holds dates.
func (f Figure) OfDates() bool { return f.Func == "earliest" || f.Func == "latest" }

// Name returns the figure's column in the result: "total_amount".
func (f Figure) Name() string {
	if f.Column.Text == "" || f.Column.IsAsked() {
		return f.Func
	}
	return f.Func + "_" + strings.ReplaceAll(f.Column.Text, " ", "_")
}

// Needs of a script.
const (
	NeedScript      NeedKind = "script"       // it starts, and gives the right result for a sample
	NeedSource      NeedKind = "source"       // it reads its source
	NeedSink        NeedKind = "sink"         // it writes its result, or acts on the files
	NeedStep        NeedKind = "step"         // the step whose index is Name works
	NeedDryRun      NeedKind = "dry_run"      // --dry-run changes nothing
	NeedNoOverwrite NeedKind = "no_overwrite" // a file that exists is left as it is
	NeedMessages    NeedKind = "messages"     // bad input gets a message and an exit code
	NeedStandard    NeedKind = "standard"     // it imports only the standard library
)
