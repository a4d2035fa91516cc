package server_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserEnterSendsOnlyAFinishedMessage(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.fill("#text", "one")
	b.enter(kb.ModifierShift)
	protocol(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "うりあげ", SelectionStart: 4, SelectionEnd: 4})
	protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 13})
	protocol(b, input.InsertText, input.InsertTextParams{Text: "売上"})
	b.enter(0)
	b.answered("done")
	if sent := storedMessages(server, b.conversation()); len(sent) != 1 || sent[0].Text != "one\n売上" {
		t.Errorf("the log has %s", jsonText(sent))
	}
}

func TestBrowserKeepsARefusedMessage(t *testing.T) {
	b := signedIn(t, startServer(t, nil, "--max-message", "1KiB"))
	b.open("/c")
	b.sees(".banner", "No model is set up")
	b.say(strings.Repeat("ü", 513))
	b.sees("#problem", "longer than the limit of 1 KiB")
	b.until(`$("#text").value.length === 513`)

	b.drop(localFile(t, "notes.txt", "notes"))
	b.say("Is anybody there?")
	b.sees("#problem", "model")
	b.until(`$("#text").value === "Is anybody there?"`)
	b.seesExactly("#attachments .chip, .message", "notes.txt")
	b.screenshot("refused")
}

func TestBrowserDeliversAMessageOnceAcrossAReload(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.say("First.")
	b.answered("done")
	// Whether the socket swallows the command or its answer, the page cannot know if the server has it.
	for message, sabotage := range map[string]string{
		"Never left.":     `WebSocket.prototype.send = () => {}`,
		"Never answered.": `const send = WebSocket.prototype.send; WebSocket.prototype.send = function (m) { this.onmessage = null; send.call(this, m) }`,
	} {
		evaluate[bool](b, sabotage+"; true")
		b.say(message)
		b.sees(".unsent", "Sending")
		b.do(chromedp.Reload())
		b.sees(".message:not(.unsent)", message)
		b.until(`!Object.keys(localStorage).some((key) => key.includes("outbox")) && !$(".unsent")`)
	}
	if sent := storedMessages(server, b.conversation()); len(sent) != 3 {
		t.Errorf("the log has %s", jsonText(sent))
	}
}

func TestBrowserCompletesFileNames(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	id := server.NewConversation()
	for _, path := range []string{"/uploads/old lease.txt", "/uploads/売上.csv", "/outputs/lease-notes.md", "/uploads/<b>.txt"} {
		server.Upload(id, path, "text")
	}
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.fill("#text", "Compare @")
	b.sees("#mentions", "<b>.txt")
	b.look("mentions")
	b.write("LEA")
	b.seesExactly("#mentions bdi", "lease-notes.md", "old lease.txt")
	b.press("ArrowDown")
	b.until(`$("#text").role === "combobox" && $("#" + $("#text").getAttribute("aria-activedescendant")).title === "/uploads/old lease.txt"`)
	b.press("Enter")

	b.write("と@")
	protocol(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "売", SelectionStart: 1, SelectionEnd: 1})
	b.seesExactly("#mentions bdi", "売上.csv")
	protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 13})
	b.seesExactly("#attachments .chip", "old lease.txt")
	b.write("売")
	b.click("#mentions li")
	b.write("for @")
	b.sees("#mentions", "lease")
	b.press("Escape", "Enter")
	b.answered("done")
	sent := storedMessages(server, id)
	same(t, len(sent), 1)
	same(t, sent[0].Text, "Compare @old lease.txt と@売上.csv for @")
	same(t, jsonText(sent[0].Files), `["/uploads/old lease.txt","/uploads/売上.csv"]`)
}

func TestBrowserKeepsADraftForEachConversation(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.click(`[data-action="suggest"]`)
	b.reload()
	b.until(`$("#text").value.startsWith("Find every deadline")`)
	b.drop(localFile(t, "notes.txt", "notes"))
	b.until(`$("#attachments .chip") && !$("#attachments progress")`)
	id, paste := b.conversation(), strings.Repeat("Some forty thousand tokens of text, pasted. ", 4000)+"End."
	b.fill("#text", paste)

	b.open("/")
	b.until(`$("#text").value === "" && !$("#attachments .chip")`)
	b.open("/c/" + id)
	b.seesExactly("#attachments .chip", "notes.txt")
	b.screenshot("draft")
	b.click("#send")
	b.answered("done")
	if sent := storedMessages(server, id); len(sent) != 1 || sent[0].Text != paste || len(sent[0].Files) != 1 {
		t.Errorf("the log has %.200s", jsonText(sent))
	}
	b.reload()
	b.until(`$("#text").value === "" && localStorage.length === 0`)
}

func TestBrowserHoldsAMessageWhileTheServerIsDown(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	b.say("First.")
	b.answered("done")
	b.expectFailedRequests(serverDown)
	server.Kill()
	b.say("Meanwhile.")
	b.sees(".unsent", "as soon as the connection is back")
	b.screenshot("offline")
	server.Start()
	b.seesExactly(".message:not(.unsent) .bubble", "First.", "Meanwhile.")
	if sent := storedMessages(server, b.conversation()); len(sent) != 2 {
		t.Errorf("the log has %s", jsonText(sent))
	}
}
