package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

const serverDown = "ERR_CONNECTION_(REFUSED|RESET|CLOSED)|ERR_EMPTY_RESPONSE|ERR_SOCKET_NOT_CONNECTED|(status of|code:) 502"

func longLease() string {
	var text strings.Builder
	for line := 1; line <= 20_000; line++ {
		switch line {
		case 14_203:
			text.WriteString("Clause 14203. The notice period is 97 days, in writing.\n")
		case 14_205:
			text.WriteString("Clause 14205. Leaving early costs 4,180 euros.\n")
		default:
			fmt.Fprintf(&text, "Clause %d. The tenant keeps room %d in good repair.\n", line, line%311)
		}
	}
	return text.String()
}

// fromResults makes a reply from a match in the last tool results, so that it can only be right if the tools ran.
func fromResults(pattern, format string) servertest.Reply {
	return servertest.Reply{From: func(r servertest.Request) servertest.Reply {
		found := regexp.MustCompile(pattern).FindString(strings.Join(r.Results(), "\n"))
		return servertest.Say(fmt.Sprintf(format, found))
	}}
}

func TestBrowserWholeStory(t *testing.T) {
	model := servertest.NewModel(t)
	wholeStory(t, model, startServer(t, model))
}

func wholeStory(t *testing.T, model *servertest.Model, server *program) *browser {
	reading, reloading, killing := servertest.NewHold(), servertest.NewHold(), servertest.NewHold()
	search := servertest.Call("grep", `{"pattern": "notice period", "path": "/uploads"}`)
	search.Reasoning = "The file is long, so a search comes first."
	read := servertest.Call("read_file", `{"file_path": "/uploads/lease.txt", "offset": 14200, "limit": 6}`)
	read.Text, read.Hold = "I’ll read the clauses around that line.", reading
	model.Add(search, read,
		fromResults(`\d+ days`, "The notice period is **%s**, and notice must be in writing.\n\n"+
			"| Clause | Subject | Term |\n|---|---|---|\n| 14203 | Notice | in writing |\n| 14205 | Leaving early | a fixed fee |"),
		servertest.Reply{Text: "Leaving early has a price.\n\nThe fee is ", Hold: reloading, Rest: "4,180 euros, under `Clause 14205`."},
		servertest.Reply{Text: "This draft dies with the server", Hold: killing},
		servertest.Say("Dear landlord, I hereby give notice."),
		servertest.Say("You are welcome."),
	)
	b := signedIn(t, server)
	b.sees(".welcome", "Drop in PDFs")
	b.screenshot("start")
	b.fitsAPhone("start")

	b.drop(localFile(t, "lease.txt", longLease()))
	b.seesExactly("#files .name", "lease.txt")
	b.screenshot("attached")
	b.say("What is the notice period?")
	b.seesExactly(".call summary", "Searched for notice period in /uploads")
	b.sees(".tail", "I’ll read the clauses")
	b.until(`$("#conversations [aria-current] .pulse")`)
	b.screenshot("working")
	reading.Release()
	b.answered("The notice period is 97 days")
	b.seesExactly(".message .chip", "lease.txt")
	b.seesExactly(".call, .thought, .outcome")
	b.click(".fold > summary")
	b.click(".reasoning summary")
	b.seesExactly(".thought", search.Reasoning)
	b.click(`[data-tool="read_file"] summary`)
	b.sees(".call dl", "offset 14200")
	b.sees(".outcome", "Leaving early costs 4,180 euros")
	b.sees("#title", "A short title")
	b.screenshot("answer")
	b.fitsAPhone("answer")

	b.say("And if I leave early?")
	b.sees(".tail", "The fee is")
	b.do(chromedp.Reload())
	b.seesExactly(`[data-state="draft"]`, "Leaving early has a price. The fee is")
	reloading.Release()
	b.answered("The fee is 4,180 euros")

	b.say("Draft the letter.")
	b.sees(".tail", "This draft dies")
	b.expectFailedRequests(serverDown)
	server.Kill()
	b.sees("#connection", "Reconnecting")
	b.screenshot("disconnected")
	server.Start()
	b.answered("Dear landlord")

	server.Kill()
	b.sees("#connection", "Reconnecting")
	b.say("Thank you.")
	b.sees(".unsent", "Thank you. It goes out")
	server.Start()
	b.answered("You are welcome.")
	b.seesExactly("#connection:not(:empty), #conversations .pulse")

	for range 2 { // as it grew, and as a fresh page shows it
		b.sees(".fold > summary", "Searched and read 1 file")
		b.unfold()
		b.seesExactly(".bubble, .call summary, .prose p",
			"What is the notice period?",
			"Searched for notice period in /uploads",
			"I’ll read the clauses around that line.",
			"Read /uploads/lease.txt from line 14201",
			"The notice period is 97 days, and notice must be in writing.",
			"And if I leave early?",
			"Leaving early has a price.", "The fee is 4,180 euros, under Clause 14205.",
			"Draft the letter.", "Dear landlord, I hereby give notice.",
			"Thank you.", "You are welcome.")
		b.do(chromedp.Reload())
	}
	return b
}

func TestBrowserSteersAndStops(t *testing.T) {
	steering := servertest.NewHold()
	first := servertest.Call("read_file", `{"file_path": "/missing.txt"}`)
	first.Text, first.Hold = "Looking.", steering
	model := servertest.NewModel(t, first,
		servertest.Reply{Text: "Eins, zwei, drei", Hold: servertest.NewHold()},
		servertest.Reply{Status: http.StatusUnauthorized, Text: "This key has expired."},
		servertest.Say("Here again."))
	b := signedIn(t, startServer(t, model))

	b.say("Count.")
	b.sees(".tail", "Looking.")
	b.say("In German.")
	b.seesExactly(".message:not(.unsent)", "Count.", "In German.")
	steering.Release()
	b.sees(".tail", "Eins, zwei, drei")
	if !strings.Contains(model.Steps()[1].Text(), "In German.") {
		t.Error("the second step did not carry the steering message")
	}
	b.click("#stop")
	b.sees(".cancelled", "stopped")
	b.say("Again.")
	b.sees(".failed", "key")
	b.say("Once more.")
	b.answered("Here again.")
	b.screenshot("stopped-and-failed")

	for range 2 {
		b.seesExactly(".bubble, .call summary, .prose p, .note, .failed strong",
			"Count.", "Looking.", "Could not read /missing.txt", "In German.",
			"Eins, zwei, drei", "This reply is incomplete.", "The run was stopped.",
			"Again.", "The run failed", "Once more.", "Here again.")
		b.do(chromedp.Reload())
	}
}

func TestBrowserSaysWhyItWaits(t *testing.T) {
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "45")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	t.Cleanup(busy.Close)
	b := signedIn(t, startServer(t, nil, "--model-url", busy.URL+"/v1", "--model", "busy"))
	b.say("Hello.")
	b.sees(`[data-state="draft"] .note`, "again")
	b.screenshot("waiting")
	b.click("#stop")
	b.seesExactly(".note", "The run was stopped.")
}

func TestBrowserLeavesTheReaderAlone(t *testing.T) {
	hold := servertest.NewHold()
	paragraphs := strings.Repeat("A paragraph of the answer.\n\n", 60)
	b := signedIn(t, startServer(t, servertest.NewModel(t, servertest.Reply{Text: paragraphs + "Halfway.", Hold: hold, Rest: "\n\n" + paragraphs + "The end."})))
	const atBottom = `$("#scroller").scrollTop > 500 && $("#scroller").scrollHeight - $("#scroller").clientHeight - $("#scroller").scrollTop < 2`

	b.say("Write at length.")
	b.sees(".tail", "Halfway.")
	b.until(atBottom)
	evaluate[bool](b, `$("#scroller").scrollTop = 200; getSelection().selectAllChildren($(".prose p:nth-child(9)")); true`)
	hold.Release()
	b.answered("The end.")
	if got := evaluate[string](b, `$("#scroller").scrollTop + " " + getSelection().toString().trim()`); got != "200 A paragraph of the answer." {
		t.Errorf("the place and the selection are now %q", got)
	}
	b.click("#latest")
	b.until(atBottom)
}

func TestBrowserKeepsHostileTextAsText(t *testing.T) {
	const hostile = `<img src=x onerror="document.title='hit'"><script>document.title='hit'</script>`
	const name = `<img src=x onerror=alert(1)>"'.txt`
	model := servertest.NewModel(t,
		servertest.Reply{Reasoning: hostile, Calls: []servertest.ToolCall{
			{Name: "read_file", Arguments: jsonText(map[string]string{"file_path": "/uploads/" + name})},
			{Name: "unheard_of", Arguments: jsonText(map[string]string{hostile: hostile})},
			{Name: "grep", Arguments: hostile},
		}},
		servertest.Say(hostile+"\n\n![picture](http://127.0.0.1:1/a.png) [link](javascript:alert(1)) "+strings.Repeat("W", 300)+"\n\n```\n"+hostile+"\n```"))
	server := startServer(t, model)
	b := signedIn(t, server)
	id := server.NewConversation()
	server.Upload(id, "/uploads/"+name, hostile+strings.Repeat("\nA line that makes the output long.", 400))
	server.API("PATCH", "/conversations/"+id, jsonText(map[string]string{"title": hostile}), nil)
	b.open("/c/" + id)
	b.say(hostile)
	b.answered(hostile)

	evaluate[bool](b, `document.querySelectorAll("details").forEach((d) => d.open = true); true`)
	for _, place := range []string{".bubble", ".thought", ".outcome", `[data-tool="unheard_of"] dt`, `[data-tool="grep"] dd`, ".prose pre", "#title", "#conversations"} {
		b.sees(place, hostile)
	}
	b.seesExactly("#files .name", name)
	b.seesExactly(".prose a", "picture")
	if n := evaluate[int](b, `document.querySelectorAll("body script, img:not(.brand img), [onerror]").length`); n != 0 {
		t.Errorf("the text made %d elements", n)
	}
	b.screenshot("hostile")
	b.fitsAPhone("hostile")

	b.expectFailedRequests("favicon.ico") // plain text names no icon
	b.do(chromedp.Navigate(evaluate[string](b, `$(".outcome a").href`)))
	b.sees("pre", hostile)
	if lines := evaluate[int](b, `$("pre").innerText.split("A line that").length - 1`); lines != 400 {
		t.Errorf("the whole output has %d of the 400 lines", lines)
	}
}
