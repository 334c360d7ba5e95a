// Package viewer shows a run in the terminal: a timeline, and a pane with the chosen step's content or diff.
package viewer

import (
	"context"
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"forge/internal/text"
)

const (
	keys = " q quit  ↑↓ step  d diff  n/p next/previous change  Tab pane  Space/b scroll"
	// sideBySide is the width from which the panes fit next to each other.
	sideBySide   = 110
	maxPageRunes = 500_000
)

// View is for one use.
type View struct {
	title string
	rows  []row
	first int

	app      *tview.Application
	timeline *tview.Table
	content  *tview.TextView
	page     page
	isDiff   bool
}

// Run shows the view until the user leaves it, or ctx ends.
func (v *View) Run(ctx context.Context, screen tcell.Screen) error {
	tview.Styles.PrimitiveBackgroundColor, tview.Styles.PrimaryTextColor = tcell.ColorDefault, tcell.ColorDefault
	tview.Styles.BorderColor, tview.Styles.TitleColor = tcell.ColorDefault, tcell.ColorDefault
	v.app, v.timeline, v.content = tview.NewApplication().SetScreen(screen), tview.NewTable(), tview.NewTextView().SetDynamicColors(true)
	for i, r := range v.rows {
		for column, cell := range []string{r.label, r.kind, r.summary} {
			v.timeline.SetCell(i, column, tview.NewTableCell(plain(cell)).SetExpansion(column/2))
		}
	}
	v.timeline.SetFixed(0, 2).SetSelectable(true, false).SetSelectedStyle(tcell.StyleDefault.Reverse(true)).SetBorder(true).SetTitle(" " + v.title + " ")
	v.content.SetBorder(true)
	v.timeline.SetSelectionChangedFunc(func(i, _ int) { v.choose(ctx, i) }).Select(v.first, 0)
	panes := tview.NewFlex().AddItem(v.timeline, 0, 2, true).AddItem(v.content, 0, 3, false)
	v.app.SetBeforeDrawFunc(func(screen tcell.Screen) bool {
		width, _ := screen.Size()
		panes.SetDirection(map[bool]int{true: tview.FlexColumn, false: tview.FlexRow}[width >= sideBySide])
		return false
	})
	whole := tview.NewFlex().SetDirection(tview.FlexRow).AddItem(panes, 0, 1, true).AddItem(tview.NewTextView().SetText(keys), 1, 0, false)
	defer context.AfterFunc(ctx, v.app.Stop)()
	return v.app.SetRoot(whole, true).SetInputCapture(v.press).Run()
}

func (v *View) choose(ctx context.Context, i int) {
	var err error
	if v.page, err = v.rows[min(max(i, 0), len(v.rows)-1)].load(ctx); err != nil {
		v.page = page{text: err.Error()}
	}
	v.isDiff = v.page.diff != "" && (v.rows[i].isMarked || v.isDiff)
	v.show()
}

func (v *View) show() {
	title, shown := " content ", plain(cut(v.page.text))
	if v.isDiff {
		title, shown = " diff ", coloured(cut(v.page.diff))
	} else if v.page.diff != "" {
		title = " content (d shows its diff) "
	}
	v.content.SetText(shown).ScrollToBeginning().SetTitle(title)
}

func (v *View) press(event *tcell.EventKey) *tcell.EventKey {
	at, _ := v.timeline.GetSelection()
	switch key := event.Rune(); {
	case key == 'q' || event.Key() == tcell.KeyEscape:
		v.app.Stop()
	case event.Key() == tcell.KeyTab && v.timeline.HasFocus():
		v.app.SetFocus(v.content)
	case event.Key() == tcell.KeyTab:
		v.app.SetFocus(v.timeline)
	case key == 'd':
		v.isDiff = !v.isDiff && v.page.diff != ""
		v.show()
	case key == ' ' || key == 'b':
		v.content.InputHandler()(tcell.NewEventKey(map[rune]tcell.Key{' ': tcell.KeyPgDn, 'b': tcell.KeyPgUp}[key], 0, 0), nil)
	case key == 'n' || key == 'p':
		v.jump(at, map[rune]int{'n': 1, 'p': -1}[key])
	default:
		return event
	}
	return nil
}

func (v *View) jump(from, by int) {
	for i := from + by; i >= 0 && i < len(v.rows); i += by {
		if v.rows[i].isMarked {
			v.timeline.Select(i, 0)
			return
		}
	}
}

func cut(content string) string {
	if short := fmt.Sprintf("%.*s", maxPageRunes, content); len(short) < len(content) {
		return short + "\n… `forge runs show` prints the rest"
	}
	return content
}

// plain keeps a step's text from steering the terminal, or being read as a colour.
func plain(content string) string { return tview.Escape(text.Printable(content)) }

func coloured(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		if colour := map[byte]string{'+': "green", '-': "red", '@': "teal"}[line[0]]; colour != "" {
			out.WriteString("[" + colour + "]" + plain(line) + "[-]")
		} else {
			out.WriteString(plain(line))
		}
	}
	return out.String()
}
