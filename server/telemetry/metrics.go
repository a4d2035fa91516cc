// Package telemetry owns what operators watch: Prometheus metrics and OpenTelemetry traces. Both are folds of the
// conversations' events, and hold no content.
package telemetry

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// Metrics is safe for concurrent use.
type Metrics struct{ set *metrics.Set }

// NewMetrics returns a set that has counted nothing.
func NewMetrics() *Metrics {
	metrics.ExposeMetadata(true)
	return &Metrics{metrics.NewSet()}
}

var (
	labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	seconds      = []float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, 120, 600}
)

// series takes labels and their values in turn. No value may come from a model or a client, or there would be no end of series.
func series(name string, labels ...string) string {
	var pairs []string
	for i := 0; i < len(labels); i += 2 {
		pairs = append(pairs, labels[i]+`="`+labelEscapes.Replace(labels[i+1])+`"`)
	}
	return "werkbank_" + name + "{" + strings.Join(pairs, ",") + "}"
}

// Gauge adds a figure that is read at each scrape.
func (m *Metrics) Gauge(name string, read func() int) {
	m.set.NewGauge("werkbank_"+name, func() float64 { return float64(read()) })
}

// Request counts an HTTP request.
func (m *Metrics) Request(route string, status int, took time.Duration) {
	m.set.GetOrCreateCounter(series("http_requests_total", "route", route, "status", fmt.Sprint(status))).Inc()
	m.set.GetOrCreatePrometheusHistogramExt(series("http_request_duration_seconds", "route", route), seconds).Update(took.Seconds())
	slog.Debug("request", "route", route, "status", status, "ms", took.Milliseconds())
}

// Observe counts a conversation's events.
func (m *Metrics) Observe(conversation state.Summary, events []event.Event) {
	count := func(n int, name string, labels ...string) { m.set.GetOrCreateCounter(series(name, labels...)).Add(n) }
	for _, e := range events {
		switch data := e.Data.(type) {
		case *event.ModelCalled:
			count(1, "model_calls_total", "model", data.Model, "purpose", data.Purpose, "failure", data.Failure)
			count(data.InputTokens, "input_tokens_total", "model", data.Model)
			count(data.CachedTokens, "cached_tokens_total", "model", data.Model)
			count(data.OutputTokens, "output_tokens_total", "model", data.Model)
			durations := m.set.GetOrCreatePrometheusHistogramExt(series("model_call_duration_seconds", "model", data.Model), seconds)
			durations.Update(float64(data.Milliseconds) / 1000)
		case *event.ToolFinished:
			count(1, "tool_calls_total", "failed", fmt.Sprint(data.Error != ""))
		case *event.RunFinished:
			count(1, "runs_total", "agent", conversation.Agent, "status", data.Status)
			slog.Info("run finished", "conversation", conversation.ID, "run", e.Run, "agent", conversation.Agent, "status", data.Status)
		}
	}
}

// ServeHTTP answers a scrape.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	metrics.WriteFDMetrics(w)
}
