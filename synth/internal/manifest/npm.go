// Package manifest pins the dependencies of generated Node and Go projects, each version in one place.
package manifest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"forge/synth/internal/render"
)

// npmLock locks every package that any project uses; a project gets the part that it reaches. To change a version, put
// its top entry's dependencies in a package.json, and run `npm install --ignore-scripts --omit-lockfile-registry-resolved`.
//
//go:embed npm-lock.json
var npmLock []byte

// NPM describes an npm package.
type NPM struct {
	Name, Description string
	// IsModule makes its .js files ES modules.
	IsModule bool
	// Main is the file that an import of the package loads, or is empty.
	Main         string
	Bin, Scripts map[string]string
	// Dependencies and DevDependencies are names; the lock file has their versions.
	Dependencies, DevDependencies []string
}

type locked struct {
	Dependencies, OptionalDependencies, PeerDependencies map[string]string
	PeerDependenciesMeta                                 map[string]struct{ Optional bool }
	entry                                                map[string]json.RawMessage
}

func (l *locked) UnmarshalJSON(data []byte) error {
	type plain locked
	if err := json.Unmarshal(data, (*plain)(l)); err != nil {
		return err
	}
	return json.Unmarshal(data, &l.entry)
}

// tree maps places, such as "node_modules/a/node_modules/b", to packages.
type tree map[string]locked

var lockedTree = sync.OnceValues(func() (tree, error) {
	var lock struct{ Packages tree }
	err := json.Unmarshal(npmLock, &lock)
	return lock.Packages, err
})

// Files returns package.json and package-lock.json.
func (n NPM) Files() (render.Files, error) {
	all, err := lockedTree()
	if err != nil {
		return nil, err
	}
	root := struct {
		Name            string            `json:"name"`
		Version         string            `json:"version"`
		Description     string            `json:"description,omitempty"`
		Private         bool              `json:"private,omitempty"`
		Type            string            `json:"type,omitempty"`
		Main            string            `json:"main,omitempty"`
		Bin             map[string]string `json:"bin,omitempty"`
		Engines         map[string]string `json:"engines"`
		Scripts         map[string]string `json:"scripts,omitempty"`
		Dependencies    map[string]string `json:"dependencies,omitempty"`
		DevDependencies map[string]string `json:"devDependencies,omitempty"`
	}{
		n.Name, "0.1.0", n.Description, true, render.When(n.IsModule, "module"), n.Main, n.Bin, map[string]string{"node": ">=20.19"},
		n.Scripts, all.versions(n.Dependencies), all.versions(n.DevDependencies),
	}
	everything := slices.Concat(n.Dependencies, n.DevDependencies)
	if i := slices.IndexFunc(everything, func(name string) bool { return all[""].Dependencies[name] == "" }); i >= 0 {
		return nil, fmt.Errorf("no version of %s is pinned", everything[i])
	}
	files := render.Files{"package.json": indented(root)}
	root.Description, root.Private, root.Type, root.Main, root.Scripts = "", false, "", "", nil
	packages := map[string]any{"": root}
	inProduction, required := all.reach(n.Dependencies, true), all.reach(everything, false)
	for place := range all.reach(everything, true) {
		entry := maps.Clone(all[place].entry)
		for flag, isSet := range map[string]bool{"dev": !inProduction[place], "optional": !required[place], "peer": false} {
			if delete(entry, flag); isSet {
				entry[flag] = json.RawMessage("true")
			}
		}
		packages[place] = entry
	}
	files["package-lock.json"] = indented(map[string]any{"name": n.Name, "version": root.Version, "lockfileVersion": 3, "requires": true, "packages": packages})
	return files, nil
}

func (t tree) versions(names []string) map[string]string {
	versions := map[string]string{}
	for _, name := range names {
		versions[name] = t[""].Dependencies[name]
	}
	return versions
}

// reach returns the places of the named packages and of all that they need.
func (t tree) reach(names []string, withOptional bool) map[string]bool {
	reached := map[string]bool{}
	var visit func(from, name string)
	visit = func(from, name string) {
		place := t.resolve(from, name)
		if place == "" || reached[place] {
			return
		}
		reached[place] = true
		p := t[place]
		for _, needs := range []map[string]string{p.Dependencies, p.OptionalDependencies, p.PeerDependencies} {
			for next := range needs {
				isSpare := p.PeerDependenciesMeta[next].Optional && p.Dependencies[next]+p.OptionalDependencies[next] == ""
				if !isSpare && (withOptional || p.OptionalDependencies[next] == "") {
					visit(place, next)
				}
			}
		}
	}
	for _, name := range names {
		visit(".", name)
	}
	return reached
}

// resolve finds a package as Node does, in the nearest node_modules above a place.
func (t tree) resolve(from, name string) string {
	for ; ; from = path.Dir(from) {
		if place := path.Join(from, "node_modules", name); t[place].entry != nil {
			return place
		} else if from == "." {
			return ""
		}
	}
}

func indented(value any) []byte {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(render.JSON(value)), "", "  ") // it was just encoded
	return append(text.Bytes(), '\n')
}
