package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

//go:embed measure.js
var measureScript string

const (
	// Origin is where pages seem to come from.
	Origin      = "http://localhost"
	pageTimeout = 30 * time.Second
	// A page has settled once it has asked for nothing for quietTime, or after settleTimeout.
	quietTime, settleTimeout = 300 * time.Millisecond, 5 * time.Second
	maxShotHeight            = 8000
	maxProblems              = 50
)

// Screen is a size of window.
type Screen struct {
	Name          string
	Width, Height int64
}

// Screens are those that every page is seen on.
var Screens = []Screen{{"desktop", 1280, 800}, {"phone", 375, 812}}

// Problem is something that went wrong in a page.
type Problem struct {
	Rule, Message string
	// URL and Line are its place in a script. Clue is a text to look for in the page's source instead.
	URL, Clue string
	Line      int
}

// Visit is what a page did on one screen.
type Visit struct {
	Problems []Problem
	// Outside lists the addresses on other sites that it asked for in vain.
	Outside    []string
	HTML       string
	Screenshot []byte
}

// tab is one visit at work.
type tab struct {
	ctx  context.Context
	site Site

	mu       sync.Mutex
	visit    Visit
	pending  int
	lastBusy time.Time
}

// Visit opens a path of a site in a new tab.
func (b *Browser) Visit(site Site, path string, screen Screen) (Visit, error) {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	t := &tab{ctx: ctx, site: site}
	if err := chromedp.Listen(ctx, t.onEvent); err != nil {
		return Visit{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	var watching sync.WaitGroup
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			t.onConsole(message)
		}
	})
	err := t.render(ctx, path, screen)
	cancel()
	watching.Wait()
	if _, unloaded := errors.AsType[*chromedp.LoadError](err); unloaded {
		t.problem(Problem{Rule: "failed-request", Message: "the page did not load: " + err.Error()})
	} else if errors.Is(err, context.DeadlineExceeded) {
		t.problem(Problem{Rule: "page-hang", Message: fmt.Sprintf("the page did not finish loading, or kept the browser busy, for %s", pageTimeout)})
	} else if err != nil {
		return Visit{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.visit, nil
}

func (t *tab) render(ctx context.Context, path string, screen Screen) error {
	if _, err := chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(screen.Width, screen.Height), chromedp.Navigate(Origin+path)); err != nil {
		return err
	}
	t.busy(0)
	for deadline := time.Now().Add(settleTimeout); !t.isQuiet() && time.Now().Before(deadline); {
		time.Sleep(quietTime / 10)
	}
	seen, err := chromedp.Run(ctx, chromedp.Evaluate[struct {
		Excess  float64 `json:"excess"`
		Height  float64 `json:"height"`
		Culprit string  `json:"culprit"`
		HTML    string  `json:"html"`
		Blank   bool    `json:"blank"`
	}](measureScript))
	if err != nil {
		return err
	}
	if seen.Excess > 1 {
		message := fmt.Sprintf("on a %s, %d px wide, the page scrolls sideways by %.0f px", screen.Name, screen.Width, seen.Excess)
		t.problem(Problem{Rule: "overflow", Message: strings.TrimSuffix(message+", because of "+seen.Culprit, ", because of "), Clue: seen.Culprit})
	}
	if seen.Blank {
		t.problem(Problem{Rule: "blank-page", Message: "the page shows nothing", Clue: "<body"})
	}
	area := &page.Viewport{Width: float64(screen.Width), Height: min(max(seen.Height, float64(screen.Height)), maxShotHeight), Scale: 1}
	shot, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: area, CaptureBeyondViewport: new(true)})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visit.HTML, t.visit.Screenshot = seen.HTML, shot.Data
	return err
}

// onEvent must not block, nor call the browser. What it starts ends with the tab.
func (t *tab) onEvent(event any) {
	switch event := event.(type) {
	case *fetch.EventRequestPaused:
		t.busy(1)
		go func() {
			defer t.busy(-1)
			t.answer(event)
		}()
	case *page.EventJavascriptDialogOpening:
		go chromedp.Call(t.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) //nolint:errcheck // if it stays open, the page hangs
	}
}

func (t *tab) onConsole(message chromedp.ConsoleMessage) {
	isError := message.IsException() || message.Type == "error" || message.Type == "assert"
	if isError && message.Source != "network" { // answer has seen those, with their addresses
		t.problem(Problem{Rule: "console-error", Message: fmt.Sprintf("%.500s", message.Text), URL: message.URL, Line: int(message.Line) + 1})
	}
}

func (t *tab) problem(problem Problem) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.visit.Problems) < maxProblems && !slices.Contains(t.visit.Problems, problem) {
		t.visit.Problems = append(t.visit.Problems, problem)
	}
}

func (t *tab) busy(requests int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending, t.lastBusy = t.pending+requests, time.Now()
}

func (t *tab) isQuiet() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pending == 0 && time.Since(t.lastBusy) > quietTime
}
