package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/state"
)

func TestASecondStoreOnTheFolderIsRefused(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		dir := t.TempDir()
		openStore(t, dir, StoreLimits{})
		_, err := Open(Config{Dir: dir})
		wantCode(t, err, fault.Conflict)
	})
}

func TestSomebodyElsesConversationIsNotFound(t *testing.T) {
	conforms(t, func(t *testing.T) {
		store := openStore(t, t.TempDir(), StoreLimits{})
		_, err := store.Conversation(create(t, store).id, "stranger")
		wantCode(t, err, fault.NotFound)
		wantEqual(t, len(ok(store.List(state.ListQuery{Owner: "own"}))(t).Conversations), 0)
	})
}

func titles(t *testing.T, store *Store, query state.ListQuery) (all []string) {
	t.Helper()
	for query.Owner = "owner"; ; {
		page := ok(store.List(query))(t)
		for _, summary := range page.Conversations {
			all = append(all, summary.Title)
		}
		if query.Cursor = page.Next; page.Next == "" {
			return all
		}
	}
}

func TestTheListIsPagedSearchedAndRebuilt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		store := openStore(t, dir, StoreLimits{})
		for _, title := range []string{"Straße", "Lease", "Boiler", "Second lease", "Bu\u0308ro"} {
			time.Sleep(time.Second)
			must(t, create(t, store).Rename(title))
		}
		const want = "[Bu\u0308ro Second lease Boiler Lease Straße]"
		wantEqual(t, fmt.Sprint(titles(t, store, state.ListQuery{Limit: 2})), want)
		for text, found := range map[string]int{"LEASE": 2, "strasse": 1, "büro": 1, "%": 0} {
			wantEqual(t, len(titles(t, store, state.ListQuery{Text: text, Limit: 1})), found)
		}

		catalogue := filepath.Join(dir, "catalogue.db")
		for _, damage := range []func() error{
			func() error { return os.Remove(catalogue) },
			func() error { return os.Truncate(catalogue, 8192) },
			func() error { return os.WriteFile(catalogue, noise(1, 64<<10), 0o600) },
		} {
			must(t, store.Close())
			must(t, damage())
			must(t, os.WriteFile(store.folder.Log("broken"), []byte("not a database"), 0o600))
			store = openStore(t, dir, StoreLimits{})
			wantEqual(t, fmt.Sprint(titles(t, store, state.ListQuery{})), want)
		}
	})
}

func TestAnUnfinishedRunResumesAfterACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{}))
		startTour(t, c)
		until(t, subscribe(t, c, 0), "tool.finished")
		synctest.Wait()
		withCatalogue, without := crashCopy(t, dir), crashCopy(t, dir)
		must(t, os.Remove(filepath.Join(without, "catalogue.db")))

		for _, dir := range []string{withCatalogue, without} {
			store := openStore(t, dir, StoreLimits{})
			wantEqual(t, ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations[0].Status, "running")
			store.Resume()
			resumed := ok(store.Conversation(c.id, "owner"))(t)
			until(t, subscribe(t, resumed, 0), "run.finished")
			wantEqual(t, strings.HasPrefix(content(t, resumed, "/outputs/boiler-report.md"), "# Boiler"), true)
			wantEqual(t, ok(resumed.Usage())(t).ModelCalls, 4)
			wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 0)
		}
	})
}

func TestAnIdleConversationIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openStore(t, t.TempDir(), StoreLimits{})
		c := create(t, store)
		subscription := subscribe(t, c, 0)
		startTour(t, c)
		until(t, subscription, "run.finished")
		time.Sleep(2 * linger)
		synctest.Wait()
		wantEqual(t, store.live[c.id].file, nil)

		must(t, c.Rename("Awake"))
		wantEqual(t, len(until(t, subscription, "conversation.renamed")), 1)
		subscription.Close()
		time.Sleep(2 * linger)
		synctest.Wait()
		wantEqual(t, len(store.live), 0)
	})
}

func TestARepeatedCommandChangesNothing(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		dir := t.TempDir()
		store := openStore(t, dir, StoreLimits{})
		c := create(t, store)
		early := loop.Command{Type: "cancel", ID: "early"}
		must(t, c.Do(early))
		startTour(t, c)
		must(t, c.Do(early))
		frames := until(t, subscribe(t, c, 0), "run.finished")
		last := frames[len(frames)-1].Event
		wantEqual(t, last.Data.(*event.RunFinished).Status, event.Completed)

		must(t, store.Close())
		c = ok(openStore(t, dir, StoreLimits{}).Conversation(c.id, "owner"))(t)
		must(t, c.Do(loop.Command{Type: "send", ID: "first", Text: "Again."}))
		wantEqual(t, ok(c.Summary())(t).LastSeq, last.Seq)
	})
}

func TestCommandsPastALimitAreRefused(t *testing.T) {
	conforms(t, func(t *testing.T) {
		c := create(t, openStore(t, t.TempDir(), StoreLimits{Message: 10}))
		wantCode(t, c.Do(loop.Command{Type: "send", ID: "a", Text: "eleven byte"}), fault.TooLarge)
		wantCode(t, c.Do(loop.Command{Type: "send", Text: "no id"}), fault.Invalid)
		wantCode(t, c.Rename(" "), fault.Invalid)
		wantEqual(t, ok(c.Summary())(t).LastSeq, 1)
	})
}

func TestALargeEventComesBackWhole(t *testing.T) {
	conforms(t, func(t *testing.T) {
		c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
		text := strings.Repeat("ü<\n", 250_000)
		must(t, c.Do(loop.Command{Type: "send", ID: "a", Text: text}))
		ok(c.PutFile("/a", strings.NewReader("a"), ""))(t)
		must(t, c.PurgeFile(workspace.VersionRef{Path: "/a"}, false)) // a sweep must spare it
		wantEqual(t, ok(c.Events(1))(t)[0].Data.(*event.UserMessage).Text, text)
	})
}

func TestDeletingEndsTheRunAndRemovesTheFile(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		store := openStore(t, t.TempDir(), StoreLimits{})
		c := create(t, store)
		startTour(t, c)
		subscription := subscribe(t, c, 0)
		must(t, c.Delete())
		var err error
		for err == nil {
			_, err = subscription.Next(t.Context())
		}
		wantCode(t, err, fault.NotFound)
		wantCode(t, c.Rename("Back"), fault.NotFound)
		wantEqual(t, len(ok(os.ReadDir(store.folder.Logs()))(t)), 0)
		wantEqual(t, len(titles(t, store, state.ListQuery{})), 0)
	})
}

func TestACutOffFileHarmsOnlyItsConversation(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	damaged, sound := create(t, store), create(t, store)
	must(t, os.Truncate(store.folder.Log(damaged.id), 8192))
	_, err := damaged.Events(0)
	wantEqual(t, strings.Contains(fmt.Sprint(err), "damaged"), true)
	must(t, sound.Rename("Fine"))
	must(t, damaged.Delete())
}
