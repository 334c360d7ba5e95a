package toolchain

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// goEvent is a line of `go test -json`.
type goEvent struct{ Action, Package, Test, Output, FailedBuild string }

type goTest struct{ pkg, name string }

var (
	goFraming = regexp.MustCompile(`(?m)^\s*(=== \w+|--- FAIL|FAIL\b|exit status).*\n?`)
	goLogLine = regexp.MustCompile(`(?m)^\s+(\w[\w.-]*\.go:\d+:)`)
)

func (r *testReports) readGo(data []byte) error {
	output, running := map[goTest][]string{}, map[goTest]bool{}
	// ran and failed hold the tests that have a subtest with that result, and the packages that have such a test.
	ran, failed := map[goTest]bool{}, map[goTest]bool{}
	for line := range bytes.Lines(data) {
		var event goEvent
		if json.Unmarshal(line, &event) != nil {
			continue // a test binary's own output
		}
		test := goTest{event.Package, event.Test}
		switch event.Action {
		case "run":
			running[test] = true
		case "output":
			output[test] = append(output[test], event.Output)
		case "build-output":
			r.findings = append(r.findings, r.part.diagnostics("compile-error", event.Output)...)
		case "pass", "skip", "fail":
			// A process that exits with 0 in the middle of a test gets that test a pass, but not the line that says so.
			if event.Action == "pass" && running[test] && !strings.Contains(strings.Join(output[test], ""), "--- PASS") {
				continue
			}
			delete(running, test)
			if status := statusOf(event.Action); status == TestFailed && !failed[test] && event.FailedBuild == "" || test.name != "" && !ran[test] {
				r.addGo(test, status, strings.Join(output[test], ""))
			}
			for name := test.name; name != ""; {
				name = name[:max(0, strings.LastIndex(name, "/"))]
				above := goTest{test.pkg, name}
				ran[above], failed[above] = true, failed[above] || event.Action == "fail"
			}
		}
	}
	for _, test := range slices.SortedFunc(maps.Keys(running), func(a, b goTest) int { return strings.Compare(a.pkg+a.name, b.pkg+b.name) }) {
		file, line := r.declarationOf(test)
		r.fail("tests-interrupted", file, line, "the run was ended before the end of "+test.name)
	}
	return nil
}

func (r *testReports) addGo(test goTest, status TestStatus, output string) {
	file, line := r.declarationOf(test)
	if status != TestFailed {
		r.cases = append(r.cases, TestCase{ID: test.pkg + "." + test.name, Status: status, File: file})
		return
	}
	// A log line names its file without the folder.
	trace := goLogLine.ReplaceAllString(goFraming.ReplaceAllString(output, ""), path.Dir(file)+"/$1")
	name := test.name
	if name == "" {
		name = test.pkg
	}
	r.add(name, TestFailed, file, line, trace, head(trace))
	added := &r.cases[len(r.cases)-1]
	added.ID, added.File = test.pkg+"."+test.name, file
}

var goTestFunction = regexp.MustCompile(`func ((?:Test|Example|Fuzz|Benchmark)[\pL\pN_]*)\(`)

// declarationOf finds a test's function, preferring the folder whose name ends its package's path.
func (r *testReports) declarationOf(test goTest) (file string, line int) {
	if r.goTests == nil {
		r.goTests = r.part.project.goTests()
	}
	function, _, _ := strings.Cut(test.name, "/")
	best := -2
	for _, place := range r.goTests[function] {
		module, _ := r.part.project.manifestFor(syntax.Go, place.File)
		fit := -1
		if dir := strings.TrimPrefix(path.Dir(place.File), module+"/"); dir == module {
			fit = 0
		} else if strings.HasSuffix(test.pkg, "/"+dir) {
			fit = len(dir)
		}
		if fit > best {
			file, line, best = place.File, place.Line, fit
		}
	}
	return file, line
}

func (p *Project) goTests() map[string][]task.Finding {
	places := map[string][]task.Finding{}
	for _, name := range p.Files {
		if strings.HasSuffix(name, "_test.go") {
			source, _ := p.Folder.Text(name)
			for _, at := range goTestFunction.FindAllStringSubmatchIndex(source, -1) {
				function := source[at[2]:at[3]]
				places[function] = append(places[function], task.Finding{File: name, Line: text.LineAt(source, at[0])})
			}
		}
	}
	return places
}
