package server_test

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestBrowserShowsTextAsItWasWritten(t *testing.T) {
	const figures = "3~4 days, or 5~6 weeks; ~$1.2M (~$40k); 12*45 + 3*20"
	server := startServer(t, servertest.NewModel(t, servertest.Say(figures+` *now* [1](cite:/uploads/long.txt "Clause 4000 holds")`)))
	id := server.NewConversation()
	body := `<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>Terms</w:t></w:r></w:p>` +
		`<w:p><w:del w:author="Ann"><w:r><w:delText>5 %</w:delText></w:r></w:del><w:ins w:author="Ann"><w:r><w:t>7 %</w:t></w:r></w:ins>` +
		`<w:r><w:footnoteReference w:id="1"/></w:r></w:p>` + eachEscaped("<w:p>"+wordRun+"</w:p>", mistakable)
	server.Upload(id, "/uploads/terms.docx", wordFile(t, body))
	server.Upload(id, "/uploads/long.txt", strings.Join(numberedLines("Clause %d holds for all.", 6000), "\n"))
	server.Upload(id, "/uploads/costs.xlsx", sheetFile(t, "Q1  Costs", []any{"Costs of 2025"}, nil, []any{"Item", "EUR"}, []any{"Desk", 5},
		[]any{"Lamp", 7}, []any{"Total", 12}, nil, []any{"Rate", "Year"}, []any{0.5, 2024}))
	server.Upload(id, "/uploads/old.html", "<ol start=3><li>M\xfcller<li value=7>K\xf6ln</ol>")
	server.Upload(id, "/uploads/scan.pdf", strings.Replace(pdfOf([]string{"xxxxxxxxxxxxxxx"}), "(xxxxxxxxxxxxxxx) Tj ET", "ET 9 9 99 99 re f      ", 1))
	server.Upload(id, "/uploads/names.txt", "M\xfcller\nold\n")
	server.Upload(id, "/uploads/names.txt", "Müller\nnew\n")
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("How long?")
	b.answered(figures + " now")
	b.seesExactly(".reply em", "now")
	b.copies(`[data-action="copy-answer"]`, figures+" *now* [1]\n\n[1] /uploads/long.txt, line 4,000: “Clause 4000 holds” (verified)")
	b.sees("body", "can still read such pages")
	b.until(`!/view_image|read_file/.test(document.body.innerText)`)

	b.click(".reply [data-cite]")
	b.click("#viewer .aside:last-child button")
	b.sees("#viewer .pager", "Part 3")
	b.sees("#passage", "Clause 4000 holds for all.")
	b.until(`$("#passage").getBoundingClientRect().top > 0 && $("#passage").getBoundingClientRect().bottom < innerHeight`)

	b.view("/uploads/terms.docx")
	b.seesExactly("#viewer .document :is(h1, del, ins)", "Terms", "5 %", "7 %")
	ours := []string{"[deleted by Ann: 5 %][inserted by Ann: 7 %][^1]", "[^1]: Ibid."}
	b.seesExactly("#viewer .document p", append(ours, mistakable...)...)
	b.look("preview-document")
	b.viewTab("text")
	b.sees("#viewer .excerpt", "# Terms")

	b.view("/uploads/costs.xlsx")
	b.seesExactly("#viewer tbody td:first-of-type", "Costs of 2025", "Item", "Desk", "Lamp", "Total", "Rate", "0.5")
	b.seesExactly("#viewer tbody th", "1", "3", "4", "5", "6", "8", "9")
	b.screenshot("preview-sheet")
	b.viewTab("table")
	b.sees("#viewer thead", "EUR")

	b.view("/uploads/old.html")
	b.click(`#viewer [data-focus="windows-1252"]`)
	b.seesExactly("#viewer .document p", "3. Müller", "7. Köln")

	b.view("/uploads/names.txt")
	b.viewTab("versions")
	b.click(`#viewer [data-view*="change="]`)
	b.click(`#viewer [data-focus="windows-1252"]`)
	b.seesExactly("#viewer .diff > *", "Müller", "old", "new")
}
