package toolchain

import (
	"encoding/json"
	"fmt"
	"path"

	"forge/internal/task"
	"forge/workspaces"
)

// nodePackage is what Forge reads of a package.json.
type nodePackage struct {
	Name                                                   string
	Main, Bin, Exports, Workspaces, Prettier, ESLintConfig any
	Scripts                                                map[string]string
	Dependencies, DevDependencies, OptionalDependencies    any
	PeerDependencies                                       any
}

// readPackage returns the manifest in a folder, which is empty if there is none.
func readPackage(folder workspaces.Folder, dir string) (manifest nodePackage, _ error) {
	name := path.Join(dir, "package.json")
	source, err := folder.Text(name)
	if task.CodeOf(err) == task.NotFound {
		return manifest, nil
	} else if err == nil {
		err = json.Unmarshal([]byte(source), &manifest)
	}
	if err != nil {
		return manifest, fmt.Errorf("%s: %w", name, err)
	}
	return manifest, nil
}

func hasWorkspaces(folder workspaces.Folder) bool {
	manifest, _ := readPackage(folder, ".")
	return manifest.Workspaces != nil
}

// packages returns the names of all that the manifest depends on.
func (m nodePackage) packages() map[string]bool {
	names := map[string]bool{}
	for _, list := range []any{m.Dependencies, m.DevDependencies, m.OptionalDependencies, m.PeerDependencies} {
		table, _ := list.(map[string]any)
		for name := range table {
			names[name] = true
		}
	}
	return names
}

// programs returns the files that the manifest names as commands.
func (m nodePackage) programs() (files []string) {
	table, isTable := m.Bin.(map[string]any)
	if !isTable {
		table = map[string]any{m.Name: m.Bin}
	}
	for _, value := range table {
		if file, isText := value.(string); isText {
			files = append(files, path.Clean(file))
		}
	}
	return files
}
