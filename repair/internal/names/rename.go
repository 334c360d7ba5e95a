package names

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// Symbol says which one is meant. Name may be qualified: "Cart.total", "utils.parse". Kind is "" or one of function, method,
// class, type, variable, constant, parameter, field. In is "" or a file (path or bare name), a function or a class that holds it.
type Symbol struct{ Name, Kind, In string }

// candidate is one symbol that has a name.
type candidate struct {
	kind scope.Kind
	file string
	line int
	// holders are the names of the functions and types around it, from the outside in. A Go package's name comes first.
	holders []string
	rank    rank
	// importers are the files that bind it by an import.
	importers []string
	// symbol is the same for the definitions that are renamed together, such as a method and its overrides.
	symbol any
	plan   func(*renaming) error
}

// rank orders the candidates that a name alone most likely means.
type rank uint8

const (
	topLevel rank = iota
	member
	local
	incidental // an import's alias, or a key of an object
)

type place struct {
	file string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

// renaming collects a rename's edits, and the reasons against it.
type renaming struct {
	project  *rewrite.Project
	from, to string
	result   rewrite.Result
	// remark ends the summary.
	remark  string
	sources map[string]string
	edits   map[string][]rewrite.Edit
}

func (r *renaming) edit(file, source string, start int, replacement string) {
	edit := rewrite.Edit{Start: start, End: start + len(r.from), Text: replacement}
	if !slices.Contains(r.edits[file], edit) {
		r.sources[file], r.edits[file] = source, append(r.edits[file], edit)
	}
}

// Rename gives a symbol another name wherever it is meant, or changes nothing and says why.
func Rename(symbol Symbol, to string) rewrite.Refactoring {
	return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
		qualifier, from := splitName(symbol.Name)
		if toQualifier, bare := splitName(to); toQualifier == qualifier {
			to = bare
		}
		r := &renaming{project: p, from: from, to: to, sources: map[string]string{}, edits: map[string][]rewrite.Edit{}}
		if !identifier.MatchString(to) {
			return refusal("%q is not a valid name", to), nil
		}
		all, err := candidates(ctx, p, from)
		if err != nil {
			return r.result, err
		}
		switch found := symbol.choose(p, all); {
		case len(found) == 0:
			return r.notFound(ctx, symbol, all)
		case len(found) > 1:
			return refusal("%s could be %s; say which", symbol.Name, listed(found)), nil
		case from == to:
			return rewrite.Result{Summary: fmt.Sprintf("the %s is called %s already", found[0].kind, to)}, nil
		default:
			if err := found[0].plan(r); err != nil {
				return rewrite.Result{}, err
			}
			return r.apply(found[0])
		}
	}
}

func refusal(format string, args ...any) rewrite.Result {
	return rewrite.Result{Summary: "nothing was renamed", Left: []string{fmt.Sprintf(format, args...)}}
}

func splitName(name string) (qualifier, bare string) {
	name = strings.TrimSuffix(name, "()")
	i := strings.LastIndexAny(name, ".:")
	return strings.Trim(name[:i+1], ".:()*"), name[i+1:]
}

func candidates(ctx context.Context, p *rewrite.Project, name string) ([]candidate, error) {
	scoped, err := scopedCandidates(ctx, p, name)
	if err != nil {
		return nil, err
	}
	inGo, err := goCandidates(ctx, p, name)
	return append(scoped, inGo...), err
}

func listed(all []candidate) string {
	var places []string
	for _, c := range all[:min(len(all), 8)] {
		places = append(places, fmt.Sprintf("the %s at %s:%d", c.kind, c.file, c.line))
	}
	if len(all) > len(places) {
		places = append(places, text.Count(len(all)-len(places), "other"))
	}
	return strings.Join(places, " or ")
}

// looseKinds are what people may also mean by a kind.
var looseKinds = map[string][]scope.Kind{
	"function": {scope.Method}, "method": {scope.Function}, "class": {scope.Type}, "type": {scope.Class},
	"variable": {scope.Constant, scope.Parameter, scope.Field, scope.Import}, "constant": {scope.Variable, scope.Field}, "field": {scope.Method},
}

// choose returns the candidates that fit the description best.
func (s Symbol) choose(p *rewrite.Project, all []candidate) []candidate {
	qualifier, _ := splitName(s.Name)
	found := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		isOfKind := s.Kind == "" || string(c.kind) == s.Kind || slices.Contains(looseKinds[s.Kind], c.kind)
		return !isOfKind || !c.isQualified(qualifier) || !c.isIn(s.In) && !c.isImportedIn(s.In)
	})
	prefer := func(keep func(candidate) bool) {
		if slices.ContainsFunc(found, keep) {
			found = slices.DeleteFunc(found, func(c candidate) bool { return !keep(c) })
		}
	}
	prefer(func(c candidate) bool {
		return string(c.kind) == s.Kind || s.Kind == "variable" && c.kind == scope.Constant
	})
	prefer(func(c candidate) bool { return p.MayChange(c.file) || slices.ContainsFunc(c.importers, p.MayChange) })
	prefer(func(c candidate) bool { return len(c.holders) > 0 && c.holders[len(c.holders)-1] == s.In })
	for _, best := range []rank{topLevel, member, local} {
		prefer(func(c candidate) bool { return c.rank <= best })
	}
	prefer(func(c candidate) bool { return c.isIn(s.In) })
	prefer(func(c candidate) bool { return p.MayChange(c.file) })
	prefer(func(c candidate) bool { return !syntax.IsTest(c.file) })
	seen := map[any]bool{}
	return slices.DeleteFunc(found, func(c candidate) bool {
		isRepeat := seen[c.symbol]
		seen[c.symbol] = true
		return isRepeat
	})
}

// modulePath spells a file as the end of a qualified name.
func modulePath(file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return "." + strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(stem, "/__init__"), "/index"), "/", ".")
}

func (c candidate) isQualified(qualifier string) bool {
	if qualifier == "" || (qualifier == "self" || qualifier == "this") && c.rank == member {
		return true
	}
	holders := strings.Join(append([]string{""}, c.holders...), ".")
	return strings.HasSuffix(modulePath(c.file)+holders, "."+strings.ReplaceAll(qualifier, "/", ".")) || len(c.holders) < 2 && c.rank == topLevel && c.isIn(qualifier)
}

func (c candidate) isIn(place string) bool {
	place = strings.TrimPrefix(strings.TrimSuffix(place, "()"), "./")
	return place == "" || strings.HasSuffix("/"+c.file, "/"+place) || strings.HasSuffix(modulePath(c.file), "."+place) ||
		strings.Contains("/"+c.file, "/"+strings.TrimSuffix(place, "/")+"/") || strings.Contains("."+strings.Join(c.holders, ".")+".", "."+place+".")
}

func (c candidate) isImportedIn(place string) bool {
	return slices.ContainsFunc(c.importers, func(file string) bool { return candidate{file: file}.isIn(place) })
}

// notFound says that the aim holds if the new name is defined and nothing still asks for the old one.
func (r *renaming) notFound(ctx context.Context, symbol Symbol, namesakes []candidate) (rewrite.Result, error) {
	renamed, err := candidates(ctx, r.project, r.to)
	if err != nil {
		return r.result, err
	}
	if done := symbol.choose(r.project, renamed); len(done) > 0 {
		if err := r.leaveDangling(ctx); err != nil || len(r.result.Left) > 0 {
			return r.result, err
		}
		return rewrite.Result{Summary: fmt.Sprintf("%s is gone, and %s is defined at %s:%d", symbol.Name, r.to, done[0].file, done[0].line)}, nil
	}
	wanted := strings.TrimSpace(symbol.Kind + " " + symbol.Name)
	if symbol.In != "" {
		wanted += " in " + symbol.In
	}
	if len(namesakes) > 0 {
		return refusal("the project defines no %s, only %s", wanted, listed(namesakes)), nil
	}
	return refusal("the project defines no %s", wanted), nil
}

func (r *renaming) leaveDangling(ctx context.Context) error {
	places, err := undefinedPlaces(ctx, r.project, r.from)
	for _, at := range places {
		r.result.Leave(at.file, at.line, "%s is still used here, though only %s is defined", r.from, r.to)
	}
	return err
}

// leaveUnread refuses for each source of a language that mentions the name and could not be parsed.
func (r *renaming) leaveUnread(unread []string) {
	for _, name := range unread {
		if source, err := r.project.Folder.Text(name); err != nil {
			r.result.Leave(name, 0, "it cannot be read, and may use %s", r.from)
		} else if at := findWord(source, r.from); at >= 0 {
			r.result.Leave(name, text.LineAt(source, at), "it mentions %s, and Forge cannot parse it", r.from)
		}
	}
}

// leaveTemplates refuses for each file that is not parsed, but in which a pattern finds a use.
func (r *renaming) leaveTemplates(find func(*syntax.File) int) {
	for _, file := range otherFiles(r.project) {
		at := -1
		if first, _, _ := strings.Cut(file.Source, "\n"); interpreter.MatchString(first) { // a script with no extension
			at = findWord(file.Source, r.from)
		} else if templates[path.Ext(file.Path)] {
			at = find(file)
		}
		if at >= 0 {
			r.result.Leave(file.Path, text.LineAt(file.Source, at), "it may use %s, and Forge does not read its code", r.from)
		}
	}
}

var interpreter = regexp.MustCompile(`^#!.*\b(python[\d.]*|node)\b`)

func (r *renaming) apply(chosen candidate) (rewrite.Result, error) {
	files, places := slices.Sorted(maps.Keys(r.edits)), 0
	for _, name := range files {
		if places += len(r.edits[name]); !r.project.MayChange(name) {
			r.result.Leave(name, text.LineAt(r.sources[name], r.edits[name][0].Start), "it uses %s, and is not among the files that may change", r.from)
		}
	}
	if len(r.result.Left) > 0 {
		return rewrite.Result{Summary: "nothing was renamed", Left: slices.Compact(r.result.Left)}, nil
	}
	for _, name := range files {
		if err := r.project.Apply(&syntax.File{Path: name, Source: r.sources[name]}, r.edits[name]...); err != nil {
			return r.result, err
		}
	}
	summary := fmt.Sprintf("the %s %s is %s now, at %s in %s", chosen.kind, r.from, r.to, text.Count(places, "place"), text.Count(len(files), "file"))
	return rewrite.Result{Summary: summary + r.remark}, nil
}
