package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"forge/internal/text"
	"forge/workspaces"
)

var (
	dependencyGroups = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}
	// nodeNamesakes are real packages, which stand in for Node's modules in a browser.
	nodeNamesakes = text.Words(`assert buffer events path process punycode querystring stream string_decoder url util`)
)

// NodeRequirements returns where a package.json names the packages that come from the registry under their own names.
func NodeRequirements(folder workspaces.Folder, manifest string) (found []Requirement) {
	source, _ := folder.Text(manifest) // the battery reports one that cannot be read
	for _, group := range dependencyGroups {
		gjson.Get(source, group).ForEach(func(name, version gjson.Result) bool {
			if !strings.ContainsAny(version.Str, ":/") {
				found = append(found, Requirement{File: manifest, Line: text.LineAt(source, name.Index), Name: name.Str})
			}
			return true
		})
	}
	return found
}

// standardRequirements returns those that name a module of Node's, and no real package.
func (p *nodePart) standardRequirements() (found []Requirement) {
	for _, dir := range p.members {
		found = append(found, NodeRequirements(p.folder(), path.Join(dir, "package.json"))...)
	}
	standard := text.Words(p.program.Modules)
	return slices.DeleteFunc(found, func(r Requirement) bool {
		return !strings.HasPrefix(r.Name, "node:") && (!standard[r.Name] || nodeNamesakes[r.Name])
	})
}

// withoutPackage takes a package out of each group of dependencies under a path of some JSON.
func withoutPackage(source, under, name string) string {
	for _, group := range dependencyGroups {
		if key := under + group; gjson.Get(source, key+"."+gjson.Escape(name)).Exists() {
			source = withoutKey(source, key+"."+gjson.Escape(name))
			if emptied := gjson.Get(source, key); len(emptied.Map()) == 0 {
				source = source[:emptied.Index] + "{}" + source[emptied.Index+len(emptied.Raw):]
			}
		}
	}
	return source
}

func withoutKey(source, key string) string {
	if rest, err := sjson.Delete(source, key); err == nil {
		return rest
	}
	return source
}

// unlocked returns npm's lock files without the dropped packages. One that another package needs keeps its entry.
func unlocked(folder workspaces.Folder, dropped []Requirement) edits {
	locks := edits{}
	for _, r := range dropped {
		for _, name := range []string{"package-lock.json", "npm-shrinkwrap.json"} {
			name = path.Join(path.Dir(r.File), name)
			source, err := folder.Text(name)
			if err != nil || path.Base(r.File) != "package.json" {
				continue
			}
			if edited, isEdited := locks[name]; isEdited {
				source = edited
			}
			source = withoutPackage(source, "packages..", r.Name)
			if len(gjson.Get(source, "packages.@values.#.dependencies."+gjson.Escape(r.Name)).Array()) == 0 {
				source = withoutKey(source, "packages."+gjson.Escape("node_modules/"+r.Name))
			}
			locks[name] = source
		}
	}
	return locks
}
