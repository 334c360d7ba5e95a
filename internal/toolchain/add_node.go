package toolchain

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"forge/workspaces"
)

// resolvedLine matches a lock file's record of where a package was downloaded from.
var resolvedLine = regexp.MustCompile(`,\s*"resolved": ("https?://[^"]*")`)

func nodeDeclares(folder workspaces.Folder, name string) bool {
	manifest, _ := readPackage(folder, ".") // one that does not parse declares nothing
	return manifest.packages()[name]
}

// addNode has npm change a copy of package.json and the lock file. It downloads no package.
func (s *Set) addNode(ctx context.Context, a addition) (edits, error) {
	program, err := s.node.find(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := readPackage(a.folder(), "."); err != nil {
		return nil, &InstallError{what: a.name, output: err.Error()}
	}
	manifest, _ := a.folder().Text("package.json")
	has := func(group string) bool { return gjson.Get(manifest, group+"."+gjson.Escape(a.name)).Exists() }
	if a.version == "" && (has("dependencies") || a.isDev && has("devDependencies")) {
		return nil, nil
	}
	args := []string{"--package-lock-only", "--save-exact", "--save-prod"}
	if a.isDev && !has("dependencies") {
		args[2] = "--save-dev"
	}
	if settings, _ := a.folder().Text(".npmrc"); peerSetting.MatchString(settings) {
		args = append(args, "--legacy-peer-deps")
	}
	work, err := a.copyManifests("package.json", "package-lock.json", "npm-shrinkwrap.json")
	home := work.Sub(a.dir)
	if err == nil && manifest == "" {
		err = home.Write("package.json", []byte("{\n  \"private\": true\n}\n"))
	}
	if err != nil {
		return nil, err
	}
	// The prefix keeps npm from looking for a workspace further up.
	args = append(args, "--omit-lockfile-registry-resolved=false", "--prefix=.", "--", strings.TrimSuffix(a.name+"@"+a.version, "@"))
	command := program.npm(home, "install", args...)
	command.Read = append(command.Read, string(work))
	if err := s.node.fetch(ctx, command, "the files of "+a.name); err != nil {
		return nil, err
	}
	return nodeEdits(a.folder(), home)
}

// nodeEdits returns what npm wrote, without the addresses that it added: they name this machine's registry.
func nodeEdits(folder, written workspaces.Folder) (edits, error) {
	lock := "package-lock.json"
	if folder.Has("npm-shrinkwrap.json") {
		lock = "npm-shrinkwrap.json"
	}
	manifest, err := written.Text("package.json")
	if !folder.Has(lock) && slices.ContainsFunc([]string{"yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"}, folder.Has) {
		return edits{"package.json": manifest}, err // a second lock file would take the place of the project's own
	}
	before, _ := folder.Text(lock)
	after, lockErr := written.Text(lock)
	had := map[string]bool{}
	for _, match := range resolvedLine.FindAllStringSubmatch(before, -1) {
		had[match[1]] = true
	}
	after = resolvedLine.ReplaceAllStringFunc(after, func(line string) string {
		if had[resolvedLine.FindStringSubmatch(line)[1]] {
			return line
		}
		return ""
	})
	return edits{"package.json": manifest, lock: after}, errors.Join(err, lockErr)
}
