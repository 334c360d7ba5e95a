package manifest

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/render"
)

// goSums is the go.sum of a tidy module that imports SQLite and all of loginModules.
//
//go:embed go-sum.txt
var goSums string

var loginModules = []string{"github.com/golang-jwt/jwt/v5 v5.4.0", "golang.org/x/crypto v0.62.0"}

const sqliteModule, sqliteIndirect = "modernc.org/sqlite v1.64.0", `
require (
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	golang.org/x/sys v0.51.0 // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
)
`

// GoModule describes a Go module. Login needs SQLite.
type GoModule struct {
	Slug          string
	SQLite, Login bool
	// Ignore is a folder that holds no Go, or is empty.
	Ignore string
}

// Path is the module's path. A bare slug could be that of a standard package.
func (g GoModule) Path() string { return "example.com/" + g.Slug }

// Files returns go.mod and, if there are dependencies, go.sum.
func (g GoModule) Files() render.Files {
	mod := fmt.Sprintf("module %s\n\ngo 1.26.0\n", g.Path()) + render.When(g.Ignore != "", "\nignore ./"+g.Ignore+"\n")
	if !g.SQLite {
		return render.Files{"go.mod": []byte(mod)}
	}
	direct, sums := sqliteModule, slices.Collect(strings.Lines(goSums))
	if g.Login {
		direct = "(\n\t" + strings.Join(loginModules, "\n\t") + "\n\t" + sqliteModule + "\n)"
	} else {
		sums = slices.DeleteFunc(sums, func(line string) bool {
			return slices.ContainsFunc(loginModules, func(module string) bool { return strings.HasPrefix(line, module) })
		})
	}
	return render.Files{"go.mod": []byte(mod + "\nrequire " + direct + "\n" + sqliteIndirect), "go.sum": []byte(strings.Join(sums, ""))}
}
