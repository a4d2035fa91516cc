package server_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/server/servertest"
)

// evidenceIn checks a package against its manifest. It gives the entries, and a line for each file that the manifest names.
func evidenceIn(t *testing.T, archive string) (entries map[string]string, files string) {
	t.Helper()
	reader, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	must(t, err)
	entries = map[string]string{}
	for _, entry := range reader.File {
		content, err := fs.ReadFile(reader, entry.Name)
		must(t, err)
		entries[entry.Name] = string(content)
	}
	hashOf := func(name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(entries[name]))) }
	manifest := decode[struct {
		Files   []struct{ Path, SHA256, State, Original, Highlighted string }
		Entries []struct{ Name, SHA256 string }
	}](t, entries["manifest.json"])
	same(t, len(manifest.Entries), len(entries)-1)
	for _, entry := range manifest.Entries {
		same(t, entry.SHA256, hashOf(entry.Name))
	}
	for _, file := range manifest.Files {
		same(t, file.Original == "" || file.SHA256 == hashOf(file.Original), true)
		files += strings.TrimSpace(fmt.Sprintln(file.Path, file.State, file.Original, file.Highlighted)) + "\n"
	}
	return entries, files
}

func TestTheEvidenceHasTheCitedVersionsThatItsReaderMayHave(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	reader := p.colleague("reader")
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/a.pdf", pdfOf([]string{"The notice period is 90 days. Also a wombat."}))
	id := p.conversationWith("deals")
	lease := pdfOf([]string{"Lease"}, []string{"The notice period is 30 days."})
	p.Upload(id, "/uploads/a.pdf", lease)
	p.Upload(id, "/uploads/b: ü*.txt", "The notice period is 45 days.")
	p.Upload(id, "/uploads/c.txt", "The notice period is 7 days. Also a quokka.")
	p.Upload(id, "/uploads/d.txt", "Nothing.")
	p.runReview(id, termsOf(`"/uploads", "/library/deals"`, "days"))
	p.Upload(id, "/uploads/a.pdf", pdfOf([]string{"Another lease."}))
	p.API("DELETE", "/conversations/"+id+"/files/uploads/c.txt?purge=true", "", nil)
	p.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["reader"]}`, nil)
	address := conversationPath(id) + "/reviews/terms?format="
	p.Do("GET", address+"pdf", "").expect(t, 400, "xlsx or evidence")
	p.Do("GET", conversationPath(id)+"/reviews/other?format=evidence", "").expect(t, 404, "no review")

	const own = "/uploads/a.pdf included originals/0001-a.pdf highlighted/0001-a.pdf\n" +
		"/uploads/b: ü*.txt included originals/0002-b_ ü_.txt\n/uploads/c.txt purged\n/uploads/d.txt not cited\n"
	entries, files := evidenceIn(t, p.Do("GET", address+"evidence", "").Body)
	same(t, files, own+"/library/deals/a.pdf included originals/0005-a.pdf highlighted/0005-a.pdf\n")
	same(t, entries["originals/0001-a.pdf"], lease)
	holds(t, entries["highlighted/0001-a.pdf"], "/Highlight", "/QuadPoints", "days: 30")
	book, err := excelize.OpenReader(strings.NewReader(entries["review.xlsx"]))
	must(t, err)
	for cell, want := range map[string]string{"F2": "highlighted/0001-a.pdf", "F3": "originals/0002-b_%20%C3%BC_.txt", "F4": ""} {
		_, link, err := book.GetCellHyperLink("Evidence", cell)
		must(t, err)
		same(t, link, want)
	}
	rows, err := book.GetRows("Evidence")
	must(t, err)
	holds(t, fmt.Sprint(rows), "(stale) 30", "page 2", "Purged")

	entries, files = evidenceIn(t, reader.Do("GET", address+"evidence", "").Body)
	same(t, files, own+"/library/deals/a.pdf withheld\n")
	holds(t, fmt.Sprint(entries), "!wombat", "!quokka")
}

func TestAJobDeliversAReviewAndListsItsUnverifiedCells(t *testing.T) {
	t.Parallel()
	saving := func(paths string) servertest.Reply {
		return servertest.Call("review", strings.TrimSuffix(termsOf(`"/uploads"`, "days"), "}")+`, "save_as": [`+paths+`]}`)
	}
	model := servertest.NewModel(t, saving(`"/outputs/terms.pdf"`), saving(`"/outputs/terms.xlsx", "/outputs/terms.zip"`),
		servertest.Call("ls", `{"path": "/outputs"}`), servertest.Say("Done."))
	model.Delegated(func(servertest.Request) servertest.Reply {
		return servertest.Say(`{"days": {"value": 90, "quote": "notice period is 90 days"}}`)
	})
	agents, out := folderWith(t, "check.yaml", "input: {type: object, properties: {terms: {type: string, format: file}}}"), t.TempDir()
	run := command(t, t.TempDir(), "run", "check", "--agents", agents, "--model-url", model.URL, "--model", servertest.ModelName,
		"--out", out, "--file", "terms="+localFile(t, "terms.txt", "The notice period is 30 days."))
	same(t, run.Wait(), 0)
	holds(t, run.Output(), `not verified, in /outputs/terms.xlsx: "notice period is 90 days"`, `not verified, in /outputs/terms.zip`)
	holds(t, model.Steps()[1].Text(), "save_as takes")
	holds(t, model.Steps()[3].Text(), "Wrote /outputs/terms.zip", "!terms/")
	delivered, err := filepath.Glob(filepath.Join(out, "*"))
	must(t, err)
	same(t, len(delivered), 2)
	book, err := excelize.OpenFile(filepath.Join(out, "terms.xlsx"))
	must(t, err)
	shown, err := book.GetCellValue("Review", "B2")
	must(t, err)
	same(t, shown, "(unverified) 90")
	archive, err := os.ReadFile(filepath.Join(out, "terms.zip"))
	must(t, err)
	_, files := evidenceIn(t, string(archive))
	holds(t, files, "included originals/0001-terms.txt")
}
