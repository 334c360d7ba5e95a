package toolchain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

// testReports gathers what the runners of one command reported.
type testReports struct {
	part     *part
	cases    []TestCase
	findings []task.Finding
	// goTests holds the places of Go's test functions by name, once one is asked for.
	goTests map[string][]task.Finding
}

// readAll reads each report by its extension, and returns how many there were.
func (r *testReports) readAll(folder workspaces.Folder) (int, error) {
	readers := map[string]func([]byte) error{".xml": r.readJUnit, ".jest": r.readJest, ".events": r.readEvents, ".gotest": r.readGo}
	files, err := folder.List()
	read := 0
	for _, file := range files {
		if reader := readers[path.Ext(file.Path)]; reader != nil {
			data, readErr := folder.Read(file.Path, maxReportBytes)
			read, err = read+1, errors.Join(err, readErr, reader(data))
		}
	}
	return read, err
}

func (r *testReports) fail(rule, file string, line int, message string) {
	r.findings = append(r.findings, task.Fault(rule, file, line, message))
}

// add records a test. A failure is put at the line of the test's file that its trace names, else at the test's start.
func (r *testReports) add(name string, status TestStatus, file string, line int, trace, message string) {
	own := r.part.path(file)
	name = r.part.project.WithoutCopies(name) // node names a file that has no tests of its own by its path
	r.cases = append(r.cases, TestCase{ID: strings.TrimPrefix(own+"::", "::") + name, Status: status, File: own})
	if status != TestFailed {
		return
	}
	r.cases[len(r.cases)-1].Message = r.part.project.WithoutCopies(withEndOf(trace, message))
	if places := slices.DeleteFunc(r.part.places(trace), func(f task.Finding) bool { return own != "" && f.File != own }); len(places) > 0 {
		file, line = places[0].File, places[0].Line
	}
	r.fail("test-failed", file, line, name+": "+message)
}

// withEndOf adds to a message the last lines of a trace that it lacks, without the frames of libraries.
func withEndOf(trace, message string) string {
	lines := []string{strings.TrimSpace(message)}
	for line := range strings.SplitSeq(tail(libraryFrame.ReplaceAllString(trace+"\n", "")), "\n") {
		if !strings.Contains(message, strings.TrimSpace(line)) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// junitCase is a testcase element. File and line are pytest's additions.
type junitCase struct {
	Class    string         `xml:"classname,attr"`
	Name     string         `xml:"name,attr"`
	File     string         `xml:"file,attr"`
	Line     int            `xml:"line,attr"` // counted from 0
	Failures []junitMessage `xml:"failure"`
	Errors   []junitMessage `xml:"error"`
	Skipped  *junitMessage  `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

func (r *testReports) readJUnit(data []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || start.Name.Local != "testcase" {
			continue
		}
		var c junitCase
		if err := decoder.DecodeElement(&c, &start); err != nil {
			return err
		}
		switch faults := slices.Concat(c.Failures, c.Errors); {
		case len(faults) > 0:
			r.add(c.id(), TestFailed, c.File, c.Line+1, faults[0].Trace, faults[0].Message+"\n"+tail(faults[0].Trace))
		case c.Name == "": // what pytest.exit leaves of the test that called it
			r.fail("tests-interrupted", "", 0, "the run was ended before its last test")
		case c.Skipped != nil:
			r.add(c.id(), TestSkipped, c.File, 0, "", "")
		default:
			r.add(c.id(), TestPassed, c.File, 0, "", "")
		}
	}
}

// id returns the part of pytest's node id after the file, without parameters.
func (c junitCase) id() string {
	if !strings.HasSuffix(c.File, ".py") {
		return strings.TrimSpace(c.Class + " " + c.Name)
	}
	module := strings.ReplaceAll(strings.TrimSuffix(c.File, ".py"), "/", ".")
	name, _, _ := strings.Cut(c.Name, "[")
	return strings.TrimPrefix(strings.ReplaceAll(strings.TrimPrefix(c.Class, module), ".", "::")+"::"+name, "::")
}

// readJest reads the JSON that Jest and Vitest share.
func (r *testReports) readJest(data []byte) error {
	var report struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				FullName, Status string
				FailureMessages  []string
				Location         struct{ Line int }
			}
		}
	}
	err := json.Unmarshal(data, &report)
	for _, file := range report.TestResults {
		before := len(r.findings)
		for _, test := range file.AssertionResults {
			trace := colours.ReplaceAllString(strings.Join(test.FailureMessages, "\n"), "")
			r.add(strings.TrimSpace(test.FullName), statusOf(test.Status), file.Name, test.Location.Line, trace, withoutStack(trace))
		}
		if file.Status == "failed" && len(r.findings) == before {
			trace := colours.ReplaceAllString(file.Message, "")
			r.add("the file did not run", TestFailed, file.Name, 1, trace, withoutStack(trace))
		}
	}
	return err
}

func statusOf(word string) TestStatus {
	switch word {
	case "passed", "pass":
		return TestPassed
	case "failed", "fail":
		return TestFailed
	}
	return TestSkipped
}

var stackLine = regexp.MustCompile(`(?m)^\s+at .*\n?`)

func withoutStack(trace string) string { return head(stackLine.ReplaceAllString(trace, "")) }

// readEvents reads the lines of JSON that Forge's own reporters write, for unittest and node --test.
func (r *testReports) readEvents(data []byte) error {
	for line := range bytes.Lines(data) {
		var event struct {
			Name, Status, File, Trace string
			Line                      int
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		message := withoutStack(event.Trace)
		if strings.HasPrefix(event.Trace, "Traceback") {
			message = tail(event.Trace)
		}
		if event.Status == "interrupted" {
			r.fail("tests-interrupted", event.File, event.Line, "the run was ended before the end of "+cmp.Or(event.Name, "its tests"))
		} else {
			r.add(event.Name, statusOf(event.Status), event.File, event.Line, event.Trace, message)
		}
	}
	return nil
}
