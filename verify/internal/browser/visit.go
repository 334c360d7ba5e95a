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
	ctx             context.Context
	site            Site
	expectsRefusals bool

	mu       sync.Mutex
	visit    Visit
	pending  int
	lastBusy time.Time
}

// Visit opens a path of a site in a new tab.
func (b *Browser) Visit(site Site, path string, screen Screen) (Visit, error) {
	t := &tab{site: site}
	return b.inTab(t, screen, pageTimeout, func(ctx context.Context) error {
		if err := chromedp.Do(ctx, chromedp.Navigate(Origin+path)); err != nil {
			return err
		}
		t.settle(quietTime)
		height, err := t.measure(ctx, screen)
		if err != nil {
			return err
		}
		area := &page.Viewport{Width: float64(screen.Width), Height: min(max(height, float64(screen.Height)), maxShotHeight), Scale: 1}
		return t.photograph(ctx, page.CaptureScreenshotParams{Clip: area, CaptureBeyondViewport: new(true)})
	})
}

// inTab opens the tab, and watches its requests and its console while act uses it.
func (b *Browser) inTab(t *tab, screen Screen, timeout time.Duration, act func(context.Context) error) (Visit, error) {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	t.ctx = ctx
	if err := chromedp.Listen(ctx, t.onEvent); err != nil {
		return Visit{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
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
	_, err := chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{})
	if err == nil {
		err = chromedp.Do(ctx, chromedp.EmulateViewport(screen.Width, screen.Height))
	}
	if err == nil {
		err = act(ctx)
	}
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

// settle waits until the page has asked for nothing for a while.
func (t *tab) settle(quiet time.Duration) {
	t.busy(0)
	for deadline := time.Now().Add(settleTimeout); !t.isQuiet(quiet) && time.Now().Before(deadline); {
		time.Sleep(retryTime)
	}
}

// measure notes the page's HTML and what is wrong with its layout, and returns its height.
func (t *tab) measure(ctx context.Context, screen Screen) (float64, error) {
	seen, err := chromedp.Run(ctx, chromedp.Evaluate[struct {
		Excess  float64 `json:"excess"`
		Height  float64 `json:"height"`
		Culprit string  `json:"culprit"`
		HTML    string  `json:"html"`
		Blank   bool    `json:"blank"`
	}](measureScript))
	if err != nil {
		return 0, err
	}
	if seen.Excess > 1 {
		message := fmt.Sprintf("on a %s, %d px wide, the page scrolls sideways by %.0f px", screen.Name, screen.Width, seen.Excess)
		t.problem(Problem{Rule: "overflow", Message: strings.TrimSuffix(message+", because of "+seen.Culprit, ", because of "), Clue: seen.Culprit})
	}
	if seen.Blank {
		t.problem(Problem{Rule: "blank-page", Message: "the page shows nothing", Clue: "<body"})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visit.HTML = seen.HTML
	return seen.Height, nil
}

func (t *tab) photograph(ctx context.Context, params page.CaptureScreenshotParams) error {
	params.OptimizeForSpeed = new(true)
	shot, err := chromedp.Call(ctx, page.CaptureScreenshot, params)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visit.Screenshot = shot.Data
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

func (t *tab) isQuiet(quiet time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pending == 0 && time.Since(t.lastBusy) >= quiet
}
