package server_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/werkbank/werkbank/server/servertest"
)

// decides presses letters once the open cell has been there for as long as a person needs to read it.
func (b *browser) decides(letters string) {
	b.t.Helper()
	b.until(`$(".cell") && !$("#cell[data-busy], #cell[data-unread]")`)
	for key := range strings.SplitSeq(letters, "") {
		protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})
	}
}

func (b *browser) corrects(typed string) {
	b.t.Helper()
	b.until(`$(".cell") && !$("#cell[data-busy], #cell[data-unread]")`)
	b.fill("#value", typed)
	b.enter(0)
}

// unevenWorker invents a quotation for a document that asks for it, and garbles its reply for another.
func unevenWorker(request servertest.Request) servertest.Reply {
	switch {
	case strings.Contains(request.Text(), "Invent"):
		return servertest.Say(`{"days": {"value": 99, "quote": "ninety-nine days"}}`)
	case strings.Contains(request.Text(), "Garble"):
		return servertest.Say("Hm.")
	}
	return honestWorker(request)
}

func TestBrowserGoesFromUploadsToACorrectedCellAndTheWorkbook(t *testing.T) {
	model := servertest.NewModel(t)
	model.Delegated(unevenWorker)
	p := startServer(t, model, "--model-prices", "1,1,10")
	b := signedIn(t, p)
	b.drop(localFile(t, "a.txt", "The notice period is 30 days."), localFile(t, "b <i>.txt", "Invent."),
		localFile(t, "c.txt", "Nothing."), localFile(t, "d.txt", "The notice period is 4500 days."))
	b.sees("#files", "d.txt")
	id := b.conversation()
	eventually(t, "all are uploaded", func() bool { return strings.Count(p.Do("GET", conversationPath(id)+"/files", "").Body, ".txt") == 4 })
	b.click(".new-review a")
	b.sees("#offered", "4 files")
	b.fill("#review-name", "terms")
	b.fill(`#columns [name="name"]`, "days")
	b.fill(`#columns [name="question"]`, "How long is the notice period, in days?")
	b.picks(`#columns [name="type"]`, "number")
	b.click("#estimate")
	b.sees("#result", "Choose at least one")
	b.click(`#offered [value="/uploads"]`)
	b.do(chromedp.Reload())
	b.sees("#chosen", "/uploads")
	b.click(`[data-action="save-questions"]`)
	b.click(`#save-dialog [value="confirm"]`)
	b.sees("#saved", "terms")
	b.click("#estimate")
	b.sees("#plan", "Cells to ask: 4.")
	b.sees("#plan", "Likely cost")
	b.look("review-form")
	b.click("#start")
	b.seesExactly("#table td", "30", "99 Unverified", "Does not say", "4,500")
	b.sees("#left", "4 left to check")
	b.until(`document.readyState === "complete"`)
	b.look("review")

	b.click("#begin")
	b.sees("#viewer #passage", "notice period is 30 days")
	b.decides("aa") // the second is for a cell that nobody has seen
	b.sees("#caution", "not found")
	b.sees("#left", "3 left to check")
	b.decides("Staff") // typed outside a field, by mistake
	b.decides("m")
	b.do(chromedp.KeyEvent("By phone, a fact."), chromedp.KeyEvent(kb.Escape))
	b.decides("c")
	for _, ambiguous := range []string{"1.200", "1,200"} {
		b.corrects(ambiguous)
		b.sees("#cell-problem", "“"+ambiguous+"” can be read in two ways. Write 1200 for the whole number, or 1.2 for")
	}
	b.screenshot("review-correcting")
	b.corrects("1.200,50")
	b.sees("#cell-value", "Does not say")
	b.sees("#viewer", "Nothing.")
	b.decides("f")
	b.sees("#cell-value", "4,500")
	b.seesExactly("#table td", "30 Accepted", "1,200.5 Corrected", "Flagged Does not say", "4,500")
	b.do(chromedp.KeyEvent(kb.ArrowUp))
	b.sees("#cell-check", "Flagged by owner")
	b.decides("u")
	b.sees("#left", "2 left to check")
	b.do(chromedp.KeyEvent(kb.ArrowUp))
	b.sees("#cell-check", "By phone, a fact. The model proposed: 99")
	b.look("review-cell")
	same(t, p.days(id), "answered 30 accept by owner, unverified 1200.5 correct by owner, not_found null, answered 4500")
	b.click(`[data-action="close-cell"]`)

	b.click(`thead [value="days"]`)
	b.click(`thead [value="days"]`)
	b.seesExactly("tbody th bdi", "d.txt", "b <i>.txt", "a.txt", "c.txt")
	b.picks(`#filter [name="show"]`, "unchecked")
	b.seesExactly("tbody th bdi", "d.txt", "c.txt")
	b.fill(`#filter input`, "4500")
	b.sees("#found", "1 of 4 rows")
	b.do(chromedp.Reload())
	b.seesExactly("tbody th bdi", "d.txt")

	workbook := b.downloaded("#workbook")
	p.Upload(id, "/terms.xlsx", workbook)
	holds(t, p.Do("GET", "/c/"+id+"/view?path=/terms.xlsx&tab=table", "").Body, "1200.5", "4500", "a.txt")

	p.Upload(id, "/uploads/a.txt", "The notice period is 31 days.")
	p.Upload(id, "/uploads/d.txt", "The notice period is 45 days.")
	b.open("/c/" + id + "/reviews/terms")
	b.seesExactly("#table td", "30 Check is out of date", "1,200.5 Corrected", "Does not say", "4,500 Out of date")
	b.click("#run")
	b.sees("#run-dialog", "Cells to ask: 1.")
	b.click(`#run-dialog [value="confirm"]`)
	b.seesExactly("#table td", "30 Check is out of date", "1,200.5 Corrected", "Does not say", "45")

	b.click(".bar a")
	b.seesExactly("a.review small", "Done 4 rows, 1 question", "Done 1 worked on 4 rows, 1 question")
	holds(t, evaluate[string](b, `$("#scroller").innerText`), "!reads as a table", "!Sub-agent", "!review_row")
	b.sees("#reviews", "terms")
	b.look("review-cards")
}

func TestBrowserUsesSavedQuestionsOnALibraryAndStops(t *testing.T) {
	model, hold := servertest.NewModel(t), servertest.NewHold()
	var asked atomic.Int32
	model.Delegated(func(request servertest.Request) servertest.Reply {
		if asked.Add(1) == 2 {
			return servertest.Reply{Hold: hold}
		}
		return honestWorker(request)
	})
	p := startServer(t, model, "--max-subagents", "1")
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/a.txt", "The notice period is 10 days.")
	p.shelve("deals", "/b.txt", "The notice period is 20 days.")
	p.API("PUT", "/question-sets/Usual", `{"columns": [{"name": "days", "question": "Notice?", "type": "number"}]}`, nil)
	holds(t, p.colleague("other").Do("GET", "/api/v1/question-sets", "").Body, "!Usual")
	id := p.NewConversation()
	b := signedIn(t, p)
	b.open("/c/" + id + "/review-form")
	b.click(`[data-action="use-questions"]`)
	b.fill("#review-name", "terms")
	b.picks("#looking select", "deals")
	b.click(`#offered [value="/library/deals"]`)
	b.click("#estimate")
	b.click("#start")
	b.seesExactly("#table td", "10", "Not asked yet")
	b.until(`document.readyState === "complete"`)
	b.screenshot("review-working")
	b.click("#stop")
	b.sees("#run", "Ask what is open")

	b.click("#change")
	b.sees("#columns", "Column")
	b.click(`[data-action="add-question"]`)
	b.fill(`#columns li:last-child [name="name"]`, "again")
	b.fill(`#columns li:last-child [name="question"]`, "Once more?")
	b.picks(`#columns li:last-child [name="type"]`, "number")
	b.click(`[data-action="remove-question"]`)
	b.click("#estimate")
	b.sees("#plan", "removed, with their answers: days. Cells to ask: 2.")
	b.click("#start")
	b.seesExactly("thead th, td", "Document", "again", "10", "20")
	b.click(`tr[data-path$="b.txt"] td`)
	b.sees("#viewer #passage", "20 days")
	for _, days := range []string{"25 days", "26 days"} {
		p.shelve("deals", "/b.txt", "The notice period is "+days+".")
		b.sees("#viewer", days)
	}
	b.seesExactly("#table td", "10", "20 Out of date")
	b.click("#to-passage")
	b.sees("#viewer #passage", "20 days")
	b.click(`[data-action="remove-row"]`)
	b.sees("#remove-dialog", "costs nothing")
	b.click(`#remove-dialog [value="confirm"]`)
	b.seesExactly("#table td, .cell", "10")
}

func TestBrowserLetsACheckerCheckOnAPhoneInGerman(t *testing.T) {
	model := servertest.NewModel(t)
	model.Delegated(unevenWorker)
	p := startServer(t, model)
	checker, reader := p.colleague("checker"), p.colleague("reader")
	id := p.NewConversation()
	p.Upload(id, "/uploads/Mietvertrag Lagerhalle Nord 2024.txt", "The notice period is 1200 days.")
	p.Upload(id, "/uploads/b.txt", "Invent.")
	p.Upload(id, "/uploads/c.txt", "Garble.")
	p.Upload(id, "/uploads/d.bin", "\x00\x01\x02")
	p.runReview(id, termsOf(`"/uploads"`, "days"))
	b, page := signedIn(t, p), "/c/"+id+"/reviews/terms"
	b.open("/c/" + id + "/share")
	b.click(`[name="readers"][value="reader"]`)
	b.click(`[name="checkers"][value="checker"]`)
	b.look("review-sharing")
	b.click("#share .primary")
	b.sees("#shared", "Shared")
	cell := page + "/cell?unchecked"
	holds(t, reader.Do("GET", page, "").Body+reader.Do("GET", cell, "").Body, "1,200", `!data-action="decide"`, `!id="run"`, `!id="change"`)
	holds(t, reader.Do("GET", cell, "").Body, `id="cell-problem"`) // one who has just lost the right to check is told so there
	holds(t, checker.Do("GET", page, "").Body+checker.Do("GET", cell, "").Body, `data-action="decide"`, `!id="run"`, `!id="change"`)

	protocol(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "de"})
	b.resize(360, 700)
	b.open(page)
	b.seesExactly("#table td", "1.200", "99 Nicht belegt", "Keine gültige Antwort", "Nicht lesbar")
	b.fitsFingers("review-german")
	b.click("#table td")
	b.sees("#cell-value", "1.200")
	b.fitsFingers("review-german-cell")
	b.click("#to-passage")
	b.sees("#viewer:modal #passage", "1200 days")
	b.click(`[data-action="viewer-close"]`)

	b.expectFailedRequests("409")
	evaluate[bool](b, `Object.defineProperty(document, "hidden", {value: true}); true`) // so that it learns nothing by itself
	checker.checkCell(id, "1", "/uploads/Mietvertrag Lagerhalle Nord 2024.txt", `"decision": "correct", "value": 7`).expect(t, 202, "")
	b.until(`!$("#cell[data-unread]")`)
	b.click("#key-A")
	b.sees("#cell-problem", "inzwischen geändert")
	b.sees("#cell-check", "Korrigiert von checker")
	b.fitsFingers("review-german-changed")
	b.click("#key-C")
	b.fitsFingers("review-german-correcting")
	b.click(`[data-action="decide"][value="null"]`)
	b.sees("#cell-value", "99")
	holds(t, p.days(id), "answered null correct by owner")

	for typed, want := range map[string]string{
		"1200": "1200", "1,5": "1.5", "1.5": "1.5", "1.200.000": "1200000", "1,200.50": "1200.5", "1 200": "1200", "1'200.5": "1200.5",
		"−0,125": "-0.125", "1.2000": "1.2", "1234.567": "1234.567", ",5": "0.5", "007": "7", "12345678901234567891": "12345678901234567891",
		"1.200": "", "12,000": "", "-1.000": "", "1,20,0": "", "1e3": "", "5 €": "", "-": "", ".": "", "1 2": "",
	} {
		same(t, typed+" "+evaluate[string](b, `import($('script[src$="/review.js"]').src.replace("review.js", "review_number.js"))
			.then(({readNumber}) => readNumber(`+jsonText(typed)+`)).catch(() => "")`), typed+" "+want)
	}
}

// picks chooses an option, and tells the page as a browser does.
func (b *browser) picks(selector, value string) {
	b.t.Helper()
	b.pick(selector, value)
	evaluate[bool](b, "$("+jsonText(selector)+`).dispatchEvent(new Event("input", {bubbles: true}))`)
}

func TestBrowserFollowsALongReviewAndMovesThroughIt(t *testing.T) {
	model, hold := servertest.NewModel(t), servertest.NewHold()
	model.Delegated(func(request servertest.Request) servertest.Reply {
		reply := honestWorker(request)
		if strings.Contains(request.Text(), "0149.txt") {
			reply.Hold = hold
		}
		return reply
	})
	p := startServer(t, model)
	id := p.NewConversation()
	p.uploadTerms(id, 150)
	b := signedIn(t, p)
	b.open("/c/" + id)
	b.sees("#reviews", "Start a review")
	p.API("POST", "/conversations/"+id+"/commands",
		`{"type": "send", "id": "1", "text": "Go.", "call": {"name": "review", "arguments": `+termsOf(`"/uploads"`, "days", "more")+`}}`, nil)
	b.sees("a.review", "149 of 150")
	b.reload()
	b.sees("a.review", "149 of 150")
	b.screenshot("review-card-working")
	b.click("a.review")

	b.sees("#left", "298 left")
	b.until(`document.readyState === "complete"`)
	b.click("#table td")
	b.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(kb.ModifierCtrl)))
	b.sees(".cell", "more 0149.txt")
	b.sees("#cell-value", "Not asked yet")
	b.decides("m")
	b.do(chromedp.KeyEvent("Typed meanwhile"))
	hold.Release()
	b.seesExactly("#cell-value, td[aria-selected]", "23", "23")
	same(t, evaluate[string](b, `document.activeElement.value`), "Typed meanwhile")
	b.until(`document.querySelectorAll("td").length < 120 && $("td[aria-selected]").getBoundingClientRect().bottom <= innerHeight + 1`)
	b.screenshot("review-long")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.decides("a") // the next is at the table's start
	b.sees(".cell", "days 0000.txt")
	b.sees("td[aria-selected]", "10")

	b.picks(`#filter [name="in"]`, "more")
	b.picks(`#filter [name="show"]`, "unchecked")
	b.sees("#found", "149 of 150")
	b.until(`$(".cell").dataset.next.includes("more")`)
	b.click("#begin")
	for _, next := range []string{"more 0000.txt", "more 0001.txt", "more 0002.txt"} {
		b.sees(".cell", next)
		b.decides("a")
	}
	b.sees("#found", "146 of 150")
	b.sees("tr:has([aria-selected])", "0003.txt")
}

func TestBrowserCorrectsEveryKindOfValue(t *testing.T) {
	model := servertest.NewModel(t)
	model.Delegated(func(servertest.Request) servertest.Reply {
		return servertest.Say(`{"text": {"value": "<b>Long</b> ` + strings.Repeat("words ", 60) + `", "quote": "notice period", "reason": "It says so."},
			"date": {"value": "2025-03-04", "quote": "notice"}, "boolean": {"value": true, "quote": "period"},
			"choice": {"value": "unlimited", "quote": "period"}, "number": {"value": 1.125, "quote": "notice"}}`)
	})
	p := startServer(t, model)
	id := p.NewConversation()
	p.Upload(id, "/uploads/a.txt", "The notice period is long.")
	p.runReview(id, `{"name": "terms", "documents": ["/uploads"], "columns": [{"name": "text", "question": "?"},
		{"name": "date", "question": "?", "type": "date"}, {"name": "boolean", "question": "?", "type": "boolean"},
		{"name": "choice", "question": "?", "type": "choice", "options": ["limited", "unlimited"]},
		{"name": "number", "question": "?", "type": "number"}]}`)
	holds(t, p.Do("GET", "/c/"+id+"/reviews/terms/rows?in=choice&q=limited", "").Body, "0 of 1 rows")
	b := signedIn(t, p)
	b.open("/c/" + id + "/reviews/terms")
	b.click("#begin")
	b.sees("#cell-value", "<b>Long</b>")
	b.until(`$("#viewer #passage")`)
	b.screenshot("review-kinds")
	for _, step := range [][2]string{{"text", `"Short" \ one`}, {"date", "2026-12-01"}, {"boolean", "false"}, {"choice", "limited"}, {"number", ""}} {
		b.sees("#cell-title", step[0])
		b.decides("c")
		if step[1] != "" { // the number is saved as it is offered
			b.pick("#value", step[1])
		}
		b.enter(0)
	}
	b.sees("#notice", "Nothing here is left")
	b.seesExactly("#table td bdi", `"Short" \ one`, "1 Dec 2026", "No", "limited", "1.125")
	b.sees("#tally", "0 left to check 5 checked")
}
