package provider

import (
	"bytes"
	"cmp"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

const maxErrorBody = 64 << 10

// refusal is a failure in a provider's own words, which may hold the key.
type refusal struct {
	status   int    // 0 inside a stream, unless the error names one
	code     string // its code and its type
	message  string
	window   int
	page     bool   // the body was HTML
	location string // where a redirect points
	limit    rateLimit

	unfinished bool // the model has worked, but the provider has no whole reply
}

func (r *refusal) Error() string { return "the provider refused the request" }

// refusalOf returns any answer but a success as an error.
func refusalOf(response *http.Response) error {
	if response.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status is enough to go on
	refused := parseRefusal(body)
	refused.status = response.StatusCode
	refused.limit.readHeader(response.Header)
	if location, err := response.Location(); err == nil {
		refused.location = location.Scheme + "://" + location.Host
	}
	return refused
}

// reported returns the error that a JSON answer or event carries under "error", or nil.
func reported(data []byte) error {
	if field := unwrapped(data).Get("error"); field.IsObject() || field.Str != "" {
		return parseRefusal(data)
	}
	return nil
}

// unfinished returns the error for a reply that the provider has ended early, for a reason that may not recur.
func unfinished(reason string) error { return &refusal{message: reason, unfinished: true} }

// parseRefusal reads an error in any provider's form.
func parseRefusal(body []byte) *refusal {
	if !gjson.ValidBytes(body) {
		if isPage(body) {
			return &refusal{page: true}
		}
		return &refusal{message: string(body), limit: rateLimitIn(gjson.Result{}, string(body))}
	}
	fields := unwrapped(body)
	if inner := fields.Get("error"); inner.IsObject() {
		fields = inner
	}
	refused := &refusal{
		code:    fields.Get("code").Str + " " + fields.Get("type").Str + " " + fields.Get("details.error_code").Str,
		message: cmp.Or(fields.Get("message").String(), fields.Get("error").Str, fields.Get("detail").String()),
		window:  int(fields.Get("n_ctx").Int()),
	}
	if upstream := fields.Get("metadata.raw").String(); upstream != "" { // OpenRouter passes on its provider's words here
		refused.message += ": " + upstream
	}
	refused.limit = rateLimitIn(fields.Get("details"), refused.message)
	if status := fields.Get("code").Int(); 400 <= status && status < 600 {
		refused.status = int(status)
	}
	return refused
}

// unwrapped takes an error out of the array that Gemini puts it in.
func unwrapped(data []byte) gjson.Result {
	value := gjson.ParseBytes(data)
	if value.IsArray() {
		return value.Get("0")
	}
	return value
}

func isPage(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }
