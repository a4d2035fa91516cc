package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// ConvertJSON turns the plain-text errors that libraries write for next (the mux's
// 404 and 405, a bad range, a bad WebSocket handshake) into problem documents.
func ConvertJSON(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replace := func(status int, text string) {
			switch status {
			case http.StatusNotFound:
				Refuse(w, status, fmt.Sprintf("There is nothing at %.200q. Check the address.", r.URL.Path))
			case http.StatusMethodNotAllowed:
				Refuse(w, status, fmt.Sprintf("This address does not take %.20s. It takes %s.", r.Method, w.Header().Get("Allow")))
			default:
				Refuse(w, status, cmp.Or(strings.TrimSpace(text), http.StatusText(status)))
			}
		}
		catcher := &errorCatcher{ResponseWriter: w, catches: isPlain, replace: replace}
		next.ServeHTTP(catcher, r)
		catcher.release()
	})
}

func isPlain(mediaType string) bool {
	return mediaType != MediaType && !strings.HasPrefix(mediaType, "text/html")
}

// Catch has next answer a request. If that is with a problem document, answer gets the refusal to send in its place.
func Catch(next http.Handler, w http.ResponseWriter, r *http.Request, answer func(*Refusal)) {
	replace := func(status int, text string) {
		var document Problem
		_ = json.Unmarshal([]byte(text), &document) // write has made it
		w.Header().Del("Content-Length")
		answer(&Refusal{status, document.Detail})
	}
	catcher := &errorCatcher{ResponseWriter: w, catches: func(mediaType string) bool { return mediaType == MediaType }, replace: replace}
	next.ServeHTTP(catcher, r)
	catcher.release()
}

// errorCatcher keeps back the errors of some media types, for replace to answer.
type errorCatcher struct {
	http.ResponseWriter
	catches  func(mediaType string) bool
	replace  func(status int, text string)
	status   int
	text     strings.Builder
	released bool
}

func (c *errorCatcher) release() {
	if c.status != 0 && !c.released {
		c.released = true
		c.replace(c.status, c.text.String())
	}
}

// FlushError sends a caught error first. A flush without it would answer 200.
func (c *errorCatcher) FlushError() error {
	c.release()
	return http.NewResponseController(c.ResponseWriter).Flush()
}

func (c *errorCatcher) WriteHeader(status int) {
	if status >= http.StatusBadRequest && c.catches(c.Header().Get("Content-Type")) {
		c.status = status
		return
	}
	c.ResponseWriter.WriteHeader(status)
}

func (c *errorCatcher) Write(p []byte) (int, error) {
	if c.status != 0 {
		return c.text.Write(p)
	}
	return c.ResponseWriter.Write(p)
}

// Unwrap lets deadlines and hijacking reach the connection.
func (c *errorCatcher) Unwrap() http.ResponseWriter { return c.ResponseWriter }
