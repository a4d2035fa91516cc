package document

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

func commitTo(store *harnesstest.Store, data ...event.Data) error {
	last := uint64(len(store.Events()))
	var events []event.Event
	for i, d := range data {
		events = append(events, event.Event{Seq: last + uint64(i) + 1, Thread: event.Main, Data: d})
	}
	if err := store.Append(last, events...); err != nil {
		return err
	}
	return store.Sync()
}

// commitsTo returns a commit function that several goroutines may call.
func commitsTo(store *harnesstest.Store) func(context.Context, ...event.Data) error {
	var writing sync.Mutex
	return func(_ context.Context, data ...event.Data) error {
		writing.Lock()
		defer writing.Unlock()
		return commitTo(store, data...)
	}
}

func TestReaderNeedsOnlyFilesAPoolAndACommit(t *testing.T) {
	store := harnesstest.NewStore()
	commit := commitsTo(store)
	content := zipped("lease.html", "<!doctype html><html><body><p>The rent is due monthly.</p></body></html>")
	archive, err := workspace.Stage(store, "/uploads/deal.zip", strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	if err := commit(t.Context(), &event.FileChanged{File: archive}); err != nil {
		t.Fatal(err)
	}

	// The second Reader is as after a restart: it finds the readings, and makes none again.
	for range 2 {
		reader := NewReader(ReaderConfig{Files: store, Children: pool, Commit: commit})
		if err := reader.NoticeAll(); err != nil {
			t.Fatal(err)
		}
		if err := reader.AwaitUnpacking(t.Context()); err != nil {
			t.Fatal(err)
		}
		lease, err := workspace.Find(store, "/uploads/deal/lease.html")
		if err != nil {
			t.Fatal(err)
		}
		text, _, err := reader.Text(t.Context(), lease)
		if err != nil {
			t.Fatal(err)
		}
		reader.Stop()
		reader.Wait()

		stored, err := store.Open(text.Hash)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(stored); strings.TrimSpace(string(got)) != "The rent is due monthly." {
			t.Errorf("the text is %q", got)
		}
		readings := 0
		for _, e := range store.Events() {
			if _, ok := e.Data.(*event.FileRead); ok {
				readings++
			}
		}
		if readings != 2 {
			t.Errorf("%d readings are stored, want one of the archive and one of its file", readings)
		}
	}
}

func TestAnUploadOfContentThatIsBeingReadIsReadOnlyIfItUnpacks(t *testing.T) {
	for _, c := range []struct {
		extension, content string
		readings           int
	}{{".html", "<!doctype html><p>A lease.</p>", 1}, {".zip", zipped("a.txt", "1"), 2}} {
		store := harnesstest.NewStore()
		bothNoticed, readings := make(chan struct{}), 0
		reader := NewReader(ReaderConfig{Files: store, Children: pool, Commit: func(_ context.Context, data ...event.Data) error {
			<-bothNoticed
			readings++
			return commitTo(store, data...)
		}})
		for _, name := range []string{"/uploads/a", "/uploads/copy"} {
			file, err := workspace.Stage(store, name+c.extension, strings.NewReader(c.content))
			if err != nil {
				t.Fatal(err)
			}
			if err := commitTo(store, &event.FileChanged{File: file}); err != nil {
				t.Fatal(err)
			}
			reader.NoticeUpload(file, false)
		}
		close(bothNoticed)
		reader.Wait()
		reader.Stop()
		if readings != c.readings {
			t.Errorf("two %s files were read %d times", c.extension, readings)
		}
	}
}

// A job purges its working files at its end, under the lock that a reading needs in order to commit.
func TestCancelDoesNotWaitForACommit(t *testing.T) {
	store := harnesstest.NewStore()
	page, err := workspace.Stage(store, "/draft.html", strings.NewReader("<!doctype html><p>A draft.</p>"))
	if err != nil {
		t.Fatal(err)
	}
	var writing sync.Mutex
	waiting, outcome := make(chan struct{}), make(chan error, 1)
	reader := NewReader(ReaderConfig{Files: store, Children: pool, Commit: func(ctx context.Context, _ ...event.Data) error {
		close(waiting)
		writing.Lock()
		defer writing.Unlock()
		outcome <- ctx.Err()
		return ctx.Err()
	}})
	writing.Lock()
	reader.Notice(page)
	<-waiting
	reader.Cancel(page.Path)
	writing.Unlock()
	if err := <-outcome; !errors.Is(err, context.Canceled) {
		t.Errorf("the commit was told %v", err)
	}
	reader.Stop()
	reader.Wait()
}
