package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// choose picks an item from the menu of the conversation whose entry or bar matches within.
func (b *browser) choose(within, item string) {
	b.t.Helper()
	b.click(within + ` [data-action="menu"]`)
	b.click(`#menu [value="` + item + `"]`)
}

// exported is the file that an item of the menu downloads.
func (b *browser) exported(item, name string) string {
	b.t.Helper()
	return filepath.Join(b.download(func() { b.choose("header", item) }), name)
}

// download returns the folder in which an action has put a file.
func (b *browser) download(action func()) string {
	b.t.Helper()
	folder, progress := b.t.TempDir(), chromedp.Events(b.ctx, cdpbrowser.DownloadProgress)
	protocol(b, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true)})
	action()
	for download, err := range progress {
		if must(b.t, err); download.State != "inProgress" {
			break
		}
	}
	return folder
}

func TestBrowserForksExportsAndImports(t *testing.T) {
	hold := servertest.NewHold()
	server := startServer(t, servertest.NewModel(t, held(servertest.Say(`It is 94 days [1](cite:/uploads/lease.txt "period is 94 days").`), hold)))
	id := server.NewConversation()
	server.API("PATCH", "/conversations/"+id, `{"title": "Miete Köln"}`, nil)
	server.Upload(id, "/uploads/lease.txt", "The notice period is 94 days.")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("How long?")
	b.sees(".reply", "94 days")
	b.click(`header [data-action="menu"]`)
	b.seesExactly(`#menu [aria-disabled="true"]`, "Fork Once the run has ended", "Export as an archive Once the run has ended")
	b.screenshot("menu")
	b.press("Escape")
	hold.Release()
	b.answered("94 days")

	markdown, err := os.ReadFile(b.exported("markdown", "Miete Köln.md"))
	must(t, err)
	if want := "How long?\n\n## Werkbank\n\nIt is 94 days [^source-1].\n\n[^source-1]: /uploads/lease.txt, line 1: “period is 94 days” (verified)\n"; !strings.HasSuffix(string(markdown), want) {
		t.Errorf("the export is %q", markdown)
	}
	archive := b.exported("archive", "Miete Köln.werkbank.zip")

	b.choose("header", "fork")
	b.until(`shown("#conversations .entry").length === 2 && $("#conversation").dataset.id !== ` + jsonText(id))
	b.answered("94 days")

	b.expectFailedRequests("400.*/import")
	b.do(chromedp.SetUploadFiles("#archive", []string{localFile(t, "holiday.zip", "not an archive")}))
	b.sees("#list-status", "The archive was not imported.")
	b.screenshot("import-refused")
	b.do(chromedp.SetUploadFiles("#archive", []string{archive}))
	b.until(`shown("#conversations .entry").length === 3 && $("#title").innerText === "Miete Köln"`)
	b.answered("94 days")
	if files := server.filePaths(b.conversation()); len(files) != 1 {
		t.Errorf("the import has the files %q", files)
	}
}
