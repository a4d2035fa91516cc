package session

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/state"
)

var newSample = flag.String("new-sample", "", "write a sample data folder to this file, such as testdata/format-2.zip")

// sampleContents is what a sample's conversation showed to the build that stored it.
type sampleContents struct {
	Summary  state.Summary
	Usage    state.Usage
	Events   []event.Event
	Files    map[string][]byte
	Memories []recall.Memory
	Record   *string
	Ledger   state.Usage
}

func contentsOf(t *testing.T, store *Store) []byte {
	t.Helper()
	c := ok(store.Conversation(ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations[0].ID, "owner"))(t)
	all := sampleContents{
		ok(c.Summary())(t), ok(c.Usage())(t), ok(c.Events(0))(t), map[string][]byte{},
		ok(store.Memories("team", ""))(t), ok(state.Records[string]{File: store.Records(), Name: "notes"}.Get("a key"))(t),
		ok(store.Consumption(UsageQuery{By: "day", To: time.Now().AddDate(100, 0, 0)}))(t).Total,
	}
	for _, file := range ok(c.Files())(t) {
		all.Files[file.Path] = []byte(content(t, c, file.Path))
	}
	return ok(json.Marshal(all))(t)
}

// covers reports whether got holds all that want does. Later releases may add fields.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, is := got.(map[string]any)
		for key := range want {
			is = is && covers(object[key], want[key])
		}
		return is
	case []any:
		list, is := got.([]any)
		is = is && len(list) == len(want)
		for i := range want {
			is = is && covers(list[i], want[i])
		}
		return is
	}
	return got == want
}

// Samples are never rewritten: each stands for the data that people have.
func TestEveryStoredFormatOpensWhole(t *testing.T) {
	samples := ok(filepath.Glob("testdata/format-*.zip"))(t)
	wantEqual(t, len(samples) > 0, true)
	for _, sample := range samples {
		dir, archive := t.TempDir(), ok(zip.OpenReader(sample))(t)
		must(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
		opensWhole := func(t *testing.T, store *Store) {
			var got, want any
			must(t, json.Unmarshal(contentsOf(t, store), &got))
			must(t, json.Unmarshal(ok(os.ReadFile(filepath.Join(dir, "contents.json")))(t), &want))
			if !covers(got, want) {
				t.Errorf("%s has changed in opening", sample)
			}

			summary := ok(store.List(state.ListQuery{Owner: "owner"}))(t).Conversations[0]
			c := ok(store.Conversation(summary.ID, "owner"))(t)
			must(t, c.Do(loop.Command{Type: "send", ID: "later", Text: "Go on."}))
			until(t, subscribe(t, c, summary.LastSeq), "run.finished")
		}
		synctest.Test(t, func(t *testing.T) { opensWhole(t, openStore(t, dir, StoreLimits{})) })

		var dump clusterDump
		must(t, json.Unmarshal(ok(os.ReadFile(filepath.Join(dir, "cluster.json")))(t), &dump))
		opensWhole(t, openWith(t, Config{Dir: t.TempDir(), NATS: dump.load(t)}))
	}
}

// clusterDump is the same sample as a cluster has stored it.
type clusterDump struct {
	Streams  []jetstream.StreamConfig
	Messages []*jetstream.RawStreamMsg
}

func (d clusterDump) load(t *testing.T) (url string) {
	url = startNATS(t).ClientURL()
	js := jetStream(t, url)
	for _, config := range d.Streams {
		ok(js.CreateStream(t.Context(), config))(t)
	}
	for _, m := range d.Messages {
		m.Header.Del(jetstream.ExpectedLastSubjSeqHeader)
		ok(js.PublishMsg(t.Context(), &nats.Msg{Subject: m.Subject, Header: m.Header, Data: m.Data}))(t)
	}
	return url
}

func dumpOf(t *testing.T, dir string) []byte {
	url := startNATS(t).ClientURL()
	node := openWith(t, Config{Dir: t.TempDir(), NATS: url})
	ok(node.CopyFolder(state.Folder(dir), func(_ string, fault error) { t.Error(fault) }))(t)
	dump := clusterDump{Messages: messages(t, url)}
	for _, name := range streams {
		dump.Streams = append(dump.Streams, ok(jetStream(t, url).Stream(t.Context(), name))(t).CachedInfo().Config)
	}
	return ok(json.Marshal(dump))(t)
}

func TestWriteNewSample(t *testing.T) {
	if *newSample == "" {
		t.Skip("no -new-sample was asked for")
	}
	dir := t.TempDir()
	store := openStore(t, dir, StoreLimits{})
	c := create(t, store)
	tour := harness.Tour()
	for path, text := range map[string]string{"/uploads/売上.csv": "M\xfcller;1", "/uploads/chunks.txt": strings.Repeat("ab", 150_000), "/uploads/purged.txt": "gone"} {
		ok(c.PutFile(path, strings.NewReader(text), "windows-1252"))(t)
	}
	must(t, c.PurgeFile(workspace.VersionRef{Path: "/uploads/purged.txt"}, false))
	ok(c.PutFile(tour.Path, bytes.NewReader(tour.Sample[:8000]), ""))(t)
	must(t, c.Do(loop.Command{Type: "send", ID: "first", Text: tour.Question + strings.Repeat(" Please.", 3000)}))
	until(t, subscribe(t, c, 0), "run.finished")
	must(t, c.Rename("A sample"))
	ok(store.Remember(recall.Memory{Space: "team", Kind: "example", Request: "The notice period?", Answer: "97 days.", Author: "owner"}))(t)
	must(t, state.Records[string]{File: store.Records(), Name: "notes"}.Put("a key", new("a value")))
	must(t, os.WriteFile(filepath.Join(dir, "contents.json"), contentsOf(t, store), 0o600))
	must(t, store.Close())
	must(t, os.WriteFile(filepath.Join(dir, "cluster.json"), dumpOf(t, dir), 0o600))

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(t, archive.AddFS(os.DirFS(dir)))
	must(t, archive.Close())
	must(t, os.WriteFile(*newSample, packed.Bytes(), 0o644))
}
