package queries

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
)

// survey is what the whole project says about how SQL is run.
type survey struct {
	imported, declared map[syntax.Language][]*driver
	files              []*syntax.File
	helpers            map[helperName]*helper
}

type helperName struct {
	language syntax.Language
	name     string
}

// helper is a function of the project's that hands its argument to a driver as SQL.
type helper struct {
	driver *driver
	// sql and values are positions among its parameters. The second is -1 if it takes none.
	sql, values          int
	keyword              string
	isMethod, isVariadic bool
}

// sources returns the project's own code, as far as it can be read, without tests.
func sources(ctx context.Context, p *rewrite.Project) (files []*syntax.File, _ error) {
	for _, name := range p.Sources {
		if ctx.Err() != nil {
			break
		} else if file, err := p.Parse(name); err == nil && !syntax.IsTest(name) {
			files = append(files, file)
		}
	}
	return files, context.Cause(ctx)
}

func newSurvey(p *rewrite.Project, files []*syntax.File) *survey {
	s := &survey{files: files, imported: map[syntax.Language][]*driver{}, declared: map[syntax.Language][]*driver{}}
	for _, file := range files {
		s.imported[file.Language] = append(s.imported[file.Language], importedBy(file)...)
	}
	for language := range manifests {
		s.declared[language] = declaredIn(p, language)
	}
	helpers := map[helperName]*helper{}
	for _, file := range files {
		for _, found := range s.sinksIn(file) {
			name, h := helperOf(file, found)
			if key := (helperName{file.Language, name}); h != nil && (helpers[key] == nil || helpers[key].values < 0) {
				helpers[key] = h
			}
		}
	}
	s.helpers = helpers
	return s
}

// driversOf returns those that a file imports, or else the project does, or else the project declares.
func (s *survey) driversOf(file *syntax.File) []*driver {
	own := importedBy(file)
	if slices.ContainsFunc(own, func(d *driver) bool { return d != django }) || strings.Contains(file.Source, "django.db") {
		return own
	} else if found := s.imported[file.Language]; len(found) > 0 {
		return found
	}
	return s.declared[file.Language]
}

// isShared reports whether a variable is at the top of its file, and another file mentions it.
func (s *survey) isShared(file *syntax.File, variable *syntax.Node) bool {
	return file.Bindings(variable)[0].Site.Within(syntax.Function) == nil && slices.ContainsFunc(s.files, func(other *syntax.File) bool {
		return other.Path != file.Path && other.Language == file.Language && strings.Contains(other.Source, variable.Text)
	})
}

var sqlParameter = regexp.MustCompile(`(?i)sql|query|statement|stmt|^(q|text)$`)

func helperOf(file *syntax.File, found *sink) (string, *helper) {
	function, sql := parameterOf(file, found.sql)
	if function == nil || !sqlParameter.MatchString(found.sql.Text) {
		return "", nil
	}
	h := &helper{driver: found.driver, sql: sql, values: -1}
	h.isMethod = function.Is("method_definition", "method_declaration") || function.Enclosing("class_definition") != nil
	if len(found.given) == 1 {
		for n := range found.given[0].Find("identifier") {
			if owner, position := parameterOf(file, n); owner == function {
				h.values, h.keyword = position, n.Text
				site := origins.Reaching(file, n)[0].Site.Text
				h.isVariadic = strings.HasPrefix(site, "*") || strings.Contains(site, "...")
			}
		}
	}
	name := function.Child("name")
	if name == nil {
		name = function.Parent.At(0) // of the variable or the property that holds it
	}
	return origins.LastWord(name), h
}

// parameterOf returns the function of which a name is a parameter, and the position at which callers give it.
func parameterOf(file *syntax.File, n *syntax.Node) (function *syntax.Node, position int) {
	bindings := origins.Reaching(file, n)
	if len(bindings) == 0 || bindings[0].Way != syntax.Parameter {
		return nil, 0
	}
	function = bindings[0].Site.Within(syntax.Function)
	position = slices.Index(function.Child("parameters").Parts(), bindings[0].Site)
	if first := function.Child("parameters").At(0).Source(); first == "self" || first == "cls" {
		position--
	}
	if position < 0 {
		return nil, 0
	}
	return function, position
}
