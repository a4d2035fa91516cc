package server_test

import (
	"net/http"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func delegating(description string) servertest.Reply {
	return servertest.Call("task", fields{"description": description})
}

func asking(question string, options ...string) servertest.Reply {
	return servertest.Call("ask_user", fields{"question": question, "options": append([]string{}, options...)})
}

func TestBrowserShowsSubagents(t *testing.T) {
	const topCards = ".column > .log > .group > .cards > .agent"
	reading := servertest.NewHold()
	model := servertest.NewModel(t, delegating("Check the notice period\nQuote the clause."), servertest.Say("The notice period is 97 days."))
	model.AddSubagent("Check the notice",
		planOf(0, "Find the clause", "Have it checked"),
		servertest.Call("grep", `{"pattern": "notice period"}`),
		servertest.Reply{Text: "Clause 14203 has it.", Hold: reading, Calls: cellOf(`await Promise.allSettled([
  tools.task({description: "Compare it with the law", schema: {type: "object"}}), tools.task({description: "Look up the landlord"})])`).Calls},
		servertest.Say("Notice takes **97 days**, which is lawful."))
	comparing := servertest.NewHold()
	model.AddSubagent("Compare it", asking("Which country’s law applies?", "Germany", "Austria"), held(servertest.Say("It is lawful."), comparing), servertest.Say(`{"lawful": true}`))
	model.AddSubagent("Look up", servertest.Reply{Status: http.StatusBadRequest, Text: "The request was refused."})
	b := withLease(t, startServer(t, model))

	b.say("Check the lease.")
	b.seesExactly(".agent", "Sub-agent: Check the notice period Working Searching for notice period in the workspace")
	b.click(".agent summary")
	b.sees(".agent .tail", "Clause 14203 has it.")
	b.sees(".assignment", "Quote the clause.")
	b.seesExactly(".todos li", "Find the clause", "Have it checked")
	b.seesExactly("#plan")
	b.look("subagent-open")
	reading.Release()

	b.sees(".question", "The sub-agent for “Compare it with the law” asks Which country’s law applies?")
	b.until(`shown(".agent .status").sort().join() === "Failed,Waiting for you,Waiting for you"`)
	b.sees(".agent .agent .result", "The request was refused.")
	b.look("subagent-asks")
	b.reload()
	b.seesExactly(".status", "Waiting for you")
	b.click(`.options [value="Austria"]`)
	b.seesExactly(".status", "Working")
	comparing.Release()
	b.answered("The notice period is 97 days.")
	for range 2 {
		b.seesExactly(topCards, "Sub-agent: Check the notice period Done Notice takes 97 days, which is lawful.")
		b.reload()
	}
	b.look("subagent-done")
	b.until(`(document.querySelectorAll(".agent > details").forEach((d) => d.open = true), $(".agent .gap")?.scrollIntoView(), !$(".agent .gap"))`)
	b.sees(".agent .agent .rejected", "sent back to the model")
	b.look("subagent-nested")
}

func TestBrowserShowsSubagentsWaitingTheirTurn(t *testing.T) {
	hold := servertest.NewHold()
	model := servertest.NewModel(t,
		cellOf("await Promise.all(Array.from({length: 20}, (_, n) => tools.task({description: `Summarise contract ${n + 1}`})))"),
		servertest.Say("All twenty are summarised."),
		servertest.Reply{Calls: append(delegating("Wait for ever").Calls, delegating("Wait for ever").Calls...)})
	model.AddSubagent("Summarise", held(servertest.Say("It ends in May."), hold))
	model.AddSubagent("Wait", servertest.Reply{Text: "Waiting.", Hold: servertest.NewHold()})
	b := signedIn(t, startServer(t, model, "--max-subagents", "1"))

	b.say("Summarise every contract.")
	b.sees(".now", "20 calls, 20 under way")
	b.until(`shown(".status").sort().join() === "Waiting for its turn,".repeat(3) + "Working"`)
	b.look("subagents-queued")
	hold.Release()
	b.answered("All twenty")
	b.seesExactly(".agent")
	b.sees(".fold > summary", "Delegated 20 times and ran code")
	b.click(".fold > summary")
	b.until(`shown('.agent[data-state="done"]').length === 20`)
	b.click(".fold > summary")

	b.say("And now wait.")
	b.until(`shown(".status").sort().join() === "Waiting for its turn,Working"`)
	b.click("#stop")
	b.until(`shown(".status").sort().join() === "Did not start,Stopped"`)
	b.look("subagents-stopped")
}

func TestBrowserAsks(t *testing.T) {
	model := servertest.NewModel(t,
		asking("Which **currency** shall I use?", "Euros", "Swiss francs"), fromResults(`Swiss francs`, "I will use %s."),
		asking("Who signs?"), fromResults(`the tenant`, "Signed by %s."),
		asking("By post?", "Yes", "No"), servertest.Say("Dropped."),
		asking("Anything else?"))
	server := startServer(t, model)
	b := signedIn(t, server)
	needed := func(question string) {
		t.Helper()
		b.sees(".question", question)
		b.seesExactly(".needs-you", "Needs you")
		b.until(`document.title === "Needs you · A short title · Werkbank"`)
	}

	b.say("Draft the letter.")
	needed("Which currency shall I use?")
	b.seesExactly(".working")
	b.look("question")
	b.reload()
	needed("Which currency shall I use?")
	b.click(`.options [value="Swiss francs"]`)
	b.answered("I will use Swiss francs.")
	b.seesExactly(".question, .needs-you")
	b.until(`document.title === "A short title · Werkbank"`)

	b.say("Sign it.")
	needed("Who signs?")
	b.fill(".question input", "the tenant")
	b.enter(0)
	b.answered("Signed by the tenant.")

	b.say("Send it.")
	needed("By post?")
	b.say("Forget it.")
	b.answered("Dropped.")

	b.say("Finish.")
	needed("Anything else?")
	b.click("#stop")
	for range 2 {
		b.seesExactly(".question, .exchange > :last-child, .cancelled",
			"You answered: Swiss francs", "You answered: the tenant", "You sent a message instead.", "Closed without an answer.", "The run was stopped.")
		b.reload()
	}
	b.look("questions-closed")
}
