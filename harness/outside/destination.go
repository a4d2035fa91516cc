package outside

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
)

// destination is a tool's address, with the headers that go there and nowhere else.
type destination struct {
	url     *url.URL
	header  http.Header
	network *network
}

func (c *Client) destination(t spec.Tool, address string) (*destination, error) {
	u, err := parseAddress("url", address)
	if err != nil {
		return nil, err
	}
	header, err := c.headers(t, u)
	return &destination{url: u, header: header, network: c.network}, err
}

func parseAddress(field, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, fault.New(fault.Invalid, "%s: give an address such as https://erp.example/api, with no placeholder in its host.", field)
	}
	if u.User != nil || secretName.MatchString(address) {
		return nil, fault.New(fault.Invalid, "%s: an address holds no password or secret; put it into a header, as {{secret.NAME}}.", field)
	}
	return u, nil
}

var secretName = regexp.MustCompile(`\{\{\s*secret\.([^{}\s]*)\s*\}\}`)

// headers fills in the secrets for a host. Without one, it only checks that they exist.
func (c *Client) headers(t spec.Tool, u *url.URL) (http.Header, error) {
	header := http.Header{}
	for _, name := range sortedKeys(t.Headers) {
		var err error
		value := secretName.ReplaceAllStringFunc(t.Headers[name], func(reference string) string {
			wanted := secretName.FindStringSubmatch(reference)[1]
			secret, found := c.secrets[wanted]
			if !found {
				err = fault.New(fault.Invalid, "headers.%s: there is no secret %q; add it to the configuration file.", name, wanted)
			} else if u != nil && !secret.boundTo(u) {
				err = fault.New(fault.Invalid,
					"headers.%s: the secret %q is not bound to %s; add that to its hosts in the configuration file.", name, wanted, u.Host)
			}
			return strings.TrimSpace(secret.Value)
		})
		if err != nil {
			return nil, err
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fault.New(fault.Invalid,
				"headers.%s: the name or the value holds a character that a header cannot carry, such as a line break.", name)
		}
		header.Set(name, value)
	}
	if u == nil {
		return nil, nil
	}
	return header, nil
}

func (s Secret) boundTo(u *url.URL) bool {
	return slices.ContainsFunc(s.Hosts, func(host string) bool {
		return strings.EqualFold(host, hostAndPort(u)) || strings.EqualFold(strings.Trim(host, "[]"), u.Hostname())
	})
}

func hostAndPort(u *url.URL) string {
	standard := "80"
	if u.Scheme == "https" {
		standard = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), standard))
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(hostAndPort(a), hostAndPort(b))
}

func (d *destination) client() *http.Client {
	return &http.Client{Transport: d, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		const maxRedirects = 5
		if len(before) > maxRedirects {
			return fault.New(fault.Unavailable, "The service redirects more than %d times, which is the limit.", maxRedirects)
		}
		if next.Method != before[len(before)-1].Method && next.Response.StatusCode != http.StatusSeeOther {
			return http.ErrUseLastResponse // as a GET, the call would lose its body and yet seem to work
		}
		return nil
	}}
}

// RoundTrip is passed by every request, also by a redirect and by those of the MCP library.
func (d *destination) RoundTrip(request *http.Request) (*http.Response, error) {
	if !sameOrigin(request.URL, d.url) {
		return nil, fault.New(fault.Invalid,
			"The service redirects to %s://%s. A tool stays on its own host and scheme, so that was not followed.",
			request.URL.Scheme, request.URL.Host)
	}
	request = request.Clone(request.Context())
	for name, values := range d.header {
		if name != "Content-Type" { // the body's encoder has taken that into account
			request.Header[name] = values
		}
	}
	transport := d.network.single
	if repeatable(request.Method) {
		transport = d.network.pooled
	}
	response, err := transport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
	}
	return response, err
}

func repeatable(method string) bool { return method == http.MethodGet || method == http.MethodHead }

// network has two transports, because net/http sends some requests again when a connection that it has reused breaks.
type network struct{ pooled, single *http.Transport }

func newNetwork() *network {
	pooled := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
	single := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
	pooled.IdleConnTimeout, single.DisableKeepAlives = defaultTimeout, true
	return &network{pooled: pooled, single: single}
}
