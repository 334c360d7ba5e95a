package guided

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/agent"
	"forge/internal/guard"
	"forge/internal/guided/internal/stub"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// trial is how one file of tests did against the stub.
type trial struct {
	// Failed holds the tests that count, by their ids.
	Failed []string `json:"failed,omitempty"`
	// Fault says why the file cannot be frozen.
	Fault string `json:"fault,omitempty"`
}

// nameMissing matches the failures of a test that never reached the behaviour that it is about.
var nameMissing = regexp.MustCompile(`(?m)(^|^E +|setup with "|cause: )(ImportError|ModuleNotFoundError|NameError|ReferenceError)\b|` +
	`module '[\w.]+' has no attribute|fixture '\w+' not found|Cannot find (module|package)|ERR_MODULE_NOT_FOUND|does not provide an export|the file did not run`)

// stubTestTime is how long a bare project's tests may take against the stub, where a loop that waits for the code never ends.
const stubTestTime = 30 * time.Second

const passesAnyway = "its tests pass against a stub whose new functions do nothing, so they prove nothing. " +
	"Import the code from the project, do not define it in the test file, and assert a result that is not empty, zero or false."

// try runs these clauses' tests against the stub.
func (b *Build) try(ctx context.Context, clauses []*clause) (map[string]trial, error) {
	if len(clauses) == 0 {
		return nil, nil
	}
	trials, err := b.tryIn(ctx, clauses, func(folder workspaces.Folder) error { return b.makeStub(ctx, folder) })
	// What the model's blueprint built is in that stub. For a clause that it answers, the stub is the project without it.
	covered := slices.DeleteFunc(slices.Clone(clauses), func(c *clause) bool {
		return trials[c.file].Fault != passesAnyway || b.Project.Before == nil || !slices.Contains(b.Project.Covered, c.index)
	})
	if err != nil || len(covered) == 0 {
		return trials, err
	}
	again, err := b.tryIn(ctx, covered, func(folder workspaces.Folder) (err error) {
		for name, data := range b.Project.Before {
			err = errors.Join(err, folder.Write(name, data))
		}
		for _, c := range covered {
			err = errors.Join(err, folder.Write(c.file, []byte(b.read(c.file))))
		}
		return err
	})
	for file, second := range again {
		if len(second.Failed) > 0 {
			trials[file] = trial{Failed: second.Failed}
		}
	}
	return trials, err
}

// makeStub fills a folder with the project, in which all code that the model wrote does nothing.
func (b *Build) makeStub(ctx context.Context, folder workspaces.Folder) error {
	if err := b.Agent.Folder.CopyTo(string(folder)); err != nil {
		return err
	}
	files := b.Agent.Run.Files()
	names := b.changed()
	for name := range b.base {
		if files[name] == "" {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if syntax.IsTest(name) || guard.IsManifest(name) {
			continue
		}
		contents, err := b.Agent.Run.Contents(ctx, b.base[name])
		if files[name] != "" {
			contents = stub.Of(name, contents, []byte(b.read(name)))
		}
		if err = errors.Join(err, folder.Write(name, contents)); err != nil {
			return err
		}
	}
	return nil
}

func (b *Build) tryIn(ctx context.Context, clauses []*clause, fill func(workspaces.Folder) error) (map[string]trial, error) {
	options := b.Options
	options.Checks = []task.CheckName{task.Syntax, task.Lint, task.Build, task.Tests, task.Secrets, task.Vulnerabilities}
	if b.isBare() && b.Project.Stack != "go" { // whose tests each have a limit, and are compiled first
		options.TestTimeout = stubTestTime
	}
	if line := b.goTestsApart(clauses); line != "" {
		options.Commands.Test = line
	}
	report, cases, err := b.checkOther(ctx, fill, options)
	trials := map[string]trial{}
	for _, c := range clauses {
		trials[c.file] = b.weigh(c, report, cases)
	}
	return trials, err
}

// goTestsApart gives each Go test a process of its own, since one that meets a stub's nil would end the others.
func (b *Build) goTestsApart(clauses []*clause) string {
	var lines []string
	for _, c := range clauses {
		if syntax.LanguageOf(c.file) != syntax.Go {
			continue
		}
		for _, name := range stub.GoTests([]byte(b.read(c.file))) {
			lines = append(lines, fmt.Sprintf("(cd %s && go test -timeout 20s -run %s .)", shellescape.Quote("./"+path.Dir(c.file)), shellescape.Quote("^"+name+"$")))
		}
	}
	return strings.Join(lines, "; ")
}

// weigh also refuses a file with any fault that would fail the project for good once it is frozen.
func (b *Build) weigh(c *clause, report task.Report, cases []toolchain.TestCase) (got trial) {
	ran := slices.DeleteFunc(slices.Clone(cases), func(test toolchain.TestCase) bool { return test.File != c.file || test.Status == toolchain.TestSkipped })
	missing := ""
	for _, test := range ran {
		if test.Status == toolchain.TestFailed && (nameMissing.MatchString(test.Message) || strings.Contains(test.Message, "collection failure")) {
			missing = test.Message
		} else if test.Status == toolchain.TestFailed && !slices.Contains(got.Failed, test.ID) {
			got.Failed = append(got.Failed, test.ID)
		}
	}
	has := func(wanted func(task.Finding) bool) bool {
		return slices.ContainsFunc(report.Checks, func(check task.Check) bool { return slices.ContainsFunc(check.Findings, wanted) })
	}
	own := b.faults(report, func(check task.CheckName, f task.Finding) bool {
		return f.File == c.file && check != task.Tests || len(ran) == 0 && (check == task.Syntax || f.Rule == "compile-error")
	})
	switch {
	case has(func(f task.Finding) bool { return f.Rule == "timeout" }):
		return trial{Fault: "the tests did not end. The stub's functions return nothing, so give every loop in a test a fixed bound."}
	case missing != "" && len(got.Failed) == 0:
		got.Fault = "a missing name or import is no failure of a test. Import all that the test uses, and give the source each " +
			"function and class that it imports.\n" + agent.Clip(missing, 700)
	case own != "":
		got.Fault = "there are faults to fix.\n" + own
	case len(ran) == 0:
		got.Fault = "no test in it ran. " + b.example() + b.faults(report, func(check task.CheckName, f task.Finding) bool {
			return check == task.Tests && f.Rule != "no-tests" && (f.File == c.file || !syntax.IsTest(f.File))
		})
	case len(got.Failed) == 0:
		got.Fault = passesAnyway
	case has(func(f task.Finding) bool { return f.File == c.file && f.Rule == "test-without-assertion" }):
		got.Fault = "a test in it asserts nothing. Give each an assertion about the result."
	}
	return got
}
