package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserFollowsAFileThroughItsNames(t *testing.T) {
	model := servertest.NewModel(t,
		servertest.Call("read_file", `{"file_path": "/uploads/scan.txt"}`),
		write("/outputs/chart.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"/>`),
		servertest.Say("One."), servertest.Say("Two."))
	server := startServer(t, model, "--retention", "30d")
	b := signedIn(t, server)
	attach := func(name, content string) {
		b.do(chromedp.SetUploadFiles(chromedp.CSS("#chooser"), []string{localFile(t, name, content)}))
	}
	stored := func(names ...string) { b.seesExactly("#attachments .chip:not(:has(progress))", names...) }
	rename := func(from, to string) {
		server.API("PATCH", "/conversations/"+b.conversation()+"/files"+from, `{"path": "`+to+`"}`, nil)
	}

	attach("scan.txt", marker)
	stored("scan.txt")
	attach("scan.txt", "left out")
	stored("scan.txt", "scan-2.txt")
	b.click("#attachments .chip:last-child button")
	b.say("First.")
	b.answered("One.")
	same(t, strings.Contains(model.Steps()[0].Body, "scan-2.txt"), false)
	b.sees("#conversations", "Will be deleted on")
	b.until(`!$("#files").textContent.includes("Deleted files")`)

	rename("/uploads/scan.txt", "/uploads/invoice.txt")
	attach("scan.txt", "the second scan")
	stored("scan.txt")
	rename("/uploads/scan.txt", "/uploads/letter.txt")
	stored("letter.txt")
	b.say("Second.")
	b.answered("Two.")
	b.seesExactly(".message .chip", "scan.txt", "letter.txt")

	rename("/outputs/chart.svg", "/outputs/sales.svg")
	b.sees(`.deliverable[data-state="present"]:has(a[href$="/sales.svg"])`, "sales.svg")
	server.API("DELETE", "/conversations/"+b.conversation()+"/files/outputs/sales.svg?purge=true", "", nil)
	b.until(`!$(".deliverable")`)

	b.click(`.message .chip[data-open="/uploads/scan.txt"]`)
	b.sees("#viewer", marker)
	rename("/uploads/invoice.txt", "/uploads/paid.txt")
	rename("/uploads/letter.txt", "/uploads/invoice.txt")
	b.sees("#viewer-title", "paid.txt")
	server.API("DELETE", "/conversations/"+b.conversation()+"/files/uploads/paid.txt", "", nil)
	b.click(`#viewer [data-action="restore-file"]`)
	b.sees(".file-note", "Restored /uploads/paid.txt")
	b.until(`$("#viewer [data-action=delete-file]") && $(".outcome").textContent.includes("` + marker + `")`)
	b.click(`#viewer [data-action="purge-file"]`)
	b.until(`$("#purge-unpacked").hidden`)
	b.click("#purge-file-dialog [value=confirm]")
	b.until(`$(".outcome")?.textContent.includes("has been purged") && !document.body.textContent.includes("` + marker + `")`)
	b.seesExactly("#files .name", "invoice.txt", "scan-2.txt")
}

func TestBrowserKeepsAFoldersRestAndOffersToPurgeAttachments(t *testing.T) {
	server := startServer(t, servertest.NewModel(t), "--max-upload", "1KiB")
	b := signedIn(t, server)
	folder := filepath.Join(t.TempDir(), "post")
	must(t, os.Mkdir(folder, 0o700))
	must(t, os.WriteFile(filepath.Join(folder, "big.txt"), make([]byte, 2000), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "mail.eml"), []byte("From: a@example.com\r\nSubject: Bill\r\nMIME-Version: 1.0\r\n"+
		"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/plain\r\n\r\nHello\r\n"+
		"--b\r\nContent-Type: text/plain\r\nContent-Disposition: attachment; filename=bill.txt\r\n\r\n5 EUR\r\n--b--\r\n"), 0o600))
	b.drop(folder)
	b.sees("#problem", "1 of 2 files were not uploaded")
	b.sees(".file-note", "Unpacked")
	b.say("Look.")
	b.answered("done")
	b.seesExactly(".message .chip", "mail.eml")

	b.click(".message .chip")
	b.click(`#viewer [data-action="purge-file"]`)
	b.sees("#purge-unpacked", "(1). Otherwise they stay.")
	b.click(`[data-action="delete-instead"]`)
	b.click("#delete-dialog [value=cancel]")
	b.click(`#viewer [data-action="purge-file"]`)
	b.resize(360, 560)
	b.screenshot("purge-phone")
	b.click("#purge-unpacked input")
	b.click("#purge-file-dialog [value=confirm]")
	b.until(`document.querySelectorAll(".file-note [href='#icon-purge']").length === 2`)
	same(t, len(server.filePaths(b.conversation())), 0)
}
