package server_test

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

const rentSQL = "SELECT city, sum(rent) AS rent FROM rents GROUP BY city ORDER BY city"

func withRents(t *testing.T, model *servertest.Model) *browser {
	t.Helper()
	server := startServer(t, model)
	b, id := signedIn(t, server), server.NewConversation()
	server.Upload(id, "/uploads/lease.txt", "The lease.\nThe notice period is 97 days (in writing).\n")
	server.Upload(id, "/uploads/rents.csv", "city,rent\nBonn,700\nBonn,550\nUlm <b>|</b>,900\n")
	b.open("/c/" + id)
	return b
}

// copies clicks a button, and waits for text to reach the clipboard's API.
func (b *browser) copies(button, text string) {
	b.t.Helper()
	evaluate[bool](b, `navigator.clipboard.writeText = async (text) => { window.copied = text }; true`)
	b.click(button)
	b.until("window.copied === " + jsonText(text))
}

func TestBrowserMarksCitations(t *testing.T) {
	const good, bad = `[1](cite:/uploads/lease.txt "97 days (in writing)")`, `[2](cite:/uploads/lease.txt "no fee is due")`
	hold := servertest.NewHold()
	b := withRents(t, servertest.NewModel(t, servertest.Say("At first I thought so "+bad+"."),
		servertest.Reply{Text: "Notice takes 97 days " + good + ".\n\nIt is free " + bad[:35], Hold: hold, Rest: bad[35:] + "."}))
	b.say("How do I leave?")
	b.seesExactly(".tail", "Notice takes 97 days 1. It is free")
	b.seesExactly(`.cite[data-state="unchecked"]`, "1")
	hold.Release()
	b.answered("It is free 2.")
	for range 2 {
		b.seesExactly(".prose, .rejected summary", "A reply was sent back to the model for correction", "Notice takes 97 days 1. It is free 2.")
		b.seesExactly(`.cite[data-state="verified"]`, "1")
		evaluate[bool](b, `$('.log > .reply [data-state="unverified"]').focus(); true`)
		b.sees("#citation", "lease.txt no fee is due Not verified: ")
		b.reload()
	}
	b.click(".rejected summary")
	b.sees(".rejected", "At first I thought so 2.")
	evaluate[bool](b, `$('.cite[data-state="verified"]').focus(); true`)
	b.seesExactly("#citation", "lease.txt · line 2 97 days (in writing) These words are in the file.")
	b.look("citations")
	b.click(`.cite[data-state="verified"]`)
	b.sees("#viewer mark", "97 days (in writing)")
}

func TestBrowserShowsToolsAndDeliverables(t *testing.T) {
	rents := fields{"rents": "/uploads/rents.csv"}
	model := servertest.NewModel(t,
		servertest.Call("grep", `{"pattern": "notice"}`),
		servertest.Call("query_tables", fields{"sql": rentSQL, "tables": rents}),
		writing("/outputs/report.md", "# Report\n\nNotice takes 79 days [1](cite:/uploads/lease.txt \"none\").\n"),
		servertest.Call("edit_file", fields{"file_path": "/outputs/report.md", "old_string": "takes 79 days", "new_string": "takes 97 days"}),
		servertest.Call("write_chart", fields{"file_path": "/outputs/rents.svg", "type": "bar", "x": "city", "y": []string{"rent"}, "sql": rentSQL, "tables": rents}),
		cellOf(`await tools.write_table({file_path: "/outputs/rents.xlsx", rows: await tools.read_table({file_path: "/uploads/rents.csv"})})`),
		servertest.Say("Here are the report, the chart and the figures."),
		writing("/outputs/report.md", "Shorter."), servertest.Say("Shortened."))
	b := withRents(t, model)
	b.say("Report on the rents.")
	b.answered("Here are")
	for range 2 {
		b.seesExactly(".deliverable .name", "report.md", "rents.svg", "rents.xlsx")
		b.seesExactly(".unverified", "1 citation is not verified")
		b.seesExactly(".provenance", "Show the step", "Show the query Made from: rents.csv", "Show the code Made from: rents.csv")
		b.until(`$(".deliverable img").naturalWidth > 0`)
		b.reload()
	}
	b.look("deliverables")
	if start := evaluate[string](b, `fetch($('.deliverable [href$="docx"]').href).then((r) => r.text())`); !strings.HasPrefix(start, "PK") {
		t.Errorf("the docx begins with %.40q", start)
	}
	b.click(`.deliverable:has(img) [data-action="reveal"]`)
	b.seesExactly(".call[open] summary, .call[open] .code", "Drew the chart /outputs/rents.svg", rentSQL)

	evaluate[bool](b, `document.querySelectorAll(".call").forEach((d) => d.open = d.matches("[data-tool=grep], [data-tool=query_tables], [data-tool=edit_file]")); $("#scroller").scrollTop = 0; true`)
	b.sees(".code .k", "GROUP")
	b.seesExactly(".rows tr", "city rent", "Bonn 1250", "Ulm <b>|</b> 900")
	b.seesExactly(".changes mark", "79", "97")
	b.seesExactly(".hits li", "lease.txt line 2 The notice period is 97 days (in writing).")
	b.look("tool-views")

	b.say("Shorter.")
	b.answered("Shortened.")
	b.until(`shown(".if-earlier").length === 1 && shown('.deliverable [href$="docx"]').length === 1`)
	b.click(".hits button")
	b.sees("#viewer", "The lease.")
}

func TestBrowserDoesNotCallAStoppedCallFailed(t *testing.T) {
	b := signedIn(t, startServer(t, servertest.NewModel(t, servertest.Call("ls", `{"path": "/"}`), cellOf(`await new Promise((r) => setTimeout(r, 25000))`))))
	b.say("Wait.")
	b.sees(".now", "Running code")
	b.click("#stop")
	b.sees(".cancelled", "stopped")
	b.unfold()
	b.seesExactly("#scroller summary", "Listed 1 folder 2 steps", "Listed /", "Stopped: Running code")
}

func TestBrowserRendersMarkdown(t *testing.T) {
	const answer = "$ 4,10 and $ 7,95 (~20) (~30)\n\n| Cell |\n|---|\n| a<br>b |\n\n![remote](http://127.0.0.1:1/a.png)\n\n- [x] ~~done~~\n\n```python\nif a < 1:\n    print('b')\n```"
	b := signedIn(t, startServer(t, servertest.NewModel(t, servertest.Say(answer))))
	b.say("Show *me*.")
	b.answered("print")
	b.seesExactly(".prose p, .prose del, .prose .k", "$ 4,10 and $ 7,95 (~20) (~30)", "remote", "done", "if")
	b.until(`$(".prose td").innerText === "a\nb" && !$(".prose img")`)
	b.copies(`[data-action="copy-code"]`, "if a < 1:\n    print('b')")
	b.look("markdown")
	b.copies(`[data-action="copy-answer"]`, answer)
	b.copies(`[data-action="copy-message"]`, "Show *me*.")
}

func TestBrowserKeepsASelectionInTheOpenBlock(t *testing.T) {
	hold, code := servertest.NewHold(), strings.Repeat("let 売 = '😀'\n", 900)
	b := signedIn(t, startServer(t, servertest.NewModel(t, servertest.Reply{Text: "😀 Select me, ", Hold: hold, Rest: "and **go** on.\n\n```js\n" + code + "```\nThe end."})))
	b.say("Write.")
	b.sees(".tail", "Select me")
	evaluate[bool](b, `const text = $(".tail p").firstChild; getSelection().setBaseAndExtent(text, 3, text, 12); true`)
	hold.Release()
	b.answered("The end.")
	b.until(`getSelection().toString() === "Select me" && $(".listing[data-joins]")`)
	b.seesExactly(".prose p", "😀 Select me, and go on.", "The end.")
	b.copies(`[data-action="copy-code"]`, strings.TrimSpace(code))
	evaluate[bool](b, `$(".listing[data-joins]").previousSibling.previousSibling.scrollIntoView(false); $("#scroller").scrollTop += 200; true`)
	b.screenshot("long-listing")
}

func TestBrowserRetriesAndForks(t *testing.T) {
	model := servertest.NewModel(t, servertest.Say("One."), writing("/outputs/a.md", "a"), servertest.Say("Two."), servertest.Say("Two again."), servertest.Say("One again."))
	b := signedIn(t, startServer(t, model))
	const log = ".bubble, .prose p, .deliverable .name"
	b.say("First.")
	b.answered("One.")
	b.drop(localFile(t, "notes.txt", "Notes."))
	b.sees("#files", "notes.txt")
	b.say("Second.")
	b.answered("Two.")
	b.click(`.ending:last-child [data-action="retry"]`)
	b.sees("#retry-dialog", "The files go back too")
	b.click(`#retry-dialog [value="confirm"]`)
	b.answered("Two again.")
	b.seesExactly(log, "First.", "One.", "Second.", "Two again.")
	b.seesExactly("#files .name, .message .chip", "notes.txt", "notes.txt")

	original := b.conversation()
	b.click(`[data-action="fork-here"]`)
	b.until(`!location.pathname.endsWith(` + jsonText(original) + `)`)
	b.seesExactly(log, "First.", "One.")

	b.open("/c/" + original)
	b.click(`[data-action="retry"]`)
	b.sees("#retry-dialog", "The files go back too")
	b.click(`#retry-dialog [value="confirm"]`)
	b.seesExactly(log, "First.", "One again.")
}
