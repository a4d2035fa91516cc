package logfile

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func hasCode(err error, code fault.Code) bool {
	shown, ok := errors.AsType[*fault.Error](err)
	return ok && shown.Code == code
}

func newFile(t *testing.T) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.db")
	_, err := Create(path, event.Event{Seq: 1, Data: &event.ConversationCreated{Owner: "owner"}})
	must(t, err)
	return reopen(t, path)
}

func reopen(t *testing.T, path string) *File {
	t.Helper()
	f, err := Open(path, Options{Spool: t.TempDir(), MaxBytes: 1 << 30, MaxFiles: 100})
	must(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

// crash returns the file as it is on disk now.
func crash(t *testing.T, f *File) *File {
	t.Helper()
	raw, err := os.ReadFile(f.path)
	must(t, err)
	path := filepath.Join(t.TempDir(), "c.db")
	must(t, os.WriteFile(path, raw, 0o600))
	return reopen(t, path)
}

func stage(f *File, size int) (event.File, error) {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(content)
	return workspace.StageUpload(f, "/f", bytes.NewReader(content), "")
}

func add(f *File, data event.Data) error {
	return f.Append(f.head.LastSeq, event.Event{Seq: f.head.LastSeq + 1, Data: data})
}

func TestOnlyTheWriterSeesWhatIsNotSynced(t *testing.T) {
	f := newFile(t)
	file, err := stage(f, 10)
	must(t, errors.Join(err, add(f, &event.FileChanged{File: file})))
	_, found, _ := f.Stat("/f")
	if events, _ := f.Events(1); !found || len(events) != 0 || crash(t, f).Head().LastSeq != 1 {
		t.Errorf("before Sync: found %v, events %v", found, events)
	}
	must(t, f.Sync())
	if _, found, _ = crash(t, f).Stat("/f"); !found {
		t.Error("a synced file did not survive a crash")
	}
	if err := f.Append(1, event.Event{Seq: 2, Data: &event.RunStarted{}}); !hasCode(err, fault.Conflict) {
		t.Errorf("appending at an old position: %v", err)
	}
}

func TestOrphansOfACrashAreSwept(t *testing.T) {
	f := newFile(t)
	waiting, err := stage(f, 1<<20)
	must(t, errors.Join(err, f.Sync()))
	crashed := crash(t, f)
	must(t, errors.Join(f.Tidy(), crashed.Tidy()))
	if head := crashed.Head(); head.Bytes != 0 || head.Orphans {
		t.Errorf("after the sweep: %+v", head)
	}
	must(t, add(f, &event.FileChanged{File: waiting})) // a live writer's content is spared
}

func TestAPurgeThatACrashCutOffIsFinished(t *testing.T) {
	f := newFile(t)
	file, err := workspace.StageUpload(f, "/f", bytes.NewReader([]byte("a secret")), "")
	must(t, errors.Join(err, add(f, &event.FileChanged{File: file}), f.Sync()))
	must(t, errors.Join(add(f, &event.FileChanged{File: event.File{Path: "/f"}, Deleted: true, Purged: true}), f.Sync()))
	crashed := crash(t, f)
	must(t, crashed.Tidy())
	if raw, _ := os.ReadFile(crashed.path); bytes.Contains(raw, []byte("a secret")) || crashed.Head().Purging {
		t.Error("the content is still there")
	}
}

func TestAFullDisk(t *testing.T) {
	f := newFile(t)
	f.db.MaxSize = 128 << 10
	must(t, add(f, &event.RunStarted{}))
	if _, err := stage(f, 1<<20); !hasCode(err, fault.NoSpace) {
		t.Errorf("an upload: %v", err)
	}
	must(t, f.Sync()) // the run has lost nothing by it

	file, err := stage(f, 200<<10)
	must(t, errors.Join(err, add(f, &event.FileChanged{File: file})))
	if err := f.Sync(); !hasCode(err, fault.NoSpace) {
		t.Errorf("a commit: %v", err)
	}
	if err := add(f, &event.RunFinished{}); !hasCode(err, fault.NoSpace) {
		t.Errorf("appending after events were lost: %v", err)
	}
	replayed := 0
	must(t, f.Replay(func(event.Event) { replayed++ }))
	must(t, errors.Join(add(f, &event.RunFinished{}), f.Sync()))
	if _, found, _ := f.Stat("/f"); found || replayed != 2 {
		t.Errorf("found %v, replayed %d", found, replayed)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	f := newFile(t)
	must(t, f.db.Update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(formatKey, []byte("99")) }))
	must(t, f.Close())
	if _, err := Open(f.path, Options{}); !hasCode(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
}

func TestAPurgeDestroysEditsThatWereUnderWay(t *testing.T) {
	f := newFile(t)
	edit := func(content string) {
		_, _, err := f.Stage("/f", bytes.NewReader([]byte(content)))
		must(t, errors.Join(err, f.Sync()))
	}
	holdsSecret := func() bool {
		raw, err := os.ReadFile(f.path)
		must(t, err)
		return bytes.Contains(raw, []byte("a secret"))
	}
	edit("a secret, edited before")
	must(t, errors.Join(add(f, &event.FileChanged{File: event.File{Path: "/f"}, Deleted: true, Purged: true}), f.Sync(), f.Tidy()))
	before := holdsSecret()
	edit("a secret, edited meanwhile")
	must(t, errors.Join(f.Abandon(), f.Tidy()))
	if before || holdsSecret() {
		t.Errorf("after the purge: %v; after closing: %v", before, holdsSecret())
	}
}

func TestLargeEventsDoNotCountTowardsTheLimit(t *testing.T) {
	f := newFile(t)
	must(t, add(f, &event.UserMessage{Text: string(make([]byte, 100<<10))}))
	f.orphans = true
	must(t, f.Sync())
	before := f.Head().Bytes
	if must(t, f.Tidy()); before != 0 || f.Head().Bytes != 0 {
		t.Errorf("%d bytes are counted, and %d after a sweep", before, f.Head().Bytes)
	}
}

// No kill can show this, since the system's cache outlives the process.
func TestASingleServerSyncsItsCommits(t *testing.T) {
	if db := newFile(t).db; db.NoSync || db.NoGrowSync {
		t.Error("the file is opened without syncing")
	}
}

func TestNobodySeesACommitThatIsStillBeingSynced(t *testing.T) {
	f := newFile(t)
	before := f.Head()
	must(t, errors.Join(add(f, &event.ConversationPinned{Pinned: true}), f.Sync()))
	f.durable = before // as between bbolt's write of its meta page and the end of the sync
	if events, err := f.Events(0); err != nil || len(events) != 1 {
		t.Errorf("got %d events and %v, with the head at event 1", len(events), err)
	}
}
