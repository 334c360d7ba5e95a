package main

import (
	"embed"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/workspaces"
)

//go:embed harness/*.py harness/*.mjs
var harness embed.FS

// A runner puts a hidden test into a copy of a project, and returns the command that runs it. That command prints the
// line PASS after its last test.
type runner func(project workspaces.Folder, test []byte) (command []string, _ error)

// runners go by the name of the hidden test.
var runners = map[string]runner{"test.py": scripted("python3", ".py"), "test.mjs": nodeRunner, "test.go": goRunner}

// errAbsent is a runner's finding that the project lacks what the goal names, and so fails.
var errAbsent = errors.New("no package declares")

func scripted(interpreter, extension string) runner {
	return func(project workspaces.Folder, test []byte) ([]string, error) {
		added := files{"test" + extension: test}
		for _, name := range []string{"run" + extension, "support" + extension} {
			var err error
			if added[name], err = harness.ReadFile("harness/" + name); err != nil {
				return nil, err
			}
		}
		return []string{interpreter, ".hidden/run" + extension}, lay(project.Sub(".hidden"), added)
	}
}

func nodeRunner(project workspaces.Folder, test []byte) ([]string, error) {
	if !project.Has("package.json") { // the sandbox shows Node only to a package
		if err := project.Write("package.json", []byte("{}")); err != nil {
			return nil, err
		}
	}
	return scripted("node", ".mjs")(project, test)
}

var (
	testedName    = regexp.MustCompile(`(?m)^func Test(\w+)\(`)
	packageClause = regexp.MustCompile(`(?m)^package \w+`)
)

// goRunner puts TestX into the package that declares the function X, in place of the project's own tests, which might
// clash with it or not compile.
func goRunner(project workspaces.Folder, test []byte) ([]string, error) {
	tested := testedName.FindSubmatch(test)
	if tested == nil {
		return nil, errors.New("hidden/test.go has no test")
	}
	listed, err := project.List()
	if err != nil {
		return nil, err
	}
	var dir, name string
	for _, file := range listed {
		if strings.HasSuffix(file.Path, "_test.go") {
			err = errors.Join(err, project.Remove(file.Path))
		} else if name == "" && path.Ext(file.Path) == ".go" {
			dir, name = path.Dir(file.Path), declarer(project, file.Path, string(tested[1]))
		}
	}
	if name == "" || !project.Has("go.mod") {
		return nil, fmt.Errorf("%w %s in a module", errAbsent, tested[1])
	}
	test = packageClause.ReplaceAllLiteral(test, []byte("package "+name))
	return []string{"go", "test", "-v", "-vet=off", "-count=1", "./" + dir}, errors.Join(err, project.Write(path.Join(dir, "hidden_test.go"), test))
}

// declarer returns the file's package if the file parses and declares the function.
func declarer(project workspaces.Folder, file, function string) string {
	source, _ := project.Text(file) // no text does not parse
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil || !slices.ContainsFunc(parsed.Decls, func(d ast.Decl) bool {
		f, isFunction := d.(*ast.FuncDecl)
		return isFunction && f.Recv == nil && f.Name.Name == function
	}) {
		return ""
	}
	return parsed.Name.Name
}
