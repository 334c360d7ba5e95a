package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// nodePackage is what a package.json says of its files.
type nodePackage struct {
	dir, name string
	// entries are the paths that it offers to the outside, and may hold a star.
	entries []string
}

// pathAlias maps a prefix of the imports under a folder to a path.
type pathAlias struct{ dir, prefix, target string }

var nodeExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"}

func (p *Program) readManifests() {
	for _, name := range p.project.Files {
		dir, base := path.Dir(name), path.Base(name)
		isSettings := path.Ext(base) == ".json" && (strings.HasPrefix(base, "tsconfig") || strings.HasPrefix(base, "jsconfig"))
		if base != "package.json" && !isSettings {
			continue
		}
		source, _ := p.project.Folder.Text(name) // one that cannot be read says nothing
		standard, _ := hujson.Standardize([]byte(source))
		manifest := gjson.ParseBytes(standard)
		if isSettings {
			base := path.Join(dir, manifest.Get("compilerOptions.baseUrl").String())
			p.addAliases(dir, base, manifest.Get("compilerOptions.paths"))
			if manifest.Get("compilerOptions.baseUrl").Exists() {
				p.aliases = append(p.aliases, pathAlias{dir, "", base})
			}
			continue
		}
		p.addAliases(dir, dir, manifest.Get("imports"))
		entries := leaves(manifest.Get(`[main,module,browser,types,typings,bin,exports]`))
		p.packages = append(p.packages, nodePackage{dir, manifest.Get("name").String(), append(entries, "index")})
	}
}

func (p *Program) addAliases(dir, base string, table gjson.Result) {
	for pattern, targets := range table.ForEach {
		prefix, _, _ := strings.Cut(pattern.String(), "*")
		for _, target := range leaves(targets) {
			target, _, _ = strings.Cut(target, "*")
			p.aliases = append(p.aliases, pathAlias{dir, prefix, path.Join(base, target)})
		}
	}
}

func leaves(tree gjson.Result) (all []string) {
	if tree.Type == gjson.String {
		return []string{tree.String()}
	} else if tree.IsArray() || tree.IsObject() {
		for _, branch := range tree.ForEach {
			all = append(all, leaves(branch)...)
		}
	}
	return all
}

func (p *Program) nodeModule(from, specifier string) *Module {
	if strings.HasPrefix(specifier, ".") {
		return p.nodeFile(path.Join(path.Dir(from), specifier))
	}
	for _, alias := range p.aliases {
		if rest, ok := strings.CutPrefix(specifier, alias.prefix); ok && (alias.dir == "." || strings.HasPrefix(from, alias.dir+"/")) {
			if m := p.nodeFile(path.Join(alias.target, rest)); m != nil {
				return m
			}
		}
	}
	for _, pkg := range p.packages {
		if rest, ok := strings.CutPrefix(specifier+"/", pkg.name+"/"); ok && pkg.name != "" && !NodeModules[specifier] {
			return p.nodeFile(path.Join(pkg.dir, rest))
		}
	}
	return nil
}

// nodeFile returns the module at a path, which may lack its extension, or be a folder.
func (p *Program) nodeFile(name string) *Module {
	if m := p.withExtension(name); m != nil {
		return m
	}
	for _, pkg := range p.packages {
		if pkg.dir != name {
			continue
		} else if entries := p.entriesOf(pkg); len(entries) > 0 {
			return entries[0]
		}
	}
	return p.withExtension(path.Join(name, "index"))
}

func (p *Program) withExtension(name string) *Module {
	if m := p.byPath[name]; m != nil && !m.isPython() {
		return m
	} else if slices.Contains(nodeExtensions, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, extension := range nodeExtensions {
		if m := p.byPath[name+extension]; m != nil {
			return m
		}
	}
	return nil
}

// entriesOf returns a package's entry files. For one in a build's folder, that is the source of the same name.
func (p *Program) entriesOf(pkg nodePackage) (all []*Module) {
	for _, entry := range pkg.entries {
		entry = path.Clean(entry)
		_, built, _ := strings.Cut(entry, "/")
		for _, name := range []string{entry, entry + "/index", "src/" + entry, "src/" + built, "src/" + path.Base(entry), built} {
			prefix, _, isPattern := strings.Cut(path.Join(pkg.dir, name), "*")
			if isPattern {
				all = append(all, slices.DeleteFunc(slices.Clone(p.Modules), func(m *Module) bool { return !strings.HasPrefix(m.Path, prefix) })...)
			} else if m := p.withExtension(prefix); m != nil {
				all = append(all, m)
				break
			}
		}
	}
	return all
}

// Entries returns the files that the project's package.json files offer to the outside.
func (p *Program) Entries() (all []*Module) {
	for _, pkg := range p.packages {
		all = append(all, p.entriesOf(pkg)...)
	}
	return all
}
