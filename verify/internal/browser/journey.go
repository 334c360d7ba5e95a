package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

//go:embed step.js
var stepScript string

const (
	stepTimeout, retryTime = 10 * time.Second, 20 * time.Millisecond
	// A journey's steps have waited for what matters, so its end needs less quiet than a visit does.
	journeyQuietTime = 60 * time.Millisecond
)

// Step is one thing that a visitor does.
type Step struct {
	// Action is open, click, fill, choose, check or see.
	Action string `json:"action"`
	Target string `json:"target"`
	// Value is the text to fill in, or the option to choose.
	Value string `json:"value"`
}

// Journey is what a visitor does in one tab.
type Journey struct {
	// Home, if set, is a path to open before the first step.
	Home   string
	Steps  []Step
	Screen Screen
	// ExpectsRefusals says that an answer of 4xx is no problem.
	ExpectsRefusals bool
}

// Travel makes a journey in a new tab, with no cookies and empty storage. It ends at a step that cannot be made.
func (b *Browser) Travel(site Site, journey Journey) (Visit, error) {
	t := &tab{site: site, expectsRefusals: journey.ExpectsRefusals}
	return b.inTab(t, journey.Screen, pageTimeout+time.Duration(len(journey.Steps))*stepTimeout, func(ctx context.Context) error {
		if _, err := chromedp.Call(ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: Origin, StorageTypes: "cookies,local_storage,indexeddb"}); err != nil {
			return err
		}
		if journey.Home != "" {
			if err := chromedp.Do(ctx, chromedp.Navigate(Origin+journey.Home)); err != nil {
				return err
			}
		}
		for i, step := range journey.Steps {
			obstacle, err := t.take(ctx, step)
			if err != nil {
				return err
			} else if obstacle != "" {
				t.problem(Problem{Rule: JourneyFailed, Message: fmt.Sprintf("step %d, %s %.200q: %.300s", i+1, step.Action, step.Target, obstacle)})
				break
			}
		}
		t.settle(journeyQuietTime)
		if _, err := t.measure(ctx, journey.Screen); err != nil {
			return err
		}
		return t.photograph(ctx, page.CaptureScreenshotParams{})
	})
}

// JourneyFailed is the rule of a step that could not be made.
const JourneyFailed = "journey-failed"

// take tries a step until it is made, or returns what stood in its way for stepTimeout.
func (t *tab) take(ctx context.Context, step Step) (obstacle string, _ error) {
	if step.Action == "open" {
		t.settle(0) // leaving would cut off what the last step sent
		return "", chromedp.Do(ctx, chromedp.Navigate(Origin+step.Target))
	}
	argument, err := json.Marshal(step)
	if err != nil {
		return "", err
	}
	call := fmt.Sprintf("(%s)(%s)", strings.TrimRight(stepScript, ";\r\n"), argument)
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	for deadline := time.Now().Add(stepTimeout); ; time.Sleep(retryTime) {
		if obstacle, err = chromedp.Run(ctx, chromedp.Evaluate[string](call)); ctx.Err() != nil {
			return "", ctx.Err()
		} else if err != nil { // as when one page is giving way to the next
			obstacle = err.Error()
		}
		if obstacle == "" || time.Now().After(deadline) {
			return obstacle, nil
		}
	}
}
