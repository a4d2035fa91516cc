package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/tracing"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// probe runs in the page before its own scripts.
const probe = `window.probe = {bytes: 0};
window.WebSocket = class extends WebSocket {
	constructor(address) { super(address); this.addEventListener("message", ({data}) => probe.bytes += data.length); }
};
probe.when = (selector) => new Promise((resolve) => {
	const watcher = new MutationObserver(() => {
		if (!document.querySelector(selector)) return;
		watcher.disconnect();
		requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))); // once it is painted
	});
	watcher.observe(document, {subtree: true, attributeFilter: ["aria-busy", "data-state"]});
});
probe.usable = probe.when('#conversation[aria-busy="false"]');`

func probed(b *testing.B, server *program) *browser {
	tab := signedIn(b, server)
	protocol(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe})
	return tab
}

// task is an event of Chromium's trace. Its times are in microseconds.
type task struct {
	Name      string
	Tid       int
	Dur, Tdur float64 // by the clock, and on a processor
	Args      struct{ Name string }
}

// tasksDuring returns what the pages' main threads do during an action.
func (b *browser) tasksDuring(action func()) []task {
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	var trace []task
	complete := make(chan struct{})
	must(b.t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *tracing.EventDataCollected:
			for _, raw := range event.Value {
				var t task
				if json.Unmarshal(raw, &t) == nil {
					trace = append(trace, t)
				}
			}
		case *tracing.EventTracingComplete:
			close(complete)
		}
	}))
	protocol(b, tracing.Start, tracing.StartParams{TraceConfig: &tracing.TraceConfig{IncludedCategories: []string{"disabled-by-default-devtools.timeline"}}})
	action()
	protocol(b, tracing.End, struct{}{})
	receive(b.t, complete, "the trace")
	main := map[int]bool{}
	for _, t := range trace {
		main[t.Tid] = main[t.Tid] || t.Args.Name == "CrRendererMain"
	}
	trace = slices.DeleteFunc(trace, func(t task) bool { return t.Name != "RunTask" || !main[t.Tid] })
	if len(trace) == 0 {
		b.t.Fatal("the trace has no task of a main thread")
	}
	return trace
}

// BenchmarkBrowserOpens measures from the start of the navigation until the end of the conversation is painted.
func BenchmarkBrowserOpens(b *testing.B) {
	for _, shape := range []struct {
		name        string
		runs, steps int
	}{{"empty", 0, 0}, {"1000 answers", 1000, 0}, {"200 runs", 200, 5}, {"one run", 1, 1250}} {
		b.Run(shape.name, func(b *testing.B) {
			server := startServer(b, servertest.NewModel(b))
			id, events := importRuns(server, shape.runs, shape.steps)
			tab := probed(b, server)
			var times []float64
			for b.Loop() {
				tab.open("/c/" + id)
				times = append(times, evaluate[float64](tab, "probe.usable"))
			}
			slices.Sort(times)
			b.ReportMetric(float64(len(events)), "events")
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(last(times), "worst-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// pacedModel writes its text at 2,500 words a second, many times as fast as a real one.
func pacedModel(b *testing.B, text string) []string {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		words := strings.SplitAfter(text, " ")
		if r.Header.Get("X-Werkbank-Purpose") != "step" {
			words = []string{"Title"}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		pace := time.NewTicker(10 * time.Millisecond)
		defer pace.Stop()
		for piece := range slices.Chunk(words, 25) {
			<-pace.C
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", jsonText(strings.Join(piece, "")))
			_ = http.NewResponseController(w).Flush()
		}
		fmt.Fprint(w, "data: [DONE]\n\n")
	}))
	b.Cleanup(model.Close)
	return []string{"--model-url", model.URL + "/v1", "--model", "paced", "--context-window", "200000"}
}

// exchange sends a message to a new conversation, and reports what the page spends until the run has ended.
func exchange(b *testing.B, server *program, message string) {
	tab := probed(b, server)
	var bytes, busy, longest, longestByClock float64
	for b.Loop() {
		tab.open("/c/" + server.NewConversation())
		evaluate[float64](tab, "probe.usable")
		evaluate[bool](tab, `$("#text").value = `+jsonText(message)+`; new Promise((r) => requestAnimationFrame(() => setTimeout(r, 0, true)))`)
		for _, t := range tab.tasksDuring(func() { evaluate[float64](tab, `$("#composer").requestSubmit(); probe.when(".ending")`) }) {
			busy, longest, longestByClock = busy+t.Tdur, max(longest, t.Tdur), max(longestByClock, t.Dur)
		}
		bytes = evaluate[float64](tab, "probe.bytes")
	}
	b.ReportMetric(bytes/1000, "kB")
	b.ReportMetric(busy/1000/float64(b.N), "main-thread-cpu-ms")
	b.ReportMetric(longest/1000, "longest-task-cpu-ms")
	b.ReportMetric(longestByClock/1000, "longest-task-ms")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkBrowserStreams(b *testing.B) {
	for _, shape := range []struct{ name, head, tenWords string }{
		{"paragraphs", "", "The tenant keeps the **room** in good repair all year.\n\n"},
		{"paragraph", "", "The tenant keeps the **room** in good repair all year. "},
		{"list", "", "1. The tenant keeps the **room** in good repair all year.\n"},
		{"table", "|a|b|c|\n|-|-|-|\n", "|The tenant keeps|the **room** in good|repair all year |\n"},
		{"code", "```python\n", "if room and tenant in lease: repair(room, 'all year', 12) # due\n"},
	} {
		for _, words := range []int{5_000, 20_000} {
			b.Run(fmt.Sprint(shape.name, "/", words), func(b *testing.B) {
				exchange(b, startServer(b, nil, pacedModel(b, shape.head+strings.Repeat(shape.tenWords, words/10))...), "Write.")
			})
		}
	}
}

func BenchmarkBrowserSendsALongMessage(b *testing.B) {
	exchange(b, startServer(b, servertest.NewModel(b), "--context-window", "200000"), longPaste())
}
