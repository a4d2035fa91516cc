package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/werkbank/werkbank/server/servertest"
)

// press sends keys such as "Tab" or "Ctrl+Shift+O" to whatever has the focus.
func (b *browser) press(keys ...string) {
	b.t.Helper()
	for _, chord := range keys {
		var modifiers kb.Modifier
		for prefix, modifier := range map[string]kb.Modifier{"Ctrl+": kb.ModifierCtrl, "Shift+": kb.ModifierShift} {
			if strings.Contains(chord, prefix) {
				chord, modifiers = strings.Replace(chord, prefix, "", 1), modifiers|modifier
			}
		}
		if chord == "Enter" {
			b.enter(modifiers)
			continue
		}
		code := map[string]int64{"Tab": 9, "Escape": 27, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}[chord]
		protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: chord, WindowsVirtualKeyCode: code, Modifiers: int64(modifiers)})
	}
}

func (b *browser) write(text string) {
	b.t.Helper()
	protocol(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b *browser) focused(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.activeElement.matches(%s)", jsonText(selector)))
}

// tabTo presses key until the focus is on a match of selector, where it has to show.
func (b *browser) tabTo(key, selector string) {
	b.t.Helper()
	b.until("$(" + jsonText(selector) + ")")
	for range 60 {
		b.press(key)
		if evaluate[bool](b, fmt.Sprintf("document.activeElement.matches(%s)", jsonText(selector))) {
			b.until(`getComputedStyle(document.activeElement).outlineStyle !== "none" && document.activeElement.checkVisibility({opacityProperty: true})`)
			return
		}
	}
	b.t.Fatalf("%s never reaches %s", key, selector)
}

func TestBrowserWorksByKeyboardAlone(t *testing.T) {
	endless := servertest.NewHold()
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("grep", `{"pattern": "notice"}`), servertest.Call("ask_user", `{"question": "In days or weeks?", "options": ["Days", "Weeks"]}`),
		writing("/outputs/notice.md", "Ninety-four days."), servertest.Say("The report is written."), servertest.Reply{Text: "On and on", Hold: endless},
	))
	server.Upload(server.NewConversation(), "/uploads/lease.txt", "The notice period is 94 days.")
	b := signedIn(t, server)
	b.press("Ctrl+k", "ArrowDown", "Enter")
	b.conversation()
	b.until(`$("#conversation").ariaBusy === "false"`)
	b.focused("#text")
	b.write("How long is the notice in @le")
	b.sees("#mentions", "lease.txt")
	b.press("Tab", "Enter")

	b.sees("#questions", "In days or weeks?")
	b.tabTo("Shift+Tab", `#questions button[value="Weeks"]`)
	b.press("Enter")
	b.answered("The report is written.")
	b.tabTo("Shift+Tab", ".fold > summary")
	b.press("Enter")
	b.sees(".call summary", "Searched")

	b.sees("#files", "notice.md")
	b.press("Ctrl+e", "Home")
	b.tabTo("ArrowDown", `#workspace-pane [data-open="/outputs/notice.md"]`)
	b.press("Enter")
	b.sees("#viewer", "Ninety-four days.")
	b.press("Ctrl+e")
	b.focused("#files *")
	b.press("Ctrl+i")
	b.focused("#text")
	b.write("Go on.")
	b.press("Enter")
	b.sees(".reply", "On and on")
	b.press("Ctrl+.")
	b.seesExactly("#stop")

	b.tabTo("Shift+Tab", `header [data-action="menu"]`)
	b.press("Enter", "ArrowDown", "Enter")
	b.seesExactly(".period", "Pinned")
	b.press("Enter", "Enter")
	b.write("Notice")
	b.press("Enter")
	b.seesExactly("#title", "Notice")
	b.focused(`header [data-action="menu"]`)

	b.press("Ctrl+/")
	b.sees("dialog", "Keyboard shortcuts")
	b.press("Escape", "Ctrl+Shift+O")
	b.seesExactly("#title", "New conversation")
}
