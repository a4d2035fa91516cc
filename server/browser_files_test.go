package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

func storedMessages(server *program, id string) (messages []*event.UserMessage) {
	for _, e := range server.Events(id) {
		if message, ok := e.Data.(*event.UserMessage); ok {
			messages = append(messages, message)
		}
	}
	return messages
}

// The prefix is here because this test uses every kind of address: page, asset, socket, upload and download.
func TestBrowserUploadsUnderAPrefix(t *testing.T) {
	server := startServer(t, servertest.NewModel(t), "--public-url", "http://127.0.0.1/chat/", "--max-upload", "1KiB")
	server.Base = "/chat"
	b := signedIn(t, server)
	names := []string{"a #1 100% sure?.txt", "%2e%2e.txt", "売上_今週.txt", "売上_先週.txt"}
	var paths []string
	for _, name := range names {
		paths = append(paths, localFile(t, name, "content of "+name))
	}
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#chooser"), append(paths, localFile(t, "big.bin", strings.Repeat("x", 1025)))))
	b.sees("#problem", "“big.bin” was not uploaded: it is larger than the limit of 1 KiB.")
	for _, content := range []string{"first", "second"} {
		evaluate[bool](b, `const clipboardData = new DataTransfer();
			clipboardData.items.add(new File([`+jsonText(content)+`], "image.png"));
			$("#text").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))`)
	}
	names = append(names, "image.png", "image-2.png")
	b.seesExactly("#attachments .chip:not(:has(progress))", names...)
	b.until(`shown("#files .name").length === 6`)
	b.screenshot("uploads")
	b.say("Look at these.")
	b.answered("done")
	b.seesExactly("#attachments .chip")
	b.seesExactly(".message .chip", names...)

	got := evaluate[[]string](b, `Promise.all([...document.querySelectorAll("#files a")].map(async (a) => (await fetch(a.href)).text()))`)
	want := []string{"first", "second"}
	for _, name := range names[:4] {
		want = append(want, "content of "+name)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the downloads hold %q, want %q", got, want)
	}
}

func TestBrowserMessageWaitsForItsUploads(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	paused := make(chan fetch.RequestID, 2)
	must(t, chromedp.Listen(b.ctx, func(event any) {
		if request, ok := event.(*fetch.EventRequestPaused); ok {
			paused <- request.RequestID
		}
	}))
	protocol(b, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*/files/uploads/*"}}})
	file := localFile(t, "slow.txt", "worth the wait")

	b.drop(file)
	b.say("Read it.")
	b.sees(".unsent", "Waiting for the uploads")
	b.seesExactly("#attachments .chip:has(progress)", "slow.txt")
	b.screenshot("uploading")
	b.expectFailedRequests("ERR_CONNECTION_RESET")
	protocol(b, fetch.FailRequest, fetch.FailRequestParams{RequestID: receive(t, paused, "the upload"), ErrorReason: "ConnectionReset"})
	b.sees("#problem", "Your message was not sent")
	b.until(`$("#text").value === "Read it."`)

	b.drop(file)
	b.click("#send")
	b.sees(".unsent", "Waiting for the uploads")
	protocol(b, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: receive(t, paused, "the upload")})
	b.answered("done")
	if sent := storedMessages(server, b.conversation()); len(sent) != 1 || !slices.Equal(sent[0].Files, []string{"/uploads/slow.txt"}) {
		t.Errorf("the log has %s", jsonText(sent))
	}
}

func TestBrowserDeletesAndPurges(t *testing.T) {
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("write_file", `{"file_path": "/outputs/report.md", "content": "# Report"}`),
		servertest.Say("It is in [the report](/outputs/report.md).")))
	id := server.NewConversation()
	server.Upload(id, "/uploads/secret #1.txt", "secret")
	server.Upload(id, "/uploads/old.txt", "old")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("Write a report.")
	b.answered("It is in the report.")
	b.seesExactly("#files .name", "report.md", "old.txt", "secret #1.txt")
	if got := evaluate[string](b, `fetch($(".prose a").href).then((r) => r.text())`); got != "# Report" {
		t.Errorf("the reply's link gives %q", got)
	}

	b.view("/uploads/secret #1.txt")
	b.click(`#viewer [data-action="purge-file"]`)
	b.sees("dialog", "What stays: messages, summaries, the title")
	b.screenshot("purge")
	b.click("dialog[open] [value=confirm]")
	b.sees(".file-note", "Purged /uploads/secret #1.txt and all its versions. What messages and summaries say of it stays")

	b.sees("#viewer", "no such file")
	b.click(`[data-action="viewer-close"]`)
	b.seesExactly("dialog")
	b.resize(380, 760)
	b.click(`header [popovertarget="workspace-pane"]`)
	b.seesExactly("#files .name", "report.md", "old.txt")
	b.screenshot("workspace-phone")
	b.view("/uploads/old.txt")
	b.click(`#viewer [data-action="delete-file"]`)
	b.click("dialog[open] [value=confirm]")
	b.sees("#viewer .standing", "This file has been deleted.")
	b.screenshot("viewer-deleted-phone")
	b.click(`[data-action="viewer-close"]`)
	b.seesExactly("#files .name", "report.md")
	b.sees(".file-note", "Deleted /uploads/old.txt")

	b.seesExactly("dialog")
	b.resize(1360, 860)
	b.click(`#files [data-folder="deleted"]`)
	b.sees("#files [data-gone]", "old.txt")
	b.pressKeys("ArrowDown")
	b.screenshot("deleted")
	b.click(`#files [aria-label="Purge old.txt"]`)
	b.click("dialog[open] [value=confirm]")
	b.sees(".file-note", "Purged /uploads/old.txt")
	b.seesExactly("#workspace-pane .name", "report.md")
}

func TestBrowserTree(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	id := server.NewConversation()
	var members []string
	for _, name := range numberedLines("letter %d.txt", 2000) {
		members = append(members, name, "Dear Sir")
	}
	server.Upload(id, "/uploads/letters.zip", zipOf(t, members...))
	server.Upload(id, "/uploads/broken.docx", "PK\x03\x04\x00\x00 and no more")
	server.Upload(id, "/worklog/aside.txt", "aside")
	server.Upload(id, "/outputs/report.md", "# Report")
	server.Upload(id, "/memory/MEMORY.md", "remember")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.seesExactly("#files :is(.label, .name)",
		"outputs", "report.md", "uploads", "letters", "broken.docx", "letters.zip", "memory", "MEMORY.md", "worklog")
	b.sees("#files .unreadable", "Cannot be read")
	b.sees(".file-note.unreadable", "/uploads/broken.docx cannot be read.")
	b.sees(".file-note", "Unpacked /uploads/letters.zip into /uploads/letters/")
	b.until(`shown(".file-note").length === 7`)
	evaluate[bool](b, `import($('script[src$="/chat.js"]').src.replace("chat.js", "conversation.js"))
		.then((c) => c.signal("reading", '["/uploads/letters.zip", "File 120 of 340"]')).then(() => true)`)
	b.sees(`#files [data-open="/uploads/letters.zip"]`, "File 120 of 340")
	b.screenshot("tree")

	evaluate[bool](b, `$('#files > [tabindex="0"]').focus(); true`)
	b.pressKeys("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight")
	b.sees(".more-files", "1,900 left")
	b.pressKeys("ArrowRight", "ArrowDown", "F2")
	b.until(`$("#rename-file-dialog input").value === "/uploads/letters/letter 2.txt"`)
	b.screenshot("rename-file")
	protocol(b, input.InsertText, input.InsertTextParams{Text: "a reply"})
	b.enter(0)
	b.sees(".file-note", "Renamed /uploads/letters/letter 2.txt to /uploads/letters/a reply.txt")
	b.until(`shown(".file-note").length === 8`)
	b.sees("#files .name", "a reply.txt")
	b.until(`document.activeElement.matches("#files > li")`)
	b.click(".more-files")
	b.sees(".more-files", "1,700 left")
	b.until(`document.activeElement.innerText.includes("letter 101.txt")`)
	b.pressKeys("ArrowLeft", "ArrowLeft")
	b.seesExactly(".more-files")
	if got := evaluate[string](b, `fetch($("#download-all").href).then((r) => r.text())`); !strings.Contains(got, "uploads/letters/a reply.txt") {
		t.Errorf("the download of all is %.40q", got)
	}
}

func TestBrowserUploadsFolders(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	b := signedIn(t, server)
	var want []string
	folder := func(name string, files int) string {
		root := filepath.Join(t.TempDir(), name)
		must(t, os.MkdirAll(filepath.Join(root, "Verträge"), 0o700))
		for i := range files {
			must(t, os.WriteFile(filepath.Join(root, "Verträge", fmt.Sprint(i, ".txt")), []byte("text"), 0o600))
			want = append(want, fmt.Sprintf("/uploads/%s/Verträge/%d.txt", name, i))
		}
		return root
	}
	evaluate[bool](b, `const send = XMLHttpRequest.prototype.send;
		let open = 0;
		XMLHttpRequest.prototype.send = function (body) {
			window.most = Math.max(window.most ?? 0, ++open);
			this.addEventListener("load", () => open--);
			send.call(this, body);
		}; true`)
	b.drop(folder("dropped", 110)) // Chromium lists a folder a hundred at a time
	b.seesExactly(".file-note", "Added 110 files to /uploads/dropped/")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#folder-chooser"), []string{folder("chosen", 2)}))
	b.seesExactly("#attachments .chip:not(:has(progress))", "chosen/")
	b.screenshot("folder-upload")
	b.say("Compare them.")
	b.answered("done")
	slices.Sort(want)
	if got := server.filePaths(b.conversation()); !slices.Equal(got, want) {
		t.Errorf("the workspace has %q", got)
	}
	if sent := storedMessages(server, b.conversation()); len(sent[0].Files) != 2 {
		t.Errorf("the message names %q", sent[0].Files)
	}
	if most := evaluate[int](b, "most"); most != 3 {
		t.Errorf("%d uploads ran at once", most)
	}
}
