package guide

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

var stacksByExtension = map[string]string{
	".py": blueprint.Python, ".go": blueprint.Go, ".ts": blueprint.Node, ".tsx": blueprint.Node, ".mts": blueprint.Node,
	".js": blueprint.Node, ".jsx": blueprint.Node, ".mjs": blueprint.Node, ".cjs": blueprint.Node,
}

// existing is what the templates see of the caller's own code.
type existing struct {
	Stack, Source string
	// Model is one of its tests, or is empty.
	Model string
	// Runner is "pytest", "unittest", "jest", "vitest", "mocha" or "node:test".
	Runner, Package string
	IsCommonJS      bool
	paths           []string
}

func inFolder(name string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(part string) bool { return slices.Contains(folders, part) })
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func isTest(name string) bool {
	s := stem(name)
	return strings.HasPrefix(s, "test_") || strings.HasSuffix(s, "_test") || slices.Contains([]string{".test", ".spec"}, path.Ext(s)) || s == "tests" ||
		stacksByExtension[path.Ext(name)] == blueprint.Node && slices.Contains([]string{"test", "__tests__"}, path.Base(path.Dir(name)))
}

// codeIn returns the paths of a project's own code and tests, the shallowest first.
func codeIn(paths []string) []string {
	code := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return stacksByExtension[path.Ext(name)] == "" || name[0] == '.' || strings.Contains(name, ".config.") || strings.HasSuffix(name, ".d.ts") ||
			inFolder(name, "node_modules", "vendor", "dist", "build", "venv", "testdata") || slices.Contains([]string{"setup.py", "conftest.py"}, path.Base(name))
	})
	slices.SortFunc(code, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	return code
}

// mentioned returns those of the paths that a goal names: first by their file names, and then by their stems.
func mentioned(goal string, paths []string) (found []string) {
	words := strings.FieldsFunc(strings.ToLower(goal), func(r rune) bool { return strings.ContainsRune(" \t\r\n,;:()`'\"!?", r) })
	for i, word := range words {
		words[i] = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
	}
	for _, form := range []func(string) string{path.Clean, path.Base, stem} {
		for _, name := range paths {
			if slices.Contains(words, strings.ToLower(form(name))) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// StackOf returns the wanted stack if some path is in it; else that of a file that the goal names, or of most files. It
// is empty if no path is code of any stack.
func StackOf(paths []string, goal, wanted string) (stack string) {
	code, counts := codeIn(paths), map[string]int{}
	for _, name := range code {
		own := stacksByExtension[path.Ext(name)]
		if counts[own]++; counts[own] > counts[stack] {
			stack = own
		}
	}
	if counts[wanted] > 0 {
		return wanted
	} else if named := mentioned(goal, code); len(named) > 0 {
		return stacksByExtension[path.Ext(named[0])]
	}
	return stack
}

// OfExisting returns a guide to the caller's own code, from its paths alone.
func OfExisting(paths []string, goal, stack string) (Guide, error) {
	const mostNamed = 3
	var sources, tests []string
	for _, name := range codeIn(paths) {
		switch {
		case stacksByExtension[path.Ext(name)] != stack:
		case isTest(name):
			tests = append(tests, name)
		case !inFolder(name, "tests", "test", "__tests__", "docs", "examples"):
			sources = append(sources, name)
		}
	}
	named := mentioned(goal, sources)
	plain := slices.DeleteFunc(slices.Clone(sources), func(name string) bool { return strings.HasPrefix(stem(name), "__") || stem(name) == "doc" })
	fresh := map[string]string{blueprint.Python: "app.py", blueprint.Node: "index.js", blueprint.Go: "main.go"}[stack]
	e := &existing{Stack: stack, Source: slices.Concat(named, plain, sources, []string{fresh})[0], paths: paths}
	if stack == blueprint.Go {
		tests = slices.DeleteFunc(tests, func(name string) bool { return path.Dir(name) != path.Dir(e.Source) })
	}
	if len(tests) > 0 {
		e.Model = tests[max(0, slices.IndexFunc(tests, func(name string) bool { return strings.Contains(stem(name), stem(e.Source)) }))]
	}
	g := Guide{Source: e.Source, TestFile: e.testFile()}
	for _, name := range slices.Concat([]string{e.Source}, named[:min(len(named), mostNamed)], []string{e.Model, render.When(stack == blueprint.Node, "package.json")}, plain[:min(len(plain), mostNamed)]) {
		if slices.Contains(paths, name) && !slices.Contains(g.Shown, name) {
			g.Shown = append(g.Shown, name)
		}
	}
	return g.written("existing", map[string]string{blueprint.Python: "example.py", blueprint.Node: "example.js", blueprint.Go: "example.go"}[stack], e)
}

func (e *existing) has(prefixes ...string) bool {
	return slices.ContainsFunc(e.paths, func(name string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path.Base(name), prefix) })
	})
}

// testFile mirrors the tests that are there, and notes their runner. No file of the pattern exists yet.
func (e *existing) testFile() string {
	folder, before, after := "tests", "", ""
	if e.Model != "" {
		folder = path.Dir(e.Model)
	}
	switch e.Stack {
	case blueprint.Python:
		if before, after = "test_", "_%d.py"; strings.HasSuffix(e.Model, "_test.py") {
			before, after = "", "_%d_test.py"
		}
		e.Runner = cmp.Or(render.When(e.has("conftest.py", "pytest.ini"), "pytest"), "unittest") // pytest runs those too
	case blueprint.Go:
		folder, after = path.Dir(e.Source), "_%d_test.go"
		e.Package = strings.ReplaceAll(blueprint.Snake(cmp.Or(strings.TrimPrefix(path.Base(folder), "."), stem(e.Source))), "_", "")
		if slices.Contains(e.paths, path.Join(folder, "main.go")) || e.Package == "" {
			e.Package = "main"
		}
	default:
		extension := path.Ext(cmp.Or(e.Model, e.Source))
		after = "-%d" + cmp.Or(render.When(path.Ext(stem(e.Model)) == ".spec", ".spec"), ".test") + extension
		e.Runner = cmp.Or(render.When(e.has("vitest.", "vite.config."), "vitest"), render.When(e.has(".mocharc"), "mocha"),
			render.When(e.has("jest.") || inFolder(e.Model, "__tests__"), "jest"), "node:test")
		e.IsCommonJS = extension == ".cjs"
	}
	word := "clause"
	for n := 2; e.has(before + word + after[:1]); n++ {
		word = fmt.Sprintf("change%d%sclause", n, after[:1])
	}
	return path.Join(strings.ReplaceAll(folder, "%", "%%"), before+word+after)
}
