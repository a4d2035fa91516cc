package outside

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/textproto"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	binaryType    = "application/octet-stream"
)

// request is the part of an HTTP request that arguments decide. It has no place for a host.
type request struct {
	method string
	path   string // escaped
	query  url.Values
	header http.Header
	kind   string
	body   []byte
	accept string // the preferred type of the answer, if that is not plain JSON

	tool     string // its name, for notes
	pageable bool   // the tool has the argument allPages
}

func mediaType(contentType string) string {
	kind, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

func isJSON(kind string) bool {
	return strings.HasSuffix(kind, "/json") || strings.HasSuffix(kind, "+json")
}

func (r *request) setBody(contentType string, value any) error {
	r.kind = contentType
	file, isUpload := value.(*upload)
	switch kind := mediaType(contentType); {
	case isJSON(kind):
		r.body = text.JSON(value)
	case kind == formType:
		r.body = []byte(formValues(asObject(value)).Encode())
	case kind == multipartType:
		return r.setParts(asObject(value))
	case isUpload:
		r.body = file.content
		if strings.Contains(kind, "*") {
			r.kind = cmp.Or(file.file.Kind, binaryType)
		}
	default:
		r.body = []byte(plain(value))
	}
	return nil
}

func formValues(fields object) url.Values {
	values := url.Values{}
	for name, value := range fields {
		values[name] = texts(value)
	}
	return values
}

func (r *request) setParts(fields object) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range sortedKeys(fields) {
		for _, item := range asItems(fields[name]) {
			if err := writePart(form, name, item); err != nil {
				return err
			}
		}
	}
	err := form.Close()
	r.kind, r.body = form.FormDataContentType(), body.Bytes()
	return err
}

func writePart(form *multipart.Writer, name string, value any) error {
	if strings.ContainsAny(name, "\r\n") {
		return fault.New(fault.Invalid, "The name %.80q holds a line break, which a form cannot carry. Nothing was sent.", name)
	}
	header := textproto.MIMEHeader{}
	var content []byte
	switch value := value.(type) {
	case *upload:
		header.Set("Content-Disposition", multipart.FileContentDisposition(name, path.Base(value.file.Path)))
		header.Set("Content-Type", cmp.Or(value.file.Kind, binaryType))
		content = value.content
	case object:
		header.Set("Content-Disposition", `form-data; name="`+quotes.Replace(name)+`"`)
		header.Set("Content-Type", jsonType)
		content = text.JSON(value)
	default:
		return form.WriteField(name, plain(value))
	}
	part, err := form.CreatePart(header)
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

var quotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// send makes the request once. A status that is not a success is an error.
func (c *Client) send(ctx context.Context, d *destination, r request) (*reply, error) {
	for name, fixed := range d.url.Query() {
		// What the tool's address says, stands. Sending that in place of another value would belie an approval and the log.
		if given, ok := r.query[name]; ok && !slices.Equal(given, fixed) {
			return nil, fault.New(fault.Invalid, "The tool's address sets %s itself, so nothing was sent. Leave that argument out.", name)
		}
		delete(r.query, name)
	}
	address := d.url.Scheme + "://" + d.url.Host + "/" + strings.TrimPrefix(r.path, "/")
	if query := strings.Trim(d.url.RawQuery+"&"+r.query.Encode(), "&"); query != "" {
		address += "?" + query
	}
	return c.sendTo(ctx, d, address, r)
}

// sendTo is send with the address in place of the request's path and query.
func (c *Client) sendTo(ctx context.Context, d *destination, address string, r request) (*reply, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set("Accept", cmp.Or(r.accept, jsonType)+", */*;q=0.8")
	maps.Copy(outgoing.Header, r.header)
	if r.kind != "" {
		outgoing.Header.Set("Content-Type", r.kind)
	}
	response, err := d.client().Do(outgoing)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, fault.New(fault.Unavailable, "%s cannot be reached (%v), so nothing was sent. Try again later.",
			d.url.Host, failure.Err)
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the address, which repeats the arguments
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, c.refusal(response)
	}
	if response.ContentLength > maxMessage && r.method != http.MethodHead {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(response.Body)
	return &reply{url: response.Request.URL, code: response.StatusCode, header: response.Header, body: body}, err
}

var errTooLarge = fault.New(fault.TooLarge, "The call was made, but its answer is over the limit of %s. Ask for less at a time.",
	text.Size(maxMessage))

func (c *Client) refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxText)) // the status is news enough if the body breaks off
	code := fault.Invalid
	if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
		code = fault.Unavailable
	}
	words := cmp.Or(c.redactor.start(string(body)), "(no body)")
	if wait := response.Header.Get("Retry-After"); wait != "" {
		words += "\nRetry-After: " + c.redactor.start(wait)
	}
	return fault.New(code, "The service answered %s: %s", status(response.StatusCode), words)
}

func status(code int) string {
	return strings.TrimSpace(fmt.Sprint("HTTP ", code, " ", http.StatusText(code)))
}
