package telemetry

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/net/http/httpguts"
)

const (
	tracesPath     = "/v1/traces"
	defaultTimeout = 10 * time.Second
	// maxAttempts with doubling waits outlasts half a minute, which is when the SDK gives a batch up.
	maxAttempts = 6
)

// exporter sends spans to a collector as OTLP over HTTP.
type exporter struct {
	address  string
	header   http.Header
	compress bool
	client   *http.Client
}

// setting returns one of OpenTelemetry's variables for exporters. The one for traces wins.
func setting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

// collectorAddress returns where traces go, or "" if nowhere. The endpoint of the configuration wins over the variables.
func collectorAddress(endpoint string) string {
	whole := strings.TrimSpace(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"))
	switch {
	case endpoint != "":
		return strings.TrimSuffix(strings.TrimRight(endpoint, "/"), tracesPath) + tracesPath
	case setting("ENDPOINT") == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"):
		return ""
	case whole != "":
		return whole
	}
	return strings.TrimRight(setting("ENDPOINT"), "/") + tracesPath
}

// newExporter logs a variable that it cannot use and goes on, as OpenTelemetry's own exporters do.
func newExporter(address string) *exporter {
	e := &exporter{address: address, header: configuredHeader(), compress: setting("COMPRESSION") == "gzip"}
	e.header.Set("Content-Type", "application/x-protobuf")
	if e.compress {
		e.header.Set("Content-Encoding", "gzip")
	}
	config, err := configuredTLS()
	if err != nil {
		slog.Warn("cannot use a certificate for the collector of traces", "error", err)
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute,
	}
	e.client = &http.Client{Transport: transport, Timeout: defaultTimeout}
	if milliseconds, err := strconv.Atoi(setting("TIMEOUT")); err == nil {
		e.client.Timeout = time.Duration(milliseconds) * time.Millisecond
	}
	return e
}

func configuredHeader() http.Header {
	header := http.Header{}
	for pair := range strings.FieldsFuncSeq(setting("HEADERS"), func(r rune) bool { return r == ',' }) {
		name, escaped, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(escaped)
		if !found || err != nil || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			slog.Warn("an entry of OTEL_EXPORTER_OTLP_HEADERS is left out: write name=value, with the value escaped as in a URL")
			continue
		}
		header.Set(name, strings.TrimSpace(value))
	}
	return header
}

// configuredTLS returns what it could read, also with an error.
func configuredTLS() (config *tls.Config, failures error) {
	config = &tls.Config{}
	if file := setting("CERTIFICATE"); file != "" {
		config.RootCAs = x509.NewCertPool()
		authorities, err := os.ReadFile(file)
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			failures = cmp.Or(err, fmt.Errorf("%s holds no certificate in PEM", file))
		}
	}
	if file := setting("CLIENT_CERTIFICATE"); file != "" {
		own, err := tls.LoadX509KeyPair(file, setting("CLIENT_KEY"))
		if err != nil {
			return config, errors.Join(failures, err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, failures
}

// ExportSpans implements sdk.SpanExporter. It tries again while the collector is away or busy.
func (e *exporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if len(spans) == 0 {
		return nil
	}
	body := []byte(encodeSpans(spans))
	if e.compress {
		body = gzipped(body)
	}
	for attempt := 1; ; attempt++ {
		err := e.post(ctx, body)
		outage, temporary := errors.AsType[*outageError](err)
		if !temporary || attempt == maxAttempts {
			return err
		}
		select {
		case <-time.After(max(outage.retryAfter, time.Second<<(attempt-1))):
		case <-ctx.Done():
			return err
		}
	}
}

// Shutdown implements sdk.SpanExporter.
func (e *exporter) Shutdown(context.Context) error {
	e.client.CloseIdleConnections()
	return nil
}

// outageError is a failure after which the protocol has a client try again.
type outageError struct {
	error
	retryAfter time.Duration
}

var temporaryStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

func (e *exporter) post(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if err != nil {
		return &outageError{error: err}
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 500)) // the status is news enough if the body breaks off
	if response.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	err = fmt.Errorf("the collector answered %s: %q", response.Status, answer)
	if !slices.Contains(temporaryStatuses, response.StatusCode) {
		return err
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // without it, the usual wait
	return &outageError{error: err, retryAfter: time.Duration(seconds) * time.Second}
}

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(content) // a buffer takes everything
	_ = writer.Close()
	return out.Bytes()
}
