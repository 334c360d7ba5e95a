package verify

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// builtFolders hold what a build or an install makes, so that it may be missing from a checkout.
var builtFolders = text.Words(`dist build out generated __generated__ gen node_modules .next .svelte-kit +types`)

// manuals hold excerpts, and tools that packages are often published without.
var manuals = text.Words(`doc docs`)

// resolver finds the imports of the project's own code that lead nowhere.
type resolver struct {
	files *selection
	// stems holds each file's path up to its first dot, and each folder's path. folders holds "dir/.ext" for each kind of file in a folder.
	stems, folders map[string]bool
	// modules gives the folder of each Go module.
	modules map[string]string
}

func unresolvedImports(files *selection, sources []scanned) (findings []task.Finding) {
	r := resolver{files: files, stems: map[string]bool{}, folders: map[string]bool{}, modules: map[string]string{}}
	for _, file := range files.Files {
		dir, name := path.Split(file.Path)
		stem, _, _ := strings.Cut(name, ".")
		r.stems[dir+stem], r.folders[path.Clean(dir)+"/"+path.Ext(name)] = true, true
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			r.stems[dir] = true
		}
		if name == "go.mod" {
			source, _ := files.Folder.Text(file.Path)
			r.modules[modfile.ModulePath([]byte(source))] = path.Clean(dir)
		}
	}
	missing := map[syntax.Language]func(string, string) string{syntax.Python: r.python, syntax.JavaScript: r.javaScript, syntax.Go: r.golang}
	for _, source := range sources {
		for _, imported := range source.Imports {
			if target := missing[source.Language](source.Path, imported.Module); target != "" && !imported.Optional && !inFolder(source.Path, manuals) && !r.mayBeMade(target) {
				findings = append(findings, task.Fault("unresolved-import", source.Path, imported.Line, "the project has no "+imported.Module))
			}
		}
	}
	return findings
}

// mayBeMade reports whether a path that is not among the files is outside the folder, ignored, or a product of a build.
func (r resolver) mayBeMade(target string) bool {
	if _, err := os.Lstat(string(r.files.origin.Sub(target))); err == nil && !r.stems[target] || strings.HasPrefix(target, "..") {
		return true
	}
	for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
		if r.files.has[dir] { // a link
			return true
		}
	}
	return inFolder(target+"/", builtFolders) || strings.HasSuffix(target, "_version") || strings.Contains(target, "_pb2") ||
		slices.ContainsFunc([]string{"", ".py", ".js", ".ts"}, func(extension string) bool { return r.files.isIgnored(target+extension, extension == "") })
}

// Each of these returns the path that an import asks for if it is the project's own and is missing, or else "".

func (r resolver) python(from, module string) string {
	name := strings.TrimLeft(module, ".")
	target := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return r.missingModule(path.Join(path.Dir(from), strings.Repeat("../", dots-1)), target)
	}
	// An absolute import starts from some folder above the file that is no package.
	top, rest, _ := strings.Cut(target, "/")
	missing := ""
	for dir := from; dir != "."; {
		dir = path.Dir(dir)
		for _, root := range []string{dir, path.Join(dir, "src")} {
			own := path.Join(root, top)
			if r.files.has[path.Join(root, "__init__.py")] || !r.files.has[own+"/__init__.py"] && (!r.folders[own+"/.py"] || top != "app" && top != "src") {
				continue
			}
			if missing = r.missingModule(own, rest); missing == "" {
				return ""
			}
		}
	}
	return missing
}

func (r resolver) missingModule(dir, module string) string {
	for name := range strings.SplitSeq(module, "/") {
		parent := dir
		if dir = path.Join(dir, name); name == "" || r.files.has[dir+".py"] { // a module may pose as a package
			return ""
		}
		if !r.stems[dir] {
			if source, _ := r.files.Folder.Text(path.Join(parent, "__init__.py")); strings.Contains(source, "sys.modules") || strings.Contains(source, "__path__") {
				return ""
			}
			return dir
		}
	}
	return ""
}

func (r resolver) javaScript(from, module string) string {
	if !strings.HasPrefix(module, "./") && !strings.HasPrefix(module, "../") || strings.ContainsAny(module, "$!") {
		return ""
	}
	module, _, _ = strings.Cut(module, "?")
	target := path.Join(path.Dir(from), module)
	stem := target
	if syntax.LanguageOf(target) != "" { // TypeScript is imported by the name that it compiles to
		stem = strings.TrimSuffix(target, path.Ext(target))
	}
	for ending := range strings.FieldsSeq(".js .jsx .mjs .cjs .ts .tsx .mts .cts .d.ts .json .node .vue .svelte /package.json") {
		if r.files.has[stem+ending] || r.files.has[path.Join(target, "index"+ending)] || r.files.has[path.Join(target, ending)] {
			return ""
		}
	}
	if r.files.has[target] {
		return ""
	}
	return target
}

func (r resolver) golang(_, module string) string {
	own := module
	for r.modules[own] == "" {
		if own = path.Dir(own); own == "." || own == "/" {
			return ""
		}
	}
	target := path.Join(r.modules[own], module[len(own):])
	if r.folders[target+"/.go"] {
		return ""
	}
	// A module that is required may have a longer path than this one's.
	manifest, _ := r.files.Folder.Text(path.Join(r.modules[own], "go.mod"))
	for required := module; required != own; required = path.Dir(required) {
		if strings.Contains(manifest, required+" v") {
			return ""
		}
	}
	return target
}
