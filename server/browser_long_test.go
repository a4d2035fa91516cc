package server_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

// importRuns makes a conversation of so many runs, each with so many steps. It has 5 events to a run, and 4 to a step.
func importRuns(server *program, runs, steps int) (id string, events []event.Event) {
	add := func(run string, all ...event.Data) {
		for _, data := range all {
			events = append(events, event.Event{Seq: uint64(len(events) + 1), Time: time.Now(), Run: run, Thread: event.Main, Data: data})
		}
	}
	add("", &event.ConversationCreated{Agent: "advanced"})
	for n := range runs {
		run, metered := fmt.Sprint("run-", len(events)+1), &event.ModelCalled{Purpose: "step", InputTokens: 900, OutputTokens: 90, Window: 32000}
		add(run, &event.UserMessage{Text: fmt.Sprintf("Question %d.", n)}, &event.RunStarted{})
		for step := range steps {
			call := event.Call{ID: fmt.Sprint("call-", len(events)), Name: "read_file", Arguments: fmt.Sprintf(`{"file_path":"/uploads/%d.txt"}`, step)}
			add(run, metered, &event.AssistantMessage{Message: call.ID, Text: fmt.Sprintf("Step %d.", step), Calls: []event.Call{call}, Seen: uint64(len(events))},
				&event.ToolStarted{Call: call.ID, Name: call.Name, Arguments: []byte(call.Arguments)},
				&event.ToolFinished{Call: call.ID, Name: call.Name, Output: strings.Repeat("1\tThe tenant keeps the room in good repair.\n", 25)})
		}
		text := fmt.Sprintf("Answer %d.\n\n%s", n, strings.Repeat("It follows from **the lease**, as read. ", 20))
		add(run, metered, &event.AssistantMessage{Message: run, Text: text, Seen: uint64(len(events))}, &event.RunFinished{Status: event.Completed})
	}
	var archive strings.Builder
	entries := zip.NewWriter(&archive)
	manifest, err := entries.Create("manifest.json")
	must(server.t, err)
	must(server.t, json.NewEncoder(manifest).Encode(fields{"format": 1}))
	log, err := entries.Create("events.jsonl")
	must(server.t, err)
	for _, e := range events {
		must(server.t, json.NewEncoder(log).Encode(e))
	}
	must(server.t, entries.Close())
	var created struct{ ID string }
	server.API("POST", "/conversations/import", archive.String(), &created)
	return created.ID, events
}

// inView waits until the element that a search led to has this text and can be seen.
func (b *browser) inView(text string) {
	b.t.Helper()
	b.sees(".sought", text)
	b.until(`$(".sought").getBoundingClientRect().top > 50 && $(".sought").getBoundingClientRect().top < 200`)
}

func TestBrowserLoadsOlderMessagesInPlace(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	id, _ := importRuns(server, 200, 2)
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.answered("Answer 199.")
	b.until(`shown(".message").length < 20`)

	before := evaluate[float64](b, `window.first = $(".gap + :not(.gap)"); first.scrollIntoView(); $("#scroller").scrollTop -= 200; first.getBoundingClientRect().top`)
	b.until(`!first.previousElementSibling.matches(".gap")`)
	if after := evaluate[float64](b, `first.getBoundingClientRect().top`); after < before-1 || after > before+1 {
		t.Errorf("what the reader saw moved from %v to %v", before, after)
	}

	evaluate[string](b, fmt.Sprintf(`location.hash = "e-%d"`, 2+13*50))
	b.inView("Question 50.")
	b.look("sought")
	b.say("Go on.")
	b.answered("done")
	b.until(`shown(".bubble").slice(0, -1).map((t) => parseInt(t.slice(9))).every((n, i, all) => i === 0 || n > all[i - 1])`)
}

func TestBrowserLoadsTheStepsOfALongRun(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	id, _ := importRuns(server, 1, 300)
	b := signedIn(t, server)
	b.open(fmt.Sprintf("/c/%s#e-%d", id, 5+4*200))
	b.inView("Step 200.")
	b.sees(".fold > summary", "Read 300 files 300 steps")
	b.until(`shown(".call").length < 150`)
	b.allSteps(300)
	b.until(`shown(".steps .prose").every((text, i) => text === "Step " + i + ".") && !$('.call:not([data-state="done"])')`)
}

// allSteps scrolls through the open folds until they have loaded n calls.
func (b *browser) allSteps(n int) {
	b.t.Helper()
	b.until(fmt.Sprintf(`($(".steps .gap")?.scrollIntoView(), document.querySelectorAll(".call").length === %d)`, n))
}

// longPaste is about 40,000 tokens.
func longPaste() string {
	return strings.Repeat("The tenant keeps the room in good repair.\n", 4000) + "The last line."
}

func TestBrowserFoldsALongMessage(t *testing.T) {
	server := startServer(t, servertest.NewModel(t), "--context-window", "200000")
	id := server.NewConversation()
	server.ask(id, longPaste(), event.Completed)
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.answered("done")
	b.until(`$(".bubble").textContent.length < 1000`)
	b.look("long-message")
	b.copies(`[data-action="copy-message"]`, longPaste())
	b.click(`[data-action="unfold-message"]`)
	b.until(`$(".bubble").textContent === ` + jsonText(longPaste()))
}
