package harness

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func mustModel(t *testing.T, config ModelConfig) *Model {
	t.Helper()
	config.Name = "m"
	m, err := NewModel(config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// onModel opens a store with a real client as its model.
func onModel(t *testing.T, store *harnesstest.Store, config ModelConfig) *fixture {
	t.Helper()
	return openFixture(t, store, 0, nil, func(a *Agent) { a.Model = mustModel(t, config) })
}

func withLongFile(t *testing.T, config ModelConfig) *fixture {
	t.Helper()
	f := onModel(t, harnesstest.NewStore(), config)
	f.upload("/long.txt", strings.Repeat("The supplier shall deliver the goods within thirty days of the order, at its own cost.\n", 200))
	return f
}

func TestALongRunEndsOnEachProvider(t *testing.T) {
	const steps = 45 // of about 1,000 tokens each
	roomy := providertest.OllamaMachine{Largest: 40_960}
	for name, c := range map[string]struct {
		provider *providertest.Provider
		config   ModelConfig
		window   int // that the last step was fitted to
		refusals int
	}{
		"Ollama by its /v1":            {providertest.Ollama(t, steps, roomy), ModelConfig{URL: "/v1"}, 32_768, 0},
		"Ollama by its root":           {providertest.Ollama(t, steps, roomy), ModelConfig{}, 32_768, 0},
		"Ollama by name":               {providertest.Ollama(t, steps, roomy), ModelConfig{Provider: "ollama", URL: "/v1/"}, 32_768, 0},
		"Ollama with a small model":    {providertest.Ollama(t, steps, providertest.OllamaMachine{Largest: 16_384}), ModelConfig{URL: "/v1"}, 16_384, 0},
		"Ollama with a Modelfile":      {providertest.Ollama(t, steps, providertest.OllamaMachine{Largest: 40_960, Modelfile: 12_000}), ModelConfig{URL: "/v1"}, 12_000, 0},
		"Ollama on a large machine":    {providertest.Ollama(t, steps, providertest.OllamaMachine{Largest: 262_144, Loaded: 131_072}), ModelConfig{URL: "/v1"}, 131_072, 0},
		"Ollama on a small machine":    {providertest.Ollama(t, steps, providertest.OllamaMachine{Largest: 40_960, Memory: 20_000}), ModelConfig{URL: "/v1"}, 16_384, 2},
		"Ollama with a window of ours": {providertest.Ollama(t, steps, roomy), ModelConfig{URL: "/v1", ContextWindow: 20_000}, 20_000, 0},
		"Ollama with too much asked":   {providertest.Ollama(t, steps, providertest.OllamaMachine{Largest: 16_384}), ModelConfig{URL: "/v1", ContextWindow: 99_000}, 16_384, 1},
		"LM Studio":                    {providertest.LMStudio(t, steps, 12_288, "v1"), ModelConfig{URL: "/v1"}, 12_288, 0},
		"LM Studio 0.3":                {providertest.LMStudio(t, steps, 12_288, "v0"), ModelConfig{URL: "/v1"}, 12_288, 0},
		"LM Studio without its list":   {providertest.LMStudio(t, steps, 12_288, ""), ModelConfig{URL: "/v1"}, 12_288, 1},
		"Mistral":                      {providertest.Mistral(t, steps, 16_000), ModelConfig{URL: "/v1"}, 16_000, 2}, // one when the date follows a summary
		"DeepSeek":                     {providertest.DeepSeek(t, steps), ModelConfig{URL: "/v1"}, 32_768, 0},
		"Azure":                        {providertest.Azure(t, steps), ModelConfig{URL: "/openai/v1"}, 32_768, 1},
		"a cap on tokens a minute":     {providertest.Capped(t, steps, 15_000), ModelConfig{URL: "/v1", ContextWindow: 128_000}, 15_000, 1},
		"Anthropic":                    {providertest.Anthropic(t, steps), ModelConfig{Provider: "anthropic", Key: "key-1234"}, 200_000, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c.config.URL = c.provider.URL + c.config.URL
			f := withLongFile(t, c.config)
			f.ask("Count the deliveries.")
			wantEqual(t, lastReply(f).Text, "done")
			wantEqual(t, len(dataOf[*event.ToolFinished](f.Events())), steps)
			wantIn(t, c.provider.Last().Body, "Count the deliveries.", "Today is")
			calls := dataOf[*event.ModelCalled](f.Events())
			wantEqual(t, calls[len(calls)-1].Window, c.window)
			if refusals := c.provider.Refusals(); len(refusals) != c.refusals {
				t.Errorf("want %d refusals, got %q", c.refusals, refusals)
			}
			f.must(f.agent.Model.Check(t.Context()))
		})
	}
}

func TestAConversationMovesBetweenProviders(t *testing.T) {
	mistral, deepSeek := providertest.Mistral(t, 2, 99_000), providertest.DeepSeek(t, 2)
	ollama := providertest.Ollama(t, 2, providertest.OllamaMachine{Largest: 40_960})
	f := withLongFile(t, ModelConfig{Provider: "anthropic", URL: providertest.Anthropic(t, 2).URL, Key: "key-1234"})
	f.agent.Models = map[string]*Model{
		"mistral":  mustModel(t, ModelConfig{URL: mistral.URL + "/v1"}),
		"deepseek": mustModel(t, ModelConfig{URL: deepSeek.URL + "/v1"}),
		"ollama":   mustModel(t, ModelConfig{URL: ollama.URL + "/v1"}),
	}
	f.ask("One.")
	for _, name := range []string{"mistral", "deepseek", "ollama", "mistral", ""} {
		f.must(f.runner.Record("owner", &event.ModelChosen{Model: name, Effort: "high"}))
		f.ask("On to " + name)
	}
	wantEqual(t, len(dataOf[*event.ToolFinished](f.Events())), 8)
	mistral.Last().Want(t, "reasoning_effort", `"high"`)
	mistral.Last().Want(t, `messages.#(tool_calls.0.id=="abcde0001").content`, `[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]`)
	ollama.Last().Want(t, `messages.#(role=="tool")#.tool_name|0`, `"read_file"`)
	ollama.Last().Want(t, "options", `{"num_ctx":32768}`)
}

func TestStaleThinkingIsRefusedOnlyOnce(t *testing.T) {
	claude := providertest.Anthropic(t, 2)
	config := ModelConfig{Provider: "anthropic", URL: claude.URL, Key: "key-1234"}
	f := withLongFile(t, config)
	f.ask("One.")
	wantEqual(t, lastReply(f).Reasoning, "hm")
	f.upload("/memory/MEMORY.md", "This changes the system prompt.")
	for range 3 {
		claude.More(1)
		f.ask("Again.")
		f.close()
		f = onModel(t, f.Cut(int(f.last())), config)
	}
	wantEqual(t, len(claude.Refusals()), 1)
	claude.Last().Want(t, `messages.#.content|@flatten|#(type=="thinking")#|#`, "5")
}

func TestAWindowTooSmallIsRefusedAtSetUp(t *testing.T) {
	for name, provider := range map[string]*providertest.Provider{
		"Ollama":    providertest.Ollama(t, 0, providertest.OllamaMachine{Largest: 4096}),
		"LM Studio": providertest.LMStudio(t, 0, 4096, "v1"),
	} {
		t.Run(name, func(t *testing.T) {
			f := withLongFile(t, ModelConfig{URL: provider.URL + "/v1"})
			wantIn(t, fmt.Sprint(f.agent.Model.CheckWindow(t.Context())), "4096 tokens is too small", "larger context length")
			wantIn(t, f.end(f.send("Go."), event.Failed).Error, "4096 tokens is too small")
			wantEqual(t, len(provider.Requests()), 0)
			wantIn(t, fmt.Sprint(f.agent.Model.Check(t.Context())), "4096 tokens is too small")
		})
	}
	_, err := NewModel(ModelConfig{URL: "http://127.0.0.1:1/v1", ContextWindow: 4096})
	wantIn(t, fmt.Sprint(err), "too small")
}

func TestACapThatLeavesNoRoomSaysSo(t *testing.T) {
	f := withLongFile(t, ModelConfig{URL: providertest.Capped(t, 1, 2000).URL + "/v1"})
	wantIn(t, f.end(f.send("Go."), event.Failed).Error, "2000 tokens a minute", "Raise the account's limit")
}

func TestAnOllamaThatStartsLateIsRecognised(t *testing.T) {
	var up atomic.Bool
	server := providertest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !up.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/":
			fmt.Fprint(w, "Ollama is running")
		case r.URL.Path == "/api/tags":
			fmt.Fprint(w, `{"models":[{"name":"m:latest"}]}`)
		}
	})
	m := mustModel(t, ModelConfig{URL: server.Config.URL})
	for range 5 {
		wantIn(t, fmt.Sprint(m.Check(t.Context())), "502")
	}
	up.Store(true)
	names, err := m.List(t.Context())
	providertest.Equal(t, err, nil)
	providertest.Equal(t, names, []string{"m:latest"})
}

// resizable is a server whose window a person can change.
type resizable struct {
	model.Client
	window *int
}

func (r resizable) Size(context.Context) (model.Info, error) {
	return model.Info{ContextWindow: *r.window}, nil
}

func TestARaisedWindowIsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listed := 4096
		m := &Model{client: resizable{window: &listed}}
		wantEqual(t, m.contextWindow(t.Context()), 4096)
		listed = 16_384
		time.Sleep(windowRecheck)
		wantEqual(t, m.contextWindow(t.Context()), 16_384)

		m.learnWindow(4096)
		wantEqual(t, m.contextWindow(t.Context()), 4096)
		time.Sleep(windowRecheck)
		wantEqual(t, m.contextWindow(t.Context()), 16_384)

		m.learnWindow(9000)
		time.Sleep(windowAskInterval)
		wantEqual(t, m.contextWindow(t.Context()), 9000)
		listed = 65_536
		time.Sleep(windowAskInterval)
		wantEqual(t, m.contextWindow(t.Context()), 65_536)
	})
}

func TestASharedWindowTeachesNothingOfItsSize(t *testing.T) {
	contended := func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) {
		return nil, &model.Error{Message: "Context size has been exceeded.", Overflow: true, Contended: true}
	}
	long := strings.Repeat("A long finding. ", 2000)
	f := newFixture(t, say(long), say(long), contended, say("alone"), contended, contended)
	f.ask("One.")
	f.ask("Two.")
	f.ask("Three.")
	wantEqual(t, len(dataOf[*event.ContextCompacted](f.Events())), 0)
	f.ask("Four.")
	wantEqual(t, len(dataOf[*event.ContextCompacted](f.Events())), 1)
	wantEqual(t, f.agent.Model.contextWindow(t.Context()), 200_000)
}

func TestAnOutageIsOutlastedVisiblyAndHoldsUpNoDrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := time.Now().Add(9 * time.Minute)
		f := newFixture(t)
		f.policy = func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) {
			if time.Now().Before(back) {
				return nil, &model.Error{Message: "Overloaded.", Transient: true, Busy: true}
			}
			return &model.Reply{Text: "back"}, nil
		}
		f.ask("Go.")
		isNotice := func(d event.Delta) bool {
			return d.Kind == event.NoticeDelta && strings.Contains(d.Text, "Overloaded. Trying again in")
		}
		wantEqual(t, slices.ContainsFunc(f.Deltas(), isNotice), true)

		back = time.Now().Add(time.Hour)
		f.send("Again.")
		time.Sleep(time.Minute)
		began := time.Now()
		f.runner.Drain(t.Context())
		wantEqual(t, time.Since(began), 0)
	})
}

func TestCacheWritesCostMore(t *testing.T) {
	cost := Prices{Input: 2, Cached: 0.2, Output: 10}.cost(model.Usage{Input: 3e6, Cached: 1e6, CacheWrite: 1e6, Output: 1e6})
	wantEqual(t, cost, 2+0.2+2.5+10)
}
