// Package packages decides which dependencies a model may add: those on a known list, and those that the caller named.
// A name that a model made up may have been registered by a stranger.
package packages

import (
	"cmp"
	"slices"
	"strings"

	"forge/internal/task"
)

// longestName is npm's limit, which is ample for the others.
const longestName = 214

// Package is one dependency.
type Package struct {
	// Stack is python, node or go.
	Stack, Name string
	// Version is empty for the registry's newest. One that the caller gave may name a series, such as "4.*".
	Version string
	// Imports are the names that code imports it by.
	Imports []string
	// Types, unless nil, is the development dependency that a type checker needs for it.
	Types *Package
	// IsCallersVersion says that the caller asked for this version, so it is to replace one that the project has.
	IsCallersVersion bool
}

// Find returns the known package that has this name, or else that provides this import.
func (k *Known) Find(stack, name string) (Package, bool) {
	eco, list := ecosystems[stack], k.lists()[stack]
	if i := slices.IndexFunc(list, func(p Package) bool { return eco.key(p.Name) == eco.key(name) }); i >= 0 {
		return list[i], true
	}
	found, longest := Package{}, 0
	for _, p := range list {
		if p.Types != nil && eco.key(p.Types.Name) == eco.key(name) {
			return *p.Types, true
		}
		for _, imported := range p.Imports {
			if len(imported) > longest && eco.provides(imported, name) {
				found, longest = p, len(imported)
			}
		}
	}
	return found, longest > 0
}

// Allow returns the package to install for a model's request, or an error that tells the model what to do instead.
// Name may be an import's. Asked is the caller's goal, followed by each requirement on a line of its own.
// The version is the caller's, else the known list's, else the model's.
func (k *Known) Allow(stack, name, version, asked string) (Package, error) {
	eco, isStack := ecosystems[stack]
	if !isStack {
		return Package{}, task.Errorf(task.InvalidRequest, "the stack %.40q has no packages: use python, node or go", stack)
	}
	name, version = eco.split(strings.TrimSpace(name), strings.TrimSpace(version))
	found, isKnown := k.Find(stack, name)
	switch {
	case eco.isStandard(name):
		return Package{}, task.Errorf(task.InvalidRequest, "%.100s is part of %s's standard library, so nothing needs installing: just import it", name, eco.title)
	case len(name) > longestName || !eco.name.MatchString(name) && (!isKnown || !importPath.MatchString(name)):
		return Package{}, task.Errorf(task.InvalidRequest,
			"%.100q is not the name of a %s package. Give one name alone, such as %s, with no URL, path, flag, alias, extra or range", name, eco.title, eco.example)
	case version != "" && !eco.version.MatchString(version):
		return Package{}, task.Errorf(task.InvalidRequest, "%.100q is not one exact version. Leave the version out, and Forge chooses and pins it", version)
	}
	named := namedIn(asked)
	if !isKnown {
		found = Package{Stack: stack, Name: name, Version: version, Imports: []string{eco.importOf(name)}}
	}
	if i := slices.IndexFunc(named, func(m mention) bool { return m.version != "" && m.isOf(found) }); i >= 0 {
		return named[i].applied(found, version), nil
	}
	// Only DefinitelyTyped publishes under @types.
	typed, isTypes := strings.CutPrefix(name, "@types/")
	if isKnown || slices.ContainsFunc(named, func(m mention) bool { return m.isOf(found) || isTypes && m.name == typed }) {
		return found, nil
	}
	return Package{}, task.Errorf(task.Forbidden,
		"%s is not a known package, and the goal does not name it as a dependency, so it cannot be installed. Write the code with the standard library%s",
		name, k.alternatives(stack, name))
}

// applied gives a package the caller's version. Of a range, the model's choice or the known pin has to do.
func (m mention) applied(p Package, models string) Package {
	eco := ecosystems[p.Stack]
	wanted := eco.prefix + m.version
	isSeries := strings.Count(m.version, ".") < 2 && (p.Stack != "python" || m.operator != "==")
	switch {
	case m.isRange():
		p.Version = cmp.Or(models, p.Version)
		return p
	case isSeries && strings.HasPrefix(p.Version+".", wanted+"."):
	case isSeries:
		p.Version = wanted + eco.series
	default:
		p.Version = wanted
	}
	p.IsCallersVersion = true
	return p
}

// alternatives ends a refusal with the known packages whose names are like the refused one.
func (k *Known) alternatives(stack, name string) string {
	const shortest, most = 4, 5
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < shortest || vague[word] })
	var alike []string
	for _, p := range k.lists()[stack] {
		if len(alike) < most && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(p.Name), word) }) {
			alike = append(alike, p.Name)
		}
	}
	if len(alike) == 0 {
		return ", or with a widely used package"
	}
	return ", or with one of these: " + strings.Join(alike, ", ")
}

// Named returns the known packages that a clause asks for as dependencies.
func (k *Known) Named(stack, clause string) (named []Package) {
	for _, m := range namedIn(clause) {
		if _, isKnown := k.Find(stack, m.name); isKnown {
			if p, err := k.Allow(stack, m.name, "", clause); err == nil {
				named = append(named, p)
			}
		}
	}
	return named
}
