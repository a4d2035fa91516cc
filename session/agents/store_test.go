package agents

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/session/state"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, config Config) *Store {
	s := must(Open(config))
	t.Cleanup(s.Close)
	return s
}

func parse(document string) *spec.Definition {
	return must(spec.Parse([]byte(document)))
}

func put(t *testing.T, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestEveryRevisionOutlivesItsAgent(t *testing.T) {
	config := Config{Saved: state.Folder(t.TempDir()), Folder: t.TempDir()}
	put(t, filepath.Join(config.Folder, "filed.yaml"), "prompt: from a file")
	s := open(t, config)
	must(s.SaveDraft("desk", parse(`{prompt: published, input: {type: object, description: "a < b"}}`)))
	must(s.Publish("desk", "owner"))
	must(s.SaveDraft("desk", parse("prompt: only a draft")))
	began := map[loop.AgentRef]*spec.Definition{}
	for ref, prompt := range map[loop.AgentRef]string{{Name: "desk"}: "published", {Name: "desk", Draft: true}: "only a draft", {Name: "filed"}: "from a file"} {
		agent := must(s.Resolve(ref))
		if agent.Definition.Prompt != prompt {
			t.Errorf("%+v has the prompt %q", ref, agent.Definition.Prompt)
		}
		ref.Revision = agent.Revision
		began[ref] = agent.Definition
	}
	if err := s.Delete("desk"); err != nil {
		t.Fatal(err)
	}

	s = open(t, Config{Saved: config.Saved})
	for ref, want := range began {
		if got := must(s.Resolve(ref)).Definition; !reflect.DeepEqual(got, want) {
			t.Errorf("%+v resumed with %+v, want %+v", ref, got, want)
		}
		if _, err := s.Resolve(loop.AgentRef{Name: ref.Name}); err == nil {
			t.Errorf("%s can still begin a run", ref.Name)
		}
	}
	if _, err := s.Resolve(loop.AgentRef{Name: "desk", Revision: "../desk"}); err == nil {
		t.Error("a path passed for a revision")
	}
}

func TestPublishingTheSameDraftMakesOneVersion(t *testing.T) {
	s := open(t, Config{Saved: state.Folder(t.TempDir())})
	must(s.SaveDraft("desk", parse("prompt: one")))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { must(s.Publish("desk", "owner")) })
	}
	all.Wait()
	if entry := must(s.Get("desk")); entry.Version != 1 || entry.Changed || entry.Versions[0].Actor != "owner" {
		t.Errorf("got %+v", entry)
	}
}

func TestFormat1StillOpens(t *testing.T) {
	data := t.TempDir()
	if err := os.CopyFS(data, os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	s := open(t, Config{Saved: state.Folder(data)})
	entry := must(s.Get("desk"))
	if entry.Draft.Prompt != "three" || entry.Published.Prompt != "two" || must(s.At("desk", 1)).Prompt != "one" || !entry.Changed {
		t.Errorf("got %+v", entry)
	}
	if agent := must(s.Resolve(loop.AgentRef{Name: "desk"})); agent.Version != 2 || agent.Revision != entry.Versions[1].Revision {
		t.Errorf("got version %d, revision %s", agent.Version, agent.Revision)
	}
}

func TestUnreadableAgentIsLeftAsItIs(t *testing.T) {
	for content, part := range map[string]string{`{"format": 2, "draft": 7}`: "newer", `{"format": 1, "dra`: "damaged", `{}`: "damaged"} {
		data := t.TempDir()
		s, path := open(t, Config{Saved: state.Folder(data)}), filepath.Join(data, recordPath("desk"))
		put(t, path, content)
		if _, err := s.SaveDraft("desk", parse("prompt: new")); err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("saving over %s gave %v", content, err)
		}
		if string(must(os.ReadFile(path))) != content || len(must(s.List())) != 3 {
			t.Errorf("%s was changed, or spoils the list", content)
		}
	}
}

func TestGovernanceTakesEitherWayOnEitherHarness(t *testing.T) {
	s := open(t, Config{Saved: state.Folder(t.TempDir()), RequireHuman: true})
	for _, kind := range []string{"advanced", "standard"} {
		for rest, passes := range map[string]bool{
			"tools: [{name: ask, type: escalation, description: Asks.}]":              true,
			"guardrails: [{scope: agent, rule: {words: [refund]}, action: escalate}]": true,
			"guardrails: [{scope: agent, rule: {words: [refund]}, action: block}]":    false,
		} {
			must(s.SaveDraft("desk", parse("harness: "+kind+"\n"+rest)))
			if _, err := s.Publish("desk", "owner"); (err == nil) != passes {
				t.Errorf("%s with %s gave %v", kind, rest, err)
			}
		}
	}
}
