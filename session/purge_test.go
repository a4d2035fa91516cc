package session

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// recordRead stores a step in which a tool has read a file.
func recordRead(t *testing.T, c *Conversation, id, name, output string) {
	t.Helper()
	arguments := `{"file_path":"` + name + `"}`
	must(t, c.record(&event.AssistantMessage{Message: id, Calls: []event.Call{{ID: id, Name: "read_file", Arguments: arguments}}}))
	must(t, c.record(&event.ToolStarted{Call: id, Name: "read_file", Arguments: json.RawMessage(arguments)}))
	must(t, c.record(&event.ToolFinished{Call: id, Name: "read_file", Output: output}))
}

// readTwoFiles has results of each size that is stored in a way of its own.
func readTwoFiles(t *testing.T, c *Conversation) {
	t.Helper()
	ok(c.PutFile("/secret.txt", strings.NewReader("SECRET"), ""))(t)
	ok(c.PutFile("/public.txt", strings.NewReader("public"), ""))(t)
	recordRead(t, c, "small", "/secret.txt", "SECRET")
	recordRead(t, c, "other", "/public.txt", "STAYS")
	recordRead(t, c, "large", "secret.txt", strings.Repeat("SECRET ", 3000))
	huge := strings.Repeat("SECRET ", 90_000)
	if path.Base(t.Name()) == "follower" { // the request to the owner would be stored, which no tool's result ever is
		huge = "SECRET"
	}
	recordRead(t, c, "huge", "/secret.txt", huge)
}

func wantBlanked(t *testing.T, c *Conversation) {
	t.Helper()
	var outputs []string
	for _, e := range ok(c.Events(0))(t) {
		if finished, is := e.Data.(*event.ToolFinished); is {
			outputs = append(outputs, finished.Output)
		}
	}
	wantEqual(t, strings.ReplaceAll(strings.Join(outputs, " "), event.Blanked, "-"), "- STAYS - -")
}

func TestAPurgeBlanksTheStoredResults(t *testing.T) {
	conforms(t, func(t *testing.T) {
		dir := t.TempDir()
		store := openStore(t, dir, StoreLimits{})
		c := create(t, store)
		readTwoFiles(t, c)
		must(t, c.MoveFile("/secret.txt", "/renamed.txt"))
		must(t, c.PurgeFile(workspace.VersionRef{Path: "/renamed.txt"}, false))
		wantBlanked(t, c)
		wantEqual(t, bytes.Contains(stored(t, dir), []byte("SECRET")), false)
		must(t, c.Rename("Still writable"))

		if url := clusterOf(t, dir); url != "" { // a node that has never seen the conversation
			late := ok(openWith(t, Config{Dir: t.TempDir(), NATS: url}).Conversation(c.id, "owner"))(t)
			wantBlanked(t, late)
			wantEqual(t, content(t, late, "/public.txt"), "public")
		}
	})
}

func TestAPurgeThatWasCutOffIsFinished(t *testing.T) {
	dir := t.TempDir()
	c := create(t, openStore(t, dir, StoreLimits{}))
	readTwoFiles(t, c)
	var crashed string
	must(t, c.store.with(c.id, func(l *live, file *logfile.File) error {
		var doomed []workspace.FileHistory
		must(t, file.Index(func(index *workspace.History) { doomed = append(doomed, *index.At("/secret.txt")) }))
		must(t, ok(l.writer())(t).Purge("owner", doomed))
		crashed = crashCopy(t, dir)
		return nil
	}))
	wantEqual(t, bytes.Contains(stored(t, crashed), []byte("SECRET")), true)

	store := openStore(t, crashed, StoreLimits{})
	store.home.resume() // start-up does this in the background
	wantBlanked(t, ok(store.Conversation(c.id, "owner"))(t))
	must(t, store.Close())
	wantEqual(t, bytes.Contains(stored(t, crashed), []byte("SECRET")), false)
}
