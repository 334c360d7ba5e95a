package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forge/sandbox/internal/warden"
)

// maxLinks is how many links the kernel follows in one path.
const maxLinks = 40

var envFiles = []string{".env", ".env.local", ".env.development", ".env.production", ".envrc"}

// viewer turns the paths that commands are given into views.
type viewer struct {
	// private paths are never readable as part of something larger. Paths inside them can still be given.
	private []string
	// hidden are those of them that are also covered up inside a folder that a command may write.
	hidden []string
	system warden.View
}

func newViewer(config Config) viewer {
	home, _ := os.UserHomeDir() // without one, there is none to keep private
	v := viewer{private: realPaths(append([]string{home, "/usr/src"}, config.Private...)), hidden: realPaths(config.Private)}
	system := warden.View{Links: map[string]string{}}
	for _, path := range append(systemPaths(filepath.Clean(home)), config.Read...) {
		v.addRead(&system, path)
	}
	slices.Sort(system.Read)
	v.system.Links = system.Links
	for _, path := range system.Read {
		if !warden.Within(path, v.system.Read...) {
			v.system.Read = append(v.system.Read, path)
		}
	}
	return v
}

func realPaths(paths []string) []string {
	var found []string
	for _, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			found = append(found, followExisting(absolute))
		}
	}
	return found
}

// followExisting resolves the links in as much of a path as there is yet.
func followExisting(path string) string {
	if resolved := follow(path, map[string]string{}); resolved != "" {
		return resolved
	}
	return filepath.Join(followExisting(filepath.Dir(path)), filepath.Base(path))
}

func (v viewer) view(spec launch) warden.View {
	view := warden.View{Links: map[string]string{}}
	for _, path := range append([]string{spec.Dir, spec.temp}, spec.Write...) {
		if resolved := follow(path, view.Links); resolved != "" {
			view.Write = append(view.Write, resolved)
		}
	}
	for _, path := range v.hidden {
		holdsGrant := slices.ContainsFunc(view.Write, func(granted string) bool { return warden.Within(granted, path) })
		if warden.Within(path, view.Write...) && !holdsGrant && isFolder(path) {
			view.Hide = append(view.Hide, path)
		}
	}
	reads := spec.Read
	if spec.Network {
		reads = slices.Concat(reads, strings.Fields(networkPaths), spec.networkFiles)
	}
	for _, path := range reads {
		v.addRead(&view, path)
	}
	return view
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func (v viewer) addRead(view *warden.View, path string) {
	if resolved := follow(path, view.Links); resolved != "" && !warden.Within(resolved, v.system.Read...) {
		view.Read = append(view.Read, v.withoutPrivate(resolved)...)
	}
}

// withoutPrivate returns a path or, if it holds something private or a .env file, those of its parts that do not.
func (v viewer) withoutPrivate(path string) []string {
	if slices.Contains(v.private, path) {
		return nil
	}
	holdsEnv := slices.ContainsFunc(envFiles, func(name string) bool {
		_, err := os.Lstat(filepath.Join(path, name))
		return err == nil
	})
	if !holdsEnv && !slices.ContainsFunc(v.private, func(private string) bool { return warden.Within(private, path) }) {
		return []string{path}
	}
	var parts []string
	entries, _ := os.ReadDir(path) // what cannot be listed is not given
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".env") && entry.Type()&os.ModeSymlink == 0 {
			parts = append(parts, v.withoutPrivate(filepath.Join(path, entry.Name()))...)
		}
	}
	return parts
}

// follow returns where a path leads, or "" if nowhere, and notes the links on the way.
func follow(path string, links map[string]string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	resolved, rest := "/", strings.Split(path, "/")
	for followed := 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		if err != nil || followed > maxLinks {
			return ""
		}
		if info.Mode()&os.ModeSymlink == 0 {
			resolved = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			return ""
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		links[next], rest, followed = target, append(strings.Split(target, "/"), rest...), followed+1
	}
	return resolved
}
