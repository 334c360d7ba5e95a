package api_test

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
	"forge/internal/task"
)

const (
	operatorKey = "operator-key-7f3a"
	// markup would show as an element, or set a variable, if it were ever read as HTML.
	markup = `<b>bold</b><img src=x onerror="window.attacked=1"><script>window.attacked=1</script>`
)

// operator uses the dashboard, while other callers use the API.
type operator struct {
	*tab
	api client
	// built is the task that the operator started.
	built string
}

// The parts share a server and a browser, which are slow to start, and each goes on from the one before.
func TestTheDashboardInChromium(t *testing.T) {
	c := start(t, api.Config{Keys: []string{operatorKey}, Quotas: api.Quotas{Work: 100, Reads: 100_000}})
	o := &operator{tab: openTab(t, c.url), api: c}
	o.unlocks()
	o.startsATaskByKeyboardAndSeesItFinish()
	o.readsAndDownloadsItsFiles()
	o.typesWhileTheListChanges()
	o.readsHostileText()
	o.forksAndCompares()
	o.readsARepair()
	deleted := o.cancelsAndDeletes()
	o.locks()

	for _, request := range o.noted(&o.requested) {
		assert.Contains(t, request, " /forge/")
		assert.NotContains(t, request, operatorKey)
	}
	// A refresh of a task's page may cross with its deletion.
	refused := slices.DeleteFunc(o.noted(&o.errors), func(line string) bool { return strings.Contains(line, "404") && strings.Contains(line, deleted) })
	require.Len(t, refused, 2, "only the wrong key and the wrong run are errors")
	assert.Contains(t, refused[0], "401")
	assert.Contains(t, refused[1], "404")
	o.needsNoKeyOrPrefix()
	o.pacesOnlyItsOwnReads()
	o.do(chromedp.Navigate("about:blank")) // ends the stream, which the second server would wait for
	checkOwnPages(t, o.pages, task.Web)
}

func (o *operator) call(route string, body any) response {
	o.t.Helper()
	text, isText := body.(string)
	if !isText {
		encoded, err := json.Marshal(body)
		require.NoError(o.t, err)
		text = string(encoded)
	}
	got := o.api.call(route, text, "X-API-Key: "+operatorKey)
	require.Less(o.t, got.status, http.StatusBadRequest, got.text)
	return got
}

func (o *operator) unlocks() {
	o.do(chromedp.Navigate(o.home))
	o.until(`document.activeElement.name === "key"`)
	o.inspect("unlock")
	o.keys("wrong\r")
	o.see(".problem", "does not know this key")
	o.keys(strings.Repeat(kb.Backspace, len("wrong")))
	o.paste(operatorKey)
	o.keys("\r")
	o.see(".empty", "No tasks yet")
	o.see("#connection", "Live")
	assert.Equal(o.t, "0 ", o.eval(`localStorage.length + " " + document.cookie`))

	page := `getComputedStyle(document.body).backgroundColor`
	light := o.eval(page)
	o.press("#theme", "")
	assert.NotEqual(o.t, light, o.eval(page))
}

func (o *operator) startsATaskByKeyboardAndSeesItFinish() {
	o.press("#skip", "")
	o.keys("\t")
	o.paste(quickGoal)
	o.keys("\t\r\t\t\tW\t\t\t\r") // opens the options, and chooses "Wait for approval"
	o.see(".page-status", "Awaiting approval")
	assert.Equal(o.t, "main", o.eval("document.activeElement.id"))
	o.built = path.Base(o.eval("location.hash"))
	o.see(".entry", "Pending")
	o.press("button", "Approve")
	o.see(".page-status", "Completed")
	assert.Equal(o.t, "Actions", o.eval("document.activeElement.ariaLabel"), "the focus stays where the button was")
	assert.Equal(o.t, "8 10", o.eval(`$$(".timeline li[data-tone=good]").length + " " + $$(".check").length`))
	o.inspect("checks")
	o.press(".tabs a", "Ledger")
	o.see(".entry", "::test_")
	assert.Contains(o.t, o.eval("document.activeElement.textContent"), "Ledger", "a tab keeps the focus")
	o.inspect("ledger")
	o.eval("history.back()")
	o.see(".tabs [aria-current]", "Checks")
}

func (o *operator) readsAndDownloadsItsFiles() {
	o.press(".tabs a", "Files")
	o.press(".picker a", "cli.py")
	o.see("[data-token=keyword]", "def")
	o.inspect("files")
	next := o.eval(`$(".picker li:has([aria-current]) + li .mono").textContent`)
	o.keys(kb.ArrowDown + "\r")
	o.see("h2", next)
	o.keys("\t")
	assert.Equal(o.t, "Download file", o.eval("document.activeElement.textContent"), "the list is one stop")

	folder := o.t.TempDir()
	_, err := chromedp.CallBrowser(o.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	require.NoError(o.t, err)
	o.press(".page-head button", "Download")
	name := filepath.Join(folder, o.built+".zip")
	require.Eventually(o.t, func() bool { info, err := os.Stat(name); return err == nil && info.Size() > 0 }, time.Minute, 20*time.Millisecond)
	archive, err := zip.OpenReader(name)
	require.NoError(o.t, err)
	defer archive.Close()
	assert.Len(o.t, archive.File, len(o.call("GET /api/tasks/"+o.built+"/files", "").get("@this").Array()))
}

func (o *operator) typesWhileTheListChanges() {
	o.press("#sections a", "Tasks")
	o.see(".row", "Completed")
	o.keys("\thalf")
	for range 20 {
		o.call("POST /generate", map[string]string{"goal": hopelessGoal})
	}
	o.see(".chips a", "Failed 20")
	o.keys(" typed")
	assert.Equal(o.t, "half typed", o.eval("document.activeElement.value"))
	o.inspect("tasks")
	assert.Less(o.t, strings.Count(strings.Join(o.noted(&o.requested), ""), "/tasks?"), 30, "well over 100 events came")

	o.press(".pager a", "Next")
	o.see(".row", quickGoal)
	o.press(".chips a", "Failed")
	o.until(`$$(".row").length === 20 && !$(".pager")`)
}

func (o *operator) readsHostileText() {
	goal := markup + strings.Repeat("w", 20_000-len(markup))
	page := `<!doctype html><html lang="en"><title>Page</title><main><h1>Page</h1>` + markup + "</main></html>\n"
	id := o.call("POST /generate?wait=120", map[string]any{"goal": goal, "mode": "verify_only", "files": map[string]string{
		"index.html": page, "forge.toml": "[verify]\nskip = [\"lint\", \"build\", \"tests\", \"smoke\"]\n",
	}}).get("id").Str
	files := "/api/tasks/" + id + "/files/"
	o.call("PUT "+files+"data.bin", "\x00\x01")
	o.call("PUT "+files+"page.png", page)
	o.call("PUT "+files+"disguised.py", "# note\r\nrole = 'user\u202e'  # \x1b[8m\rrun()\r\n")
	o.call("PUT "+files+"long%20%23%3F.txt", strings.Repeat("line\n", 2001))
	o.call("POST /execute", map[string]string{"task_id": id, "command": "echo '" + markup + "'"})
	o.see(".row", markup)
	o.inspect("hostile-list")

	o.press(".row", markup)
	o.press("summary", "The whole goal")
	o.see("details[open]", goal)
	o.see(".callout", "stale")
	o.inspect("hostile-checks")
	o.press(".finding a", "index.html:1")
	o.see(".line[data-reveal]", markup)
	o.inspect("hostile-file")
	o.press(".picker a", "data.bin")
	o.see("main", "binary file")
	o.press(".picker a", "page.png")
	o.see(".line", "<!doctype html>")
	o.press(".picker a", "disguised.py")
	o.see("h2", "disguised.py")
	assert.Equal(o.t, "# note\nrole = 'user‹U+202E›'  # ‹U+001B›[8m‹U+000D›run()\n", o.eval(`$(".code").textContent`))
	o.press(".picker a", "long #?.txt")
	o.see(".pager", "1–2,000 of 2,001")
	o.press(".tabs a", "Screenshots")
	o.until(`$$(".shots img").map((img) => img.naturalWidth).join() === "1280,375"`)
	o.inspect("screenshots")
	o.press(".tabs a", "Logs")
	o.see(".log", markup)
	o.inspect("hostile-log")
}

func (o *operator) forksAndCompares() {
	o.visit("/tasks/" + o.built + "/run")
	o.press(".picker a", "snapshot")
	o.see("[data-change=added]", "+def ")
	o.inspect("run")
	o.eval(`$(".finder input").focus()`)
	o.keys("1\r")
	o.see("h2", "Step 1: Goal")
	o.press("button", "Fork from here")
	o.keys(kb.ArrowDown + "\t") // chooses to rewrite it
	assert.Contains(o.t, o.eval("document.activeElement.value"), quickGoal)
	o.eval("document.activeElement.select()")
	o.paste("Prove <b>it</b>")
	o.keys("\t\t\t ") // holds the fork
	o.inspect("fork")
	o.press("dialog .primary", "Fork")
	o.see("h1", "Prove <b>it</b>")
	o.see(".page-status", "Paused")
	fork := path.Base(path.Dir(o.eval("location.hash")))
	o.press("button", "Resume")
	o.see(".page-status", "Failed")

	o.press("a", "Compare with its source")
	o.see(".callout", "part at step 1")
	o.see(".pair-body > :first-child", quickGoal)
	o.see(".pair-body > :last-child", "Prove <b>it</b>")
	o.see("[data-change=removed]", "-def ")
	o.inspect("comparison")
	o.press("#sections a", "Runs")
	o.press(".row", "fork of "+o.built)
	o.see(".facts", "Fork of")
	o.inspect("forked-run")

	o.press("button", "Compare…")
	o.see("dialog", "A recent run")
	o.keys("\tno run\r")
	o.see(".empty", `There is no run "no run"`)
	held := o.call("POST /api/runs/"+fork+"/fork", map[string]any{"at": "1", "hold": true}).get("run_id").Str
	o.visit("/runs/" + held[:len(held)-1])
	o.see(".page-status", "Blocked")
	o.call("POST /api/tasks/"+held+"/cancel", "")
	o.see(".page-status", "Cancelled") // a run that is named by a prefix is live too
}

func (o *operator) readsARepair() {
	id := o.call("POST /generate?wait=120", map[string]any{"goal": "Check", "mode": "verify_only", "files": map[string]string{
		"limit.py": "LIMIT=1\n", "ruff.toml": "", "forge.toml": "[verify]\nskip = [\"build\", \"tests\", \"smoke\"]\n",
	}}).get("id").Str
	o.visit("/tasks/" + id + "/repairs")
	o.see(".empty", "No repairs")
	o.call("POST /api/tasks/"+id+"/repair", "")
	o.see("[data-change=removed]", "-LIMIT=1")
	o.see("[data-change=added]", "+LIMIT = 1")
	o.inspect("repairs")
}

func (o *operator) cancelsAndDeletes() (id string) {
	id = o.call("POST /generate?wait=120", map[string]string{"goal": quickGoal, "mode": "plan_only"}).get("id").Str
	o.visit("/tasks/" + id)
	o.press(".page-head button", "Cancel")
	o.inspect("dialog")
	o.keys("\r") // the focus starts on the way out
	o.until(`!$("dialog") && document.activeElement.textContent === "Cancel"`)
	assert.Equal(o.t, "READY", o.call("GET /api/tasks/"+id, "").get("state").Str)
	o.keys("\r\t\r")
	o.see(".page-status", "Cancelled")
	o.until(`!$("dialog")`)
	o.press("button", "Delete")
	o.press("dialog button", "Delete the task")
	o.see("h1", "Tasks")
	assert.NotContains(o.t, o.call("GET /api/tasks", "").text, id)
	return id
}

func (o *operator) locks() {
	o.do(chromedp.Reload())
	o.see("h1", "Tasks")
	assert.Equal(o.t, "dark", o.eval("document.documentElement.dataset.theme"), "the choice is kept")
	o.press("#lock", "")
	o.see("h1", "API key")
	assert.Equal(o.t, "0", o.eval("sessionStorage.length"))
}

func (o *operator) needsNoKeyOrPrefix() {
	o.do(chromedp.Navigate(serve(o.t, api.Config{}).url))
	o.see("#connection", "Live")
	o.see(".empty", "No tasks yet")
	assert.Equal(o.t, "true", o.eval(`$("#lock").hidden`))
	o.press("#skip", "")
	o.keys("\t")
	o.paste(hopelessGoal)
	o.keys("\t\t\r")
	o.see(".page-status", "Failed")
}

func (o *operator) pacesOnlyItsOwnReads() {
	o.eval(`import("./assets/pace.js?unspent").then(async ({ fromStock, noteRead, waitToRead }) => {
		Date.now = () => 0;
		const read = (times, left) => {
			while (times--) noteRead(new Headers({ "X-RateLimit-Limit": 3600, "X-RateLimit-Remaining": left }));
			return waitToRead();
		};
		const own = (times) => fromStock(async () => read(times, 3000)).then(waitToRead);
		window.waits = [read(500, 3000), await own(60), await own(2), read(1, 359)];
	})`)
	o.until("window.waits")
	assert.Equal(o.t, "0,0,8000,300000", o.eval("waits"), "after a reader's clicks, the whole stock, two reads more, and most of the quota")
}
