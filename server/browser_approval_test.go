package server_test

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserShowsWhatIsSentAndWhoDecides(t *testing.T) {
	written := `{"note": "` + strings.Repeat(`A line.\n`, 14) + `", "amount": 1, "region": "US"}`
	model := servertest.NewModel(t, servertest.Call("pay", written), servertest.Say("Paid."))
	server := startServer(t, model)
	definition, bodies := paying(t, "guardrails: [{name: private, scope: tool, stage: input, rule: {pii: [email]}, action: filter}]")
	server.publish("payer", definition)
	member := server.colleague("member")
	id := member.begin(`{"agent": "payer", "input": {"region": "EU"}}`)
	member.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["owner"]}`, nil)

	lead := signedIn(t, server)
	lead.expectFailedRequests("status of 404")
	lead.open("/inbox")
	lead.sees(".lead", "Nothing is waiting")
	asker := newBrowser(t, server)
	asker.expectFailedRequests("status of 401")
	asker.open("/c/" + id)
	asker.fill("#name", "member")
	asker.fill("#password", password)
	asker.enter(0)
	asker.until(`$("#conversation")?.ariaBusy === "false"`)
	asker.say("Pay.")
	asker.sees(".request dd[data-fixed]", "EU")
	asker.until(`!$("#conversation").textContent.includes("US") && $(".given").textContent.includes("EU")`)
	asker.until(`$('.places [data-count="1"]')`)
	asker.look("approval")
	asker.resize(360, 560)
	asker.until(`($('[value="approve"]').scrollIntoView({block: "end"}), true)`)
	asker.until(`[...document.querySelectorAll(".request dt")].filter((name) => name.textContent === "amount").some((name) => {
		const {x, y} = name.getBoundingClientRect();
		return document.elementFromPoint(x + 2, y + 2) === name;
	})`)
	asker.screenshot("approval-small")
	asker.resize(1280, 800)

	asker.click(".request summary")
	asker.fill(`.request [data-field="note"]`, "For a@firm.example")
	asker.click(`.request [data-field="amount"]`)
	asker.enter(0)
	asker.until(`$(".request dd[data-fixed]").checkVisibility() && !$(".request fieldset").disabled && !$('[data-field="region"]')`)
	asker.click(`.request [value="edit"]`)
	asker.sees(".request .again", "nothing was sent")
	asker.sees(".request dl", "[removed: email]")
	same(t, len(bodies), 0)
	asker.click(`[data-action="offer-colleagues"]`)
	asker.until(`$(".assigning select").checkVisibility()`)
	asker.pick(".assigning select", "owner")
	asker.click(`[data-action="assign"]`)
	asker.sees(".request .assignee", "owner")
	asker.look("approval-again")
	holds(t, member.Do("GET", "/inbox", "").Body, "[removed: email]")
	holds(t, member.Do("GET", "/c/"+id+"/part", "", "Accept-Language", "de").Body,
		"Darf pay ausgeführt werden?", "enthält eine E-Mail-Adresse", "die Änderung", "!May pay run", "!it has")

	lead.sees(".assigned", "[removed: email]") // without a reload
	lead.open("/c/" + id)
	lead.until(`$(".request") && $('.places [data-count="1"]') && !document.title.includes("Needs you")`)
	lead.open("/inbox")
	lead.click(".assigned summary")
	lead.fill(`[data-field="amount"]`, "999")
	lead.look("approval-assigned")
	lead.click(`[value="edit"]`)
	lead.sees(".lead", "Nothing is waiting")
	holds(t, receive(t, bodies, "the call"), `"amount":999`, `"region":"EU"`, "[removed: email]")
	asker.answered("Paid.")
	asker.until(`[...document.querySelectorAll(".decided")].some((card) => /owner edited.*999 changed from 1/s.test(card.textContent))`)
	asker.look("approval-decided")

	lead.open("/c/" + id)
	lead.sees(".prose", "Paid.")
	member.API("PUT", "/conversations/"+id+"/readers", `{"readers": []}`, nil)
	lead.sees("#connection", "no longer shared with you")
}
