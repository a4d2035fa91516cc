// Package provider owns the protocols that models speak, and the scripted model of the tour. A protocol's files begin
// with its name. The other files are shared: connections, request bodies made of prepared bytes, reading a stream, and
// turning a provider's failure into an error that a person can act on.
package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	defaultIdleTimeout = 10 * time.Minute
	maxRedirects       = 5
	maxResends         = 3
	staleWithin        = time.Second
	maxAnswer          = 64 << 20
)

// Config says how to reach one model. Its URL has been checked.
type Config struct {
	URL         string
	Key         string
	Name        string
	Window      int // tokens; 0 unless configured
	IdleTimeout time.Duration
}

// root returns the same server without the /v1 at the end of its URL, which is where local servers have an API of their own.
// It reports false for a URL that ends otherwise and is no root itself.
func (c Config) root() (Config, bool) {
	base, err := url.Parse(c.URL)
	if err != nil {
		return c, false
	}
	path, versioned := strings.CutSuffix(strings.TrimRight(base.Path, "/"), "/v1")
	base.Path, base.RawPath = path, ""
	c.URL = base.String()
	return c, versioned || path == ""
}

// host is the server's name, without its port.
func (c Config) host() string {
	base, err := url.Parse(c.URL)
	if err != nil {
		return ""
	}
	return strings.ToLower(base.Hostname())
}

// httpClient is shared by all models, so that a new configuration strands no connections.
var httpClient = &http.Client{
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 30 * time.Second,
		ForceAttemptHTTP2:   true,
		// Without pings, one dead HTTP/2 connection would stall every conversation until its idle time-out.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: time.Minute},
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     90 * time.Second,
	},
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
		if !sameOrigin || next.Method != first.Method || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// endpoint is one model at a provider's server, as one protocol reaches it. Each protocol's client embeds one.
// It is safe for concurrent use.
type endpoint struct {
	config Config
	base   url.URL
	header http.Header
	client *http.Client
	origin origin
	quirks learnedQuirks
}

// newEndpoint has each request carry the key as a bearer token, and the given header, which may be nil.
func newEndpoint(protocol string, config Config, header http.Header) *endpoint {
	config.IdleTimeout = cmp.Or(config.IdleTimeout, defaultIdleTimeout)
	endpoint := &endpoint{config: config, header: http.Header{"User-Agent": {"Werkbank"}}, client: httpClient}
	endpoint.origin = origin(protocol + " " + config.Name)
	if base, err := url.Parse(config.URL); err == nil {
		endpoint.base = *base
	}
	maps.Copy(endpoint.header, header)
	if config.Key != "" {
		endpoint.header.Set("Authorization", "Bearer "+config.Key)
	}
	return endpoint
}

// get decodes the JSON at path into value.
func (e *endpoint) get(ctx context.Context, path string, value any) error {
	return e.query(ctx, path, nil, value)
}

// query is get for a server that may want the question as a body.
func (e *endpoint) query(ctx context.Context, path string, body *requestBody, value any) error {
	return e.exchange(ctx, path, "list", body, func(answer *watchedBody) error {
		data, err := io.ReadAll(answer)
		if err != nil {
			return err
		}
		if json.Unmarshal(data, value) != nil {
			return e.notAnAPI(data)
		}
		return reported(data)
	})
}

// greeting returns the first words that the server shows at its URL.
func (e *endpoint) greeting(ctx context.Context) (greeting string, err error) {
	err = e.exchange(ctx, "", "list", nil, func(answer *watchedBody) error {
		start, err := io.ReadAll(io.LimitReader(answer, 256))
		greeting = strings.TrimSpace(string(start))
		return err
	})
	return greeting, err
}

// newRequest keeps the query of the configured URL, from which gateways take their version.
func (e *endpoint) newRequest(ctx context.Context, target, purpose string, body *requestBody) (*http.Request, error) {
	path, query, _ := strings.Cut(target, "?")
	address := e.base.JoinPath("/", path)
	address.RawQuery = strings.Trim(e.base.RawQuery+"&"+query, "&")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = e.header.Clone()
	request.Header.Set("X-Werkbank-Purpose", purpose)
	if body != nil {
		body.attach(request)
	}
	return request, nil
}

// exchange posts body, or gets if it is nil, and lets read consume a successful answer.
func (e *endpoint) exchange(ctx context.Context, path, purpose string, body *requestBody, read func(*watchedBody) error) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(e.config.IdleTimeout, func() { cancel(errIdle) })
	defer timer.Stop()

	request, err := e.newRequest(watched, path, purpose, body)
	if err != nil {
		return final("The model's URL is not valid. Check it.")
	}
	response, err := e.send(request)
	if err == nil {
		defer response.Body.Close()
		err = refusalOf(response)
	}
	if err == nil {
		err = read(&watchedBody{body: response.Body, timer: timer, patience: e.config.IdleTimeout})
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(context.Cause(watched), errIdle):
		return e.explain(errIdle)
	}
	return e.explain(err)
}

// send sends a request again at once if a connection kept from an earlier one gave no answer.
// llama.cpp closes its connection after a stream without saying so, just as the next step takes it up.
// A later failure is reported, since the provider may have begun to work, and each such request is to be metered.
func (e *endpoint) send(request *http.Request) (*http.Response, error) {
	var reused atomic.Bool
	ctx := httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GotConn: func(connection httptrace.GotConnInfo) { reused.Store(connection.Reused) },
	})
	for resends := 0; ; resends++ {
		attempt := request.WithContext(ctx)
		if request.GetBody != nil {
			attempt.Body, _ = request.GetBody() // ours cannot fail
		}
		began := time.Now()
		response, err := e.client.Do(attempt)
		if err == nil || !reused.Swap(false) || ctx.Err() != nil || resends == maxResends || time.Since(began) > staleWithin {
			return response, err
		}
	}
}

// watchedBody winds up the idle timer whenever bytes arrive, and bounds what a server can make us hold.
type watchedBody struct {
	body     io.Reader
	timer    *time.Timer
	patience time.Duration
	read     int // bytes
	events   int // that were decoded, and were not errors
}

func (w *watchedBody) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	if n > 0 {
		w.timer.Reset(w.patience)
	}
	w.read += n
	if w.read > maxAnswer {
		return 0, errTooLong
	}
	return n, err
}

// drain reads to the end, which frees the connection for the next step. A server that lingers loses the connection instead.
func (w *watchedBody) drain() {
	w.timer.Reset(250 * time.Millisecond)
	_, _ = io.Copy(io.Discard, w.body)
}
