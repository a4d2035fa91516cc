package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// downloaded is the content of the file that a click downloads.
func (b *browser) downloaded(selector string) string {
	b.t.Helper()
	folder := b.download(func() { b.click(selector) })
	files, err := os.ReadDir(folder)
	must(b.t, err)
	content, err := os.ReadFile(filepath.Join(folder, files[0].Name()))
	must(b.t, err)
	return string(content)
}

func questions(texts ...string) (reply servertest.Reply) {
	for _, text := range texts {
		reply.Calls = append(reply.Calls, servertest.Call("ask_user", fields{"question": text, "options": []string{"Yes", "No", "In part"}}).Calls...)
	}
	return reply
}

// fitsFingers fails for each control in view that is under 44 pixels.
func (b *browser) fitsFingers(name string) {
	b.t.Helper()
	b.screenshot(name)
	small := evaluate[[]string](b, `[...document.querySelectorAll("button, .button, select, summary, nav a, a.tag, h2 a, input:not([type=checkbox], [type=radio])")]
		.filter((e) => e.checkVisibility() && (e.offsetWidth < 44 || e.offsetHeight < 44)).map((e) => e.outerHTML.slice(0, 120))`)
	if len(small) > 0 {
		b.t.Errorf("%s has small targets: %q", name, small)
	}
	if evaluate[bool](b, `[...document.querySelectorAll("html, main, #scroller")].some((e) => e.scrollWidth > e.clientWidth)`) {
		b.t.Errorf("%s is wider than the phone", name)
	}
}

func TestBrowserFollowsARunOnAPhone(t *testing.T) {
	asked := []string{"One?", "Two?", "Three?", "Four?", "Five?"}
	hold := servertest.NewHold()
	model := servertest.NewModel(t, planOf(1, "Read", "Ask", "Add up", "Check", "Write"), questions(asked...), held(servertest.Say("Stopped."), hold))
	server := startServer(t, model, "--max-upload", "10B")
	b := signedIn(t, server)
	b.do(chromedp.EmulateViewport(360, 560, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.until(`matchMedia("(pointer: coarse)").matches`)
	b.fitsFingers("phone-start")
	b.fill("#text", "Two")
	b.enter(0)
	b.write("lines")
	b.until(`$("#text").value === "Two\nlines"`)
	b.click("#send")
	b.seesExactly("#questions .prose", asked...)
	const usable = `$("#scroller").offsetHeight >= innerHeight / 4 && $("#questions").offsetHeight >= 100 && $("#send").getBoundingClientRect().bottom <= innerHeight`
	b.until(usable)
	b.fitsFingers("phone-questions")
	b.do(chromedp.EmulateViewport(640, 360, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.until(`innerHeight === 360 && $("#latest").hidden && ` + usable)
	b.fitsFingers("phone-landscape")
	b.do(chromedp.EmulateViewport(360, 560, chromedp.EmulateMobile, chromedp.EmulateTouch))

	b.click(`header [popovertarget="workspace-pane"]`)
	b.do(chromedp.SetUploadFiles("#chooser", []string{localFile(t, "big.txt", "More than ten bytes.")}))
	b.sees("#problem", "big.txt")
	b.until(`document.elementFromPoint(180, $("#problem").getBoundingClientRect().y + 15).closest("#problem")`)
	b.fitsFingers("phone-problem")
	b.click(`#workspace-pane [popovertarget]`)
	b.until(`!$("#problem").popover`)

	b.fill("#text", "Instead.")
	b.click("#send")
	receive(t, hold.Reached(), "the reply")
	b.click("#stop")
	b.sees(".cancelled", "stopped")
	inOrder := append(append([]string{"Two lines"}, asked...), "Instead.")
	b.seesExactly(".message .bubble, .exchange .prose", inOrder...)
	b.until(`$("#plan li") && !$("#plan [data-state=in_progress]")`)
	model.Add(servertest.Say("Something else."))
	b.fill("#text", "Next.")
	b.click("#send")
	b.answered("Something else.")
	b.reload()
	b.seesExactly(".message .bubble, .exchange .prose, #plan", append(inOrder, "Next.")...)
	b.fitsFingers("phone-log")

	b.click(`header [popovertarget="list-pane"]`)
	b.fill("#search", "three")
	b.sees(".match", "Three?")
	b.fitsFingers("phone-list")
	b.click("#conversations a")
	b.sees(".sought", "Three?")
	for _, page := range []string{"agents", "agents/advanced", "jobs", "inbox", "memory", "usage", "account", "people", "audit", "setup"} {
		b.open("/" + page)
		b.fitsFingers("phone-" + filepath.Base(page))
	}
}

func TestBrowserMeetsNoDeadEnds(t *testing.T) {
	hold := servertest.NewHold()
	server := startServer(t, servertest.NewModel(t, held(servertest.Say("Done."), hold)))
	var ids []string
	for range 50 {
		ids = append(ids, server.NewConversation())
	}
	b := signedIn(t, server)
	b.click(`[data-action="more"]`)
	b.until(`shown("#conversations .entry").length === 50`)
	b.click(fmt.Sprintf(`[data-id="%s"] a`, ids[2]))
	b.until(`location.pathname.endsWith("` + ids[2] + `") && $("#conversations [aria-current]")?.getBoundingClientRect().bottom < innerHeight`)

	b.expectFailedRequests("404")
	missing := conversationPath(ids[2]) + "/files/gone.txt"
	b.open(missing)
	b.sees("h1", "Not found")
	b.sees(".lead", "gone.txt")
	server.Do("GET", missing, "", "Accept", "text/html, */*").expect(t, 404, "gone.txt")

	server.startJob("agent", "advanced", "file@a.txt", "Text.")
	receive(t, hold.Reached(), "the job")
	b.open("/jobs")
	same(t, b.downloaded("#jobs a[download]"), "Text.")
	hold.Release()
	b.seesExactly("#jobs .state", "Completed")

	b.open("/usage?everybody=true&by=run")
	b.sees(".problem", "those are private")
	b.pick(`[name="by"]`, "agent")
	holds(t, b.downloaded("#csv"), "agent,model_calls", "advanced,")
	b.open("/usage?from=2026-02-01&to=2026-01-01")
	b.until(`shown(".problem")[0].includes("Swap") && $("[name=from]").value === "2026-02-01"`)

	server.invite("member")
	server.API("PATCH", "/people/member", `{"role": "administrator", "quota": {"tokens": 5}}`, nil)
	b.open("/audit")
	b.pick(`[name="action"]`, "person")
	b.fill(`[name="q"]`, "QUOTA")
	b.enter(0)
	b.seesExactly("#audit td div", "quota.tokens: none → 5; role: member → administrator")
	b.look("audit-filtered")
}

func TestBrowserSpeaksGermanInItsZone(t *testing.T) {
	server := startServer(t, servertest.NewModel(t, servertest.Reply{Status: 401, Text: "No key."}))
	b := signedIn(t, server)
	protocol(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	protocol(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: "de"})
	b.open("/audit")
	b.sees("#audit", " JST")

	id := server.NewConversation()
	server.Upload(id, "/a.txt", "a")
	server.Upload(id, "/b.txt", "b")
	b.expectFailedRequests("404|409")
	b.open("/c/" + id)
	b.say("Hallo.")
	b.sees(".failed", "verlangt einen API-Schlüssel")
	b.until(`performance.getEntriesByType("resource").filter((r) => r.name.endsWith("/part")).length === 1`)
	refused := func(call string) string {
		return evaluate[string](b, `const from = (name) => import(new URL(name, $("script").src)); (`+call+`).catch((error) => error.message)`)
	}
	holds(t, refused(`from("server.js").then((m) => m.request("PATCH", "`+conversationPath(id)+`/files/a.txt", {path: "/b.txt"}))`), "Es gibt schon eine Datei /b.txt")
	holds(t, refused(`from("socket.js").then((m) => m.submit({type: "send", id: "empty"}))`), "Die Nachricht ist leer")
	b.open("/c/none")
	b.sees(".lead", "Diese Unterhaltung gibt es nicht.")
	server.Do("GET", conversationPath("none"), "", "Accept-Language", "de").expect(t, 404, "There is no such conversation.")
}
