package session

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

func TestContentOfAnySizeComesBackWhole(t *testing.T) {
	conforms(t, func(t *testing.T) {
		c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
		for i, size := range []int{0, 1, 1024, 1025, 256 << 10, 256<<10 + 1, 512 << 10, 9<<20 + 7} {
			want := noise(byte(i), size)
			wantEqual(t, ok(c.PutFile("/f", bytes.NewReader(want), ""))(t).Size, int64(size))
			wantEqual(t, content(t, c, "/f") == string(want), true)

			_, reader, err := c.OpenFile("/f")
			must(t, err)
			ok(reader.Seek(int64(size/2), io.SeekStart))(t)
			wantEqual(t, bytes.Equal(ok(io.ReadAll(reader))(t), want[size/2:]), true)
			must(t, reader.Close())
		}
	})
}

func TestARefusedUploadLeavesNothing(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{Upload: 2 << 20, Workspace: 3 << 20, Files: 3}))
		put := func(path string, content io.Reader) error {
			_, err := c.PutFile(path, content, "")
			return err
		}
		kept, refused := noise(1, 2<<20), noise(2, 2<<20+1)
		must(t, put("/d/f", bytes.NewReader(kept)))
		must(t, put("/copy", bytes.NewReader(kept))) // the same content is stored once

		wantCode(t, put("/d/f", bytes.NewReader(refused)), fault.TooLarge)
		wantCode(t, put("/d/f", bytes.NewReader(refused[:2<<20])), fault.TooLarge)
		for _, size := range []int{100, 600 << 10} {
			err := put("/d/f", io.MultiReader(bytes.NewReader(refused[:size]), iotest.ErrReader(io.ErrUnexpectedEOF)))
			wantEqual(t, errors.Is(err, io.ErrUnexpectedEOF), true)
		}
		wantCode(t, put("/d", strings.NewReader("x")), fault.Conflict)
		wantCode(t, put("/d/f/g", strings.NewReader("x")), fault.Conflict)
		wantCode(t, put("/../x", strings.NewReader("x")), fault.Invalid)
		must(t, put("/third", strings.NewReader("x")))
		wantCode(t, put("/fourth", strings.NewReader("x")), fault.TooLarge)

		wantEqual(t, content(t, c, "/d/f") == string(kept), true)
		wantEqual(t, len(ok(c.Files())(t)), 3)
		wantEqual(t, bytes.Contains(stored(t, dir), refused[:100]), false)
	})
}

func TestPurgingDestroysEveryVersion(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{}))
		small, large, shared := noise(1, 50), noise(2, 3<<20), noise(3, 5000)
		for _, version := range [][]byte{small, large, shared} {
			ok(c.PutFile("/secret", bytes.NewReader(version), ""))(t)
		}
		ok(c.PutFile("/other", bytes.NewReader(shared), ""))(t)
		must(t, c.DeleteFile("/secret"))
		before := stored(t, dir)
		wantEqual(t, bytes.Contains(before, small) && bytes.Contains(before, large[:100]), true)
		_, download, err := c.OpenFile("/other")
		must(t, err)
		defer download.Close()

		must(t, c.PurgeFile(workspace.VersionRef{Path: "/secret"}, false))
		after := stored(t, dir)
		wantEqual(t, bytes.Contains(after, small) || bytes.Contains(after, large[:100]), false)
		wantEqual(t, len(after) < 1<<20, true)
		wantEqual(t, bytes.Equal(ok(io.ReadAll(download))(t), shared), true)
		wantEqual(t, len(ok(c.Events(0))(t)), 7)
		wantCode(t, c.PurgeFile(workspace.VersionRef{Path: "/secret"}, false), fault.NotFound)
		must(t, c.Rename("Still writable"))
	})
}

func TestPurgingADocumentDestroysItsText(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{}))
		read := func(path, body string) *event.FileRead {
			subscription := subscribe(t, c, ok(c.Summary())(t).LastSeq)
			file := ok(c.PutFile(path, strings.NewReader("<html><body><h1>"+body+"</h1></body></html>"), ""))(t)
			until(t, subscription, "file.read")
			return ok(c.Reading(file.Hash))(t)
		}
		kept, purged := read("/kept.html", "Public"), read("/secret.html", "Secret")
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("# Secret")), true)
		must(t, c.PurgeFile(workspace.VersionRef{Path: "/secret.html"}, false))
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("Secret")), false)
		_, err := c.OpenContent(purged.Text)
		wantCode(t, err, fault.NotFound)
		wantEqual(t, ok(c.Passage(t.Context(), event.Passage{Text: kept.Text, Start: 2, End: 8}))(t).Passage, "Public")

		wantEqual(t, read("/again.html", "Secret").Text, purged.Text)
	})
}
