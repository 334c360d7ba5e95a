package repair

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/agent"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

// What a model is shown at the start is bounded. It can read more.
const (
	maxFaultsShown = 8
	maxWholeBytes  = 12_000
	maxShownBytes  = 40_000
	linesAround    = 20
)

// evidence is some faults in words, with the code around them.
type evidence struct {
	Text  string       `json:"text"`
	Files []agent.File `json:"files"`
}

// place is a file, and a line of it or 0.
type place struct {
	file string
	line int
}

var traceLine = regexp.MustCompile(`([\w./-]+\.\w+)(?:", line |:)(\d+)`)

func (b *bench) locate(faults []fault) (evidence, error) {
	project, err := rewrite.Open(b.draft, b.Battery.Tools, nil)
	if err != nil {
		return evidence{}, err
	}
	if faults[0].class == task.SyntaxFault { // the rest follows from those
		faults = slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.class != task.SyntaxFault })
	}
	var lines []string
	var places, tested []place
	for _, f := range faults[:min(len(faults), maxFaultsShown)] {
		lines = append(lines, fmt.Sprintf("- %s: %s:%d: %s", f.check, f.File, f.Line, agent.Clip(strings.TrimSpace(f.Message+"\n"+f.Fix), 1500)))
		places = append(places, place{f.File, f.Line})
		for _, match := range traceLine.FindAllStringSubmatch(f.Message, -1) {
			line, _ := strconv.Atoi(match[2])
			places = append(places, place{path.Clean(match[1]), line})
		}
		if syntax.IsTest(f.File) {
			tested = append(tested, testedBy(project, f.File)...)
		}
	}
	if more := len(faults) - maxFaultsShown; more > 0 {
		lines = append(lines, "- and "+text.Count(more, "more fault"))
	}
	shown := b.show(append(places, tested...))
	shown.Text = strings.Join(lines, "\n") + shown.Text
	return shown, nil
}

// testedBy returns the project's sources that a test imports, or shares its package with.
func testedBy(project *rewrite.Project, test string) (places []place) {
	file, err := project.Parse(test)
	if err != nil {
		return nil
	}
	for _, name := range project.Sources {
		stem := strings.TrimSuffix(name, path.Ext(name))
		isImported := slices.ContainsFunc(file.Imports, func(imported syntax.Dependency) bool {
			if file.Language == syntax.Python {
				module := "/" + strings.ReplaceAll(strings.TrimLeft(imported.Module, "."), ".", "/")
				return strings.HasSuffix("/"+stem, module) || strings.HasSuffix("/"+path.Dir(name), module)
			}
			target := path.Join(path.Dir(test), imported.Module)
			return stem == strings.TrimSuffix(target, path.Ext(target)) || stem == path.Join(target, "index")
		})
		if !syntax.IsTest(name) && (isImported || file.Language == syntax.Go && path.Dir(name) == path.Dir(test)) {
			places = append(places, place{file: name})
		}
	}
	return places
}

// show gives each small file whole, and of a large one the lines around each place.
func (b *bench) show(places []place) (shown evidence) {
	size, done := 0, map[place]bool{}
	for _, at := range places {
		source, err := b.draft.Text(at.file)
		if len(source) <= maxWholeBytes {
			at.line = 0
		}
		if err != nil || done[at] || size > maxShownBytes || at.line == 0 && size+len(source) > maxShownBytes {
			continue
		}
		if done[at] = true; at.line == 0 {
			shown.Files, size = append(shown.Files, agent.File{Path: at.file, Content: source}), size+len(source)
			continue
		}
		lines := strings.SplitAfter(source, "\n")
		last := min(len(lines), at.line+linesAround)
		first := max(0, min(at.line, last)-linesAround)
		excerpt := agent.Clip(strings.Join(lines[first:last], ""), maxWholeBytes)
		shown.Text += fmt.Sprintf("\n\nLines %d to %d of %s:%s", first+1, last, at.file, agent.Fenced("", excerpt))
		size += len(excerpt)
	}
	return shown
}
