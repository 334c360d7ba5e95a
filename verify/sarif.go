package verify

import (
	"io"
	"net/url"
	"slices"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"forge/internal/task"
	"forge/verify/internal/rules"
)

var sarifLevels = map[task.Severity]string{task.SeverityError: "error", task.SeverityWarning: "warning", task.SeverityInfo: "note"}

// WriteSARIF writes a report as SARIF 2.1.0. Paths are relative to the folder that was checked. Notes, and checks that
// were not made, are the invocation's notifications.
func WriteSARIF(w io.Writer, report task.Report, version string) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("Forge").WithVersion(version)))
	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	notify := func(level string, check task.Check, message string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(sarif.NewTextMessage(string(check.Name) + ": " + message)))
	}
	indexes := map[string]int{}
	for _, check := range report.Checks {
		switch check.Status {
		case task.CheckUnavailable:
			invocation.WithExecutionSuccessful(false)
			notify("error", check, check.Summary)
		case task.CheckSkipped:
			notify("note", check, check.Summary)
		}
		for _, note := range check.Notes {
			notify("note", check, note)
		}
		for _, finding := range check.Findings {
			if _, known := indexes[finding.Rule]; !known {
				indexes[finding.Rule] = len(indexes)
				run.Tool.Driver.AddRule(describeRule(check.Name, finding.Rule))
			}
			run.Results = append(run.Results, sarifResult(finding).WithRuleIndex(indexes[finding.Rule]))
		}
	}
	run.AddInvocation(invocation)
	return sarif.NewReport().AddRun(run).PrettyWrite(w)
}

func describeRule(check task.CheckName, id string) *sarif.ReportingDescriptor {
	rule := sarif.NewRule(id).WithProperties(sarif.NewPropertyBag().AddTag(string(check)))
	if i := slices.IndexFunc(rules.All, func(r rules.Rule) bool { return r.ID == id }); i >= 0 {
		rule.WithShortDescription(sarif.NewMultiformatMessageString().WithText(rules.All[i].Message)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(rules.All[i].Fix))
	}
	return rule
}

func sarifResult(finding task.Finding) *sarif.Result {
	message := finding.Message
	if finding.Fix != "" {
		message += ". " + finding.Fix + "."
	}
	place := sarif.NewPhysicalLocation().WithRegion(sarif.NewRegion().WithStartLine(finding.Line)).
		WithArtifactLocation(sarif.NewSimpleArtifactLocation((&url.URL{Path: finding.File}).String()))
	result := sarif.NewRuleResult(finding.Rule).WithLevel(sarifLevels[finding.Severity]).WithMessage(sarif.NewTextMessage(message)).
		AddLocation(sarif.NewLocationWithPhysicalLocation(place))
	if finding.Fingerprint != "" {
		result.WithPartialFingerprints(map[string]string{"forge/v1": finding.Fingerprint})
	}
	return result
}
