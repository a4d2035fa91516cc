package harness

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"image"
	encodepng "image/png"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
)

// zipOf packs pairs of names and contents.
func zipOf(pairs ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		w, _ := archive.Create(pair[0])
		_, _ = w.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return packed.String()
}

const leasePage = `<!DOCTYPE html><html><body><script>var hidden = 1</script><h1>Lease</h1><p>The notice period is <b>94 days</b>.</p></body></html>`

func lastReply(f *fixture) *event.AssistantMessage {
	replies := dataOf[*event.AssistantMessage](f.Events())
	return replies[len(replies)-1]
}

func TestADocumentIsReadOnceUnderItsOwnPath(t *testing.T) {
	f := newFixture(t, calls(
		use("read_file", "file_path", "/uploads/a.html"), use("grep", "pattern", "94 days|hidden"),
		use("read_file", "file_path", "/uploads/a.html", "source", true),
	))
	f.upload("/uploads/a.html", leasePage)
	f.upload("/uploads/copy.html", leasePage)
	f.ask("Go.")
	results := f.results()
	wantIn(t, results[0], "# Lease")
	wantIn(t, results[1], "/uploads/a.html:", "/uploads/copy.html:")
	wantNotIn(t, results[0]+results[1], "hidden")
	wantIn(t, results[2], "<script>")
	wantEqual(t, f.Content("/uploads/a.html"), leasePage)

	f = f.restart()
	f.policy = inOrder(call("read_file", "file_path", "/uploads/copy.html"))
	f.ask("Again.")
	wantEqual(t, len(dataOf[*event.FileRead](f.Events())), 1)
}

func TestAnUndeclaredEncodingIsCuredInOneStep(t *testing.T) {
	path := "/uploads/a.html"
	f := newFixture(t, call("read_file", "file_path", path), call("read_file", "file_path", path, "encoding", "windows-1252"), call("grep", "pattern", "schöne"))
	f.upload(path, "<html><body><p>Die sch\xf6ne Frau</p></body></html>")
	f.ask("Go.")
	results := f.results()
	wantIn(t, results[0], "encoding", "windows-1252")
	wantIn(t, results[1], "Die schöne Frau")
	wantIn(t, results[2], path+":1")
}

func TestAnArchiveIsUnpackedBeforeAnyToolLooks(t *testing.T) {
	f := newFixture(t, calls(use("glob", "pattern", "*.txt"), use("grep", "pattern", "94 days")))
	f.upload("/uploads/set/a.txt", "mine")
	f.upload("/uploads/set.zip", zipOf("a.txt", "packed", "deep/lease.html", leasePage))
	uploaded := uint64(3)
	f.ask("Go.")
	wantIn(t, f.results()[0], "/uploads/set (2)/a.txt")
	wantIn(t, f.results()[1], "/uploads/set (2)/deep/lease.html:")
	wantIn(t, textOf(f.lastRequest()), "Its files are in /uploads/set (2)/")
	wantEqual(t, f.Content("/uploads/set/a.txt"), "mine")

	f.do(loop.Command{Type: "rewind", Seq: uploaded}) // to before it was read
	wantEqual(t, f.Content("/uploads/set (2)/a.txt"), "packed")
}

func TestAFileThatCannotBeReadIsKeptAndExplained(t *testing.T) {
	broken := zipOf("word/document.xml", strings.Repeat("<w:p/>", 100))[:60]
	f := newFixture(t, calls(use("read_file", "file_path", "/uploads/a.docx"), use("grep", "pattern", "x")))
	f.upload("/uploads/a.docx", broken)
	problem := f.Await(0, "file.read").Data.(*event.FileRead).Error
	wantIn(t, problem, "a.docx")
	f.ask("Go.")
	for _, told := range append(f.results(), textOf(f.sent()[0])) {
		wantIn(t, told, problem)
	}
	wantEqual(t, f.Content("/uploads/a.docx"), broken)
}

func TestATranscriptIsStoredSearchedAndCitedAsOne(t *testing.T) {
	var scan bytes.Buffer
	if err := encodepng.Encode(&scan, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	view := call("view_image", "file_path", "/uploads/scan.png")
	steps := inOrder(call("view_image", "file_path", "/uploads/scan.png", "pages", []int{2}), view, view, call("grep", "pattern", "deposit"), say(`See [1](cite:/uploads/scan.png "deposit is 900 euros").`))
	looks := 0
	f := newFixture(t)
	f.policy = func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if request.Purpose != "analyze" {
			return steps(ctx, request, emit)
		}
		looks += len(request.Messages[0].Images)
		return &model.Reply{Text: "Receipt\nThe deposit is 900 euros."}, nil
	}
	f.upload("/uploads/scan.png", scan.String())
	f.ask("Go.")
	results := f.results()
	wantIn(t, results[0], "has 1 page")
	wantEqual(t, results[1], results[2])
	wantIn(t, results[3], "(page 1, transcribed): The deposit is 900 euros.")
	wantEqual(t, looks, 1)
	citation := lastReply(f).Citations[0]
	wantEqual(t, fmt.Sprint(citation.Verified, citation.Transcribed, citation.Page), "true true 1")
}

func TestACitationLeadsToItsOwnFileAndVersion(t *testing.T) {
	f := newFixture(t, say(`It is [1](cite:/uploads/first (1).html "notice period is 94 days").`))
	f.upload("/uploads/first (1).html", leasePage)
	f.upload("/uploads/second.txt", "The notice period is 30 days.")
	f.ask("Go.")
	citation := lastReply(f).Citations[0]
	f.upload("/uploads/first (1).html", "<html>changed</html>")
	excerpt, err := cite.Around(t.Context(), f.Store, *citation.Passage)
	f.must(err)
	wantIn(t, excerpt.Before, "# Lease")
	wantIn(t, excerpt.Passage, "notice period is", "94 days")
	wantEqual(t, citation.Hash, dataOf[*event.FileChanged](f.Events())[0].Hash)
	wantEqual(t, len(f.sent()), 1)
}

func TestAWrongQuotationGoesBackOnce(t *testing.T) {
	wrong := say(`[1](cite:/a.txt "is 4 days") [2](cite:/a.txt "94 days") [3](cite:/b.txt "x") [4](cite:/a.txt)`)
	f := newFixture(t, wrong, wrong, wrong)
	f.upload("/a.txt", "It is 94 days.")
	f.ask("Go.")
	wantEqual(t, len(f.sent()), 2)
	wantIn(t, textOf(f.lastRequest()), `"is 4 days": These words are not in the file.`, "/b.txt does not exist")
	var verified []bool
	for _, citation := range lastReply(f).Citations {
		verified = append(verified, citation.Verified)
	}
	wantEqual(t, fmt.Sprint(verified), "[false true false false]")
}

func TestADeliverableHasItsCitationsAndSources(t *testing.T) {
	report := `[1](cite:/a.txt "94 days") [2](cite:/a.txt "95 days")`
	f := newFixture(t,
		call("write_file", "file_path", "/outputs/direct.md", "content", report),
		calls(eval(`const a = await tools.read_file({file_path: "/a.txt"}); 0`)),
		calls(eval(fmt.Sprintf(`await tools.write_file({file_path: "/outputs/code.md", content: %q}); "written"`, report))),
	)
	f.upload("/a.txt", "It is 94 days.")
	f.ask("Go.")
	wantIn(t, f.results()[0], "95 days")
	wantIn(t, f.results()[2], "written", "95 days")
	changes := dataOf[*event.FileChanged](f.Events())
	for _, change := range changes[1:] {
		wantEqual(t, change.Citations[0].Verified && !change.Citations[1].Verified, true)
	}
	wantEqual(t, fmt.Sprint(changes[2].Sources), fmt.Sprint([]event.Source{{Path: "/a.txt", Hash: changes[0].Hash}}))
}

func TestCodeIsToldWhatItsSearchLeftOut(t *testing.T) {
	f := newFixture(t, calls(eval(`(await tools.grep({pattern: "x"})).length`)))
	f.upload("/uploads/a.txt", "x")
	f.upload("/uploads/empty.pdf", "")
	f.ask("Go.")
	wantIn(t, f.results()[0], "1\n[Not searched: /uploads/empty.pdf")
}
