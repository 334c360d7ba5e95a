package toolchain

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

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
		file, line := r.part.declarationOf(test)
		r.fail("tests-interrupted", file, line, "the run was ended before the end of "+test.name)
	}
	return nil
}

func (r *testReports) addGo(test goTest, status TestStatus, output string) {
	if status != TestFailed {
		r.cases = append(r.cases, TestCase{test.pkg + "." + test.name, status})
		return
	}
	file, line := r.part.declarationOf(test)
	// A log line names its file without the folder.
	trace := goLogLine.ReplaceAllString(goFraming.ReplaceAllString(output, ""), path.Dir(file)+"/$1")
	name := test.name
	if name == "" {
		name = test.pkg
	}
	r.add(name, TestFailed, file, line, trace, head(trace))
	r.cases[len(r.cases)-1].ID = test.pkg + "." + test.name
}

// declarationOf finds a test's function, preferring the folder whose name ends its package's path.
func (p *part) declarationOf(test goTest) (file string, line int) {
	function, _, _ := strings.Cut(test.name, "/")
	best := -1
	for _, name := range p.project.Files {
		if function == "" || !strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, _ := p.project.Folder.Text(name)
		at, fit := strings.Index(source, "func "+function+"("), 0
		if dir := strings.TrimPrefix(path.Dir(name), p.dir+"/"); strings.HasSuffix(test.pkg, "/"+dir) {
			fit = len(dir)
		}
		if at >= 0 && fit > best {
			file, line, best = name, text.LineAt(source, at), fit
		}
	}
	return file, line
}
