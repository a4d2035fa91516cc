package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

type point struct{ X, Y float64 }

// centreOf waits for an element to hold still, and brings it into view.
func (b *browser) centreOf(selector string) point {
	b.t.Helper()
	element := "$(" + jsonText(selector) + ")"
	b.until(element + "?.checkVisibility() && !" + element + ".closest('[data-moved], [data-busy]')")
	return evaluate[point](b, element+".scrollIntoView({block: 'nearest'}); const r = "+element+".getBoundingClientRect();"+
		"({X: r.x + r.width/2, Y: r.y + r.height/2})")
}

// clickAt makes the nth click of a series, whatever is there.
func (b *browser) clickAt(at point, nth int64) {
	b.t.Helper()
	for _, step := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		protocol(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: step, X: at.X, Y: at.Y, Button: "left", ClickCount: nth})
	}
}

// hammer clicks twice in a row, and once more as someone does who is tired of waiting.
func (b *browser) hammer(selector string) {
	b.t.Helper()
	at := b.centreOf(selector)
	for _, nth := range []int64{1, 2, 1} {
		b.clickAt(at, nth)
	}
}

func (b *browser) becomeAPhone() {
	b.t.Helper()
	protocol(b, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	b.resize(360, 560)
}

func (b *browser) tapAt(at point) {
	b.t.Helper()
	protocol(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}})
	protocol(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
}

// holdChanges makes the page's requests that change something wait until releaseChanges.
func (b *browser) holdChanges() {
	b.t.Helper()
	b.until(`document.readyState === "complete"`)
	evaluate[bool](b, `const real = fetch, gate = new Promise((open) => window.release = () => (window.fetch = real, open()));
		window.held = [];
		window.fetch = (address, options) => options.method === "GET" ? real(address, options) :
			(held.push(options.body ?? ""), gate.then(() => real(address, options))); true`)
}

// releaseChanges fails unless exactly one request was made, and returns its body.
func (b *browser) releaseChanges() string {
	b.t.Helper()
	b.until("held.length > 0")
	bodies := evaluate[[]string](b, `release(); held.map(String)`)
	if len(bodies) != 1 {
		b.t.Errorf("one gesture made the requests %q", bodies)
	}
	return bodies[0]
}

// newTab opens a page in another tab of the same browser.
func (b *browser) newTab(path string) *browser {
	b.t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	must(b.t, chromedp.Do(ctx))
	tab := &browser{t: b.t, ctx: ctx, server: b.server}
	protocol(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	tab.resize(1360, 860)
	tab.open(path)
	return tab
}

func storedAnswers(server *program, id string) string {
	var answers []string
	for _, e := range server.Events(id) {
		if answer, ok := e.Data.(*event.InputAnswered); ok {
			answers = append(answers, answer.Text)
		}
	}
	return strings.Join(answers, ", ")
}

func TestBrowserAnswersOneQuestionWithOneGesture(t *testing.T) {
	model := servertest.NewModel(t)
	for n := range 4 {
		model.Add(servertest.Call("ask_user", fmt.Sprintf(`{"question": "Question %d?", "options": ["Yes", "No"]}`, n+1)))
	}
	server := startServer(t, model)
	b := signedIn(t, server)
	// A person's click can arrive at any moment, so this looks at what one would hit as each question appears.
	evaluate[bool](b, `window.hit = []; new MutationObserver(() => {
		const option = $("#questions .options button"), box = option?.getBoundingClientRect();
		if (option) hit.push(document.elementFromPoint(box.x + 5, box.y + 5) === option);
	}).observe($("#questions"), {childList: true}); true`)
	b.say("Ask me.")
	id := b.conversation()

	yes := b.centreOf(`.options [value="Yes"]`)
	b.clickAt(yes, 1)
	b.sees("#questions", "Question 2?")
	b.clickAt(b.centreOf(`.options [value="Yes"]`), 2)
	if hits := evaluate[string](b, `hit.join()`); hits != "false,false" {
		t.Errorf("options could be pressed as they appeared: %s", hits)
	}

	b.fill(".own input", "Half an ans")
	b.reload()
	b.until(`$(".own input")?.value === "Half an ans"`)
	b.open("/inbox")
	b.open("/c/" + id)
	b.until(`$(".own input")?.value === "Half an ans"`)

	b.becomeAPhone()
	b.fill("#text", "Not finished")
	for drawer, under := range map[string]string{"list-pane": "#send", "workspace-pane": `.options [value="Yes"]`} {
		at := b.centreOf(under)
		if drawer == "workspace-pane" {
			at.X = evaluate[float64](b, `$('.options [value="Yes"]').getBoundingClientRect().x + 4`)
		}
		b.click(`header [popovertarget="` + drawer + `"]`)
		b.until(`$(".pane:popover-open")`)
		b.tapAt(at)
		b.until(`!$(".pane:popover-open")`)
	}
	b.screenshot("question-phone")
	b.fill(".own input", "My own words")
	b.enter(0)
	b.sees("#questions", "Question 3?")
	b.until(`$(".own input").value === "" && $("#text").value === "Not finished"`)
	b.tapAt(b.centreOf(`.options [value="No"]`))
	b.sees("#questions", "Question 4?")
	b.fill(".own input", "Too late")
	server.API("POST", "/conversations/"+id+"/commands", `{"type": "cancel", "id": "stop"}`, nil)
	b.fieldHolds("#text", "Too late\n\nNot finished")
	if got := storedAnswers(server, id); got != "Yes, My own words, No, " {
		t.Errorf("the answers are %s", got)
	}

	b.resize(1360, 860)
	server.Upload(id, "/uploads/terms.txt", "Net 30.")
	server.Upload(id, "/uploads/terms.txt", "Net 60.")
	b.view("/uploads/terms.txt")
	b.viewTab("versions")
	b.holdChanges()
	b.hammer(`[data-action="restore-file"]`)
	b.releaseChanges()
	b.until(`document.querySelectorAll('#viewer ol > li').length === 3`)
}

func TestBrowserSendsFromTwoTabsWhileTheServerIsDown(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.expectFailedRequests(serverDown)
	b.say("First.")
	b.answered("done")
	id := b.conversation()
	other := b.newTab("/c/" + id)
	other.answered("done")
	server.Kill()
	for text, tab := range map[string]*browser{"From one tab.": b, "From the other.": other} {
		tab.say(text)
		tab.sees(".unsent", "as soon as the connection is back")
		tab.do(chromedp.Navigate("about:blank"))
	}
	server.Start()
	b.open("/c/" + id)
	b.sees(".message:not(.unsent)", "From one tab.")
	b.sees(".message:not(.unsent)", "From the other.")
	if sent := storedMessages(server, id); len(sent) != 3 {
		t.Errorf("the log has %s", jsonText(sent))
	}
}

func TestBrowserLeavesNoConversationForARefusedFirstMessage(t *testing.T) {
	server := startServer(t, nil)
	b := signedIn(t, server)
	b.expectFailedRequests("status of 404")
	b.open("/c")
	b.say("Is anybody there?")
	b.sees("#problem", "not sent")
	b.arrives("/c")
	b.until(`$("#text").value === "Is anybody there?"`)
	server.addModel("default", servertest.NewModel(t), "")
	b.enter(0)
	b.answered("done")
	b.seesExactly("#conversations .entry", "A short title")
	if n := server.conversationCount(); n != 1 {
		t.Errorf("there are %d conversations", n)
	}
}
