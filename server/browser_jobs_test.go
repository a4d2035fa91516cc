package server_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserTakesAJobThroughAnEscalation(t *testing.T) {
	ask := servertest.Call("ask_lead", `{"case": "The <b>parcel</b> came late.", "amount": 50}`)
	hold := servertest.NewHold()
	model := servertest.NewModel(t, write("/draft.md", "half"), ask, write("/outputs/report.md", "# Refund"), servertest.Say(`{"ok": true, "why": "a_b_c *late*"}`),
		servertest.Reply{Hold: hold, Calls: ask.Calls}, write("/scratch.txt", "x"), servertest.Say(`{"ok": false}`))
	server := startServer(t, model, "--model-prices", "3,1,15")
	server.publish("review", reviewer+escalating)
	b := signedIn(t, server)
	b.click(`.places [href$="/jobs"]`)
	b.click("#new-job")
	b.arrives("/new-job?agent=review")
	b.do(chromedp.SetUploadFiles(`[data-field="contract"]`, []string{localFile(t, "terms #1.txt", "Net 30.")}))
	b.fill(`[data-field="region"]`, "Tirol")
	b.look("job-form")
	b.click("#job .primary")
	b.sees(".request", "The <b>parcel</b> came late.")
	b.click("#job-tag")
	b.sees("#jobs", "Needs you")
	b.seesExactly("#jobs a.tag", "uploads/terms #1.txt", "workspace/draft.md")
	b.look("jobs-waiting")

	server.Kill()
	server.Start()
	b.click("#jobs .primary")
	b.sees(".remember", "“desk” is read by these agents, and so by whoever uses them: review.")
	b.click(".remember input")
	b.pick(`[data-field="refund"]`, "true")
	b.look("job-escalation")
	b.click(`[value="respond"]`)
	b.answered(`"why": "a_b_c *late*"`)
	b.sees(".remembered", "Remembered in “desk”.")
	b.look("job-done")

	b.click(".ending .correct")
	b.sees("#readers", "review")
	b.fill(`[data-field="answer"]`, `{"ok": true, "why": "Late parcels are refunded."}`)
	b.look("example")
	b.click("#example .primary")
	b.sees(".remembered", "Remembered")

	id := server.startJob("agent", "review", "contract@terms #1.txt", "Net 60.", "input.region", "Tirol")
	b.open("/jobs")
	b.seesExactly("#jobs .state", "Running", "Completed")
	hold.Release()
	b.seesExactly("#jobs .state", "Completed", "Completed")
	b.look("jobs")
	holds(t, last(model.Steps()).Text(), "Late parcels are refunded.")
	b.click(`[data-job="` + id + `"] h2 a`)
	b.sees(".remembered", "Nobody was asked")
	b.sees(".note", "1 working file was removed")
	b.click(".recalled summary")
	b.look("job-from-memory")

	b.open("/memory")
	b.seesExactly("[data-memory] .tag", "Corrected example", "Escalation")
	b.look("memory")
	b.fill(`[data-field="arguments"]`, `{"refund": false}`)
	b.click(`[data-memory]:last-child .fields .button`)
	b.seesExactly("[data-memory] .tag", "Escalation", "Corrected example")
	holds(t, server.Do("GET", "/api/v1/memory/desk", "").Body, `"arguments":{"refund":false}`)
	b.until(`document.readyState === "complete"`)
	b.click(`[data-memory] .icon-button`)
	b.click(`[data-memory] .danger`)
	b.seesExactly("[data-memory] .tag", "Corrected example")

	b.open("/usage?by=run")
	b.sees("#total", "7 model calls")
	b.until(`document.querySelectorAll("tbody tr").length === 2 && $("#chart rect").getBoundingClientRect().height > 100`)
	b.look("usage")
	holds(t, b.downloaded("#csv"), id+"/run-")
}
