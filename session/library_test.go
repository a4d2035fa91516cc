package session

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

const shelf = "/library/shelf/"

func createLibrary(t *testing.T, store *Store) *Library {
	t.Helper()
	ok(store.PutLibrary("shelf", "owner", LibrarySettings{}))(t)
	library := ok(store.Library("shelf", "owner"))(t)
	if strings.HasSuffix(t.Name(), "/follower") {
		config := store.config
		config.Dir = t.TempDir()
		must(t, openWith(t, config).carry(t.Context(), library.id, change{}))
	}
	return library
}

// found waits until nothing is pending, and joins the paths of a search's hits.
func found(t *testing.T, library *Library, words string) string {
	t.Helper()
	for ok(library.Status())(t).Pending > 0 {
		time.Sleep(5 * time.Millisecond)
	}
	var paths []string
	for _, hit := range ok(library.Search(t.Context(), workspace.Query{Words: words, Path: "/", Limit: 10}))(t).Hits {
		paths = append(paths, strings.TrimPrefix(hit.Path, shelf))
	}
	return strings.Join(paths, " ")
}

func TestALibraryIsReadSearchedPurgedAndDeleted(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		store := openStore(t, dir, StoreLimits{})
		library := createLibrary(t, store)
		ok(library.PutFile(shelf+"lease.html", strings.NewReader(leasePage), ""))(t)
		ok(library.PutFile(shelf+"pay.txt", strings.NewReader("The quokka is paid monthly."), ""))(t)
		wantEqual(t, found(t, library, "rent"), "lease.html")
		wantEqual(t, found(t, library, "quokka"), "pay.txt")

		wantEqual(t, len(ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations), 0)
		_, err := store.Conversation(library.id, "owner")
		wantCode(t, err, fault.NotFound)
		wantEqual(t, ok(store.DeleteIdleSince(time.Now().Add(time.Hour)))(t), 0)
		wantEqual(t, ok(store.Used("owner"))(t).Bytes, ok(library.Status())(t).Bytes)

		must(t, library.PurgeFile(workspace.VersionRef{Path: shelf + "pay.txt"}, false))
		wantEqual(t, found(t, library, "quokka monthly"), "lease.html")
		<-store.keepIndexed(library.id)
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("quokka")), false)
		wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 0)

		must(t, library.Delete())
		must(t, store.Refresh())
		wantEqual(t, len(ok(store.Libraries("owner"))(t)), 0)
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("rent is due")), false)
	})
}

func TestAPurgeInALargeLibraryOverwritesInPlace(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir, StoreLimits{})
	library := createLibrary(t, store)
	secrets := map[string][]byte{"small": noise(1, 200), "middling": noise(2, 20_000), "large": noise(3, 700_000)}
	for n := range 12 {
		ok(library.PutFile(fmt.Sprint(shelf, n), bytes.NewReader(noise(byte(10+n), 600_000)), ""))(t)
		for name, secret := range secrets {
			ok(library.PutFile(shelf+name, bytes.NewReader(secret[:len(secret)-n%2]), ""))(t)
		}
	}
	before := ok(os.Stat(store.folder.Log(library.id)))(t)
	for name, secret := range secrets {
		wantEqual(t, bytes.Contains(stored(t, dir), secret[100:150]), true)
		must(t, library.PurgeFile(workspace.VersionRef{Path: shelf + name}, false))
		left := stored(t, dir)
		for at := 0; at+32 < len(secret); at += max(len(secret)/40, 32) {
			wantEqual(t, bytes.Contains(left, secret[at:at+32]), false)
		}
	}
	wantEqual(t, os.SameFile(before, ok(os.Stat(store.folder.Log(library.id)))(t)), true)
	ok(library.PutFile(shelf+"later", bytes.NewReader(noise(9, 900_000)), ""))(t)
	must(t, store.Close())
	must(t, logfile.Verify(store.folder.Log(library.id)))
}

func TestALibraryTakesUpItsWorkAfterARestart(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir, StoreLimits{})
	store.sandbox.Close() // so that the reading is cut off
	library := createLibrary(t, store)
	ok(library.PutFile(shelf+"lease.html", strings.NewReader(leasePage), ""))(t)
	ok(library.PutFile(shelf+"pay.txt", strings.NewReader("The quokka is paid."), ""))(t)
	old := ok(library.PutFile(shelf+"old.html", strings.NewReader(strings.Replace(leasePage, "rent", "deposit", 1)), ""))(t)
	c := create(t, store)
	for _, data := range []event.Data{
		&event.LibrariesMounted{Libraries: []event.Library{{Name: "shelf"}}},
		&event.AssistantMessage{Calls: []event.Call{{ID: "1", Name: "read_file"}}},
		&event.ToolStarted{Call: "1", Name: "read_file", Arguments: []byte(`{"file_path": "` + shelf + `pay.txt"}`)},
		&event.ToolFinished{Call: "1", Name: "read_file", Output: "The quokka is paid."},
	} {
		must(t, c.record(data))
	}
	must(t, store.with(library.id, func(l *live, _ *logfile.File) error {
		writer := ok(l.libraryWriter())(t)
		must(t, writer.record(&event.FileRead{Path: old.Path, Hash: old.Hash, Error: "An older reader has refused it."}))
		return writer.record(&event.LibraryReread{Reader: "older"})
	}))
	must(t, library.write(change{Purge: &purge{File: workspace.VersionRef{Path: shelf + "pay.txt"}}})) // and does not spread it
	must(t, store.Close())
	wantEqual(t, bytes.Contains(stored(t, dir), []byte("quokka")), true)

	store = openStore(t, dir, StoreLimits{})
	store.Resume()
	library = ok(store.Library("shelf", "owner"))(t)
	for len(ok(store.db.Catalogue.Active())(t)) > 0 || found(t, library, "deposit") == "" {
		time.Sleep(5 * time.Millisecond)
	}
	wantEqual(t, found(t, library, "rent"), "lease.html")
	must(t, store.Close())
	wantEqual(t, bytes.Contains(stored(t, dir), []byte("quokka")), false)
}

func TestALibraryMovesIntoAClusterAndIsInItsBackup(t *testing.T) {
	dir := t.TempDir()
	store := openWith(t, Config{Dir: dir})
	ok(createLibrary(t, store).PutFile(shelf+"lease.html", strings.NewReader(leasePage), ""))(t)
	must(t, store.Close())

	node := openWith(t, Config{Dir: t.TempDir(), NATS: startNATS(t).ClientURL()})
	ok(node.CopyFolder(state.Folder(dir), func(_ string, fault error) { t.Error(fault) }))(t)
	node.Resume()
	wantEqual(t, found(t, ok(node.Library("shelf", "owner"))(t), "rent"), "lease.html")

	backup, restored := ok(os.CreateTemp(t.TempDir(), ""))(t), t.TempDir()
	must(t, node.Backup(backup))
	must(t, backup.Close())
	must(t, Restore(backup.Name(), restored))
	ok(Verify(state.Folder(restored), func(_ string, fault error) { t.Error(fault) }))(t)
	wantEqual(t, found(t, ok(openWith(t, Config{Dir: restored}).Library("shelf", "owner"))(t), "rent"), "lease.html")
}

func TestALibrarysFileIsOneWhicheverWayItsAccentsAreWritten(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir, StoreLimits{})
	ok(store.PutLibrary("Verträge", "owner", LibrarySettings{}))(t)
	library := ok(store.Library("Verträge", "owner"))(t)
	composed, decomposed := library.Folder()+"Müller.txt", library.Folder()+"Mu\u0308ller.txt"
	ok(library.PutFile(decomposed, strings.NewReader("A quokka."), ""))(t)
	ok(library.PutFile(composed, strings.NewReader("Another quokka."), ""))(t)
	wantEqual(t, len(ok(library.Files())(t)), 1)
	must(t, library.DeleteFile(composed))
	ok(library.PutFile(composed, strings.NewReader("A third quokka."), ""))(t)
	must(t, library.PurgeFile(workspace.VersionRef{Path: composed}, false))
	must(t, store.Close())
	wantEqual(t, bytes.Contains(stored(t, dir), []byte("quokka")), false)
}

func TestALibraryStaysOpenUntilEveryRunHasBeenHalted(t *testing.T) {
	var store *Store
	halted := 0
	store = openWith(t, Config{Dir: t.TempDir(), Observe: func(_ state.Summary, events []event.Event) {
		if events == nil {
			halted++
			ok(mount{store, "shelf", "owner"}.List("/"))(t)
		}
	}})
	createLibrary(t, store)
	for range 5 {
		ok(create(t, store).PutFile("/a", strings.NewReader("a"), ""))(t)
	}
	must(t, store.Close())
	wantEqual(t, halted, 5)
	wantEqual(t, len(store.lives()), 0)
}
