package server_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// pdfOf makes a PDF with these lines on each page.
func pdfOf(pages ...[]string) string {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}, ""
	for _, lines := range pages {
		content := "BT /F 12 Tf 16 TL 60 740 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET"
		objects = append(objects, fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(content), content),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	file, table := "%PDF-1.4\n", ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return file + fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, len(file))
}

// zipOf takes names and contents in turn.
func zipOf(t *testing.T, files ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		entry, err := archive.Create(files[i])
		must(t, err)
		_, err = io.WriteString(entry, files[i+1])
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func numberedLines(format string, n int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i+1))
	}
	return lines
}

func (b *browser) pressKeys(keys ...string) {
	b.t.Helper()
	codes := map[string]int64{"Escape": 27, "Delete": 46}
	for _, key := range keys {
		protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, WindowsVirtualKeyCode: codes[key]})
	}
}

// view opens a file from the tree.
func (b *browser) view(path string) {
	b.t.Helper()
	if evaluate[bool](b, `$("#viewer").open`) {
		b.click(`[data-action="viewer-close"]`)
	}
	b.click(fmt.Sprintf("#files [data-open=%s] .name", jsonText(path)))
	b.until(`$("#viewer-title")?.title === ` + jsonText(path))
}

func (b *browser) viewTab(name string) {
	b.t.Helper()
	b.click(`#viewer .tabs [data-focus="` + name + `"]`)
	b.until(`$('#viewer .tabs [data-focus="` + name + `"]').ariaCurrent === "true"`)
}

func (b *browser) seesPicture() {
	b.t.Helper()
	b.until(`$("#viewer img")?.complete && $("#viewer img").naturalWidth > 0`)
}

func TestBrowserCitationOpensItsPassage(t *testing.T) {
	const cited = `[1](cite:/uploads/lease.pdf "notice period is 94 days")`
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("write_file", map[string]string{"file_path": "/outputs/memo.md", "content": "# Memo\n\nGive notice early " + cited +
			`, and pay less [2](cite:/uploads/annex.txt "no rent is due").`}),
		servertest.Say("It is 94 days "+cited+".")))
	id := server.NewConversation()
	filler := numberedLines("Clause %d. The tenant keeps the premises in good order.", 40)
	server.Upload(id, "/uploads/lease.pdf", pdfOf(filler, []string{"Termination", "The notice period is 94 days, in writing."}, filler))
	server.Upload(id, "/uploads/annex.txt", "The notice period is in the lease.")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("How long is the notice period?")
	b.answered("It is 94 days")

	atThePassage := func(file string) {
		t.Helper()
		b.seesExactly("#viewer-title, #viewer .found strong, #passage", file, "Page 2", "notice period is 94 days")
		b.until(`document.elementFromPoint($("#passage").getClientRects()[0].x + 5, $("#passage").getClientRects()[0].y + 5) === $("#passage")`)
	}
	b.click(".reply [data-cite]")
	atThePassage("lease.pdf")
	b.look("viewer-passage")
	b.viewTab("preview")
	b.seesPicture()
	b.until(`$("#viewer img").alt === "Page 2"`)
	b.look("viewer-page")
	b.click(`#viewer [data-focus="next"]`)
	b.until(`$("#viewer img").src.endsWith("page=3") && $('#viewer [data-focus="next"]').disabled`)
	b.pressKeys("Escape")
	b.until(`!$("#viewer").open && document.activeElement.matches(".reply [data-cite]")`)

	b.view("/outputs/memo.md")
	b.look("viewer-markdown")
	b.click(`#viewer [data-cite$="/1"]`)
	b.sees("#viewer .problem", "This quotation is not verified. These words are not in the file.")
	b.screenshot("viewer-unverified")
	b.click(`[data-action="viewer-back"]`)
	b.click(`#viewer [data-cite$="/0"]`)
	atThePassage("lease.pdf")

	files := "/conversations/" + id + "/files/uploads/"
	server.Upload(id, "/uploads/lease.pdf", pdfOf([]string{"The notice period is 30 days."}))
	server.API("PATCH", files+"lease.pdf", `{"path": "/uploads/old.pdf"}`, nil)
	b.sees("#viewer-title", "old.pdf")
	b.click(".reply [data-cite]")
	b.sees("#viewer .standing", "This is an earlier version.")
	atThePassage("old.pdf")
	b.screenshot("viewer-earlier")
	server.API("DELETE", files+"old.pdf?purge=true", "", nil)
	b.until(`$("#viewer") && !$("#viewer").open && $(".reply [data-cite]")`) // the page loads again, without what was blanked
	b.click(".reply [data-cite]")
	b.sees("#viewer", "This version has been purged")
	b.screenshot("viewer-purged")
}

func TestBrowserPreviews(t *testing.T) {
	const tables = `"tables": {"t": "/uploads/costs.csv"}`
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("write_table", `{"file_path": "/outputs/costs.xlsx", "sheet": "All", "sql": "SELECT * FROM t", `+tables+`}`),
		servertest.Call("write_table", `{"file_path": "/outputs/costs.xlsx", "sheet": "Sum", "sql": "SELECT count(*) AS n FROM t", `+tables+`}`),
		servertest.Call("write_chart", `{"file_path": "/outputs/costs.svg", "type": "bar", "x": "Item", "y": ["Cost"], "sql": "SELECT * FROM t LIMIT 5", `+tables+`}`),
		servertest.Say("Written.")))
	id := server.NewConversation()
	var photo bytes.Buffer
	must(t, png.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 30))))
	for name, content := range map[string]string{
		"costs.csv":  "Costs of 2025\n\nItem;Cost\n" + strings.Join(numberedLines("<b>Desk</b> %[1]d;1.%03[1]d,50", 250), "\n"),
		"legacy.csv": "Name;Town\nM\xfcller;K\xf6ln\nMeier;Ulm\n",
		"long.js":    strings.Join(numberedLines(`const line%d = "a string that is long enough";`, 1500), "\n"),
		"mail.eml":   "From: ada@example.com\r\nSubject: The offer\r\n\r\nWe accept.\r\n",
		"page.html":  "<h1>Terms</h1><script>alert(1)</script><p>Net thirty days.</p>",
		"photo.png":  photo.String(),
		"blob.bin":   "\x00\x01\x02",
	} {
		server.Upload(id, "/uploads/"+name, content)
	}
	server.ask(id, "Tabulate.", "completed")
	b := signedIn(t, server)
	b.open("/c/" + id)

	b.view("/uploads/costs.csv")
	b.sees("#viewer tbody", "Costs of 2025")
	b.viewTab("table")
	b.seesExactly("#viewer thead th, #viewer tbody tr:first-child td, #viewer .pager", "Item", "Cost", "<b>Desk</b> 1", "1001.5", "Rows 1–100 of 250")
	b.look("viewer-table")
	b.click(`#viewer [data-focus="next"]`)
	b.sees("#viewer .pager", "Rows 101–200 of 250")
	b.enter(0) // the focus has stayed on the button
	b.sees("#viewer tbody tr:last-child", "Desk</b> 250")

	b.view("/outputs/costs.xlsx")
	b.click(`#viewer [data-focus="sheet-1"]`)
	b.seesExactly("#viewer td:not(:empty)", "n", "250")
	b.screenshot("viewer-sheets")
	b.view("/outputs/costs.svg")
	b.seesPicture()
	b.screenshot("viewer-chart")
	b.viewTab("sources")
	b.screenshot("viewer-sources")
	b.click("#viewer .sources button")
	b.sees("#viewer-title", "costs.csv")

	b.view("/uploads/legacy.csv")
	b.sees("#viewer .encodings", "This text is not UTF-8.")
	b.look("viewer-encoding")
	b.click(`#viewer [data-focus="windows-1252"]`)
	b.sees("#viewer tbody", "Müller Köln")

	b.view("/uploads/long.js")
	b.screenshot("viewer-code")
	b.click(`#viewer [data-focus="next"]`)
	b.sees("#viewer .source", "const line1500")
	b.view("/uploads/photo.png")
	b.seesPicture()
	for path, text := range map[string]string{"mail.eml": "We accept.", "page.html": "Terms Net thirty days.", "blob.bin": "There is no preview"} {
		b.view("/uploads/" + path)
		b.sees(".viewer-body", text)
		b.screenshot("viewer-" + path)
	}
}

func TestBrowserVersions(t *testing.T) {
	server := startServer(t, servertest.NewModel(t,
		servertest.Call("edit_file", `{"file_path": "/uploads/terms.md", "old_string": "thirty", "new_string": "sixty"}`), servertest.Say("Changed.")))
	id := server.NewConversation()
	const terms = "# Terms\n\nPayment is due in thirty days.\n"
	server.Upload(id, "/uploads/terms.md", terms)
	server.Upload(id, "/uploads/offer.html", "<p>We offer <b>900</b> euros.</p>")
	server.Upload(id, "/uploads/offer.html", "<div><p>We offer <b>950</b> euros.</p></div>")
	server.ask(id, "Change it.", "completed")
	b := signedIn(t, server)
	b.open("/c/" + id)

	b.view("/uploads/offer.html")
	b.viewTab("versions")
	b.click(`#viewer [data-view*="change="]`)
	b.seesExactly("#viewer .diff > *", "We offer **900** euros.", "We offer **950** euros.")

	b.view("/uploads/terms.md")
	if got := evaluate[string](b, `fetch($('#viewer [href$="docx"]').href).then((r) => r.text())`); !strings.Contains(got, "word/document.xml") {
		t.Errorf("the docx is %.40q", got)
	}
	b.viewTab("versions")
	b.sees(".versions li:first-child", "Version 2 Current Written by the agent")
	b.sees(".versions li:last-child", "Version 1 You uploaded it")
	b.click(`#viewer [data-view*="change="]`)
	b.seesExactly("#viewer .diff mark", "thirty", "sixty")
	b.look("viewer-diff")
	b.click(`[data-action="viewer-back"]`)
	b.click(`[data-action="restore-file"]`)
	b.sees(".versions li:first-child", "Version 3 Current You restored version 1")
	b.look("viewer-versions")
	if got := server.Do("GET", conversationPath(id)+"/files/uploads/terms.md", "").Body; got != terms {
		t.Errorf("the restored file is %q", got)
	}
}

func TestBrowserDeliveredHTMLReachesNothing(t *testing.T) {
	connections := make(chan struct{}, 100)
	outside := httptest.NewUnstartedServer(http.NotFoundHandler())
	outside.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections <- struct{}{}
		}
	}
	outside.Start()
	t.Cleanup(outside.Close)
	page := strings.ReplaceAll(`<!doctype html><meta http-equiv="refresh" content="0;url=URL/refresh">
		<link rel="preconnect" href="URL"><link rel="stylesheet" href="URL/sheet">
		<style>@import "URL/import"; h1 { color: rgb(0, 0, 128); background: url(URL/background) } a { position: fixed; inset: 30% 0 0 }</style>
		<h1>Quarterly report</h1><img src="URL/image" alt=""><iframe src="URL/frame"></iframe><object data="URL/object"></object>
		<form action="URL/form"><button>Send</button></form><a href="URL/link" ping="URL/ping">More</a>
		<script src="URL/script"></script><script>document.title = "ran"; fetch("URL/fetch")</script>`, "URL", outside.URL)
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`
	server := startServer(t, servertest.NewModel(t))
	id := server.NewConversation()
	server.Upload(id, "/outputs/report.html", page)
	server.Upload(id, "/outputs/chart.svg", drawing)
	b := signedIn(t, server)
	b.expected = append(b.expected, regexp.MustCompile(regexp.QuoteMeta(outside.URL)+`|is sandboxed`)) // Chromium reports what it blocks
	b.open("/c/" + id)
	evaluate[bool](b, `$("#viewer").addEventListener("load", () => window.framed = true, true); true`)
	b.view("/outputs/report.html")
	b.until(`window.framed && $("#viewer iframe").contentDocument === null`)
	b.click("#viewer iframe") // on the link
	b.look("viewer-html")

	b.do(chromedp.Navigate(evaluate[string](b, `$("#viewer iframe").src`)))
	b.click("form button")
	b.click("a")
	if got := evaluate[string](b, `[origin, document.title, $("h1").innerText, getComputedStyle($("h1")).color].join()`); got != "null,,Quarterly report,rgb(0, 0, 128)" {
		t.Errorf("opened by its address, the page is %q", got)
	}
	if n := len(connections); n > 0 {
		t.Errorf("the page made %d connections", n)
	}
	b.do(chromedp.Navigate("data:text/html,<title>control</title>"))
	evaluate[bool](b, `location = `+jsonText(outside.URL)+`; true`)
	receive(t, connections, "a connection from a page that may make one")

	header := server.Do("GET", fmt.Sprintf("/c/%s/drawing/%x", id, sha256.Sum256([]byte(drawing))), "").Header
	if !strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox; default-src 'none'") ||
		header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Content-Disposition") != "attachment" {
		t.Errorf("a drawing comes with %v", header)
	}
}
