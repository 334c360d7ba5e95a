package script

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
)

var checkEvidence = map[blueprint.NeedKind][]task.Evidence{
	blueprint.NeedTests:  {task.CheckPassed(task.Tests)},
	blueprint.NeedReadme: {task.FileExists("README.md")},
	blueprint.NeedTyped:  {task.CheckPassed(task.Build)},
	blueprint.NeedLinted: {task.CheckPassed(task.Lint)},
}

var technologyEvidence = map[string][]task.Evidence{
	"python":   {task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)},
	"argparse": {task.TestPassed("tests/test_script.py::test_help")},
	"pytest":   {task.DependencyUsed("pytest"), task.CheckPassed(task.Tests)},
}

// testsFor names the tests that show a need, of which a script may have only some.
var testsFor = map[blueprint.NeedKind][]string{
	blueprint.NeedScript:      {"help", "result"},
	blueprint.NeedSource:      {"reads", "reads_standard_input", "default_paths", "merging_lines_up_the_columns", "nested_values_lose_nothing", "result"},
	blueprint.NeedSink:        {"result", "output_file", "default_paths", "default_archive_name", "rows_are_counted", "never_overwrites", "dry_run_changes_nothing"},
	blueprint.NeedDryRun:      {"dry_run_changes_nothing"},
	blueprint.NeedNoOverwrite: {"never_overwrites", "two_files_never_get_one_name"},
	blueprint.NeedMessages:    {"missing_input_is_reported", "bad_input_is_reported"},
	blueprint.NeedStandard:    {"needs_only_the_standard_library"},
}

// evidence names what the battery must observe for the need to hold, or says why the project cannot show it.
func (p *project) evidence(need blueprint.Need) ([]task.Evidence, error) {
	if evidence := checkEvidence[need.Kind]; evidence != nil {
		return evidence, nil
	}
	if evidence := technologyEvidence[need.Name]; evidence != nil && need.Kind == blueprint.NeedTechnology {
		return evidence, nil
	}
	names := testsFor[need.Kind]
	if i, err := strconv.Atoi(need.Name); need.Kind == blueprint.NeedStep && err == nil && i < len(p.Steps) {
		if !p.Steps[i].isShown() {
			return nil, errors.New("no sample was found on which it makes a difference and leaves a result")
		}
		names = []string{p.Steps[i].Name, "result"}
	}
	if slices.Contains(names, "result") && !p.isShown() {
		return nil, errors.New("no sample was found that passes all the steps, and on which each change of a name shows")
	}
	var found []task.Evidence
	for _, name := range names {
		for _, file := range []string{"tests/test_script.py", "tests/test_source.py", "tests/test_steps.py", "tests/test_actions.py"} {
			if bytes.Contains(p.files[file], []byte("\ndef test_"+name+"(")) {
				found = append(found, task.TestPassed(file+"::test_"+name))
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no test of the script shows its %s", need.Kind)
	}
	return found, nil
}

// isShown reports whether the step's test would fail if the step did nothing, or left nothing.
func (s *step) isShown() bool {
	ownSample := []blueprint.StepKind{blueprint.StepTwins, blueprint.StepSpares, blueprint.StepNumbers, blueprint.StepFirst, blueprint.StepLast, blueprint.StepSkip}
	return slices.Contains(ownSample, s.Kind) || len(s.Output.rows) > 0 && !s.Output.equal(s.Input)
}

// isShown reports whether the whole script's sample has a result, which each edit of a name bears on.
func (p *project) isShown() bool {
	for i := range p.Sink.Edits {
		if slices.Equal(p.Sample.Moves, p.moves(p.Sample.Output, slices.Delete(slices.Clone(p.Sink.Edits), i, i+1))) {
			return false
		}
	}
	// A filter of groups may pass none of a small sample. Its own test shows it.
	steps := p.Script.Steps
	if at := slices.IndexFunc(steps, func(s blueprint.ScriptStep) bool { return s.Kind == blueprint.StepGroup }); at >= 0 {
		steps = steps[:at]
	}
	return len(expect(p.Sample.Input, steps...).rows) > 0
}
