package manifests

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/repair/internal/rewrite"
)

// need is a package that a report shows to be missing from one part.
type need struct {
	language syntax.Language
	// dir is the part's folder, and name is what the code imports, without any sub-path.
	dir, name string
	// onlyTypes says that the package is there, and the type checker lacks its types.
	onlyTypes bool
	// isGuess says that no finding names it, so that nothing is said if it is refused.
	isGuess bool
}

func (n need) stack() string {
	return map[bool]string{true: "python", false: "node"}[n.language == syntax.Python]
}

// complaints are how the battery, the runners and the type checkers say that an import is missing. Each captures it.
var complaints = []struct {
	language  syntax.Language
	pattern   *regexp.Regexp
	onlyTypes bool
}{
	{syntax.Python, regexp.MustCompile(`^no declared dependency provides (\w+)|No module named '(\w+)'|library stub for module named "(\w+)`), false},
	{syntax.Python, regexp.MustCompile(`^Library stubs not installed for "(\w+)|^Skipping analyzing "(\w+)`), true},
	{syntax.JavaScript, regexp.MustCompile(`^package\.json does not declare (\S+)|(?:Cannot find (?:module|package)|side-effect import of|Failed to resolve import|Failed to load url) ['"]?([^\s'"]+)`), false},
	{syntax.JavaScript, regexp.MustCompile(`Try .npm i --save-dev (@types/node)\b`), false},
	{syntax.JavaScript, regexp.MustCompile(`^Could not find a declaration file for module '([^']+)'`), true},
}

var npmName = regexp.MustCompile(`^((?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*)(?:/|$)`)

// packageOf returns the part of an import that a package provides, or "" for a path or an alias.
func packageOf(language syntax.Language, module string) string {
	if language == syntax.Python {
		top, _, _ := strings.Cut(module, ".")
		return top
	} else if match := npmName.FindStringSubmatch(module); match != nil {
		return match[1]
	} else if strings.HasPrefix(module, "node:") {
		return module
	}
	return ""
}

// needsOf reads the findings. A test stops at its first missing import, so its others are guessed to be missing too.
func needsOf(p *rewrite.Project, findings []task.Finding) (needs []need) {
	add := func(n need, module string) {
		if n.name = packageOf(n.language, module); n.name != "" && !slices.Contains(needs, n) {
			needs = append(needs, n)
		}
	}
	for _, finding := range findings {
		for _, complaint := range complaints {
			match := complaint.pattern.FindStringSubmatch(finding.Message)
			if match == nil {
				continue
			}
			dir := partOf(p, complaint.language, finding.File)
			add(need{language: complaint.language, dir: dir, onlyTypes: complaint.onlyTypes}, strings.Join(match[1:], ""))
			if syntax.IsTest(finding.File) && syntax.LanguageOf(finding.File) == complaint.language {
				for _, module := range neededImports(p, finding.File) {
					add(need{language: complaint.language, dir: dir, isGuess: true}, module)
				}
			}
		}
	}
	return needs
}

func neededImports(p *rewrite.Project, name string) (modules []string) {
	if file, err := p.Parse(name); err == nil { // the battery reports one that cannot be read
		for _, imported := range file.Imports {
			if !imported.Optional {
				modules = append(modules, imported.Module)
			}
		}
	}
	return modules
}

// importers returns the sources of a need's part that import it.
func (n need) importers(p *rewrite.Project) []string {
	return slices.DeleteFunc(slices.Clone(p.Sources), func(name string) bool {
		if syntax.LanguageOf(name) != n.language {
			return true
		}
		file, err := p.Parse(name)
		return err != nil || !slices.ContainsFunc(file.Imports, func(imported syntax.Dependency) bool {
			return packageOf(n.language, imported.Module) == n.name
		}) || partOf(p, n.language, name) != n.dir
	})
}

// isOwn reports whether the project has a Python module of the name, which a package of that name would only hide.
func (n need) isOwn(p *rewrite.Project) bool {
	return n.language == syntax.Python && slices.ContainsFunc(p.Sources, func(name string) bool {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, "/__init__.py"), ".py")
		return path.Base(stem) == n.name && !p.Folder.Has(path.Join(path.Dir(stem), "__init__.py"))
	})
}
