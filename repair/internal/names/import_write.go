package names

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// add writes an import, into one that the file has if it can, and reports whether it did.
func (n need) add(p *rewrite.Project, s supply) (bool, error) {
	specifier := cmp.Or(s.library, n.specifier(s.own))
	if specifier == "" {
		return false, nil
	} else if n.isPython() {
		return true, n.addPython(p, specifier, s)
	}
	isESM := rewrite.IsESModule(n.module.File) || n.module.IsScript && isModulePackage(p, n.module.Path)
	item := s.member
	switch {
	case s.member == "*" || s.member == "":
	case s.member != n.name && isESM:
		item += " as " + n.name
	case s.member != n.name:
		item += ": " + n.name
	}
	wanted := rewrite.Import{Module: specifier}
	switch list := n.existing(specifier); {
	case s.member == "*" && isESM:
		wanted.Alias = "* as " + n.name
	case s.member == "*" || s.member == "":
		wanted.Alias = n.name
	case len(list) > 0 && n.isOnlyType():
		return true, p.Apply(n.module.File, extended(n.module.Source, list, "type "+item))
	case len(list) > 0:
		return true, p.Apply(n.module.File, extended(n.module.Source, list, item))
	case n.isOnlyType():
		wanted.Alias = "type { " + item + " }"
	default:
		wanted.Name = item
	}
	if isESM && !rewrite.IsESModule(n.module.File) {
		return true, n.addFirstImport(p, wanted)
	}
	return true, p.AddImport(n.module.Path, wanted)
}

// isModulePackage reports whether the nearest package.json makes a .js file an ES module.
func isModulePackage(p *rewrite.Project, name string) bool {
	for dir := name; dir != "." && path.Ext(name) != ".cjs"; {
		dir = path.Dir(dir)
		if manifest, err := p.Folder.Text(path.Join(dir, "package.json")); err == nil {
			return gjson.Get(manifest, "type").String() == "module"
		}
	}
	return false
}

// addFirstImport adds an import statement to a file that only its package.json shows to be a module.
func (n need) addFirstImport(p *rewrite.Project, wanted rewrite.Import) error {
	bound, start := cmp.Or(wanted.Alias, "{ "+wanted.Name+" }"), rewrite.LineStart(n.module.Source, 0)
	if first := n.module.Root.At(0); first.Is("hash_bang_line") {
		start = rewrite.LineEnd(n.module.Source, first.Start)
	}
	return p.Apply(n.module.File, rewrite.Insert(start, "import "+bound+` from "`+wanted.Module+"\";\n\n"))
}

func (n need) addPython(p *rewrite.Project, specifier string, s supply) error {
	if i := strings.LastIndexByte(specifier, '.'); s.member == "" && i >= 0 && specifier[i+1:] == n.name {
		s.member, specifier = n.name, specifier[:i]
		if strings.Trim(specifier, ".") == "" {
			specifier += "."
		}
	}
	if s.member == "" {
		wanted := rewrite.Import{Module: specifier}
		if top, _, _ := strings.Cut(specifier, "."); top != n.name {
			wanted.Alias = n.name
		}
		return p.AddImport(n.module.Path, wanted)
	}
	item := s.member
	if item != n.name {
		item += " as " + n.name
	}
	if list := n.existing(specifier); len(list) > 0 {
		return p.Apply(n.module.File, extended(n.module.Source, list, item))
	}
	return p.AddImport(n.module.Path, rewrite.Import{Module: specifier, Name: item})
}

// existing returns the names that the file already takes from a module, at its top level and before the first use.
func (n need) existing(specifier string) []*syntax.Node {
	for _, statement := range n.module.Root.Children {
		switch declarator := statement.At(-1); {
		case statement.Start > n.uses[0].Start:
		case statement.Child("module_name").Source() == specifier && !statement.At(-1).Is("wildcard_import"):
			return statement.Children[1:]
		case syntax.Unquoted(statement.Child("source")) == specifier && statement.At(0).At(-1).Is("named_imports") && !strings.HasPrefix(statement.Text, "import type"):
			return statement.At(0).At(-1).Children
		case scope.Required(declarator.Child("value")) == specifier && declarator.At(0).Is("object_pattern") && declarator.At(-1).Is("call_expression"):
			return declarator.At(0).Children
		}
	}
	return nil
}

// extended returns the edit that adds an item to a list, in the order of the alphabet and in the list's layout.
func extended(source string, list []*syntax.Node, item string) rewrite.Edit {
	separator := ", "
	if indent := source[rewrite.LineStart(source, list[0].Start):list[0].Start]; isBlank(indent) && !strings.Contains(list[0].Parent.Text, "\\") {
		separator = ",\n" + indent
	}
	for _, other := range list {
		if other.Text > item || other.Is("rest_pattern") {
			return rewrite.Insert(other.Start, item+separator)
		}
	}
	return rewrite.Insert(list[len(list)-1].End(), separator+item)
}

// specifier returns how the file names one of the project's modules, or "".
func (n need) specifier(target *scope.Module) string {
	if target == nil {
		return ""
	}
	for _, imported := range n.module.Imports {
		if n.program.Locate(n.module, imported.Module) == target {
			return imported.Module
		}
	}
	stem := strings.TrimSuffix(target.Path, path.Ext(target.Path))
	relative, _ := filepath.Rel(path.Dir(n.module.Path), stem) // both are relative to the project
	relative = filepath.ToSlash(relative)
	if !n.isPython() {
		if !strings.HasPrefix(relative, "../") {
			relative = "./" + relative
		}
		if extension := n.extension(target); extension != "" || relative == "./index" {
			return relative + extension
		}
		return strings.TrimSuffix(relative, "/index")
	}
	ups := strings.Count(relative, "../")
	dotted := strings.Repeat(".", ups+1) + strings.ReplaceAll(strings.TrimSuffix(relative[3*ups:], "/__init__"), "/", ".")
	usesRelative := slices.ContainsFunc(n.module.Imports, func(d syntax.Dependency) bool { return strings.HasPrefix(d.Module, ".") })
	if sameTop := ups < strings.Count(n.module.Path, "/"); usesRelative && sameTop && !strings.HasSuffix(dotted, "__init__") {
		return dotted
	}
	return n.program.PythonName(n.module, target)
}

// extension returns the ending that the project gives a relative import, going first by the file itself.
func (n need) extension(target *scope.Module) string {
	own := path.Ext(target.Path)
	compiled := strings.NewReplacer("tsx", "js", "ts", "js").Replace(own)
	for _, module := range append([]*scope.Module{n.module}, n.others()...) {
		for _, imported := range module.Imports {
			if !strings.HasPrefix(imported.Module, ".") || n.program.Locate(module, imported.Module) == nil {
				continue
			}
			switch ending := path.Ext(imported.Module); {
			case syntax.LanguageOf(ending) == "" && (own == ".cjs" || own == ".mjs"), strings.Contains(ending, "ts") && syntax.LanguageOf(ending) != "":
				return own
			case syntax.LanguageOf(ending) == "":
				return ""
			}
			return compiled
		}
	}
	return compiled
}
