// Package browser renders pages in a confined Chromium. It has no network: Forge itself answers each of its requests.
package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"forge/internal/task"
	"forge/sandbox"
)

const (
	startTimeout = time.Minute
	lifetime     = 15 * time.Minute
)

var programs = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell"}

// Chromium's own sandbox cannot start inside Forge's, which takes its place. The features that are off would
// render its own toolbar, at more cost than the pages.
var flags = strings.Fields(`--headless --remote-debugging-pipe --no-first-run --no-default-browser-check --disable-gpu
	--disable-dev-shm-usage --disable-background-networking --disable-component-update --disable-sync --disable-quic
	--disable-breakpad --disable-extensions --disable-site-isolation-trials --hide-scrollbars --mute-audio --password-store=basic
	--force-color-profile=srgb --proxy-server=0.0.0.0:0 --proxy-bypass-list=<-loopback>
	--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton`)

// Find returns the path of the named Chromium, or if that is empty of the first on PATH.
func Find(setting string) (string, error) {
	candidates := programs
	if setting != "" {
		candidates = []string{setting}
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", task.Errorf(task.ToolMissing, "%s was not found: install Chromium (on Debian, the chromium package), or set FORGE_CHROMIUM to its path", candidates[0])
}

// Browser is a running Chromium.
type Browser struct {
	ctx     context.Context
	cancel  func()
	process *sandbox.Process
	pipes   *chromedp.PipeConn
}

// Start starts Chromium, with its profile and its two pipes in dir, a new folder.
func Start(ctx context.Context, box *sandbox.Sandbox, program, dir string) (_ *Browser, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	commands, err := makePipe(filepath.Join(dir, "commands"))
	if err != nil {
		return nil, err
	}
	events, err := makePipe(filepath.Join(dir, "events"))
	if err != nil {
		return nil, errors.Join(err, commands.Close())
	}
	b := &Browser{pipes: chromedp.NewPipeConn(events, commands)}
	args := slices.Concat([]string{"sh", "-c", `exec "$@" 3<commands 4>events`, "sh", program}, flags, []string{"--user-data-dir=profile", "about:blank"})
	if box.Status().Tier != sandbox.ProcessGroup || os.Geteuid() == 0 {
		args = append(args, "--no-sandbox", "--no-zygote")
	}
	installed, _ := filepath.EvalSymlinks(program) // if it is gone, the start says so
	command := sandbox.Command{Args: args, Dir: dir, Read: []string{program, filepath.Dir(installed)}, Timeout: lifetime}
	if b.process, err = box.Start(ctx, command); err != nil {
		return nil, errors.Join(err, b.pipes.Close())
	}
	allocated, release := chromedp.NewAllocatorContext(ctx, b)
	quiet := func(string, ...any) {}
	tab, closeTab := chromedp.NewContext(allocated, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	b.ctx, b.cancel = tab, func() { closeTab(); release() }
	go func() { // Forge holds both ends of each pipe, so Chromium's end closes neither
		<-b.process.Done()
		b.pipes.Close()
	}()
	overdue := time.AfterFunc(startTimeout, func() { b.process.Stop() })
	defer overdue.Stop()
	if err := chromedp.Do(b.ctx); err != nil {
		ended := b.process.Stop()
		b.cancel()
		return nil, task.Errorf(task.ToolMissing, "%s did not start in the sandbox; set FORGE_CHROMIUM to one that does. %.500s",
			program, strings.TrimSpace(ended.Stderr))
	}
	return b, nil
}

// Allocate gives chromedp the connection to the running browser.
func (b *Browser) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, b.pipes, options...)
}

// Attaches tells chromedp that the process is not its own to manage.
func (b *Browser) Attaches() bool { return true }

// Wait has nothing to wait for: Close ends the process.
func (b *Browser) Wait() {}

// Close ends Chromium, and returns the limit of the sandbox that it reached, if any.
func (b *Browser) Close() (limitHit string) {
	ended := b.process.Stop()
	b.cancel()
	return ended.LimitHit
}
