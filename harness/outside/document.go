package outside

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

// checkDocument is Check for an OpenAPI tool without a URL. The host of a document that must be fetched is checked then.
func (c *Client) checkDocument(t spec.Tool) error {
	var inline struct{ Servers openapi3.Servers }
	if json.Unmarshal(t.Document, &inline) != nil {
		_, err := c.headers(t, nil)
		return err
	}
	_, err := c.base(t, inline.Servers, nil)
	return err
}

// base is where all the operations go. Servers that single operations name do not count.
func (c *Client) base(t spec.Tool, servers openapi3.Servers, location *url.URL) (*destination, error) {
	if t.URL != "" {
		return c.destination(t, t.URL)
	}
	address := "/"
	if len(servers) > 0 && servers[0] != nil {
		address = servers[0].URL
		for name, variable := range servers[0].Variables {
			if variable != nil {
				address = strings.ReplaceAll(address, "{"+name+"}", variable.Default)
			}
		}
	}
	if location != nil {
		if absolute, err := location.Parse(address); err == nil {
			address = absolute.String()
		}
	}
	if _, err := parseAddress("url", address); err != nil {
		return nil, fault.New(fault.Invalid, "url: the document names no server with a whole address; give the service's base here.")
	}
	return c.destination(t, address)
}

// loadDocument returns a tool's document, and where it came from if it was fetched.
func (c *Client) loadDocument(ctx context.Context, t spec.Tool) (document *openapi3.T, location *url.URL, err error) {
	data := []byte(t.Document)
	if address := ""; json.Unmarshal(data, &address) == nil {
		if location, err = parseAddress("document", address); err != nil {
			return nil, nil, err
		}
		if data, err = c.fetch(ctx, t, location); err != nil {
			return nil, nil, fault.New(fault.Unavailable, "document: it could not be fetched. %v", err)
		}
	}
	loader := openapi3.NewLoader()
	loader.Context = ctx
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, other *url.URL) ([]byte, error) {
		return nil, errors.New("it refers to " + other.Redacted() + ", and other documents are never loaded; bundle it into one")
	}
	if document, err = loader.LoadFromData(data); err != nil {
		return nil, nil, fault.New(fault.Invalid, "document: it cannot be read as OpenAPI: %s.", c.redactor.start(err.Error()))
	}
	if !strings.HasPrefix(document.OpenAPI, "3.") {
		return nil, nil, fault.New(fault.Invalid, "document: it is not OpenAPI 3.x; convert it, if it is Swagger 2.")
	}
	return document, location, nil
}

// fetch sends the tool's headers along only if the document is on the host that they are meant for.
func (c *Client) fetch(ctx context.Context, t spec.Tool, location *url.URL) ([]byte, error) {
	d := &destination{url: location, network: c.network}
	if base, err := url.Parse(t.URL); t.URL == "" || err == nil && sameOrigin(base, location) {
		d.header, _ = c.headers(t, location) // none, if a secret is not bound there
	}
	got, err := c.send(ctx, d, request{method: http.MethodGet, path: location.EscapedPath()})
	if err != nil && (overLimit(err) || errors.Is(err, errTooLarge)) {
		return nil, fault.New(fault.TooLarge, "It is over the limit of %s.", text.Size(maxMessage))
	} else if err != nil {
		return nil, err
	}
	return got.body, nil
}
