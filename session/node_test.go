package session

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/state"
)

func TestNodesAgreeOnRecordsOfAnySize(t *testing.T) {
	url := startNATS(t).ClientURL()
	open := func() state.Records[string] {
		return state.Records[string]{File: openWith(t, Config{Dir: t.TempDir(), NATS: url}).Records(), Name: "notes"}
	}
	var writers sync.WaitGroup
	for node, records := range []state.Records[string]{open(), open(), open()} {
		must(t, records.Put(fmt.Sprint("large *.> ", node), new(strings.Repeat("ü", 1<<20))))
		writers.Go(func() {
			for n := range 100 {
				if err := records.Change("tally", func(old *string) (*string, error) { return new(*cmp.Or(old, new("")) + "|"), nil }); err != nil {
					t.Error(err)
				} else if err := records.Put(fmt.Sprint(node, n), new("x")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	late, sizes := open(), 0
	must(t, late.Scan("", func(_, value string) bool { sizes += len(value); return true }))
	wantEqual(t, sizes, 3*(2<<20)+300+300)
}

func TestAnUploadThatFailsLeavesNothingInTheCluster(t *testing.T) {
	url := startNATS(t).ClientURL()
	here, there := openWith(t, Config{Dir: t.TempDir(), NATS: url}), openWith(t, Config{Dir: t.TempDir(), NATS: url})
	c := create(t, here)
	pieces := func() uint64 {
		return ok(jetStream(t, url).Stream(t.Context(), "WERKBANK_CONTENT"))(t).CachedInfo().State.Msgs
	}
	_, err := c.PutFile("/a", io.LimitReader(rand.NewChaCha8([32]byte{}), 101<<20), "")
	wantCode(t, err, fault.NoSpace)
	wantEqual(t, pieces(), 0)

	must(t, there.Refresh())
	must(t, ok(there.Conversation(c.id, "owner"))(t).Delete())
	err = cluster.Origin{Mirror: here.home.(*node).mirror, ID: c.id, Leads: func() bool { return false }}.Put("late", bytes.NewReader(noise(1, 1<<20)), 1<<20)
	wantCode(t, err, fault.NotFound)
	wantEqual(t, pieces(), 0)
}

func TestAMirrorMissesNoValueThatIsReplacedAndStopsAtNone(t *testing.T) {
	url := startNATS(t).ClientURL()
	writer := ok(cluster.Connect(url, 1, slog.Default()))(t)
	defer writer.Close()
	shared := ok(writer.Follow(func(string, string, []byte) error { return nil }))(t)
	put := func(key, value string) {
		must(t, shared.Change("record", key, func([]byte) ([]byte, error) { return []byte(value), nil }))
	}
	for _, key := range []string{"a", "b", "c"} {
		put(key, "old")
	}
	reader, seen := ok(cluster.Connect(url, 1, slog.Default()))(t), map[string]string{}
	ok(reader.Follow(func(_, key string, value []byte) error {
		if seen[key] = string(value); key == "a" {
			put("b", "new")
		}
		return nil
	}))(t)
	reader.Close()
	wantEqual(t, fmt.Sprint(seen), "map[a:old b:new c:old]")

	put("notes\x00a", `"kept"`) // after three that name no collection's key
	wantEqual(t, *ok(state.Records[string]{File: openWith(t, Config{Dir: t.TempDir(), NATS: url}).Records(), Name: "notes"}.Get("a"))(t), "kept")
}

// BenchmarkJoin is a node's start-up, for each of 20,000 shared values.
func BenchmarkJoin(b *testing.B) {
	const values = 20_000
	config := Config{Dir: b.TempDir(), NATS: startNATS(b).ClientURL(), NATSReplicas: 1, Logger: slog.New(slog.DiscardHandler)}
	store := ok(Open(config))(b)
	for range values {
		id := newID()
		must(b, store.home.(*node).mirror.ChangeEntry(id, func(*cluster.Entry) *cluster.Entry {
			return &cluster.Entry{Summary: state.Summary{ID: id, Owner: id[:2], Title: "A lease", Updated: state.Now()}}
		}))
	}
	must(b, store.Close())
	for b.Loop() {
		must(b, ok(Open(config))(b).Close())
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*values), "µs/value")
}

func TestAQuestionThatIsLostIsRepeatedAndAnsweredOnce(t *testing.T) {
	url := startNATS(t).ClientURL()
	asker, owner := ok(cluster.Connect(url, 1, slog.Default()))(t), ok(cluster.Connect(url, 1, slog.Default()))(t)
	defer asker.Close()
	defer owner.Close()
	must(t, owner.KeepLease(func() error { return nil }))
	wire := jetStream(t, url).Conn()
	questions := ok(wire.SubscribeSync("werkbank.node." + owner.Node))(t)
	must(t, wire.Flush())
	answered := make(chan string)
	go func() {
		answer, err := asker.Ask(t.Context(), owner.Node, "c", []byte("ping"))
		answered <- fmt.Sprint(string(answer), " ", err)
	}()
	ok(questions.NextMsg(time.Minute))(t) // it has not reached the owner

	var calls atomic.Int32
	ready := make(chan struct{})
	must(t, owner.Serve(func(question []byte) []byte {
		calls.Add(1)
		<-ready
		return append(question, "-pong"...)
	}))
	for range 3 {
		ok(questions.NextMsg(time.Minute))(t)
	}
	close(ready)
	wantEqual(t, <-answered, "ping-pong <nil>")
	wantEqual(t, calls.Load(), 1)
}
