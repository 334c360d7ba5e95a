package docs

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// row is a line of the table of packages. It stands for its package and for those inside it that have no row.
type row struct {
	dir string
	// about is its Job column, and the table of its parts if it has one.
	about   string
	imports string
}

var (
	packageRow   = regexp.MustCompile("(?m)^\\| `([^`]+)` \\|(.*)\\|(.*)\\|$")
	tableOfParts = regexp.MustCompile("(?m)^\\| In `([^`]+)/internal` .*(?:\n\\|.*)+")
)

func TestTheTableOfPackagesMatchesTheImports(t *testing.T) {
	rows, packages := readRows(t), readImports(t)
	used := make([][]int, len(rows))
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		from := rowOf(rows, dir)
		if from < 0 || rows[from].dir != dir && !strings.Contains(rows[from].about, "`"+path.Base(dir)+"`") {
			t.Errorf("architecture.md leaves out %s", dir)
			continue
		}
		for _, imported := range packages[dir] {
			switch to := rowOf(rows, imported); {
			case to > from:
				used[from] = append(used[from], to)
			case to < from || strings.HasPrefix(dir, imported+"/internal/"):
				t.Errorf("%s imports %s, which is not below it", dir, imported)
			}
		}
	}
	for i, r := range rows {
		if _, exists := packages[r.dir]; !exists {
			t.Errorf("there is no package %s", r.dir)
		}
		var names []string
		for _, to := range slices.Compact(slices.Sorted(slices.Values(used[i]))) {
			names = append(names, "`"+path.Base(rows[to].dir)+"`")
		}
		if want := strings.Join(names, ", "); r.imports != want && r.dir != "cmd/forge" {
			t.Errorf("the row of %s has the imports\n\t%s\nand its code has\n\t%s", r.dir, r.imports, want)
		}
	}
}

// rowOf returns the index of the row that stands for a package, or -1.
func rowOf(rows []row, dir string) int {
	for ; dir != "."; dir = path.Dir(dir) {
		if i := slices.IndexFunc(rows, func(r row) bool { return r.dir == dir }); i >= 0 {
			return i
		}
	}
	return -1
}

func readRows(t *testing.T) (rows []row) {
	t.Helper()
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, table := range tableOfParts.FindAllStringSubmatch(string(page), -1) {
		parts[table[1]] = table[0]
	}
	for _, cells := range packageRow.FindAllStringSubmatch(string(page), -1) {
		rows = append(rows, row{dir: cells[1], about: cells[2] + parts[cells[1]], imports: strings.TrimSpace(cells[3])})
	}
	return rows
}

// readImports returns each package's imports from this module, on every platform. Those of tests are left out, since a
// test may reach across the table to build its fixtures.
func readImports(t *testing.T) map[string][]string {
	t.Helper()
	packages := map[string][]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := packages[path.Dir(name)]
		for _, spec := range file.Imports {
			if dir, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "forge/"); isOurs && !strings.HasSuffix(name, "_test.go") {
				imports = append(imports, dir)
			}
		}
		packages[path.Dir(name)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}
