package verify

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"forge/verify/internal/browser"
)

// Journey is one [[verify.journeys]] table: what a visitor does in one tab.
type Journey struct {
	Name  string `toml:"name"`
	Steps []Step `toml:"steps"`
	// Screen is desktop, the default, or phone.
	Screen string `toml:"screen"`
	// Refusals says that answers of 4xx are expected, and are no finding.
	Refusals bool `toml:"refusals"`
}

// Step has exactly one of its first six fields. With goes with Fill, and Option with Choose.
type Step struct {
	Open   string  `toml:"open"`
	Click  string  `toml:"click"`
	Fill   string  `toml:"fill"`
	Choose string  `toml:"choose"`
	Check  string  `toml:"check"`
	See    string  `toml:"see"`
	With   *string `toml:"with"`
	Option *string `toml:"option"`
}

func settleJourneys(journeys []Journey) error {
	named := map[string]bool{}
	for i, journey := range journeys {
		if strings.TrimSpace(journey.Name) == "" {
			return fmt.Errorf("journey %d has no name", i+1)
		} else if named[journey.Name] {
			return fmt.Errorf("two journeys are named %.80q", journey.Name)
		} else if _, err := journey.plan("/"); err != nil {
			return fmt.Errorf("journey %.80q: %w", journey.Name, err)
		}
		named[journey.Name] = true
	}
	return nil
}

// plan returns the journey as the browser makes it, starting at home unless it opens another page.
func (j Journey) plan(home string) (browser.Journey, error) {
	plan := browser.Journey{Screen: browser.Screens[0], ExpectsRefusals: j.Refusals}
	if screen, err := choose("screen", j.Screen, browser.Screens[0].Name, browser.Screens[1].Name); err != nil {
		return plan, err
	} else if screen == browser.Screens[1].Name {
		plan.Screen = browser.Screens[1]
	}
	if len(j.Steps) == 0 {
		return plan, errors.New("it has no steps")
	} else if j.Steps[0].Open == "" {
		plan.Home = home
	}
	for i, step := range j.Steps {
		planned, err := step.plan()
		if err != nil {
			return plan, fmt.Errorf("step %d: %w", i+1, err)
		}
		plan.Steps = append(plan.Steps, planned)
	}
	return plan, nil
}

func (s Step) plan() (step browser.Step, _ error) {
	actions := 0
	for action, target := range map[string]string{"open": s.Open, "click": s.Click, "fill": s.Fill, "choose": s.Choose, "check": s.Check, "see": s.See} {
		if strings.TrimSpace(target) != "" {
			actions++
			step = browser.Step{Action: action, Target: target, Value: *cmp.Or(s.With, s.Option, new(""))}
		}
	}
	switch {
	case actions != 1:
		return step, errors.New("it needs exactly one of open, click, fill, choose, check and see, with a text")
	case (step.Action == "fill") != (s.With != nil):
		return step, errors.New(`"fill" and "with" go together`)
	case (step.Action == "choose") != (s.Option != nil):
		return step, errors.New(`"choose" and "option" go together`)
	case step.Action == "open" && !strings.HasPrefix(s.Open, "/"):
		return step, errors.New(`"open" takes a path that starts with /`)
	}
	return step, nil
}
