package session

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/logfile"
)

const leasePage = "<!doctype html><html><body><p>The rent is due monthly.</p></body></html>"

func unread(t *testing.T, c *Conversation) int {
	t.Helper()
	return ok(query(c.Workspace, func(file *logfile.File) (int, error) { return file.Head().Unread, nil }))(t)
}

func awaitReading(t *testing.T, c *Conversation, path string) {
	t.Helper()
	for subscription := subscribe(t, c, 0); ; {
		for _, frame := range until(t, subscription, "file.read") {
			if frame.Event == nil {
				continue
			}
			if reading, is := frame.Event.Data.(*event.FileRead); is && reading.Path == path {
				return
			}
		}
	}
}

func TestUnpackingAndReadingGoOnAfterARestartUnasked(t *testing.T) {
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	ok(ok(packer.Create("lease.html"))(t).Write([]byte(leasePage)))(t)
	must(t, packer.Close())

	for name, url := range map[string]string{"single server": "", "another node": startNATS(t).ClientURL()} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			store := openWith(t, Config{Dir: dir, NATS: url})
			store.sandbox.Close() // so that the reading is cut off
			c := create(t, store)
			ok(c.PutFile("/uploads/deal.zip", bytes.NewReader(archive.Bytes()), ""))(t)
			must(t, store.Close())

			if url != "" {
				dir = t.TempDir()
			}
			store = openWith(t, Config{Dir: dir, NATS: url})
			store.Resume()
			c = ok(store.Conversation(c.id, "owner"))(t)
			awaitReading(t, c, "/uploads/deal/lease.html")
			wantEqual(t, unread(t, c), 0)
			wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 0)
		})
	}
}

func TestOnlyDocumentsThatAreThereWaitToBeRead(t *testing.T) {
	store := openWith(t, Config{Dir: t.TempDir()})
	store.sandbox.Close()
	c := create(t, store)
	put := func(path, content string) { ok(c.PutFile(path, strings.NewReader(content), ""))(t) }
	put("/uploads/a.html", leasePage)
	put("/uploads/a.html.html", leasePage)
	put("/uploads/notes.txt", "Plain text needs no reading.")
	put("/outputs/report.html", leasePage+" ")
	wantEqual(t, unread(t, c), 2)
	put("/uploads/a.html", leasePage+"  ")
	must(t, c.MoveFile("/uploads/a.html", "/uploads/b.html"))
	wantEqual(t, unread(t, c), 2)
	must(t, c.DeleteFile("/uploads/b.html"))
	wantEqual(t, unread(t, c), 1)
	must(t, c.DeleteFile("/uploads/a.html.html"))
	wantEqual(t, unread(t, c), 0)
	wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 0)
}

func TestACitationOfAnOlderReadingOpensAndIsLookedUpAgain(t *testing.T) {
	c := create(t, openWith(t, Config{Dir: t.TempDir()}))
	page := ok(c.PutFile("/outputs/lease.docx", strings.NewReader("<!doctype html><html><body><p>Rent: 9 0. <s>Pets are allowed.</s></p>"), ""))(t)
	misread := ok(c.PutFile("/old.txt", strings.NewReader("Rent: 90. Pets are allowed."), ""))(t)
	page.Binary = true
	must(t, c.record(&event.FileRead{Path: page.Path, Hash: page.Hash, Text: misread.Hash, Size: misread.Size}))

	reading := ok(c.Read(t.Context(), page))(t)
	wantEqual(t, reading.Text != misread.Hash, true)
	wantEqual(t, ok(c.Passage(t.Context(), event.Passage{Text: misread.Hash, Start: 6, End: 8}))(t).Passage, "90")
	for quote, holds := range map[string]bool{"Rent": true, "Rent: 90": false, "Pets are allowed": false} {
		wantEqual(t, ok(c.Holds(t.Context(), event.Citation{Quote: quote, Verified: true}, reading))(t), holds)
	}
}
