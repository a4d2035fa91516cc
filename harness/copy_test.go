package harness

import (
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

const tinyPicture = "\x89PNG\r\n\x1a\n\x00\x00"

func copying(from, to string) step { return call("copy_file", "file_path", from, "to", to) }

func TestACopyHasTheOriginalsContent(t *testing.T) {
	f := newFixture(t, copying("/uploads/scan", "/outputs/scan.png"),
		calls(eval(`(await tools.copy_file({file_path: "/outputs/scan.png", to: "/b.png"})).path`)), call("delete_file", "file_path", "/uploads/scan"))
	f.upload("/uploads/scan", tinyPicture)
	f.ask("Copy it.")
	wantIn(t, f.results()[0], "Copied /uploads/scan to /outputs/scan.png")
	wantIn(t, f.results()[1], "/b.png")
	wantEqual(t, f.Content("/b.png"), tinyPicture)
	changes := dataOf[*event.FileChanged](f.Events())
	wantEqual(t, changes[1].Sources[0], event.Source{Path: "/uploads/scan", Hash: changes[0].Hash})
}

func TestACopyFakesNoFormat(t *testing.T) {
	for _, name := range []string{"/a.docx", "/a.pdf", "/a.svg", "/a.eml"} {
		refuses(t, copying("/a.txt", name), "/a.txt", "Dear Ann", "would not open")
	}
	for _, name := range []string{"/a.md", "/a.jpg"} {
		refuses(t, copying("/a.png", name), "/a.png", tinyPicture, "would not open")
	}
	refuses(t, copying("/a.txt", "/a.txt"), "/a.txt", "a", "itself")
}

func TestACopyDestroysNoDocument(t *testing.T) {
	f := newFixture(t, copying("/a.png", "/uploads/b.png"), copying("/a.txt", "/uploads/b.txt"))
	f.upload("/a.png", tinyPicture)
	f.upload("/uploads/b.png", tinyPicture+"b")
	f.upload("/a.txt", "a")
	f.upload("/uploads/b.txt", "b")
	f.ask("Copy them.")
	wantIn(t, f.results()[0], "would destroy")
	wantEqual(t, f.Content("/uploads/b.png"), tinyPicture+"b")
	wantIn(t, f.results()[1], "over /uploads/b.txt", "Tell them so")
}
