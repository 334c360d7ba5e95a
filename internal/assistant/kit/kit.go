package kit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// RepositoryFolder holds a repository's own agents, tools and servers.
const RepositoryFolder = ".forge"

const (
	rolesFolder  = "agents"
	toolsFolder  = "tools"
	maxFiles     = 500
	maxFileBytes = 1 << 20
)

// Kit is what one folder adds to the agent.
type Kit struct {
	Roles   []Role
	Scripts []Script
	Servers map[string]Server
	// Hash is that of the files behind Scripts and Servers.
	Hash string
}

// BuiltIn returns the roles that every agent has.
func BuiltIn() (Kit, error) {
	return load("", builtIn, builtIn.ReadFile)
}

// Own returns the roles and tools in the person's config folder, where links are followed.
func Own(dir string) (Kit, error) {
	return load(dir, os.DirFS(dir), func(name string) ([]byte, error) {
		target, err := filepath.EvalSymlinks(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		return workspaces.Folder(filepath.Dir(target)).Read(filepath.Base(target), maxFileBytes)
	})
}

// OfRepository returns what a checkout offers. Its tools and servers are not to be used before the person trusts them.
func OfRepository(folder workspaces.Folder) (Kit, error) {
	read := func(name string) ([]byte, error) { return folder.Read(RepositoryFolder+"/"+name, maxFileBytes) }
	if info, err := os.Lstat(string(folder.Sub(RepositoryFolder))); err != nil || !info.IsDir() {
		return Kit{}, nil //nolint:nilerr // it has none
	}
	k, err := load(RepositoryFolder, os.DirFS(string(folder.Sub(RepositoryFolder))), read)
	data, readErr := read(SettingsFile)
	if err != nil || task.CodeOf(readErr) == task.NotFound {
		return k, err
	} else if readErr != nil {
		return k, readErr
	}
	var settings struct {
		Servers map[string]Server `toml:"mcp_servers"`
	}
	name := path.Join(RepositoryFolder, SettingsFile)
	if err := decodeTOML(name, data, &settings); err != nil {
		return k, err
	} else if err := checkServers(settings.Servers); err != nil {
		return k, task.Invalidf("%s: %v", name, err)
	}
	k.Servers, k.Hash = settings.Servers, hashOf(map[string][]byte{k.Hash: data})
	return k, nil
}

func load(shownAs string, tree fs.FS, read func(string) ([]byte, error)) (k Kit, _ error) {
	roles, rolesErr := filesIn(tree, rolesFolder, read)
	tools, toolsErr := filesIn(tree, toolsFolder, read)
	if err := errors.Join(rolesErr, toolsErr); err != nil {
		return k, task.Invalidf("%s: %v", shownAs, err)
	}
	for _, name := range sortedKeys(roles) {
		if !strings.EqualFold(path.Ext(name), ".md") || strings.EqualFold(path.Base(name), "README.md") {
			continue
		}
		role, err := parseRole(name, roles[name])
		if k.Roles = append(k.Roles, role); err != nil {
			return k, task.Invalidf("%s: %v", filepath.Join(shownAs, rolesFolder, name), err)
		}
	}
	for _, name := range sortedKeys(tools) {
		if !strings.EqualFold(path.Ext(name), ".json") || strings.Contains(name, "/") {
			continue
		}
		script, err := parseScript(name, tools)
		if k.Scripts = append(k.Scripts, script); err != nil {
			return k, task.Invalidf("%s: %v", filepath.Join(shownAs, toolsFolder, name), err)
		}
	}
	k.Hash = hashOf(tools)
	return k, nil
}

// filesIn returns all that a folder holds, without hidden files and by-products. It need not exist.
func filesIn(tree fs.FS, dir string, read func(string) ([]byte, error)) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(tree, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == dir && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".") || workspaces.IsByProduct(name):
			return map[bool]error{true: fs.SkipDir}[entry.IsDir()]
		case len(files) == maxFiles:
			return fmt.Errorf("%s has more than %d files", dir, maxFiles)
		case !entry.IsDir():
			files[strings.TrimPrefix(name, dir+"/")], err = read(name)
		}
		return err
	})
}

func hashOf(files map[string][]byte) string {
	sum := sha256.New()
	for _, name := range sortedKeys(files) {
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(files[name]))
	}
	return hex.EncodeToString(sum.Sum(nil))
}
