package problem

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Convert turns the plain-text errors that libraries write for next (the mux's
// 404 and 405, a bad range, a bad WebSocket handshake) into problem documents.
func Convert(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held := &holder{ResponseWriter: w, holds: isPlain}
		next.ServeHTTP(held, r)
		switch held.status {
		case 0:
		case http.StatusNotFound:
			Refuse(w, held.status, fmt.Sprintf("There is nothing at %.200q. Check the address.", r.URL.Path))
		case http.StatusMethodNotAllowed:
			Refuse(w, held.status, fmt.Sprintf("This address does not take %.20s. It takes %s.", r.Method, w.Header().Get("Allow")))
		default:
			Refuse(w, held.status, cmp.Or(strings.TrimSpace(held.text.String()), http.StatusText(held.status)))
		}
	})
}

func isPlain(mediaType string) bool {
	return mediaType != MediaType && !strings.HasPrefix(mediaType, "text/html")
}

// Catch has next answer a request, but returns its problem document in place of sending it. It returns nil for any other answer.
func Catch(next http.Handler, w http.ResponseWriter, r *http.Request) *Refusal {
	held := &holder{ResponseWriter: w, holds: func(mediaType string) bool { return mediaType == MediaType }}
	next.ServeHTTP(held, r)
	if held.status == 0 {
		return nil
	}
	var document Document
	_ = json.Unmarshal([]byte(held.text.String()), &document) // write has made it
	w.Header().Del("Content-Length")
	return &Refusal{held.status, document.Detail}
}

// holder holds back the errors of some media types.
type holder struct {
	http.ResponseWriter
	holds  func(mediaType string) bool
	status int
	text   strings.Builder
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
