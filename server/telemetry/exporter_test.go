package telemetry

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
)

func someSpans() []sdk.ReadOnlySpan { return tracetest.SpanStubs{{Name: "chat \xff"}}.Snapshots() }

func TestWhereTracesGo(t *testing.T) {
	for _, c := range []struct{ flag, general, traces, disabled, want string }{
		{},
		{flag: "http://127.0.0.1:1/", general: "http://127.0.0.1:2", want: "http://127.0.0.1:1/v1/traces"},
		{flag: "http://127.0.0.1:1/v1/traces", want: "http://127.0.0.1:1/v1/traces"},
		{general: "http://127.0.0.1:2/otlp/", want: "http://127.0.0.1:2/otlp/v1/traces"},
		{general: "http://127.0.0.1:2", traces: "http://127.0.0.1:3/in", want: "http://127.0.0.1:3/in"},
		{general: "http://127.0.0.1:2", disabled: "true"},
	} {
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", c.general)
		t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", c.traces)
		t.Setenv("OTEL_SDK_DISABLED", c.disabled)
		if got := collectorAddress(c.flag); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestTheExportersVariablesApply(t *testing.T) {
	collector := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Basic a+b=" || r.Header.Get("X-Team") != "1,2" || r.Header.Get("X-General") != "" {
			t.Errorf("the header is %v", r.Header)
		}
		reader, err := gzip.NewReader(r.Body)
		if err != nil {
			t.Error(err)
			return
		}
		if body, _ := io.ReadAll(reader); !bytes.Contains(body, []byte("\x2a\x08chat \uFFFD")) {
			t.Errorf("the body is %q", body)
		}
	}))
	defer collector.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: collector.Certificate().Raw})
	if err := os.WriteFile(authority, certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("OTEL_EXPORTER_OTLP_CERTIFICATE", authority)
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-general=1")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_HEADERS", "Authorization=Basic%20a+b=, x-team = 1%2C2,broken")
	t.Setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
	if err := newExporter(collector.URL).ExportSpans(t.Context(), someSpans()); err != nil {
		t.Error(err)
	}
}

// statuses is a collector that answers with each in turn.
type statuses []int

func (s *statuses) RoundTrip(*http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Retry-After", "7")
	recorder.WriteHeader((*s)[0])
	*s = (*s)[1:]
	return recorder.Result(), nil
}

func TestOnlyABusyCollectorIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, start := newExporter("http://127.0.0.1:1"), time.Now()
		e.client.Transport = &statuses{503, 429, 200, 400}
		if err := e.ExportSpans(t.Context(), someSpans()); err != nil || time.Since(start) != 14*time.Second {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
		if err := e.ExportSpans(t.Context(), someSpans()); err == nil || !strings.Contains(err.Error(), "400") {
			t.Errorf("a refusal gave %v", err)
		}
	})
}
