package provider

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	maxQuote    = 500
	shortestKey = 4 // anything shorter is a placeholder, and hiding it would garble the words around it
)

var (
	errIdle    = errors.New("the server fell silent")
	errTooLong = errors.New("the answer is too long")
)

// explain words any failure of an exchange. It names the server by its host alone: the rest of a URL may be secret.
func (e *endpoint) explain(err error) *model.Error {
	if failure, ok := errors.AsType[*model.Error](err); ok {
		return failure
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return e.explainRefusal(refused)
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	network, _ := errors.AsType[*net.OpError](err)
	host := e.base.Host
	switch {
	case errors.Is(err, errIdle):
		return transient("The model's server at %s sent nothing for %s. If the model is that slow, raise the idle time-out.",
			host, e.config.IdleTimeout)
	case errors.Is(err, errTooLong):
		return final("The model's answer passed the limit of %d MB. Set an output limit on its server.", maxAnswer>>20)
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return final("The server at %s does not speak HTTPS. Begin the URL with http://.", host)
	case is[*tls.CertificateVerificationError](err):
		return final("The certificate of %s is not trusted (%s). Check the URL, or install the certificate of its authority.",
			host, e.quote(err.Error()))
	case is[*net.DNSError](err):
		return busy("The host %s was not found. Check the URL and the network.", e.base.Hostname())
	case network != nil && network.Op == "dial":
		return busy("Nothing is listening at %s (%s). Start the model's server, or check the URL.", host, network.Err)
	case is[*json.UnmarshalTypeError](err), is[*jsonv2.SemanticError](err):
		return final("The answer from %s does not follow the protocol (%s). Check the provider and the URL.", host, e.quote(err.Error()))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), is[*json.SyntaxError](err), is[*jsontext.SyntacticError](err):
		return transient("The answer from %s broke off before it was complete.", host)
	}
	return transient("The connection to %s failed: %s.", host, e.quote(err.Error()))
}

// notAnAPI explains a successful answer that is not of the protocol.
func (e *endpoint) notAnAPI(body []byte) *model.Error {
	if isPage(body) {
		return final("The server at %s answered with a web page, not as a model API. %s", e.base.Host, e.urlAdvice())
	}
	return final(`The server at %s did not answer as a model API. %s It sent: "%s"`, e.base.Host, e.urlAdvice(), e.quote(string(body)))
}

func (e *endpoint) urlAdvice() string {
	if strings.HasSuffix(strings.TrimRight(e.base.Path, "/"), "/v1") {
		return "Check the URL, and that the server speaks this provider's protocol."
	}
	return "Check the URL: with most servers it ends in /v1."
}

// quote makes a server's words fit to show: without secrets, on one line, and short.
func (e *endpoint) quote(said string) string {
	password, _ := e.base.User.Password()
	for _, secret := range []string{e.config.Key, url.QueryEscape(e.config.Key), password, e.base.RawQuery} {
		if len(secret) >= shortestKey {
			said = strings.ReplaceAll(said, secret, "[hidden]")
		}
	}
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text.Clip(strings.ToValidUTF8(said, ""), maxQuote), blank), " ")
}

func final(format string, args ...any) *model.Error {
	return &model.Error{Message: fmt.Sprintf(format, args...)}
}

func transient(format string, args ...any) *model.Error {
	return &model.Error{Message: fmt.Sprintf(format, args...), Transient: true}
}

func busy(format string, args ...any) *model.Error {
	return &model.Error{Message: fmt.Sprintf(format, args...), Transient: true, Busy: true}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// mentions reports whether err refuses a request for what is in it, with one of the phrases, which are in lower case.
func mentions(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && !failure.Busy && !failure.Begun && containsAny(strings.ToLower(failure.Message), phrases)
}

func containsAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
