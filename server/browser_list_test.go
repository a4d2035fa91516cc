package server_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserListsRenamesAndDeletes(t *testing.T) {
	hold := servertest.NewHold()
	server := startServer(t, servertest.NewModel(t, servertest.Reply{Text: "Busy", Hold: hold}))
	var ids []string
	for n := range 45 {
		ids = append(ids, server.NewConversation())
		server.API("PATCH", "/conversations/"+ids[n], fmt.Sprintf(`{"title": "Contract %d"}`, n), nil)
	}
	entry := func(n int) string { return fmt.Sprintf(`#conversations [data-id="%s"] `, ids[n]) }
	server.API("POST", "/conversations/"+ids[44]+"/commands", `{"type": "send", "id": "1", "text": "Work."}`, nil)
	receive(t, hold.Reached(), "the run")
	b := signedIn(t, server)
	b.seesExactly("#conversations .entry:has(.pulse)", "Contract 44")
	b.screenshot("list")
	hold.Release()
	b.seesExactly("#conversations .entry:has(.pulse)")

	b.until(`shown("#conversations .entry").length === 40`)
	b.click(`[data-action="more"]`)
	b.until(`new Set(shown("#conversations .entry")).size === 45 && !$(".more")`)
	b.choose(entry(1), "delete")
	b.sees("dialog", "Contract 1 will be deleted")
	b.click("dialog[open] [value=confirm]")
	b.until(`shown("#conversations .entry").length === 44 && !$("dialog[open]")`)

	b.click(entry(43) + "a")
	b.sees("#title", "Contract 43")
	b.until(`$("#conversation").ariaBusy === "false"`)
	b.choose(entry(43), "rename")
	b.fill("dialog[open] input", "Mietvertrag Köln")
	b.enter(0)
	b.seesExactly("#conversations [aria-current], #title", "Mietvertrag Köln", "Mietvertrag Köln")

	b.resize(380, 760)
	b.seesExactly("#new")
	b.click(`header [popovertarget="list-pane"]`)
	b.screenshot("list-phone")
	b.choose(entry(43), "delete")
	b.click("dialog[open] [value=confirm]")
	b.until(`location.pathname === "/c"`)

	b.expectFailedRequests("404")
	b.open("/c/" + ids[42])
	b.until(`$("#conversation").ariaBusy === "false"`)
	server.API("DELETE", "/conversations/"+ids[42], "", nil)
	b.sees("#connection", "has been deleted")
	b.do(chromedp.Reload())
	b.sees("h1", "Not found")
	b.screenshot("not-found-phone")
}

func TestBrowserSearchesTitlesAndMessages(t *testing.T) {
	server := startServer(t, servertest.NewModel(t, servertest.Say("The tenant pays for the <b>Boiler</b> and for the chimney sweep, once in every calendar year.")))
	talked, titled := server.NewConversation(), server.NewConversation()
	reply := ofType(server.ask(talked, "Who pays?", "completed"), "message.assistant")[0]
	server.API("PATCH", "/conversations/"+titled, `{"title": "Boiler service"}`, nil)
	server.NewConversation()
	b := signedIn(t, server)
	// The server gives an empty page after 2,000 conversations without a match. This is one, without the conversations.
	evaluate[bool](b, `const real = fetch; window.fetch = (url, init) => url.endsWith("&cursor=")
		? Promise.resolve(new Response('<li class="more" data-id="more" data-cursor="AA"></li>')) : real(url, init); true`)
	b.fill("#search", "zeppelin")
	b.sees("#list-status", "No title or message")
	b.fill("#search", "boiler")
	b.seesExactly("#conversations mark", "Boiler", "Boiler")
	b.sees(".match", "pays for the <b>Boiler</b> and")
	b.screenshot("search")
	b.click("#conversations a:has(.match)")
	b.until(fmt.Sprintf(`location.href.endsWith("/c/%s#e-%d") && $("#search").value === "boiler"`, talked, reply.Seq))
	b.sees(".sought", "chimney sweep")
	b.seesExactly("#list-status", "Conversations found: 2")
	b.press("Ctrl+k", "Escape")
	b.until(`shown("#conversations .entry").length === 3`)
}

func TestBrowserKeepsTabsInStep(t *testing.T) {
	server := startServer(t, servertest.NewModel(t, servertest.Call("ask_user", `{"question": "Which year?"}`)))
	b := signedIn(t, server)
	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	must(t, chromedp.Do(ctx))
	other := &browser{t: t, ctx: ctx, server: server}
	protocol(other, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	other.resize(1360, 860)
	other.open("/c")
	evaluate[bool](other, `const real = setTimeout; window.setTimeout = (run, delay) => delay < 1000 ? real(run, delay) : 0; true`) // no polling

	b.say("Sum up the year.")
	other.seesExactly("#conversations .entry", "A short title Needs you")
	b.until(`document.title === "Needs you · A short title · Werkbank"`)
	other.choose("#conversations", "pin")
	b.seesExactly(".period", "Pinned")
	b.until(`$("#conversation[data-pinned]")`)
	b.choose("header", "unpin")
	other.seesExactly(".period", "Today")
	other.choose("#conversations", "rename")
	other.write("The year")
	other.enter(0)
	b.seesExactly("#conversations .name, #title", "The year", "The year")
	b.expectFailedRequests("404")
	other.choose("#conversations", "delete")
	other.click("dialog[open] [value=confirm]")
	b.sees("#connection", "has been deleted")
	b.seesExactly("#conversations .entry")
}
