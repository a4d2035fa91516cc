package session

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/state"
)

// worked returns a conversation with a run, a renamed file that has two versions, and a purged one.
func worked(t *testing.T, store *Store) (c *Conversation, afterRun uint64) {
	t.Helper()
	c = create(t, store)
	ok(c.PutFile("/secret", strings.NewReader("a secret"), ""))(t)
	ok(c.PutFile("/a", bytes.NewReader(noise(1, 300<<10)), ""))(t)
	startTour(t, c)
	wantCode(t, c.Export(io.Discard), fault.Conflict)
	until(t, subscribe(t, c, 0), "run.finished")
	afterRun = ok(c.Summary())(t).LastSeq
	ok(c.PutFile("/a", strings.NewReader("second"), ""))(t)
	must(t, c.MoveFile("/a", "/b"))
	must(t, c.PurgeFile(workspace.VersionRef{Path: "/secret"}, false))
	return c, afterRun
}

func TestAForkHasThePastButNoUsage(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		store := openStore(t, t.TempDir(), StoreLimits{})
		c, afterRun := worked(t, store)
		_, err := c.Fork(afterRun - 1)
		wantCode(t, err, fault.Conflict)

		fork := ok(store.Conversation(ok(c.Fork(afterRun))(t).ID, "owner"))(t)
		wantEqual(t, content(t, fork, "/a") == string(noise(1, 300<<10)), true)
		wantEqual(t, len(ok(fork.Files())(t)), 3)
		wantEqual(t, ok(fork.Usage())(t), state.Usage{})
		must(t, fork.Do(loop.Command{Type: "send", ID: "first", Text: "More."}))
		until(t, subscribe(t, fork, afterRun), "run.finished")
		wantEqual(t, ok(c.Usage())(t).ModelCalls, 4)
	})
}

func said(t *testing.T, c *Conversation) string {
	var data []event.Data
	for _, e := range ok(c.Events(1))(t) {
		if e.Type() != "model.called" {
			data = append(data, e.Data)
		}
	}
	return string(ok(json.Marshal(data))(t))
}

func TestAnArchiveImportsWhole(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		c, _ := worked(t, openStore(t, t.TempDir(), StoreLimits{}))
		var archive bytes.Buffer
		must(t, c.Export(&archive))
		elsewhere := openStore(t, t.TempDir(), StoreLimits{})
		imported := ok(elsewhere.Conversation(ok(elsewhere.Import("colleague", bytes.NewReader(archive.Bytes())))(t).ID, "colleague"))(t)
		wantEqual(t, said(t, imported), said(t, c))
		versions := ok(imported.Versions("/b"))(t)
		must(t, imported.RestoreVersion(workspace.VersionRef{Path: "/b", Hash: versions[0].Data.(*event.FileChanged).Hash}))
		wantEqual(t, content(t, imported, "/b") == string(noise(1, 300<<10)), true)

		for _, damage := range [][2]string{
			{"second", "altered"}, {`"format":1`, `"format":2`}, {`"path":"/b"`, `"path":"/../b"`}, {`"seq":5,`, `"seq":6,`},
			{`"type":"run.finished"`, `"type":"run.resumed"`}, {`"type":"run.started"`, `"type":"conversation.created"`}, {`"thread":"main"`, `"thread":"other"`},
		} {
			_, err := elsewhere.Import("colleague", rewritten(t, archive.Bytes(), damage[0], damage[1]))
			wantCode(t, err, fault.Invalid)
		}
		_, err := elsewhere.Import("colleague", bytes.NewReader(archive.Bytes()[:500]))
		wantCode(t, err, fault.Invalid)
		wantEqual(t, len(ok(os.ReadDir(elsewhere.folder.Logs()))(t))+len(ok(os.ReadDir(elsewhere.folder.Spool()))(t)), 1)
	})
}

func rewritten(t *testing.T, archive []byte, old, replacement string) io.Reader {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, entry := range ok(zip.NewReader(bytes.NewReader(archive), int64(len(archive))))(t).File {
		raw := ok(io.ReadAll(ok(entry.Open())(t)))(t)
		ok(ok(w.Create(entry.Name))(t).Write(bytes.ReplaceAll(raw, []byte(old), []byte(replacement))))(t)
	}
	must(t, w.Close())
	return &out
}

func TestPurgingARenamedFileDestroysItsEarlierVersions(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{}))
		ok(c.PutFile("/old", strings.NewReader("a secret"), ""))(t)
		ok(c.PutFile("/taken", strings.NewReader("x"), ""))(t)
		wantCode(t, c.MoveFile("/old", "/taken"), fault.Conflict)
		must(t, c.MoveFile("/old", "/new"))
		must(t, c.PurgeFile(workspace.VersionRef{Path: "/new"}, false))
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("a secret")), false)
		must(t, c.Do(loop.Command{Type: "rewind", ID: "r", Seq: 3}))
		wantEqual(t, len(ok(c.Files())(t)), 1)
	})
}

func TestSearchFindsMessagesAndPinnedComeFirst(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		store := openStore(t, t.TempDir(), StoreLimits{})
		pinned := create(t, store)
		must(t, pinned.Pin(true))
		c, _ := worked(t, store)
		wantEqual(t, ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations[0].ID, pinned.id)
		found := ok(store.List(state.ListQuery{Owner: "owner", Text: "WORDS  were scripted"}))(t).Conversations
		wantEqual(t, len(found), 1)
		wantEqual(t, found[0].ID, c.id)
		wantEqual(t, strings.Contains(found[0].Match.Excerpt, "words were scripted"), true)
		wantEqual(t, len(ok(store.List(state.ListQuery{Owner: "owner", Text: "humidity"}))(t).Conversations), 0) // only in a tool's result
	})
}

func TestPurgingReachesANameThatWasRewound(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		c := create(t, openStore(t, dir, StoreLimits{}))
		ok(c.PutFile("/old", strings.NewReader("a secret"), ""))(t)
		must(t, c.MoveFile("/old", "/new"))
		must(t, c.Do(loop.Command{Type: "rewind", ID: "r", Seq: 2}))
		must(t, c.PurgeFile(workspace.VersionRef{Path: "/old"}, false))
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("a secret")), false)
	})
}
