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
		held := &holder{ResponseWriter: w, holds: isPlain, replace: replace}
		next.ServeHTTP(held, r)
		held.release()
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
	held := &holder{ResponseWriter: w, holds: func(mediaType string) bool { return mediaType == MediaType }, replace: replace}
	next.ServeHTTP(held, r)
	held.release()
}

// holder holds back the errors of some media types, for replace to answer.
type holder struct {
	http.ResponseWriter
	holds    func(mediaType string) bool
	replace  func(status int, text string)
	status   int
	text     strings.Builder
	released bool
}

func (h *holder) release() {
	if h.status != 0 && !h.released {
		h.released = true
		h.replace(h.status, h.text.String())
	}
}

// FlushError sends a held error first. A flush without it would answer 200.
func (h *holder) FlushError() error {
	h.release()
	return http.NewResponseController(h.ResponseWriter).Flush()
}

func (h *holder) WriteHeader(status int) {
	if status >= http.StatusBadRequest && h.holds(h.Header().Get("Content-Type")) {
		h.status = status
		return
	}
	h.ResponseWriter.WriteHeader(status)
}

func (h *holder) Write(p []byte) (int, error) {
	if h.status != 0 {
		return h.text.Write(p)
	}
	return h.ResponseWriter.Write(p)
}

// Unwrap lets deadlines and hijacking reach the connection.
func (h *holder) Unwrap() http.ResponseWriter { return h.ResponseWriter }
