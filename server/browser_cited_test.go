package server_test

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/server/servertest"
)

func (b *browser) seesTheHighlight() {
	b.t.Helper()
	b.seesPicture()
	b.until(`((at, pane) => at && at.top >= pane.top && at.bottom <= pane.bottom && at.left >= pane.left &&
		at.left + 50 < pane.right && pane.bottom <= innerHeight && at.height > 12)
		($(".highlight-start")?.getBoundingClientRect(), $(".cited-pages").getBoundingClientRect())`)
}

func TestBrowserCitationOpensThePageAtItsHighlight(t *testing.T) {
	answer := servertest.Say(`Notice [1](cite:/library/deals/lease.pdf "notice period is 94 days"), ` +
		`rent [2](cite:/library/deals/lease.pdf "rent is due on the first day"), pets [3](cite:/library/deals/lease.pdf "No pets").`)
	server := startServer(t, servertest.NewModel(t, answer, answer)) // it is sent back once, for the words below the page
	server.API("PUT", "/libraries/deals", "{}", nil)
	clauses := append(numberedLines("Clause %d. The tenant keeps the premises in good order.", 38),
		"Either of the parties may end this lease, and the notice period is 94 days.", "The rent is due")
	belowThePage := append(numberedLines("Rule %d is kept.", 50), "No pets")
	server.shelve("deals", "/lease.pdf", pdfOf(clauses, append([]string{"on the first day of the month."}, belowThePage...)))
	id := server.conversationWith("deals")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("What are the terms?")
	b.answered("Notice")
	b.click(`.reply[data-state="done"] [data-cite$="/0"]`)
	b.seesExactly(`#viewer .tabs [aria-current="true"], #passage`, "Page 1", "notice period is 94 days")
	b.seesTheHighlight()
	b.screenshot("cited-page")
	b.click(`.reply[data-state="done"] [data-cite$="/1"]`)
	b.sees("#viewer .aside", "goes on to page 2")
	b.until(`document.querySelectorAll("#viewer .highlight").length === 2`)
	b.seesTheHighlight()
	b.screenshot("cited-two-pages")
	b.click(`.reply[data-state="done"] [data-cite$="/2"]`)
	b.sees("#viewer .viewer-body", "nothing is highlighted")
	b.sees("#viewer .viewer-body", "not verified")
	b.until(`$("#viewer img").alt === "Page 2" && !$("#viewer .highlight")`)

	protocol(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de"})
	b.resize(380, 760)
	b.reload()
	b.click(`.reply[data-state="done"] [data-cite$="/0"]`)
	b.seesTheHighlight()
	b.sees("#viewer .whole-page", "An die Breite anpassen")
	b.screenshot("cited-page-phone")
	b.click("#viewer .whole-page input")
	b.until(`$("#viewer img").width <= innerWidth`)
}

func TestBrowserCitationOfAScannedImageIsHighlighted(t *testing.T) {
	harnesstest.Tesseract(t)
	server := startServer(t, servertest.NewModel(t, servertest.Say(`Notice [1](cite:/uploads/scan.png "must be given").`)))
	id := server.NewConversation()
	scan := harnesstest.Printed("The tenant pays the rent every month.", "Notice must be given in writing.")
	server.Upload(id, "/uploads/scan.png", harnesstest.PNG(scan))
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("How is notice given?")
	b.answered("Notice")
	b.click(".reply [data-cite]")
	b.sees("#viewer .found", "Recognised from a scan")
	b.seesTheHighlight()
	b.screenshot("cited-scan")
}
