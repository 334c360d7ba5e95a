package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// parser names the function that reads an option's text, or is empty if the text is the value.
type parser string

const (
	wholeNumber   parser = "whole_number"
	decimalNumber parser = "decimal_number"
	nameList      parser = "name_list"
	calendarDay   parser = "calendar_day"
)

// option is a term that the user gives on the command line.
type option struct {
	blueprint.Term
	parser parser
}

func (o option) flag() string { return "--" + strings.ReplaceAll(o.Option, "_", "-") }

// literal writes the option's example as the script would hold it.
func (o option) literal() string {
	switch o.parser {
	case wholeNumber:
		return o.Text
	case decimalNumber:
		return "Decimal(" + strconv.Quote(o.Text) + ")"
	case calendarDay:
		day := moment(o.Text)
		return fmt.Sprintf("date(%d, %d, %d)", day.Year(), day.Month(), day.Day())
	case nameList:
		return "[" + strconv.Quote(o.Text) + "]"
	}
	return strconv.Quote(o.Text)
}

var optionHelp = map[string]string{
	"column": "the column to look at", "columns": "the columns, with commas between them", "value": "the value to look for",
	"sort_by": "the column to sort by", "group_by": "the column to group by", "of": "the column of numbers",
	"key": "the column that tells rows apart", "count": "how many to keep", "threshold": "the number to compare with",
	"days": "the age in days", "size": "the size in bytes", "pattern": "a pattern for names, with * and ?",
	"extension": "the extension, with no dot", "new_extension": "the new extension", "old": "the text to replace",
	"start": "the first day, as YYYY-MM-DD", "end": "the last day, as YYYY-MM-DD",
	"new": "the text to put in its place", "prefix": "the text at the start of a name", "suffix": "the text at the end of a name",
}

// argument is one call of add_argument.
type argument struct {
	Flags         []string
	Help, Default string
	settings      []string
}

func (a argument) Code() string {
	help := strings.ReplaceAll(a.Help+render.When(a.Default != "", " (default: "+a.Default+")"), "%", "%%")
	return strings.Join(slices.Concat([]string{quoted(a.Flags)}, render.Present(a.settings...), []string{"help=" + strconv.Quote(help)}), ", ")
}

// pathLiteral writes a path. A shell does not see a default, so the script expands its "~".
func pathLiteral(path string) string {
	return "Path(" + strconv.Quote(path) + ")" + render.When(strings.HasPrefix(path, "~/"), ".expanduser()")
}

// pathArgument is required unless it has a default.
func pathArgument(name, help, fallback string) argument {
	return argument{[]string{name}, help, fallback, []string{render.When(fallback != "", `nargs="?", default=`+pathLiteral(fallback)), "type=Path"}}
}

func (p *project) Arguments() []argument {
	all := []argument{p.sourceArgument()}
	if sink, has := p.sinkArgument(); has {
		all = append(all, sink)
	}
	for _, o := range p.options {
		all = append(all, argument{Flags: []string{o.flag()}, Help: cmp.Or(optionHelp[o.Option], "the name of the "+render.Words(o.Option)), Default: render.When(o.IsDefault, o.Text),
			settings: []string{cmp.Or(render.When(o.IsDefault, "default="+o.literal()), "required=True"), render.When(o.parser != "", "type="+string(o.parser))}})
	}
	if p.IsFolder() {
		all = append(all, argument{[]string{"--recursive"}, "look in subfolders too", cmp.Or(render.When(p.Source.Recursive, "on; --no-recursive turns it off"), "off"),
			[]string{"action=argparse.BooleanOptionalAction", "default=" + render.Capitalized(strconv.FormatBool(p.Source.Recursive))}})
	}
	if p.Sink.Medium.Acts() {
		all = append(all, argument{Flags: []string{"--dry-run"}, Help: "show what would be done, and change nothing", settings: []string{`action="store_true"`}})
	}
	return all
}

func (p *project) sourceArgument() argument {
	paths := p.Source.Paths
	switch {
	case p.IsFolder():
		return pathArgument("folder", "the folder to look in", strings.Join(paths, ""))
	case !p.Source.IsSeveral():
		return pathArgument("input", "the "+mediumNames[p.Source.Medium]+" file to read, or - for standard input", strings.Join(paths, ""))
	}
	var defaults []string
	for _, path := range paths {
		defaults = append(defaults, pathLiteral(path))
	}
	count := cmp.Or(render.When(len(paths) > 0, `nargs="*", default=[`+strings.Join(defaults, ", ")+"]"), `nargs="+"`)
	return argument{[]string{"inputs"}, mediumNames[p.Source.Medium] + " files, or folders of them", strings.Join(paths, ", "), []string{count, "type=Path"}}
}

func (p *project) sinkArgument() (argument, bool) {
	optional := []string{`nargs="?"`, "type=Path"}
	switch {
	case p.DatedArchive() != "":
		return argument{[]string{"archive"}, "the archive to make", p.archiveName("YYYY-MM-DD" + render.When(p.Sink.Stamp == "time", "-HHMMSS")), optional}, true
	case p.Sink.Medium.Archives():
		return pathArgument("archive", "the archive to make", p.archiveName("")), true
	case p.HasDestination() && p.NeedsDestination():
		return pathArgument("destination", "the folder that gets the files", p.Sink.Path), true
	case p.HasDestination():
		return argument{[]string{"destination"}, "the folder that gets the files", "the same folder", optional}, true
	case p.Sink.Medium.Acts():
		return argument{}, false
	case p.Source.Apart:
		return argument{[]string{"-o", "--output"}, "the folder that gets the results", cmp.Or(p.Sink.Path, "that of each input"),
			[]string{render.When(p.Sink.Path != "", "default="+pathLiteral(p.Sink.Path)), "type=Path"}}, true
	}
	output := pathArgument("output", "a new file to write, or - for standard output", cmp.Or(p.Sink.Path, "-"))
	if p.Source.Merges {
		output.Flags, output.settings[0] = []string{"-o", "--output"}, "default="+pathLiteral(output.Default)
	}
	return output, true
}

func (p *project) archiveParts() (stem, extension string) {
	extension = "." + string(p.Sink.Medium)
	return cmp.Or(strings.TrimSuffix(p.Sink.Path, extension), "backup"), extension
}

func (p *project) archiveName(day string) string {
	stem, extension := p.archiveParts()
	if day == "" {
		return cmp.Or(p.Sink.Path, stem+extension)
	}
	return stem + "-" + day + extension
}

// DatedArchive writes the default name of an archive that has the day in it.
func (p *project) DatedArchive() string {
	stem, extension := p.archiveParts()
	name := fmt.Sprintf(`%q + f"-{clock.now():%%Y-%%m-%%d%s}%s"`, stem, render.When(p.Sink.Stamp == "time", "-%H%M%S"), extension)
	return render.When(p.Sink.Stamp != "", render.Call("Path", name)+render.When(strings.HasPrefix(stem, "~/"), ".expanduser()"))
}

// StampedName is that name at the time of the tests.
func (p *project) StampedName() string {
	return p.archiveName(now.Format(time.DateOnly + render.When(p.Sink.Stamp == "time", "-150405")))
}

// Defaults writes, for each path that the goal names, what its argument is when it is left out.
func (p *project) Defaults() map[string]string {
	defaults := map[string]string{}
	if paths := render.Join(p.Source.Paths, ", ", pathLiteral); p.Source.IsSeveral() && paths != "" {
		defaults["inputs"] = "[" + paths + "]"
	} else if paths != "" {
		defaults[p.sourceArgument().Flags[0]] = paths
	}
	if sink, _ := p.sinkArgument(); p.Sink.Path != "" && p.Sink.Stamp == "" {
		defaults[strings.TrimLeft(sink.Flags[len(sink.Flags)-1], "-")] = pathLiteral(p.Sink.Path)
	}
	return defaults
}

// FewestArguments writes those that a test must give if it is to see the defaults, each followed by a comma.
func (p *project) FewestArguments() string {
	if p.HasDestination() && p.NeedsDestination() && p.Sink.Path == "" {
		return `"out", `
	}
	return render.When(len(p.Source.Paths) == 0, `"in", `)
}

// OutputArguments writes the arguments with which a test names the output, each followed by a comma.
func (p *project) OutputArguments(file string) string {
	switch {
	case p.Sink.Medium.Archives(), p.HasDestination() && p.NeedsDestination():
		return `"out", `
	case p.Source.Apart:
		return `"-o", "out", `
	case p.Sink.Medium.Acts(), file == "" && p.Sink.Path == "":
		return ""
	}
	return render.When(p.Source.Merges, `"-o", `) + strconv.Quote(cmp.Or(file, "-")) + ", "
}

// Example is a command line for the README.
func (p *project) Example() string {
	words := p.Source.Paths
	if len(words) == 0 {
		words = []string{cmp.Or(render.When(p.IsFolder() || p.Source.IsSeveral(), "FOLDER"), "input."+string(p.Source.Medium))}
	}
	if p.HasDestination() && p.NeedsDestination() {
		words = []string{words[0], cmp.Or(p.Sink.Path, "DESTINATION")}
	}
	line := shellescape.QuoteCommand(slices.Concat(words, p.Sample.Arguments, render.Present(render.When(p.Sink.Medium.Acts(), "--dry-run"))))
	return strings.ReplaceAll(" "+line, " '~/", " ~/'")[1:]
}
