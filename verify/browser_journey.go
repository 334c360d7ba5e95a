package verify

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/verify/internal/browser"
	"forge/verify/internal/pages"
)

// travelAll makes the journeys, in order, on the site of the home page, or else of the first.
func (t *tour) travelAll(stops []stop) error {
	home := stops[max(0, slices.IndexFunc(stops, func(s stop) bool { return s.address == "/" || s.address == "/index.html" }))]
	for i, journey := range t.options.Verify.Journeys {
		plan, err := journey.plan(home.address)
		if err != nil {
			return err
		}
		visit, err := t.browser.Travel(home.site, plan)
		if err != nil {
			return err
		}
		findings := t.judgeOf(home)(visit, pages.Read(home.file, visit.HTML))
		for j, finding := range findings {
			if finding.Rule == browser.JourneyFailed {
				findings[j] = t.journeyFailed(journey, finding.Message)
			}
		}
		if t.add(findings...); !slices.ContainsFunc(findings, func(f task.Finding) bool { return f.Severity == task.SeverityError }) {
			t.got.evidence = append(t.got.evidence, task.JourneyMade(journey.Name))
		}
		if err := t.keep(visit, fmt.Sprintf("journey-%02d", i+1), journey.Name, plan.Screen); err != nil {
			return err
		}
	}
	return nil
}

// refuseJourneys fails the journeys of a project that has no page to make them on.
func (t *tour) refuseJourneys() {
	for _, journey := range t.options.Verify.Journeys {
		t.add(t.journeyFailed(journey, "there is no page to open"))
	}
}

func (t *tour) journeyFailed(journey Journey, why string) task.Finding {
	config, _ := t.files.Folder.Text(toolchain.ConfigFile) // without it, the finding is at line 1
	line := text.LineAt(config, strings.Index(config, `"`+journey.Name+`"`))
	return task.Fault(browser.JourneyFailed, toolchain.ConfigFile, line, fmt.Sprintf("%.80q: %s", journey.Name, why))
}
