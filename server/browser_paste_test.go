package server_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// BenchmarkBrowserPaste pastes some 40,000 tokens in 2,000 lines, and then types. Each figure is the main thread's processor time, up to the next frame.
func BenchmarkBrowserPaste(bench *testing.B) {
	b := signedIn(bench, startServer(bench, servertest.NewModel(bench)))
	command := func(name string) {
		protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Commands: []string{name}})
	}
	protocol(b, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	busy := func() float64 {
		reply, err := chromedp.Call(b.ctx, performance.GetMetrics, cdp.Empty{})
		must(bench, err)
		return 1000 * reply.Metrics[slices.IndexFunc(reply.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
	}
	timed := func(edit func()) float64 {
		start := busy()
		edit()
		evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))`)
		return busy() - start
	}
	text := strings.Repeat(strings.Repeat("Some forty thousand tokens of text, pasted. ", 2)+"\n", 2000)
	evaluate[bool](b, `$("#text").value = `+jsonText(text)+`; true`)
	command("selectAll")
	command("copy")
	var paste, key float64
	for bench.Loop() {
		timed(func() { command("selectAll"); command("deleteBackward") })
		paste += timed(func() { command("paste") })
		key += timed(func() { b.write("x") })
		b.until(`$("#text").textLength === ` + jsonText(len(text)+1))
	}
	bench.ReportMetric(paste/float64(bench.N), "ms/paste")
	bench.ReportMetric(key/float64(bench.N), "ms/key")
}
