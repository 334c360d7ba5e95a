package api_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tab is the dashboard in Chromium, behind a proxy that strips /forge as Caddy does.
type tab struct {
	t    *testing.T
	ctx  context.Context
	home string

	mu        sync.Mutex
	requested []string
	errors    []string
	// pages holds the HTML of each view that was inspected, by a file name.
	pages map[string]string
}

func openTab(t *testing.T, forge string) *tab {
	b := &tab{t: t, pages: map[string]string{}}
	target, err := url.Parse(forge)
	require.NoError(t, err)
	forward := http.StripPrefix("/forge", httputil.NewSingleHostReverseProxy(target))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.note(&b.requested, r.Method+" "+r.RequestURI)
		r.Header.Set("X-Forwarded-Prefix", "/forge")
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	b.home = proxy.URL + "/forge/"

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-features", "PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"))
	allocated, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(allocated)
	b.ctx = ctx
	var watching sync.WaitGroup
	t.Cleanup(func() { closeTab(); release(); watching.Wait() })
	b.do()
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			} else if message.IsException() || message.Type == "error" { // what the policy blocks is among these
				b.note(&b.errors, message.Text+" "+message.URL)
			}
		}
	})
	return b
}

func (b *tab) note(list *[]string, line string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, line)
}

func (b *tab) noted(list *[]string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(*list)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

// eval returns a JavaScript expression's value as text. In it, $ and $$ find one element and all.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	const script = `{ const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)]; String(%s) }`
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(script, expression)))
	require.NoError(b.t, err, expression)
	return value
}

// until waits for a view to be drawn in which the expression is true.
func (b *tab) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); b.eval(`!$("main[aria-busy]") && Boolean(`+expression+`)`) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.FailNow(b.t, "never true: "+expression, "%.3000s\n%v", b.eval("document.body.innerText"), b.noted(&b.errors))
		}
	}
}

func finding(selector, text string) string {
	return "$$(" + strconv.Quote(selector) + ").find((e) => e.textContent.includes(" + strconv.Quote(text) + "))"
}

// see waits for an element that has the text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	b.until(finding(selector, text))
}

// press moves the focus to the control that has the text, and presses Enter.
func (b *tab) press(selector, text string) {
	b.t.Helper()
	b.see(selector, text)
	b.eval(finding(selector, text) + ".focus()")
	b.keys("\r")
}

func (b *tab) keys(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// paste puts text in the field that has the focus, much faster than a key at a time.
func (b *tab) paste(text string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(b.t, err)
}

func (b *tab) visit(route string) {
	b.t.Helper()
	b.eval("location.hash = " + strconv.Quote(route))
}

// inspect holds the view to a phone's width, and keeps its HTML for Forge's own checks.
func (b *tab) inspect(name string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	assert.Equal(b.t, "0", b.eval("Math.max(0, document.documentElement.scrollWidth - innerWidth)"), "%s scrolls sideways", name)
	b.do(chromedp.EmulateViewport(1280, 800))
	assert.Equal(b.t, "0 undefined", b.eval(`$$("main :is(script, iframe, b, img[src=x])").length + " " + window.attacked`), "%s made markup of text", name)
	b.pages[name+".html"] = "<!doctype html>" + b.eval("document.documentElement.outerHTML")
}
