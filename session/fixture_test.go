package session

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
)

// ok fails the test at an error, and otherwise returns the value: ok(call())(t).
func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		must(t, err)
		return value
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, code fault.Code) {
	t.Helper()
	if shown, is := errors.AsType[*fault.Error](err); !is || shown.Code != code {
		t.Errorf("got the error %v, want one with the code %s", err, code)
	}
}

func wantEqual[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.200v, want %.200v", any(got), any(want))
	}
}

// openStore opens a store whose agent is the tour, which needs no model. Closing it twice is harmless.
// In a test that conforms, it may be a node.
func openStore(t *testing.T, dir string, limits StoreLimits) *Store {
	t.Helper()
	return openWith(t, Config{Dir: dir, Limits: limits, NATS: clusterOf(t, dir)})
}

func openWith(t *testing.T, config Config) *Store {
	t.Helper()
	config.NATSReplicas, config.Logger = 1, slog.New(slog.NewTextHandler(t.Output(), nil))
	config.Agent = func(loop.AgentRef) (*harness.Agent, error) { return harness.Tour().Agent, nil }
	store := ok(Open(config))(t)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func create(t *testing.T, store *Store) *Conversation {
	t.Helper()
	id := ok(store.Start("owner", Start{Agent: "tour"}))(t).ID
	if path.Base(t.Name()) == "follower" {
		config := store.config
		config.Dir = filepath.Join(filepath.Dir(config.Dir), id)
		must(t, openWith(t, config).carry(t.Context(), id, change{}))
	}
	return ok(store.Conversation(id, "owner"))(t)
}

// startTour asks for no chart, because time stands still in a synctest bubble that waits for a child process.
func startTour(t *testing.T, c *Conversation) {
	t.Helper()
	tour := harness.Tour()
	ok(c.PutFile(tour.Path, bytes.NewReader(tour.Sample), ""))(t)
	must(t, c.Do(loop.Command{Type: "send", ID: "first", Text: "List the boiler's failures."}))
}

// until reads frames up to the batch that holds an event of a type.
func until(t *testing.T, subscription *Subscription, eventType string) (all []Frame) {
	t.Helper()
	for found := false; !found; {
		for _, frame := range ok(subscription.Next(t.Context()))(t) {
			all, found = append(all, frame), found || frame.Event != nil && frame.Event.Type() == eventType
		}
	}
	return all
}

func subscribe(t *testing.T, c *Conversation, after uint64) *Subscription {
	t.Helper()
	subscription := ok(c.Subscribe(after))(t)
	t.Cleanup(subscription.Close)
	return subscription
}

func content(t *testing.T, c *Conversation, path string) string {
	t.Helper()
	_, reader, err := c.OpenFile(path)
	must(t, err)
	defer reader.Close()
	return string(ok(io.ReadAll(reader))(t))
}

func noise(seed byte, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b)
	return b
}

// stored returns the bytes of every file in a data folder, and of every message in its cluster.
func stored(t *testing.T, dir string) (all []byte) {
	t.Helper()
	if url := clusterOf(t, dir); url != "" {
		for _, m := range messages(t, url) {
			all = append(all, m.Data...)
		}
	}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all = append(all, ok(os.ReadFile(path))(t)...)
		}
		return err
	}))
	return all
}

// crashCopy returns a data folder as a crash at this moment would leave it. Nothing may be committing.
func crashCopy(t *testing.T, dir string) string {
	t.Helper()
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}
