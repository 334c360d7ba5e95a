package origin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/origin"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/sandbox"
	"forge/workspaces"
)

// fetch returns all that an origin brings, by path. A link's text is "-> target".
func fetch(t *testing.T, policy origin.Policy, box *sandbox.Sandbox, o origin.Origin) (map[string]string, error) {
	t.Helper()
	into, files := t.TempDir(), map[string]string{}
	err := policy.Fetch(t.Context(), box, o, workspaces.Folder(into))
	require.NoError(t, filepath.WalkDir(into, func(name string, entry os.DirEntry, err error) error {
		if target, notLink := os.Readlink(name); notLink == nil {
			files[name[len(into)+1:]] = "-> " + target
		} else if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(name)
			files[name[len(into)+1:]] = string(data)
		}
		return err
	}))
	return files, err
}

func assertRefused(t *testing.T, err error, code task.Code, words string) {
	t.Helper()
	if assert.ErrorContains(t, err, words) {
		assert.Equal(t, code, task.CodeOf(err), err)
	}
}

func TestFilesAreKeptExactlyUnderPathsAsPeopleTypeThem(t *testing.T) {
	o := origin.Origin{Files: map[string]string{`.\src\a.py`: "\uFEFFa = 1\r\n", "./docs//b c.md": "", ".gitignore": ".env", ".env": "A=1"}}
	files, err := fetch(t, origin.Policy{}, nil, o)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"src/a.py": "\uFEFFa = 1\r\n", "docs/b c.md": "", ".gitignore": ".env", ".env": "A=1"}, files)
	assert.False(t, o.IsZero())
	assert.True(t, origin.Origin{Files: map[string]string{}}.IsZero())
}

func TestBadFilesAreRefused(t *testing.T) {
	for names, words := range map[string]string{
		"": "names no file", "a/": "names no file", ".": "names no file", "/a": "absolute", `C:\a.py`: "absolute",
		"a/../b": `".."`, `..\a`: `".."`, "a\x00": "control", ".git/config": ".git", "sub/.GIT": ".git",
		strings.Repeat("a", 256): "255", "a|./a": "twice", "a|a/b/c": "both a file and the folder",
	} {
		files := map[string]string{}
		for name := range strings.SplitSeq(names, "|") {
			files[name] = ""
		}
		assertRefused(t, origin.Policy{}.Check(origin.Origin{Files: files}), task.InvalidRequest, words)
	}
	many := map[string]string{}
	for i := range 20_001 {
		many[fmt.Sprint(i)] = ""
	}
	assertRefused(t, origin.Policy{}.Check(origin.Origin{Files: many}), task.PayloadTooLarge, "20000 files")
	assertRefused(t, origin.Policy{}.Check(origin.Origin{RepoURL: "a", LocalPath: "b"}), task.InvalidRequest, "exclude each other")
}

func TestAFolderIsCopiedWithoutWhatIsNoPartOfIt(t *testing.T) {
	root := testkit.Folder(t, map[string]string{
		".git/info/exclude": "notes.txt\n", ".gitignore": "\uFEFF.env\r\n", "outside.txt": "",
		"app/.gitignore": "*.log\n!keep.log\n", "app/main.py": "old", "app/keep.log": "kept", "app/lib/.gitignore": "/out/\n",
		"app/.env": "", "app/a.log": "", "app/notes.txt": "", "app/lib/out/a": "", "app/node_modules/a/b.js": "", "app/env/pyvenv.cfg": "",
		"app/data/forge.db": "",
	})
	app := root.Sub("app")
	require.NoError(t, os.Symlink("../outside.txt", string(app.Sub("away"))))
	require.NoError(t, os.Symlink("main.py", string(app.Sub("near"))))
	require.NoError(t, os.Symlink("app", string(root.Sub("alias"))))
	before, err := root.Hash()
	require.NoError(t, err)

	policy := origin.Policy{ImportRoots: []string{string(root)}, Private: []string{string(root.Sub("alias/data"))}}
	files, err := fetch(t, policy, nil, origin.Origin{LocalPath: string(root.Sub("alias")) + "/", Files: map[string]string{"main.py": "new"}})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{
		".gitignore": "*.log\n!keep.log\n", "main.py": "new", "keep.log": "kept", "lib/.gitignore": "/out/\n", "near": "-> main.py",
	}, files)
	after, err := root.Hash()
	require.NoError(t, err)
	assert.Equal(t, before, after)

	_, err = fetch(t, policy, nil, origin.Origin{LocalPath: string(app), Files: map[string]string{"main.py/a": ""}})
	assertRefused(t, err, task.InvalidRequest, `"main.py" is not a folder`)
}

func TestAFolderMustLieInARoot(t *testing.T) {
	top := testkit.Folder(t, map[string]string{"root/a.py": "", "root/data/a": "", "root-two/b.py": ""})
	require.NoError(t, os.Symlink("../root-two", string(top.Sub("root/out"))))
	require.NoError(t, os.Symlink("../missing", string(top.Sub("root/broken"))))
	policy := origin.Policy{ImportRoots: []string{"", string(top.Sub("root"))}, Private: []string{string(top.Sub("root/data"))}}
	check := func(name string) error { return policy.Check(origin.Origin{LocalPath: string(top) + "/" + name}) }

	require.NoError(t, check("root"))
	for _, name := range []string{"", "root-two", "root-two/b.py", "missing", "root/../root-two", "root/out", "root/out/missing", "root/broken"} {
		assertRefused(t, check(name), task.Forbidden, "is not inside a folder of FORGE_IMPORT_ROOTS")
	}
	assertRefused(t, check("root/missing"), task.InvalidRequest, "does not exist")
	assertRefused(t, check("root/a.py"), task.InvalidRequest, "not a folder")
	assertRefused(t, policy.Check(origin.Origin{LocalPath: "root"}), task.InvalidRequest, "relative")
	assertRefused(t, origin.Policy{}.Check(origin.Origin{LocalPath: string(top)}), task.Forbidden, "set FORGE_IMPORT_ROOTS")

	policy.AnyPath = true
	t.Chdir(string(top))
	require.NoError(t, policy.Check(origin.Origin{LocalPath: "root-two"}))
	assertRefused(t, check("root/data"), task.Forbidden, "Forge's own")
}

func TestALargeFolderIsRefusedBeforeAnythingIsCopied(t *testing.T) {
	source := testkit.Folder(t, map[string]string{"a": "a", "sparse": ""})
	require.NoError(t, os.Truncate(string(source.Sub("sparse")), 200<<20))
	files, err := fetch(t, origin.Policy{AnyPath: true}, nil, origin.Origin{LocalPath: string(source)})
	assertRefused(t, err, task.PayloadTooLarge, "200 MiB")
	assert.Empty(t, files)
}
